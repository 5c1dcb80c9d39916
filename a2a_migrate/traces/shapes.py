"""Finds A2A payloads inside arbitrary data, where most objects are someone else's."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from a2a_migrate import schema
from a2a_migrate.tables import load_table

if TYPE_CHECKING:
    from a2a_migrate.wire.api import Detection

Keys = tuple[Any, ...]


@dataclass(frozen=True)
class Payload:
    keys: Keys  # The way to it from the top of its record.
    type: str  # As `to_v1` takes it.
    value: dict[str, Any]
    is_old: bool
    in_string: bool = False


def member(value: Any, name: str) -> Any:
    """A member under its JSON name or its Python name; None if `value` is no object."""
    return value.get(name, value.get(_snake_case(name))) if isinstance(value, dict) else None


_snake_case = cache(schema.snake_case)


def payloads(record: Any) -> Iterator[Payload]:
    """The outermost A2A objects in `record`, of either version, in the order of the text."""
    pending: list[tuple[Keys, Any, bool]] = [((), record, False)]
    seen = set()  # YAML aliases share objects.
    while pending:
        keys, value, in_string = pending.pop()
        if isinstance(value, str):
            pending += [(keys, inner, True) for inner in _json_in(value)]
        elif isinstance(value, dict | list) and (in_string or id(value) not in seen):
            seen.add(id(value))
            if isinstance(value, dict) and (found := _recognised(value, keys)):
                yield Payload(keys, str(found.type), value, found.version == "0.3", in_string)
            else:
                children = value.items() if isinstance(value, dict) else enumerate(value)
                pending += reversed([(keys if in_string else (*keys, key), v, in_string) for key, v in children])


def _json_in(text: str) -> Iterator[Any]:
    """The JSON in a string, as recorded calls and config maps hold it: whole, or as server-sent events."""
    if '":' in text:
        frames = [line[5:] for line in text.splitlines() if line.startswith("data:")]
        for frame in frames or [text]:
            try:
                yield json.loads(frame)
            except (ValueError, RecursionError):
                continue


def _recognised(value: dict[str, Any], keys: Keys) -> "Detection | None":
    from a2a_migrate.wire.api import detect  # Slow to import, and most runs meet no data.

    found = detect(value)
    if found.type == "message" and not found.certain and isinstance(parts := value.get("parts"), list):
        return found if value.get("role") == "agent" or any(member(part, "kind") for part in parts) else None
    return found if found.certain and not _is_look_alike(value, found.type, keys) else None


def _is_look_alike(value: dict[str, Any], type: str | None, keys: Keys) -> bool:
    match type:
        case "part":  # As TypeDoc writes comments.
            return not all(isinstance(key, int) or key == "parts" for key in keys[-2:])
        case "task" | "event" | "message":  # A ticket or a log entry with a `kind` and a `status`.
            return "kind" in value and "parts" not in value and isinstance(value.get("status"), str)
        case "card":  # A plug-in with skills of its own, or the JSON Schema of a card.
            skills = value.get("skills") or []
            return not (isinstance(skills, list) and all(isinstance(skill, dict) for skill in skills))
        case "request":
            is_shared = value.get("method") in load_table("rules/traces")["shared_methods"]
            return is_shared and member(value.get("params"), "id") is None
        case "response":
            return isinstance(result := value.get("result"), dict) and not _recognised(result, ("result",))
    return False


@cache
def invented_wrappers() -> dict[str, str]:
    """The names that guides give to the wrappers of events, each with the true one."""
    wrappers = schema.objects()["StreamResponse"].fields.values()
    return {name: field.json_name for field in wrappers for name in field.also if name.lower().endswith("update")}
