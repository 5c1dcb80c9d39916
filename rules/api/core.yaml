# Types and helper functions. `rules/README.md` explains the format.

names:
  - from: [a2a.types]
    replaced:
      AuthenticatedExtendedCardNotConfiguredError: a2a.types.ExtendedAgentCardNotConfiguredError
      DeleteTaskPushNotificationConfigParams: a2a.types.DeleteTaskPushNotificationConfigRequest
      GetTaskPushNotificationConfigParams: a2a.types.GetTaskPushNotificationConfigRequest
      JSONParseError: a2a.utils.errors.JSONParseError
      ListTaskPushNotificationConfigParams: a2a.types.ListTaskPushNotificationConfigsRequest
      MessageSendConfiguration: a2a.types.SendMessageConfiguration
      MessageSendParams: a2a.types.SendMessageRequest
      MutualTLSSecurityScheme: a2a.types.MutualTlsSecurityScheme
      PushNotificationAuthenticationInfo: a2a.types.AuthenticationInfo
      PushNotificationConfig: a2a.types.TaskPushNotificationConfig
      TaskIdParams: a2a.types.CancelTaskRequest
      TaskQueryParams: a2a.types.GetTaskRequest
      TransportProtocol: a2a.utils.TransportProtocol
    rewritten:
      DataPart: a2a.types.Part
      FilePart: a2a.types.Part
      FileWithBytes: a2a.types.Part
      FileWithUri: a2a.types.Part
      In: str
      TextPart: a2a.types.Part
    removed:
      use `Part`, which holds text, data or a file: [FileBase, PartBase]
      use `SecurityScheme`: [SecuritySchemeBase]
      use `typing.Any`: [A2A]

  - from: [a2a.utils, a2a.utils.message]
    replaced:
      get_message_text: a2a.helpers.get_message_text
      new_agent_parts_message: a2a.helpers.new_message
      new_agent_text_message: a2a.helpers.new_text_message

  - from: [a2a.utils, a2a.utils.parts, a2a.utils.message]
    replaced:
      get_data_parts: data_of_parts
      get_file_parts: file_parts
      get_text_parts: a2a.helpers.get_text_parts

  - from: [a2a.utils, a2a.utils.artifact]
    replaced:
      get_artifact_text: a2a.helpers.get_artifact_text
      new_artifact: a2a.helpers.new_artifact
      new_data_artifact: a2a.helpers.new_data_artifact
      new_text_artifact: a2a.helpers.new_text_artifact

  - from: [a2a.utils, a2a.utils.task]
    replaced:
      completed_task: completed_task
      new_task: a2a.helpers.new_task_from_user_message

  - from: [a2a.utils, a2a.utils.helpers]
    replaced:
      append_artifact_to_task: append_artifact_to_task
      are_modalities_compatible: are_modalities_compatible
      build_text_artifact: build_text_artifact
      create_task_obj: create_task_obj
      maybe_await: maybe_await
    removed:
      sign and verify cards with `a2a.utils.signing`: [canonicalize_agent_card]
      test the condition in the method and raise `UnsupportedOperationError`: [validate, validate_async_generator]
      declare your own `TypeVar`: [T]

  - from: [a2a.utils, a2a.utils.constants]
    replaced:
      EXTENDED_AGENT_CARD_PATH: EXTENDED_AGENT_CARD_PATH
      PREV_AGENT_CARD_WELL_KNOWN_PATH: PREV_AGENT_CARD_WELL_KNOWN_PATH

  - from: [a2a.client, a2a.client.helpers]
    replaced:
      create_text_message_object: a2a.helpers.new_text_message

  - from: [a2a.utils.proto_utils]
    removed:
      the types of 1.x are protobuf messages already, so drop the conversion: [FromProto, ToProto]
      use `google.protobuf.json_format.ParseDict(data, Struct())`: [dict_to_struct]

  - from: [a2a.extensions.common]
    removed:
      pass `with_a2a_extensions(...)` in the call context's `service_parameters`: [update_extension_header]

api:
  new_agent_text_message: {takes: {text: str, context_id: str, task_id: str}, gives: Message, positional: 1}
  new_agent_parts_message: {takes: {parts: "list[Part]", context_id: str, task_id: str}, gives: Message}
  create_text_message_object:
    takes: {role: Role, content: str}
    gives: Message
    positional: 0
    rename: {content: text}
    add: {content: '""', role: Role.ROLE_USER}
  new_artifact: {takes: {parts: "list[Part]", name: str, description: str}, gives: Artifact}
  new_text_artifact: {takes: {name: str, text: str, description: str}, gives: Artifact, positional: 2}
  new_data_artifact: {takes: {name: str, data: Struct, description: str}, gives: Artifact, positional: 2}
  build_text_artifact: {takes: {text: str, artifact_id: str}, gives: Artifact}
  new_task: {takes: {request: Message}, gives: Task, rename: {request: user_message}}
  completed_task:
    takes: {task_id: str, context_id: str, artifacts: "list[Artifact]", history: "list[Message]"}
    gives: Task
  create_task_obj: {takes: {message_send_params: MessageSendParams}, gives: Task}
  append_artifact_to_task: {takes: {task: Task, event: TaskArtifactUpdateEvent}}
  apply_history_length: {takes: {task: Task, history_length: int}, gives: Task}
  get_message_text: {takes: {message: Message, delimiter: str}, gives: str}
  get_artifact_text: {takes: {artifact: Artifact, delimiter: str}, gives: str}
  get_text_parts: {takes: {parts: "list[Part]"}, gives: "list[str]"}
  get_data_parts: {takes: {parts: "list[Part]"}, gives: "list[Json]"}
  get_file_parts: {takes: {parts: "list[Part]"}, gives: "list[FileWithBytes | FileWithUri]"}
  find_extension_by_uri: {takes: {card: AgentCard, uri: str}, gives: AgentExtension | None}
  In: {members: {cookie: In, header: In, query: In}}

  # Results of 1.x, for code that was half migrated by hand.
  a2a.helpers.new_text_message: {gives: Message}
  a2a.helpers.new_message: {gives: Message}
  a2a.helpers.new_task_from_user_message: {gives: Task}
  a2a.helpers.new_text_part: {gives: Part}
  a2a.helpers.new_data_part: {gives: Part}
