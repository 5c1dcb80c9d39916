"""The JSON-RPC envelopes of requests and responses."""

import ast
from collections.abc import Iterable, Iterator

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.calls import receiving_parameters
from a2a_migrate.analysis.flow import places, reads_of
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.syntax import (
    Def,
    alternatives,
    argument,
    builtin_call,
    call_of,
    default_of,
    function_of,
    in_annotation,
    keyword,
    last_name,
    lineage,
    parent,
    probed_attribute,
    receiving_call,
    unpacks,
)
from a2a_migrate.analysis.types import Type, is_mixed, sdk_names
from a2a_migrate.analysis.variables import reaching
from a2a_migrate.codemods.access import callee, sdk_name
from a2a_migrate.codemods.coercion import coerced, may_be_dictionary
from a2a_migrate.codemods.edits import Append, Fix, Value, bridge, code, fix, literal, manual, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.client.doubles import envelopes_are_faked
from a2a_migrate.codemods.sinks import is_logged, is_route
from a2a_migrate.codemods.usage import helper_called

METHODS = {
    "SendMessageRequest": "message/send",
    "SendStreamingMessageRequest": "message/stream",
    "GetTaskRequest": "tasks/get",
    "CancelTaskRequest": "tasks/cancel",
    "TaskResubscriptionRequest": "tasks/resubscribe",
    "SetTaskPushNotificationConfigRequest": "tasks/pushNotificationConfig/set",
    "GetTaskPushNotificationConfigRequest": "tasks/pushNotificationConfig/get",
    "ListTaskPushNotificationConfigRequest": "tasks/pushNotificationConfig/list",
    "DeleteTaskPushNotificationConfigRequest": "tasks/pushNotificationConfig/delete",
    "GetAuthenticatedExtendedCardRequest": "agent/getAuthenticatedExtendedCard",
}
_PARSERS = ("model_validate", "model_validate_json", "parse_obj", "parse_raw")
_OF_ENVELOPE = ("params", "method", "jsonrpc", *sdk.PYDANTIC_DUMPS, "model_copy")


def _is_wrapper(name: str | None) -> bool:
    """Whether this is the class of a response that holds a success or an error as its `root`."""
    return name is not None and "Response" in sdk.ancestry(name)


def _holds_wrapper(value: Type) -> bool:
    return any(map(_is_wrapper, sdk_names(value)))


def _class_uses(tree: ast.Module) -> Iterator[tuple[ast.expr, str]]:
    module = module_of(tree)
    renamed = {alias.asname for alias in module.nodes(ast.alias) if alias.name.endswith(("Request", "Response"))}
    for index in (module.names, module.attributes):
        for word, nodes in index.items():
            if word.endswith(("Request", "Response")) or word in renamed:
                yield from (
                    (node, name) for node in nodes if isinstance(node.ctx, ast.Load) and (name := sdk_name(node))
                )


@rule("envelope", ast.Module)
def use_envelope_class(tree: ast.Module) -> Iterator[Fix | None]:
    for node, name in _class_uses(tree):
        if name in METHODS:
            yield from _request_use(node, name)
        elif name == "A2ARequest":
            yield _any_request_use(node)
        elif _is_wrapper(name):
            yield _response_use(node, name)


def _parsed(node: ast.expr) -> tuple[ast.Call, Value] | None:
    """The call that validates data as this class, and the data."""
    if last_name(method := parent(node)) in _PARSERS and isinstance(method, ast.Attribute):
        if (call := call_of(method)) and (given := [*call.args, *(named.value for named in call.keywords)]):
            return call, given[0]
    elif (call := call_of(node)) and unpacks(call) and not call.args:
        return call, call.keywords[0].value if len(call.keywords) == 1 else code("dict($all)", all=call.keywords)
    return None


def _request_use(node: ast.expr, name: str) -> Iterator[Fix]:
    message = f"on 1.x a request has no JSON-RPC envelope such as `{name}` was"
    method, call = literal(METHODS[name]), call_of(node)
    is_gone = f"a2a.types.{name}" in sdk.changes()
    if parsed := _parsed(node):
        edit = put(parsed[0], "parse_rpc_request($data, $method)", data=parsed[1], method=method)
        yield fix(node, message, edit).ambiguous(not is_gone and parsed[0] is call and not keyword(call, "params"))
    elif call and (params := keyword(call, "params")) and not _needs_envelope(call):
        yield fix(call, message, put(call, params.value))
        yield from coerced(params.value, sdk.attribute_type(name, "params"))
    elif call and (is_gone or keyword(call, "params")):
        naming = [] if keyword(call, "method") else [Append(call, code("method=$method", method=method))]
        yield fix(call, message, put(node, "RpcRequest"), *naming)
    elif test := _instance_test(node):
        yield test.ambiguous(not is_gone)
    elif _declares_body(node):
        yield fix(node, message, put(node, "rpc_request_for($method)", method=method))
    elif in_annotation(node) and any(map(_reads_envelope, _annotated_values(node))):
        yield fix(node, message, put(node, "RpcRequest")).ambiguous(not is_gone)


def _declares_body(node: ast.expr) -> bool:
    parameter = parent(node)
    function = parent(parent(parameter)) if isinstance(parameter, ast.arg) and not default_of(parameter) else None
    return isinstance(function, Def) and is_route(function)


def _instance_test(node: ast.expr) -> Fix | None:
    test = next((above for _, above in lineage(node) if not isinstance(above, ast.Tuple | ast.BinOp)), None)
    if not isinstance(test, ast.Call) or not builtin_call(test, "isinstance") or len(test.args) != 2:
        return None
    value, classes = test.args[0], [sdk_name(option) or "" for option in alternatives(test.args[1])]
    if not all(name in METHODS for name in classes) or sdk_names(type_of(value)) & {"MessageSendParams"}:
        return None
    template = "$method == $names" if len(classes) == 1 else "$method in ($names)"
    method = code('getattr($value, "method", None)', value=value)
    edit = put(test, template, method=method, names=[literal(METHODS[name]) for name in classes])
    return fix(test, "1.x has no class for each JSON-RPC method", edit)


def _annotated_values(node: ast.expr) -> Iterator[ast.expr]:
    """The expressions that an annotation describes."""
    match next(above for _, above in lineage(node) if isinstance(above, ast.arg | ast.stmt)):
        case ast.arg() as parameter:
            values = list(reads_of(parameter))
        case ast.AnnAssign(target=target):
            values = list(reads_of(target, anywhere=True))
        case function:
            returns = (
                one for one in ast.walk(function) if isinstance(one, ast.Return) and function_of(one) is function
            )
            values = [one.value for one in returns if one.value]
    return (place for value in values for place in places(value))


def _reads_envelope(value: ast.expr) -> bool:
    probe = probed_attribute(parent(value))
    return probe is not None and probe[1] in _OF_ENVELOPE


def _needs_envelope(request: ast.Call) -> bool:
    """Unless a request goes straight to a client, and the id that comes back is random or is never looked at."""
    given = keyword(request, "id")
    is_random = given is not None and "uuid" in ast.unparse(given.value).lower()
    for place in places(request):
        above, call = parent(place), receiving_call(place)
        if call and (callee(call) or "").startswith("A2AClient."):
            if not is_random and _shows_id(call):
                return True
        elif isinstance(above, ast.Assign):
            if not all(isinstance(target, ast.Name) for target in above.targets):
                return True
        elif not isinstance(above, ast.AnnAssign | ast.Return) and not any(receiving_parameters(place, type_of)):
            return True
    return envelopes_are_faked(request)


def _shows_id(response: ast.expr, depth: int = 0) -> bool:
    """Whether the id of a response, or of those in a stream, is read or may be: it goes where it is not followed."""
    for place in places(response):
        match above := parent(place):
            case ast.Attribute(attr="root"):
                inner: Iterable[ast.expr] = [above]
            case ast.AsyncFor(target=target) | ast.comprehension(target=target):
                inner = reads_of(target)
            case ast.Attribute(attr="result" | "error") | ast.Await() | ast.Expr() | ast.Return() | ast.If():
                inner = []
            case ast.Assign(targets=[ast.Name()]) | ast.AnnAssign(target=ast.Name()):
                inner = []
            case _ if builtin_call(above, "isinstance", "hasattr") or any(receiving_parameters(place, type_of)):
                inner = []
            case _:
                return True
        if any(depth > 3 or _shows_id(one, depth + 1) for one in inner):
            return True
    return False


def _any_request_use(node: ast.expr) -> Fix:
    call = call_of(node)
    inner = argument(call, 0, "root") if call else None
    edit = put(call, inner) if call and inner else put(node, "RpcRequest")
    is_old = bool(call or _parsed(node))
    return fix(node, "on 1.x `A2ARequest` is a union of bare requests, which parses nothing", edit).ambiguous(
        not is_old
    )


def _response_use(node: ast.expr, name: str) -> Fix | None:
    message = f"on 1.x no `{name}` holds a result or an error"
    call = call_of(node)
    if parsed := _parsed(node):
        edit = put(parsed[0], "parse_rpc_response($data)", data=parsed[1])
    elif call and (inner := argument(call, 0, "root")):
        is_data = may_be_dictionary(type_of(inner))
        edit = put(call, code("parse_rpc_response($data)", data=inner) if is_data else inner)
    elif call and (keyword(call, "result") or keyword(call, "error")):
        edit = put(node, "RpcSuccess" if keyword(call, "result") else "RpcFailure")
    elif call or isinstance(parent(node), ast.MatchClass | ast.ClassDef | ast.Attribute):
        return None
    else:
        edit = put(node, "RpcResponse")
    return fix(node, message, edit).ambiguous(name == "SendMessageResponse" and edit.node is node and not call)


@rule("envelope", ast.Module)
def tell_successes_apart(tree: ast.Module) -> Iterator[Fix]:
    """One class stands for all successes, so a second test of the same response is met by the first."""
    tested: dict[object, tuple[ast.AST, str]] = {}
    for node, name in _class_uses(tree) if "SuccessResponse" in module_of(tree).text else ():
        test = parent(node)
        if not name.endswith("SuccessResponse") or not isinstance(test, ast.Call) or test.args[1:] != [node]:
            continue
        names = (one for one in ast.walk(test.args[0]) if isinstance(one, ast.Name))
        subject = (ast.unparse(test.args[0]), *(binder for one in names for binder in reaching(one)))
        condition = parent(test) if isinstance(parent(test), ast.BoolOp) else test
        earlier, other = tested.setdefault(subject, (condition, name))
        if other != name and earlier is not condition:
            yield manual(test, f"`{other}` and `{name}` are one class now: test the class of the `result`")


@rule("envelope", ast.Attribute, attributes=lambda: ("__name__",))
def name_class(node: ast.Attribute) -> Fix | None:
    match node.value:
        case ast.Call(func=ast.Name(id="type"), args=[response]) | ast.Attribute(value=response, attr="__class__"):
            names = () if is_logged(node) else sdk_names(type_of(response))
            if any(name.endswith(("SuccessResponse", "ErrorResponse")) or _is_wrapper(name) for name in names):
                return manual(node, "a response is an `RpcSuccess` or an `RpcFailure` now, and prints so").ambiguous()
    return None


@rule("envelope", ast.Attribute, attributes=lambda: ("root",))
def unwrap_response(node: ast.Attribute) -> Fix | None:
    known = type_of(node.value)
    if not isinstance(node.ctx, ast.Load) or not _holds_wrapper(known) or is_mixed(known) or envelopes_are_faked(node):
        return None
    return fix(node, "a response holds its result or its error directly", put(node, node.value)).ambiguous()


@rule("client-speaks-03", calls=["parse_rpc_response", "RpcRequest"])
def hand_made_call(call: ast.Call) -> Fix | None:
    """Envelopes that never pass through a client are JSON that the program sends or receives by itself."""
    if not (name := helper_called(call)):
        return None
    if name == "RpcRequest" and not any(_is_posted(place) for place in places(call)):
        return None
    return bridge(call, "this is the JSON-RPC of 0.3, made by hand: make the call through a client of the SDK")


def _is_posted(request: ast.expr) -> bool:
    dump = call_of(parent(request)) if last_name(parent(request)) in sdk.PYDANTIC_DUMPS else None
    return dump is not None and any(last_name(receiving_call(one)) in ("post", "stream") for one in places(dump))
