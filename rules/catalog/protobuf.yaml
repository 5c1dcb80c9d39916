- code: A2A301
  name: unset
  level: fix
  why: >-
    No field is None on 1.x. An unset string is empty, and an unset message is an empty one, which is true.
  examples:
    - before: |
        from a2a.types import TaskState, TaskStatus

        status = TaskStatus(state=TaskState.input_required)
        if not status.message:
            print("no message")
      after: |
        from a2a.types import TaskState, TaskStatus

        status = TaskStatus(state=TaskState.TASK_STATE_INPUT_REQUIRED)
        if not status.HasField("message"):
            print("no message")
    - before: |
        from a2a.helpers import new_text_message

        message = new_text_message("hi")
        print(message.task_id)
    - before: |
        from a2a.types import TaskArtifactUpdateEvent, TextPart


        def is_complete(event: TaskArtifactUpdateEvent):
            return event.last_chunk is None or event.last_chunk


        part = TextPart(text="done")
      reported: true

- code: A2A302
  name: hasattr
  level: fix
  why: >-
    `hasattr` gives other answers on 1.x: every part has `text` and `data`, and nothing has `root`, `kind` or
    `model_dump`.
  examples:
    - before: |
        from a2a.utils import new_agent_text_message

        message = new_agent_text_message("hi")
        print([hasattr(part.root, "data") for part in message.parts])
      after: |
        from a2a.helpers import new_text_message

        message = new_text_message("hi")
        print([part.HasField("data") for part in message.parts])
    - before: |
        from a2a.utils import new_agent_text_message

        message = new_agent_text_message("hi")
        print(hasattr(message, "parts"))

- code: A2A310
  name: metadata
  level: fix
  why: >-
    Metadata and data are protobuf structs on 1.x. They have no `get`, `json` cannot write them, and their integers
    are floats.
  examples:
    - before: |
        from a2a.types import DataPart

        part = DataPart(data={"seats": 2})
        print(part.data.get("seats"))
      after: |
        from a2a.helpers import new_data_part

        from _a2a_compat import to_dict

        part = new_data_part({"seats": 2})
        print(to_dict(part.data).get("seats"))
    - before: |
        from pydantic import BaseModel

        from a2a.types import TextPart


        class Order(BaseModel):
            metadata: dict | None = None


        order = Order()
        print(order.metadata is None)

- code: A2A311
  name: json-value
  level: fix
  why: >-
    Protobuf takes only JSON values as metadata and data, where 0.3 also took dates, UUIDs, sets and models.
  examples:
    - before: |
        from datetime import date

        from a2a.types import TextPart

        part = TextPart(text="due", metadata={"on": date(2031, 3, 9)})
        print(part.text)
      after: |
        from datetime import date

        from a2a.types import Part

        from _a2a_compat import json_ready

        part = Part(text="due", metadata=json_ready({"on": date(2031, 3, 9)}))
        print(part.text)
    - before: |
        from a2a.types import TextPart

        part = TextPart(text="due", metadata={"on": "2031-03-09"})

- code: A2A320
  name: assignment
  level: fix
  why: >-
    On 1.x a message or list field cannot be assigned to, and no field takes None.
  examples:
    - before: |
        from a2a.types import TaskState, TaskStatus

        status = TaskStatus(state=TaskState.input_required)
        status.message = None
        print(status.message)
      after: |
        from a2a.types import TaskState, TaskStatus

        from _a2a_compat import as_v03

        status = TaskStatus(state=TaskState.TASK_STATE_INPUT_REQUIRED)
        status.ClearField("message")
        print(as_v03(status.message) if status.HasField("message") else None)
    - before: |
        from a2a.utils import new_agent_text_message

        message = new_agent_text_message("hi")
        message.task_id = "t1"

- code: A2A321
  name: container
  level: fix
  why: >-
    A repeated field is no `list` on 1.x. It cannot be added to another, copied or written as JSON, and it is never
    None.
  examples:
    - before: |
        from a2a.utils import new_agent_text_message

        message = new_agent_text_message("hi")
        print(len(message.parts + message.parts))
      after: |
        from a2a.helpers import new_text_message

        message = new_text_message("hi")
        print(len(list(message.parts) + list(message.parts)))
    - before: |
        from a2a.utils import new_agent_text_message

        message = new_agent_text_message("hi")
        print(len(message.parts[:1]))

- code: A2A322
  name: copied
  level: fix
  why: >-
    Constructors and `append` store a copy on 1.x, so a later change to the original no longer shows in the container.
  examples:
    - before: |
        from a2a.types import Task, TaskStatus

        status = TaskStatus(state="working")
        task = Task(id="t1", context_id="c1", status=status)
        status.state = "failed"
        print(task.status.state == "failed")
      after: |
        from a2a.types import Task, TaskState, TaskStatus

        status = TaskStatus(state=TaskState.TASK_STATE_WORKING)
        task = Task(id="t1", context_id="c1", status=status)
        status = task.status
        status.state = TaskState.TASK_STATE_FAILED
        print(task.status.state == TaskState.TASK_STATE_FAILED)
    - before: |
        from a2a.types import Task, TaskStatus

        status = TaskStatus(state="working")
        status.state = "failed"
        task = Task(id="t1", context_id="c1", status=status)

- code: A2A330
  name: dump
  level: fix
  why: >-
    1.x has no `model_dump`, and `MessageToDict` gives another shape. The rewrite keeps the JSON that the program
    stores and sends.
  examples:
    - before: |
        from a2a.types import TaskState, TaskStatus

        status = TaskStatus(state=TaskState.input_required)
        print(status.model_dump_json(exclude_none=True))
      after: |
        from a2a.types import TaskState, TaskStatus

        from _a2a_compat import as_v03

        status = TaskStatus(state=TaskState.TASK_STATE_INPUT_REQUIRED)
        print(as_v03(status).model_dump_json(exclude_none=True))
    - before: |
        from pydantic import BaseModel

        from a2a.types import TextPart


        class Order(BaseModel):
            metadata: dict | None = None


        order = Order()
        print(order.model_dump())

- code: A2A331
  name: parse
  level: fix
  why: >-
    1.x cannot read the JSON of 0.3. Strict parsing refuses it, and lenient parsing drops roles, states and files.
  examples:
    - before: |
        from a2a.types import Part

        part = Part.model_validate({"kind": "text", "text": "hi"})
        print(part.root.text)
      after: |
        from a2a.types import Part

        from _a2a_compat import from_v03

        part = from_v03(Part, {"kind": "text", "text": "hi"})
        print(part.text)
    - before: |
        from pydantic import BaseModel

        from a2a.types import TextPart


        class Order(BaseModel):
            metadata: dict | None = None


        order = Order()
        again = Order.model_validate({})

- code: A2A332
  name: copy
  level: fix
  why: >-
    1.x has no `model_copy`.
  examples:
    - before: |
        from a2a.utils import new_agent_text_message

        message = new_agent_text_message("hi")
        print(message.model_copy(update={"task_id": "t2"}).task_id)
      after: |
        from a2a.helpers import new_text_message

        from _a2a_compat import with_fields

        message = new_text_message("hi")
        print(with_fields(message, task_id="t2").task_id or None)
    - before: |
        from pydantic import BaseModel

        from a2a.types import TextPart


        class Order(BaseModel):
            metadata: dict | None = None


        order = Order()
        again = order.model_copy()

- code: A2A340
  name: timestamp
  level: fix
  why: >-
    A status timestamp was an ISO 8601 string, and is a protobuf `Timestamp` on 1.x. It keeps the moment, but not the
    zone or the spelling: it is read back in UTC, with `+00:00`.
  examples:
    - before: |
        from a2a.types import TaskStatus

        status = TaskStatus(state="working", timestamp="2031-03-09T08:30:00+00:00")
        print(status.timestamp)
      after: |
        from a2a.types import TaskState, TaskStatus

        from _a2a_compat import iso_timestamp, parse_timestamp

        status = TaskStatus(
            state=TaskState.TASK_STATE_WORKING,
            timestamp=parse_timestamp("2031-03-09T08:30:00+00:00"),
        )
        print(iso_timestamp(status.timestamp) if status.HasField("timestamp") else None)
    - before: |
        from a2a.types import TextPart

        entry = {"timestamp": "2031-03-09T08:30:00Z"}

- code: A2A350
  name: pydantic-field
  level: fix
  why: >-
    Pydantic and FastAPI cannot use the types of 1.x as fields, bodies or results. The annotation that `apply` writes
    holds the 1.x type, and reads and writes the JSON of 0.3.
  examples:
    - before: |
        from pydantic import BaseModel

        from a2a.types import TaskState


        class Job(BaseModel):
            state: TaskState


        print(Job(state=TaskState.working).model_dump_json())
      after: |
        from typing import Annotated
        from pydantic import BaseModel

        from a2a.types import TaskState

        from _a2a_compat import V03Json


        class Job(BaseModel):
            state: Annotated[int, V03Json(TaskState)]


        print(Job(state=TaskState.TASK_STATE_WORKING).model_dump_json())
    - before: |
        from dataclasses import dataclass

        from a2a.types import Task, TextPart


        @dataclass
        class Job:
            task: Task

- code: A2A351
  name: not-a-model
  level: manual
  why: >-
    The types of 1.x cannot be subclassed, pickled or weakly referenced. `apply` makes pickling work through a helper,
    but pickles that were written on 0.3 cannot be loaded.
  examples:
    - before: |
        from a2a.types import Task


        class TimedTask(Task):
            seconds: int = 0
      reported: true
    - before: |
        from a2a.types import Task


        class TimedTask:
            task: Task

- code: A2A312
  name: lost-in-protobuf
  level: manual
  why: >-
    Protobuf keeps no key order, no difference between 2 and 2.0, and no integer above 2^53 in metadata and data. The
    migrated code reads keys sorted and whole numbers as integers, and this code needs more than that.
  examples:
    - before: |
        from a2a.types import DataPart


        def first_step(part: DataPart):
            return next(iter(part.data))
      reported: true
    - before: |
        from a2a.types import DataPart

        part = DataPart(data={"order": 9007199254740993})
      reported: true
    - before: |
        from a2a.types import DataPart


        def is_ratio(part: DataPart):
            return isinstance(part.data["share"], float)
      reported: true
    - before: |
        from a2a.types import DataPart


        def first_step(part: DataPart):
            return sorted(part.data)[0]
