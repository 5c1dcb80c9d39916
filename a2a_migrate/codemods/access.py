"""What rules need to know about an expression: which SDK name or field it is, and where its value goes."""

import ast
from dataclasses import dataclass

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.calls import may_name_sdk, named_arguments, sdk_callee
from a2a_migrate.analysis.classes import sdk_bases
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import Field, Model, models, with_inner
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.narrowing import is_probed
from a2a_migrate.analysis.syntax import (
    alternatives,
    builtin_call,
    enclosing,
    last_name,
    parent,
    probed_attribute,
    receiving_call,
)
from a2a_migrate.analysis.types import (
    ANY,
    NONE,
    NOTHING,
    External,
    Instance,
    Many,
    Sdk,
    Symbol,
    Type,
    is_mixed,
    sdk_names,
)


def symbol_of(node: ast.expr) -> Symbol | None:
    """The SDK class, function or constant that a name or dotted path means."""
    if not isinstance(node, ast.Name | ast.Attribute) or not may_name_sdk(node):
        return None
    found = [atom for atom in type_of(node) if isinstance(atom, Symbol)]
    return found[0] if len({symbol.name for symbol in found}) == 1 else None


def sdk_name(node: ast.expr) -> str | None:
    return symbol.name if (symbol := symbol_of(node)) else None


def named_classes(classes: ast.expr) -> list[ast.expr]:
    """The alternatives of an `isinstance` test, with the file's own tuples and unions of classes spelled out."""
    found = []
    for option in alternatives(classes):
        binders = module_of(option).bindings(option.id, option) if isinstance(option, ast.Name) else []
        value = getattr(parent(binders[0]), "value", None) if len(binders) == 1 else None
        found += alternatives(value) if isinstance(value, ast.Tuple | ast.BinOp) else [option]
    return found


def callee(call: ast.Call) -> str | None:
    """The SDK function, class or "Class.method" that a call runs."""
    return sdk_callee(call, type_of)


def calls_library(call: ast.Call | None, *dotted: str) -> bool:
    return call is not None and any(External(name) in type_of(call.func) for name in dotted)


def built_model(node: ast.AST | None) -> Model | None:
    """The data class that this node calls to construct."""
    return models().get(sdk_name(node.func) or "") if isinstance(node, ast.Call) else None


def is_model_class(node: ast.expr) -> bool:
    """Whether a variable or element holds one of the SDK's data classes."""
    return any(isinstance(atom, Symbol) and atom.name in models() for atom in type_of(node))


def models_of(value: Type) -> list[Model]:
    return [models()[name] for name in sorted(with_inner(sdk_names(value))) if name in models()]


def sdk_classes(node: ast.expr) -> list[str]:
    """The SDK classes of which the value may be an instance, through the project's own subclasses too."""
    value = type_of(node)
    own = [atom.node for atom in value if isinstance(atom, Instance)]
    if builtin_call(node, "super") and (around := enclosing(node, ast.ClassDef)):
        own.append(around)
    return [*sorted(sdk_names(value)), *(base for definition in own for base in sdk_bases(definition, type_of))]


def is_certain(value: Type) -> bool:
    """Whether the value is an SDK object for sure, and not None."""
    return bool(value) and all(isinstance(atom, Sdk) for atom in value)


def may_be_none(node: ast.expr) -> bool:
    return bool(type_of(node) & (NONE | ANY))


@dataclass(frozen=True)
class Access:
    """`owner.name`, or `getattr` or `hasattr` of it, where the owner is a data class of the SDK."""

    node: ast.expr
    owner: ast.expr
    name: str
    field: Field
    having: list[Model]  # The classes that the owner may be, with this field
    lacking: list[Model]  # and without it
    type: Type  # Of the owner

    @property
    def is_mixed(self) -> bool:
        """Whether only code that works on any object will do."""
        variants = {(field.new, field.type) for model in self.having if (field := model.field(self.name))}
        may_be_other = self.type >= ANY and not self.name.islower() and is_probed(self.node)
        return is_mixed(self.type) or len(variants) > 1 or may_be_other

    @property
    def key(self) -> str:
        return f"{self.having[0].name}.{self.field.name}"

    @property
    def is_old_spelling(self) -> bool:
        return self.name != self.field.new


def access_of(node: ast.AST) -> Access | None:
    if not (probe := probed_attribute(node)) or not isinstance(node, ast.expr):
        return None
    owner, name = probe
    candidates = models_of(value := type_of(owner))
    having = [model for model in candidates if model.field(name)]
    if not having or not (field := having[0].field(name)):
        return None
    wrappers = ("Part", "SecurityScheme") if name != "root" else ()
    lacking = [model for model in candidates if model not in having and model.name not in wrappers]
    if name == "root":  # On 1.x a part is its own content, so either way the result is the part.
        lacking = [model for model in lacking if model.new != having[0].new and not model.scheme_type]
    return Access(node, owner, name, field, having, lacking, value)


def is_copied_text(value: ast.expr) -> bool:
    """Whether this is `b.x` in `a.y = b.x`, between strings that are both empty when unset."""

    def is_plain_text(node: ast.expr) -> bool:
        if not isinstance(node, ast.Attribute) or not (access := access_of(node)) or access.is_mixed:
            return False
        field = access.field
        return field.type == "string" and bool(field.new) and not (field.presence or field.repeated or field.reshaped)

    match parent(value):
        case ast.Assign(targets=[target]):
            return is_plain_text(target) and is_plain_text(value)
    return False


def slot_of(value: ast.expr) -> Type:
    """What the SDK expects where this value is passed; empty if it is not passed to the SDK."""
    above = parent(value)
    if isinstance(above, ast.List | ast.Tuple):
        return NOTHING.union(*(atom.item for atom in slot_of(above) if isinstance(atom, Many)))
    if not (call := receiving_call(value)):
        return NOTHING
    if model := built_model(call):
        field = model.field(above.arg or "") if isinstance(above, ast.keyword) else None
        return sdk.slot_type(field) if field else NOTHING
    if entry := sdk.api().get(callee(call) or ""):
        names = [name for name, given in named_arguments(call, entry).items() if given is value]
        return sdk.described(entry.takes[names[0]]) if names else NOTHING
    if (
        isinstance(call.func, ast.Attribute)
        and last_name(call) in ("append", "insert", "extend")
        and call.args[-1:] == [value]
    ):
        lists = frozenset(atom for atom in type_of(call.func.value) if isinstance(atom, Many) and atom.field)
        return lists if last_name(call) == "extend" else NOTHING.union(*(atom.item for atom in lists))
    return NOTHING
