"""What an executor sends to its queue, and in which order."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.calls import named_arguments, own_callees
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.syntax import Def, block_of, keyword, last_name, parent, statement_of, string
from a2a_migrate.analysis.types import sdk_names
from a2a_migrate.codemods.access import callee, sdk_classes

Kind = Literal["task", "message", "status", "artifact", "unknown"]

_KINDS: dict[str, Kind] = {
    "Task": "task",
    "Message": "message",
    "TaskStatusUpdateEvent": "status",
    "TaskArtifactUpdateEvent": "artifact",
}
_SHORTHANDS = {
    "cancel": "canceled",
    "complete": "completed",
    "failed": "failed",
    "reject": "rejected",
    "requires_auth": "auth_required",
    "requires_input": "input_required",
    "start_work": "working",
    "submit": "submitted",
}


@dataclass(frozen=True)
class Emission:
    call: ast.Call
    kind: Kind
    state: str | None = None  # Of a status, where it is written out
    append: ast.expr | None = None
    artifact_id: ast.expr | None = None


def state_named(value: ast.AST | None) -> str | None:
    """The state that a literal of either version names."""
    if isinstance(value, ast.Attribute) and last_name(value.value) == "TaskState":
        return value.attr.removeprefix("TASK_STATE_").lower()
    return text.replace("-", "_") if (text := string(value)) else None


def _given(call: ast.AST | None, name: str) -> ast.expr | None:
    return named.value if isinstance(call, ast.Call) and (named := keyword(call, name)) else None


def _event_state(event: ast.expr) -> str | None:
    return state_named(_given(_given(event, "status"), "state"))


def _without_final(value: ast.expr) -> ast.expr:
    """What `with_final` was given, in code that is already migrated."""
    return value.args[0] if isinstance(value, ast.Call) and last_name(value) == "with_final" and value.args else value


def emission(call: ast.Call) -> Emission | None:
    if not isinstance(call.func, ast.Attribute):
        return None
    is_marked = _without_final(call.func.value) is not call.func.value
    name = f"TaskUpdater.{call.func.attr}" if is_marked else callee(call) or ""
    owner, _, method = name.partition(".")
    if owner not in ("EventQueue", "TaskUpdater") or name not in sdk.api():
        return None
    given = named_arguments(call, sdk.api()[name])
    if method == "enqueue_event" and "event" in given:
        event = _without_final(given["event"])
        kinds = [_KINDS[held] for held in sdk_names(type_of(event)) if held in _KINDS]
        kind = kinds[0] if len(kinds) == 1 else "unknown"
        return Emission(
            call, kind, _event_state(event), _given(event, "append"), _given(_given(event, "artifact"), "artifact_id")
        )
    if method == "add_artifact":
        return Emission(call, "artifact", append=given.get("append"), artifact_id=given.get("artifact_id"))
    if method == "update_status" or method in _SHORTHANDS:
        return Emission(call, "status", _SHORTHANDS.get(method) or state_named(given.get("state")))
    return None


def emissions(code: ast.AST, seen: set[ast.AST] | None = None) -> Iterator[Emission]:
    """What this code sends, itself or through the project's functions that it calls."""
    seen = set() if seen is None else seen
    for call in (node for node in ast.walk(code) if isinstance(node, ast.Call)):
        if found := emission(call):
            yield found
            continue
        if last_name(call) == "with_final":
            continue
        functions = list(own_callees(call, type_of))
        for function in functions:
            if function not in seen:
                seen.add(function)
                yield from emissions(function, seen)
        values = (*call.args, *(named.value for named in call.keywords))
        if (
            not functions
            and not callee(call)
            and any({"EventQueue", "TaskUpdater"} & {*sdk_classes(v)} for v in values)
        ):
            yield Emission(call, "unknown")


def later_emissions(node: ast.AST) -> Iterator[Emission]:
    """What the function goes on to send after this node, without another turn of a loop and without an exception."""
    statement: ast.AST = statement_of(node)
    if isinstance(statement, ast.Return):
        return
    is_leaving_loop = False
    while not isinstance(statement, Def | ast.Module):
        if isinstance(statement, ast.For | ast.AsyncFor | ast.While):
            is_leaving_loop = False
        if isinstance(statement, ast.stmt) and not is_leaving_loop:
            block = block_of(statement)
            for following in block[block.index(statement) + 1 :]:
                yield from emissions(following)
                if isinstance(following, ast.Return | ast.Raise | ast.Continue):
                    return
                if is_leaving_loop := isinstance(following, ast.Break):
                    break
        statement = parent(statement)
