"""The stream ended at `final=True`; on 1.x it ends at a terminal or input-required state."""

import ast
from dataclasses import replace
from functools import cache

from a2a_migrate import schema
from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.calls import named_arguments
from a2a_migrate.analysis.syntax import call_of, keyword, last_name, unpacks
from a2a_migrate.codemods.access import callee, sdk_name
from a2a_migrate.codemods.edits import Fix, code, fix, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.server.events import emission, event_state

_MESSAGE = "1.x has no `final`, and this status's state may not tell whether the stream ends"
_METHODS = ("requires_auth", "requires_input", "update_status")


@cache
def _implied() -> dict[str | None, bool]:
    return {member.v03_name: member.final for member in schema.enums()["TaskState"]}


def _follows_from(state: str | None, final: ast.expr) -> bool:
    return isinstance(final, ast.Constant) and _implied().get(state) is bool(final.value)


@rule("stream-end", ast.Call)
def keep_final_of_event(call: ast.Call) -> Fix | None:
    final = keyword(call, "final")
    if not final or sdk_name(call.func) != "TaskStatusUpdateEvent" or _follows_from(event_state(call), final.value):
        return None
    return fix(call, _MESSAGE, put(call, "with_final($event, $final)", event=call, final=final.value))


@rule("stream-end", ast.Attribute, attributes=lambda: _METHODS)
def keep_final_of_updater(method: ast.Attribute) -> Fix | None:
    call = call_of(method)
    if not call or unpacks(call) or callee(call) != (name := f"TaskUpdater.{method.attr}"):
        return None
    sent, final = emission(call), named_arguments(call, sdk.api()[name]).get("final")
    if not sent or last_name(method.value) == "with_final":
        return None
    is_terminal = _implied().get(sent.state) and sent.state != "input_required"  # The updater made these final.
    if is_terminal or (_follows_from(sent.state, final) if final else sent.state != "input_required"):
        return None
    edit = put(method.value, "with_final($updater, $final)", updater=method.value, final=final or code("False"))
    found = fix(call, _MESSAGE, edit)
    return found if final else replace(found, only_03=False, eras=("0.3",))  # Without `final`, 1.x reads the same.
