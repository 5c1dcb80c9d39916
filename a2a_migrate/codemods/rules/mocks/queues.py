"""Mocks of `EventQueue`, which on 1.x can only be written to."""

import ast

from a2a_migrate.analysis.flow import places
from a2a_migrate.analysis.inference import MOCK_CLASSES
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.syntax import parent
from a2a_migrate.codemods.access import sdk_classes, sdk_name
from a2a_migrate.codemods.edits import Fix, Ref, fix, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.mocks.doubles import spec_of

_READING = ("close", "dequeue_event", "is_closed", "queue", "tap", "task_done")


@rule("mock-queue", calls=MOCK_CLASSES)
def mock_whole_queue(call: ast.Call) -> Fix | None:
    if not (spec := spec_of(call)) or sdk_name(spec) != "EventQueue":
        return None
    is_read = any(getattr(parent(place), "attr", None) in _READING for place in places(call))
    if not is_read and not module_of(call).project.memo(_reads_queues):
        return None
    edit = put(spec, "$whole", whole=Ref("a2a.server.events.EventQueueLegacy"))
    return fix(spec, "on 1.x `EventQueue` has only `enqueue_event`; `EventQueueLegacy` has the rest", edit).ambiguous()


def _reads_queues(project: Project) -> bool:
    nodes = (
        node for module in project.modules.values() for name in _READING for node in module.attributes.get(name, ())
    )
    return any("EventQueue" in sdk_classes(node.value) for node in nodes)
