"""What executors read from their context and their queue on 0.3."""

import asyncio
from typing import Any

from a2a.server.agent_execution import RequestContext
from a2a.server.events import EventQueueLegacy
from a2a.server.events.event_queue import QueueShutDown  # type: ignore[attr-defined]
from a2a.server.tasks import InMemoryTaskStore

from a2a_migrate.runtime.values import whole_numbers


def request_metadata(context: Any) -> Any:
    """The request's metadata as one dictionary with its integers. `context.metadata` is a new copy on each read."""
    if not issubclass(type(context), RequestContext):
        return context.metadata
    if "_plain_metadata" not in vars(context):
        context._plain_metadata = whole_numbers(context.metadata)
    return context._plain_metadata


def request_configuration(context: Any) -> Any:
    """The request's configuration, or None if it has none. `context.configuration` is then an empty message."""
    is_real = issubclass(type(context), RequestContext) and context._params
    return None if is_real and not context._params.HasField("configuration") else context.configuration


def activated_extensions(call_context: Any) -> set[str]:
    """The extensions that this call has activated. The applications in this file name them in a response header."""
    activated: set[str] = call_context.state.setdefault("activated_extensions", set())
    return activated


async def dequeue_event(queue: Any, no_wait: bool = False) -> Any:
    """The next event. Raises `asyncio.QueueEmpty` if the queue is closed, or is empty and we are not to wait."""
    is_real = issubclass(type(queue), EventQueueLegacy)
    if no_wait and is_real and queue.queue.empty():
        raise asyncio.QueueEmpty
    try:
        return await queue.dequeue_event()
    except QueueShutDown as error:
        raise asyncio.QueueEmpty("Queue is closed.") from error


def stored_tasks(store: InMemoryTaskStore) -> dict[str, Any]:
    """The store's tasks by id: its own dictionary while callers are anonymous, and else a copy of all owners'."""
    if isinstance(own := getattr(store, "tasks", None), dict):
        return own
    by_owner = store._impl.tasks
    anonymous = by_owner.setdefault("", {})
    return anonymous if len(by_owner) == 1 else {key: task for one in by_owner.values() for key, task in one.items()}
