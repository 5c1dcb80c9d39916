"""The exact answers to malformed calls, and to calls that the agent does not offer."""

import json

from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2AFastAPIApplication
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryPushNotificationConfigStore, InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, Task, TaskState, TaskStatus
from a2a.utils import new_agent_text_message
from starlette.testclient import TestClient


class Asker(AgentExecutor):
    async def execute(self, context, event_queue):
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        word = context.get_user_input()
        if word == "stranger":
            await event_queue.enqueue_event(Task(id="x", context_id="c", status=TaskStatus(state=TaskState.completed)))
        elif word != "silence":
            await updater.start_work(new_agent_text_message("thinking"))
            await updater.requires_input(new_agent_text_message("which?"), final=True)

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).complete()


def serve(push, configs):
    card = AgentCard(
        name="Asker",
        description="Asks",
        url="http://asker.test/",
        version="1",
        default_input_modes=["text"],
        default_output_modes=["text"],
        capabilities=AgentCapabilities(streaming=True, push_notifications=push),
        skills=[],
    )
    handler = DefaultRequestHandler(Asker(), InMemoryTaskStore(), push_config_store=configs)
    server = A2AFastAPIApplication(card, handler)
    print(server.handler.agent_card.name, server.handler.request_handler is handler)
    return TestClient(server.build())


def saying(word, **more):
    return {"message": {"messageId": "m", "role": "user", "parts": [{"kind": "text", "text": word}], **more}}


def post(http, body, task_id="no task"):
    lines = [line.removeprefix("data:") for line in http.post("/", json=body).text.splitlines() if line]
    answer = json.loads(lines[0].replace(task_id, "ID"))
    if isinstance(result := answer.get("result"), dict) and "status" in result:
        answer["result"] = len(result.get("history", ()))
    if isinstance(details := answer.get("error", {}).get("data"), list):
        answer["error"]["data"] = [(fault["type"], fault["loc"]) for fault in details]
    print(answer)


def envelope(method, params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


for push, configs in ((False, None), (True, None), (True, InMemoryPushNotificationConfigStore())):
    with serve(push, configs) as http:
        task = http.post("/", json=envelope("message/send", saying("hi"))).json()["result"]["id"]
        for verb, params in (
            ("get", {"id": task}),
            ("set", {"taskId": task, "pushNotificationConfig": {"url": "http://hook.test/"}}),
            ("get", {"id": task}),
            ("list", {"id": task}),
            ("list", {"id": "missing"}),
            ("delete", {"id": task, "pushNotificationConfigId": task}),
        ):
            post(http, envelope(f"tasks/pushNotificationConfig/{verb}", params), task)

with serve(False, None) as http:
    task = http.post("/", json=envelope("message/send", saying("hi"))).json()["result"]["id"]
    for method, params in (
        ("agent/getAuthenticatedExtendedCard", {}),
        ("tasks/get", {"id": task, "historyLength": 1}),
        ("tasks/get", {"id": task, "historyLength": 0}),
        ("tasks/get", {}),
        ("tasks/get", [task]),
        ("tasks/resubscribe", {"id": task}),
        ("tasks/resubscribe", {"id": "missing"}),
        ("message/send", {"message": {"role": "user"}}),
        ("message/send", saying("hi", role="robot")),
        ("message/send", saying("hi", taskId="missing")),
        ("message/send", saying("hi", taskId=task, contextId="other")),
        ("message/send", saying("silence")),
        ("message/send", saying("stranger")),
        ("message/stream", {}),
        ("tasks/cancel", {"id": task}),
        ("tasks/resubscribe", {"id": task}),
        ("tasks/send", saying("hi")),
    ):
        post(http, envelope(method, params), task)
    asking = envelope("tasks/get", {"id": "missing"})
    for body in ([asking], "text", {}, {"id": 7}, asking | {"jsonrpc": "1.0"}, asking | {"id": None}, asking | {"id": [1]}):
        post(http, body)
    print(http.post("/", content="{oops").json())
