"""A client's stream as 0.3 gave it: a message, or each update beside the task so far."""

from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable
from typing import Any

from a2a.client import BaseClient
from a2a.types import (
    AgentCard,
    Message,
    SendMessageRequest,
    SendMessageResponse,
    StreamResponse,
    SubscribeToTaskRequest,
    Task,
    TaskArtifactUpdateEvent,
    TaskStatusUpdateEvent,
)

from a2a_migrate.runtime.builders import append_artifact_to_task
from a2a_migrate.runtime.client_errors import ClientStateError
from a2a_migrate.runtime.client_http import call_context
from a2a_migrate.runtime.values import json_ready

UpdateEvent = TaskStatusUpdateEvent | TaskArtifactUpdateEvent | None
ClientEvent = tuple[Task, UpdateEvent]
Consumer = Callable[[ClientEvent | Message, AgentCard], Awaitable[Any]]


def payload_of(response: StreamResponse | SendMessageResponse) -> Any:
    """The task, message or update that a response holds."""
    return getattr(response, response.WhichOneof("payload") or "")


def next_event(task: Task, payload: Any) -> Any:
    """Bring the task up to date with what a stream sent, and give the event as 0.3 did."""
    if isinstance(payload, Message):
        return payload
    if isinstance(payload, Task):
        task.CopyFrom(payload)
        return task, None
    task.id, task.context_id = task.id or payload.task_id, task.context_id or payload.context_id
    if isinstance(payload, TaskArtifactUpdateEvent):
        append_artifact_to_task(task, payload)
        return task, payload
    if payload.status.HasField("message"):
        task.history.append(payload.status.message)
    if payload.metadata:
        task.metadata.MergeFrom(payload.metadata)
    task.ClearField("status")  # A status that was read earlier keeps its value.
    task.status.CopyFrom(payload.status)
    return task, payload


async def with_running_task(stream: AsyncIterable[Any]) -> AsyncIterator[Any]:
    """Each event as a `Message` or as `(task so far, update or None)`: 1.x no longer adds the updates up."""
    task = Task()
    async for item in stream:
        yield next_event(task, payload_of(item)) if isinstance(item, StreamResponse) else item


def stream_message(client: Any, /, *args: Any, **kwargs: Any) -> Any:
    """`client.send_message` with the arguments and events of 0.3. Only the SDK's own client needs them converted."""
    if not issubclass(type(client), BaseClient) or hasattr(client.send_message, "assert_called"):
        return client.send_message(*args, **kwargs)
    request = SendMessageRequest(
        message=args[0] if args else kwargs["request"],
        configuration=kwargs.get("configuration"),
        metadata=json_ready(kwargs.get("request_metadata")),
    )
    context = call_context(kwargs.get("context"), kwargs.get("extensions"))
    return with_running_task(client.send_message(request, context=context))


async def updates_only(stream: AsyncIterable[StreamResponse], protocol_version: str) -> AsyncIterator[StreamResponse]:
    """A subscription without the task with which 1.0 begins it."""
    is_first = not protocol_version.startswith("0.")
    async for response in stream:
        if not (is_first and response.HasField("task")):
            yield response
        is_first = False


def stream_updates(client: Any, request: Any, **options: Any) -> Any:
    """`client.resubscribe` with the arguments and events of 0.3. Only the SDK's own client needs them converted."""
    if not issubclass(type(client), BaseClient):
        return client.resubscribe(request, **options)
    stream = client.subscribe(SubscribeToTaskRequest(id=request.id), context=call_context(**options))
    return with_running_task(updates_only(stream, client._interface.protocol_version))


class TaskTracker:
    """Adds the events of one stream up to a task."""

    def __init__(self) -> None:
        self._task = Task()

    def get_task(self) -> Task | None:
        return self._task if self._task.id else None

    def get_task_or_raise(self) -> Task:
        if not self._task.id:
            raise ClientStateError("no current Task")
        return self._task

    async def save_task_event(self, event: Any) -> Task:
        next_event(self._task, event)
        return self._task

    async def process(self, event: Any) -> Any:
        next_event(self._task, event)
        return event
