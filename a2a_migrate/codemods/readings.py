"""How 1.x spells the reading of each field of 0.3."""

import ast
from dataclasses import dataclass

from a2a_migrate import schema
from a2a_migrate.analysis.flow import may_be_changed
from a2a_migrate.analysis.models import OPAQUE
from a2a_migrate.analysis.syntax import is_repeatable
from a2a_migrate.codemods.access import Access
from a2a_migrate.codemods.edits import Code, Value, code, literal
from a2a_migrate.codemods.idioms import has_field
from a2a_migrate.tables import load_table


@dataclass(frozen=True)
class Reading:
    """Each form has the meaning that the read had on 0.3."""

    field: Value  # The 1.x field itself, as the SDK takes it back
    value: Value  # For a use that needs it to be set
    truth: Value
    present: Value | None = None  # The test for "is not None"; None if it never was None
    optional: Value | None = None  # The value, or None if it is unset; None if `value` will do


def any_object_read(access: Access, *default: ast.expr) -> Code:
    """A read that works on any object, and on every field."""
    is_live = access.field.type in OPAQUE and may_be_changed(access.node)
    arguments: list[Value] = [access.owner, literal(access.name), *default, *([code("live=True")] if is_live else [])]
    return code("get_field($arguments)", arguments=arguments)


def _moved(access: Access) -> Code | None:
    if template := load_table("rules/models")["reads"].get(access.key):
        return code(template, owner=access.owner)
    removed = schema.objects()[access.having[0].new].removed.values()
    if became := next((field.became for field in removed if field.v03_name == access.field.name), None):
        steps = (f"[{step}]" if step.isdigit() else f".{schema.snake_case(step)}" for step in became.split("."))
        return code("$owner$path", owner=access.owner, path="".join(steps))
    return None


def reading_of(access: Access) -> Reading | None:
    """None if 1.x has nothing to read."""
    field, owner = access.field, access.owner
    if moved := _moved(access):
        if field.required or not (field.repeated or field.name == "supports_authenticated_extended_card"):
            return Reading(moved, moved, moved)
        optional = code("$moved or None", moved=moved) if field.repeated else any_object_read(access)
        return Reading(moved, moved, moved, moved, optional)
    if field.inline:
        return Reading(owner, owner, owner)
    if not field.new:
        return None
    is_unchanged = isinstance(access.node, ast.Attribute) and not access.is_old_spelling
    plain: Value = access.node if is_unchanged else code("$owner.$name", owner=owner, name=field.new)
    value = _value(access, plain)
    if field.required:
        is_data = field.type == "Value"
        return Reading(plain, value, code("$data.struct_value", data=plain) if is_data else plain)
    if field.repeated or field.map or (field.type == "bool" and not field.presence):
        return Reading(plain, value, plain, plain)
    if not field.presence:
        return Reading(plain, value, plain, plain, code("$plain or None", plain=plain))
    present = has_field(owner, field.new)
    optional = any_object_read(access)
    if is_repeatable(owner) and field.type not in OPAQUE:
        optional = code("$value if $present else None", value=value, present=present)
    is_always_true = field.is_message or field.type == "Timestamp"
    return Reading(plain, value, present if is_always_true else plain, present, optional)


def _value(access: Access, plain: Value) -> Value:
    if access.field.type in OPAQUE:
        return code("live_dict($data)" if may_be_changed(access.node) else "to_dict($data)", data=plain)
    converters = {"bytes": "base64.b64encode($plain).decode()", "Timestamp": "iso_timestamp($plain)"}
    return code(converters[access.field.type], plain=plain) if access.field.type in converters else plain
