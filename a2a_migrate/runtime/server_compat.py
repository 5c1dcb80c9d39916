"""The HTTP applications, serving 0.3 beside 1.0."""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from typing import Any, ClassVar

from a2a.compat.v0_3 import types as v03
from a2a.extensions.common import HTTP_EXTENSION_HEADER, get_requested_extensions
from a2a.server.context import ServerCallContext
from a2a.server.request_handlers.response_helpers import agent_card_to_dict
from a2a.server.routes.jsonrpc_dispatcher import JSONRPC03Adapter  # type: ignore[attr-defined]
from a2a.types import AgentCard, InternalError, InvalidParamsError, InvalidRequestError, TaskStatusUpdateEvent
from a2a.utils.constants import AGENT_CARD_WELL_KNOWN_PATH, DEFAULT_RPC_URL, VERSION_HEADER
from a2a.utils.errors import A2AError
from fastapi import FastAPI
from pydantic import ValidationError
from sse_starlette import EventSourceResponse
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from a2a_migrate.runtime.cards import EXTENDED_AGENT_CARD_PATH, PREV_AGENT_CARD_WELL_KNOWN_PATH
from a2a_migrate.runtime.errors import V03_HTTP_STATUS
from a2a_migrate.runtime.kinds import is_final
from a2a_migrate.runtime.server_agent import caller_speaks_v1
from a2a_migrate.runtime.server_apps import (
    Endpoint,
    FastAPIApp,
    HttpAgent,
    JsonRpcApp,
    RestApp,
    RestRoutes,
    StarletteApp,
    _Call,
    _edit_payloads,
    _request_id,
)
from a2a_migrate.runtime.values import whole_numbers

_V03_METHODS = {
    "CancelTask": "tasks/cancel",
    "CreateTaskPushNotificationConfig": "tasks/pushNotificationConfig/set",
    "DeleteTaskPushNotificationConfig": "tasks/pushNotificationConfig/delete",
    "GetExtendedAgentCard": "agent/getAuthenticatedExtendedCard",
    "GetTask": "tasks/get",
    "GetTaskPushNotificationConfig": "tasks/pushNotificationConfig/get",
    "ListTaskPushNotificationConfigs": "tasks/pushNotificationConfig/list",
    "SendMessage": "message/send",
    "SendStreamingMessage": "message/stream",
    "SubscribeToTask": "tasks/resubscribe",
}


def _as_03_sent(value: Any, key: str = "") -> Any:
    """The SDK's 0.3 JSON with the integers and the timestamps that 0.3 itself sent."""
    if key in ("data", "metadata", "params"):
        return whole_numbers(value)
    if isinstance(value, list):
        return [_as_03_sent(item) for item in value]
    if isinstance(value, dict):
        return {name: _as_03_sent(item, name) for name, item in value.items()}
    return value.replace("Z", "+00:00") if key == "timestamp" else value


def _as_03_dumped(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: fields[key] for key in sorted(fields) if fields[key] is not None}


def _as_03_answered(payload: Any, event: Any) -> Any:
    if "error" not in payload:
        if isinstance(event, TaskStatusUpdateEvent):
            payload["result"]["final"] = is_final(event)
        payload = _as_03_sent(payload)
    else:
        is_added = "google.rpc.ErrorInfo" in json.dumps(payload["error"].get("data"))
        payload["error"] = _as_03_dumped(payload["error"] | ({"data": None} if is_added else {}))
    return _as_03_dumped(payload)


class _AlsoV03(HttpAgent):
    """Whichever version a caller speaks, the handler sees the method names and the extensions of 0.3."""

    serves_v03 = True

    @contextmanager
    def admit(self, operation: str, context: Any) -> Iterator[ServerCallContext]:
        with super().admit(operation, context) as own:
            if method := _V03_METHODS.get(context.state.get("method")):
                own.state["method"] = method
            yield own

    def streaming(self, event: Any, context: Any) -> None:
        context.last_event = event

    def _start_call(self, request: Request) -> _Call:
        call = super()._start_call(request)
        call.own.requested_extensions |= get_requested_extensions(request.headers.getlist("X-A2A-Extensions"))
        if not caller_speaks_v1.get():
            call.state["headers"].clear()  # 0.3 ignored the version header, which a shared HTTP client may send.
        return call

    async def _dispatch(self, endpoint: Endpoint, request: Request) -> Response:
        response = await super()._dispatch(endpoint, request)
        if activated := response.headers.get(HTTP_EXTENSION_HEADER):
            response.headers["X-A2A-Extensions"] = activated
        return response

    def _card_response(self, card: AgentCard) -> JSONResponse:
        return JSONResponse(_as_03_sent(agent_card_to_dict(card)))


class CompatJsonRpcApp(_AlsoV03, JsonRpcApp):
    METHOD_TO_MODEL = JSONRPC03Adapter.METHOD_TO_MODEL

    def routes(
        self,
        agent_card_url: str = AGENT_CARD_WELL_KNOWN_PATH,
        rpc_url: str = DEFAULT_RPC_URL,
        extended_agent_card_url: str = EXTENDED_AGENT_CARD_PATH,
    ) -> list[Route]:
        routes = super().routes(agent_card_url, rpc_url)
        if agent_card_url == AGENT_CARD_WELL_KNOWN_PATH:
            old_path, endpoint = PREV_AGENT_CARD_WELL_KNOWN_PATH, self._handle_get_agent_card
            routes.append(Route(old_path, endpoint, methods=["GET"], name="deprecated_agent_card"))
        if self.agent_card.capabilities.extended_agent_card:
            name, endpoint = "authenticated_extended_agent_card", self._handle_get_authenticated_extended_agent_card
            routes.append(Route(extended_agent_card_url, endpoint, methods=["GET"], name=name))
        return routes

    async def _handle_get_authenticated_extended_agent_card(self, request: Request) -> Response:
        if not self.agent_card.capabilities.extended_agent_card:
            return JSONResponse({"error": "Extended agent card not supported or not enabled."}, 404)
        if not self.extended_agent_card and not self.extended_card_modifier:
            reason = "Authenticated extended agent card is supported but not configured on the server."
            return JSONResponse({"error": reason}, 404)
        return self._card_response(await self.served_extended_card(self._context_builder.build(request)))

    async def _answer(self, request: Request, body: dict[str, Any]) -> Response:
        method = body.get("method")
        caller_speaks_v1.set(VERSION_HEADER in request.headers and method not in _V03_METHODS.values())
        if caller_speaks_v1.get():
            return await super()._answer(request, body)
        body.setdefault("jsonrpc", "2.0")
        if refusal := await self._malformed(request) or self._not_offered(request, method):
            response: Response = self._generate_error_response(_request_id(body), refusal)
            _edit_payloads(response, lambda payload: _as_03_answered(payload, None))
            return response
        if method == "tasks/pushNotificationConfig/get" and not body["params"].get("pushNotificationConfigId"):
            # Without an id, the SDK would ask the handler for a list instead.
            body["params"]["pushNotificationConfigId"] = body["params"]["id"]
        response = await super()._answer(request, body)
        _edit_payloads(response, lambda payload: _as_03_answered(payload, request.scope["a2a.call"].last_event))
        return response

    async def _malformed(self, request: Request) -> A2AError | None:
        """What is wrong with a call, in the words and with the details that 0.3 gave."""
        with suppress(ValueError, RecursionError):  # The SDK answers what is not JSON.
            body = await request.json()
            refusal: A2AError = InvalidRequestError("Request payload validation error")
            try:
                model: Any = self.METHOD_TO_MODEL.get(v03.JSONRPCRequest.model_validate(body).method)
                refusal = InvalidParamsError("Invalid parameters")
                if model:
                    model.model_validate(body)
            except ValidationError as error:
                refusal.data = json.loads(error.json())
                return refusal
        return None

    def _not_offered(self, request: Request, method: Any) -> A2AError | None:
        """0.3 refused what the card does not offer with an internal error, and never in a stream."""
        offers = self.agent_card.capabilities
        if method == "message/stream" and not offers.streaming:
            reason = "Streaming is not supported by the agent"
        elif method == "tasks/pushNotificationConfig/set" and not offers.push_notifications:
            reason = "Push notifications are not supported by the agent"
        elif method == "agent/getAuthenticatedExtendedCard" and not offers.extended_agent_card:
            reason = "Authenticated card not supported"
        else:
            return None
        self._context_builder.build(request)  # Which may turn the caller away first
        return InternalError(reason)


class CompatStarletteApp(CompatJsonRpcApp, StarletteApp):
    """Serves JSON-RPC in 0.3 and 1.0 on Starlette."""


class CompatFastAPI(FastAPI):
    """Describes the requests of 0.3 in its OpenAPI document."""

    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        schemas = document.setdefault("components", {}).setdefault("schemas", {})
        if "A2ARequest" not in schemas:
            request = v03.A2ARequest.model_json_schema(ref_template="#/components/schemas/{model}")
            schemas.update(request.pop("$defs"), A2ARequest=request)
        return document


class CompatFastAPIApp(CompatJsonRpcApp, FastAPIApp):
    """Serves JSON-RPC in 0.3 and 1.0 on FastAPI."""

    _app_class = CompatFastAPI
    _body_schema: ClassVar[dict[str, str]] = {"$ref": "#/components/schemas/A2ARequest"}


async def _with_rest_final(events: Any, call: _Call) -> AsyncIterator[str]:
    async for text in events:
        payload = json.loads(text)
        if update := payload.get("statusUpdate"):
            update.pop("final", None)
            update |= {"final": True} if is_final(call.last_event) else {}
        yield json.dumps(payload, ensure_ascii=False)


class CompatRestRoutes(_AlsoV03, RestRoutes):
    def routes(self) -> dict[tuple[str, str], Endpoint]:
        routes = super().routes()
        if not self.agent_card.capabilities.extended_agent_card:
            del routes["/v1/card", "GET"]
        return routes

    def _endpoint(self, path: str, sdk_endpoint: Endpoint) -> Endpoint:
        endpoint = super()._endpoint(path, sdk_endpoint)

        async def handle_request(request: Request) -> Response:
            caller_speaks_v1.set(not path.startswith("/v1/"))
            response = await endpoint(request)
            if caller_speaks_v1.get():
                return response
            if isinstance(response, EventSourceResponse):
                response.body_iterator = _with_rest_final(response.body_iterator, request.scope["a2a.call"])
            if response.status_code < 400:
                return response
            failure = getattr(request.scope.get("a2a.call"), "failure", None)
            if not isinstance(failure, A2AError):
                message = json.loads(bytes(response.body))["error"]["message"]
                return JSONResponse({"message": message}, response.status_code)
            status = V03_HTTP_STATUS.get(type(getattr(failure, "error", failure)), 500)
            return JSONResponse({"message": failure.message}, status)

        return handle_request


class CompatRestApp(CompatRestRoutes, RestApp):
    """Serves REST in 0.3 and 1.0 on FastAPI."""
