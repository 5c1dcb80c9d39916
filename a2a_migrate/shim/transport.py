"""The adapter for httpx clients and webhook senders, sync and async."""

from collections.abc import AsyncGenerator, AsyncIterator, Generator, Iterator
from contextlib import AsyncExitStack, ExitStack
from itertools import chain
from typing import Any, cast

import httpx

from a2a_migrate.shim.core import Shim
from a2a_migrate.shim.headers import header, replaced
from a2a_migrate.shim.steps import BrokenReplyError, Exchange, Head, Headers, Read, Request, Step, advance

_BREAKS = (httpx.RemoteProtocolError, httpx.ReadError)


class CompatTransport(httpx.BaseTransport, httpx.AsyncBaseTransport):
    """Wraps an httpx transport, so that any client can call an agent that `speaks` "0.3" or "1.0".

    The options are those of `Shim`.
    """

    def __init__(
        self, transport: httpx.BaseTransport | httpx.AsyncBaseTransport, speaks: str = "1.0", **options: Any
    ) -> None:
        # As in httpx itself, the user pairs a sync transport with a sync client.
        self._sync = cast(httpx.BaseTransport, transport)
        self._async = cast(httpx.AsyncBaseTransport, transport)
        self._shim = Shim(speaks, **options)
        self.counts = self._shim.counts

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        call = _incoming(request)
        rest = iter(cast(httpx.SyncByteStream, request.stream))
        while self._shim.needs_more(call) and (chunk := next(rest, None)) is not None:
            call.extend(chunk)
        if exchange := self._shim.exchange(call):
            reply = self._drive(exchange, request)
            head = cast(Head, next(reply))
            return httpx.Response(head.status, headers=head.headers, stream=_Body(reply))
        if call.body and not isinstance(request.stream, httpx.ByteStream):
            request = _with_stream(request, _Body(chunk for chunk in chain([bytes(call.body)], rest)))
        return self._sync.handle_request(request)

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        call = _incoming(request)
        rest = aiter(cast(httpx.AsyncByteStream, request.stream))
        while self._shim.needs_more(call) and (chunk := await anext(rest, None)) is not None:
            call.extend(chunk)
        if exchange := self._shim.exchange(call):
            reply = self._drive_async(exchange, request)
            head = cast(Head, await anext(reply))
            return httpx.Response(head.status, headers=head.headers, stream=_AsyncBody(reply))
        if call.body and not isinstance(request.stream, httpx.ByteStream):
            request = _with_stream(request, _AsyncBody(_chain_async(bytes(call.body), rest)))
        return await self._async.handle_async_request(request)

    def _drive(self, exchange: Exchange, original: httpx.Request) -> Generator[Head | bytes, None, None]:
        with ExitStack() as open_reply:
            step = advance(exchange, None)
            while step is not None:
                if isinstance(step, Request):
                    open_reply.close()
                    response = self._sync.handle_request(_outgoing(step, original))
                    open_reply.callback(response.close)
                    chunks = response.iter_bytes()
                    step = advance(exchange, _head(response))
                elif isinstance(step, Read):
                    try:
                        step = advance(exchange, next(chunks, b""))
                    except _BREAKS as error:
                        step = _after_break(exchange, error)
                else:
                    yield step
                    step = advance(exchange, None)

    async def _drive_async(self, exchange: Exchange, original: httpx.Request) -> AsyncGenerator[Head | bytes, None]:
        async with AsyncExitStack() as open_reply:
            step = advance(exchange, None)
            while step is not None:
                if isinstance(step, Request):
                    await open_reply.aclose()
                    response = await self._async.handle_async_request(_outgoing(step, original))
                    open_reply.push_async_callback(response.aclose)
                    chunks = response.aiter_bytes()
                    step = advance(exchange, _head(response))
                elif isinstance(step, Read):
                    try:
                        step = advance(exchange, await anext(chunks, b""))
                    except _BREAKS as error:
                        step = _after_break(exchange, error)
                else:
                    yield step
                    step = advance(exchange, None)

    def close(self) -> None:
        self._sync.close()

    async def aclose(self) -> None:
        await self._async.aclose()


class _Body(httpx.SyncByteStream):
    def __init__(self, chunks: Generator[Head | bytes, None, None]) -> None:
        self._chunks = chunks

    def __iter__(self) -> Iterator[bytes]:
        return cast(Iterator[bytes], self._chunks)

    def close(self) -> None:
        self._chunks.close()


class _AsyncBody(httpx.AsyncByteStream):
    def __init__(self, chunks: AsyncGenerator[Head | bytes, None]) -> None:
        self._chunks = chunks

    def __aiter__(self) -> AsyncIterator[bytes]:
        return cast(AsyncIterator[bytes], self._chunks)

    async def aclose(self) -> None:
        await self._chunks.aclose()


async def _chain_async(first: bytes, rest: AsyncIterator[bytes]) -> AsyncGenerator[bytes, None]:
    yield first
    async for chunk in rest:
        yield chunk


def _lowered(headers: httpx.Headers) -> Headers:
    return [(name.lower(), value) for name, value in headers.raw]


def _incoming(request: httpx.Request) -> Request:
    path, _, query = request.url.raw_path.decode("ascii").partition("?")
    return Request(request.method, path, query, _lowered(request.headers))


def _outgoing(step: Request, original: httpx.Request) -> httpx.Request:
    """A request to the origin that the caller chose, with the caller's timeouts."""
    target = f"{step.path}?{step.query}" if step.query else step.path
    # Parsing a URL is dear, and JSON-RPC keeps its own.
    raw_path, url = target.encode("ascii"), original.url
    url = url if raw_path == url.raw_path else url.copy_with(raw_path=raw_path)
    body = httpx.ByteStream(bytes(step.body))
    request = httpx.Request(step.verb, url, headers=step.headers, stream=body, extensions=original.extensions)
    request.read()
    return request


def _with_stream(request: httpx.Request, stream: _Body | _AsyncBody) -> httpx.Request:
    headers, extensions = request.headers, request.extensions
    return httpx.Request(request.method, request.url, headers=headers, stream=stream, extensions=extensions)


def _head(response: httpx.Response) -> Head:
    headers = _lowered(response.headers)
    if header(headers, b"content-encoding"):  # The body is read decoded.
        headers = replaced(headers, {b"content-encoding": None, b"content-length": None})
    return Head(response.status_code, headers)


def _after_break(exchange: Exchange, error: Exception) -> Step | None:
    try:
        return advance(exchange, BrokenReplyError())
    except BrokenReplyError:
        raise error from None
