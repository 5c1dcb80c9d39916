"""What a caller with no SDK sees: results, streams, errors, cards and headers."""

import asyncio
import json

import httpx
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.apps import A2AStarletteApplication
from a2a.server.context import ServerCallContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import (
    AgentCapabilities,
    AgentCard,
    AgentExtension,
    DataPart,
    InvalidParamsError,
    JSONRPCError,
    Part,
    TaskState,
    TaskStatus,
    TaskStatusUpdateEvent,
    TextPart,
)
from a2a.utils.errors import ServerError
from starlette.exceptions import HTTPException

STAMPS = "https://example.com/stamps"


class QuotaExceeded(ServerError):
    def __init__(self, used):
        super().__init__(error=JSONRPCError(code=-32051, message="quota exceeded", data={"used": used}))


class TooShort(InvalidParamsError):
    message: str = "too short"


class Desk(AgentExecutor):
    async def execute(self, context: RequestContext, event_queue: EventQueue):
        word = context.get_user_input()
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        if word == "custom":
            raise ServerError(JSONRPCError(code=-32050, message="closed", data=[1.5]))
        if word == "quota":
            raise QuotaExceeded(3)
        if word == "short":
            raise ServerError(error=TooShort())
        if word == "teapot":
            raise HTTPException(418)
        if word == "ask":
            await updater.update_status(TaskState.input_required, None, True, "2025-01-02T03:04:05+00:00")
        elif word == "pause":
            await updater.update_status(TaskState.working, final=True)
            await updater.complete()
        elif word == "interrupt":
            await updater.requires_input()
            status = TaskStatus(state=TaskState.auth_required)
            for final in (False, True, False):
                event = TaskStatusUpdateEvent(
                    task_id=context.task_id, context_id=context.context_id, status=status, final=final
                )
                await event_queue.enqueue_event(event)
        elif word == "chunks":
            await updater.add_artifact([Part(root=TextPart(text="a"))], artifact_id="lost", append=True)
            await updater.complete()
        else:
            if STAMPS in context.requested_extensions:
                context.add_activated_extension(STAMPS)
            context.metadata["seen"] = context.metadata.get("n", 0) + 1
            state = context.call_context.state
            seen = {"n": context.metadata.get("seen"), "method": state["method"], "trace": state["request_id"]}
            seen["unconfigured"] = context.configuration is None
            await updater.add_artifact([Part(root=DataPart(data=seen))], name="seen", metadata={"size": 4})
            await updater.complete()

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


class Doorman:
    def build(self, request):
        if request.headers.get("x-key") == "wrong":
            raise HTTPException(401)
        wanted = set(request.headers.getlist("X-A2A-Extensions"))
        return ServerCallContext(state={"request_id": "trace-1"}, requested_extensions=wanted)


def for_members(card, context):
    return card.model_copy(update={"name": f"{card.name} for {context.state['request_id']}"})


def counted(card):
    card.version = str(int(card.version) + 1)
    return card


handler = DefaultRequestHandler(Desk(), InMemoryTaskStore())
card = AgentCard(
    name="Desk",
    description="Answers",
    url="http://desk.test/",
    version="1",
    default_input_modes=["text"],
    default_output_modes=["text"],
    capabilities=AgentCapabilities(streaming=True, extensions=[AgentExtension(uri=STAMPS, params={"most": 2}, required=False)]),
    skills=[],
    supports_authenticated_extended_card=True,
)
app = A2AStarletteApplication(card, handler, None, Doorman(), counted, for_members, 2000).build()
VOLATILE = ("id", "taskId", "contextId", "artifactId", "history", "append", "lastChunk", "supportedInterfaces")


def steady(value):
    if isinstance(value, dict):
        is_now = not str(value.get("timestamp", "2025-01")).startswith("2025-01")
        dropped = (*VOLATILE, "extendedAgentCard", *["timestamp"] * is_now)
        return {key: steady(item) for key, item in sorted(value.items()) if key not in dropped and item != []}
    return [steady(item) for item in value] if isinstance(value, list) else value


def saying(word, **more):
    return {"message": {"messageId": "m", "role": "user", "parts": [{"kind": "text", "text": word}], **more}}


async def main():
    http = httpx.AsyncClient(transport=httpx.ASGITransport(app=app), base_url="http://desk.test")

    async def call(method, params, **headers):
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        response = await http.post("/", json=body, headers=headers)
        if response.status_code != 200:
            return print(method, response.status_code)
        lines = [line.removeprefix("data:") for line in response.text.splitlines() if line.startswith(("data:", "{"))]
        print(method, response.headers.get("X-A2A-Extensions"), [steady(json.loads(line)) for line in lines])
        return json.loads(lines[-1]).get("result")

    done = await call("message/send", saying("hi") | {"metadata": {"n": 1}}, **{"X-A2A-Extensions": STAMPS})
    for word in ("custom", "quota", "short", "teapot", "chunks", "x" * 3000):
        await call("message/send", saying(word))
    for word in ("custom", "chunks", "pause", "interrupt", "ask"):
        asked = await call("message/stream", saying(word), **{"A2A-Version": "1.0"})
    await call("message/send", saying("pause"))
    await call("message/send", saying("", parts=[]) | {"metadata": {"n": 2}, "configuration": {"blocking": True}})
    await call("message/send", saying("hi"), **{"x-key": "wrong"})
    await call("tasks/cancel", {"id": done["id"]})
    await call("tasks/cancel", {"id": asked["taskId"]})
    await call("tasks/get", {"id": "missing"})
    await call("tasks/unknown", {})
    print((await http.post("/", content="{")).json()["error"]["code"])
    body = {"id": 1, "method": "message/send", "params": saying("again", taskId=done["id"])}
    refusal = (await http.post("/", json=body)).json()["error"]
    print(refusal["code"], refusal["message"].replace(done["id"], "ID"))
    for path in ("/.well-known/agent-card.json", "/.well-known/agent.json", "/agent/authenticatedExtendedCard"):
        print(steady((await http.get(path)).json()))
    await call("agent/getAuthenticatedExtendedCard", {})


asyncio.run(main())
