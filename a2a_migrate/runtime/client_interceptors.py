"""Interceptors and consumers as 0.3 called them, on the `before` and `after` of 1.x."""

import copy
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from a2a.client import ClientCallContext, ClientCallInterceptor
from a2a.client.interceptors import AfterArgs, BeforeArgs
from a2a.types import AgentCard, SendMessageResponse, StreamResponse, Task

from a2a_migrate.runtime.client_events import Consumer, next_event, payload_of
from a2a_migrate.runtime.client_http import call_context, with_http_options
from a2a_migrate.runtime.conversion import as_v03, from_v03


class _AddedContext(ClientCallContext):
    """Carries the headers of a call that was given no context."""


class PayloadInterceptor(ClientCallInterceptor):
    """An interceptor that sees each request as 0.3 JSON, and may change it, its headers and its timeout."""

    @abstractmethod
    async def intercept(
        self,
        method_name: str,
        request_payload: dict[str, Any],
        http_kwargs: dict[str, Any],
        agent_card: AgentCard | None,
        context: ClientCallContext | None,
    ) -> tuple[dict[str, Any], dict[str, Any]]: ...

    async def before(self, args: BeforeArgs) -> None:
        method = {
            "send_message": "message/send",
            "send_message_streaming": "message/stream",
            "get_task": "tasks/get",
            "cancel_task": "tasks/cancel",
            "subscribe": "tasks/resubscribe",
            "create_task_push_notification_config": "tasks/pushNotificationConfig/set",
            "get_task_push_notification_config": "tasks/pushNotificationConfig/get",
            "list_task_push_notification_configs": "tasks/pushNotificationConfig/list",
            "delete_task_push_notification_config": "tasks/pushNotificationConfig/delete",
            "get_extended_agent_card": "agent/getAuthenticatedExtendedCard",
        }.get(args.method, args.method)
        payload: dict[str, Any] = {"id": str(uuid4()), "jsonrpc": "2.0", "method": method}
        if method.startswith(("message/", "tasks/")):
            payload["params"] = as_v03(args.input).model_dump(mode="json", exclude_none=True)
        elif args.method == "get_extended_agent_card" and not args.agent_card.capabilities.extended_agent_card:
            return  # Nothing is sent.
        context = args.context or _AddedContext()
        headers = dict(context.service_parameters or {})
        if "A2A-Extensions" in headers:
            headers["X-A2A-Extensions"] = headers.pop("A2A-Extensions")
        options: dict[str, Any] = {"headers": headers} if headers else {}
        options |= {} if context.timeout is None else {"timeout": context.timeout}
        given = None if isinstance(context, _AddedContext) else context
        changed, options = await self.intercept(method, copy.deepcopy(payload), options, args.agent_card, given)
        if changed.get("params") != payload.get("params"):
            args.input = from_v03(type(args.input), changed["params"])
        args.context = with_http_options(context.model_copy(update={"service_parameters": None}), options)

    async def after(self, args: AfterArgs) -> None:
        pass


async def intercept_with(
    interceptor: ClientCallInterceptor,
    method_name: str,
    request_payload: dict[str, Any],
    http_kwargs: dict[str, Any],
    agent_card: AgentCard | None,
    context: ClientCallContext | None,
) -> Any:
    """`intercept` for any interceptor; one written for 1.x adds its headers to the httpx options."""
    if hasattr(interceptor, "intercept"):
        return await interceptor.intercept(method_name, request_payload, http_kwargs, agent_card, context)
    args = BeforeArgs(None, method_name, agent_card or AgentCard(), context and context.model_copy(deep=True))
    await interceptor.before(args)
    if args.context and args.context.service_parameters:
        http_kwargs["headers"] = {**http_kwargs.get("headers", {}), **args.context.service_parameters}
    return request_payload, http_kwargs


class EventConsumers(ClientCallInterceptor):
    """Hands each event of a stream to the consumers, before the caller sees it."""

    def __init__(self, consumers: Sequence[Consumer] | None) -> None:
        self._consumers = consumers or ()

    async def before(self, args: BeforeArgs) -> None:
        context = args.context or _AddedContext()
        args.context = context.model_copy(update={"state": {**context.state, self._key: Task()}})

    async def after(self, args: AfterArgs) -> None:
        if args.context and isinstance(args.result, StreamResponse | SendMessageResponse):
            event = next_event(args.context.state[self._key], payload_of(args.result))
            for consumer in self._consumers:
                await consumer(event, args.agent_card)

    @property
    def _key(self) -> str:
        return f"running task {id(self)}"


class RequestedExtensions(ClientCallInterceptor):
    """Asks for these extensions on each call that names none of its own."""

    def __init__(self, extensions: Sequence[str] | None) -> None:
        self._extensions = extensions

    async def before(self, args: BeforeArgs) -> None:
        context = args.context or _AddedContext()
        if self._extensions and "A2A-Extensions" not in (context.service_parameters or {}):
            args.context = call_context(context, self._extensions)

    async def after(self, args: AfterArgs) -> None:
        pass
