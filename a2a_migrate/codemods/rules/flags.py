"""Optional booleans such as `append`, for which 1.x has no third value: unset reads as False."""

import ast
from collections.abc import Iterator
from functools import cache

from a2a_migrate import schema
from a2a_migrate.analysis.models import Field, field_names, models
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.syntax import (
    access_path,
    call_of,
    compared_with,
    is_constant,
    is_negative,
    parent,
    string,
    unpacks,
)
from a2a_migrate.codemods.access import Access, access_of
from a2a_migrate.codemods.edits import Fix, fix, manual, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.sinks import is_diagnostic, is_shown, is_shown_in_literal, reaches_json


def _is_flag(field: Field) -> bool:
    return field.type == "bool" and field.new == field.name and not (field.presence or field.required or field.reshaped)


@cache
def _flag_names() -> set[str]:
    flags = {field.name for model in models().values() for field in model.fields.values() if _is_flag(field)}
    return {name for name in field_names() if schema.python_name(name) in flags}


@rule("unset", ast.Attribute, attributes=_flag_names)
def read_flag(node: ast.Attribute) -> Fix | None:
    if call_of(node) or not isinstance(node.ctx, ast.Load) or not (access := access_of(node)):
        return None
    if not _is_flag(access.field):
        return None
    advice = f"1.x cannot tell an unset `{access.name}` from False, and this code does: treat the two alike"
    if tells_none_from_false(access):
        return manual(node, advice).ambiguous()
    is_printed = (is_shown(node) or is_shown_in_literal(node)) and not is_diagnostic(node)
    if access.is_mixed or not (is_printed or reaches_json(node)):
        return None
    given = list(_values_given(access))
    if all(value is None or is_constant(value, None) or is_constant(value, True) for value in given):
        message = f"an unset `{access.name}` is False on 1.x, and this project never sets it to that"
        return fix(node, message, put(node, "$flag or None", flag=node)).ambiguous()
    is_also_unset = any(value is None or is_constant(value, None) for value in given)
    return manual(node, advice).ambiguous() if is_printed and is_also_unset else None


def tells_none_from_false(access: Access) -> bool:
    """`x is None or x` takes unset for true."""
    flag = access.node
    if not _is_flag(access.field) or not (comparison := compared_with(flag)):
        return False
    either = parent(comparison[0])
    is_or_itself = isinstance(either, ast.BoolOp) and access_path(flag) in map(access_path, either.values)
    if is_constant(comparison[1], None):
        return is_or_itself and not is_negative(comparison[0])
    return is_constant(comparison[1], False) and isinstance(comparison[0].ops[0], ast.IsNot)


def _values_given(access: Access) -> Iterator[ast.AST | None]:
    """What the project sets the flag to, anywhere; None for each place that leaves it out."""
    name, owner = access.field.name, access.having[0].name
    builders = [owner, "add_artifact"] if owner == "TaskArtifactUpdateEvent" else [owner]
    for module in module_of(access.node).project.modules.values():
        for call in module.calls_named(*builders):
            passed = (named.value for named in call.keywords if schema.python_name(named.arg or "") == name)
            value = next(passed, call if unpacks(call) or len(call.args) > 4 else None)
            yield from (value.body, value.orelse) if isinstance(value, ast.IfExp) else [value]
        yield from (node for node in module.attributes.get(name, ()) if isinstance(node.ctx, ast.Store))
        for record in module.nodes(ast.Dict):
            pairs = zip(record.keys, record.values, strict=True)
            given = (item for key, item in pairs if schema.python_name(string(key) or "") == name)
            yield from (item for item in given if isinstance(item, ast.Constant))
