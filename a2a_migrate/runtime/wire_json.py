"""Speaking A2A 1.0 without the SDK."""

from typing import Any, AnyStr


def unwrapped(result: Any) -> Any:
    """The task, message or event in a result. 1.0 wraps it under a key, except in the replies to a get or a cancel."""
    wrappers = ("task", "message", "statusUpdate", "artifactUpdate")
    return next((result[key] for key in wrappers if key in result), result) if isinstance(result, dict) else result


def json_kind(value: dict[str, Any]) -> str | None:
    """What a part, message, task or event is, in the words of the `kind` that 1.0 dropped."""
    kinds = {
        "artifact": "artifact-update",
        "messageId": "message",
        "id": "task",
        "status": "status-update",
        "text": "text",
        "data": "data",
        "url": "file",
        "raw": "file",
    }
    return next((kind for key, kind in kinds.items() if key in unwrapped(value)), None)


def json_label(name: Any) -> Any:
    """A state or a role in its short form: "input-required" for "TASK_STATE_INPUT_REQUIRED"."""
    if isinstance(name, str) and name.startswith(("TASK_STATE_", "ROLE_")):
        return name.removeprefix("TASK_STATE_").removeprefix("ROLE_").lower().replace("_", "-")
    return name


def ends_stream(event: dict[str, Any]) -> bool:
    """Whether this is the last status update of a stream: 1.0 has no `final`, and goes by the state."""
    last = ("completed", "failed", "canceled", "rejected", "input-required")
    return json_kind(event) == "status-update" and json_label(unwrapped(event)["status"].get("state")) in last


def as_event_line(line: AnyStr) -> AnyStr:
    """A line of an event stream. 1.0 sends an error that precedes the first event as bare JSON, without `data:`."""
    if isinstance(line, bytes):
        return b"data: " + line if line.startswith(b"{") else line
    return f"data: {line}" if line.startswith("{") else line


def with_version_header(options: dict[str, Any]) -> dict[str, Any]:
    """The keyword arguments of an HTTP call, with the header without which a 1.0 request is refused."""
    return {**options, "headers": {**dict(options.get("headers") or {}), "A2A-Version": "1.0"}}
