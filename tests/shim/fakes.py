"""Peers without an SDK: a scripted agent behind each adapter, and payloads in each form."""

import asyncio
import json
from dataclasses import dataclass, field

import httpx

from a2a_migrate.shim import CompatMiddleware, CompatTransport

ADAPTERS = ["middleware", "async transport", "sync transport"]
NEW = {"A2A-Version": "1.0"}

OLD_MESSAGE = {"kind": "message", "messageId": "m", "role": "user", "parts": [{"kind": "text", "text": "hi"}]}
REST_MESSAGE = {"messageId": "m", "role": "ROLE_USER", "content": [{"text": "hi"}]}
NEW_MESSAGE = {"messageId": "m", "role": "ROLE_USER", "parts": [{"text": "hi"}]}


def old_task(state="working", **more):
    return {"kind": "task", "id": "t", "contextId": "c", "status": {"state": state}} | more


def new_task(state="WORKING", **more):
    return {"id": "t", "contextId": "c", "status": {"state": f"TASK_STATE_{state}"}} | more


def old_status(state, final):
    return {"kind": "status-update", "taskId": "t", "contextId": "c", "status": {"state": state}, "final": final}


def new_status(state):
    return {"statusUpdate": {"taskId": "t", "contextId": "c", "status": {"state": f"TASK_STATE_{state}"}}}


def call(method, **params):
    return {"jsonrpc": "2.0", "id": 7, "method": method, "params": params}


def result(value):
    return {"jsonrpc": "2.0", "id": 7, "result": value}


def error(code, message="no"):
    return {"jsonrpc": "2.0", "id": 7, "error": {"code": code, "message": message}}


def frame(payload):
    return b"data: %b\r\n\r\n" % json.dumps(payload).encode()


def events(response):
    assert response.headers["content-type"] == "text/event-stream"
    return [json.loads(line[5:]) for line in response.text.splitlines() if line.startswith("data:")]


@dataclass
class Reply:
    chunks: list  # An exception among them breaks the reply off.
    status: int = 200
    headers: dict = field(default_factory=dict)

    def __iter__(self):
        for chunk in self.chunks:
            if isinstance(chunk, Exception):
                raise chunk
            yield chunk


def reply(payload, status=200, **headers):
    return Reply([json.dumps(payload).encode()], status, {"content-type": "application/json"} | headers)


def stream(*items):
    chunks = [frame(item) if isinstance(item, dict) else item for item in items]
    return Reply(chunks, headers={"content-type": "text/event-stream; charset=utf-8"})


class _ReplyStream(httpx.SyncByteStream, httpx.AsyncByteStream):
    def __init__(self, answer):
        self.answer = answer

    def __iter__(self):
        return iter(self.answer)

    async def __aiter__(self):
        for chunk in self.answer:
            yield chunk


class Shimmed:
    """An agent that gives the replies in turn, the last for ever, and records what it is sent."""

    def __init__(self, adapter, speaks, *replies, **options):
        self.adapter, self.replies, self.seen = adapter, list(replies), []
        if adapter == "middleware":
            self.shim = CompatMiddleware(self._app, speaks=speaks, **options)
        else:
            self.shim = CompatTransport(httpx.MockTransport(self._handler), speaks=speaks, **options)

    @property
    def bodies(self):
        return [json.loads(request.content) for request in self.seen]

    @property
    def targets(self):
        return [f"{request.method} {request.url.raw_path.decode()}" for request in self.seen]

    def get(self, path, **arguments):
        return self.request("GET", path, **arguments)

    def post(self, path, json=None, **arguments):
        return self.request("POST", path, json=json, **arguments)

    def request(self, verb, path, **arguments):
        url = f"http://agent.test{path}"
        if self.adapter == "sync transport":
            with httpx.Client(transport=self.shim) as client:
                return client.request(verb, url, **arguments)

        async def send():
            transport = httpx.ASGITransport(self.shim) if self.adapter == "middleware" else self.shim
            async with httpx.AsyncClient(transport=transport) as client:
                return await client.request(verb, url, **arguments)

        return asyncio.run(send())

    def _answer(self, request):
        self.seen.append(request)
        return self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]

    def _handler(self, request):
        answer = self._answer(request)
        return httpx.Response(answer.status, headers=answer.headers, stream=_ReplyStream(answer))

    async def _app(self, scope, receive, send):
        body, more = b"", True
        while more:
            message = await receive()
            body, more = body + message["body"], message.get("more_body")
        target = b"?".join(filter(None, [scope["raw_path"], scope["query_string"]])).decode()
        request = httpx.Request(scope["method"], f"http://agent.test{target}", headers=scope["headers"], content=body)
        answer = self._answer(request)
        headers = httpx.Headers(answer.headers).raw
        await send({"type": "http.response.start", "status": answer.status, "headers": headers})
        for chunk in answer:
            await send({"type": "http.response.body", "body": chunk, "more_body": True})
        await send({"type": "http.response.body"})
