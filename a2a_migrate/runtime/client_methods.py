"""The methods of a client under their 0.3 names, for code that fakes, wraps or hands them on."""

from collections.abc import Sequence
from typing import Any

from a2a.client import BaseClient, ClientCallContext, ClientCallInterceptor
from a2a.types import GetExtendedAgentCardRequest, SendMessageRequest

from a2a_migrate.runtime.client_events import Consumer, stream_message, stream_updates
from a2a_migrate.runtime.client_factories import get_push_config
from a2a_migrate.runtime.client_http import call_context
from a2a_migrate.runtime.client_interceptors import EventConsumers


class V03Methods:
    """Passes each call on to the method of a 1.x client that took its place."""

    def __init__(self, client: BaseClient) -> None:
        self._client = client

    def __getattr__(self, name: str) -> Any:
        return getattr(self._client, name)

    def send_message(self, request: Any, **options: Any) -> Any:
        if isinstance(request, SendMessageRequest):
            return self._client.send_message(request, **options)
        return stream_message(self._client, request, **options)

    def resubscribe(self, request: Any, **options: Any) -> Any:
        return stream_updates(self._client, request, **options)

    async def get_card(
        self, *, context: ClientCallContext | None = None, extensions: Sequence[str] | None = None, **options: Any
    ) -> Any:
        request = GetExtendedAgentCardRequest()
        return await self._client.get_extended_agent_card(request, context=call_context(context, extensions), **options)

    async def set_task_callback(self, request: Any, **options: Any) -> Any:
        return await self._client.create_task_push_notification_config(request, context=call_context(**options))

    async def get_task_callback(self, request: Any, **options: Any) -> Any:
        return await get_push_config(self._client, request, context=call_context(**options))

    async def add_event_consumer(self, consumer: Consumer) -> None:
        await self._client.add_interceptor(EventConsumers([consumer]))

    async def add_request_middleware(self, middleware: ClientCallInterceptor) -> None:
        await self._client.add_interceptor(middleware)


def v03_methods(client: Any) -> Any:
    """An object with the methods of a 0.3 client. A test double has them already."""
    return V03Methods(client) if issubclass(type(client), BaseClient) else client


class ClientSpec(V03Methods, BaseClient):
    """The `spec` for a mock of a client, with the methods of both versions."""
