"""Calls on a client."""

import ast

from a2a_migrate.analysis.syntax import argument, last_name, parent
from a2a_migrate.codemods.access import callee
from a2a_migrate.codemods.edits import Fix, fix, put
from a2a_migrate.codemods.registry import rule


@rule("client-call", ast.Call)
def send(call: ast.Call) -> Fix | None:
    if callee(call) != "Client.send_message" or last_name(parent(call)) == "with_running_task":
        return None
    if not (message := argument(call, 0, "request")) or last_name(message) == "SendMessageRequest":
        return None
    edits = put(message, "SendMessageRequest(message=$m)", m=message), put(call, "with_running_task($c)", c=call)
    return fix(call, "`send_message` takes a request on 1.x", *edits).ambiguous()
