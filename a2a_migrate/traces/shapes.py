"""Finds A2A payloads inside arbitrary data.

`detect` names the version of what is known to be A2A. Here most objects are someone else's, so each test asks for a
combination of members that chat logs, Kubernetes objects and MCP calls do not have.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from a2a_migrate import schema
from a2a_migrate.tables import load_table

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
    seen = set()  # YAML aliases share objects, and can nest them a billion times.
    while pending:
        keys, value, in_string = pending.pop()
        if isinstance(value, str):
            pending += [(keys, inner, True) for inner in _json_in(value)]
        elif isinstance(value, dict | list) and (in_string or id(value) not in seen):
            seen.add(id(value))
            if isinstance(value, dict) and (found := _recognised(value, keys)):
                yield Payload(keys, found[0], value, found[1], in_string)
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


def _recognised(value: dict[str, Any], keys: Keys) -> tuple[str, bool] | None:
    """The type of `value` and whether it is 0.3, or None if it is not plainly A2A."""
    if "skills" in value and _is_card(value):
        return "card", not member(value, "supportedInterfaces") or "url" in value
    if isinstance(method := value.get("method"), str) and method in schema.method_spellings():
        return _request(value, method)
    if "jsonrpc" in value and isinstance(result := value.get("result"), dict) and (inner := _object(result)):
        return "response", inner[1]
    if any(isinstance(member(value.get(name), "taskId"), str) for name in invented_wrappers()):
        return "event", False
    if found := _object(value):
        return found
    # Documentation tools write `{"kind": "text", "text": ...}` as well, but not as a file or a list of parts.
    if _is_old_part(value) and all(isinstance(key, int) or key == "parts" for key in keys[-2:]):
        return "part", True
    return None


def _is_card(value: dict[str, Any]) -> bool:
    skills = value["skills"]
    if not isinstance(skills, list) or not all(isinstance(skill, dict) for skill in skills):
        return False
    own_names = ("defaultInputModes", "defaultOutputModes", "supportedInterfaces", "preferredTransport")
    has_own_name = any(member(value, name) is not None for name in own_names)
    is_addressed = isinstance(value.get("url"), str) or isinstance(member(value, "supportedInterfaces"), list)
    return is_addressed and (has_own_name or ("name" in value and isinstance(value.get("capabilities"), dict)))


def _request(value: dict[str, Any], method: str) -> tuple[str, bool] | None:
    is_old = method not in schema.methods()
    params = value.get("params")
    if method in load_table("rules/traces")["shared_methods"] and member(params, "id") is None:
        return None
    return ("request", is_old) if "jsonrpc" in value or (is_old and isinstance(params, dict)) else None


def _object(value: dict[str, Any]) -> tuple[str, bool] | None:
    kind, parts, role = value.get("kind"), value.get("parts"), value.get("role")
    if isinstance(parts, list):
        has_old_part = any(map(_is_old_part, parts))
        if role in _labels("Role") and (has_old_part or member(value, "messageId") or role == "agent"):
            return "message", True
        if has_old_part and (member(value, "artifactId") or member(value, "messageId")):
            return "artifact" if role is None else "message", True
    if isinstance(value.get("content"), list) and member(value, "messageId") and str(role).startswith("ROLE_"):
        return "message", True
    if isinstance(status := value.get("status"), dict) and status.get("state") in _labels("TaskState"):
        if kind == "status-update" or ("final" in value and member(value, "taskId")):
            return "event", True
        if "id" in value and (kind == "task" or member(value, "contextId") or _holds_parts(value)):
            return "task", True
    if kind == "artifact-update" and isinstance(value.get("artifact"), dict):
        return "event", True
    if member(value, "taskId") and isinstance(member(member(value, "pushNotificationConfig"), "url"), str):
        return "push-config", True
    return None


def _holds_parts(task: dict[str, Any]) -> bool:
    holders = [task["status"].get("message")]
    for name in ("artifacts", "history"):
        holders += task[name] if isinstance(task.get(name), list) else []
    return any(isinstance(member(holder, "parts"), list) for holder in holders)


def _is_old_part(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    kind = value.get("kind")
    if kind == "file":
        return isinstance(file := value.get("file"), dict) and ("uri" in file or "bytes" in file)
    return (kind == "text" and isinstance(value.get("text"), str)) or (kind == "data" and "data" in value)


@cache
def invented_wrappers() -> dict[str, str]:
    """The names that guides give to the wrappers of events, each with the true one."""
    wrappers = schema.objects()["StreamResponse"].fields.values()
    return {name: field.json_name for field in wrappers for name in field.also if name.lower().endswith("update")}


@cache
def _labels(enum: str) -> tuple[str, ...]:
    """A tuple, since what is looked up in it may be unhashable."""
    return tuple(label for entry in schema.enums()[enum] for label in (entry.v03, *entry.also) if label)
