import argparse
import unittest
from operator import attrgetter
from typing import Generic, TypeVar

from a2a.types import DataPart, FilePart, FileWithUri, Message, Part, Role, Task, TaskState, TaskStatus, TextPart

T = TypeVar("T")
RENDER = {TextPart: lambda part: part.text.upper(), DataPart: lambda part: sorted(part.data)}


def of_class(parts, cls=TextPart):
    return [part.root for part in parts if isinstance(part.root, cls)]


class Shelf(Generic[T]):
    def __init__(self):
        self._items: list[T] = []

    def put(self, item: T) -> None:
        self._items.append(item)

    def first(self) -> T:
        return self._items[0]


class Tasks(Shelf[Task]):
    pass


parts = [Part(root=TextPart(text="a")), Part(root=DataPart(data={"k": 1}))]
print([RENDER[type(part.root)](part.root) for part in parts], len(of_class(parts)), len(of_class(parts, FilePart)))

parser = argparse.ArgumentParser()
parser.add_argument("--state", type=TaskState, choices=TaskState)
print(parser.parse_args(["--state", "input-required"]).state == TaskState.input_required)
print([state.name for state in map(TaskState, ["auth-required"])], "auth_required" in TaskState.__members__)
print(bool(TaskStatus(state=TaskState.unknown).state))

statuses = [TaskStatus(state=TaskState.working, timestamp="2030-01-01T00:00:00+00:00"), TaskStatus(state="completed")]
print([status.state.value for status in sorted(statuses, key=attrgetter("state"))])
print(list(map(attrgetter("timestamp"), statuses)))
for status in statuses:
    again = TaskStatus(state=status.state, timestamp=status.timestamp)
    if status.timestamp:
        again.timestamp = status.timestamp
    print(again.timestamp)

tasks = Tasks()
tasks.put(Task(id="t", context_id="c", status=statuses[0]))
print(tasks.first().metadata)

# Assignments that protobuf has no syntax for
message = Message(role=Role.user, message_id="m", parts=parts)
message.parts[0], message.parts[-1] = message.parts[-1], message.parts[0]
message.parts[1:] = [Part(root=FilePart(file=FileWithUri(uri="old")))]
file = message.parts[1].root.file
message.parts[1].root.file = FileWithUri(uri="new")
heading = Part(root=TextPart(text="title"))
message.parts.insert(0, heading)
heading.root.text += "!"
print([part.root.kind for part in message.parts], file.uri, message.parts[0].root.text)
task = Task(id="t", context_id="c", status=statuses[0])
saved = (statuses[1], [message])
task.status, task.history = saved
print(task.status.state.value, len(task.history))

check = unittest.TestCase()
check.assertIsNone(task.artifacts)
check.assertIsInstance(task.history, list)
check.assertIsInstance(message.role, Role)
