from types import SimpleNamespace

from a2a.types import (Artifact, Message, Task, TaskArtifactUpdateEvent, TaskState, TaskStatus, TaskStatusUpdateEvent,
                       TextPart)
from a2a.utils import new_agent_text_message

IDS = dict(taskId="t", contextId="c")


def route(event: Task | Message | TaskStatusUpdateEvent | TaskArtifactUpdateEvent) -> str:
    match event:
        case TaskStatusUpdateEvent(final=True):
            return "last"
        case TaskStatusUpdateEvent(status=TaskStatus(state="working", message=None)):
            return "silent"
        case TaskStatusUpdateEvent(status=TaskStatus(message=Message() as message)):
            return message.parts[0].root.text
        case Message(task_id=task_id):
            return f"message for {task_id}"
    return event.kind


def probe(event) -> tuple:
    status = getattr(event, "status", None)
    return (
        getattr(event, "kind", "none"),
        getattr(event, "final", False),
        hasattr(event, "final"),
        getattr(status, "message", None) is not None,
        getattr(event, "task_id", None),
        getattr(event, "contextId", "camel"),
        getattr(event, "metadata", None),
    )


def reply_of(task: Task) -> Message | None:
    return task.status.message or (task.history[-1] if task.history else None)


def status(state, text=None):
    return TaskStatus(state=state, message=new_agent_text_message(text) if text else None)


events = [
    Task(id="t", context_id="c", status=status(TaskState.submitted)),
    new_agent_text_message("hi"),
    TaskStatusUpdateEvent(**IDS, status=status(TaskState.working), final=False),
    TaskStatusUpdateEvent(**IDS, status=status(TaskState.working, "busy"), final=False, metadata={"step": 2}),
    TaskArtifactUpdateEvent(**IDS, artifact=Artifact(artifact_id="a", parts=[TextPart(text="x")]), lastChunk=True),
    TaskStatusUpdateEvent(**IDS, status=status(TaskState.input_required, "name?"), final=True),
]
handlers = {"task": "T", "message": "M", "status-update": "S", "artifact-update": "A"}
for event in events:
    print(route(event), handlers[event.kind], event.kind in ("task", "message"), probe(event)[:5], probe(event)[6])
print(probe(SimpleNamespace(kind="own", task_id="")))

task = events[0]
print(reply_of(task), all([task.id, task.status.message]), any(m for m in [task.status.message]))
if (message := task.status.message) is None:
    print("no message", task.status.timestamp or "no time", task.history or "no history")
print(TaskStatus(state="working", message=task.status.message).message is None)
print([e.status.message.parts[0].root.text for e in events if e.kind == "status-update" and e.status.message])
print({"name": events[4].artifact.name, "last": events[4].last_chunk}, events[1].context_id == None)
