"""Which requests are translated, which are refused, and which pass untouched."""

import asyncio
import json
import subprocess
import sys

import httpx
import pytest

from a2a_migrate.shim import CompatMiddleware, CompatTransport
from tests.shim.fakes import NEW, NEW_MESSAGE, REST_MESSAGE, call, new_task, old_task, reply, result

OWN = reply({"own": True})
NO_ROUTE = reply({"detail": "Not Found"}, 404)


@pytest.mark.parametrize("speaks", ["0.3", "1.0"])
@pytest.mark.parametrize(
    "body",
    [
        b'{ "jsonrpc": "2.0", "id": 1, "method": "tools/call" }',
        b'{"method": ["GetTask"]}',
        b'[{"jsonrpc": "2.0", "id": 1, "method": "GetTask"}]',
        b'{"message": "hello"}',
        b'{"message": {"role": "agent", "content": "hello"}}',
        b'{"task": {"id": "1", "status": "open"}}',
        b'{"task": {"id": "1", "status": {"state": "open"}}}',
        b'{"id": "1", "status": {"state": "open"}}',
        b'{"kind": "task", "title": "shop"}',
        b'{"kind": [], "status": {}}',
        b"{not json",
        b"\xff\xfe",
        b'{"a":' * 100_000,
    ],
    ids=lambda body: repr(body[:50]),
)
def test_other_posts_pass_untouched(shimmed, speaks, body):
    agent = shimmed(speaks, OWN)
    assert agent.post("/anything?x=1", content=body).json() == {"own": True}
    assert ([request.content for request in agent.seen], agent.targets) == ([body], ["POST /anything?x=1"])
    assert not agent.shim.counts


@pytest.mark.parametrize(
    ("speaks", "path", "payload", "headers"),
    [
        ("0.3", "/", call("tasks/get", id="t"), {"X-A2A-Extensions": "urn:a"}),
        ("0.3", "/a/v1/message:send", {"message": REST_MESSAGE}, {}),
        ("1.0", "/", call("GetTask", id="t"), NEW),
        ("1.0", "/v1/message:send", {"message": NEW_MESSAGE}, NEW),  # Mounted at /v1
    ],
)
def test_own_version_passes_untouched_and_is_counted(shimmed, speaks, path, payload, headers):
    agent, body = shimmed(speaks, OWN), json.dumps(payload, indent=3).encode()
    response = agent.post(path, content=body, headers=headers)
    [seen] = agent.seen
    assert (seen.url.path, seen.content, seen.headers) == (path, body, response.request.headers)
    assert (response.content, agent.shim.counts) == (OWN.chunks[0], {speaks: 1})


@pytest.mark.parametrize("version", ["1.0", "1.0.1", "1.7", ""])
def test_method_name_decides_among_supported_versions(shimmed, version):
    agent = shimmed("0.3", reply(result(old_task())))
    assert agent.post("/", call("GetTask", id="t"), headers={"A2A-Version": version}).json() == result(new_task())
    assert agent.bodies == [call("tasks/get", id="t")]
    assert agent.shim.counts == {"1.0": 1}


@pytest.mark.parametrize("speaks", ["0.3", "1.0"])
@pytest.mark.parametrize("version", ["2.0", "0.2", "10.0", "one"])
def test_other_versions_are_refused(shimmed, speaks, version):
    agent, headers = shimmed(speaks, OWN), {"A2A-Version": version}
    for method in ("GetTask", "tasks/get"):
        answer = agent.post("/", call(method, id="t"), headers=headers).json()
        assert (answer["id"], answer["error"]["code"]) == (7, -32009)
    for response in (agent.get("/tasks/t", headers=headers), agent.get(f"/tasks/t?A2A-Version={version}")):
        assert response.status_code == 400
        assert response.json()["error"]["details"][0]["reason"] == "VERSION_NOT_SUPPORTED"
    assert (agent.seen, agent.shim.counts) == ([], {"unsupported": 4})


def test_mcp_call_with_the_same_method_name_passes(shimmed):
    agent = shimmed("1.0", OWN)
    agent.post("/mcp", call("tasks/get", taskId="t"), headers={"MCP-Protocol-Version": "2025-11-25"})
    assert agent.bodies == [call("tasks/get", taskId="t")]


def test_mount_path_ids_and_other_query_parameters_survive(shimmed):
    agent = shimmed("0.3", reply(new_task()))
    agent.get("/a%20b/v1/tasks/x%2Fy?key=s%2Bt+u&history_length=2", headers=NEW)
    agent.post("/tasks/%2E%2E%3Acancel", headers=NEW)
    assert agent.targets == ["GET /a%20b/v1/v1/tasks/x%2Fy?historyLength=2&key=s%2Bt+u", "POST /v1/tasks/%2E%2E:cancel"]


TASK_NOT_FOUND = reply({"error": {"code": 404, "message": "none", "details": [{"reason": "TASK_NOT_FOUND"}]}}, 404)


@pytest.mark.parametrize("first", [NO_ROUTE, TASK_NOT_FOUND, reply(["another", "route"])])
def test_apps_own_route_that_looks_like_0_3_stays_reachable(shimmed, first):
    agent = shimmed("1.0", first, OWN)
    assert agent.get("/api/v1/tasks/7").json() == {"own": True}
    assert (agent.targets, agent.shim.counts) == (["GET /api/tasks/7", "GET /api/v1/tasks/7"], {})


def test_unversioned_task_route_is_the_apps_own_until_it_denies_it(shimmed):
    own, translated = shimmed("0.3", OWN), shimmed("0.3", NO_ROUTE, reply(new_task()))
    neither = shimmed("0.3", reply({"own": False}, 404), reply({"message": "Task not found"}, 404))
    assert own.get("/tasks/t").json() == own.get("/tasks").json() == {"own": True}
    assert translated.get("/tasks/t").json() == new_task()
    assert neither.get("/tasks/t").json() == {"own": False}
    assert [agent.shim.counts for agent in (own, translated, neither)] == [{}, {"1.0": 1}, {}]


def test_upload_reaches_the_app_while_it_is_still_being_sent():
    order = []

    async def app(scope, receive, send):
        while (await receive())["more_body"]:
            order.append("received")
        await send({"type": "http.response.start", "status": 204})
        await send({"type": "http.response.body"})

    async def upload():
        for _ in range(3):
            order.append("sent")
            yield b"binary"

    client = httpx.AsyncClient(transport=httpx.ASGITransport(CompatMiddleware(app, speaks="0.3")))
    asyncio.run(client.post("http://agent.test/upload", content=upload()))
    assert order == ["sent", "received"] * 3


@pytest.mark.parametrize(("method", "arrives_as"), [("tasks/get", "GetTask"), ("other", "other")])
def test_body_in_pieces_with_a_byte_order_mark(shimmed, method, arrives_as):
    agent = shimmed("1.0", reply(result(new_task())))
    pieces = [b"\xef\xbb\xbf", b"", *(bytes([byte]) for byte in json.dumps(call(method, id="t")).encode())]

    async def pieces_async():
        for piece in pieces:
            yield piece

    agent.post("/", content=iter(pieces) if agent.adapter == "sync transport" else pieces_async())
    assert agent.bodies == [call(arrives_as, id="t")]


def test_lifespan_and_websockets_pass():
    seen = []

    async def app(*arguments):
        seen.append(arguments)

    for scope in ({"type": "lifespan"}, {"type": "websocket"}):
        asyncio.run(CompatMiddleware(app, speaks="1.0")(scope, "receive", "send"))
        assert seen.pop() == (scope, "receive", "send")


@pytest.mark.parametrize("adapter", [CompatMiddleware, CompatTransport])
def test_unknown_version_is_a_clear_error(adapter):
    with pytest.raises(ValueError, match=r'speaks must be "0\.3" or "1\.0"'):
        adapter(None, speaks="v1")


def test_import_needs_no_sdk_or_framework():
    code = "import sys, a2a_migrate.shim; print(*{'a2a', 'starlette', 'libcst', 'google.protobuf'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""
