"""Making clients that reach the same agents as on 0.3, and closing them."""

import copy
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

import httpx
from a2a.client import (
    A2ACardResolver,
    AgentCardResolutionError,
    BaseClient,
    Client,
    ClientCallInterceptor,
    ClientConfig,
    ClientFactory,
)
from a2a.types import (
    AgentCard,
    GetTaskPushNotificationConfigRequest,
    InternalError,
    ListTaskPushNotificationConfigsRequest,
    TaskPushNotificationConfig,
)

from a2a_migrate.runtime.client_events import Consumer
from a2a_migrate.runtime.client_interceptors import EventConsumers, RequestedExtensions


def reachable(card: AgentCard) -> AgentCard:
    """The card, or a copy that says 0.3 where it said 0.2: 0.3 clients ignored the version, and 1.x refuses it."""
    older = ("0.0", "0.1", "0.2")
    if type(card) is AgentCard and any(one.protocol_version.startswith(older) for one in card.supported_interfaces):
        card = copy.deepcopy(card)
        for interface in card.supported_interfaces:
            if interface.protocol_version.startswith(older):
                interface.protocol_version = "0.3"
    return card


def speaking(version: str, card: AgentCard) -> AgentCard:
    """The card, with the protocol version to use at its addresses. Only "0.3" reaches agents that have not migrated."""
    for interface in card.supported_interfaces:
        interface.protocol_version = version
    return card


def checked_card(card: AgentCard) -> AgentCard:
    """Refuse a card that names no address: 1.x reads any JSON object as a card."""
    if type(card) is AgentCard and not card.supported_interfaces:
        raise AgentCardResolutionError("Failed to validate agent card structure: it has no URL")
    return card


class ConsumingFactory(ClientFactory):
    """A factory whose clients hand each event to these consumers."""

    def __init__(self, config: ClientConfig, consumers: Sequence[Consumer] | None = None) -> None:
        super().__init__(config)
        self._consumers = consumers

    def create(self, card: AgentCard, interceptors: list[ClientCallInterceptor] | None = None) -> Client:
        return super().create(card, [*(interceptors or ()), EventConsumers(self._consumers)])


async def connect_client(
    agent: str | AgentCard,
    client_config: ClientConfig | None = None,
    consumers: Sequence[Consumer] | None = None,
    interceptors: Sequence[ClientCallInterceptor] | None = None,
    relative_card_path: str | None = None,
    resolver_http_kwargs: dict[str, Any] | None = None,
    extra_transports: Mapping[str, Any] | None = None,
    extensions: Sequence[str] | None = None,
    signature_verifier: Callable[[AgentCard], None] | None = None,
) -> Client:
    """A client for a card, or for the agent whose card is at a URL."""
    config = client_config or ClientConfig()
    if isinstance(agent, str):
        async with AsyncExitStack() as stack:
            resolver = A2ACardResolver(
                config.httpx_client or await stack.enter_async_context(httpx.AsyncClient()), agent
            )
            agent = checked_card(
                await resolver.get_agent_card(relative_card_path, resolver_http_kwargs, signature_verifier)
            )
    factory = ConsumingFactory(config, consumers) if consumers else ClientFactory(config)
    for label, producer in (extra_transports or {}).items():
        factory.register(label, producer)
    return factory.create(reachable(agent), [RequestedExtensions(extensions), *(interceptors or ())])


async def _close_http(client: Any) -> None:
    if issubclass(type(client), BaseClient) and (http := getattr(client._transport, "httpx_client", None)):
        await http.aclose()


async def close_with_http(client: Any) -> None:
    """Close a client and the httpx client that it was given, which 1.x leaves open."""
    await client.close()
    await _close_http(client)


@asynccontextmanager
async def closing_http(client: Any) -> AsyncIterator[Any]:
    """`async with client`, which on leaving also closes the httpx client that it was given."""
    try:
        async with client as entered:
            yield entered
    finally:
        await _close_http(client)


async def get_push_config(
    client: Client, request: GetTaskPushNotificationConfigRequest, **options: Any
) -> TaskPushNotificationConfig:
    """One of a task's push configs: the first, if the request names none."""
    if request.id:
        return await client.get_task_push_notification_config(request, **options)
    listing = ListTaskPushNotificationConfigsRequest(task_id=request.task_id)
    if configs := (await client.list_task_push_notification_configs(listing, **options)).configs:
        return configs[0]
    raise InternalError("Push notification config not found")
