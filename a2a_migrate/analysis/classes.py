"""The project's own classes: their bases, in the project and in the SDK, and their members."""

import ast

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.syntax import Def, enclosing, last_name, parent
from a2a_migrate.analysis.types import Atom, Class, Infer, Symbol


def base_types(definition: ast.ClassDef, infer: Infer) -> list[Atom]:
    plain = (base.value if isinstance(base, ast.Subscript) else base for base in definition.bases)
    return [atom for base in plain for atom in infer(base)]


def hierarchy(definition: ast.ClassDef, infer: Infer) -> list[ast.ClassDef]:
    """The class, then its ancestors within the project."""
    found = [definition]
    for current in found:
        bases = (atom.node for atom in base_types(current, infer) if isinstance(atom, Class))
        found += [base for base in bases if base not in found]
    return found


def sdk_bases(definition: ast.ClassDef, infer: Infer) -> list[str]:
    """The SDK classes from which the class descends."""
    bases = (atom for current in hierarchy(definition, infer) for atom in base_types(current, infer))
    return [ancestor for atom in bases if isinstance(atom, Symbol) for ancestor in sdk.ancestry(atom.name)]


def is_typed_dict(definition: ast.ClassDef, infer: Infer) -> bool:
    return any(last_name(base) == "TypedDict" for current in hierarchy(definition, infer) for base in current.bases)


def declared_fields(definition: ast.ClassDef) -> list[ast.AnnAssign]:
    return [field for field in definition.body if isinstance(field, ast.AnnAssign)]


def tuple_fields(definition: ast.ClassDef) -> list[ast.AnnAssign]:
    """A `NamedTuple`'s fields, in order; empty for any other class."""
    is_tuple = any(last_name(base) == "NamedTuple" for base in definition.bases)
    return declared_fields(definition) if is_tuple else []


def overridden(function: Def, infer: Infer) -> tuple[str, sdk.Entry] | None:
    """The SDK method that `function` overrides, with the class that has it."""
    owner = parent(function)
    if not isinstance(owner, ast.ClassDef):
        return None
    return next(filter(None, (sdk.member(base, function.name) for base in sdk_bases(owner, infer))), None)


def own_attribute_nodes(definition: ast.ClassDef, name: str) -> list[ast.Attribute]:
    """Each `self.name` in the class."""
    return [
        node
        for node in module_of(definition).attributes.get(name, ())
        if isinstance(node.value, ast.Name)
        and node.value.id in ("self", "cls")
        and enclosing(node, ast.ClassDef) is definition
    ]


def member_binders(definition: ast.ClassDef, name: str) -> list[ast.AST]:
    """What gives a member its value: statements of the class body, and assignments to `self.name`."""
    stores = [node for node in own_attribute_nodes(definition, name) if isinstance(node.ctx, ast.Store)]
    return [*module_of(definition).variables(name).get(definition, ()), *stores]
