"""A client's stream as 0.3 gave it: a message, or each update beside the task so far."""

from collections.abc import AsyncIterable, AsyncIterator
from typing import Any

from a2a.types import StreamResponse, Task

from a2a_migrate.runtime.builders import append_artifact_to_task


async def with_running_task(stream: AsyncIterable[Any]) -> AsyncIterator[Any]:
    task = Task()
    async for response in stream:
        if not isinstance(response, StreamResponse):
            yield response
        elif response.HasField("message"):
            yield response.message
        elif response.HasField("task"):
            task = response.task
            yield task, None
        else:
            update = getattr(response, response.WhichOneof("payload") or "")
            task.id, task.context_id = task.id or update.task_id, task.context_id or update.context_id
            if response.HasField("artifact_update"):
                append_artifact_to_task(task, update)
            else:
                if update.status.HasField("message"):
                    task.history.append(update.status.message)
                task.status.CopyFrom(update.status)
            yield task, update
