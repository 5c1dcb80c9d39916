"""Values that arrive through callbacks, stand-ins for methods, typed dictionaries and classes held in variables."""

import asyncio
from collections.abc import Callable
from typing import Any, TypedDict
from unittest.mock import AsyncMock

import a2a.types
from a2a.server.events import EventQueue
from a2a.types import Message, Part, Role, Task, TaskState, TaskStatus, TaskStatusUpdateEvent, TextPart

Listener = Callable[[Task | Message], None]


class Feed:
    def __init__(self, listener: Listener | None = None):
        self.listener = listener

    def publish(self, task: Task, once: Callable[[TaskStatus], None] | None):
        if self.listener:
            self.listener(task)
        if once:
            once(task.status)


class Row(TypedDict):
    state: TaskState
    note: str


def is_done(row: Row):
    return row["state"] == "completed", row.get("state") in ("working", "failed"), row["note"] == "completed"


def load(name, fields):
    cls: type[Any] = getattr(a2a.types, name)
    return cls(**fields)


def count_parts(holder):
    parts = getattr(holder, "parts", None)
    return len(parts) if isinstance(parts, (list, tuple)) else -1


async def announce(queue: EventQueue):
    status = TaskStatus(state=TaskState.completed)
    await queue.enqueue_event(TaskStatusUpdateEvent(task_id="t", context_id="c", status=status, final=True))


def record():
    seen, heard = [], []

    async def listen(update):
        heard.append(update.kind)

    queue = AsyncMock()
    queue.enqueue_event = AsyncMock(side_effect=seen.append)
    asyncio.run(announce(queue))
    queue.enqueue_event.side_effect = listen
    asyncio.run(announce(queue))
    print(seen[-1].final, heard)


task = Task(id="t", context_id="c", status=TaskStatus(state=TaskState.working))
Feed(lambda e: print(e.kind)).publish(task, lambda s: print(s.message is None))
print(is_done({"state": task.status.state, "note": ""}), is_done({"state": "completed", "note": "completed"}))
print(load("Task", {"id": "t", "contextId": "c", "kind": "task", "status": {"state": "failed"}}).id)
message = Message(message_id="m", role=getattr(Role, "USER", None) or getattr(Role, "user", None), parts=[Part(root=TextPart(text="a"))])
print(message.role.value, list(map(count_parts, eval("[message, None]"))))
record()
