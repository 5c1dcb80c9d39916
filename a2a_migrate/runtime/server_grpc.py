"""The gRPC service, which has another name in each version."""

from collections.abc import Callable
from typing import Any

from a2a.compat.v0_3 import a2a_v0_3_pb2_grpc, conversions
from a2a.compat.v0_3.grpc_handler import CompatGrpcHandler
from a2a.compat.v0_3.proto_utils import ToProto
from a2a.server.request_handlers import GrpcHandler
from a2a.types import AgentCard, a2a_pb2_grpc

from a2a_migrate.runtime.server_agent import ServedAgent, caller_speaks_v1


class GrpcAgent(GrpcHandler):
    """The 1.0 service, behind the checks of `ServedAgent`."""

    def __init__(
        self,
        agent_card: AgentCard,
        request_handler: Any,
        context_builder: Any = None,
        card_modifier: Callable[[AgentCard], Any] | None = None,
    ) -> None:
        self.agent = ServedAgent(agent_card, request_handler, card_modifier=card_modifier)
        super().__init__(self.agent.handler, context_builder)

    def _build_call_context(self, context: Any, request: Any) -> Any:
        caller_speaks_v1.set(True)
        return super()._build_call_context(context, request)


def add_grpc_services(servicer: GrpcAgent, server: Any) -> None:
    """Serve the agent under the service names of both 1.0 and 0.3."""

    class V03Servicer(CompatGrpcHandler):
        async def GetAgentCard(self, request: Any, context: Any) -> Any:
            return ToProto.agent_card(conversions.to_compat_agent_card(await servicer.agent.served_card()))

    servicer.agent.serves_v03 = True
    a2a_pb2_grpc.add_A2AServiceServicer_to_server(servicer, server)  # type: ignore[no-untyped-call]
    v03_servicer = V03Servicer(servicer.request_handler, servicer._context_builder)
    a2a_v0_3_pb2_grpc.add_A2AServiceServicer_to_server(v03_servicer, server)  # type: ignore[no-untyped-call]
