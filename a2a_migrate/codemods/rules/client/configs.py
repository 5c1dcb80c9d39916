"""`ClientConfig`: its keywords and attributes, and the httpx client that it shares with other requests."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis.calls import callers, passed_for
from a2a_migrate.analysis.flow import may_be_changed, places, reads_of
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.syntax import (
    Def,
    argument,
    call_of,
    is_constant,
    is_repeatable,
    keyword,
    last_name,
    parent,
    unpacks,
)
from a2a_migrate.analysis.types import sdk_names
from a2a_migrate.codemods.access import callee, calls_library
from a2a_migrate.codemods.edits import Edit, Fix, Remove, Value, code, fix, manual, put
from a2a_migrate.codemods.registry import SdkCall, rule
from a2a_migrate.codemods.rules.client.doubles import connecting_is_faked
from a2a_migrate.codemods.usage import helper_called

OLD_OPTIONS = ("supported_transports", "push_notification_configs", "extensions")
_OWN_REQUESTS = ("post", "stream", "request", "build_request")
_ASK_PER_CALL = "pass `context=call_context(extensions=...)` on each call"


def _is_config(value: ast.expr) -> bool:
    return "ClientConfig" in sdk_names(type_of(value))


def _first(configs: ast.expr) -> Value:
    """0.3 used only the first of its push configs."""
    match configs:
        case ast.List(elts=[]):
            return code("None")
        case ast.List(elts=[first, *_]) if not isinstance(first, ast.Starred):
            return first
        case ast.IfExp():
            return code(
                "$one if $test else $other", one=_first(configs.body), test=configs.test, other=_first(configs.orelse)
            )
    return code("next(iter($configs or ()), None)", configs=configs)


def _aliases(http: ast.expr) -> Iterator[ast.expr]:
    """The reads of the same variable, and of what callers pass for it."""
    yield from reads_of(http, anywhere=True)
    for binder in module_of(http).bindings(http.id, http) if isinstance(http, ast.Name) else ():
        if isinstance(binder, ast.arg) and isinstance(function := parent(parent(binder)), Def):
            given = filter(None, (passed_for(binder, call) for call in callers(function, type_of)))
            yield from (read for value in given for read in reads_of(value, anywhere=True))


def _sends_other_requests(http: ast.expr) -> bool:
    uses = (parent(place) for read in _aliases(http) for place in places(read))
    return any(isinstance(use, ast.Attribute) and use.attr in _OWN_REQUESTS for use in uses)


@rule("client-config", SdkCall, calls=("replace",))
def configure(call: ast.Call) -> Iterator[Fix]:
    is_copy = calls_library(call, "dataclasses.replace") and bool(call.args) and _is_config(call.args[0])
    if not is_copy and callee(call) != "ClientConfig":
        return
    old = [name for name in OLD_OPTIONS if keyword(call, name)]
    extensions = keyword(call, "extensions")
    if len(call.args) > 7:
        yield manual(call, "the last options of `ClientConfig` changed on 1.x: pass them by name")
    elif extensions and (is_copy or keyword(call, "grpc_channel_factory")):
        yield manual(extensions, f"`ClientConfig` has no `extensions` on 1.x: {_ASK_PER_CALL}")
    elif not is_copy and hides_options(call):
        yield fix(call, "`ClientConfig` takes other options on 1.x", put(call.func, "client_config")).ambiguous(not old)
    elif edits := [*option_edits(call), *(() if is_copy else _http_edits(call))]:
        message = f"`ClientConfig` takes no `{'`, `'.join(old)}` on 1.x"
        shared = "1.x puts `A2A-Version: 1.0` on all requests of this httpx client, and drops the details of 0.3 errors"
        yield fix(call, message if old else shared, *edits).ambiguous(not old)


def hides_options(call: ast.Call) -> bool:
    """Whether old options may be among those that are unpacked into `ClientConfig`."""
    return unpacks(call) and not call.args and any(name in module_of(call).text for name in OLD_OPTIONS)


def option_edits(call: ast.Call) -> Iterator[Edit]:
    if named := keyword(call, "supported_transports"):
        yield put(named, "supported_protocol_bindings=$value", value=named.value)
    if named := keyword(call, "push_notification_configs"):
        yield put(named, "push_notification_config=$value", value=_first(named.value))


def _http_edits(call: ast.Call) -> Iterator[Edit]:
    http, extensions = argument(call, 2, "httpx_client"), keyword(call, "extensions")
    if extensions and isinstance(extensions.value, ast.List) and not extensions.value.elts:
        yield Remove(extensions)
        extensions = None
    if extensions and http:
        yield put(http, "scoped_http($http, $extensions)", http=http, extensions=extensions)
        yield Remove(extensions)
    elif extensions:
        yield put(extensions, "httpx_client=scoped_http(None, $extensions)", extensions=extensions.value)
    elif http and not helper_called(http) and (_sends_other_requests(http) or _needs_error_details(call)):
        yield put(http, "scoped_http($http)", http=http)


def _needs_error_details(call: ast.Call) -> bool:
    """A test that fakes the factory may look for the very httpx client in the config."""
    return module_of(call).project.memo(_reads_error_details) and not connecting_is_faked(call)


def _reads_error_details(project: Project) -> bool:
    modules = (module for module in project.modules.values() if "A2AClientJSONRPCError" in module.text)
    return any(module.attributes.keys() & {"code", "data"} for module in modules)


@rule("client-config", calls=("MessageSendConfiguration",))
def block_despite_polling(call: ast.Call) -> Fix | None:
    if not (blocking := keyword(call, "blocking")) or is_constant(blocking.value, False):
        return None
    project = module_of(call).project
    polls = any(is_constant(argument(config, 1, "polling"), True) for config in project.calls_named("ClientConfig"))
    if not polls or not any(keyword(send, "configuration") for send in project.calls_named("send_message")):
        return None
    return manual(blocking, "on 1.x a client with `polling=True` never waits: send this with one that does not poll")


@rule("client-config", ast.Attribute, attributes=lambda: OLD_OPTIONS[1:])
def use_option(node: ast.Attribute) -> Fix | None:
    if not _is_config(config := node.value):
        return None
    message = f"`ClientConfig` has no `{node.attr}` on 1.x, and ignores an assignment to it"
    above = parent(node)
    assigned = above.value if isinstance(above, ast.Assign) and above.targets == [node] else None
    appending = call_of(above) if last_name(above) == "append" else None
    if node.attr == "extensions" and isinstance(node.ctx, ast.Load) and not may_be_changed(node):
        return fix(node, message, put(node, "requested_extensions($config)", config=config))
    if not is_repeatable(config) or (node.attr == "extensions" and not assigned):
        return manual(node, f"{message}: {_ASK_PER_CALL if node.attr == 'extensions' else 'use the singular'}")
    holes = {"config": config}
    if assigned and node.attr == "extensions":
        edit = put(above, "$config.httpx_client = scoped_http($config.httpx_client, $uris)", uris=assigned, **holes)
    elif assigned:
        edit = put(above, "$config.push_notification_config = $one", one=_first(assigned), **holes)
    elif appending and isinstance(statement := parent(appending), ast.Expr):
        template = "$config.push_notification_config = $config.push_notification_config or $one"
        edit = put(statement, template, one=appending.args, **holes)
    elif isinstance(node.ctx, ast.Load) and not isinstance(above, ast.Attribute):
        edit = put(node, "[$config.push_notification_config] if $config.push_notification_config else []", **holes)
    else:
        return manual(node, f"{message}: set `push_notification_config` to the one config that is used")
    return fix(node, message, edit)
