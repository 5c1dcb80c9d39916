# Applications, handlers, executors and stores. `rules/README.md` explains the format.

names:
  - from:
      - a2a.server.apps
      - a2a.server.apps.jsonrpc
      - a2a.server.apps.jsonrpc.fastapi_app
      - a2a.server.apps.jsonrpc.jsonrpc_app
      - a2a.server.apps.jsonrpc.starlette_app
    replaced:
      A2AFastAPI: CompatFastAPI
      A2AFastAPIApplication: CompatFastAPIApp
      A2AStarletteApplication: CompatStarletteApp
      CallContextBuilder: a2a.server.routes.ServerCallContextBuilder
      DefaultCallContextBuilder: a2a.server.routes.DefaultServerCallContextBuilder
      JSONRPCApplication: CompatJsonRpcApp
      StarletteUserProxy: a2a.server.routes.common.StarletteUser

  - from: [a2a.server.apps, a2a.server.apps.rest, a2a.server.apps.rest.fastapi_app, a2a.server.apps.rest.rest_adapter]
    replaced:
      A2ARESTFastAPIApplication: CompatRestApp
      RESTAdapter: CompatRestRoutes

  - from: [a2a.server.request_handlers.default_request_handler]
    replaced:
      DefaultRequestHandler: CompatRequestHandler

  - from: [a2a.server.request_handlers.grpc_handler]
    replaced:
      CallContextBuilder: a2a.server.request_handlers.GrpcServerCallContextBuilder
      DefaultCallContextBuilder: a2a.server.request_handlers.DefaultGrpcServerCallContextBuilder

  - from:
      - a2a.server.request_handlers
      - a2a.server.request_handlers.jsonrpc_handler
      - a2a.server.request_handlers.rest_handler
    removed:
      call the request handler itself, or serve it through `a2a.server.routes`: [JSONRPCHandler, RESTHandler]

  - from: [a2a.server.request_handlers.response_helpers]
    removed:
      declare your own `TypeVar`: [RT, SPT]

  - from: [a2a.server.events.event_consumer]
    replaced:
      QueueClosed: a2a.server.events.event_queue.QueueShutDown

  - from: [a2a.server.models]
    removed:
      use a `JSON` column, and convert with `MessageToDict` and `ParseDict`: [PydanticListType, PydanticType]
      declare your own `TypeVar`: [T]

  - from: [a2a.server.tasks]
    removed:
      keep the configs in a `PushNotificationConfigStore` and send with `BasePushNotificationSender`:
        [InMemoryPushNotifier, PushNotifier]

  - from: [a2a.contrib.tasks.vertex_task_store, a2a.contrib.tasks.vertex_task_converter]
    removed:
      Vertex AI storage left the SDK, so use `DatabaseTaskStore` or a `TaskStore` of your own:
        - VertexTaskStore
        - to_sdk_artifact
        - to_sdk_message
        - to_sdk_metadata
        - to_sdk_part
        - to_sdk_task
        - to_sdk_task_state
        - to_stored_artifact
        - to_stored_message
        - to_stored_metadata
        - to_stored_part
        - to_stored_task
        - to_stored_task_state

api:
  Event: {means: Message | Task | TaskStatusUpdateEvent | TaskArtifactUpdateEvent}

  # Executors

  AgentExecutor:
    members:
      execute: &executor_method {takes: {context: RequestContext, event_queue: EventQueue}}
      cancel: *executor_method
  RequestContext:
    takes:
      request: MessageSendParams
      task_id: str
      context_id: str
      task: Task
      related_tasks: list[Task]
      call_context: ServerCallContext
      task_id_generator: Any
      context_id_generator: Any
    positional: 0
    members:
      _params: MessageSendParams | None
      add_activated_extension: {takes: {uri: str}}
      attach_related_task: {takes: {task: Task}}
      call_context: ServerCallContext
      configuration: MessageSendConfiguration | None
      context_id: str
      current_task: Task | None
      get_user_input: {takes: {delimiter: str}, gives: str}
      message: Message | None
      metadata: Json
      related_tasks: list[Task]
      task_id: str
  ServerCallContext: {members: {activated_extensions: "set[str]", requested_extensions: "set[str]"}}
  RequestContextBuilder:
    members:
      build:
        takes: {params: MessageSendParams | None, task_id: str, context_id: str, task: Task | None, context: ServerCallContext}
        gives: RequestContext
        positional: 0
  SimpleRequestContextBuilder: {bases: [RequestContextBuilder], members: {_task_store: TaskStore}}
  EventQueue:
    members:
      clear_events: {gone: "call `close(immediate=True)`, or take the events out one by one"}
      close: {}
      dequeue_event: {takes: {no_wait: bool}, gives: Event}
      enqueue_event: {takes: {event: Event}, awaited: true}
      tap: {gives: EventQueue}
  QueueManager:
    members:
      add: {takes: {task_id: str, queue: EventQueue}}
      create_or_tap: {takes: {task_id: str}, gives: EventQueue}
      get: {takes: {task_id: str}, gives: EventQueue | None}
      tap: {takes: {task_id: str}, gives: EventQueue | None}
  InMemoryQueueManager: {bases: [QueueManager]}
  EventConsumer:
    members:
      consume_all: {gives: "AsyncIterator[Event]"}
      consume_one: {gone: "call `dequeue_event` and `task_done` on the consumer's queue"}
      queue: EventQueue
  TaskUpdater:
    takes: {event_queue: EventQueue, task_id: str, context_id: str}
    members:
      add_artifact:
        takes:
          {parts: "list[Part]", artifact_id: str, name: str, metadata: Struct, append: bool, last_chunk: bool, extensions: Any}
        awaited: true
      cancel: &with_message {takes: {message: Message}, awaited: true}
      complete: *with_message
      context_id: str
      event_queue: EventQueue
      failed: *with_message
      new_agent_message: {takes: {parts: "list[Part]", metadata: Struct}, gives: Message}
      reject: *with_message
      requires_auth: &with_final {takes: {message: Message, final: bool}, drop: [final], awaited: true}
      requires_input: *with_final
      start_work: *with_message
      submit: *with_message
      task_id: str
      update_status:
        takes: {state: TaskState, message: Message, final: bool, timestamp: str, metadata: Struct}
        positional: 2
        drop: [final]
        awaited: true

  # Stores

  TaskStore:
    members:
      delete: {takes: {task_id: str, context: ServerCallContext}}
      get: {takes: {task_id: str, context: ServerCallContext}, gives: Task | None}
      save: {takes: {task: Task, context: ServerCallContext}}
  InMemoryTaskStore:
    bases: [TaskStore]
    members:
      tasks: dict[str, Task]
  DatabaseTaskStore: {bases: [TaskStore]}
  PushNotificationConfigStore:
    members:
      delete_info: {takes: {task_id: str, config_id: str}}
      get_info: {takes: {task_id: str}, gives: "list[PushNotificationConfig]"}
      set_info: {takes: {task_id: str, notification_config: PushNotificationConfig}}
  InMemoryPushNotificationConfigStore:
    bases: [PushNotificationConfigStore]
    members:
      _push_notification_infos: {gone: "it is keyed by owner now, so call `get_info_for_dispatch(task_id)`"}
  DatabasePushNotificationConfigStore: {bases: [PushNotificationConfigStore]}
  PushNotificationSender: {members: {send_notification: {takes: {task: Task}}}}
  BasePushNotificationSender:
    bases: [PushNotificationSender]
    members:
      _config_store: PushNotificationConfigStore
      _dispatch_notification: {takes: {task: Task, push_info: PushNotificationConfig}}
  TaskManager:
    takes: {task_id: str, context_id: str, task_store: TaskStore, initial_message: Message, context: ServerCallContext}
    positional: 0
    members:
      ensure_task: {takes: {event: TaskStatusUpdateEvent | TaskArtifactUpdateEvent}, gives: Task}
      get_task: {gives: Task | None}
      process: {takes: {event: Event}, gives: Event}
      save_task_event: {takes: {event: Task | TaskStatusUpdateEvent | TaskArtifactUpdateEvent}, gives: Task | None}
      task_store: TaskStore
      update_with_message: {takes: {message: Message, task: Task}, gives: Task}
  ResultAggregator:
    takes: {task_manager: TaskManager}
    members:
      consume_all: {takes: {consumer: EventConsumer}, gives: Task | Message | None}
      consume_and_break_on_interrupt:
        takes: {consumer: EventConsumer, blocking: bool, event_callback: Any}
        gives: tuple[Task | Message | None, bool, Any]
      consume_and_emit: {takes: {consumer: EventConsumer}, gives: "AsyncIterator[Event]"}
      current_result: Task | Message | None
      task_manager: TaskManager

  # Handlers

  RequestHandler:
    members:
      on_cancel_task: {takes: {params: TaskIdParams, context: ServerCallContext}, gives: Task | None}
      on_delete_task_push_notification_config:
        takes: {params: DeleteTaskPushNotificationConfigParams, context: ServerCallContext}
      on_get_task: {takes: {params: TaskQueryParams, context: ServerCallContext}, gives: Task | None}
      on_get_task_push_notification_config:
        takes: {params: GetTaskPushNotificationConfigParams, context: ServerCallContext}
        gives: TaskPushNotificationConfig
      on_list_task_push_notification_config:
        takes: {params: ListTaskPushNotificationConfigParams, context: ServerCallContext}
        gives: list[TaskPushNotificationConfig]
        becomes: on_list_task_push_notification_configs
      on_message_send: {takes: {params: MessageSendParams, context: ServerCallContext}, gives: Task | Message}
      on_message_send_stream:
        takes: {params: MessageSendParams, context: ServerCallContext}
        gives: AsyncIterator[Event]
      on_resubscribe_to_task:
        takes: {params: TaskIdParams, context: ServerCallContext}
        gives: AsyncIterator[Event]
        becomes: on_subscribe_to_task
      on_set_task_push_notification_config:
        takes: {params: TaskPushNotificationConfig, context: ServerCallContext}
        gives: TaskPushNotificationConfig
        becomes: on_create_task_push_notification_config
  DefaultRequestHandler:
    bases: [RequestHandler]
    takes:
      agent_executor: AgentExecutor
      task_store: TaskStore
      queue_manager: QueueManager
      push_config_store: PushNotificationConfigStore
      push_sender: PushNotificationSender
      request_context_builder: RequestContextBuilder
    members:
      _push_config_store: PushNotificationConfigStore | None
      _push_sender: PushNotificationSender | None
      _queue_manager: QueueManager
      _request_context_builder: RequestContextBuilder
      _run_event_stream: {takes: {request: RequestContext, queue: EventQueue}}
      _setup_message_execution:
        takes: {params: MessageSendParams, context: ServerCallContext}
        gives: tuple[TaskManager, str, EventQueue, ResultAggregator, Any]
      agent_executor: AgentExecutor
      task_store: TaskStore

  # Applications

  CallContextBuilder: {members: {build: {takes: {request: Any}, gives: ServerCallContext}}}
  DefaultCallContextBuilder: {bases: [CallContextBuilder]}
  GrpcCallContextBuilder: {members: {build: {takes: {context: Any}, gives: ServerCallContext}}}
  DefaultGrpcCallContextBuilder: {bases: [GrpcCallContextBuilder]}
  JSONRPCApplication:
    takes: &application
      agent_card: AgentCard
      http_handler: RequestHandler
      extended_agent_card: AgentCard
      context_builder: CallContextBuilder
      card_modifier: Callable[[AgentCard], AgentCard]
      extended_card_modifier: Callable[[AgentCard, ServerCallContext], AgentCard]
    members:
      A2ARequestModel: &dispatch {gone: "the SDK dispatches by itself now, so do this in `_handle_requests` or in the handler"}
      _context_builder: CallContextBuilder
      _create_response: *dispatch
      _generate_error_response: {takes: {request_id: Any, error: JSONRPCError | A2AError}}
      _process_non_streaming_request: *dispatch
      _process_streaming_request: *dispatch
      agent_card: AgentCard
      extended_agent_card: AgentCard | None
  A2AStarletteApplication: {bases: [JSONRPCApplication], takes: *application}
  A2AFastAPIApplication: {bases: [JSONRPCApplication], takes: *application}
  A2ARESTFastAPIApplication: {takes: *application}
  RESTAdapter:
    takes: *application
    members:
      _handle_request: &rest_dispatch {gone: "the SDK dispatches by itself now, so wrap the endpoints that `routes()` gives"}
      _handle_streaming_request: *rest_dispatch
      agent_card: AgentCard
      handle_authenticated_agent_card: *rest_dispatch
  GrpcHandler:
    takes:
      agent_card: AgentCard
      request_handler: RequestHandler
      context_builder: GrpcCallContextBuilder
      card_modifier: Callable[[AgentCard], AgentCard]
