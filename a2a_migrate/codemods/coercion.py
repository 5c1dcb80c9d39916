"""Pydantic converted what it was given, and protobuf does not: the edits that make a value fit its field."""

import ast
from collections.abc import Iterator

from a2a_migrate import schema
from a2a_migrate.analysis.flow import changes_in_place, reads_of
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import OPAQUE, enum_members, member_labelled, models
from a2a_migrate.analysis.syntax import Sequence, is_constant, last_name, string
from a2a_migrate.analysis.types import (
    ANY,
    JSON,
    MOCK,
    NONE,
    NUMBER,
    STR,
    Atom,
    Fixed,
    Many,
    Map,
    Sdk,
    Type,
    Written,
    is_mixed,
    is_text,
    literals,
    sdk_names,
)
from a2a_migrate.codemods.access import access_of, built_model
from a2a_migrate.codemods.edits import Code, Fix, Ref, code, fix, put
from a2a_migrate.tables import load_table


def enum_helper(enum: str, job: str) -> Ref:
    return Ref(load_table("rules/models")["enums"][enum][job])


def member_code(enum: str, label: str | None) -> Code | None:
    """The 1.x constant for a 0.3 label."""
    member = member_labelled(enum, label) if label else None
    return code("$enum.$member", enum=Ref(enum), member=member) if member else None


def coerced(value: ast.expr, slot: Type) -> Iterator[Fix]:
    if is_constant(value, None):
        return
    if isinstance(value, ast.IfExp):
        yield from coerced(value.body, slot)
        yield from coerced(value.orelse, slot)
        return
    names = sdk_names(slot)
    if enum := next(iter(names & enum_members().keys()), None):
        yield from _as_enum(value, enum)
    elif names.intersection(OPAQUE):
        yield from _as_json(value)
    elif "Timestamp" in names:
        yield from _as_timestamp(value)
    elif len(targets := {models()[name].new for name in names if name in models()}) == 1:
        yield from _as_message(value, targets.pop())
    for container in slot:
        if isinstance(container, Many | Map):
            yield from _as_container(value, container)


def _as_enum(value: ast.expr, enum: str) -> Iterator[Fix]:
    given = type_of(value)
    message = f"1.x takes a `{enum}` constant here, not its string"
    if member := member_code(enum, string(value)):
        yield fix(value, message, put(value, member)).under("enum-string")
    elif string(value) is None and (is_text(given) or given & JSON or is_mixed(given) or given <= ANY | NONE):
        edit = put(value, "$parse($value)", parse=enum_helper(enum, "parse"), value=value)
        is_labelled = any(member_labelled(enum, string(text) or "") for text in literals(given))
        yield fix(value, message, edit).under("enum-string").ambiguous(not is_labelled)


def is_json_ready(value: ast.expr, depth: int = 0) -> bool:
    """Whether the value is known to hold nothing but strings, numbers, lists and dictionaries."""

    def is_plain(held: Type) -> bool:
        return depth < 6 and all(map(is_plain_atom, held))

    def is_plain_atom(atom: Atom) -> bool:
        match atom:
            case Written(ast.Dict(keys=keys, values=values)):
                has_text_keys = all(key is None or is_text(type_of(key)) for key in keys)
                return has_text_keys and all(is_json_ready(item, depth + 1) for item in values)
            case Many(item, field=False):
                return is_plain(item)
            case Map(key, item, field=False):
                return is_text(key) and is_plain(item) if key or item else True
            case Sdk(name):
                return name in enum_members()  # Another rule turns these into their labels.
        return isinstance(atom, Written) or atom in STR | NUMBER | NONE | JSON | MOCK

    if isinstance(value, ast.Set | ast.SetComp | ast.GeneratorExp) or any(isinstance(a, Fixed) for a in type_of(value)):
        return False
    if isinstance(value, ast.Name) and any(map(changes_in_place, reads_of(value, anywhere=True))):
        return False
    if isinstance(value, ast.Call) and last_name(value) == "model_dump":
        return any(named.arg == "mode" and string(named.value) == "json" for named in value.keywords)
    return is_plain(type_of(value))


def is_protobuf_value(value: ast.expr) -> bool:
    """Whether data is written as 1.x takes it."""
    keys = [string(key) for key in value.keys] if isinstance(value, ast.Dict) else []
    return keys == ["struct_value"] or last_name(value) in ("Value", "Struct", "ParseDict")


def _as_json(value: ast.expr) -> Iterator[Fix]:
    if not is_json_ready(value) and not is_protobuf_value(value):
        message = "1.x takes only JSON values here, where 0.3 also took dates, UUIDs, sets and models"
        yield fix(value, message, put(value, "json_ready($value)", value=value)).under("json-value").ambiguous()


def _as_timestamp(value: ast.expr) -> Iterator[Fix]:
    message = "a status timestamp is a `datetime` on 1.x, not a string"
    match value:
        case ast.Call(func=ast.Attribute(value=moment, attr="isoformat"), args=[]):
            yield fix(value, message, put(value, moment)).under("timestamp")
        case _ if not (access := access_of(value)) or access.field.type != "Timestamp":
            edit = put(value, "parse_timestamp($value)", value=value)
            yield fix(value, message, edit).under("timestamp").ambiguous(not is_text(type_of(value)))


def may_be_dictionary(value: Type) -> bool:
    return bool(value & JSON) or any(
        (isinstance(atom, Map) and bool(atom.key)) or (isinstance(atom, Written) and isinstance(atom.node, ast.Dict))
        for atom in value
    )


def _as_message(value: ast.expr, target: str) -> Iterator[Fix]:
    if may_be_dictionary(type_of(value)):
        edit = put(value, "from_v03($cls, $value)", cls=Ref(target), value=value)
        yield fix(value, "1.x cannot read a dictionary in the shape of 0.3", edit).under("parse").ambiguous()
    elif target == "SecurityScheme" and any(
        models()[n].scheme_type for n in sdk_names(type_of(value)) if n in models()
    ):
        yield fix(value, "a scheme must be wrapped in `SecurityScheme`", put(value, wrapped_scheme(value))).under(
            "card"
        )


def wrapped_scheme(scheme: ast.expr) -> Code:
    model = built_model(scheme)
    slots = schema.objects()["SecurityScheme"].fields.values()
    if slot := next((field.name for field in slots if model and field.type == model.new), None):
        return code("SecurityScheme($slot=$scheme)", slot=slot, scheme=scheme)
    return code("security_scheme($scheme)", scheme=scheme)


def _as_container(value: ast.expr, slot: Many | Map) -> Iterator[Fix]:
    wanted = slot.item if isinstance(slot, Many) else slot.value
    targets = [models()[name].new for name in sdk_names(wanted) if name in models()]
    if not targets:
        return
    if isinstance(value, Sequence | ast.Dict | ast.ListComp | ast.DictComp):
        items = getattr(value, "elts", None) or getattr(value, "values", None) or []
        items = (
            [value.elt]
            if isinstance(value, ast.ListComp)
            else [value.value]
            if isinstance(value, ast.DictComp)
            else items
        )
        unpacked = (
            [item for key, item in zip(value.keys, items, strict=True) if not key]
            if isinstance(value, ast.Dict)
            else []
        )
        yield from (
            found
            for item in items
            if not isinstance(item, ast.Starred) and item not in unpacked
            for found in coerced(item, wanted)
        )
        return
    held = frozenset().union(*(_held(atom) for atom in type_of(value)))
    if may_be_dictionary(held) or any(models()[name].scheme_type for name in sdk_names(held) if name in models()):
        each = "[from_v03($cls, item) for item in $value$fallback]"
        each = each if isinstance(slot, Many) else "{key: from_v03($cls, item) for key, item in $items}"
        is_optional = bool(type_of(value) & (NONE | JSON))
        items_of = code("($value or {}).items()" if is_optional else "$value.items()", value=value)
        holes = {"value": value, "fallback": " or ()" * is_optional} if isinstance(slot, Many) else {"items": items_of}
        edit = put(value, each, cls=Ref(targets[0]), **holes)
        yield fix(value, "1.x cannot read dictionaries in the shape of 0.3", edit).under("parse").ambiguous()


def _held(container: Atom) -> Type:
    match container:
        case Many(item) | Map(value=item):
            return item
        case Written(ast.Dict(values=values)):
            return frozenset().union(*map(type_of, values))
    return JSON & {container}
