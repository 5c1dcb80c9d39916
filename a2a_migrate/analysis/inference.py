"""The type of any expression, worked out on demand and remembered."""

import ast

from a2a_migrate.analysis import containers, sdk
from a2a_migrate.analysis.annotations import annotated_type
from a2a_migrate.analysis.classes import hierarchy, member_binders, own_attribute_nodes, sdk_bases
from a2a_migrate.analysis.members import given_from_outside
from a2a_migrate.analysis.models import enum_members, with_inner
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.narrowing import narrowed
from a2a_migrate.analysis.parameters import declared_type, parameter_type, result_type
from a2a_migrate.analysis.recorded import recorded_type
from a2a_migrate.analysis.shapes import shaped
from a2a_migrate.analysis.syntax import Def, decorated, enclosing, keyword, last_name, parent, probed_attribute
from a2a_migrate.analysis.types import (
    ANY,
    FOREIGN,
    GUESSED,
    JSON,
    MOCK,
    NONE,
    NOTHING,
    NUMBER,
    STR,
    Atom,
    Class,
    External,
    Fixed,
    Function,
    Instance,
    Many,
    Map,
    Method,
    OwnModule,
    Partial,
    Sdk,
    Symbol,
    Type,
    Unread,
    Written,
    holds_sdk,
    is_text,
    is_vague,
    only,
    sdk_names,
    union,
)
from a2a_migrate.analysis.variables import (
    exported_type,
    import_type,
    may_be_filled,
    name_type,
    raised_type,
    reaching,
    stored_into,
    variable_type,
)

MOCK_CLASSES = ("Mock", "MagicMock", "AsyncMock", "NonCallableMock", "NonCallableMagicMock", "create_autospec")
MOCK_RECORDS = ("call_args", "await_args", "mock_calls")
_TEXT_METHODS = {"format", "join", "strip", "lower", "upper", "replace", "isoformat", "decode", "title", "hexdigest"}
_ENUM_METHODS = ("keys", "values", "items", "DESCRIPTOR", "__members__")
_CONSTANTS = {int: NUMBER, float: NUMBER, bool: NUMBER, type(None): NONE}


def type_of(node: ast.AST) -> Type:
    """The type of an expression, of a parameter or other binder, or of what a function returns."""
    if type(node) is ast.Constant:
        return only(Written(node)) if isinstance(node.value, str) else _CONSTANTS.get(type(node.value), FOREIGN)
    memory = module_of(node).project.types
    if (known := memory.known.get(node)) is not None:
        return known
    return memory.work_out(node, _infer)


def _infer(node: ast.AST) -> Type:
    match node:
        case ast.Name():
            return _refined(node, name_type(node, type_of))
        case ast.Subscript() | ast.Call() if recorded := recorded_type(node, type_of):
            return _refined(node, recorded)
        case ast.Attribute(attr="__name__" | "__qualname__"):
            return STR
        case ast.Attribute(attr=name) if name.startswith(MOCK_RECORDS):
            return ANY
        case ast.Attribute(value=ast.Call(func=ast.Name(id="super"))) if owner := enclosing(node, ast.ClassDef):
            return _member_type(owner, node.attr, on_class=False, skip_own=True)
        case ast.Attribute(value=ast.Name() as info, attr="value" | "exception") if raised := raised_type(
            info, type_of
        ):
            return _refined(node, raised)
        case ast.Attribute():
            return _refined(node, attribute_type(type_of(node.value), node.attr, node))
        case ast.Call():
            return shaped(node, _call_type(node))
        case ast.Subscript(value=ast.Name() as generic) if _is_own_generic(generic):
            return type_of(generic)
        case ast.Subscript() if _is_generic(node):
            return declared_type(node, type_of)
        case ast.Subscript():
            return _refined(node, containers.item_type(type_of(node.value), node.slice, type_of))
        case ast.Await(value=value) | ast.NamedExpr(value=value):
            return type_of(value)
        case ast.Starred(value=value):
            return containers.element_type(type_of(value), type_of)
        case ast.IfExp():
            return type_of(node.body) | type_of(node.orelse)
        case ast.BoolOp(op=ast.Or(), values=[*earlier, last]):
            return (union(map(type_of, earlier)) - NONE) | type_of(last)
        case ast.BoolOp(values=[*earlier, last]):
            return (union(map(type_of, earlier)) & NONE) | type_of(last)
        case ast.BinOp():
            return _operation_type(node)
        case ast.Compare() | ast.UnaryOp():
            return NUMBER
        case ast.JoinedStr():
            return STR
        case ast.Tuple(elts=elements) if not any(isinstance(element, ast.Starred) for element in elements):
            return only(Fixed(tuple(map(type_of, elements))))
        case ast.List(elts=elements) | ast.Set(elts=elements) | ast.Tuple(elts=elements):
            return only(Many(union(map(type_of, elements))))
        case ast.ListComp(elt=element) | ast.SetComp(elt=element) | ast.GeneratorExp(elt=element):
            return only(Many(type_of(element)))
        case ast.DictComp():
            return only(Map(type_of(node.key), type_of(node.value)))
        case ast.Dict():
            return only(Written(node) if node.keys else Map(NOTHING, NOTHING))
        case ast.Lambda():
            return only(Function(node))
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return result_type(node, type_of)
        case ast.arg():
            return parameter_type(node, type_of)
        case ast.alias():
            return import_type(node, type_of, set())
    return ANY


def _refined(node: ast.expr, traced: Type) -> Type:
    return narrowed(node, shaped(node, traced), type_of)


def _is_own_generic(name: ast.Name) -> bool:
    """Whether `name[...]` is one of the project's classes with its type arguments."""
    classes = (atom.node for atom in type_of(name) if isinstance(atom, Class)) if name.id[0].isupper() else ()
    return any(not any((last_name(base) or "").endswith("Enum") for base in cls.bases) for cls in classes)


def _is_generic(node: ast.Subscript) -> bool:
    origins = [atom.dotted for atom in type_of(node.value) if isinstance(atom, External)]
    return any(origin.startswith(("typing", "builtins", "collections")) for origin in origins)


def _operation_type(node: ast.BinOp) -> Type:
    # From the right, so that a long chain of operators does not recurse.
    operands = []
    current: ast.expr = node
    while isinstance(current, ast.BinOp):
        operands.append(type_of(current.right))
        current = current.left
    operands.append(type_of(current))
    both = union(operands)
    if isinstance(node.op, ast.BitOr) and any(isinstance(atom, Symbol | Class | External) for atom in both):
        return sdk.expand_aliases(annotated_type(node, type_of))
    if is_text(operands[-1]) or (isinstance(node.op, ast.Add) and is_text(both)):
        return STR
    if lists := frozenset(atom for atom in both if isinstance(atom, Many)):
        return only(Many(containers.element_type(lists, type_of)))
    return both if both <= NUMBER | JSON or isinstance(node.op, ast.BitOr) else ANY


def attribute_type(receiver: Type, name: str, at: ast.AST) -> Type:
    of_sdk = union(sdk.attribute_type(owner, name) for owner in with_inner(sdk_names(receiver)))
    others = union(_plain_attribute(atom, name, at) for atom in receiver if not isinstance(atom, Sdk))
    if not of_sdk and sdk_names(receiver):
        return (others - GUESSED) or ANY
    return of_sdk | others


def _plain_attribute(atom: Atom, name: str, at: ast.AST) -> Type:
    match atom:
        case External(dotted):
            found = sdk.external(f"{dotted}.{name}")
            own = module_of(at).project.resolve(module_of(at).path, f"{dotted}.{name}")
            return only(OwnModule(own) if own else found)
        case OwnModule(path):
            return exported_type(module_of(at).project, path, name, type_of, set()) or ANY
        case Symbol(owner):
            is_member = owner in enum_members() and (name.islower() or name.isupper()) and name not in _ENUM_METHODS
            return only(Sdk(owner)) if is_member else sdk.attribute_type(owner, name) or ANY
        case Class(definition) | Instance(definition):
            return _member_type(definition, name, isinstance(atom, Class))
    return _untracked(atom)


def _untracked(source: Atom) -> Type:
    """What is got from a value whose class is not known."""
    if isinstance(source, Unread) or source in MOCK | GUESSED:
        return only(source)
    return NOTHING if source in NONE else ANY


def _member_type(definition: ast.ClassDef, name: str, on_class: bool, skip_own: bool = False) -> Type:
    for owner in hierarchy(definition, type_of)[skip_own:]:
        if not (binders := member_binders(owner, name)):
            continue
        getters = [node for node in binders if isinstance(node, Def) and decorated(node, "property", "cached_property")]
        if getters:
            return type_of(getters[0])
        if on_class and any((last_name(base) or "").endswith("Enum") for base in owner.bases):
            return only(Instance(owner))
        value = variable_type(binders, type_of)
        if is_vague(value):
            value |= given_from_outside(owner, name, type_of)
        return value | stored_into(own_attribute_nodes(owner, name), type_of) if may_be_filled(value) else value
    bases = sdk_bases(definition, type_of)
    if name == "__init__" and bases:
        return only(Method(bases[0], name))
    inherited = next(filter(None, (sdk.attribute_type(base, name) for base in bases)), NOTHING)
    return inherited or ANY | given_from_outside(definition, name, type_of)


def _call_type(call: ast.Call) -> Type:
    name = last_name(call.func)
    if name in MOCK_CLASSES or name == "V1Double":
        return MOCK
    if (probe := probed_attribute(call)) and name == "getattr":
        return attribute_type(type_of(probe[0]), probe[1], call) | union(map(type_of, call.args[2:]))
    if name == "getattr" and len(call.args) > 1 and External("a2a.types") in type_of(call.args[0]):
        return frozenset(map(Symbol, ("Message", "Task"))) | GUESSED  # Any class of the SDK
    if name in ("validate_python", "validate_json") and isinstance(call.func, ast.Attribute):
        return _adapted_type(call.func.value)
    if name == "cast" and len(call.args) == 2:
        wanted = declared_type(call.args[0], type_of)
        return wanted if holds_sdk(wanted) else type_of(call.args[1])
    if isinstance(call.func, ast.Attribute):
        receiver = type_of(call.func.value)
        if (result := containers.method_result(receiver, call, call.func.attr, type_of)) is not None:
            return result
        if name in sdk.PYDANTIC_COPIES and (own := [atom for atom in receiver if isinstance(atom, Class | Instance)]):
            return frozenset(Instance(atom.node) for atom in own)
    result = union(_result(atom, call) for atom in type_of(call.func))
    if not holds_sdk(result) and call.args and (told := sdk.told_by_argument(name or "", call.args[0], type_of)):
        return told if not any(isinstance(atom, Function) for atom in type_of(call.func)) else result
    if result <= ANY | FOREIGN and isinstance(call.func, ast.Attribute):
        return STR if name in _TEXT_METHODS else JSON if name == "json" else result or ANY
    return result


def _adapted_type(adapter: ast.expr) -> Type:
    """What a pydantic `TypeAdapter` gives."""
    binders = reaching(adapter) if isinstance(adapter, ast.Name) else []
    values = (getattr(parent(binder), "value", None) for binder in binders) if binders else [adapter]
    calls = (call for call in values if isinstance(call, ast.Call) and last_name(call) == "TypeAdapter" and call.args)
    return union(declared_type(call.args[0], type_of) for call in calls) or ANY


def _result(callee: Atom, call: ast.Call) -> Type:
    match callee:
        case Symbol("SendMessageRequest") if keyword(call, "message"):
            return only(Sdk("MessageSendParams"))  # On 1.x the name means what was inside the envelope.
        case Symbol() | Method():
            return sdk.result_type(callee)
        case Function(node):
            return type_of(node.body if isinstance(node, ast.Lambda) else node)
        case Partial(gives):
            return gives
        case Class(node):
            return only(Instance(node))
        case Instance(node):
            return union(_result(atom, call) for atom in _member_type(node, "__call__", on_class=False) - {callee})
        case External(dotted) if dotted in sdk.api():
            return sdk.described(sdk.api()[dotted].gives or "Any")
        case External(dotted):
            is_class = dotted.rpartition(".")[2][0].isupper()
            known = containers.library_result(dotted, call, type_of)
            return known if known is not None else FOREIGN if is_class else ANY
    return _untracked(callee)
