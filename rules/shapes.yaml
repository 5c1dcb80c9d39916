# How an untraced value gives its class away. A row applies when the value shows all the signs joined by " + ":
#   a.b       this chain of attributes is read from it      a=text   and compared with this string
#   a:Class   and tested with isinstance                    @name    the last word of its own name
#   a=?       and probed with hasattr or getattr
#   in parts  it is an element of something so named
# `proof` counts anywhere, and `likely` in a project that uses the SDK. `hint` counts in a file that the SDK's values
# can reach, and only ever gives code that works whatever the value turns out to be. `faint` is a hint that any pydantic
# model or enum would give. It counts only in a file that imports the SDK, as the rewrite makes the file need the SDK.

- type: TextPart | FilePart | DataPart
  proof:
    - kind=file + file.uri
    - kind=file + file.url
    - kind=file + file.bytes
    - kind=file + file.mimeType
    - kind=text + file.uri
    - kind=text + file.url
    - kind=text + file.bytes
  likely:
    - kind=text + text + in parts
    - kind=data + data + in parts
    - kind=file + file + in parts
    - kind=text + kind=data + @part
    - kind=text + kind=file + @part
    - kind=text + text + @part
    - kind=data + data + @part
    - file.uri + @part
    - file.bytes + @part
  hint: [kind=text, kind=file, kind=data]

- type: Part
  proof:
    - root.kind=text + root.text
    - root.kind=data + root.data
    - root.kind=file + root.file
    - root.file.uri
    - root.file.bytes
    - root:TextPart
    - root:DataPart
    - root:FilePart
  likely:
    - root + in parts
    - root + @part
    - root.text + @p
    - root.data + @p
  hint: [root.text, root.data, root.file, root.kind]

- type: Task | Message | TaskStatusUpdateEvent | TaskArtifactUpdateEvent
  proof:
    - kind=status-update
    - kind=artifact-update
    - kind=task + kind=message + parts
  likely:
    - kind=task + status.state
    - kind=task + artifacts
    - kind=message + parts
  hint: [kind=task, kind=message]
  faint: ["model_dump=?", kind + @event, model_dump + @event, model_dump_json + @event]

- type: TaskStatusUpdateEvent
  likely: [final + status.state]
  hint: [final + @event, final + in events]

- type: TaskArtifactUpdateEvent
  likely: [artifact.parts + last_chunk]
  hint: [artifact.parts, artifact.metadata, last_chunk]

- type: Task
  likely: [status.state + artifacts, status.state + history, status.message.parts + artifacts]
  hint: [status.state, status.message, artifacts + @task, history + @task]
  faint: [metadata + @task, model_dump + @task, model_dump_json + @task]

- type: Message
  likely: [parts + message_id, parts + messageId]
  hint: [metadata + parts, context_id + @message, task_id + @message, role.value + parts,
    role.value + context_id, role.value + task_id, role.value + message_id]
  faint: [model_dump + @message, model_dump_json + @message]

- type: AgentCard
  likely: [preferred_transport + @card, additional_interfaces + @card, supports_authenticated_extended_card]
  hint: [url + @card, security + @card, protocol_version + @card, model_dump + @card, model_dump_json + @card]

- type: SendStreamingMessageResponse
  likely: [root.result]
  hint: [root.error]

- type: RequestContext
  likely: [get_user_input, current_task + context_id, current_task + message]

- type: TaskState
  faint: [value + @state]
