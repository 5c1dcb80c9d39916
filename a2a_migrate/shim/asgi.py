"""The adapter for servers and webhook receivers."""

import logging
import time
import traceback
from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any, TypeAlias
from urllib.parse import quote, unquote

import anyio

from a2a_migrate.shim.core import Shim
from a2a_migrate.shim.steps import BrokenReplyError, Exchange, Head, Read, Request, Step, advance

Message: TypeAlias = MutableMapping[str, Any]
Receive: TypeAlias = Callable[[], Awaitable[Message]]
Send: TypeAlias = Callable[[Message], Awaitable[None]]
App: TypeAlias = Callable[[Message, Receive, Send], Awaitable[None]]

log = logging.getLogger(__package__)

# When the shim ends a stream at its final event, the app has this long to finish before it sees a disconnect.
_GRACE_SECONDS = 1.0


class CompatMiddleware:
    """Wraps an ASGI app that `speaks` "0.3" or "1.0", and serves both. The options are those of `Shim`."""

    def __init__(self, app: App, speaks: str = "0.3", **options: Any) -> None:
        self.app = app
        self._shim = Shim(speaks, **options)
        self.counts = self._shim.counts

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        headers = [(name.lower(), value) for name, value in scope["headers"]]
        query = scope.get("query_string", b"").decode("latin-1")
        request = Request(scope["method"], _encoded_path(scope), query, headers)
        message: Message | None = None
        while (message is None or message.get("more_body")) and self._shim.needs_more(request):
            message = await receive()
            if message["type"] == "http.disconnect":
                await self.app(scope, _preceded_by(message, receive), send)
                return
            request.extend(message.get("body", b""))
        if exchange := self._shim.exchange(request):
            await _Driver(self.app, scope, receive, send, exchange).run()
        elif message is None:
            await self.app(scope, receive, send)
        else:
            request.body = bytes(request.body)
            await self.app(scope, _preceded_by({**message, "body": request.body}, receive), send)


def _encoded_path(scope: Message) -> str:
    # `raw_path` alone tells %2F from a slash, but it is optional, and middleware that rewrites `path` leaves it stale.
    raw: str = (scope.get("raw_path") or b"").decode("latin-1")
    return raw if unquote(raw) == scope["path"] else quote(scope["path"], safe="/:")


def _preceded_by(first: Message, then: Receive) -> Receive:
    waiting = [first]

    async def receive() -> Message:
        return waiting.pop() if waiting else await then()

    return receive


class _Driver:
    """Runs one exchange. The app's own `send` calls move it on, so nothing is queued and back-pressure holds."""

    def __init__(self, app: App, scope: Message, receive: Receive, send: Send, exchange: Exchange) -> None:
        self._app, self._scope, self._receive, self._send, self._exchange = app, scope, receive, send, exchange
        self._step: Step | None = None
        self._app_is_done = False
        self._finished_at: float | None = None  # When the exchange stopped reading the app's reply
        self._hung_up = False
        self._caller_left = False

    async def run(self) -> None:
        await self._advance(None)
        while isinstance(self._step, Request) and not self._caller_left:
            request, self._step = self._step, None
            self._app_is_done, self._hung_up, self._finished_at = False, False, None
            await self._call_app(request)

    async def _call_app(self, request: Request) -> None:
        body: Message = {"type": "http.request", "body": bytes(request.body), "more_body": False}
        receive = _preceded_by(body, self._await_disconnect)
        try:
            await self._app(self._scope_of(request), receive, self._take)
        except Exception as error:
            if not self._hung_up:
                if not await self._report_break():
                    raise
                # The caller has its answer, so the server will not see this. The text is left out: it may quote a call.
                trace = "".join(traceback.format_tb(error.__traceback__))
                log.error("The app broke off a stream with %s\n%s", type(error).__name__, trace)
        else:
            await self._report_break()

    def _scope_of(self, request: Request) -> Message:
        scope = {
            **self._scope,
            "method": request.verb,
            "path": unquote(request.path),
            "raw_path": request.path.encode("latin-1"),
            "query_string": request.query.encode("latin-1"),
            "headers": request.headers,
        }
        # Without the extensions for replies, such as sending a file by its path, the app must write bytes.
        if extensions := scope.get("extensions"):
            scope["extensions"] = {key: value for key, value in extensions.items() if "http.response" not in key}
        return scope

    async def _report_break(self) -> bool:
        """Tell the exchange if the app left its reply unfinished. True if the exchange has an answer to that."""
        if self._caller_left or not isinstance(self._step, Read):
            return False
        try:
            await self._advance(BrokenReplyError())
        except BrokenReplyError:
            return False
        return True

    async def _await_disconnect(self) -> Message:
        while (message := await self._receive())["type"] != "http.disconnect":
            pass
        self._caller_left = True
        if self._finished_at is not None and not self._app_is_done:
            await anyio.sleep(_GRACE_SECONDS)
        return message

    async def _take(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = [(name.lower(), value) for name, value in message.get("headers", ())]
            await self._advance(Head(message["status"], headers))
            return
        self._app_is_done = not message.get("more_body")
        if isinstance(self._step, Read):
            if chunk := message.get("body"):
                await self._advance(bytes(chunk))
            while self._app_is_done and isinstance(self._step, Read):
                await self._advance(b"")
        elif self._finished_at is not None and time.monotonic() - self._finished_at > _GRACE_SECONDS:
            self._hung_up = True
            raise ConnectionResetError("Nothing reads this reply any more")

    async def _advance(self, answer: Head | bytes | BrokenReplyError | None) -> None:
        self._step = None
        step, more = advance(self._exchange, answer), True
        while isinstance(step, (Head, bytes)):
            output, step = step, advance(self._exchange, None)
            if isinstance(output, Head):
                await self._send({"type": "http.response.start", "status": output.status, "headers": output.headers})
            else:
                more = step is not None
                await self._send({"type": "http.response.body", "body": output, "more_body": more})
        self._step = step
        if not isinstance(step, Read):
            self._finished_at = time.monotonic()
        if step is None and more:
            await self._send({"type": "http.response.body", "body": b"", "more_body": False})
