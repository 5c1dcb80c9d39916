"""The applications of the runtime refuse, in both versions, what those of 0.3 refused."""

import asyncio
import json

import httpx
import pytest
from a2a.helpers import new_task_from_user_message
from a2a.server.agent_execution import AgentExecutor
from a2a.server.context import ServerCallContext
from a2a.server.tasks import InMemoryPushNotificationConfigStore, InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface
from fastapi import Depends, HTTPException
from starlette.testclient import TestClient

from a2a_migrate.runtime.errors import CodedError
from a2a_migrate.runtime.server_apps import FastAPIApp, RestApp, StarletteApp
from a2a_migrate.runtime.server_compat import CompatFastAPIApp, CompatRestApp, CompatStarletteApp
from a2a_migrate.runtime.server_handler import CompatRequestHandler
from a2a_migrate.runtime.server_push import CompatPushSender

JSONRPC_APPS = [CompatStarletteApp, CompatFastAPIApp, StarletteApp, FastAPIApp]
V1 = {"A2A-Version": "1.0"}


class Finisher(AgentExecutor):
    async def execute(self, context, event_queue):
        if context.get_user_input() == "fail":
            raise CodedError(code=-32050, message="closed")
        await event_queue.enqueue_event(new_task_from_user_message(context.message))
        await TaskUpdater(event_queue, context.task_id, context.context_id).complete()

    async def cancel(self, context, event_queue):
        pass


def card():
    interface = AgentInterface(url="http://a.test/", protocol_binding="JSONRPC", protocol_version="0.3.0")
    capabilities = AgentCapabilities(streaming=True, extended_agent_card=True)
    return AgentCard(name="A", supported_interfaces=[interface], capabilities=capabilities)


def handler(**options):
    return CompatRequestHandler(Finisher(), InMemoryTaskStore(), **options)


def sending(text, method="SendMessage", **params):
    message = {"messageId": "m", "role": "ROLE_USER", "parts": [{"text": text}]}
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": {"message": message, **params}}


@pytest.mark.parametrize("kind", [CompatFastAPIApp, FastAPIApp, CompatRestApp, RestApp])
def test_dependencies_guard_every_route(kind):
    def refuse():
        raise HTTPException(401)

    app = kind(card(), handler()).build(dependencies=[Depends(refuse)], openapi_url=None)
    calls = [(method, route.path_format) for route in app.routes for method in route.methods]
    assert len(calls) > 1
    assert {TestClient(app).request(*call, headers=V1).status_code for call in calls} == {401}


@pytest.mark.parametrize("kind", JSONRPC_APPS)
def test_a_chunked_body_is_refused_as_soon_as_it_passes_the_limit(kind):
    sent = []

    async def chunks():
        for number in range(100):
            sent.append(number)
            yield b" " * 1024 * 1024

    async def post():
        transport = httpx.ASGITransport(kind(card(), handler()).build())
        return await httpx.AsyncClient(transport=transport).post("http://a.test/", content=chunks(), headers=V1)

    assert asyncio.run(post()).json()["error"] == {"code": -32600, "message": "Payload too large"}
    assert len(sent) == 11


@pytest.mark.parametrize("kind", JSONRPC_APPS)
@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"[1]", b"7", b"\xff", b'{"method": []}', b"[" * 100_000])
def test_a_broken_request_gets_an_error(kind, body):
    for headers in ({}, V1):
        response = TestClient(kind(card(), handler()).build()).post("/", content=body, headers=headers)
        assert response.json()["error"]["code"] in (-32700, -32600)


@pytest.mark.parametrize("kind", [CompatRestApp, RestApp])
def test_rest_lists_no_tasks_and_deletes_no_push_config(kind):
    http = TestClient(kind(card(), handler()).build(), headers=V1)
    task_id = http.post("/message:send", json=sending("secret")["params"]).json()["task"]["id"]
    assert [http.get(path).status_code for path in ("/tasks", "/tenant/tasks")] == [400, 404]
    assert http.delete(f"/tasks/{task_id}/pushNotificationConfigs/1").status_code == 405


@pytest.mark.parametrize("kind", JSONRPC_APPS)
def test_a_builder_that_keeps_no_headers_serves_1_0_with_its_own_error_codes(kind):
    class Bare:
        def build(self, request):
            return ServerCallContext()

    http = TestClient(kind(card(), handler(), context_builder=Bare()).build(), headers=V1)
    assert "task" in http.post("/", json=sending("hi")).json()["result"]
    for method in ("SendMessage", "SendStreamingMessage"):
        assert http.post("/", json=sending("fail", method)).json()["error"]["code"] == -32050


def test_the_served_card_gains_1_0_and_shows_later_edits():
    own = card()
    http = TestClient(CompatStarletteApp(own, handler()).build())
    own.supported_interfaces[0].url = "http://b.test/"
    served = http.get("/.well-known/agent-card.json").json()["supportedInterfaces"]
    assert [(i["url"], i["protocolVersion"]) for i in served] == [("http://b.test/", v) for v in ("0.3.0", "1.0")]
    assert len(own.supported_interfaces) == 1


def test_a_1_0_subscriber_finds_the_task_in_its_own_form():
    bodies = []
    hooks = httpx.MockTransport(lambda request: bodies.append(json.loads(request.content)) or httpx.Response(200))
    configs = InMemoryPushNotificationConfigStore()
    sender = CompatPushSender(httpx.AsyncClient(transport=hooks), configs)
    app = CompatStarletteApp(card(), handler(push_config_store=configs, push_sender=sender)).build()
    configuration = {"taskPushNotificationConfig": {"url": "http://hook.test/"}}
    TestClient(app, headers=V1).post("/", json=sending("hi", configuration=configuration))
    assert [body["task"]["status"]["state"] for body in bodies] == ["TASK_STATE_COMPLETED"]
    assert sender.v1_subscribers == set()
