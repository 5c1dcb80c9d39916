# Clients, and the envelopes of requests and responses. `rules/README.md` explains the format.

names:
  - from: [a2a.client.middleware]
    replaced:
      ClientCallContext: a2a.client.ClientCallContext
      ClientCallInterceptor: a2a.client.ClientCallInterceptor

  - from: [a2a.client, a2a.client.legacy]
    replaced:
      A2AClient: JsonRpcClient

  - from: [a2a.client, a2a.client.legacy_grpc]
    removed:
      get a client from `ClientFactory`, with a `grpc_channel_factory` in its config: [A2AGrpcClient]

  - from: [a2a.client, a2a.client.client]
    replaced:
      ClientEvent: ClientEvent
      Consumer: Consumer
      UpdateEvent: UpdateEvent

  - from: [a2a.client.client_task_manager]
    replaced:
      ClientTaskManager: TaskTracker

  - from: [a2a.client, a2a.client.errors]
    replaced:
      A2AClientInvalidArgsError: ClientArgumentsError
      A2AClientInvalidStateError: ClientStateError
    rewritten:
      A2AClientHTTPError: a2a.client.A2AClientError
      A2AClientJSONError: a2a.client.A2AClientError
      A2AClientJSONRPCError: a2a.utils.errors.A2AError

  - from: [a2a.types]
    replaced:
      CancelTaskSuccessResponse: RpcSuccess
      DeleteTaskPushNotificationConfigSuccessResponse: RpcSuccess
      GetAuthenticatedExtendedCardSuccessResponse: RpcSuccess
      GetTaskPushNotificationConfigSuccessResponse: RpcSuccess
      GetTaskSuccessResponse: RpcSuccess
      JSONRPCErrorResponse: RpcFailure
      JSONRPCSuccessResponse: RpcResult
      ListTaskPushNotificationConfigSuccessResponse: RpcSuccess
      SendMessageSuccessResponse: RpcSuccess
      SendStreamingMessageSuccessResponse: RpcSuccess
      SetTaskPushNotificationConfigSuccessResponse: RpcSuccess
    rewritten:
      CancelTaskResponse: RpcResponse
      DeleteTaskPushNotificationConfigResponse: RpcResponse
      GetAuthenticatedExtendedCardRequest: a2a.types.GetExtendedAgentCardRequest
      GetAuthenticatedExtendedCardResponse: RpcResponse
      GetTaskPushNotificationConfigResponse: RpcResponse
      GetTaskResponse: RpcResponse
      JSONRPCResponse: RpcResponse
      ListTaskPushNotificationConfigRequest: a2a.types.ListTaskPushNotificationConfigsRequest
      ListTaskPushNotificationConfigResponse: RpcResponse
      SendStreamingMessageRequest: a2a.types.SendMessageRequest
      SendStreamingMessageResponse: RpcResponse
      SetTaskPushNotificationConfigRequest: a2a.types.TaskPushNotificationConfig
      SetTaskPushNotificationConfigResponse: RpcResponse
      TaskResubscriptionRequest: a2a.types.SubscribeToTaskRequest

api:
  UpdateEvent: {means: TaskStatusUpdateEvent | TaskArtifactUpdateEvent | None}
  ClientEvent: {means: "tuple[Task, TaskStatusUpdateEvent | TaskArtifactUpdateEvent | None]"}
  Consumer:
    means: "Callable[[Message | tuple[Task, TaskStatusUpdateEvent | TaskArtifactUpdateEvent | None], AgentCard], Any]"
  StreamResult: {means: Task | Message | TaskStatusUpdateEvent | TaskArtifactUpdateEvent}

  A2ACardResolver: {members: {get_agent_card: {gives: AgentCard}}}
  minimal_agent_card: {gives: AgentCard}
  ClientCallContext: {members: {state: dict}}
  ClientConfig:
    members:
      push_notification_configs: "list[PushNotificationConfig]"
      supported_transports: {becomes: supported_protocol_bindings}
  ClientFactory:
    takes: {config: ClientConfig, consumers: Consumer}
    members:
      create: {takes: {card: AgentCard, consumers: Consumer, interceptors: Any, extensions: Any}, gives: Client}
      connect: {takes: {agent: Any, client_config: ClientConfig, consumers: Consumer}, gives: Client}
      register: {}
      _consumers: {gone: keep your own list of the consumers}
  Client:
    told_by_argument: true
    members:
      send_message:
        takes: {request: Message, configuration: MessageSendConfiguration, request_metadata: Struct}
        gives: "AsyncIterator[Message | ClientEvent]"
      get_task: {takes: {request: TaskQueryParams}, gives: Task}
      cancel_task: {takes: {request: TaskIdParams}, gives: Task}
      resubscribe: {takes: {request: TaskIdParams}, gives: "AsyncIterator[ClientEvent]"}
      set_task_callback:
        takes: {request: TaskPushNotificationConfig}
        gives: TaskPushNotificationConfig
        becomes: create_task_push_notification_config
      get_task_callback: {takes: {request: GetTaskPushNotificationConfigParams}, gives: TaskPushNotificationConfig}
      get_card: {gives: AgentCard, becomes: get_extended_agent_card}
      add_event_consumer: {takes: {consumer: Consumer}}
      add_request_middleware: {takes: {middleware: Any}, rename: {middleware: interceptor}, becomes: add_interceptor}
      consume: {gone: call the consumers yourself}
      close: {}
      _card: AgentCard
      _config: ClientConfig
      _transport: ClientTransport
      _consumers: {gone: keep your own list of the consumers}
      _middleware: {becomes: _interceptors}
  BaseClient: {bases: [Client]}
  ClientTaskManager:
    members:
      get_task: {gives: Task | None}
      get_task_or_raise: {gives: Task}
      save_task_event: {gives: Task}
      process: {gives: StreamResult}
      update_with_message: {gone: append the message to the task's `history`}

  ClientCallInterceptor:
    members:
      intercept:
        takes:
          method_name: str
          request_payload: Json
          http_kwargs: Any
          agent_card: AgentCard | None
          context: ClientCallContext | None
  AuthInterceptor:
    members:
      intercept: {}

  ClientTransport:
    members:
      send_message: {takes: {request: MessageSendParams}, gives: Task | Message}
      send_message_streaming: {takes: {request: MessageSendParams}, gives: "AsyncIterator[StreamResult]"}
      resubscribe: {gives: "AsyncIterator[StreamResult]"}
      get_task: {gives: Task}
      cancel_task: {gives: Task}
      set_task_callback: {gives: TaskPushNotificationConfig}
      get_task_callback: {gives: TaskPushNotificationConfig}
      get_card: {gives: AgentCard}
  JsonRpcTransport: {bases: [ClientTransport]}
  RestTransport: {bases: [ClientTransport]}
  GrpcTransport: {bases: [ClientTransport], members: {create: {gone: get a client from `ClientFactory`}}}
  A2AGrpcClient: {bases: [GrpcTransport]}

  A2AClient:
    told_by_argument: true
    members:
      get_client_from_agent_card_url: {gives: A2AClient}
      send_message: {takes: {request: SendMessageRequest}, gives: SendMessageResponse}
      send_message_streaming:
        takes: {request: SendStreamingMessageRequest}
        gives: "AsyncIterator[SendStreamingMessageResponse]"
      resubscribe: {takes: {request: TaskResubscriptionRequest}, gives: "AsyncIterator[SendStreamingMessageResponse]"}
      get_task: {takes: {request: GetTaskRequest}, gives: GetTaskResponse}
      cancel_task: {takes: {request: CancelTaskRequest}, gives: CancelTaskResponse}
      set_task_callback:
        takes: {request: SetTaskPushNotificationConfigRequest}
        gives: SetTaskPushNotificationConfigResponse
      get_task_callback:
        takes: {request: GetTaskPushNotificationConfigRequest}
        gives: GetTaskPushNotificationConfigResponse
      get_card: {gives: AgentCard}

  A2AClientError: {members: {error: ProtocolError, status_code: int}}
  A2AClientTimeoutError: {bases: [A2AClientError]}
  A2AClientHTTPError: {bases: [A2AClientError]}
  A2AClientJSONError: {bases: [A2AClientError]}
  A2AClientJSONRPCError: {bases: [A2AClientError]}

  # Requests
  SendMessageRequest: {members: {params: MessageSendParams}}
  SendStreamingMessageRequest: {members: {params: MessageSendParams}}
  GetTaskRequest: {members: {params: TaskQueryParams}}
  CancelTaskRequest: {members: {params: TaskIdParams}}
  TaskResubscriptionRequest: {members: {params: TaskIdParams}}
  SetTaskPushNotificationConfigRequest: {members: {params: TaskPushNotificationConfig}}
  GetTaskPushNotificationConfigRequest: {members: {params: GetTaskPushNotificationConfigParams}}
  ListTaskPushNotificationConfigRequest: {members: {params: ListTaskPushNotificationConfigParams}}
  DeleteTaskPushNotificationConfigRequest: {members: {params: DeleteTaskPushNotificationConfigParams}}
  A2ARequest:
    members:
      root: SendMessageRequest | SendStreamingMessageRequest | GetTaskRequest | CancelTaskRequest |
        TaskResubscriptionRequest
      model_validate: {gives: A2ARequest}
      model_validate_json: {gives: A2ARequest}

  # Responses. `Response` stands for what the wrappers have in common.
  JSONRPCErrorResponse: {members: {error: ProtocolError}}
  JSONRPCResponse: {bases: [Response], members: {root: SendStreamingMessageSuccessResponse | JSONRPCErrorResponse}}
  SendMessageResponse: {bases: [Response], members: {root: SendMessageSuccessResponse | JSONRPCErrorResponse}}
  SendMessageSuccessResponse: {members: {result: Task | Message}}
  SendStreamingMessageResponse:
    bases: [Response]
    members: {root: SendStreamingMessageSuccessResponse | JSONRPCErrorResponse}
  SendStreamingMessageSuccessResponse: {members: {result: StreamResult}}
  GetTaskResponse: {bases: [Response], members: {root: GetTaskSuccessResponse | JSONRPCErrorResponse}}
  GetTaskSuccessResponse: {members: {result: Task}}
  CancelTaskResponse: {bases: [Response], members: {root: CancelTaskSuccessResponse | JSONRPCErrorResponse}}
  CancelTaskSuccessResponse: {members: {result: Task}}
  SetTaskPushNotificationConfigResponse:
    bases: [Response]
    members: {root: SetTaskPushNotificationConfigSuccessResponse | JSONRPCErrorResponse}
  SetTaskPushNotificationConfigSuccessResponse: {members: {result: TaskPushNotificationConfig}}
  GetTaskPushNotificationConfigResponse:
    bases: [Response]
    members: {root: GetTaskPushNotificationConfigSuccessResponse | JSONRPCErrorResponse}
  GetTaskPushNotificationConfigSuccessResponse: {members: {result: TaskPushNotificationConfig}}
  ListTaskPushNotificationConfigResponse:
    bases: [Response]
    members: {root: ListTaskPushNotificationConfigSuccessResponse | JSONRPCErrorResponse}
  ListTaskPushNotificationConfigSuccessResponse: {members: {result: "list[TaskPushNotificationConfig]"}}
  DeleteTaskPushNotificationConfigResponse:
    bases: [Response]
    members: {root: DeleteTaskPushNotificationConfigSuccessResponse | JSONRPCErrorResponse}
  GetAuthenticatedExtendedCardResponse:
    bases: [Response]
    members: {root: GetAuthenticatedExtendedCardSuccessResponse | JSONRPCErrorResponse}
  GetAuthenticatedExtendedCardSuccessResponse: {members: {result: AgentCard}}
