"""The discriminators that 1.x dropped."""

from typing import Any

from a2a.types import Message, Part, Task, TaskArtifactUpdateEvent, TaskState, TaskStatusUpdateEvent

from a2a_migrate.runtime.final_marks import marked_final


def kind_of(value: Any) -> Any:
    """The `kind` that a part, message, task or event had on 0.3; of anything else, its own `kind` or None."""
    if isinstance(value, Part):
        content = value.WhichOneof("content")
        return "file" if content in ("raw", "url") else content
    kinds = {
        Message: "message",
        Task: "task",
        TaskStatusUpdateEvent: "status-update",
        TaskArtifactUpdateEvent: "artifact-update",
    }
    return next((kind for cls, kind in kinds.items() if isinstance(value, cls)), getattr(value, "kind", None))


def part_class_name(value: Any) -> str:
    """The name of the class that a part had on 0.3, such as "TextPart"; of anything else, that of its own."""
    return f"{kind_of(value).title()}Part" if isinstance(value, Part) else type(value).__name__


def file_class_name(value: Any) -> str:
    """The name of the class that a part's file had on 0.3; of anything else, that of its own."""
    if isinstance(value, Part):
        return "FileWithBytes" if value.HasField("raw") else "FileWithUri"
    return type(value).__name__


def is_final(event: Task | TaskStatusUpdateEvent) -> bool:
    """Whether the stream ends with this event: 1.x has no `final`, and goes by the state."""
    if (marked := marked_final(event)) is not None:
        return marked
    if isinstance(stated := getattr(event, "final", None), bool):
        return stated  # A test double
    return event.status.state in (
        TaskState.TASK_STATE_COMPLETED,
        TaskState.TASK_STATE_FAILED,
        TaskState.TASK_STATE_CANCELED,
        TaskState.TASK_STATE_REJECTED,
        TaskState.TASK_STATE_INPUT_REQUIRED,
    )
