import json
import logging
import sys
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Dict, Optional

from a2a.types import Message, Role, Task, TaskState, TaskStatus, TextPart

logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(message)s")
logger = logging.getLogger(__name__)
DONE = ("completed", "failed")
ICONS = {"working": "...", "completed": "ok"}
ORDER: Dict[TaskState, int] = {state: rank for rank, state in enumerate(TaskState)}


@dataclass
class Row:
    id: str
    state: TaskState


def make(name: str, state: Optional[TaskState] = None, label: str = "working") -> Task:
    return Task(id=name, context_id="c", status=TaskStatus(state=state or label))


def say(text, role="user"):
    return Message(role=role, message_id="m", parts=[TextPart(text=text)])


def summary(task: Task) -> dict:
    return {"id": task.id, "state": task.status.state}


def verdict(state: str | TaskState) -> str:
    match state:
        case "completed" | "failed":
            return "over"
        case TaskState.input_required:
            return "waiting"
    return "busy"


tasks = [make("a"), make("b", TaskState.completed), make("c", label="input-required"), make("d", TaskState.unknown)]
for task in tasks:
    state = task.status.state
    print(state in DONE, state not in ["working"], state != "working", ICONS.get(state, "?"), ORDER[state])
    print(json.dumps(summary(task)), json.dumps([state]), state.upper(), "is " + state, verdict(state))
    print(state.value if hasattr(state, "value") else state, getattr(state, "name", None), isinstance(state, TaskState))
    logger.info("%s is %s", task.id, state)
    row = Row(task.id, state)
    print(json.dumps(asdict(row)), state.startswith("input"))

print(json.dumps(Counter(task.status.state.value for task in tasks), sort_keys=True))
print(json.dumps({task.status.state: task.id for task in tasks}))
print(", ".join(task.status.state for task in tasks))
print([task.id for task in sorted(tasks, key=lambda task: task.status.state)])
seen = []
for task in tasks:
    seen.append(task.status.state)
print(seen, sorted(seen)[0].value, [task.status.state for task in tasks[:1]], f"{seen[0]!r} {seen[0]}")
print(TaskState["input_required"].value, TaskState.auth_required.value, [role.value for role in Role])
print(str(say("hi").role), say("hi", "agent").role == Role.agent, getattr(TaskState, "failed").name)
for label in ("canceled", "paused"):
    try:
        print(TaskState(label).name)
    except ValueError as error:
        print(error)
