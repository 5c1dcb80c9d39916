# The SDK's modules, and where the names that rewrites use come from.

gone:
  - a2a.client.client_task_manager
  - a2a.client.helpers
  - a2a.client.legacy
  - a2a.client.legacy_grpc
  - a2a.client.middleware
  - a2a.contrib
  - a2a.grpc
  - a2a.server.apps
  - a2a.server.request_handlers.jsonrpc_handler
  - a2a.server.request_handlers.rest_handler
  - a2a.utils.artifact
  - a2a.utils.helpers
  - a2a.utils.message
  - a2a.utils.parts

# Only 1.x has these, so what comes from them is never taken for a 0.3 name.
new:
  - a2a.client.interceptors
  - a2a.client.service_parameters
  - a2a.compat
  - a2a.helpers
  - a2a.plugins
  - a2a.server.cluster
  - a2a.server.jsonrpc_models
  - a2a.server.owner_resolver
  - a2a.server.routes
  - a2a.types.a2a_pb2
  - a2a.types.a2a_pb2_grpc
  - a2a.utils.errors.A2AError

# Rules know a name by its last word, unless another has the same.
homonyms:
  a2a.server.request_handlers.grpc_handler.CallContextBuilder: GrpcCallContextBuilder
  a2a.server.request_handlers.grpc_handler.DefaultCallContextBuilder: DefaultGrpcCallContextBuilder

# What else shows that a file was written for 1.x.
evidence:
  names:
    - AgentCardResolutionError
    - AuthenticationInfo
    - LegacyRequestHandler
    - ListTasksRequest
    - SecurityRequirement
    - SendMessageConfiguration
    - StreamResponse
    - SubscribeToTaskRequest
    - create_client
  attributes: [TASK_STATE_\w+, ROLE_(USER|AGENT), HasField, WhichOneof, CopyFrom, ClearField, supported_interfaces]
  keywords:
    AgentCard: [supported_interfaces, security_requirements]
    AgentInterface: [protocol_binding]
    ClientConfig: [supported_protocol_bindings]
    DefaultRequestHandler: [agent_card]
    Part: [text, raw, url]
    SendMessageRequest: [message]

# Names for templates, besides the types of `translators/`, the replacements in `api/` and the runtime's own.
homes:
  "": [base64, copy]
  typing: [Annotated]
  a2a.helpers: [new_data_part]
  a2a.server.context: [ServerCallContext]
  a2a.server.events: [EventQueueLegacy]
