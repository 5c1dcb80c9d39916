"""Reading fields. Whatever leaves the expression has its 0.3 meaning: None when unset, and plain dictionaries."""

import ast
import builtins
from collections.abc import Iterator
from dataclasses import replace

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.calls import receiving_parameters
from a2a_migrate.analysis.flow import changes_in_place, may_be_changed, places
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import OPAQUE, field_names, new_field_names
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.narrowing import is_known_present
from a2a_migrate.analysis.syntax import (
    Sequence,
    access_path,
    builtin_call,
    call_of,
    compared_with,
    expects,
    function_of,
    is_constant,
    is_negative,
    is_repeatable,
    is_tested,
    last_name,
    parent,
    receiving_call,
    start,
    string,
)
from a2a_migrate.analysis.types import NONE, Class, is_text, sdk_names
from a2a_migrate.codemods.access import Access, access_of, calls_library, is_certain, is_copied_text, slot_of
from a2a_migrate.codemods.coercion import coerced
from a2a_migrate.codemods.edits import Edit, Fix, Remove, Value, code, fix, manual, negated, put
from a2a_migrate.codemods.idioms import content_test
from a2a_migrate.codemods.readings import Reading, any_object_read, reading_of
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.flags import tells_none_from_false
from a2a_migrate.codemods.sinks import is_encoded, is_packed, is_shown, is_shown_in_literal

PROTOBUF_LIMITS = (
    "Protobuf keeps no key order, no difference between 2 and 2.0, and no integer above 2^53 in metadata and data: "
    "the migrated code reads keys sorted, and whole numbers as integers."
)


@rule("field", ast.Attribute, attributes=field_names)
def read_field(node: ast.Attribute) -> Iterator[Fix | None]:
    if not isinstance(node.ctx, ast.Load) or not (access := access_of(node)) or tells_none_from_false(access):
        return
    if not (reading := reading_of(access)):
        message = f"1.x has no `{access.key}`, and nothing in its place: drop this use"
        yield manual(node, message).ambiguous(access.is_mixed)
    elif _is_rebuilt_list(access) and may_be_changed(node):
        yield _write_back(access, reading)
    elif _raised_when_absent(access):
        yield reported(access, put(node, any_object_read(access)))
    elif (access.is_old_spelling or not _is_read_as_on_1x(node)) and (edit := _in_context(access, reading)):
        yield reported(access, put(node, any_object_read(access)) if access.is_mixed else edit)
    if reading and access.field.type == "Struct" and not access.is_mixed:
        yield from (found for value in _written_into(node) for found in coerced(value, sdk.slot_type(access.field)))


def _is_rebuilt_list(access: Access) -> bool:
    """Whether each read of this list makes a new one."""
    return access.field.repeated and (access.field.reshaped or not access.field.new) and not access.is_mixed


def _write_back(access: Access, reading: Reading) -> Fix:
    message = f"`{access.name}` is no list of its own on 1.x, so a change to it would be lost"
    method = parent(access.node)
    call, name = call_of(method), getattr(method, "attr", "")
    if name in ("append", "extend") and call and isinstance(parent(call), ast.Expr) and is_repeatable(access.owner):
        items = code("[*$old, $new]" if name == "append" else "[*$old, *$new]", old=reading.value, new=call.args[0])
        edit = put(call, 'set_field($owner, "$name", $items)', owner=access.owner, name=access.name, items=items)
        return fix(access.node, message, edit).under("card")
    advice = f"{message}: change the 1.x field instead"
    return manual(access.node, advice, put(access.node, reading.value)).under("card")


def _raised_when_absent(access: Access) -> bool:
    """Whether the code counts on the error that None, or the wrong kind of part, raised here."""
    above, field = parent(access.node), access.field
    is_used = getattr(above, "value", None) is access.node or isinstance(above, ast.For | ast.comprehension)
    is_used &= not isinstance(above, ast.Assign | ast.Return | ast.keyword | ast.FormattedValue | ast.Expr)
    may_fail = (is_used and not field.required) or (bool(access.lacking) and field.name != "root")
    return may_fail and expects(access.node, "AttributeError", "TypeError") and not is_known_present(access.node)


def _is_read_as_on_1x(node: ast.Attribute) -> bool:
    """In a file that is half migrated, this read has been seen to."""
    match above := parent(node):
        case ast.Attribute(attr=name):
            return name[0].isupper() or name in ("fields", "struct_value", "seconds", "nanos")
        case ast.BoolOp(op=ast.Or()):
            return is_constant(above.values[-1], None)
    return last_name(receiving_call(node)) in ("MessageToDict", "MessageToJson", "ParseDict", "CopyFrom", "MergeFrom")


def reported(access: Access, edit: Edit) -> Fix:
    """The finding for an edit to a read, under the rule that explains it."""
    field, model = access.field, access.having[0]
    is_old = access.is_old_spelling and isinstance(access.node, ast.Attribute) and not access.is_mixed
    is_old &= access.name not in new_field_names(model.new)
    if field.type in OPAQUE:
        message, name = f"`{access.name}` is no dictionary on 1.x, and its integers are floats", "metadata"
    elif field.type == "Timestamp":
        message, name = "a status timestamp is no string on 1.x, and reads as 1970 when unset", "timestamp"
    elif access.is_old_spelling:
        message = f"`{model.name}.{access.name}` is `{field.new}` on 1.x" if field.new else f"1.x has no `{access.key}`"
        name = "part" if model.new == "Part" else "card" if model.name.startswith(("Agent", "Security")) else "field"
    elif field.repeated or field.map:
        message, name = f"`{access.name}` is a protobuf container on 1.x, and never None", "container"
    else:
        message, name = f"`{access.name}` is never None on 1.x, even when it is not set", "unset"
    found = fix(access.node, message, edit).under(name).ambiguous(not is_old)
    return replace(found, notice=PROTOBUF_LIMITS) if field.type in OPAQUE else found


def _in_context(access: Access, reading: Reading) -> Edit | None:
    node = access.node
    comparison = compared_with(node)
    if reading.value is access.owner and _outlives_replacement(access):
        return put(node, "copy.deepcopy($owner)", owner=access.owner)
    if reading.value is access.owner and (edit := _without_unwrapping(access)):
        return edit
    if comparison and is_constant(comparison[1], None):
        if present := reading.present or _content_present(access):
            edit = put(comparison[0], negated(present, not is_negative(comparison[0])))
            return (
                edit if is_tested(comparison[0]) or present is not reading.field else _as_bool(comparison[0], present)
            )
    elif (
        (decoding := receiving_call(node))
        and access.field.type == "bytes"
        and calls_library(decoding, "base64.b64decode")
    ):
        return put(decoding, reading.field)
    elif access.field.type in OPAQUE and _has_empty_fallback(node):
        return put(parent(node), reading.value)
    new = value_in_context(access, reading)
    return None if new is node else put(node, new)


def _outlives_replacement(access: Access) -> bool:
    """`old = part.root` kept its value when `part.root` was then replaced; on 1.x the two are one object."""
    node = access.node
    if not isinstance(parent(node), ast.Assign):
        return False
    stores = (other for other in module_of(node).attributes.get(access.name, ()) if isinstance(other.ctx, ast.Store))
    is_replaced = any(function_of(other) is function_of(node) and start(other) > start(node) for other in stores)
    return is_replaced and not any(map(changes_in_place, places(node)))


def _without_unwrapping(access: Access) -> Edit | None:
    """`part = part.root` and `part.root and ...` have nothing left to do."""
    match above := parent(access.node):
        case ast.Assign(targets=[target]) if access_path(target) == (access_path(access.owner) or ""):
            return Remove(above)
        case ast.BoolOp(op=ast.And()) if is_tested(above) and isinstance(access.node, ast.Attribute):
            return Remove(access.node)
    return None


def _content_present(access: Access) -> Value | None:
    """Guides test `part.text is not None`, which 0.3 could not run on other kinds, and which is always true on 1.x."""
    return content_test(access.owner, access.having) if access.field.presence and access.having[0].contents else None


def _as_bool(comparison: ast.Compare, truthy: Value) -> Edit:
    return put(comparison, "bool($value)" if is_negative(comparison) else "not $value", value=truthy)


def _has_empty_fallback(node: ast.expr) -> bool:
    above = parent(node)
    if not isinstance(above, ast.BoolOp) or not isinstance(above.op, ast.Or) or above.values[:-1] != [node]:
        return False
    return isinstance(fallback := above.values[-1], ast.Dict) and not fallback.keys


def value_in_context(access: Access, reading: Reading) -> Value:
    """The form of a read that suits what is done with it."""
    node, above = access.node, parent(access.node)
    if is_tested(node):
        return reading.truth
    if _goes_back_to_sdk(access):
        return code("$field or None", field=reading.field) if access.field.type == "Struct" else reading.field
    if access.field.type == "Timestamp" and reading.present and "Timestamp" in sdk_names(slot_of(node)):
        if not is_repeatable(node):
            return code("parse_timestamp($text)", text=any_object_read(access))
        return code("$field if $present else None", field=reading.field, present=reading.present)
    if access.field.type == "Struct" and _works_on_struct(node):
        return reading.field
    if access.field.repeated or access.field.map:
        return _container(access, reading)
    is_fallible = isinstance(above, ast.BoolOp) and isinstance(above.op, ast.Or) and node is not above.values[-1]
    if (is_fallible and reading.truth is reading.field) or not _none_would_show(node):
        return reading.value
    return reading.optional or reading.value


def _goes_back_to_sdk(access: Access) -> bool:
    """An unset string may be passed on as it is, but an unset message would become a set one."""
    slot, field = slot_of(access.node), access.field
    if field.type == "Struct":
        return (
            "Struct" in sdk_names(slot)
            and isinstance(parent(access.node), ast.keyword)
            and _is_constructed(access.node)
        )
    if field.type == "Timestamp":
        return False
    return bool(slot) and not field.presence and not field.reshaped and field.type != "bytes" and field.new is not None


def _is_constructed(value: ast.expr) -> bool:
    call = receiving_call(value)
    return call is not None and (last_name(call) or "x")[0].isupper() and last_name(call) != "DataPart"


def _works_on_struct(node: ast.expr) -> bool:
    above = parent(node)
    if isinstance(above, ast.Compare):
        return isinstance(above.ops[0], ast.In | ast.NotIn) and above.left is not node and is_text(type_of(above.left))
    if isinstance(above, ast.Subscript) and above.value is node:
        return bool(_written_into(node))
    return builtin_call(receiving_call(node), "len") or bool(_written_into(node))


def _written_into(struct: ast.expr) -> list[ast.expr]:
    """The values of `struct["key"] = value` and `struct.update({...})`."""
    match above := parent(struct):
        case ast.Subscript(ctx=ast.Store()) if isinstance(statement := parent(above), ast.Assign):
            return [statement.value] if is_text(type_of(above.slice)) else []
        case ast.Attribute(attr="update") if (call := call_of(above)) and len(call.args) == 1 and not call.keywords:
            return call.args
    return []


def _none_would_show(node: ast.expr) -> bool:
    """Whether the program could tell None from the empty value that 1.x gives."""
    above = parent(node)
    if (isinstance(above, ast.Attribute | ast.Subscript) and above.value is node) or is_copied_text(node):
        return False
    if isinstance(above, ast.BinOp | ast.For | ast.comprehension | ast.Starred) or builtin_call(above, "len"):
        return isinstance(above, ast.BinOp) and isinstance(above.op, ast.Mod)
    if comparison := compared_with(node):
        other = comparison[1]
        if isinstance(comparison[0].ops[0], ast.In | ast.NotIn):
            return comparison[0].left is node and not (isinstance(other, Sequence) and all(map(string, other.elts)))
        if isinstance(comparison[0].ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE):
            return False
        if isinstance(other, ast.Constant | ast.Dict | ast.JoinedStr):
            return isinstance(other, ast.Constant) and other.value is False
        return (bool(type_of(other) & NONE) and not access_of(other)) or bool(access_of(other))
    return not is_known_present(node)


def _container(access: Access, reading: Reading) -> Value:
    """Lists of messages stay what they are, so that changes reach them; lists of strings leave as plain lists."""
    node, field, above = access.node, access.field, parent(access.node)
    items = reading.value
    is_plain = not (field.is_message or reading.optional or field.type == "SecurityRequirement")
    if field.map and field.is_message and isinstance(above, ast.Subscript) and isinstance(above.ctx, ast.Load):
        return code("dict($items)", items=items)  # Looking up a missing key would add it.
    if is_plain and (_escapes(node) or is_shown(node)) and not any(map(changes_in_place, places(node))):
        items = code("dict($items)" if field.map else "list($items)", items=items)
    elif field.repeated and items is node and _is_taken_for_list(node):
        items = code("list($items)", items=items)
    is_result = isinstance(above, ast.BoolOp) and isinstance(above.op, ast.And) and node is not above.values[-1]
    is_recorded = (call := receiving_call(node)) is not None and any(isinstance(a, Class) for a in type_of(call.func))
    record = parent(above) if isinstance(above, ast.ListComp | ast.List) else above
    shows_none = _is_only_looked_at(node) or isinstance(record, ast.Dict) or is_result or is_recorded
    return (
        code("$items or None", items=items)
        if shows_none and not field.required and not is_known_present(node)
        else items
    )


def _is_only_looked_at(items: ast.expr) -> bool:
    """Whether a list is shown or encoded, and goes nowhere that would need it to be a list."""

    def is_seen(place: ast.expr) -> bool:
        is_asserted = last_name(receiving_call(place)) in ("assertIsNone", "assertIsNotNone")
        return is_asserted or is_shown(place) or is_shown_in_literal(place) or is_encoded(place)

    def is_handed_on(place: ast.expr) -> bool:
        is_stored = isinstance(parent(place), ast.Assign | ast.AnnAssign | ast.Return)
        return is_stored or is_tested(place) or any(receiving_parameters(place, type_of))

    if is_seen(items) or not is_handed_on(items):
        return is_seen(items)
    found = places(items)
    return any(map(is_seen, found)) and all(is_seen(place) or is_handed_on(place) for place in found)


def _escapes(items: ast.expr) -> bool:
    above, call = parent(items), receiving_call(items)
    if isinstance(above, ast.BoolOp):
        return not isinstance(parent(above), ast.For | ast.comprehension) and _escapes(above)
    if call:
        return not hasattr(builtins, last_name(call) or "") and last_name(call) not in ("join", "extend", "update")
    return isinstance(above, ast.Assign | ast.AnnAssign | ast.Return | ast.Yield) or is_packed(items)


def _is_taken_for_list(items: ast.expr) -> bool:
    """Whether a list is kept, returned or passed to a function that asks for a `list`, and then left as it is."""
    whole = above if isinstance(above := parent(items), ast.BoolOp) else items
    parameters = (parameter for place in places(items) for parameter in receiving_parameters(place, type_of))
    asked = (parameter.annotation for parameter in parameters if parameter.annotation)
    wants_list = any("list[" in ast.unparse(annotation).lower() for annotation in asked)
    target = use.targets[0] if isinstance(use := parent(whole), ast.Assign) else None
    is_kept = isinstance(target, ast.Attribute) and not access_of(target)
    return (wants_list or is_kept or isinstance(use, ast.Return)) and not any(map(changes_in_place, places(items)))


@rule("field", calls=["getattr"])
def read_by_getattr(call: ast.Call) -> Fix | None:
    if not (access := access_of(call)):
        return None
    reading, default = reading_of(access), call.args[2:]
    field = access.field
    is_plain = (
        field.required and field.new == access.name and field.type not in OPAQUE and not access.having[0].contents
    )
    if is_plain or (field.repeated and field.new == access.name and not access.is_mixed and is_tested(call)):
        return None
    is_always_there = reading is not None and is_certain(access.type) and not access.lacking
    if reading and is_always_there:
        return reported(access, _in_context(access, reading) or put(call, reading.value))
    if field.name == "root" and access.having[0].name == "Part" and _falls_back_on_owner(call):
        return reported(access, put(call, access.owner)) if not access.is_mixed else None
    is_part = is_certain(access.type) and all(model.contents for model in access.having + access.lacking)
    if reading and default and is_part and is_repeatable(access.owner) and field.required:
        test = content_test(access.owner, access.having)
        edit = put(call, "$value if $test else $default", value=reading.value, test=test, default=default)
        return reported(access, edit)
    if field.new == access.name and not access.having[0].contents and _is_falsy_either_way(access):
        return None
    return reported(access, put(call, any_object_read(access, *default)))


def _falls_back_on_owner(call: ast.Call) -> bool:
    return len(call.args) == 3 and ast.dump(call.args[2]) == ast.dump(call.args[0])


def _is_falsy_either_way(access: Access) -> bool:
    """Whether an empty string or list from 1.x does what None did."""
    above = parent(access.node)
    is_fallible = isinstance(above, ast.BoolOp) and access.node is not above.values[-1]
    is_empty_when_unset = not access.field.is_message and access.field.type not in (*OPAQUE, "Timestamp")
    return access.field.repeated or (is_empty_when_unset and (is_fallible or is_tested(access.node)))
