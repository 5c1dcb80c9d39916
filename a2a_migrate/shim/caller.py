"""The caller's side of a translated call: reading what it asks, and answering in its version and binding."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl

from a2a_migrate import schema
from a2a_migrate.shim import routes
from a2a_migrate.shim.dialect import Dialect, member, parse
from a2a_migrate.shim.failures import ProtocolError, refusal
from a2a_migrate.shim.headers import A2A_JSON, EVENT_STREAM, JSON, V03, V1, for_body
from a2a_migrate.shim.steps import Exchange, Head, Headers, Request
from a2a_migrate.wire import failures, jsontext
from a2a_migrate.wire.api import to_v1
from a2a_migrate.wire.faults import Json, TranslationError, as_object, without
from a2a_migrate.wire.sse import encode_frame

_ID = str | int | float | None
_CONFIG = "TaskPushNotificationConfig"


@dataclass(slots=True)
class Caller:
    request: Request
    dialect: Dialect
    method: schema.Method
    route: routes.Match | None  # None on JSON-RPC
    envelope: Json = field(default_factory=dict)
    streaming: bool = False  # The head of an event stream has gone out.

    def read_params(self) -> Json:
        """The call's params in 1.0."""
        try:
            body = parse(self.request.body) if self.request.body else {}
        except TranslationError as error:
            raise refusal("JSONParseError", f"The request {error.reason}") from None
        try:
            if self.route:
                return self._rest_params(self.route, as_object(body, None))
            self.envelope = body
            if body.get("jsonrpc") != "2.0" or not isinstance(body.get("id"), _ID):
                raise refusal("InvalidRequestError", "The envelope is not that of a JSON-RPC 2.0 request")
            return self._jsonrpc_params({} if body.get("params") is None else body["params"])
        except TranslationError as error:
            raise refusal("InvalidParamsError", str(error)) from None

    def _rest_params(self, route: routes.Match, body: Json) -> Json:
        query = routes.query_fields(self.method, dict(parse_qsl(self.request.query))) if self.request.query else {}
        params = self.dialect.read_params(query | body | route.fields, self.method) | route.fields
        # SDK 0.3 prints the id of a push config into its name even when it has none.
        unnamed = self.dialect.version == V03 and self.method.result == _CONFIG and params.get("id") == "None"
        return without(params, "id") if unnamed else params

    def _jsonrpc_params(self, params: Any) -> Json:
        method = self.method
        if self.dialect.version == V03 and method.name == f"Get{_CONFIG}":
            # Without the id of a config, which 0.3 allows, the params are those of a listing.
            has_id = isinstance(params, dict) and member(params, "pushNotificationConfigId")
            method = method if has_id else schema.methods()[f"List{_CONFIG}s"]
        return self.dialect.read_params(params, method)

    def reply(self, result: Any, headers: Headers) -> Exchange:
        """Answer with a result that is in the caller's dialect."""
        return self._respond(200, headers, self.wrap("result", result))

    def wrap(self, key: str, value: Any) -> bytes:
        if self.route:
            return jsontext.dumps(value)
        call_id = self.envelope.get("id")
        return jsontext.dumps({"jsonrpc": "2.0", "id": call_id if isinstance(call_id, _ID) else None, key: value})

    def start_stream(self, headers: Headers) -> Exchange:
        if not self.streaming:
            self.streaming = True
            yield Head(200, for_body(headers, self.dialect.version, None, {b"content-type": EVENT_STREAM}))

    def refuse(self, error: ProtocolError) -> Exchange:
        """Fail a call whose params have not been read."""
        with suppress(TranslationError):
            self.envelope = as_object(parse(self.request.body), None)
        return self.fail(error, [])

    def fail(self, error: ProtocolError, headers: Headers) -> Exchange:
        status, payload = self._error(error)
        old_jsonrpc = self.dialect.version == V03 and not self.route
        # On a streaming method, 0.3 JSON-RPC clients read nothing but events.
        if self.streaming or (self.method.streams and old_jsonrpc and status == 200):
            yield from self.start_stream(headers)
            yield encode_frame(self.wrap("error", payload), None if old_jsonrpc else b"error")
        else:
            yield from self._respond(status, headers, self.wrap("error", payload))

    def _error(self, error: ProtocolError) -> tuple[int, Json]:
        known = schema.errors().get(error.code)
        if self.dialect.version == V03:
            if self.route:
                old_status = (known.v03_http or known.http) if known else 500
                return error.status or old_status, {"message": error.message}
            return error.status or 200, self.dialect.write({"error": error.as_json()}, "response")["error"]
        if not self.route:
            return error.status or 200, to_v1({"error": error.as_json()}, type="response", source="0.3")["error"]
        http, name = (known.http, known.status) if known else (500, "INTERNAL")
        info = {"@type": failures.ERROR_INFO, "reason": known and known.reason, "domain": failures.DOMAIN}
        body = {"code": error.status or http, "status": name, "message": error.message}
        return error.status or http, {"error": body | {"details": [info] if info["reason"] else []}}

    def _respond(self, status: int, headers: Headers, body: bytes) -> Exchange:
        media = A2A_JSON if self.route and self.dialect.version == V1 else JSON
        yield Head(status, for_body(headers, self.dialect.version, body, {b"content-type": media}))
        yield body
