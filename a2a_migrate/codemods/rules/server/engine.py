"""Moving from the 0.3 engine to `DefaultRequestHandler`, which is stricter about what an executor sends."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from a2a_migrate import schema
from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.calls import named_arguments
from a2a_migrate.analysis.classes import hierarchy, member_binders
from a2a_migrate.analysis.flow import places
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.syntax import (
    Def,
    argument,
    call_of,
    end,
    function_of,
    is_constant,
    keyword,
    last_name,
    parameters,
    parent,
    receiving_call,
    start,
    string,
    unpacks,
)
from a2a_migrate.codemods.access import callee, sdk_classes
from a2a_migrate.codemods.edits import Append, Edit, Fix, Import, InsertBefore, Ref, Remove, Value, bridge, code, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.server.compatibility import SERVERS, helper_uses, names_of
from a2a_migrate.codemods.rules.server.events import Emission, emissions, later_emissions
from a2a_migrate.codemods.rules.server.roles import classes_in_role, own_classes
from a2a_migrate.codemods.rules.wire.calls import envelopes
from a2a_migrate.codemods.rules.wire.origins import origins

_OLD, _NEW = "CompatRequestHandler", "a2a.server.request_handlers.DefaultRequestHandler"
_MESSAGE = f"`{_OLD}` is the 0.3 engine"
_DIFFERENCES = (
    "`DefaultRequestHandler` marks a task as failed when its executor raises, "
    "and refuses a message to a finished task with -32004 instead of -32602."
)
_TASK_FIRST = (
    "if $context.current_task is None:\n    await $queue.enqueue_event(new_task_from_user_message($context.message))"
)


def _method(executor: ast.ClassDef, name: str) -> Def | None:
    binders = (binder for owner in hierarchy(executor, type_of) for binder in member_binders(owner, name))
    return next((binder for binder in binders if isinstance(binder, Def)), None)


def _first_update(execute: Def) -> ast.stmt | None:
    """The statement before which the executor must enqueue a task, if it sends statuses and never a task."""
    kinds = {sent.kind for sent in emissions(execute)}
    if "status" not in kinds or kinds & {"task", "unknown"}:
        return None
    return next(step for step in execute.body if any(sent.kind != "message" for sent in emissions(step)))


def _reads_streams_by_hand(project: Project) -> bool:
    methods = (method for module in project.modules.values() for _, method in envelopes(module))
    named = (schema.method_spellings().get(string(node) or "") for method in methods for node, _ in origins(method))
    return any(method and method.streams for method in named)


def _may_open(other: Emission, chunk: Emission) -> bool:
    """Whether `other` may be the first chunk of the artifact to which `chunk` appends."""
    ids = string(other.artifact_id), string(chunk.artifact_id)
    return other.kind == "artifact" and not is_constant(other.append, True) and (None in ids or ids[0] == ids[1])


def _obstacles(execute: Def) -> Iterator[tuple[ast.AST, str]]:
    """What this executor does that the new engine refuses or treats differently, and what to do instead."""
    sent = list(emissions(execute))
    kinds = {one.kind for one in sent}
    first = _first_update(execute)
    for one in sent:
        later = {following.kind for following in later_emissions(one.call)}
        if one.kind == "unknown" and "task" not in kinds and kinds != {"unknown", "message"}:
            yield one.call, "see that a Task is enqueued before any status"
        if one.kind == "message" and later:
            yield one.call, "return after the first Message"
        if one.kind != "message" and "message" in later:
            yield one.call, "send what follows a Task as a status message, not as a Message"
        if one.kind != "message" and "task" in later:
            yield one.call, "send updates after this, not a second Task"
        if one.state == "input_required" and (later or "message" in kinds):
            yield one.call, "return after asking for input, and answer later turns with a status"
        if is_constant(one.append, True) and not any(_may_open(other, one) for other in sent):
            yield one.call, "send an artifact's first chunk with `append=False`"
    if first and any(one.kind == "message" for one in (*emissions(first), *later_emissions(first))):
        yield first, "enqueue a Task before the first status, on the paths that send no Message"
    if first and module_of(execute).project.memo(_reads_streams_by_hand):
        yield first, "enqueue a Task before the first status, and let the code that reads the stream expect it"
    for node in ast.walk(execute):
        if isinstance(node, ast.Attribute) and node.attr == "history" and "Task" in sdk_classes(node.value):
            yield node, "read `context.message`, which the task's history now lacks"
    for one in sent:
        marks = [node for node in ast.walk(one.call) if isinstance(node, ast.Call) and last_name(node) == "with_final"]
        if marks and (function_of(one.call) is not execute or any(later_emissions(one.call))):
            yield one.call, "let the state alone say where the stream ends, without `with_final`"


def _executors(call: ast.Call) -> list[ast.ClassDef]:
    given = argument(call, 0, "agent_executor")
    return (given and own_classes(given)) or list(classes_in_role(module_of(call).project, "AgentExecutor"))


def _has_server(project: Project) -> bool:
    return any(alias.name in SERVERS for module in project.modules.values() for alias in module.nodes(ast.alias))


def _is_default_queues(manager: ast.expr) -> bool:
    """Whether nothing is lost when the new engine ignores this: it is the SDK's own, and nobody else holds it."""
    return is_constant(manager, None) or (isinstance(manager, ast.Call) and callee(manager) == "InMemoryQueueManager")


def _reasons_to_stay(use: ast.Name) -> Iterator[str]:
    project = module_of(use).project
    if isinstance(parent(use), ast.ClassDef):
        yield "adapt this subclass, whose internals differ"
    if not (call := call_of(use)):
        return
    given = named_arguments(call, sdk.api()["DefaultRequestHandler"])
    if unpacks(call):
        yield "pass the arguments by name, with `agent_card`"
    if "queue_manager" in given and not _is_default_queues(given["queue_manager"]):
        yield "do without `queue_manager`, which it ignores"
    if "push_sender" in given and any(_own_senders(project)):
        yield "let your push sender take single events instead of the whole task"
    if not project.memo(_has_server):
        yield "see that whatever serves it refuses ListTasks"
    for execute in filter(None, (_method(executor, "execute") for executor in _executors(call))):
        for node, advice in _obstacles(execute):
            yield f"{advice} ({module_of(node).path.name}, in `{getattr(function_of(node), 'name', '')}`)"


def _own_senders(project: Project) -> Iterator[Def]:
    return (f for module in project.modules.values() for f in module.functions if f.name == "send_notification")


def _card_for(call: ast.Call) -> Value:
    """The card that is served with this handler, if its variable is already set here."""
    module = module_of(call)
    for server in filter(None, map(receiving_call, places(call))):
        card = argument(server, 0, "agent_card")
        if isinstance(card, ast.Name) and names_of(server) & {*SERVERS} and module_of(card) is module:
            binders = module.bindings(card.id, card)
            is_set = all(end(binder) < start(call) for binder in binders) and len(binders) == 1
            if is_set and binders == module.bindings(card.id, call):
                return card
    return code("permissive_card()")


def _refuses_cancelling(executor: ast.ClassDef) -> bool:
    execute, cancel = _method(executor, "execute"), _method(executor, "cancel")
    has_tasks = execute and any(sent.kind != "message" for sent in emissions(execute))
    return bool(has_tasks and cancel) and any(isinstance(step, ast.Raise) for step in getattr(cancel, "body", ()))


def _switched(use: ast.Name) -> Iterator[Edit]:
    call = call_of(use)
    executors = _executors(call) if call else []
    is_fixed = bool(executors) and all(map(_refuses_cancelling, executors))
    yield put(use, "$handler", handler=Ref("NoCancelRequestHandler" if is_fixed else _NEW))
    if call:
        for name, value in named_arguments(call, sdk.api()["DefaultRequestHandler"]).items():
            if name == "queue_manager":
                yield Remove(keyword(call, name) or value)
            elif value in call.args[2:]:
                yield put(value, "$name=$value", name=name, value=value)
        yield Append(call, code("agent_card=$card", card=_card_for(call)))


@rule("legacy-engine", ast.alias)
def move_to_new_engine(alias: ast.alias) -> Fix | None:
    if alias.name != _OLD or not (uses := helper_uses(alias)):
        return None
    for use in uses:
        if reasons := list(dict.fromkeys(_reasons_to_stay(use))):
            return bridge(use, f"{_MESSAGE}; to move to `DefaultRequestHandler`, {'; '.join(reasons[:3])}")
    edits = (edit for use in uses for edit in _switched(use))
    found = bridge(uses[0], f"{_MESSAGE}; `DefaultRequestHandler` is the new one", Import(alias, None, _NEW), *edits)
    return replace(found, notice=_DIFFERENCES)


def _on_old_engine(project: Project) -> set[Def | None]:
    return {_method(executor, "execute") for call in project.calls_named(_OLD) for executor in _executors(call)}


@rule("legacy-engine", ast.AsyncFunctionDef)
def enqueue_task_first(execute: ast.AsyncFunctionDef) -> Fix | None:
    if execute.name != "execute" or execute not in module_of(execute).project.memo(_on_old_engine):
        return None
    if len(parameters(execute)) < 3 or not (first := _first_update(execute)) or any(_obstacles(execute)):
        return None
    _, context, queue, *_ = (parameter.arg for parameter in parameters(execute))
    edit = InsertBefore(first, code(_TASK_FIRST, context=context, queue=queue))
    found = bridge(execute, "only the 0.3 engine takes a status before its Task", edit)
    return replace(found, notice="An executor that began with a status now sends its Task first: one more event.")
