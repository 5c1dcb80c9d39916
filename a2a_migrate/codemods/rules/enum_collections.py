"""Lists and dictionaries of states or roles, which served as collections of their strings."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis.classes import declared_fields, member_binders
from a2a_migrate.analysis.containers import as_map, element_type
from a2a_migrate.analysis.flow import changes_in_place, places
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.parameters import declared_type
from a2a_migrate.analysis.spread import sdk_values
from a2a_migrate.analysis.syntax import (
    builtin_call,
    call_of,
    compared_with,
    decorated,
    last_name,
    parent,
    receiving_call,
    string,
)
from a2a_migrate.analysis.types import JSON, NUMBER, Fixed, Instance, Many, Type, is_text, literals, union
from a2a_migrate.codemods.coercion import enum_helper, member_code
from a2a_migrate.codemods.edits import Append, Code, Edit, Fix, code, fix, manual, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.enums import enum_of
from a2a_migrate.codemods.sinks import is_diagnostic, is_shown, is_shown_in_literal, reaches_json


@rule("enum-label", ast.Module)
def label_in_collection(tree: ast.Module) -> Iterator[Fix]:
    for node in sdk_values(module_of(tree)):
        known = type_of(node)
        lists = frozenset(atom for atom in known if isinstance(atom, Many | Fixed))
        maps = [mapping for atom in known if (mapping := as_map(atom, type_of))]
        keys, values = union(mapping.key for mapping in maps), union(mapping.value for mapping in maps)
        members = element_type(lists, type_of) | keys
        key_enum, value_enum = _enum_alone(members), _enum_alone(values)
        is_record = any(isinstance(atom, Fixed) and not all(map(enum_of, atom.items)) for atom in known)
        if is_record or not (enum := key_enum or value_enum):
            continue
        edit = _searched(node, members, enum) if key_enum else None
        if not edit and maps and (job := _form_needed(node)):
            # The values of a literal are given their labels where it is written.
            is_built = key_enum or not literals(known)
            edit = put(node, _relabelled(node, key_enum, value_enum, job)) if is_built else None
        elif not edit and key_enum:
            edit = _listed(node, enum)
        if edit:
            yield fix(node, f"each `{enum}` in here is a number on 1.x", edit).ambiguous()


def _enum_alone(held: Type) -> str | None:
    """Beside real numbers, those that stand for members cannot be told."""
    return None if held & (NUMBER | JSON) else enum_of(held)


def _form_needed(node: ast.expr) -> str | None:
    if is_shown(node) or is_shown_in_literal(node):
        return "text"
    return "value" if reaches_json(node) else None


def _relabelled(mapping: ast.expr, key_enum: str | None, value_enum: str | None, job: str) -> Code:
    def labelled(name: str, enum: str | None) -> Code:
        return code(f"$label({name})", label=enum_helper(enum, job)) if enum else code(name)

    key, item = labelled("key", key_enum), labelled("item", value_enum)
    return code("{$key: $item for key, item in $mapping.items()}", key=key, item=item, mapping=mapping)


def _listed(node: ast.expr, enum: str) -> Edit | None:
    call = receiving_call(node)
    if call and builtin_call(call, "sorted", "min", "max"):
        is_plain = call.args == [node] and all(named.arg != "key" for named in call.keywords)
        return Append(call, code("key=$label", label=enum_helper(enum, "value"))) if is_plain else None
    if last_name(call) == "join":
        return put(node, "map($label, $items)", label=enum_helper(enum, "value"), items=node)
    if not (job := _form_needed(node)):
        return None
    is_tuple = all(isinstance(atom, Fixed) for atom in type_of(node))
    template = "tuple(map($label, $items))" if is_tuple else "list(map($label, $items))"
    return put(node, template, label=enum_helper(enum, job), items=node)


def _searched(collection: ast.expr, members: Type, enum: str) -> Edit | None:
    """A member was found by its string too."""
    if not (key := _key_sought(collection)) or is_text(members):
        return None
    if member := member_code(enum, string(key)):
        return put(key, member)
    if string(key) is not None or enum_of(type_of(key)) or not (is_text(type_of(key)) or type_of(key) & JSON):
        return None
    if compared_with(collection):
        return put(collection, "map($label, $items)", label=enum_helper(enum, "value"), items=collection)
    if changes_in_place(collection):
        return put(key, "$parse($key)", parse=enum_helper(enum, "parse"), key=key)
    return put(collection, _relabelled(collection, enum, None, "value"))


def _key_sought(collection: ast.expr) -> ast.expr | None:
    match above := parent(collection):
        case ast.Compare(ops=[ast.In() | ast.NotIn()], left=key) if key is not collection:
            return key
        case ast.Subscript(slice=key) if key is not collection and _is_mapping(collection):
            return key
        case ast.Attribute(attr="get") if (call := call_of(above)) and call.args:
            return call.args[0]
    return None


def _is_mapping(node: ast.expr) -> bool:
    return any(as_map(atom, type_of) for atom in type_of(node))


@rule("enum-label", ast.ClassDef)
def label_in_repr(definition: ast.ClassDef) -> Iterator[Fix]:
    """A dataclass prints its fields."""
    if not decorated(definition, "dataclass") or any(member_binders(definition, n) for n in ("__str__", "__repr__")):
        return
    fields = (field.annotation for field in declared_fields(definition))
    if not (enum := next(filter(None, (enum_of(declared_type(field, type_of)) for field in fields)), None)):
        return
    calls = [*module_of(definition).project.calls_named(definition.name), *module_of(definition).calls_named("replace")]
    made = (call for call in calls if Instance(definition) in type_of(call))
    if any(is_shown(place) and not is_diagnostic(place) for call in made for place in places(call)):
        message = f"this class is printed, and its `{enum}` shows as a number on 1.x: give it a `__repr__`"
        yield manual(definition, message).ambiguous()
