"""Doubles that no single constructor describes: made up by another mock, by a helper, or with fields left out."""

import asyncio
from types import SimpleNamespace
from types import SimpleNamespace as Bag
from typing import TypedDict
from unittest.mock import AsyncMock, MagicMock, Mock, PropertyMock

from a2a.server.agent_execution import RequestContext
from a2a.server.tasks import TaskUpdater
from a2a.types import AgentCard, Part, Task, TaskArtifactUpdateEvent, TaskState, TaskStatusUpdateEvent, TextPart


def text_of(part: Part):
    return part.root.text if isinstance(part.root, TextPart) else None


def summary(context: RequestContext):
    is_done = context.current_task.status.state == TaskState.completed
    return is_done, [text_of(part) for part in context.message.parts]


def made_up_by_a_mock():
    context = MagicMock()
    context.current_task.status.state = "completed"
    context.message.parts = [MagicMock(), Mock(**{"root": TextPart(text="unpacked")})]
    print(summary(context))


def taken_for_real(context):
    context.current_task = MagicMock()
    context.current_task.status.state = "completed"
    context.message = MagicMock(parts=[])
    print(summary(context))


def configured():
    by_call = MagicMock()
    by_call.configure_mock(root=TextPart(text="configured"))
    by_property = MagicMock()
    type(by_property).root = PropertyMock(return_value=TextPart(text="property"))
    print(text_of(by_call), text_of(by_property), text_of(MagicMock()))


def describe(event: TaskStatusUpdateEvent | TaskArtifactUpdateEvent):
    return event.status.state == TaskState.working if event.kind == "status-update" else event.artifact.name


def event_of(**fields):
    return SimpleNamespace(**fields)


def addresses(card: AgentCard):
    others = [(one.transport, one.url) for one in getattr(card, "additional_interfaces", None) or []]
    return getattr(card, "url", ""), others, bool(getattr(card, "supports_authenticated_extended_card", False))


def cards():
    grpc = SimpleNamespace(transport="GRPC", url="a:50051")
    full_card = SimpleNamespace(url="http://a/", additional_interfaces=[grpc], supports_authenticated_extended_card=True)
    print(addresses(full_card), addresses(SimpleNamespace(name="bare")))
    print(examples(Bag(skills=[Bag(examples=None)], provider=None)))


def examples(card: AgentCard):
    return [skill.examples or [] for skill in card.skills], card.provider is None


class Outcome(TypedDict):
    state: TaskState
    note: str


class Remote:
    def delegate(self, task: Task) -> Outcome:
        return {"state": task.status.state, "note": ""}


def report(remote: Remote):
    outcome = remote.delegate(None)
    return outcome["state"] == TaskState.completed, outcome["note"]


async def pause(updater: TaskUpdater):
    await updater.update_status(TaskState.input_required)


made_up_by_a_mock()
taken_for_real(MagicMock())
configured()
cards()
print(describe(event_of(kind="status-update", status=SimpleNamespace(state="working"))))
print(describe(event_of(kind="artifact-update", artifact=SimpleNamespace(name="out"))))

remote = MagicMock()
remote.delegate.return_value = {"state": "completed", "note": "completed"}
print(report(remote))

updater = AsyncMock()
asyncio.run(pause(updater))
print(str(updater.update_status.call_args))
