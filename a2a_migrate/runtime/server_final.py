"""`final`, for the status updates whose state does not tell whether the stream ends with them."""

import asyncio
import copy
from collections.abc import AsyncGenerator
from types import SimpleNamespace
from typing import Any

from a2a.server.events import EventConsumer
from a2a.server.events.event_queue import QueueShutDown  # type: ignore[attr-defined]
from a2a.server.tasks import ResultAggregator, TaskUpdater
from a2a.types import Message, Task, TaskStatusUpdateEvent

from a2a_migrate.runtime.final_marks import mark_final
from a2a_migrate.runtime.kinds import is_final


def with_final(target: Any, final: Any) -> Any:
    """This status event, or an updater that sends such events, with `final` as given. `is_final` reads it."""
    if issubclass(type(target), TaskStatusUpdateEvent) and is_final(target) != bool(final):
        mark_final(target, bool(final))
    if not issubclass(type(target), TaskUpdater):
        return target

    async def enqueue_event(event: TaskStatusUpdateEvent) -> None:
        target._terminal_state_reached = marking._terminal_state_reached
        await target.event_queue.enqueue_event(with_final(event, final or marking._terminal_state_reached))

    marking = copy.copy(target)
    marking.event_queue = SimpleNamespace(enqueue_event=enqueue_event)
    return marking


def _ends_stream(event: Any) -> bool:
    if isinstance(event, Task) and not event.status.state:
        return True
    return is_final(event) if isinstance(event, Task | TaskStatusUpdateEvent) else isinstance(event, Message)


class CompatEventConsumer(EventConsumer):
    """Reads a queue until an event is final. `EventConsumer` goes by the state alone."""

    async def consume_all(self) -> AsyncGenerator[Any, None]:
        while not self._exception:
            try:
                event = await asyncio.wait_for(self.queue.dequeue_event(), self._timeout)
            except asyncio.TimeoutError:
                continue  # The executor may have failed meanwhile.
            except QueueShutDown:
                return
            self.queue.task_done()
            if _ends_stream(event):
                await self.queue.close(immediate=True)
                yield event
                return
            yield event
        raise self._exception


def _honouring_final(consumer: Any) -> Any:
    if type(consumer) is not EventConsumer:
        return consumer
    honouring = CompatEventConsumer(consumer.queue)
    honouring.__dict__ = consumer.__dict__  # Shared, as the handler reports the executor's failure to the original.
    return honouring


class CompatResultAggregator(ResultAggregator):
    """Honours `final`. A send notifies when it returns and for each later event, where 1.x does for every event."""

    def consume_and_emit(self, consumer: Any) -> Any:
        return super().consume_and_emit(_honouring_final(consumer))

    async def consume_all(self, consumer: Any) -> Any:
        return await super().consume_all(_honouring_final(consumer))

    async def consume_and_break_on_interrupt(
        self, consumer: Any, blocking: bool = True, event_callback: Any = None
    ) -> Any:
        outcome = None

        async def notify_afterwards(event: Any) -> None:
            if outcome and event_callback:
                await event_callback(event)

        outcome = await super().consume_and_break_on_interrupt(_honouring_final(consumer), blocking, notify_afterwards)
        return outcome
