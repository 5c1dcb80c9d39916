"""The agent's side of a translated call: requests in its version, on the caller's binding and with its headers."""

import re
from typing import Any
from urllib.parse import unquote_plus, urlencode

from a2a_migrate import schema
from a2a_migrate.shim import routes
from a2a_migrate.shim.caller import Caller
from a2a_migrate.shim.dialect import Dialect, member, parse
from a2a_migrate.shim.failures import CODES, OtherReplyError, ProtocolError, refusal
from a2a_migrate.shim.headers import JSON, V03, V1, for_agent, header, replaced
from a2a_migrate.shim.steps import Head, Headers, Request, Steps, read_body
from a2a_migrate.wire import jsontext
from a2a_migrate.wire.api import to_v1
from a2a_migrate.wire.faults import Json, TranslationError, as_object, without

_FINISHED_TASK = re.compile("terminal state|already completed", re.IGNORECASE)


class Agent:
    def __init__(self, caller: Caller, dialect: Dialect, max_body: int) -> None:
        self.dialect, self.max_body, self._caller = dialect, max_body, caller
        self.headers: Headers = []  # Of its latest reply

    def call(self, name: str, params: Json) -> Steps[Json]:
        """Run an operation, with params and result in 1.0."""
        method = schema.methods()[name]
        head = yield from self.send(method, params)
        return self.dialect.read_result((yield from self.read(method, head)), method)

    def send(self, method: schema.Method, params: Json) -> Steps[Head]:
        try:
            request = self._request(method, params)
        except TranslationError as error:
            raise refusal("InvalidParamsError", str(error)) from None
        head: Head = yield request
        self.headers = head.headers
        if location := header(head.headers, b"location"):
            head = Head(head.status, replaced(head.headers, {b"location": self._redirect(location, request)}))
        return head

    def read(self, method: schema.Method, head: Head) -> Steps[Any]:
        """The result in a plain reply, still in the agent's dialect."""
        body = yield from read_body(self.max_body)
        succeeded = 200 <= head.status < 300
        if not succeeded and (len(body) > self.max_body or not self._may_be_error(head.status)):
            raise OtherReplyError(head, body)
        if len(body) > self.max_body:
            raise TranslationError(f"is larger than the limit of {self.max_body} bytes")
        if succeeded:
            return self.unwrap(method, parse(body) if body or method.result else {})
        try:
            error = self._error(method, as_object(parse(body), None), head.status)
        except TranslationError:
            error = None
        raise error or OtherReplyError(head, body)

    def unwrap(self, method: schema.Method, payload: Any, failed: bool = False) -> Any:
        """The result in a reply or an event, unless it holds an error."""
        reply = as_object(payload, None)
        if failed or reply.get("error") is not None:
            raise self._error(method, reply, None) or refusal("InternalError", _message_in(reply))
        return reply if self.dialect.rest else reply.get("result")

    def _request(self, method: schema.Method, params: Json) -> Request:
        caller, version = self._caller, self.dialect.version
        written = self.dialect.write_params(params, method)
        body: bytes | None
        verb, path, query = "POST", caller.request.path, self._kept_query()
        if caller.route is None:
            envelope = without(caller.envelope, "params")
            envelope["method"] = method.name if version == V1 else method.v03
            body = jsontext.dumps(envelope if written is None else envelope | {"params": written})
        else:
            verb = schema.routes()[method.name].verbs[0]
            ids = {name: member(params, name) for name in routes.path_fields(method.name)}
            path = caller.route.mount + routes.build(method, version, ids)
            if fields := routes.query_fields(method, written):
                query = "&".join(filter(None, [urlencode(fields), query]))
            body = jsontext.dumps(written) if verb == "POST" else None
        headers = for_agent(caller.request.headers, version, body)
        if method is not caller.method:
            headers = replaced(headers, {b"accept": JSON})
        return Request(verb, path, query, headers, body or b"")

    def _kept_query(self) -> str:
        """All but the protocol's own parameters, as they were written: one of them may be a key or a signature."""
        if not self._caller.request.query:
            return ""
        pairs = [(unquote_plus(pair.partition("=")[0]), pair) for pair in self._caller.request.query.split("&")]
        own = routes.query_fields(self._caller.method, dict(pairs)) if self._caller.route else {}
        return "&".join(pair for name, pair in pairs if name not in own and name.lower() != "a2a-version")

    def _redirect(self, location: bytes, sent: Request) -> bytes:
        """The caller will repeat its own request there, so the address must end in its own route."""
        if self._caller.route is None:
            return location
        start = len(self._caller.route.mount)
        ours, theirs = sent.path[start:].encode("latin-1"), self._caller.request.path[start:].encode("latin-1")
        path, mark, query = location.partition(b"?")
        return path.removesuffix(ours) + theirs + mark + query if path.endswith(ours) else location

    def _may_be_error(self, status: int) -> bool:
        """A JSON-RPC error can come with any status. On HTTP+JSON, only the protocol's own statuses are read."""
        known = (error.http if self.dialect.version == V1 else error.v03_http for error in schema.errors().values())
        return status >= 400 if self.dialect.version == V1 or not self.dialect.rest else status in known

    def _error(self, method: schema.Method, reply: Json, status: int | None) -> ProtocolError | None:
        error = self._rest_error(reply, status) if self.dialect.rest else _jsonrpc_error(reply, status)
        if error and (name := self._meaning(method, error)):
            error.code, error.data = CODES[name], None
        return error

    def _rest_error(self, reply: Json, status: int | None) -> ProtocolError | None:
        if self.dialect.version == V03 and "error" not in reply:
            reply = to_v1(reply, type="error", unmapped="drop", restore=False, http_status=status)
        error = reply.get("error")
        if not isinstance(error, dict):
            return None
        if known := _error_named_in(error.get("details")):
            unusual = self.dialect.version == V1 and status != known.http
            return ProtocolError(known.code, _message_in(reply), status=status if unusual else None)
        # Not one of the protocol's errors, but in a shape that 0.3 does not have.
        reshape = self.dialect.version == V1 and "status" in error
        return refusal("InternalError", _message_in(reply), status=status) if reshape else None

    def _meaning(self, method: schema.Method, error: ProtocolError) -> str | None:
        """The caller's name for an error, where the versions answer the same situation differently."""
        about_push, old = "PushNotification" in method.name, self.dialect.version == V03
        if error.means("InvalidParamsError" if old else "UnsupportedOperationError"):
            if _FINISHED_TASK.search(error.message):
                return "UnsupportedOperationError" if old else "InvalidParamsError"
        elif old and about_push and error.means("UnsupportedOperationError"):
            return "PushNotificationNotSupportedError"
        elif old and about_push and error.means("InternalError") and "config not found" in error.message:
            return "TaskNotFoundError"
        elif old and method.result == "AgentCard" and error.means("TaskNotFoundError"):
            return "ExtendedAgentCardNotConfiguredError"
        return None


def _jsonrpc_error(reply: Json, status: int | None) -> ProtocolError | None:
    error = reply.get("error")
    if not (isinstance(error, dict) and type(error.get("code")) is int and (status is None or "jsonrpc" in reply)):
        return None
    return ProtocolError(error["code"], _message_in(reply), error.get("data"), status=status)


def _error_named_in(details: Any) -> schema.Error | None:
    reasons = [item.get("reason") for item in details if isinstance(item, dict)] if isinstance(details, list) else []
    return next((error for error in schema.errors().values() if error.reason and error.reason in reasons), None)


def _message_in(reply: Json) -> str:
    error = reply.get("error", reply)
    message = error.get("message") if isinstance(error, dict) else error
    return message if isinstance(message, str) else "The agent reported an error"
