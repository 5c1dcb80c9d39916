- code: A2A201
  name: enum-member
  level: fix
  why: >-
    The members of the SDK's enums have other names on 1.x.
  examples:
    - before: |
        from a2a.types import Role, TaskState

        print(TaskState.working != TaskState.failed, Role.user == Role.user)
      after: |
        from a2a.types import Role, TaskState

        print(
            TaskState.TASK_STATE_WORKING != TaskState.TASK_STATE_FAILED,
            Role.ROLE_USER == Role.ROLE_USER,
        )
    - before: |
        from jobs import TaskState

        state = TaskState.working

- code: A2A202
  name: enum-string
  level: fix
  why: >-
    States and roles are integers on 1.x. They equal no string, so a comparison with one is silently false, and a
    constructor refuses one.
  examples:
    - before: |
        from a2a.types import TaskStatus

        status = TaskStatus(state="completed")
        print(status.state == "completed")
      after: |
        from a2a.types import TaskState, TaskStatus

        status = TaskStatus(state=TaskState.TASK_STATE_COMPLETED)
        print(status.state == TaskState.TASK_STATE_COMPLETED)
    - before: |
        from a2a.types import TextPart

        turn = {"role": "user"}
        print(turn["role"] == "user")

- code: A2A203
  name: enum-label
  level: fix
  why: >-
    States and roles have no `value` or `name` on 1.x, and show as numbers in text and JSON. The rewrite keeps the old
    labels.
  examples:
    - before: |
        from a2a.types import TaskState, TaskStatus

        status = TaskStatus(state=TaskState.input_required)
        print(status.state.value)
      after: |
        from a2a.types import TaskState, TaskStatus

        from _a2a_compat import state_label

        status = TaskStatus(state=TaskState.TASK_STATE_INPUT_REQUIRED)
        print(state_label(status.state))
    - before: |
        from enum import Enum

        from a2a.types import TextPart

        Colour = Enum("Colour", "red green")
        print(Colour.red.value)

- code: A2A204
  name: enum-class
  level: fix
  why: >-
    `TaskState` and `Role` are no Python enums on 1.x. They cannot be called, indexed, iterated over or given to
    `isinstance`, and some annotations with them fail.
  examples:
    - before: |
        from a2a.types import TaskState

        print(TaskState("working") in TaskState, len(TaskState))
      after: |
        from a2a.types import TaskState

        from _a2a_compat import STATES

        print(TaskState.TASK_STATE_WORKING in STATES, len(STATES))
    - before: |
        from a2a.types import TaskState

        print(TaskState.Name(TaskState.TASK_STATE_WORKING))

- code: A2A210
  name: part
  level: fix
  why: >-
    1.x has one flat `Part`, with no `root` and no `file`. Its bytes are raw, not base64.
  examples:
    - before: |
        from a2a.types import FilePart, FileWithUri, Part

        part = Part(root=FilePart(file=FileWithUri(uri="https://example.com/a.png")))
        print(part.root.file.uri)
      after: |
        from a2a.types import Part

        part = Part(url="https://example.com/a.png")
        print(part.url)
    - before: |
        from a2a.types import Part

        part = Part(url="https://example.com/a.png")

- code: A2A211
  name: part-test
  level: fix
  why: >-
    A part tells its kind by which field is set. The test is `HasField`: `part.text is not None` is always true on
    1.x.
  examples:
    - before: |
        from a2a.types import Part, TextPart

        part = Part(root=TextPart(text=""))
        print(isinstance(part.root, TextPart), part.root.kind == "file")
      after: |
        from a2a.types import Part

        part = Part(text="")
        print(part.HasField("text"), part.WhichOneof("content") in ("raw", "url"))
    - before: |
        def describe(token):
            return token.text if token.kind == "text" else token.kind

- code: A2A220
  name: kind
  level: fix
  why: >-
    Tasks, messages and events have no `kind` on 1.x, and security schemes no `type`. Their class tells them apart.
  examples:
    - before: |
        from a2a.utils import new_agent_text_message

        message = new_agent_text_message("hi")
        print(message.kind == "message")
      after: |
        from a2a.helpers import new_text_message
        from a2a.types import Message

        message = new_text_message("hi")
        print(isinstance(message, Message))
    - before: |
        from a2a.types import TextPart


        def is_pod(resource):
            return resource.kind == "Pod"

- code: A2A221
  name: event-state
  level: fix
  why: >-
    Guides read `event.state`, which neither version has. The state of an event is in its `status`.
  examples:
    - before: |
        from a2a.types import TaskStatusUpdateEvent


        def state_of(event: TaskStatusUpdateEvent):
            return event.state
      after: |
        from a2a.types import TaskStatusUpdateEvent


        def state_of(event: TaskStatusUpdateEvent):
            return event.status.state
    - before: |
        from a2a.types import TaskStatus


        def state_of(status: TaskStatus):
            return status.state

- code: A2A230
  name: constructor
  level: fix
  why: >-
    The constructors of 1.x refuse camelCase keywords, `kind`, `final` and any keyword that they do not know, all of
    which 0.3 accepted.
  examples:
    - before: |
        from a2a.types import Artifact

        print(Artifact(artifactId="a1", parts=[], index=0).artifact_id)
      after: |
        from a2a.types import Artifact

        print(Artifact(artifact_id="a1", parts=[]).artifact_id)
    - before: |
        from a2a.types import Artifact

        artifact = Artifact(artifact_id="a1", parts=[])

- code: A2A231
  name: field
  level: fix
  why: >-
    The field has another name on 1.x, or is gone. A stream has no `final` flag any more: it ends with a terminal or
    interrupted state.
  examples:
    - before: |
        from a2a.types import MessageSendConfiguration

        print(MessageSendConfiguration(blocking=False).blocking)
      after: |
        from a2a.types import SendMessageConfiguration

        print(not SendMessageConfiguration(return_immediately=True).return_immediately)
    - before: |
        from a2a.types import Task


        def label(task: Task):
            return task.id

- code: A2A240
  name: card
  level: fix
  why: >-
    A card's address, transports and version are a list of interfaces on 1.x, and its security has another shape. The
    card keeps saying 0.3, since it may describe a remote agent; the server adds 1.0 to the card that it serves.
  examples:
    - before: |
        from a2a.types import AgentCapabilities, AgentCard

        card = AgentCard(
            name="Echo",
            description="Repeats",
            url="https://echo.example.com/",
            version="1",
            capabilities=AgentCapabilities(),
            default_input_modes=["text"],
            default_output_modes=["text"],
            skills=[],
        )
        print(card.url)
      after: |
        from a2a.types import AgentCapabilities, AgentCard, AgentInterface

        card = AgentCard(
            name="Echo",
            description="Repeats",
            supported_interfaces=[
                AgentInterface(
                    url="https://echo.example.com/",
                    protocol_binding="JSONRPC",
                    protocol_version="0.3.0",
                ),
            ],
            version="1",
            capabilities=AgentCapabilities(),
            default_input_modes=["text"],
            default_output_modes=["text"],
            skills=[],
        )
        print(card.supported_interfaces[0].url)
    - before: |
        from a2a.types import AgentProvider

        provider = AgentProvider(organization="Example", url="https://example.com")

- code: A2A250
  name: pattern
  level: fix
  why: >-
    A class pattern matches differently on 1.x, where all parts are one class and no field is ever None.
  examples:
    - before: |
        from a2a.types import Part, TextPart

        part = Part(root=TextPart(text="hi"))
        match part.root:
            case TextPart(text=text):
                print(text)
      after: |
        from a2a.types import Part

        part = Part(text="hi")
        match part:
            case Part(text=text) if part.HasField("text"):
                print(text)
    - before: |
        from a2a.types import Task


        def label(event):
            match event:
                case Task(id=name):
                    return name
