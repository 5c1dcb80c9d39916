"""Constructors and `append` copy a message on 1.x, so later changes to the original no longer show."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis.calls import receiving_parameters
from a2a_migrate.analysis.flow import changes_in_place, reads_of
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import OPAQUE
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.spread import sdk_values
from a2a_migrate.analysis.syntax import (
    block_of,
    contains,
    end,
    is_repeatable,
    last_name,
    parent,
    receiving_call,
    start,
    statement_of,
)
from a2a_migrate.analysis.types import holds_sdk
from a2a_migrate.analysis.variables import reaching
from a2a_migrate.codemods.access import access_of, built_model, callee, models_of, slot_of
from a2a_migrate.codemods.edits import Code, Fix, InsertAfter, code, fix, manual
from a2a_migrate.codemods.registry import rule


@rule("copied", ast.Module)
def change_the_copy(tree: ast.Module) -> Iterator[Fix]:
    module = module_of(tree)
    assigned = [
        statement.value for statement in module.nodes(ast.Assign) if isinstance(statement.targets[0], ast.Attribute)
    ]
    for name in dict.fromkeys([*sdk_values(module), *assigned]):
        if isinstance(name, ast.Name) and _is_copied(name) and (change := _later_change(name)):
            statement = statement_of(name)
            message = f"1.x stores a copy of `{name.id}` here, so the change on line {change.lineno} would not reach it"
            stored = _stored_at(name)
            if stored and not _is_copied_again(name, change):
                rebinding = code("$name = $stored", name=name.id, stored=stored)
                yield fix(name, message, InsertAfter(statement, rebinding)).ambiguous()
            else:
                advice = (
                    f"1.x stores a copy of `{name.id}` here: make the later changes first, or make them to the copy"
                )
                yield manual(name, advice).ambiguous()


def _is_copied(name: ast.Name) -> bool:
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


def _changes(read: ast.expr) -> bool:
    in_callees = (inner for parameter in receiving_parameters(read, type_of) for inner in reads_of(parameter))
    return changes_in_place(read) or any(map(changes_in_place, in_callees))


def _is_copied_again(name: ast.Name, change: ast.Name) -> bool:
    """Whether two containers held the one object, which a variable cannot stand for."""
    reads = module_of(name).reads(name.id, name)
    same = set(reaching(name))
    return any(
        read is not name and start(read) < start(change) and same.intersection(reaching(read)) and _is_copied(read)
        for read in reads
    )


def _stored_at(name: ast.Name) -> Code | None:
    """An expression for the copy, right after the statement that makes it."""
    statement = statement_of(name)
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=items, attr="append"), args=[given])) if given is name:
            return code("$items[-1]", items=items) if is_repeatable(items) else None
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
