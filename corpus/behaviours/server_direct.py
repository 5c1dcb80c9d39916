"""Handlers, stores, builders, queues and errors that a program calls itself."""

import asyncio

from a2a.server.agent_execution import AgentExecutor, RequestContext, SimpleRequestContextBuilder
from a2a.server.events import EventQueue
from a2a.server.request_handlers.default_request_handler import DefaultRequestHandler
from a2a.server.tasks import InMemoryPushNotificationConfigStore, InMemoryTaskStore, TaskManager, TaskStore, TaskUpdater
from a2a.types import (
    A2AError,
    InternalError,
    InvalidParamsError,
    JSONRPCError,
    Message,
    MessageSendParams,
    Part,
    PushNotificationConfig,
    Role,
    TaskIdParams,
    TaskNotFoundError,
    TaskPushNotificationConfig,
    TaskQueryParams,
    TextPart,
)
from a2a.types import ListTaskPushNotificationConfigParams as Listing
from a2a.utils import new_task
from a2a.utils.errors import ServerError


class Asker(AgentExecutor):
    async def execute(self, context, event_queue):
        print("asked", context.get_user_input(), context.metadata)
        await event_queue.enqueue_event(new_task(context.message))
        await TaskUpdater(event_queue, context.task_id, context.context_id).requires_input(None, True)

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


class Audited(TaskStore):
    def __init__(self, inner: TaskStore):
        self.inner = inner

    async def save(self, task, context=None):
        await self.inner.save(task, context)

    async def get(self, task_id, context=None):
        return await self.inner.get(task_id)

    async def delete(self, task_id, context=None):
        await self.inner.delete(task_id, context=context)


class Loud(SimpleRequestContextBuilder):
    async def build(self, params=None, task_id=None, context_id=None, task=None, context=None):
        print("builds")
        return await super().build(params, task_id, context_id, task, context)


class Watched(DefaultRequestHandler):
    async def on_set_task_push_notification_config(self, params, context=None):
        print("sets", params.push_notification_config.url)
        return await super().on_set_task_push_notification_config(params, context)

    async def on_list_task_push_notification_config(self, params, context=None):
        configs = await super().on_list_task_push_notification_config(params, context)
        return configs[:1]


def request():
    message = Message(message_id="m", role=Role.user, parts=[Part(root=TextPart(text="why"))])
    return MessageSendParams(message=message, metadata={"tries": 2})


async def handle():
    memory = InMemoryTaskStore()
    store = Audited(memory)
    configs = InMemoryPushNotificationConfigStore()
    handler = Watched(Asker(), store, push_config_store=configs, request_context_builder=Loud())
    task = await handler.on_message_send(request())
    print(len(memory.tasks), (await handler.on_get_task(TaskQueryParams(id=task.id), None)).status.state.value)
    for name in "ab":
        config = PushNotificationConfig(id=name, url=f"http://{name}.test/")
        await handler.on_set_task_push_notification_config(
            TaskPushNotificationConfig(task_id=task.id, push_notification_config=config)
        )
    print(len(await handler.on_list_task_push_notification_config(Listing(id=task.id))))
    print((await TaskManager(task.id, task.context_id, store, None).get_task()).id == task.id)
    print((await handler.on_cancel_task(TaskIdParams(id=task.id))).status.state.value)
    await store.delete(task.id)
    try:
        await handler.on_get_task(TaskQueryParams(id=task.id))
    except ServerError as e:
        print(e, isinstance(e.error, TaskNotFoundError), e.error.code, e.error.message, e.error.data)
        print(e.error.model_dump(exclude_none=True), type(e.error).__name__)


async def drain():
    queue = EventQueue()
    tapped = queue.tap()
    await Asker().execute(RequestContext(request(), "t", "c"), queue)
    for source in (queue, tapped):
        try:
            while True:
                print(type(await source.dequeue_event(no_wait=True)).__name__)
        except asyncio.QueueEmpty:
            print("empty")


asyncio.run(handle())
asyncio.run(drain())
wrapped = A2AError(root=InvalidParamsError(code=-32602, message="no", data={"at": 1}, hint="ignored"))
print(wrapped.root.code, wrapped.model_dump(), InternalError().model_dump_json())
parsed = JSONRPCError.model_validate({"code": -32099, "message": "odd"})
print(parsed.code, parsed.message, InternalError(**{"message": "oops"}).message)
