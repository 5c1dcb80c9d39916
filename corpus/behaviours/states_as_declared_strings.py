import json
from dataclasses import asdict, dataclass
from enum import Enum

from a2a.types import TaskState, TaskStatus


class Phase(str, Enum):
    BUSY = "working"
    DONE = "completed"


@dataclass
class Row:
    count: int
    state: str


def padded(state: str) -> str:
    return state.upper().ljust(12, ".") + f"{state}"


def current(status: TaskStatus) -> str:
    return status.state


def is_one_of(status, *states):
    return status.state in states


def matches(status, wanted):
    return status.state == wanted


for status in (TaskStatus(state=TaskState.working), TaskStatus(state=TaskState.completed)):
    print(padded(status.state), current(status) == "working", current(status) == TaskState.working)
    print(Phase(status.state).name, status.state[:4])
    print(is_one_of(status, "working", "failed"), is_one_of(status, TaskState.completed))
    print(matches(status, "working"), matches(status, TaskState.completed))
    print(json.dumps(asdict(Row(2, status.state))), TaskStatus(state=current(status)) == status)
    counted = (2, status.state)
    print(json.dumps(counted))

for record in json.loads('[{"state": "failed"}, {"state": "working"}]'):
    print(record["state"] == TaskState.failed, record["state"] in (TaskState.failed, TaskState.canceled))
    match record["state"]:
        case TaskState.failed | TaskState.rejected:
            print("gave up")
        case _:
            print("goes on")
