"""Stream items: told apart by `kind` and closed by `final` in 0.3, wrapped in 1.0."""

from functools import cache
from typing import Any

from a2a_migrate import schema
from a2a_migrate.wire.faults import Json, Place, as_object, fault, inside, quoted, without
from a2a_migrate.wire.run import Run, Walk
from a2a_migrate.wire.scalars import find_member
from a2a_migrate.wire.spellings import spellings

_EVENT = "StreamResponse"


@cache
def objects_by_kind() -> dict[str, str]:
    return {entry.kind: name for name, entry in schema.objects().items() if entry.kind}


def wrapper_key(event: Json) -> str | None:
    """The key of the one object that `event` wraps, if that is all that it does."""
    keys = [key for key, value in event.items() if value is not None]
    return keys[0] if len(keys) == 1 and keys[0] in spellings(_EVENT) and isinstance(event[keys[0]], dict) else None


def bare_object(event: Json) -> str | None:
    """What an unwrapped event is, by its `kind` or else by its members."""
    if (kind := event.get("kind")) is not None:
        return objects_by_kind().get(kind) if isinstance(kind, str) else None
    if event.get("artifact") is not None:
        return "TaskArtifactUpdateEvent"
    if "role" in event or "messageId" in event or "message_id" in event:
        return "Message"
    if "status" in event or "state" in event:
        is_update = any(event.get(key) is not None for key in ("taskId", "task_id", "final"))
        return "TaskStatusUpdateEvent" if is_update else "Task"
    return None


def _unwrap(event: Any, wrapper: str, at: Place) -> tuple[schema.Field, Json, Place]:
    """The field of `wrapper` that an event belongs in, the event itself, and its place."""
    source = as_object(event, at)
    if key := wrapper_key(source):
        name, source, at = spellings(_EVENT)[key].field.type, source[key], (at, key, None)
    elif found := bare_object(source):
        name = found
    elif source.get("kind") is not None:
        raise fault(inside(at, "kind"), f"{quoted(source['kind'])} is not a kind of event")
    else:
        raise fault(at, "is not a task, a message, an update, or a wrapper of exactly one")
    for field in schema.objects()[wrapper].fields.values():
        if field.type == name:
            return field, source, at
    raise fault(at, "the result of a send is a task or a message, not an update")


def event_up(wrapper: str, event: Any, at: Place, run: Run) -> Json:
    field, source, at = _unwrap(event, wrapper, at)
    return {field.json_name: run.convert(field.type, source, at)}


def event_down(wrapper: str, event: Any, at: Place, run: Run) -> Json:
    field, source, at = _unwrap(event, wrapper, at)
    return run.convert(field.type, source, at)


def is_final(state: object) -> bool:
    """Whether a status event in this state, in any spelling, ends a 0.3 stream unless it says otherwise."""
    found = find_member("TaskState", state)
    return found is not None and found[0].final


def status_update_up(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    if "state" in source:
        source = _state_into_status(source, at, run)
    result = walk(source, at, run)
    final = result.pop("final", None)
    if final is not None and final != is_final(result.get("status", {}).get("state")):
        run.lose(inside(at, "final"), final, "1.0 has no `final`", depends_on=[inside(at, "status", "state")])
    return result


def _state_into_status(source: Json, at: Place, run: Run) -> Json:
    """Guides show the members of the status at the top of the event."""
    if source.get("status") is not None:
        return source
    members = [key for key in source if key in spellings("TaskStatus")]
    if not find_member("TaskState", source["state"]):
        raise fault(inside(at, "state"), f"{quoted(source['state'])} is not a TaskState")
    return without(source, *members) | {"status": {key: source[key] for key in members}}


def artifact_update_up(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    """Before 0.2, the artifact itself said which chunk it was."""
    artifact = source.get("artifact")
    if isinstance(artifact, dict) and (
        flags := [key for key in ("append", "lastChunk") if key in artifact and key not in source]
    ):
        source = source | {"artifact": without(artifact, *flags)} | {key: artifact[key] for key in flags}
    return walk(source, at, run)


def status_update_down(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    result = walk(source, at, run)
    result["final"] = is_final(result["status"]["state"])
    return result
