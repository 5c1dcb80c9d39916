"""Where a status event keeps a `final` that its state does not imply."""

from typing import Any

from a2a.types import TaskStatusUpdateEvent
from google.protobuf.unknown_fields import UnknownFieldSet

# A field number that the event does not use. Protobuf keeps such a field in copies, and leaves it out of JSON.
_FINAL_FIELD = 15


def mark_final(event: TaskStatusUpdateEvent, final: bool) -> None:
    event.MergeFromString(bytes([_FINAL_FIELD << 3, final]))


def marked_final(event: Any) -> bool | None:
    fields: Any = UnknownFieldSet(event) if issubclass(type(event), TaskStatusUpdateEvent) else ()
    marks = [bool(field.data) for field in fields if field.field_number == _FINAL_FIELD]
    return marks[-1] if marks else None
