"""What the shim adds to a call, and to memory over many open streams. It needs the development environment.

An httpx client sends to an echo agent on the real SDK of each version, which uvicorn serves on loopback. Both are in
one process, whose CPU time is measured. The rows "in process" leave out the client, the socket and the HTTP server.
"""

import asyncio
import gc
import importlib
import json
import socket
import subprocess
import sys
import time
import tracemalloc
from contextlib import asynccontextmanager
from functools import partial
from itertools import product
from statistics import median

import httpx
import uvicorn

from a2a_migrate import to_v03
from a2a_migrate.shim import CompatMiddleware, CompatTransport
from tests.shim import peers

ROUNDS, CALLS = 100, 2
STREAMS, EVENTS = 200, 100
MESSAGES = {
    "one line": [{"text": "What is the weather in Lisbon?"}],
    "20 parts": [{"text": "word " * 400}, {"data": {"rows": list(range(20))}}] * 10,
}
CASES = [
    *product(["middleware", "transport"], ["JSONRPC", "HTTP+JSON"], ["one line"]),
    ("middleware", "JSONRPC", "20 parts"),
    ("in process", "JSONRPC", "one line"),
]


def send_request(version, binding, parts, method="SendMessage"):
    """The path, headers and body of a send."""
    params = {"message": {"messageId": "m", "role": "ROLE_USER", "parts": parts}}
    rest = binding == "HTTP+JSON"
    body = params if rest else {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    if version == "0.3":
        body = to_v03(body, type="request", method=method, dialect="rest" if rest else "kind")
    path = "/" if not rest else "/rest/v1/message:send" if version == "0.3" else "/rest/message:send"
    headers = [(b"content-type", b"application/json"), *([(b"a2a-version", b"1.0")] if version == "1.0" else [])]
    return path, headers, json.dumps(body).encode()


async def serve(app, request, on_chunk):
    path, headers, body = request
    incoming = asyncio.Queue()
    incoming.put_nowait({"type": "http.request", "body": body})

    async def send(message):
        on_chunk(message.get("body", b""))

    scope = {"type": "http", "method": "POST", "path": path, "raw_path": path.encode(), "query_string": b""}
    await app(scope | {"headers": headers}, incoming.get, send)


def through_app(app, request):
    async def call():
        chunks = []
        await serve(app, request, chunks.append)
        return b"".join(chunks)

    return call


def through_client(transport, url, request):
    client, (path, headers, body) = httpx.AsyncClient(transport=transport), request

    async def call():
        return (await client.post(url + path, headers=headers, content=body)).content

    return call


@asynccontextmanager
async def served(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off"))
        running = asyncio.create_task(server.serve([listener]))
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        await running


async def added_cpu(plain, *others):
    """For each other way to call, the median ratio to the plain calls that ran just before it."""
    ways, rounds = [plain, *others], []
    for call in ways:
        assert b"completed" in (await call()).lower()
    for _ in range(ROUNDS):
        rounds.append([])
        for call in ways:
            start = time.process_time()
            for _ in range(CALLS):
                await call()
            rounds[-1].append(time.process_time() - start)
    ratios = [median(times[index] / times[0] for times in rounds) - 1 for index in range(1, len(ways))]
    return median(times[0] for times in rounds) / CALLS, ratios


async def time_case(sdk, adapter, binding, size):
    own, other = sdk.VERSION, "1.0" if sdk.VERSION == "0.3" else "0.3"
    app = sdk.build_app("http://agent.test", push_client=None)
    middleware = CompatMiddleware(app, speaks=own)
    async with served(app) as plain_url, served(middleware) as shimmed_url, httpx.AsyncHTTPTransport() as http:
        plain, shimmed = partial(through_client, http, plain_url), partial(through_client, http, shimmed_url)
        if adapter == "transport":
            shimmed = partial(through_client, CompatTransport(http, speaks=own), plain_url)
        elif adapter == "in process":
            plain, shimmed = partial(through_app, app), partial(through_app, middleware)
        native, foreign = (send_request(version, binding, MESSAGES[size]) for version in (own, other))
        seconds, (passed, translated) = await added_cpu(plain(native), shimmed(native), shimmed(foreign))
    print(f"{own:6}{adapter:12}{binding:11}{size:10}{seconds * 1e6:10.0f}{passed:+16.1%}{translated:+12.1%}")


async def time_calls(sdk):
    # Tasks pile up in the agent's store, and collecting them would land on whichever call happens to run.
    gc.disable()
    for case in CASES:
        await time_case(sdk, *case)
        gc.collect()


async def trace_streams(speaks):
    """The memory in use while all streams are open, after more and more events on each."""
    event = {"artifactUpdate": {"taskId": "t", "artifact": {"artifactId": "a", "parts": [{"text": "word " * 200}]}}}
    payload = {"jsonrpc": "2.0", "id": 1, "result": event if speaks == "1.0" else to_v03(event)}
    frame, delivered, sizes = b"data: %b\n\n" % json.dumps(payload).encode(), 0, []

    async def app(scope, receive, send):
        await send({"type": "http.response.start", "status": 200, "headers": [(b"content-type", b"text/event-stream")]})
        for _ in range(EVENTS):
            await send({"type": "http.response.body", "body": frame, "more_body": True})
            await asyncio.sleep(0)
        await send({"type": "http.response.body"})

    def count(chunk):
        nonlocal delivered
        delivered += b"word" in chunk
        if b"word" in chunk and delivered in (STREAMS * 2, STREAMS * 20, STREAMS * EVENTS):
            sizes.append(tracemalloc.get_traced_memory()[0])

    shimmed = CompatMiddleware(app, speaks=speaks)
    request = send_request("1.0" if speaks == "0.3" else "0.3", "JSONRPC", [{"text": "go"}], "SendStreamingMessage")
    await serve(shimmed, request, len)  # The tables load on first use.
    tracemalloc.start()
    await asyncio.gather(*(serve(shimmed, request, count) for _ in range(STREAMS)))
    gc.collect()
    sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    print(f"{speaks:6}" + "".join(f"{size / 1024:12.0f}" for size in sizes))


def main():
    print(f"agent {'adapter':12}{'binding':11}{'message':10}plain (us)  passed through  translated", flush=True)
    for sdk in ("old", "new"):
        subprocess.run(peers.command(sdk, "benchmarks.shim", sdk), check=True)
    print(f"\nKiB in use with {STREAMS} streams open, by events sent on each")
    print("agent " + "".join(f"{label:>12}" for label in (2, 20, EVENTS, "all closed")))
    for speaks in ("0.3", "1.0"):
        asyncio.run(trace_streams(speaks))


if __name__ == "__main__":
    if sys.argv[1:]:
        asyncio.run(time_calls(importlib.import_module(f"tests.shim.peers.{sys.argv[1]}")))
    else:
        main()
