"""One translated call, from the caller's request to its answer, whichever way it ends."""

import logging

from a2a_migrate.shim import operations, streams
from a2a_migrate.shim.agent import Agent
from a2a_migrate.shim.caller import Caller
from a2a_migrate.shim.failures import OtherReplyError, ProtocolError, refusal
from a2a_migrate.shim.headers import V1
from a2a_migrate.shim.steps import Exchange, Head, Steps, discard_body, read_body, relay
from a2a_migrate.wire.faults import TranslationError

log = logging.getLogger(__package__)


def translate(caller: Caller, agent: Agent) -> Exchange:
    if failure := (yield from _attempt(caller, agent)):
        yield from _report(failure, caller, agent)


def translate_unless_own_route(caller: Caller, agent: Agent) -> Steps[bool]:
    """For a request that fits a 0.3 route and names no version: `/api/v1/tasks/7` may be the app's own.

    If the agent does not know the translated request, it gets the original. True if the request was A2A.
    """
    failure = yield from _attempt(caller, agent)
    if failure is None:
        return True
    unrouted = isinstance(failure, OtherReplyError) and failure.head.status in (404, 405)
    # SDK 1.x takes any mount path for a tenant, and then answers that it has no such task.
    maybe_tenant = isinstance(failure, ProtocolError) and failure.means("TaskNotFoundError")
    has_mount = caller.route is not None and caller.route.mount != ""
    doubtful = unrouted or isinstance(failure, TranslationError) or (maybe_tenant and has_mount)
    if doubtful and not caller.streaming and (unrouted or caller.request.verb == "GET"):
        head: Head = yield caller.request
        if unrouted or head.status < 400:
            yield from relay(head)
            return False
        yield from discard_body()
    yield from _report(failure, caller, agent)
    return True


def translate_if_unknown_route(caller: Caller, agent: Agent) -> Steps[bool]:
    """For `GET /tasks/7` that names no version, which makes it the 0.3 app's own until the app denies it."""
    head: Head = yield caller.request
    body = (yield from read_body(agent.max_body)) if head.status == 404 else b""
    if head.status != 404 or len(body) > agent.max_body:
        yield from relay(head, body)
        return False
    if (yield from _attempt(caller, agent)) is None:
        return True
    yield head
    yield bytes(body)
    return False


def _attempt(caller: Caller, agent: Agent) -> Steps[ProtocolError | OtherReplyError | TranslationError | None]:
    method = caller.method
    try:
        params = caller.read_params()
        if caller.dialect.version == V1:
            operations.check_required(params, method.params)
        if method.streams:
            yield from streams.stream(caller, agent, params)
        else:
            result = yield from operations.perform(agent, method.name, params)
            yield from caller.reply(caller.dialect.write_result(result, method), agent.headers)
    except (ProtocolError, OtherReplyError, TranslationError) as failure:
        return failure
    return None


def _report(failure: ProtocolError | OtherReplyError | TranslationError, caller: Caller, agent: Agent) -> Exchange:
    if isinstance(failure, OtherReplyError):
        yield from relay(failure.head, failure.body)
        return
    if isinstance(failure, TranslationError):
        log.warning("The agent's reply to %s cannot be translated", caller.method.name)
        failure = refusal("InvalidAgentResponseError", f"The agent's reply cannot be translated: {failure}")
    yield from caller.fail(failure, agent.headers)
