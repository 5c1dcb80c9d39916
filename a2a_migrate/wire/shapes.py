"""Tells by its top-level keys what a payload is, whatever its version."""

from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from a2a_migrate import schema
from a2a_migrate.wire import events, failures, parts, rpc
from a2a_migrate.wire.faults import Json
from a2a_migrate.wire.run import V1
from a2a_migrate.wire.scalars import find_member
from a2a_migrate.wire.spellings import find_key, groups, spellings

PayloadType: TypeAlias = Literal[
    "part", "message", "task", "artifact", "event", "card", "push-config", "request", "response", "error"
]
TYPES: tuple[PayloadType, ...] = get_args(PayloadType)
OBJECTS: dict[str, str] = {
    "part": "Part",
    "message": "Message",
    "task": "Task",
    "artifact": "Artifact",
    "event": "StreamResponse",
    "card": "AgentCard",
    "push-config": "TaskPushNotificationConfig",
}


class Shape(NamedTuple):
    type: PayloadType
    # False where JSON that has nothing to do with A2A often looks the same, as {"text": "..."} does.
    certain: bool = True
    method: schema.Method | None = None


_BY_KIND = {"task": Shape("task"), "message": Shape("message")}
_BY_KIND |= {"status-update": Shape("event"), "artifact-update": Shape("event")}


def shape_of(payload: Any) -> Shape | None:
    if not isinstance(payload, dict):
        return None
    if payload.get("kind") is not None:
        return _object(payload)
    return _result(payload) or _call(payload) or _error(payload) or _part(payload)


def _result(payload: Any) -> Shape | None:
    """An object, alone or in a wrapper or a list."""
    return _object(payload) or (_wrapped(payload) or _listed(payload) if isinstance(payload, dict) else None)


def _object(payload: Any) -> Shape | None:
    if not isinstance(payload, dict):
        return None
    kind = payload.get("kind")
    if isinstance(kind, str) and kind in _BY_KIND:
        has_body = "status" in payload or "parts" in payload or "artifact" in payload
        return _BY_KIND[kind] if has_body else _BY_KIND[kind]._replace(certain=False)
    if kind is not None:
        return Shape("part", _is_plain_part(payload, "kind")) if kind in ("text", "file", "data") else None
    return _task_or_event(payload) or _content(payload) or _card(payload) or _push_config(payload)


def _has(payload: Json, name: str, *fields: str) -> bool:
    return all(find_key(payload, name, field) for field in fields)


def _task_or_event(payload: Json) -> Shape | None:
    status = payload.get("status")
    if isinstance(status, dict) and ("id" in payload or "taskId" in payload or "task_id" in payload):
        state = status.get("state")
        known = isinstance(state, str) and find_member("TaskState", state) is not None
        in_context = any(key in payload for key in ("contextId", "context_id", "sessionId"))
        if known or in_context or state is None:
            certain = (known and (in_context or str(state).startswith("TASK_"))) or (in_context and not status)
            return Shape("task" if events.bare_object(payload) == "Task" else "event", certain)
    if (
        "state" in payload
        and find_member("TaskState", payload["state"])
        and _has(payload, "TaskStatusUpdateEvent", "taskId")
    ):
        return Shape("event", False) if events.bare_object(payload) != "Task" else None
    if isinstance(payload.get("artifact"), dict) and _has(payload, "TaskArtifactUpdateEvent", "taskId"):
        return Shape("event", "parts" in payload["artifact"])
    return None


def _wrapped(payload: Json) -> Shape | None:
    if (key := events.wrapper_key(payload)) and (inner := _object(payload[key])):
        if key == "message" and inner.type == "message" and _is_old(payload[key]):
            return Shape("request", inner.certain, schema.methods()["SendMessage"])
        if inner.type in ("task", "message", "event"):
            return Shape("event", inner.certain)
    return None


def _is_old(message: Json) -> bool:
    """The `kind` form never wraps an event, so such a message under "message" is being sent."""
    return "kind" in message or message.get("role") in ("user", "agent")


def could_be_send(payload: Json) -> bool:
    """Whether a wrapped message is as likely the body of a send as an event."""
    message = payload.get("message")
    role = find_member("Role", message.get("role")) if isinstance(message, dict) else None
    return role is not None and role[0].v03 == "user"


def _call(payload: Json) -> Shape | None:
    if "method" in payload:
        return Shape("request") if rpc.find_method(payload["method"]) and rpc.has_envelope(payload) else None
    if "jsonrpc" in payload or payload.keys() in ({"id", "result"}, {"id", "error"}):
        if isinstance(error := payload.get("error"), dict):
            return Shape("response", failures.DOMAIN in str(error.get("data")))
        result = payload.get("result")
        inner = _result(result[0] if isinstance(result, list) and result else result)
        if inner or result in (None, {}, []) or answered_method(result):
            return Shape("response", inner is not None and inner.certain)
        return None
    sent = _object(payload.get("message"))
    if sent and sent.type == "message" and payload.keys() <= spellings("SendMessageRequest").keys():
        return Shape("request", sent.certain, schema.methods()["SendMessage"])
    if "parent" in payload and (config := _object(payload.get("config"))) and config.type == "push-config":
        return Shape("request", True, schema.methods()["CreateTaskPushNotificationConfig"])
    return None


def _listed(payload: Json) -> Shape | None:
    if method := _list_method(payload):
        items = payload.get("tasks") or payload.get("configs")
        first = _object(items[0]) if isinstance(items, list) and items else None
        if first and first.type in ("task", "push-config"):
            return Shape("response", first.certain, method)
    return None


def _list_method(result: Json) -> schema.Method | None:
    lists = (schema.methods()[name] for name in ("ListTaskPushNotificationConfigs", "ListTasks"))
    return next((method for method in lists if result.keys() <= spellings(str(method.result)).keys()), None)


def answered_method(result: Any) -> schema.Method | None:
    """A method that stands for all those that could have given `result`, if they all translate it alike."""
    methods = schema.methods()
    if result is None:
        return methods["DeleteTaskPushNotificationConfig"]
    if isinstance(result, list):
        return methods["ListTaskPushNotificationConfigs"]
    if not isinstance(result, dict) or not result:
        return None
    if listed := _list_method(result):
        return listed
    shape = _result(result)
    if shape and shape.type == "task":
        # A bare task answers a get or a cancel in 1.0, but in 0.3 also a send.
        state = None if result.get("kind") else find_member("TaskState", result["status"].get("state"))
        return None if result.get("kind") or (state and not state[1] & V1) else methods["GetTask"]
    by_type = {
        "event": "SendStreamingMessage",
        "message": "SendStreamingMessage",
        "card": "GetExtendedAgentCard",
        "push-config": "GetTaskPushNotificationConfig",
    }
    return methods[by_type[shape.type]] if shape and shape.type in by_type else None


def _content(payload: Json) -> Shape | None:
    listed = isinstance(payload.get("parts"), list)
    if "messageId" in payload or "message_id" in payload:
        role = find_member("Role", payload.get("role"))
        if listed or isinstance(payload.get("content"), list) or role:
            return Shape("message", role is not None and (listed or str(payload["role"]).startswith("ROLE_")))
    if "artifactId" in payload or "artifact_id" in payload:
        return Shape("artifact", listed) if listed or payload.keys() <= spellings("Artifact").keys() else None
    # Before 0.2 there were no ids, which is also how some model APIs write a turn.
    return Shape("message", False) if listed and find_member("Role", payload.get("role")) else None


def _card(payload: Json) -> Shape | None:
    if "name" not in payload:
        return None
    if _has(payload, "AgentCard", "supportedInterfaces"):
        return Shape("card")
    if not _has(payload, "AgentCard", "name", "url"):
        return None
    own = ("defaultInputModes", "defaultOutputModes", "preferredTransport", "protocolVersion", "skills", "capabilities")
    signs = sum(_has(payload, "AgentCard", key) for key in own)
    return Shape("card", signs > 2 or _has(payload, "AgentCard", "skills", "capabilities")) if signs else None


def _push_config(payload: Json) -> Shape | None:
    name = OBJECTS["push-config"]
    if any(isinstance(payload.get(key), dict) for key in groups(name)):
        return Shape("push-config", any(key in payload for key in ("taskId", "task_id", "name", "id")))
    if "url" in payload and len(payload) > 1 and payload.keys() <= spellings(name).keys():
        return Shape("push-config", "taskId" in payload and ("token" in payload or "authentication" in payload))
    return None


def _error(payload: Json) -> Shape | None:
    status = payload.get("error", payload)
    if isinstance(status, dict) and "code" in status and ("message" in status or "details" in status):
        return Shape("error", failures.DOMAIN in str(status.get("details") or status.get("data")))
    if str(payload.get("type")).startswith(failures.PROBLEM_PREFIX):
        return Shape("error")
    problem = isinstance(payload.get("status"), int) and ("title" in payload or "detail" in payload)
    return Shape("error", False) if problem or (len(payload) == 1 and isinstance(payload.get("message"), str)) else None


def _is_plain_part(payload: Json, tag: str) -> bool:
    return payload.keys() <= {tag, "file", *spellings("Part")} and payload.get(tag) in tuple(payload)


def _part(payload: Json) -> Shape | None:
    if parts.stated_kind(payload):
        return Shape("part", False) if payload["type"] in payload else None
    has_content = any(key in payload for key in ("file", *parts.content_kinds()))
    return Shape("part", False) if has_content and payload.keys() <= {"kind", "file", *spellings("Part")} else None
