"""Calls on the clients that a factory makes."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.flow import places
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.recorded import mocked_name
from a2a_migrate.analysis.syntax import (
    argument,
    call_of,
    is_constant,
    keyword,
    last_name,
    parameters,
    parent,
    receiving_call,
    string,
    unpacks,
)
from a2a_migrate.analysis.types import MOCK, Instance, is_vague, literals, sdk_names
from a2a_migrate.codemods.access import callee, sdk_name
from a2a_migrate.codemods.edits import Append, Edit, Fix, Remove, code, fix, manual, put
from a2a_migrate.codemods.era import shows_1x
from a2a_migrate.codemods.registry import SdkCall, rule
from a2a_migrate.codemods.rules.client.doubles import CHANGED_METHODS, RENAMED_METHODS, faked_methods
from a2a_migrate.codemods.usage import helper_called

_REQUESTS_BY_USER = {
    "SubscribeToTaskRequest($task)": {"resubscribe", "on_resubscribe_to_task", "TaskResubscriptionRequest"},
    "GetTaskPushNotificationConfigRequest(task_id=$id)": {"get_task_callback", "GetTaskPushNotificationConfigRequest"},
    "GetTaskRequest($task)": {"get_task", "on_get_task"},
}
_UNARY_CALLS = ("get_task", "cancel_task", "set_task_callback", "get_task_callback", "get_card")
_LEFT_OPEN = "on 1.x a client that closes leaves open the httpx client that it was given"
_ERROR_DETAILS = (
    "A client's errors have other class names and texts where they are logged, or caught as any `Exception`. In a "
    "stream from an agent still on 0.3, an error loses its `data`, and its code if that is the agent's own."
)


def _mentions_http_kwargs(project: Project) -> bool:
    def mentions(tree: ast.Module) -> bool:
        module = module_of(tree)
        as_keyword = (call for call in module.nodes(ast.Call) if last_name(call) in ("dict", "update"))
        is_key = "http_kwargs" in module.strings
        return is_key or any(keyword(call, "http_kwargs") for call in as_keyword)

    return any("http_kwargs" in module.text and mentions(module.tree) for module in project.modules.values())


def _context_edits(call: ast.Call) -> Iterator[Edit]:
    context, extensions = keyword(call, "context"), keyword(call, "extensions")
    if extensions and context:
        yield put(context.value, "call_context($context, $uris)", context=context.value, uris=extensions.value)
        yield Remove(extensions)
    elif extensions:
        yield put(extensions, "context=call_context(extensions=$uris)", uris=extensions.value)
    elif (
        context
        and not helper_called(context.value)
        and not is_constant(context.value, None)
        and module_of(call).project.memo(_mentions_http_kwargs)
    ):
        yield put(context.value, "call_context($context)", context=context.value)


def _with_running_task(call: ast.Call) -> Iterator[Edit]:
    loop = parent(call)
    name = loop.target if isinstance(loop, ast.AsyncFor) else None
    if isinstance(name, ast.Name) and not module_of(call).reads(name.id, name):
        return
    yield put(call, "with_running_task($stream)", stream=call)


def _may_be_client(call: ast.Call, receiver: ast.expr, message: ast.expr | None) -> bool:
    """Whether an object whose class was not traced is called as only a factory's client is."""
    known = type_of(receiver)
    own = [atom.node for atom in known if isinstance(atom, Instance)]
    if sdk_names(known) or known == MOCK or isinstance(parent(call), ast.Await):
        return False
    if own and not any(last_name(base) == "Protocol" for definition in own for base in definition.bases):
        return False
    is_iterated = isinstance(parent(call), ast.AsyncFor | ast.comprehension)
    is_near = is_iterated and "client" in ast.unparse(receiver).lower() and "a2a" in module_of(call).text
    return message is not None and (is_near or "Message" in sdk_names(type_of(message)))


def _is_told(method: ast.Attribute, request: ast.expr | None) -> bool:
    """Whether an untraced object is given the request that this method of a factory's client takes."""
    wanted = sdk.api()[f"Client.{method.attr}"].takes.get("request")
    return request is not None and is_vague(type_of(method.value)) and wanted in sdk_names(type_of(request))


@rule("client-call", calls=("send_message",))
def send(call: ast.Call) -> Fix | None:
    if not isinstance(method := call.func, ast.Attribute):
        return None
    message = argument(call, 0, "request")
    is_traced = "Client" in sdk_names(type_of(method.value)) or callee(call) == "Client.send_message"
    if message and sdk_names(type_of(message)) & {"MessageSendParams", "SendMessageRequest"}:
        return None
    if (
        helper_called(parent(call))
        or helper_called(method.value)
        or not (is_traced or _may_be_client(call, method.value, message))
    ):
        return None
    is_alone = len(sdk_names(type_of(method.value))) == 1 and not any(
        isinstance(atom, Instance) for atom in type_of(method.value)
    )
    if message and is_alone and not unpacks(call) and "send_message" not in faked_methods(call):
        edits = [*_request_edits(call, message), *_context_edits(call), *_with_running_task(call)]
    else:
        edits = [put(call, "stream_message($all)", all=[method.value, *call.args, *call.keywords])]
    found = fix(call, "on 1.x `send_message` takes a whole request, and yields each update without its task", *edits)
    takes_message = is_traced and message is not None and type_of(message) == sdk.described("Message")
    is_old = (takes_message and not shows_1x(module_of(call))) or keyword(call, "request_metadata")
    return replace(found, notice=_ERROR_DETAILS).ambiguous(not is_old)


def _request_edits(call: ast.Call, message: ast.expr) -> Iterator[Edit]:
    fields = [code("message=$message", message=message)]
    for old, new in (("configuration", "configuration"), ("request_metadata", "metadata")):
        if named := keyword(call, old):
            fields.append(code("$name=$value", name=new, value=named.value))
            yield Remove(named)
    yield put(message, "SendMessageRequest($fields)", fields=fields)


@rule("client-call", calls=("resubscribe",))
def resubscribe(call: ast.Call) -> Fix | None:
    if not isinstance(method := call.func, ast.Attribute):
        return None
    if callee(call) != "Client.resubscribe" and not _is_told(method, argument(call, 0, "request")):
        return None
    edit = put(call, "stream_updates($all)", all=[method.value, *call.args, *call.keywords])
    return fix(call, "on 1.x this is `subscribe`, which yields the task first and then each update without it", edit)


@rule("client-call", SdkCall)
def name_task(call: ast.Call) -> Fix | None:
    """`TaskIdParams` served several requests, and is renamed for cancelling unless it is seen to serve another."""
    if sdk_name(call.func) != "TaskIdParams" or not (task := keyword(call, "id")):
        return None
    users = {_name_called(user) for place in places(call) if (user := receiving_call(place))}
    for template, served in _REQUESTS_BY_USER.items():
        if users and users <= served:
            edit = put(call, template, task=task) if "$task" in template else put(call, template, id=task.value)
            return fix(call, "on 1.x each call has a request class of its own", edit)
    return None


def _name_called(call: ast.Call) -> str | None:
    """What is called, or what a mock is asserted to have been called as."""
    is_assertion = isinstance(call.func, ast.Attribute) and call.func.attr.startswith("assert_")
    return mocked_name(call.func.value) if is_assertion and isinstance(call.func, ast.Attribute) else last_name(call)


@rule("client-call", ast.Attribute, attributes=lambda: RENAMED_METHODS)
def call_real_or_faked(method: ast.Attribute) -> Fix | None:
    if method.attr not in faked_methods(method) or not (call := call_of(method)) or helper_called(method.value):
        return None
    is_told = method.attr.endswith("_callback") and _is_told(method, argument(call, 0, "request"))
    if callee(call) != f"Client.{method.attr}" and not is_told:
        return None
    arguments = [*call.args, *call.keywords]
    edit = put(call, "v03_methods($client).$name($all)", client=method.value, name=method.attr, all=arguments)
    return fix(call, f"1.x has another name for `{method.attr}`, which the tests fake", edit)


@rule("client-call", ast.Attribute, attributes=lambda: CHANGED_METHODS)
def hand_on_method(method: ast.Attribute) -> Fix | None:
    """Whoever gets the method will call it as 0.3 did."""
    is_kept = isinstance(above := parent(method), ast.Assign) and above.value is method
    if not (is_kept or receiving_call(method)) or sdk_names(type_of(method.value)) != {"Client"}:
        return None
    message = f"`{method.attr}` takes or gives other things on 1.x"
    if any(isinstance(node.ctx, ast.Store) for node in module_of(method).attributes[method.attr]):
        return manual(method, f"{message}: port what replaces it").ambiguous()
    edit = put(method, "v03_methods($client).$name", client=method.value, name=method.attr)
    return fix(method, message, edit).ambiguous(method.attr == "send_message")


@rule("client-call", calls=_UNARY_CALLS)
def call_once(call: ast.Call) -> Iterator[Fix]:
    if not isinstance(method := call.func, ast.Attribute):
        return
    if helper_called(method.value) == "v03_methods" or call_real_or_faked(method):
        return
    context = keyword(call, "context")
    request = argument(call, 0, "request")
    is_traced = callee(call) == f"Client.{method.attr}" or _is_told(method, request)
    has_context = context is not None and "ClientCallContext" in sdk_names(type_of(context.value))
    if not is_traced and (not has_context or sdk_names(type_of(method.value))):
        return
    if is_traced and method.attr == "get_task_callback":
        yield _get_push_config(call, method.value)
        return
    if is_traced and method.attr == "set_task_callback" and not callee(call):
        edit = put(method, "$client.create_task_push_notification_config", client=method.value)
        yield fix(method, "this is `create_task_push_notification_config` on 1.x", edit)
    if edits := list(_context_edits(call)):
        message = "on 1.x headers, timeouts and extensions are fields of the call's context"
        yield fix(call, message, *edits).under("call-context").ambiguous(not keyword(call, "extensions"))
    if is_traced and method.attr == "get_card":
        adding = Append(call, code("request=" * bool(call.keywords) + "GetExtendedAgentCardRequest()"))
        yield fix(call, "`get_extended_agent_card` takes a request on 1.x", adding)


def _get_push_config(call: ast.Call, client: ast.expr) -> Fix:
    options = [named for named in call.keywords if named.arg != "request"]
    context = [code("context=call_context($options)", options=options)] if options else []
    edit = put(call, "get_push_config($all)", all=[client, *filter(None, [argument(call, 0, "request")]), *context])
    return fix(call, "1.x finds a push config only by its id, where 0.3 gave the first", edit)


@rule("client-call", SdkCall)
def close(call: ast.Call) -> Fix | None:
    if not isinstance(call.func, ast.Attribute) or callee(call) != "Client.close":
        return None
    edit = put(call, "close_with_http($client)", client=call.func.value)
    return fix(call, _LEFT_OPEN, edit).ambiguous()


@rule("client-call", ast.AsyncWith)
def close_on_exit(statement: ast.AsyncWith) -> Iterator[Fix]:
    for client in (item.context_expr for item in statement.items):
        is_own_manager = isinstance(client, ast.Call) and not callee(client)
        if sdk_names(type_of(client)) == {"Client"} and not is_own_manager:
            yield fix(client, _LEFT_OPEN, put(client, "closing_http($client)", client=client)).ambiguous()


@rule("call-context", ast.Dict, ast.keyword)
def other_http_options(node: ast.Dict | ast.keyword) -> Iterator[Fix]:
    if isinstance(node, ast.Dict):
        options = [value for key, value in zip(node.keys, node.values, strict=True) if string(key) == "http_kwargs"]
        options *= last_name(parent(parent(node))) == "ClientCallContext"
    else:
        call = receiving_call(node.value) if node.arg == "http_kwargs" else None
        options = [node.value] if call and (callee(call) or "").startswith("A2AClient.") else []
    for value in options:
        keys = {string(key) for written in literals(type_of(value)) for key in getattr(written, "keys", ())}
        yield from _lost_options(value, keys)


@rule("call-context", ast.AsyncFunctionDef)
def intercept_http_options(method: ast.AsyncFunctionDef) -> Iterator[Fix]:
    if method.name != "intercept" or "http_kwargs" not in (one.arg for one in parameters(method)):
        return
    for options in module_of(method).reads("http_kwargs", method.body[0]):
        match above := parent(options):
            case ast.Subscript(slice=key, ctx=ast.Store()):
                yield from _lost_options(above, {string(key)})
            case ast.Attribute(attr="setdefault" | "update") if call := call_of(above):
                first = call.args[0] if call.args else None
                written = map(string, getattr(first, "keys", [first]))
                yield from _lost_options(call, {*written, *(named.arg for named in call.keywords)})
            case ast.Dict(keys=keys) if keys[above.values.index(options)] is None:
                yield from _lost_options(above, set(map(string, keys)))


def _lost_options(node: ast.expr, keys: set[str | None]) -> Iterator[Fix]:
    if lost := sorted(filter(None, keys - {"headers", "timeout"})):
        yield manual(node, f"1.x cannot set `{'`, `'.join(lost)}` for one call: set it on the httpx client").ambiguous()
