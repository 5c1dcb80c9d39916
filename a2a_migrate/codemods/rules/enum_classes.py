"""`TaskState` and `Role` themselves, which can no longer be called, indexed or iterated."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis.models import enum_members
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.syntax import (
    INSTANCE_TESTS,
    alternatives,
    builtin_call,
    in_annotation,
    is_constant,
    last_name,
    parent,
    receiving_call,
    string,
)
from a2a_migrate.codemods.access import sdk_name
from a2a_migrate.codemods.coercion import enum_helper, member_code
from a2a_migrate.codemods.edits import Edit, Fix, Ref, code, fix, manual, put
from a2a_migrate.codemods.registry import rule

_TAKES_ANY_TYPE = ("cast", "V03Json", "TypeAdapter", "TypeVar", "Mock", "MagicMock", "print", "hasattr", "getattr")


def _enum_classes(tree: ast.Module) -> Iterator[tuple[ast.expr, str]]:
    module = module_of(tree)
    aliases = {alias.asname for alias in module.nodes(ast.alias) if alias.name in enum_members()}
    for word in aliases.union(enum_members()):
        for node in (*module.names.get(word or "", ()), *module.attributes.get(word or "", ())):
            if isinstance(node.ctx, ast.Load) and (enum := sdk_name(node)) in enum_members():
                yield node, enum or ""


@rule("enum-class", ast.Module)
def use_enum_class(tree: ast.Module) -> Iterator[Fix]:
    for node, enum in _enum_classes(tree):
        if edit := _class_use(node, enum):
            yield fix(node, f"`{enum}` is no Python enum on 1.x", edit).ambiguous(
                last_name(receiving_call(node)) == "getattr"
            )
        elif (call := receiving_call(node)) and last_name(call) not in _TAKES_ANY_TYPE:
            message = f"`{enum}` is no Python enum on 1.x: pass an enum of your own, or use `{enum}.items()`"
            yield manual(node, message).ambiguous()
        elif _fails_as_annotation(node):
            message = f"`{enum}` is no class on 1.x, so this annotation fails when it is evaluated"
            yield fix(node, message, put(node, "$enum.ValueType", enum=node)).ambiguous()


def _class_use(node: ast.expr, enum: str) -> Edit | None:
    above, call = parent(node), receiving_call(node)
    everything = enum_helper(enum, "all")
    match above:
        case ast.Call(args=[label]) if above.func is node:
            parsed = code("$parse($label)", parse=enum_helper(enum, "parse"), label=label)
            return put(above, member_code(enum, string(label)) or parsed)
        case ast.Subscript(slice=name) if above.value is node:
            if member := enum_members()[enum].get(string(name) or ""):
                return put(above, "$enum.$member", enum=Ref(enum), member=member)
            return put(above, "$find($name)", find=enum_helper(enum, "named"), name=name)
        case ast.Call(func=ast.Name(id="getattr"), args=[_, name, *default]):
            if member := enum_members()[enum].get(string(name) or ""):
                return put(above, "$enum.$member", enum=Ref(enum), member=member)
            if default and string(name) and not str(string(name)).startswith(("TASK_STATE_", "ROLE_")):
                return put(above, default[0])
            if not default:
                return put(above, "$find($name)", find=enum_helper(enum, "named"), name=name)
            table = code("dict(zip(map($name, $all), $all))", name=enum_helper(enum, "name"), all=everything)
            return put(above, "$table.get($name, $default)", table=table, name=name, default=default[0])
        case ast.Attribute(attr="__members__" | "_member_map_" | "_value2member_map_" as table):
            key = enum_helper(enum, "value" if table == "_value2member_map_" else "name")
            return put(above, "{$key(member): member for member in $all}", key=key, all=everything)
        case ast.keyword(arg="type") | ast.Call(func=ast.Name(id="map")):
            is_called = isinstance(above, ast.keyword) or above.args[0] is node
            return put(node, "$name", name=enum_helper(enum, "parse") if is_called else everything)
        case ast.keyword(arg="choices"):
            return put(node, "$all", all=everything)
        case ast.For() | ast.comprehension() | ast.Starred() | ast.Compare(ops=[ast.In() | ast.NotIn()]):
            return put(node, "$all", all=everything)
    if call and builtin_call(call, "sorted") and not call.keywords:
        return put(call, "sorted($all, key=$label)", all=everything, label=enum_helper(enum, "value"))
    if builtin_call(call, "list", "tuple", "set", "frozenset", "sorted", "len", "iter", "enumerate", "zip", "reversed"):
        return put(node, "$all", all=everything)
    test = call or (receiving_call(above) if isinstance(above, ast.Tuple | ast.BinOp) else None)
    if test and last_name(test) in INSTANCE_TESTS and node in alternatives(test.args[-1]):
        return put(node, "int")
    return put(node, "$all", all=everything) if last_name(call) == "parametrize" else None


def _fails_as_annotation(node: ast.expr) -> bool:
    above = parent(node)
    generic = parent(above) if isinstance(above, ast.Tuple) else above
    if isinstance(above, ast.BinOp):
        fails = above.right is node or not is_constant(above.right, None)
    elif isinstance(above, ast.AnnAssign):  # Python 3.10 checks the fields of these.
        fails = not {"TypedDict", "NamedTuple"}.isdisjoint(map(last_name, getattr(parent(above), "bases", ())))
    else:
        fails = isinstance(generic, ast.Subscript) and (last_name(generic.value) or "x")[0].isupper()
    is_postponed = in_annotation(node) and "annotations" in module_of(node).binders
    return fails and not is_postponed
