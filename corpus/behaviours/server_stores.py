"""Stores that subclass or wrap the one in memory, and an executor that holds on to its task."""

import asyncio
from collections import OrderedDict

from a2a.client import create_text_message_object
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore, TaskStore, TaskUpdater
from a2a.types import MessageSendParams, TaskQueryParams
from a2a.utils import new_task


class Newest(InMemoryTaskStore):
    def __init__(self, most):
        super().__init__()
        self.tasks = OrderedDict()
        self.most = most

    async def save(self, task, context=None):
        await super().save(task)
        async with self.lock:
            while len(self.tasks) > self.most:
                self.tasks.popitem(last=False)


class Plain(InMemoryTaskStore):
    pass


class Front(TaskStore):
    def __init__(self):
        self.inner = InMemoryTaskStore()

    async def save(self, *args, **kwargs):
        await self.inner.save(*args, **kwargs)

    async def get(self, task_id, *args, **kwargs):
        return await self.inner.get(task_id, *args, **kwargs)

    async def delete(self, task_id, *args):
        await self.inner.delete(task_id, *args)


class Watcher(AgentExecutor):
    async def execute(self, context, event_queue):
        task = new_task(context.message)
        await event_queue.enqueue_event(task)
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        await updater.start_work()
        await asyncio.sleep(0.05)
        print("the executor's task is", task.status.state.value)
        task.metadata = {"note": "added late"}
        await updater.complete()

    async def cancel(self, context, event_queue):
        pass


def count(store: InMemoryTaskStore):
    return len(store.tasks)


async def main():
    for store in (Newest(1), Plain(), InMemoryTaskStore()):
        handler = DefaultRequestHandler(Watcher(), store)
        for word in ("one", "two"):
            task = await handler.on_message_send(MessageSendParams(message=create_text_message_object(content=word)))
        stored = await handler.on_get_task(TaskQueryParams(id=task.id))
        print(count(store), stored.status.state.value, stored.metadata["note"])
    front = Front()
    await front.save(task)
    print((await front.get(task.id)).status.state.value, await front.delete(task.id))


asyncio.run(main())
