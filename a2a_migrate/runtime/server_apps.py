"""HTTP applications for 1.0 that keep the guards of 0.3: a size limit, FastAPI dependencies and no task listing."""

import json
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, ClassVar

from a2a.extensions.common import HTTP_EXTENSION_HEADER
from a2a.server.context import ServerCallContext
from a2a.server.request_handlers.response_helpers import agent_card_to_dict
from a2a.server.routes import (
    DefaultServerCallContextBuilder,
    ServerCallContextBuilder,
    create_jsonrpc_routes,
    create_rest_routes,
)
from a2a.types import AgentCard, InternalError, InvalidRequestError
from a2a.utils.constants import AGENT_CARD_WELL_KNOWN_PATH, DEFAULT_RPC_URL, VERSION_HEADER
from a2a.utils.error_handlers import rest_error_handler
from a2a.utils.errors import A2AError
from fastapi import FastAPI
from fastapi.routing import APIRoute
from pydantic_core import to_jsonable_python
from sse_starlette import EventSourceResponse
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Match, Route

from a2a_migrate.runtime.builders import maybe_await
from a2a_migrate.runtime.errors import error_code
from a2a_migrate.runtime.server_agent import ServedAgent, with_v1_interfaces

Endpoint = Callable[[Request], Awaitable[Response]]


class _Call(ServerCallContext):
    """The context that the SDK's routes work on, so that they neither need nor overwrite the state of `own`."""

    own: Any
    failure: Exception | None = None
    last_event: Any = None


class _PreparedCall(ServerCallContextBuilder):
    def build(self, request: Request) -> ServerCallContext:
        call: _Call = request.scope["a2a.call"]
        return call


class HttpAgent(ServedAgent):
    def __init__(
        self,
        agent_card: AgentCard,
        http_handler: Any,
        extended_agent_card: AgentCard | None = None,
        context_builder: Any = None,
        card_modifier: Callable[[AgentCard], Any] | None = None,
        extended_card_modifier: Callable[[AgentCard, ServerCallContext], Any] | None = None,
    ) -> None:
        super().__init__(agent_card, http_handler, extended_agent_card, card_modifier, extended_card_modifier)
        self._context_builder = context_builder or DefaultServerCallContextBuilder()

    @contextmanager
    def admit(self, operation: str, context: Any) -> Iterator[ServerCallContext]:
        context.own.tenant = context.tenant
        if "method" in context.state:
            context.own.state["method"] = context.state["method"]
        try:
            with super().admit(operation, context.own) as own:
                yield own
        except Exception as error:
            context.failure = error
            if isinstance(error, A2AError):
                error.data = to_jsonable_python(error.data, fallback=str)
            raise

    def _start_call(self, request: Request) -> _Call:
        own = self._context_builder.build(request)
        headers = {VERSION_HEADER: request.headers.get(VERSION_HEADER)}
        return _Call(own=own, tenant=own.tenant, state={"headers": headers})

    async def _dispatch(self, endpoint: Endpoint, request: Request) -> Response:
        call = request.scope["a2a.call"] = self._start_call(request)
        response = await endpoint(request)
        if activated := call.own.state.get("activated_extensions"):
            response.headers[HTTP_EXTENSION_HEADER] = ", ".join(sorted(activated))
        return response

    def _card_response(self, card: AgentCard) -> JSONResponse:
        return JSONResponse(agent_card_to_dict(card))

    async def _handle_get_agent_card(self, request: Request) -> Response:
        return self._card_response(await self.served_card())


def _edit_payloads(response: Any, edit: Callable[[Any], Any]) -> None:
    """Pass a JSON response, or each event of a stream, through a function."""

    def edited(text: str | bytes) -> str:
        return json.dumps(edit(json.loads(text)), ensure_ascii=False, separators=(",", ":"))

    if isinstance(response, EventSourceResponse):
        events: Any = response.body_iterator
        response.body_iterator = (event | {"data": edited(event["data"])} async for event in events)
    else:
        response.body = edited(response.body).encode()
        response.headers["content-length"] = str(len(response.body))


def _request_id(body: dict[str, Any]) -> str | int | None:
    return stated if isinstance(stated := body.get("id"), str | int) else None


class JsonRpcApp(HttpAgent):
    def __init__(
        self,
        agent_card: AgentCard,
        http_handler: Any,
        extended_agent_card: AgentCard | None = None,
        context_builder: Any = None,
        card_modifier: Callable[[AgentCard], Any] | None = None,
        extended_card_modifier: Callable[[AgentCard, ServerCallContext], Any] | None = None,
        max_content_length: int | None = 10 * 1024 * 1024,
    ) -> None:
        modifiers = card_modifier, extended_card_modifier
        super().__init__(agent_card, http_handler, extended_agent_card, context_builder, *modifiers)
        self._max_content_length = max_content_length
        self._sdk_endpoint = create_jsonrpc_routes(self.handler, "/", _PreparedCall(), self.serves_v03)[0].endpoint

    def routes(
        self,
        agent_card_url: str = AGENT_CARD_WELL_KNOWN_PATH,
        rpc_url: str = DEFAULT_RPC_URL,
        extended_agent_card_url: str = "",
    ) -> list[Route]:
        """The extended card has no URL of its own in 1.0."""
        return [
            Route(rpc_url, self._handle_requests, methods=["POST"], name="a2a_handler"),
            Route(agent_card_url, self._handle_get_agent_card, methods=["GET"], name="agent_card"),
        ]

    def _allowed_content_length(self, request: Request) -> bool:
        stated = request.headers.get("content-length", "")
        return self._max_content_length is None or not stated.isdecimal() or int(stated) <= self._max_content_length

    async def _read_within_limit(self, request: Request) -> bool:
        """A chunked body states no length, so it is counted as it arrives."""
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if self._max_content_length is not None and len(body) > self._max_content_length:
                return False
        request._body = bytes(body)
        return True

    def _generate_error_response(self, request_id: str | int | None, error: Any) -> JSONResponse:
        data = {} if error.data is None else {"data": to_jsonable_python(error.data, fallback=str)}
        details = {"code": error_code(error), **data, "message": error.message}
        return JSONResponse({"error": details, "id": request_id, "jsonrpc": "2.0"})

    async def _handle_requests(self, request: Request) -> Response:
        if not self._allowed_content_length(request) or not await self._read_within_limit(request):
            return self._generate_error_response(None, InvalidRequestError("Payload too large"))
        body = None
        with suppress(ValueError, RecursionError):  # The SDK answers these.
            body = await request.json()
        body = body if isinstance(body, dict) else {}
        try:
            return await self._answer(request, body)
        except HTTPException:
            raise
        except Exception as error:
            logging.getLogger(__name__).exception("Unhandled exception")
            return self._generate_error_response(_request_id(body), InternalError(str(error)))

    async def _answer(self, request: Request, body: dict[str, Any]) -> Response:
        def with_own_code(payload: Any) -> Any:
            if "error" in payload and call.failure:
                payload["error"]["code"] = error_code(call.failure) if isinstance(call.failure, A2AError) else -32603
            return payload

        response = await self._dispatch(self._sdk_endpoint, request)
        call = request.scope["a2a.call"]
        if isinstance(response, JSONResponse) and isinstance(call.failure, HTTPException):
            raise call.failure
        if call.failure or isinstance(response, EventSourceResponse):
            _edit_payloads(response, with_own_code)
        return response


class StarletteApp(JsonRpcApp):
    def add_routes_to_app(self, app: Any, *args: str, **urls: str) -> None:
        app.routes.extend(self.routes(*args, **urls))

    def build(self, *args: str, **options: Any) -> Starlette:
        """Takes the URLs of `routes`, and the options of `Starlette`."""
        urls = _take_urls(options)
        app = Starlette(**options)
        self.add_routes_to_app(app, *args, **urls)
        return app


class FastAPIApp(JsonRpcApp):
    _app_class = FastAPI
    _body_schema: ClassVar[dict[str, str]] = {"type": "object"}

    def add_routes_to_app(self, app: Any, *args: str, **urls: str) -> None:
        # Only routes that are added this way run the application's dependencies.
        for route in self.routes(*args, **urls):
            if route.methods == {"POST"}:
                body = {"content": {"application/json": {"schema": dict(self._body_schema)}}, "required": True}
                app.post(route.path, openapi_extra={"requestBody": body})(route.endpoint)
            else:
                app.get(route.path)(route.endpoint)

    def build(self, *args: str, **options: Any) -> FastAPI:
        """Takes the URLs of `routes`, and the options of `FastAPI`."""
        urls = _take_urls(options)
        app = self._app_class(**options)
        self.add_routes_to_app(app, *args, **urls)
        return app


def _take_urls(options: dict[str, Any]) -> dict[str, str]:
    return {
        name: options.pop(name) for name in ("agent_card_url", "rpc_url", "extended_agent_card_url") if name in options
    }


class RestRoutes(HttpAgent):
    def routes(self) -> dict[tuple[str, str], Endpoint]:
        """Endpoints by path and method. Left out are the SDK's catch-all for tenants, and deleting a push config."""
        found = {}
        for route in create_rest_routes(self.handler, _PreparedCall(), self.serves_v03):
            if isinstance(route, Route) and (method := min(route.methods or ())) != "DELETE":
                found[route.path, method] = self._endpoint(route.path, route.endpoint)
        return found

    def _endpoint(self, path: str, sdk_endpoint: Endpoint) -> Endpoint:
        async def handle_request(request: Request) -> Response:
            response: Response = await rest_error_handler(self._dispatch)(sdk_endpoint, request)
            return response

        return handle_request

    async def served_extended_card(self, context: ServerCallContext) -> AgentCard:
        if self.card_modifier and not self.extended_card_modifier:
            card = await maybe_await(self.card_modifier(self.extended_agent_card or self.agent_card))
            return with_v1_interfaces(card, keep_v03=self.serves_v03)
        return await super().served_extended_card(context)


class _VersionedRoute(APIRoute):
    """The paths of 1.0 have no prefix, so they leave requests that name no version to the application's own routes."""

    def matches(self, scope: Any) -> tuple[Match, Any]:
        is_versioned = scope["type"] == "http" and VERSION_HEADER in Request(scope).headers
        return super().matches(scope) if is_versioned else (Match.NONE, {})


class RestApp(RestRoutes):
    def build(self, agent_card_url: str = AGENT_CARD_WELL_KNOWN_PATH, rpc_url: str = "", **options: Any) -> FastAPI:
        app = FastAPI(**options)
        for (path, method), endpoint in self.routes().items():
            kind = APIRoute if path.startswith("/v1/") else _VersionedRoute
            app.router.add_api_route(rpc_url + path, endpoint, methods=[method], route_class_override=kind)
        app.add_api_route(rpc_url + agent_card_url, self._handle_get_agent_card, methods=["GET"])
        return app
