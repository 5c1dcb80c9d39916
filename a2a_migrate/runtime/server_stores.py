"""The in-memory task store, for code that looks inside it."""

import asyncio
from typing import Any

from a2a.server.context import ServerCallContext
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import Task, UnsupportedOperationError


class CompatTaskStore(InMemoryTaskStore):
    """Keeps the tasks of all callers in `tasks`, behind `lock`, for subclasses that use those."""

    def __init__(self) -> None:
        self.tasks: dict[str, Task] = {}
        self.lock = asyncio.Lock()

    async def save(self, task: Task, context: ServerCallContext | None = None) -> None:
        async with self.lock:
            self.tasks[task.id] = task

    async def get(self, task_id: str, context: ServerCallContext | None = None) -> Task | None:
        async with self.lock:
            return self.tasks.get(task_id)

    async def delete(self, task_id: str, context: ServerCallContext | None = None) -> None:
        async with self.lock:
            self.tasks.pop(task_id, None)

    async def list(self, params: Any, context: ServerCallContext) -> Any:
        raise UnsupportedOperationError("This store cannot list tasks")
