"""Assigning to fields: protobuf refuses None, and any assignment to a message or a list."""

import ast
from collections.abc import Iterator
from itertools import chain, count

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import OPAQUE, field_names
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.narrowing import is_known_present
from a2a_migrate.analysis.syntax import (
    access_path,
    call_of,
    compared_with,
    is_constant,
    is_repeatable,
    is_tested,
    last_name,
    parent,
    statement_of,
)
from a2a_migrate.analysis.types import NONE, is_mixed
from a2a_migrate.codemods.access import Access, access_of, is_certain, is_copied_text, may_be_none, models_of, slot_of
from a2a_migrate.codemods.coercion import coerced
from a2a_migrate.codemods.edits import Capture, Code, Edit, Fix, Remove, Replace, Value, code, fix, literal, manual, put
from a2a_migrate.codemods.readings import any_object_read
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.containers import element_assignment, field_list, is_message_element


@rule("assignment", ast.Attribute, attributes=field_names)
def assign_field(target: ast.Attribute) -> Iterator[Fix]:
    if isinstance(target.ctx, ast.Load) or not (access := access_of(target)):
        return
    field = access.field
    is_scalar = not (field.repeated or field.map or field.is_message or field.inline or field.reshaped)
    is_simple = is_scalar and field.new is not None and field.type not in ("Value", "bytes")
    match statement := parent(target):
        case ast.Assign(targets=[_], value=value) | ast.AnnAssign(value=ast.expr() as value):
            if initializing := _only_initializes(access, value):
                yield _reported(access, Remove(initializing))
            elif is_simple and not access.is_mixed and _is_set(value) and not _is_timestamp(value):
                yield from _renamed(access)
                yield from coerced(value, sdk.slot_type(field))
            else:
                yield _reported(access, Replace(statement, _native(access, value) or _by_helper(access, value)))
        case ast.AugAssign(op=ast.Add(), value=value) if field.repeated and field.new and not field.reshaped:
            yield _reported(
                access, put(statement, "$owner.$name.extend($more)", owner=access.owner, name=field.new, more=value)
            )
        case ast.AugAssign(op=ast.BitOr(), value=value) if field.type in OPAQUE:
            template = "live_dict($owner.$name).update($more)"
            yield _reported(access, put(statement, template, owner=access.owner, name=str(field.new), more=value))
        case ast.Assign(targets=[_, _]) if shared := _shared(access, statement):
            yield _reported(access, shared)
        case _ if (not is_simple or not isinstance(statement, ast.AugAssign)) and (split := _one_by_one(target)):
            yield _reported(access, split)
        case _ if is_simple:
            yield from _renamed(access)
        case ast.Tuple() if unpacked := _through_variables(statement):
            yield _reported(access, unpacked)
        case ast.AugAssign(op=ast.Add(), value=value) if is_repeatable(access.owner):
            total = code("$old + $more", old=any_object_read(access), more=value)
            yield _reported(access, Replace(statement, _by_helper(access, total)))
        case _:
            message = f"1.x cannot assign to `{access.key}` like this: do it in a statement of its own, with `CopyFrom`"
            yield manual(target, message).ambiguous()


def _shared(access: Access, statement: ast.Assign) -> Replace | None:
    """In `name = a.x = []` the variable is the field itself, so it is read back from there."""
    other = next(target for target in statement.targets if target is not access.node)
    field, value = access.field, statement.value
    is_shareable = field.repeated or field.is_message or field.type in OPAQUE
    if not is_shareable or access_of(other) or may_be_none(value) or not is_repeatable(access.owner):
        return None
    if access.is_mixed or not field.new or field.reshaped:
        return None
    stored = code("$owner.$name", owner=access.owner, name=field.new)
    stored = code("live_dict($stored)", stored=stored) if field.type in OPAQUE else stored
    filling = _native(access, value) or _by_helper(access, value)
    template = f"{filling.template}\n$other = $stored"
    return put(statement, template, **filling.holes, other=other, stored=stored)


def _one_by_one(target: ast.expr) -> Replace | None:
    """`a.x = a.y = v` and `a.x, a.y = v, w` as separate assignments, if any of them needs more than `=`."""
    match statement := statement_of(target):
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)) if len(targets) == len(values):
            pairs = list(zip(targets, values, strict=True))
        case ast.Assign(targets=targets, value=value) if target in targets and is_repeatable(value):
            pairs = [(one, value) for one in targets]
        case _:
            return None
    written = [access_path(one) or "" for one, _ in pairs]
    if any(path in ast.unparse(value) for n, path in enumerate(written) for _, value in pairs[n + 1 :]):
        return None
    if any(isinstance(one, ast.Subscript) and is_message_element(one) for one, _ in pairs):
        return None
    if all(not (access := access_of(one)) or _takes_as_it_is(access, value) for one, value in pairs):
        return None
    holes: dict[str, Capture] = {}
    lines = []
    for n, (one, value) in enumerate(pairs):
        access = access_of(one)
        access = None if access and _takes_as_it_is(access, value) else access
        holes |= {f"a{n}": _by_helper(access, value)} if access else {f"a{n}": one, f"b{n}": value}
        lines.append(f"$a{n}" if access else f"$a{n} = $b{n}")
    return put(statement, "\n".join(lines), **holes)


def _through_variables(targets: ast.Tuple) -> Replace | None:
    """`a.x, a.y = pair` unpacks into new variables, and then assigns each."""
    statement = parent(targets)
    if not isinstance(statement, ast.Assign) or statement.targets != [targets]:
        return None
    if any(isinstance(target, ast.Starred | ast.Tuple) for target in targets.elts):
        return None
    names: list[str] = []
    holes: dict[str, Capture] = {}
    lines = ["$names = $value"]
    for n, target in enumerate(targets.elts):
        stem = f"new_{last_name(target) or 'item'}"
        numbered = chain([stem], (f"{stem}_{number}" for number in count(2)))
        names.append(next(name for name in numbered if name not in {*names, *module_of(target).names}))
        if access := access_of(target):
            holes[f"step{n}"] = _by_helper(access, code(names[n]))
        elif isinstance(target, ast.Subscript) and field_list(target.value):
            holes[f"step{n}"] = element_assignment(target, code(names[n]))
        else:
            holes[f"target{n}"] = target
        lines.append(f"$step{n}" if f"step{n}" in holes else f"$target{n} = {names[n]}")
    return put(statement, "\n".join(lines), names=", ".join(names), value=statement.value, **holes)


@rule("container", ast.Assign)
def swap_elements(statement: ast.Assign) -> Fix | None:
    if not isinstance(targets := statement.targets[0], ast.Tuple):
        return None
    if not any(isinstance(target, ast.Subscript) and is_message_element(target) for target in targets.elts):
        return None
    message = "an element of a 1.x container cannot be assigned"
    edit = _through_variables(targets)
    return fix(targets, message, edit) if edit else manual(targets, f"{message}: use `CopyFrom`")


def _takes_as_it_is(access: Access, value: ast.expr) -> bool:
    field = access.field
    return field.type == "string" and not (field.repeated or field.map or access.is_old_spelling) and _is_set(value)


def _only_initializes(access: Access, value: ast.expr) -> ast.If | None:
    """`if task.history is None: task.history = []`, which 1.x has no need of."""
    assignment = parent(access.node)
    guard = parent(assignment)
    if not isinstance(guard, ast.If) or guard.body != [assignment] or guard.orelse or access.is_mixed:
        return None
    is_elif = getattr(parent(guard), "orelse", None) == [guard]
    is_empty = access.field.repeated and isinstance(value, ast.List) and not value.elts
    path = access_path(access.node)
    return guard if is_empty and not is_elif and ast.unparse(guard.test) in (f"{path} is None", f"not {path}") else None


def _is_timestamp(value: ast.expr) -> bool:
    return (access := access_of(value)) is not None and access.field.type == "Timestamp"


def _is_set(value: ast.expr) -> bool:
    return not may_be_none(value) or is_known_present(value) or is_copied_text(value)


def _reported(access: Access, edit: Edit) -> Fix:
    message = f"1.x cannot assign {'to' if access.field.new else 'the removed'} `{access.key}` like this"
    is_loud = access.is_old_spelling or access.field.repeated or access.field.is_message
    return fix(access.node, message, edit).ambiguous(access.is_mixed or not is_loud)


def _renamed(access: Access) -> Iterator[Fix]:
    if access.is_old_spelling:
        edit = put(access.node, "$owner.$name", owner=access.owner, name=str(access.field.new))
        yield fix(access.node, f"`{access.name}` is `{access.field.new}` on 1.x", edit).under("field")


def _by_helper(access: Access, value: Value) -> Code:
    return code("set_field($owner, $name, $value)", owner=access.owner, name=literal(access.name), value=value)


def _native(access: Access, value: ast.expr) -> Code | None:
    field, owner = access.field, access.owner
    if access.is_mixed or not field.new or field.reshaped:
        return None
    holes: dict[str, Capture] = {"owner": owner, "name": field.new, "value": value}
    if is_constant(value, None) or (isinstance(value, ast.List) and not value.elts):
        return code('$owner.ClearField("$name")', owner=owner, name=field.new)
    if field.type == "string" and not field.repeated and not field.map and not field.presence:
        return code('$owner.$name = $value or ""', **holes)
    if not _is_set(value) or any(coerced(value, sdk.slot_type(field))) or field.map or field.type in OPAQUE:
        return None
    if not field.repeated and not (field.is_message and is_certain(type_of(value) - NONE)):
        return None
    filling = "$owner.$name.extend($value)" if field.repeated else "$owner.$name.CopyFrom($value)"
    if (not field.repeated or not field.is_message) and not _is_kept_elsewhere(access):
        return code("$owner.$name[:] = $value" if field.repeated else filling, **holes)
    # Clearing first leaves the old value to whoever holds it.
    return code(f'$owner.ClearField("$name")\n{filling}', **holes) if _is_independent(value, access) else None


def _is_independent(value: ast.expr, access: Access) -> bool:
    """Whether the value is the same after the field has been cleared."""
    path = access_path(access.node)
    if not path or not is_repeatable(access.owner):
        return False
    chains = (node for node in ast.walk(value) if isinstance(node, ast.Name | ast.Attribute | ast.Subscript))
    whole = (
        node for node in chains if getattr(parent(node), "value", None) is not node or not access_path(parent(node))
    )
    read = filter(None, (access_path(getattr(node, "value", node) if call_of(node) else node) for node in whole))
    return not any(f"{path}.".startswith(f"{other}.") or other.startswith(path) for other in read)


def _is_kept_elsewhere(access: Access) -> bool:
    """Whether the old value may still be held somewhere: changing the field in place would change it there too."""
    modules = module_of(access.node).project.modules.values()
    for read in (node for module in modules for node in module.attributes.get(access.name, ())):
        is_passing = isinstance(
            parent(read), ast.Attribute | ast.Subscript | ast.For | ast.comprehension | ast.FormattedValue
        )
        is_kept = isinstance(read.ctx, ast.Load) and not (is_passing or is_tested(read) or compared_with(read))
        if is_kept and (other := access_of(read)) and other.field.type == access.field.type and not slot_of(read):
            return True
    return False


@rule("assignment", ast.Assign)
def assign_other_attribute(statement: ast.Assign) -> Fix | None:
    """Pydantic let code hang private attributes on a model."""
    target = statement.targets[0]
    if (
        not isinstance(target, ast.Attribute)
        or not target.attr.startswith("_")
        or is_mixed(owner := type_of(target.value))
    ):
        return None
    if not (candidates := models_of(owner)):
        return None
    return manual(target, f"a `{candidates[0].new}` takes no attributes of yours on 1.x: keep this value beside it")
