import asyncio
import json
from collections import Counter
from functools import partial
from typing import NamedTuple

from a2a.types import (
    AgentCapabilities,
    AgentExtension,
    AgentSkill,
    Artifact,
    FilePart,
    FileWithUri,
    Part,
    Task,
    TaskState,
    TaskStatus,
    TextPart,
)
from a2a.utils import new_agent_text_message, new_text_artifact
from pydantic import BaseModel, Field

# Partial functions
say = partial(new_agent_text_message, context_id="c")
greet = partial(new_agent_text_message, "hello", "c")
later = partial(new_agent_text_message, "bye")
note = partial(new_text_artifact, "note", description="short")
for made in (say("one"), say("two", task_id="t"), greet("t"), later("c", "t")):
    print(made.role.value, made.context_id, made.task_id)
print(note("body").description, note("body").metadata)

# Chained assignment
capabilities = AgentCapabilities(extensions=[AgentExtension(uri="urn:old")])
extensions = capabilities.extensions = []
extensions += [AgentExtension(uri="urn:a"), AgentExtension(uri="urn:b", required=True)]
print([(extension.uri, extension.required) for extension in capabilities.extensions])
task = Task(id="t", context_id="c", status=TaskStatus(state=TaskState.submitted), artifacts=[])
status = task.status = TaskStatus(state=TaskState.working)
status.state = TaskState.input_required
task.metadata = marks = {}
marks["seen"] = 1
print(task.status.state.value, task.metadata)


class Settings(BaseModel):
    capabilities: AgentCapabilities = Field(default_factory=AgentCapabilities)


print(Settings().capabilities.model_copy(update={"streaming": True}).streaming)


def copied(model):
    return model.model_copy(update={})


def dumped(value):
    if hasattr(value, "dict"):
        return sorted(value.dict(exclude_none=True))
    elif hasattr(value, "model_dump"):
        return value.model_dump()
    return value


print(copied(task) == task, copied(Settings()) == Settings(), dumped(task.status), dumped("text"))


# Objects that are changed after they were stored
def opened(task, name):
    artifact = Artifact(artifact_id=name, parts=[])
    task.artifacts.append(artifact)
    return artifact


class Writer:
    def __init__(self, task):
        self.draft = Artifact(artifact_id="draft", parts=[])
        task.artifacts.append(self.draft)

    def write(self, text):
        self.draft.parts.append(Part(root=TextPart(text=text)))


opened(task, "log").parts.append(Part(root=FilePart(file=FileWithUri(uri="u"))))
Writer(task).write("first")
print([[type(part.root).__name__ for part in artifact.parts] for artifact in task.artifacts])
print(task.artifacts[0].parts[0].root.file.__class__.__name__, task.artifacts[1].parts[0].root)


# Containers that another function fills, and named tuples
class Row(NamedTuple):
    owner: str
    held: TaskStatus


async def produce(queue):
    await queue.put(say("queued"))


async def consume(queue):
    print((await queue.get()).role)


queue = asyncio.Queue()
asyncio.run(produce(queue))
asyncio.run(consume(queue))
for owner, held in [Row("me", task.status)]:
    print(owner, held.timestamp, held.state)

# Collections of states
DONE = (TaskState.failed, TaskState.completed)
ICONS = {TaskState.completed: "+", TaskState.input_required: "?"}
for label in json.loads('["completed", "paused"]'):
    print(label in DONE, ICONS.get(label, " "))
print(", ".join(DONE), "failed" in DONE, ICONS["input-required"], min(DONE).value, json.dumps(ICONS))
print(json.dumps(Counter(DONE)), json.dumps([task.status], default=lambda model: model.model_dump(exclude_none=True)))
print([skill.examples for skill in [AgentSkill(id="s", name="s", description="", tags=[])]])
