"""Clients on which each call chooses whether to stream; on 1.x the client's configuration does."""

import copy
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Any
from uuid import uuid4

import httpx
from a2a.client import A2ACardResolver, Client, ClientCallContext, ClientCallInterceptor, ClientConfig, ClientFactory
from a2a.types import (
    AgentCard,
    CancelTaskRequest,
    GetExtendedAgentCardRequest,
    GetTaskPushNotificationConfigRequest,
    GetTaskRequest,
    SendMessageRequest,
    SubscribeToTaskRequest,
    Task,
    TaskPushNotificationConfig,
)
from a2a.utils.errors import A2AError

from a2a_migrate.runtime.client_envelopes import RpcFailure, RpcResponse, RpcSuccess
from a2a_migrate.runtime.client_errors import agent_error, as_coded, is_rpc_error
from a2a_migrate.runtime.client_events import payload_of, updates_only
from a2a_migrate.runtime.client_factories import get_push_config
from a2a_migrate.runtime.client_http import call_context, scoped_http
from a2a_migrate.runtime.client_interceptors import RequestedExtensions


class AgentConnection:
    """Calls one address, and gives bare tasks, messages and updates.

    A card says which protocol to speak. Without one it is `protocol_version`, where "0.3" also reaches agents that have
    not migrated.
    """

    def __init__(
        self,
        httpx_client: httpx.AsyncClient,
        agent_card: AgentCard | None = None,
        url: str | None = None,
        interceptors: list[ClientCallInterceptor] | None = None,
        extensions: Sequence[str] | None = None,
        *,
        binding: str = "JSONRPC",
        protocol_version: str = "0.3",
    ) -> None:
        interfaces = list(agent_card.supported_interfaces) if agent_card else []
        if not url and not interfaces:
            raise ValueError("Must provide either agent_card or url")
        self.httpx_client, self.agent_card, self.url = httpx_client, agent_card, url or interfaces[0].url
        self.interceptors, self.extensions, self._binding = interceptors or [], extensions, binding
        if interfaces:
            protocol_version = "0.3" if all(one.protocol_version.startswith("0.") for one in interfaces) else "1.0"
        self._version = protocol_version

    def _client(self, *, streaming: bool = False) -> Client:
        card = copy.deepcopy(self.agent_card) or AgentCard()
        card.capabilities.streaming |= streaming
        del card.supported_interfaces[:]
        card.supported_interfaces.add(url=self.url, protocol_binding=self._binding, protocol_version=self._version)
        config = ClientConfig(streaming=streaming, supported_protocol_bindings=[self._binding], **self._connection())
        return ClientFactory(config).create(card, self.interceptors)

    def _connection(self) -> dict[str, Any]:
        return {"httpx_client": scoped_http(self.httpx_client, self.extensions)}

    async def send_message(self, request: SendMessageRequest, **options: Any) -> Any:
        [response] = [one async for one in self._client().send_message(request, context=call_context(**options))]
        return payload_of(response)

    async def send_message_streaming(self, request: SendMessageRequest, **options: Any) -> AsyncIterator[Any]:
        async for response in self._client(streaming=True).send_message(request, context=call_context(**options)):
            yield payload_of(response)

    async def resubscribe(self, request: Any, **options: Any) -> AsyncIterator[Any]:
        request = SubscribeToTaskRequest(id=request.id)
        stream = self._client(streaming=True).subscribe(request, context=call_context(**options))
        async for response in updates_only(stream, self._version):
            yield payload_of(response)

    async def get_task(self, request: GetTaskRequest, **options: Any) -> Task:
        return await self._client().get_task(request, context=call_context(**options))

    async def cancel_task(self, request: CancelTaskRequest, **options: Any) -> Task:
        return await self._client().cancel_task(request, context=call_context(**options))

    async def set_task_callback(
        self, request: TaskPushNotificationConfig, **options: Any
    ) -> TaskPushNotificationConfig:
        return await self._client().create_task_push_notification_config(request, context=call_context(**options))

    async def get_task_callback(self, request: Any, **options: Any) -> TaskPushNotificationConfig:
        if isinstance(request, CancelTaskRequest):  # 0.3 had one class for any request that only names a task.
            request = GetTaskPushNotificationConfigRequest(task_id=request.id)
        return await get_push_config(self._client(), request, context=call_context(**options))

    async def get_card(
        self, signature_verifier: Callable[[AgentCard], None] | None = None, **options: Any
    ) -> AgentCard:
        context = call_context(**options)
        if not self.agent_card:
            http_kwargs = {"headers": context and context.service_parameters}
            self.agent_card = await A2ACardResolver(self.httpx_client, self.url).get_agent_card(
                http_kwargs=http_kwargs, signature_verifier=signature_verifier
            )
        if self.agent_card.capabilities.extended_agent_card:
            self.agent_card = await self._client().get_extended_agent_card(
                GetExtendedAgentCardRequest(), context=context, signature_verifier=signature_verifier
            )
        return self.agent_card

    async def close(self) -> None:
        await self.httpx_client.aclose()


class GrpcConnection(AgentConnection):
    """The same over a gRPC channel."""

    def __init__(
        self,
        channel: Any,
        agent_card: AgentCard | None,
        extensions: Sequence[str] | None = None,
        *,
        protocol_version: str = "0.3",
    ) -> None:
        interceptors: Any = [RequestedExtensions(extensions)]
        super().__init__(
            channel, agent_card, "channel", interceptors, binding="GRPC", protocol_version=protocol_version
        )
        self.channel = channel

    def _connection(self) -> dict[str, Any]:
        return {"grpc_channel_factory": lambda _url: self.channel}

    async def close(self) -> None:
        await self.channel.close()


class JsonRpcClient:
    """An `AgentConnection` whose calls give an `RpcSuccess`, or an `RpcFailure` in place of raising the agent's error.

    Each method takes a 1.x request, or an `RpcRequest` whose id the response repeats, and `http_kwargs` or `context`.
    """

    def __init__(self, httpx_client: httpx.AsyncClient, *args: Any, **kwargs: Any) -> None:
        self._transport = AgentConnection(httpx_client, *args, **kwargs)

    @classmethod
    async def get_client_from_agent_card_url(
        cls, httpx_client: httpx.AsyncClient, base_url: str, agent_card_path: str | None = None, http_kwargs: Any = None
    ) -> "JsonRpcClient":
        resolver = A2ACardResolver(httpx_client, base_url)
        return cls(httpx_client, await resolver.get_agent_card(agent_card_path, http_kwargs))

    async def send_message(self, request: Any, **options: Any) -> RpcResponse:
        return await self._answer(self._transport.send_message, request, options)

    def send_message_streaming(self, request: Any, **options: Any) -> AsyncIterator[RpcSuccess]:
        return self._answers(self._transport.send_message_streaming, request, options)

    def resubscribe(self, request: Any, **options: Any) -> AsyncIterator[RpcSuccess]:
        return self._answers(self._transport.resubscribe, request, options)

    async def get_task(self, request: Any, **options: Any) -> RpcResponse:
        return await self._answer(self._transport.get_task, request, options)

    async def cancel_task(self, request: Any, **options: Any) -> RpcResponse:
        return await self._answer(self._transport.cancel_task, request, options)

    async def set_task_callback(self, request: Any, **options: Any) -> RpcResponse:
        return await self._answer(self._transport.set_task_callback, request, options)

    async def get_task_callback(self, request: Any, **options: Any) -> RpcResponse:
        return await self._answer(self._transport.get_task_callback, request, options)

    async def get_card(self, **options: Any) -> AgentCard:
        return await self._transport.get_card(context=self._context(**options))

    async def _answer(self, call: Callable[..., Awaitable[Any]], request: Any, options: Any) -> RpcResponse:
        request_id, params = self._opened(request)
        try:
            return RpcSuccess(id=request_id, result=await call(params, context=self._context(**options)))
        except A2AError as error:
            if not is_rpc_error(error):
                raise
            return RpcFailure(error=as_coded(agent_error(error)))

    async def _answers(self, call: Callable[..., Any], request: Any, options: Any) -> AsyncIterator[RpcSuccess]:
        request_id, params = self._opened(request)
        async for result in call(params, context=self._context(**options)):
            yield RpcSuccess(id=request_id, result=result)

    @staticmethod
    def _opened(request: Any) -> tuple[Any, Any]:
        return (request.id, request.params) if hasattr(request, "params") else (str(uuid4()), request)

    @staticmethod
    def _context(http_kwargs: Any = None, context: ClientCallContext | None = None) -> ClientCallContext | None:
        return context or (ClientCallContext(state={"http_kwargs": http_kwargs}) if http_kwargs else None)
