# Clients. `rules/README.md` explains the format.

names:
  - from: [a2a.client.middleware]
    replaced:
      ClientCallContext: a2a.client.ClientCallContext
      ClientCallInterceptor: a2a.client.ClientCallInterceptor

api:
  A2ACardResolver:
    members:
      get_agent_card: {gives: AgentCard}
  ClientConfig:
    rename: {supported_transports: supported_protocol_bindings}
    takes: {streaming: bool, polling: bool, httpx_client: Any, grpc_channel_factory: Any, supported_transports: Any}
  ClientFactory:
    members:
      create: {gives: Client}
      connect: {gives: Client}
  Client:
    members:
      send_message:
        takes: {request: Message}
        gives: "AsyncIterator[Message | tuple[Task, TaskStatusUpdateEvent | TaskArtifactUpdateEvent | None]]"
      get_task: {gives: Task}
      cancel_task: {gives: Task}
