"""`EventQueue` is only an interface on 1.x, and the class behind it reads and taps differently."""

import ast

from a2a_migrate.analysis.syntax import call_of, enclosing, function_of, last_name, parent
from a2a_migrate.codemods.access import callee, sdk_name
from a2a_migrate.codemods.edits import Fix, fix, manual, put
from a2a_migrate.codemods.registry import SdkCall, rule


@rule("event-queue", SdkCall, ast.ClassDef)
def use_concrete_queue(node: ast.Call | ast.ClassDef) -> Fix | None:
    for name in node.bases if isinstance(node, ast.ClassDef) else [node.func]:
        if sdk_name(name) == "EventQueue":
            return fix(name, "`EventQueue` is abstract on 1.x", put(name, "EventQueueLegacy")).ambiguous()
    return None


def _catches_empty(call: ast.Call) -> bool:
    attempt = enclosing(call, ast.Try)
    caught = (node for clause in (attempt.handlers if attempt else ()) if clause.type for node in ast.walk(clause.type))
    return any(last_name(node) == "QueueEmpty" for node in caught)


@rule("event-queue", ast.Attribute, attributes=lambda: ("dequeue_event", "tap"))
def use_queue(method: ast.Attribute) -> Fix | None:
    if not (call := call_of(method)):
        return None
    given = [*call.args, *call.keywords]
    match callee(call):
        case "EventQueue.dequeue_event" if given or _catches_empty(call):
            message = "on 1.x `dequeue_event` always waits, and never raises `QueueEmpty`"
            return fix(call, message, put(call, "dequeue_event($all)", all=[method.value, *given])).ambiguous(not given)
        case "EventQueue.tap" if not isinstance(parent(call), ast.Await):
            if isinstance(function_of(call), ast.AsyncFunctionDef):
                return fix(call, "`tap` is a coroutine on 1.x", put(call, "await $call", call=call)).ambiguous()
            return manual(call, "`tap` is a coroutine on 1.x: make this function `async` and await it").ambiguous()
    return None
