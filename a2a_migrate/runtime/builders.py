"""The helper functions of `a2a.utils` that 1.x dropped or changed."""

import copy
import inspect
from collections.abc import Iterable, Sequence
from typing import Any
from uuid import uuid4

from a2a.helpers import new_task
from a2a.server.tasks import task_manager
from a2a.types import Artifact, Message, Part, SendMessageRequest, Task, TaskArtifactUpdateEvent, TaskState

from a2a_migrate.runtime.values import to_dict


def data_of_parts(parts: Iterable[Part]) -> list[Any]:
    """The data of each data part, as plain dictionaries."""
    return [to_dict(part.data) for part in parts if part.HasField("data")]


def file_parts(parts: Iterable[Part]) -> list[Part]:
    return [part for part in parts if part.WhichOneof("content") in ("raw", "url")]


def build_text_artifact(text: str, artifact_id: str) -> Artifact:
    return Artifact(artifact_id=artifact_id, parts=[Part(text=text)])


def completed_task(
    task_id: str, context_id: str, artifacts: Sequence[Artifact], history: Sequence[Message] | None = None
) -> Task:
    if not artifacts:
        raise ValueError("artifacts must be a non-empty list of Artifact objects")
    return new_task(task_id, context_id, TaskState.TASK_STATE_COMPLETED, list(artifacts), list(history or ()))


def task_from_message(message: Message) -> Task:
    """A submitted task for a message of either role."""
    ids = message.task_id or str(uuid4()), message.context_id or str(uuid4())
    return new_task(*ids, TaskState.TASK_STATE_SUBMITTED, history=[message])


def create_task_obj(message_send_params: SendMessageRequest) -> Task:
    """A submitted task for a request, whose message gets a context id if it has none."""
    message = message_send_params.message
    message.context_id = message.context_id or str(uuid4())
    return new_task(str(uuid4()), message.context_id, TaskState.TASK_STATE_SUBMITTED, history=[message])


def append_artifact_to_task(task: Task, event: TaskArtifactUpdateEvent) -> None:
    """Add an artifact or a chunk of one. A chunk for an unknown artifact is dropped, where 1.x raises."""
    if not event.append or any(known.artifact_id == event.artifact.artifact_id for known in task.artifacts):
        task_manager.append_artifact_to_task(task, event)


def with_last_messages(task: Task, history_length: int | None) -> Task:
    """The task with only the end of its history. None and 0 keep all of it."""
    if not history_length or history_length < 0:
        return task
    shorter = copy.deepcopy(task)
    del shorter.history[:-history_length]
    return shorter


def are_modalities_compatible(
    server_output_modes: Sequence[str] | None, client_output_modes: Sequence[str] | None
) -> bool:
    if not server_output_modes or not client_output_modes:
        return True
    return not set(server_output_modes).isdisjoint(client_output_modes)


async def maybe_await(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value
