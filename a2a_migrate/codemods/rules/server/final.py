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
from a2a_migrate.codemods.registry import SdkCall, rule
from a2a_migrate.codemods.rules.server.events import emission
from a2a_migrate.codemods.rules.server.statuses import endings, with_flags

_MESSAGE = "1.x has no `final`, and this status's state may not tell whether the stream ends"
_METHODS = ("requires_auth", "requires_input", "update_status")


@cache
def _implied() -> dict[str | None, bool]:
    return {member.v03_name: member.final for member in schema.enums()["TaskState"]}


def _is_implied(state: str | None, final: bool | None) -> bool:
    return final is not None and _implied().get(state) is final


def _is_terminal(state: str | None) -> bool:
    """An updater made these final, whatever it was told."""
    return _is_implied(state, True) and state != "input_required"


@rule("stream-end", SdkCall)
def keep_final_of_event(call: ast.Call) -> Fix | None:
    if not (final := keyword(call, "final")) or sdk_name(call.func) != "TaskStatusUpdateEvent":
        return None
    status = keyword(call, "status")
    if status and all(_is_implied(*ending) for ending in endings(status.value, final.value)):
        return None
    return fix(call, _MESSAGE, put(call, "with_final($event, final=$final)", event=call, final=final.value))


@rule("stream-end", ast.Attribute, attributes=lambda: _METHODS)
def keep_final_of_updater(method: ast.Attribute) -> Fix | None:
    call = call_of(method)
    if not call or unpacks(call) or callee(call) != (name := f"TaskUpdater.{method.attr}"):
        return None
    if not (sent := emission(call)) or last_name(method.value) == "with_final":
        return None
    given = named_arguments(call, sdk.api()[name])
    final = given.get("final")
    possible = endings(given["state"], final) if "state" in given else with_flags(sent.state, final)
    if all(_is_terminal(state) or _is_implied(state, flag) for state, flag in possible):
        return None
    edit = put(method.value, "with_final($updater, final=$final)", updater=method.value, final=final or code("False"))
    found = fix(call, _MESSAGE, edit)
    return found if final else replace(found, only_03=False, eras=("0.3",))  # Without `final`, 1.x reads the same.
