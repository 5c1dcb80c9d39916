"""Constructors and `append` copy a message on 1.x, so later changes to the original no longer show."""

import ast
from collections.abc import Iterator
from itertools import islice

from a2a_migrate.analysis.calls import callers, passed_for
from a2a_migrate.analysis.classes import own_attribute_nodes
from a2a_migrate.analysis.flow import changes_in_place, places, reads_of
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import OPAQUE
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.narrowing import is_known_present
from a2a_migrate.analysis.spread import sdk_values
from a2a_migrate.analysis.syntax import (
    access_path,
    block_of,
    contains,
    enclosing,
    end,
    function_of,
    is_repeatable,
    keyword,
    last_name,
    parent,
    receiving_call,
    start,
    statement_of,
)
from a2a_migrate.analysis.types import NONE, holds_sdk
from a2a_migrate.analysis.variables import reaching
from a2a_migrate.codemods.access import access_of, built_model, callee, is_certain, models_of, slot_of
from a2a_migrate.codemods.edits import Code, Fix, InsertAfter, code, fix, manual
from a2a_migrate.codemods.registry import rule


@rule("copied", ast.Module)
def change_the_copy(tree: ast.Module) -> Iterator[Fix]:
    module = module_of(tree)
    assigned = [
        statement.value for statement in module.nodes(ast.Assign) if isinstance(statement.targets[0], ast.Attribute)
    ]
    for value in dict.fromkeys([*sdk_values(module), *assigned]):
        if isinstance(value, ast.Name) and _is_copied(value):
            if change := _later_change(value) or _change_through_holder(value):
                yield _follow_copy(value, change, can_rebind=not _is_copied_again(value, change))
            else:
                yield from _changed_by_callers(value)
        elif _is_own_attribute(value) and _is_copied(value):
            changes = filter(changes_in_place, _reads_after(value))
            yield from (_follow_copy(value, change, can_rebind=True) for change in islice(changes, 1))


def _follow_copy(value: ast.expr, change: ast.expr, *, can_rebind: bool) -> Fix:
    name, statement = str(access_path(value)), statement_of(value)
    fact = f"1.x stores a copy of `{name}` here"
    if not can_rebind or not (stored := _stored_at(value)):
        return manual(value, f"{fact}: make the later changes first, or make them to the copy").ambiguous()
    if not isinstance(statement, ast.Expr) and type_of(value) >= NONE and not is_known_present(value):
        stored = code("None if $name is None else $stored", name=name, stored=stored)
    rebinding = InsertAfter(statement, code("$name = $stored", name=name, stored=stored))
    return fix(value, f"{fact}, so the change on line {change.lineno} would not reach it", rebinding).ambiguous()


def _is_own_attribute(node: ast.expr) -> bool:
    """Whether this is a `self.x` that the class assigns to, and so no property."""
    if not isinstance(node, ast.Attribute) or access_path(node.value) != "self":
        return False
    owner = enclosing(node, ast.ClassDef)
    return owner is not None and any(isinstance(one.ctx, ast.Store) for one in own_attribute_nodes(owner, node.attr))


def _reads_after(attribute: ast.expr) -> Iterator[ast.expr]:
    """The reads of `self.x`, apart from those that come earlier in the same method."""
    method = function_of(attribute)
    return (read for read in reads_of(attribute) if function_of(read) is not method or start(read) > end(attribute))


def _changed_by_callers(name: ast.Name) -> Iterator[Fix]:
    """A function cannot hand its caller the copy that it made of an argument."""
    function = function_of(name)
    for parameter in (binder for binder in reaching(name) if isinstance(binder, ast.arg)):
        for call in callers(function, type_of) if function and parent(parameter) is function.args else ():
            given = passed_for(parameter, call)
            if isinstance(given, ast.Name) and any(map(changes_in_place, _later_reads(given))):
                advice = f"1.x stores a copy of `{name.id}` here, and a caller goes on to change its `{given.id}`"
                yield manual(name, f"{advice}: return the copy, or make the changes first").ambiguous()
                return


def _is_copied(name: ast.expr) -> bool:
    above = parent(name)
    if isinstance(above, ast.Assign) and isinstance(target := above.targets[0], ast.Attribute):
        access = access_of(target)
        return access is not None and (access.field.is_message or access.field.repeated or access.field.type in OPAQUE)
    call = receiving_call(above if isinstance(above, ast.List) else name)
    if not call or not models_of(type_of(name)):
        return False
    if model := built_model(call):
        return model.new != "Part" and holds_sdk(slot_of(name))
    builds = (callee(call) or "").startswith(("new_", "completed_task")) or last_name(call) in (
        "append",
        "insert",
        "extend",
    )
    return builds and holds_sdk(slot_of(name))


def _later_reads(name: ast.Name) -> list[ast.Name]:
    """Reads after this statement that see the same object."""
    same = set(reaching(name))
    reads = module_of(name).reads(name.id, name)
    later = (read for read in reads if start(read) > end(statement_of(name)) and same.intersection(reaching(read)))
    return sorted(later, key=start)


def _later_change(name: ast.Name) -> ast.Name | None:
    block = block_of(statement_of(name))
    if isinstance(block[-1], ast.Return | ast.Raise):
        return next(
            (read for read in _later_reads(name) if _changes(read) and any(contains(s, read) for s in block)), None
        )
    return next(filter(_changes, _later_reads(name)), None)


def _change_through_holder(name: ast.Name) -> ast.expr | None:
    """`task.status.state = x` after `task = Task(status=status)`, if `status` is read after that."""
    statement = statement_of(name)
    if not isinstance(statement, ast.Assign) or (steps := _path_to(name, statement)) is None:
        return None
    path, reads = f"{access_path(statement.targets[0])}{steps}", _later_reads(name)
    for node in sdk_values(module_of(name)) if reads else ():
        is_between = function_of(node) is function_of(name) and end(statement) < start(node) < start(reads[-1])
        if is_between and ast.unparse(node) == path and changes_in_place(node):
            return node
    return None


def _changes(read: ast.expr) -> bool:
    return any(map(changes_in_place, places(read)))


def _is_copied_again(name: ast.Name, change: ast.expr) -> bool:
    """Whether two containers held the one object, which a variable cannot stand for."""
    reads = module_of(name).reads(name.id, name)
    same = set(reaching(name))
    return any(
        read is not name and start(read) < start(change) and same.intersection(reaching(read)) and _is_copied(read)
        for read in reads
    )


def _stored_at(name: ast.expr) -> Code | None:
    """An expression for the copy, right after the statement that makes it."""
    statement = statement_of(name)
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=items, attr="append"), args=[given])) if given is name:
            return code("$items[-1]", items=items) if is_repeatable(items) else None
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=items, attr="insert"), args=[ast.Constant(0), given])):
            return code("$items[0]", items=items) if given is name and is_repeatable(items) else None
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=items, attr="extend"), args=[ast.List(elts=added)])):
            is_plain = name in added and is_repeatable(items) and ast.Starred not in map(type, added)
            return code(f"$items[{added.index(name) - len(added)}]", items=items) if is_plain else None
        case ast.Assign(targets=[target]) | ast.AnnAssign(target=target) if is_repeatable(target):
            path = _path_to(name, statement)
            access = access_of(target) if isinstance(target, ast.Attribute) else None
            if access and access.field.new:
                template = "live_dict($owner.$name)" if access.field.type in OPAQUE else "$owner.$name$path"
                return (
                    code(template, owner=access.owner, name=access.field.new, path=path) if path is not None else None
                )
            return code("$target$path", target=target, path=path) if path else None
    return None


def _path_to(node: ast.AST, statement: ast.stmt) -> str | None:
    """The attributes and indexes that lead from the value of an assignment to `node`, through constructors."""
    above = parent(node)
    if above is statement:
        return ""
    step, holder = None, above
    if isinstance(above, ast.List) and not any(isinstance(item, ast.Starred) for item in above.elts):
        step = f"[{above.elts.index(node)}]" if isinstance(node, ast.expr) else None
    elif isinstance(above, ast.keyword) and (model := built_model(holder := parent(above))):
        source = model.field(above.arg or "")
        step = f".{source.new}" if source and source.new else None
    rest = _path_to(holder, statement) if step else None
    return None if rest is None else f"{rest}{step}"


@rule("copied", calls=["model_copy", "copy"])
def share_with_shallow_copy(call: ast.Call) -> Fix | None:
    """A shallow copy shared its lists and inner objects with the original."""
    original = call.args[0] if call.args else getattr(call.func, "value", None)
    if keyword(call, "deep") or keyword(call, "update") or not original or not is_certain(type_of(original)):
        return None
    uses = [access for place in places(call) if (access := access_of(parent(place)))]
    replaced = {use.name for use in uses if isinstance(getattr(use.node, "ctx", None), ast.Store)}
    if not (shared := next((use for use in uses if use.name not in replaced and changes_in_place(use.node)), None)):
        return None
    message = f"on 0.3 this also changed the `{shared.name}` of the original, and on 1.x copies share nothing"
    return manual(shared.node, f"{message}: change both if that was meant").ambiguous()
