"""The project's own stores, senders and handlers, whose methods 1.x calls by other names or with other arguments."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.classes import hierarchy, member_binders
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.syntax import (
    Def,
    argument,
    default_of,
    is_repeatable,
    parameters,
    parent,
)
from a2a_migrate.analysis.types import Function
from a2a_migrate.codemods.access import sdk_name
from a2a_migrate.codemods.edits import Append, Code, Edit, Fix, Ref, Rename, Replace, code, fix, manual, put
from a2a_migrate.codemods.idioms import new_variable
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.server.roles import implemented, invoked

_SEND = "PushNotificationSender.send_notification"
_LIST_CONFIGS = "RequestHandler.on_list_task_push_notification_config"
_NEW_METHODS = {
    "TaskStore": {
        "list": (
            "(self, params: ListTasksRequest, context: ServerCallContext) -> ListTasksResponse",
            'raise UnsupportedOperationError("This store cannot list tasks")',
        )
    },
    "PushNotificationConfigStore": {
        "get_info_for_dispatch": (
            "(self, task_id: str) -> list[TaskPushNotificationConfig]",
            "return await self.get_info(task_id, ServerCallContext())",
        )
    },
    "RequestHandler": {
        "on_list_tasks": (
            "(self, params: ListTasksRequest, context: ServerCallContext) -> ListTasksResponse",
            "raise UnsupportedOperationError",
        ),
        "on_get_extended_agent_card": (
            "(self, params: GetExtendedAgentCardRequest, context: ServerCallContext) -> AgentCard",
            "raise UnsupportedOperationError",
        ),
    },
}


def lacks_context(function: Def) -> bool:
    """Whether this method of a store has the parameters that it had before it was given the call's context."""
    name = implemented(function) or ""
    if not name.startswith(("TaskStore.", "PushNotificationConfigStore.")) or function.args.vararg:
        return False
    own = [parameter.arg for parameter in parameters(function)[1:]]
    old = [parameter for parameter in sdk.api()[name].takes if parameter != "context"]
    return len(own) == len(old) and not any("context" in word or word == "ctx" for word in own)


def _last_but_one(function: Def, new: Code) -> list[Edit]:
    """Put a parameter before the last one."""
    last = parameters(function)[-1]
    default = default_of(last) or (code("None") if "=" in new.template else None)
    template = "$name" + ": $type" * bool(last.annotation) + (" = $default" if default else "")
    holes = {"name": last.arg, "type": last.annotation, "default": default}
    moved = code(template, **{hole: value for hole, value in holes.items() if value})
    return [Replace(last, new), Append(function, moved)]


def _new_signature(function: Def, name: str) -> list[Edit]:
    is_typed = any(parameter.annotation for parameter in parameters(function))
    if name == _SEND:
        return _last_but_one(function, code("task_id: str" if is_typed else "task_id"))
    context = code("context: ServerCallContext | None = None" if is_typed else "context=None")
    return _last_but_one(function, context) if name.endswith(".delete_info") else [Append(function, context)]


@rule("server-override", ast.FunctionDef, ast.AsyncFunctionDef)
def take_new_arguments(function: Def) -> Fix | None:
    name = implemented(function)
    is_sender = name == _SEND and len(parameters(function)) == 2 and not function.args.vararg
    if not name or not (is_sender or lacks_context(function)):
        return None
    message = f"1.x also passes {'the task id, first,' if is_sender else 'the call context'} to `{function.name}`"
    is_taken = not is_sender and module_of(function).bindings("context", function.body[0])
    if function.args.kwonlyargs or function.args.posonlyargs or is_taken:
        return manual(function, f"{message}: add that parameter")
    return fix(function, message, *_new_signature(function, name))


@rule("server-override", calls=["send_notification"])
def send_with_task_id(call: ast.Call) -> Fix | None:
    if invoked(call) != _SEND or len(call.args) + len(call.keywords) != 1 or not (task := argument(call, 0, "task")):
        return None
    message = "`send_notification` takes the task id first on 1.x"
    sent = new_variable("sent", call)
    template = "$send($task.id, $task)" if is_repeatable(task) else f"$send(({sent} := $task).id, {sent})"
    return fix(call, message, put(call, template, send=call.func, task=task))


@rule("server-override", ast.FunctionDef, ast.AsyncFunctionDef)
def override_new_name(function: Def) -> Fix | None:
    if not (name := implemented(function)):
        return None
    entry = sdk.api()[name]
    if entry.gone:
        return manual(function, f"1.x never calls `{function.name}`: {entry.gone}")
    if not entry.becomes or parent(function) in module_of(function).variables(entry.becomes):
        return None
    edits: list[Edit] = [Rename(function, code(entry.becomes))]
    if name == _LIST_CONFIGS:
        results = [node.value for node in module_of(function).results.get(function, ()) if node.value]
        response = Ref("ListTaskPushNotificationConfigsResponse")
        edits += [put(result, "$response(configs=$result)", response=response, result=result) for result in results]
        edits += [put(function.returns, "$response", response=response)] if function.returns else []
    return fix(function, f"1.x calls `{entry.becomes}`, and never `{function.name}`", *edits)


@rule("server-override", ast.Attribute, attributes=lambda: [_LIST_CONFIGS.partition(".")[2]])
def unpack_listed_configs(method: ast.Attribute) -> Fix | None:
    call = parent(method)
    if not isinstance(call, ast.Call) or invoked(call) != _LIST_CONFIGS or not isinstance(parent(call), ast.Await):
        return None
    edit = put(parent(call), "list($response.configs)", response=parent(call))
    return fix(call, "1.x gives the configs inside a response", edit)


@rule("server-override", ast.ClassDef)
def add_new_methods(definition: ast.ClassDef) -> Iterator[Fix]:
    for base in definition.bases:
        for name, (signature, body) in _NEW_METHODS.get(sdk_name(base) or "", {}).items():
            if not any(member_binders(owner, name) for owner in hierarchy(definition, type_of)):
                added = Append(definition, code(f"async def {name}{signature}:\n    {body}"))
                found = fix(definition, f"on 1.x a `{sdk_name(base)}` also needs `{name}`", added)
                yield found.ambiguous(not _has_optional_context(definition))


def _has_optional_context(definition: ast.ClassDef) -> bool:
    methods = (node for node in definition.body if isinstance(node, Def) and implemented(node))
    return any(lacks_context(method) or method.args.defaults for method in methods) and any(
        sdk_name(base) != "PushNotificationConfigStore" for base in definition.bases
    )


@rule("server-override", calls=["consume_and_break_on_interrupt"])
def take_event_in_callback(call: ast.Call) -> Iterator[Fix]:
    if invoked(call) != "ResultAggregator.consume_and_break_on_interrupt":
        return
    if callback := argument(call, 2, "event_callback"):
        for atom in type_of(callback):
            if isinstance(atom, Function) and isinstance(atom.node, Def) and not parameters(atom.node):
                yield fix(callback, "1.x passes the event to this callback", Append(atom.node, code("_event=None")))


@rule("server-override", ast.AsyncWith)
def hold_plain_lock(statement: ast.AsyncWith) -> Iterator[Fix]:
    for item in statement.items:
        lock = item.context_expr
        if isinstance(lock, ast.Attribute) and lock.attr == "_running_agents_lock":
            yield manual(lock, "this is a `threading.RLock` on 1.x: hold it with a plain `with`").ambiguous()
