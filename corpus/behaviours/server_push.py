"""Webhooks, with the SDK's store and sender and with the program's own."""

import asyncio
import json

import httpx
from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2AFastAPIApplication
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import (
    BasePushNotificationSender,
    InMemoryPushNotificationConfigStore,
    InMemoryTaskStore,
    PushNotificationConfigStore,
    PushNotificationSender,
    TaskUpdater,
)
from a2a.types import AgentCapabilities, AgentCard, DataPart, Part, PushNotificationConfig, Task
from a2a.utils import new_task


class Oven(AgentExecutor):
    async def execute(self, context, event_queue):
        task = new_task(context.message)
        await event_queue.enqueue_event(task)
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        await updater.start_work()
        await updater.add_artifact([Part(root=DataPart(data={"loaves": 2}))])
        await updater.complete()

    async def cancel(self, context, event_queue):
        pass


class Notebook(PushNotificationConfigStore):
    def __init__(self):
        self.rows = {}

    async def set_info(self, task_id: str, notification_config: PushNotificationConfig) -> None:
        self.rows.setdefault(task_id, []).append(notification_config)

    async def get_info(self, task_id: str) -> list[PushNotificationConfig]:
        return self.rows.get(task_id, [])

    async def delete_info(self, task_id: str, config_id: str | None = None) -> None:
        print("forgets", config_id)
        self.rows[task_id] = [row for row in self.rows[task_id] if row.id != config_id]


class Crier(PushNotificationSender):
    def __init__(self, store: PushNotificationConfigStore):
        self.store = store

    async def send_notification(self, task: Task) -> None:
        print("cries", task.status.state.value, [config.url for config in await self.store.get_info(task.id)])


class Whisperer:
    async def send_notification(self, task):
        print("whispers", len(task.artifacts or []))


class Logged(BasePushNotificationSender):
    async def send_notification(self, task):
        print("about to post")
        await super().send_notification(task)


def webhook(request):
    task = json.loads(request.content)
    data = [artifact["parts"][0]["data"] for artifact in task.get("artifacts", [])]
    print(sorted(task), task["status"]["state"], data, request.headers.get("X-A2A-Notification-Token"))
    return httpx.Response(200)


async def bake(handler, method):
    card = AgentCard(
        name="Oven",
        description="Bakes",
        url="http://oven.test/",
        version="1",
        default_input_modes=["text"],
        default_output_modes=["text"],
        capabilities=AgentCapabilities(streaming=True, push_notifications=True),
        skills=[],
    )
    http = httpx.AsyncClient(transport=httpx.ASGITransport(app=A2AFastAPIApplication(card, handler).build()))

    async def call(method, params):
        response = await http.post(card.url, json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        return json.loads(response.text.strip().splitlines()[-1].removeprefix("data:")).get("result")

    message = {"messageId": "m", "role": "user", "parts": [{"kind": "text", "text": "rye"}]}
    config = {"id": "c1", "url": "http://hook.test/", "token": "t"}
    result = await call(method, {"message": message, "configuration": {"pushNotificationConfig": config}})
    task_id = result.get("taskId") or result["id"]
    print([entry["pushNotificationConfig"] for entry in await call("tasks/pushNotificationConfig/list", {"id": task_id})])
    await call("tasks/pushNotificationConfig/delete", {"id": task_id, "pushNotificationConfigId": "c1"})
    print(await call("tasks/pushNotificationConfig/list", {"id": task_id}))


async def main():
    hooks = httpx.AsyncClient(transport=httpx.MockTransport(webhook))
    memory, notebook = InMemoryPushNotificationConfigStore(), Notebook()
    for method in ("message/send", "message/stream"):
        for store, sender in ((memory, BasePushNotificationSender(hooks, memory)), (notebook, Crier(notebook))):
            await bake(DefaultRequestHandler(Oven(), InMemoryTaskStore(), None, store, sender), method)
    for sender in (Logged(hooks, memory), Whisperer()):
        handler = DefaultRequestHandler(Oven(), InMemoryTaskStore(), push_config_store=memory, push_sender=sender)
        await bake(handler, "message/send")

    await memory.set_info("t1", PushNotificationConfig(url="http://a.test/"))
    await memory.set_info("t1", PushNotificationConfig(id="kept", url="http://b.test/"))
    await memory.delete_info("t1")
    print([config.id for config in await memory.get_info("t1")])
    await memory.delete_info("t1", "kept")
    print(await memory.get_info("t1"))
    await notebook.set_info("t1", PushNotificationConfig(id="n", url="http://a.test/"))
    await notebook.delete_info("t1", "n")


asyncio.run(main())
