"""What every binding shares: the cards, and the checks in front of the request handler."""

import copy
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import aclosing, contextmanager
from contextvars import ContextVar
from typing import Any

from a2a.server.context import ServerCallContext
from a2a.types import (
    AgentCapabilities,
    AgentCard,
    AgentInterface,
    ExtendedAgentCardNotConfiguredError,
    PushNotificationNotSupportedError,
    UnsupportedOperationError,
)

from a2a_migrate.runtime.builders import maybe_await

# 1.0 adds ListTasks, which hands a caller every task of the same owner, and all anonymous callers are one owner.
# Turn this on once callers are authenticated and the task store keeps them apart.
ALLOW_LIST_TASKS = False

# Whether the call being served was made in 1.0.
caller_speaks_v1 = ContextVar("caller_speaks_v1", default=False)


def check_listing() -> None:
    if not ALLOW_LIST_TASKS:
        raise UnsupportedOperationError("Listing tasks is not enabled on this agent")


def permissive_card() -> AgentCard:
    """The card for a handler that is built before the real one. The application checks the real capabilities."""
    card = AgentCard(name="unserved", description="Allows every call", version="0")
    card.capabilities.CopyFrom(AgentCapabilities(streaming=True, push_notifications=True))
    card.supported_interfaces.add(url="unserved", protocol_binding="JSONRPC", protocol_version="1.0")
    card.skills.add(id="any", name="any", description="any", tags=["any"])
    card.default_input_modes.append("*/*")
    card.default_output_modes.append("*/*")
    return card


def with_v1_interfaces(card: AgentCard, *, keep_v03: bool) -> AgentCard:
    """A copy of the card that offers 1.0 at each of its addresses. A signed card cannot be changed."""
    if card.signatures:
        return card
    interfaces = list(card.supported_interfaces) if keep_v03 else []
    for interface in card.supported_interfaces:
        twin = AgentInterface()
        twin.CopyFrom(interface)
        if twin.protocol_version.startswith("0."):
            twin.protocol_version = "1.0"
        if twin not in interfaces:
            interfaces.append(twin)
    served = copy.deepcopy(card)
    served.ClearField("supported_interfaces")
    served.supported_interfaces.extend(interfaces)
    return served


class GuardedHandler:
    """Stands between the SDK's routes and a request handler, so that each call passes the agent's checks."""

    def __init__(self, agent: "ServedAgent", request_handler: Any) -> None:
        self._agent = agent
        self.request_handler = request_handler

    def __getattr__(self, name: str) -> Any:
        if name in ("agent_card", "extended_agent_card", "card_modifier", "extended_card_modifier"):
            return getattr(self._agent, name)
        if not name.startswith("on_"):
            raise AttributeError(name)

        async def call(params: Any, context: ServerCallContext) -> Any:
            with self._agent.admit(name, context) as admitted:
                if name == "on_get_extended_agent_card":
                    return await self._agent.served_extended_card(admitted)
                return await getattr(self.request_handler, name)(params, admitted)

        async def stream(params: Any, context: ServerCallContext) -> AsyncIterator[Any]:
            with self._agent.admit(name, context) as admitted:
                async with aclosing(getattr(self.request_handler, name)(params, admitted)) as events:
                    async for event in events:
                        self._agent.streaming(event, context)
                        yield event

        return stream if name in ("on_message_send_stream", "on_subscribe_to_task") else call


class ServedAgent:
    """A request handler with its cards. Cards are read on each request, and modifiers may be plain or async."""

    serves_v03 = False

    def __init__(
        self,
        agent_card: AgentCard,
        http_handler: Any,
        extended_agent_card: AgentCard | None = None,
        card_modifier: Callable[[AgentCard], Any] | None = None,
        extended_card_modifier: Callable[[AgentCard, ServerCallContext], Any] | None = None,
    ) -> None:
        self.agent_card = agent_card
        self.extended_agent_card = extended_agent_card
        self.card_modifier = card_modifier
        self.extended_card_modifier = extended_card_modifier
        self.handler: Any = GuardedHandler(self, http_handler)

    @contextmanager
    def admit(self, operation: str, context: ServerCallContext) -> Iterator[ServerCallContext]:
        """Refuse a call that the agent does not offer, or give the context that the handler is to see."""
        capabilities = self.agent_card.capabilities
        if not self.serves_v03:
            caller_speaks_v1.set(True)
        if operation == "on_list_tasks":
            check_listing()
        if operation == "on_message_send_stream" and not capabilities.streaming:
            raise UnsupportedOperationError("Streaming is not supported by the agent")
        if operation == "on_create_task_push_notification_config" and not capabilities.push_notifications:
            raise PushNotificationNotSupportedError("Push notifications are not supported by the agent")
        if operation == "on_get_extended_agent_card" and not capabilities.extended_agent_card:
            raise ExtendedAgentCardNotConfiguredError("Authenticated card not supported")
        yield context

    def streaming(self, event: Any, context: ServerCallContext) -> None:
        """Called with each event of a stream, before it is sent."""

    async def served_card(self) -> AgentCard:
        card = await maybe_await(self.card_modifier(self.agent_card)) if self.card_modifier else self.agent_card
        return with_v1_interfaces(card, keep_v03=self.serves_v03)

    async def served_extended_card(self, context: ServerCallContext) -> AgentCard:
        card = self.extended_agent_card or self.agent_card
        if self.extended_card_modifier:
            card = await maybe_await(self.extended_card_modifier(card, context))
        return with_v1_interfaces(card, keep_v03=self.serves_v03)
