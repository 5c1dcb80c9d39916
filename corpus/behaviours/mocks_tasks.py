from types import SimpleNamespace
from unittest.mock import MagicMock, Mock

from a2a.types import (
    AgentCard,
    Message,
    Task,
    TaskArtifactUpdateEvent,
    TaskState,
    TaskStatus,
    TaskStatusUpdateEvent,
)


def texts(message: Message):
    return [part.root.text for part in message.parts if hasattr(part.root, "text")]


def summary(task: Task):
    said = texts(task.status.message) if task.status.message else "nothing said"
    return task.status.state.value, task.status.state == TaskState.completed, said


def route(event: TaskStatusUpdateEvent | TaskArtifactUpdateEvent):
    if event.kind == "status-update":
        return "status", event.final, event.status.message is None
    return "artifact", [part.root.text for part in event.artifact.parts]


def address(card: AgentCard):
    return card.name, card.url, card.preferred_transport


def stored(message: Message):
    return message.model_dump()


def mock_message(*lines):
    message = MagicMock(spec=Message)
    message.parts = [MagicMock(root=MagicMock(text=line)) for line in lines]
    return message


# A constructor of 0.3 took a mock with a `spec`.
status = TaskStatus(state=TaskState.failed, message=mock_message("one", "two"))
print(summary(Task(id="t1", context_id="c1", status=status)))

silent = MagicMock()
silent.status.state = TaskState.completed
silent.status.message = None
print(summary(silent))

specified = Mock(spec=Task)
specified.id = "t2"
specified.status = Mock()
specified.status.state = TaskState.working
specified.status.message = mock_message("busy")
print(summary(specified), specified.id)

labelled_task = MagicMock()
labelled_task.status.state.value = "input-required"
labelled_task.status.message = None
print(summary(labelled_task))

print(summary(SimpleNamespace(status=SimpleNamespace(state=TaskState.canceled, message=None))))

update = MagicMock(kind="status-update", final=True)
update.status.state = TaskState.working
update.status.message = None
print(route(update))

part = SimpleNamespace(root=SimpleNamespace(text="chunk"))
print(route(SimpleNamespace(kind="artifact-update", artifact=SimpleNamespace(parts=[part]))))

card = MagicMock(url="http://agent.example/", preferred_transport="JSONRPC")
card.name = "Echo"
print(address(card), card.url)

dumped = MagicMock(spec=Message)
dumped.model_dump.return_value = {"canned": True}
print(stored(dumped), dumped.model_dump.call_count)

# Shaped a little like a task, but not of A2A.
job = SimpleNamespace(status=SimpleNamespace(state="failed"))
print(job.status.state)
