"""The stream ended at `final=True`; on 1.x it ends at a terminal or input-required state."""

import ast

from a2a_migrate.analysis.syntax import is_constant, is_repeatable, statement_of
from a2a_migrate.codemods.access import callee
from a2a_migrate.codemods.edits import Fix, InsertAfter, code, fix, manual
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.server.events import TERMINAL, emission, later_emissions


@rule("stream-end", ast.Call)
def end_where_it_ended(call: ast.Call) -> Fix | None:
    sent = emission(call)
    if not sent or sent.kind != "status" or not sent.state or not isinstance(call.func, ast.Attribute):
        return None
    ends_now = sent.state in (*TERMINAL, "input_required")
    ended = is_constant(sent.final, True)
    is_known = sent.final is None or isinstance(sent.final, ast.Constant)
    if not is_known or ended == ends_now or not any(later_emissions(call)):
        return None
    state, statement, sender = sent.state.replace("_", "-"), statement_of(call), call.func.value
    if ends_now:
        message = f"1.x ends the stream at `{state}` and drops the events that follow here: send them first"
        return manual(call, message).ambiguous(sent.final is None)
    message = f"1.x goes on after `{state}`, so the events that follow here would now be sent"
    if not isinstance(statement, ast.Expr) or not is_repeatable(sender):
        return manual(call, f"{message}: return after it")
    queue = "$sender" if callee(call) == "EventQueue.enqueue_event" else "$sender.event_queue"
    return fix(call, message, InsertAfter(statement, code(f"await end_stream({queue})", sender=sender)))
