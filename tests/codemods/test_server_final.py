"""`with_final` is written only where the state may not tell whether the stream ends."""

import textwrap

import pytest

from tests.programs import assert_behaves_as_before

PROGRAM = """
import asyncio
from types import SimpleNamespace

from a2a.server.events import EventQueue
from a2a.server.tasks import TaskUpdater
from a2a.types import TaskState, TaskStatus, TaskStatusUpdateEvent


async def work(queue, updater: TaskUpdater, n):
{steps}


async def main():
    for n in range(3):
        queue = EventQueue()
        await work(queue, TaskUpdater(queue, "t", "c"), n)
        await queue.enqueue_event(TaskStatusUpdateEvent(
            task_id="end", context_id="c", status=TaskStatus(state=TaskState.failed), final=True))
        while (event := await queue.dequeue_event()).task_id == "t":
            print(n, event.status.state.value, event.final)


asyncio.run(main())
"""
EVENT = 'await queue.enqueue_event(TaskStatusUpdateEvent(task_id="t", context_id="c", status={}, final={}))'
BRANCHES = """
done = False
if n == 0:
    state = TaskState.working
elif n == 1:
    state = TaskState.{}
    done = True
else:
    state = TaskState.completed
    done = True
"""
HELPER = """
async def say(state, final=False):
    await updater.update_status(state, final=final)
await say(TaskState.working)
await say(TaskState.{}, True)
"""
NATIVE = {
    "a status in a variable": "status = TaskStatus(state=TaskState.completed)\n" + EVENT.format("status", True),
    "either terminal state": "await updater.update_status(TaskState.failed if n else TaskState.completed, final=n > 1)",
    "set together": BRANCHES.format("input_required") + EVENT.format("TaskStatus(state=state)", "done"),
    "passed together": HELPER.format("input_required"),
}
WRAPPED = {
    "a status that is changed": "status = TaskStatus(state=TaskState.completed)\nstatus.state = TaskState.working\n"
    + EVENT.format("status", True),
    "one branch differs": BRANCHES.format("auth_required") + "await updater.update_status(state, final=done)",
    "one call differs": HELPER.format("auth_required"),
    "kept from an earlier turn": """
done = False
for turn in range(2):
    if turn == n:
        state = TaskState.input_required
        done = True
    else:
        state = TaskState.working
    await updater.update_status(state, final=done)
""",
    "changed in a try": BRANCHES.format("input_required")
    + "try:\n    done = n > 1\nfinally:\n    pass\nawait updater.update_status(state, final=done)",
    "no flag for a variable": "await updater.update_status(TaskState.input_required if n else TaskState.working)",
    "an attribute": "it = SimpleNamespace(state=TaskState.working)\nawait updater.update_status(it.state, final=True)",
}


@pytest.mark.parametrize("case", NATIVE | WRAPPED)
def test_final(case, tmp_path):
    script = tmp_path / "main.py"
    script.write_text(PROGRAM.format(steps=textwrap.indent((NATIVE | WRAPPED)[case], "    ")))
    assert_behaves_as_before(script)
    assert ("with_final(" in script.read_text()) == (case in WRAPPED)
