import asyncio
from unittest import TestCase
from unittest.mock import AsyncMock, MagicMock, call, patch

from a2a.server.events import EventQueue
from a2a.server.tasks import TaskStore, TaskUpdater
from a2a.types import DataPart, Part, Task, TaskState, TaskStatus, TextPart
from a2a.utils import new_agent_text_message

check = TestCase()


async def work(updater: TaskUpdater):
    await updater.update_status(TaskState.working, final=False)
    await updater.add_artifact([Part(root=TextPart(text="result"))], name="answer")
    await updater.update_status(TaskState.input_required, new_agent_text_message("More?", "c1", "t1"), True)


async def finish(queue: EventQueue, store: TaskStore, cache):
    await TaskUpdater(queue, "t1", "c1").complete()
    await store.save(Task(id="t1", context_id="c1", status=TaskStatus(state=TaskState.completed)))
    await store.get("t1")
    await cache.get("t1")
    await queue.close()


updater = AsyncMock()
asyncio.run(work(updater))
updater.update_status.assert_any_await(TaskState.working, final=False)
updater.update_status.assert_has_awaits([call(TaskState.working, final=False)])
first, last = updater.update_status.await_args_list
print(updater.update_status.call_args_list[0].kwargs["final"])
args, kwargs = updater.update_status.call_args
print(args[0].value, args[1].parts[0].root.text, args[2])
parts = updater.add_artifact.call_args[0][0]
check.assertIsInstance(parts[0].root, TextPart)
check.assertNotIsInstance(parts[0].root, DataPart, "only text")

queue, mock_store, cache = AsyncMock(spec=EventQueue), AsyncMock(spec=TaskStore), AsyncMock()
asyncio.run(finish(queue, mock_store, cache))
queue.close.assert_awaited_once()
mock_store.get.assert_awaited_once_with("t1")
cache.get.assert_awaited_once_with("t1")
events = [recorded.args[0] for recorded in queue.enqueue_event.call_args_list]
print([(event.kind, event.final, event.status.message is None) for event in events])
print(mock_store.save.call_args.args[0].status.state.value)


class FakeUpdater:
    def __init__(self):
        self.finals = []

    async def update_status(self, state, message=None, final=False):
        """Remember whether the stream would end."""
        self.finals.append(final)

    async def add_artifact(self, parts, name):
        pass


fake = FakeUpdater()
asyncio.run(work(fake))
print(fake.finals)

with patch.object(TaskUpdater, "complete", AsyncMock()) as complete:
    asyncio.run(finish(AsyncMock(), AsyncMock(), AsyncMock()))
print(complete.await_count)
