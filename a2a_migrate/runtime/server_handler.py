"""Request handlers that behave as the one of 0.3 did."""

import asyncio
import inspect
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager
from typing import Any
from weakref import WeakValueDictionary

from a2a.compat.v0_3 import types as v03
from a2a.server.agent_execution import AgentExecutor, RequestContextBuilder
from a2a.server.context import ServerCallContext
from a2a.server.events import QueueManager
from a2a.server.request_handlers import DefaultRequestHandler, LegacyRequestHandler
from a2a.server.tasks import (
    PushNotificationConfigStore,
    PushNotificationSender,
    ResultAggregator,
    TaskManager,
    TaskStore,
)
from a2a.types import (
    InternalError,
    InvalidParamsError,
    ListTaskPushNotificationConfigsRequest,
    Message,
    PushNotificationNotSupportedError,
    SendMessageRequest,
    Task,
    TaskArtifactUpdateEvent,
    TaskNotCancelableError,
    TaskNotFoundError,
    TaskPushNotificationConfig,
    UnsupportedOperationError,
)

from a2a_migrate.runtime.server_agent import caller_speaks_v1, check_listing, permissive_card
from a2a_migrate.runtime.server_final import CompatResultAggregator


@contextmanager
def _v03_errors() -> Iterator[None]:
    """Give the handler's own refusals the classes and the wording that they had on 0.3."""
    try:
        yield
    except (TaskNotCancelableError, UnsupportedOperationError) as error:
        text, _, state = error.message.partition("TASK_STATE_")
        if not state:
            raise
        if isinstance(error, TaskNotCancelableError):
            raise TaskNotCancelableError(f"{text}{v03.TaskState[state.lower()]}") from error
        raise InvalidParamsError(text + state.lower()) from error
    except PushNotificationNotSupportedError as error:
        raise UnsupportedOperationError from error


class _TolerantTaskManager(TaskManager):
    """A chunk that appends to an unknown artifact is streamed but not stored, where 1.x fails the request."""

    async def save_task_event(self, event: Any) -> Task | None:
        if isinstance(event, TaskArtifactUpdateEvent) and event.append:
            task = await self.ensure_task(event)
            if all(known.artifact_id != event.artifact.artifact_id for known in task.artifacts):
                return task
        await super().save_task_event(event)
        return self._current_task

    async def _save_task(self, task: Task) -> None:
        """An update changes the task itself, which the executor may hold, where 1.x changes a copy."""
        if self._current_task and self._current_task is not task and not isinstance(self._pending_event, Task):
            self._current_task.CopyFrom(task)
            task = self._current_task
        await super()._save_task(task)


def _sending(method: Any, params: Any) -> Any:
    """The SDK's method, without its check of required fields for a message with no parts or id: 0.3 took those."""
    message = params.message
    return inspect.unwrap(method) if message.role and not (message.parts and message.message_id) else method


class CompatRequestHandler(LegacyRequestHandler):
    """The 0.3 engine with its 0.3 constructor, errors and tolerance. Its push sender is given the whole task."""

    def __init__(
        self,
        agent_executor: AgentExecutor,
        task_store: TaskStore,
        queue_manager: QueueManager | None = None,
        push_config_store: PushNotificationConfigStore | None = None,
        push_sender: PushNotificationSender | None = None,
        request_context_builder: RequestContextBuilder | None = None,
    ) -> None:
        optional = queue_manager, push_config_store, push_sender, request_context_builder
        super().__init__(agent_executor, task_store, permissive_card(), *optional)
        self._task_managers: WeakValueDictionary[str, TaskManager] = WeakValueDictionary()

    async def on_list_tasks(self, params: Any, context: ServerCallContext) -> Any:
        check_listing()
        return await super().on_list_tasks(params, context)

    async def on_get_task(self, params: Any, context: ServerCallContext | None = None) -> Any:
        return await super().on_get_task(params, context or ServerCallContext())

    async def on_message_send(self, params: SendMessageRequest, context: ServerCallContext | None = None) -> Any:
        context = context or ServerCallContext()
        result = await _sending(LegacyRequestHandler.on_message_send, params)(self, params, context)
        if isinstance(result, Task) and self._push_sender:
            await super()._send_push_notification_if_needed(
                result.id, await self.task_store.get(result.id, context) or result
            )
        return result

    def on_message_send_stream(self, params: SendMessageRequest, context: ServerCallContext | None = None) -> Any:
        return _sending(LegacyRequestHandler.on_message_send_stream, params)(
            self, params, context or ServerCallContext()
        )

    async def on_cancel_task(self, params: Any, context: ServerCallContext | None = None) -> Any:
        with _v03_errors():
            return await super().on_cancel_task(params, context or ServerCallContext())

    async def on_subscribe_to_task(self, params: Any, context: ServerCallContext) -> AsyncGenerator[Any, None]:
        with _v03_errors():
            async with aclosing(super().on_subscribe_to_task(params, context)) as events:
                if not caller_speaks_v1.get():
                    await anext(events)  # Only 1.0 starts with the task as it stands.
                async for event in events:
                    yield event

    async def on_create_task_push_notification_config(
        self, params: TaskPushNotificationConfig, context: ServerCallContext
    ) -> Any:
        with _v03_errors():
            stored = await super().on_create_task_push_notification_config(params, context)
        self._note_subscriber(params.task_id, params.url)
        return stored

    async def on_get_task_push_notification_config(self, params: Any, context: ServerCallContext) -> Any:
        """The task's first config stands in for one that is not named, or not there."""
        listing = ListTaskPushNotificationConfigsRequest(task_id=params.task_id)
        with _v03_errors():
            configs = (await super().on_list_task_push_notification_configs(listing, context)).configs
        if not configs:
            raise InternalError("Push notification config not found")
        return next((config for config in configs if config.id == params.id), configs[0])

    async def on_list_task_push_notification_configs(self, params: Any, context: ServerCallContext) -> Any:
        with _v03_errors():
            return await super().on_list_task_push_notification_configs(params, context)

    async def on_delete_task_push_notification_config(self, params: Any, context: ServerCallContext) -> None:
        with _v03_errors():
            await super().on_delete_task_push_notification_config(params, context)

    async def _setup_message_execution(
        self, params: SendMessageRequest, context: ServerCallContext
    ) -> tuple[TaskManager, str, Any, ResultAggregator, asyncio.Task[None]]:
        with _v03_errors():
            strict, task_id, queue, _, producer = await super()._setup_message_execution(params, context)
        manager = _TolerantTaskManager(self.task_store, context, strict.task_id, strict.context_id, params.message)
        vars(manager).update(vars(strict))
        self._task_managers[task_id] = manager
        self._note_subscriber(task_id, params.configuration.task_push_notification_config.url)
        return manager, task_id, queue, CompatResultAggregator(manager), producer

    def _note_subscriber(self, task_id: str, url: str) -> None:
        subscribers = getattr(self._push_sender, "v1_subscribers", None)
        if url and subscribers is not None and caller_speaks_v1.get():
            subscribers.add((task_id, url))

    async def _send_push_notification_if_needed(self, task_id: str, event: Any) -> None:
        manager = self._task_managers.get(task_id)
        if self._push_sender and manager and not isinstance(event, Message) and (task := await manager.get_task()):
            await super()._send_push_notification_if_needed(task_id, task)


class NoCancelRequestHandler(DefaultRequestHandler):
    """For an executor whose `cancel` raises: `DefaultRequestHandler` would let any caller fail a task that way."""

    async def on_cancel_task(self, params: Any, context: ServerCallContext) -> Any:
        if not await self.task_store.get(params.id, context):
            raise TaskNotFoundError
        raise TaskNotCancelableError
