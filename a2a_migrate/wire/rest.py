"""Respells 0.3 output from the `kind` form into the REST form. On input, the walk up reads both."""

from base64 import b64encode
from typing import Any

from a2a_migrate import schema
from a2a_migrate.wire import events
from a2a_migrate.wire.faults import Json, Place, inside, without
from a2a_migrate.wire.run import Run, Walk
from a2a_migrate.wire.scalars import find_member
from a2a_migrate.wire.spellings import spellings

_CONFIG, _INNER = "TaskPushNotificationConfig", "pushNotificationConfig"


def message_down(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    result = walk(source, at, run)
    if references := result.pop("referenceTaskIds", None):
        run.lose(inside(at, "referenceTaskIds"), references, "the 0.3 REST form has no such field")
    return result


def to_rest(name: str, value: Any, run: Run) -> Any:
    if isinstance(value, list):
        return [to_rest(name, item, run) for item in value]
    if name in schema.enums():
        found = find_member(name, value)
        return found[0].rest if found else value
    if name not in schema.objects() or name == "AgentCard" or not isinstance(value, dict):
        return value
    if name in ("StreamResponse", "SendMessageResponse"):
        held = events.bare_object(value)
        fields = schema.objects()[name].fields.items()
        return {key: to_rest(field.type, value, run) for key, field in fields if field.type == held}
    if name == _CONFIG:
        return _config(value) if _INNER in value else value
    result = _respell(name, "", without(value, "kind"), run)
    return _part(result, run) if name == "Part" else result


def _respell(name: str, group: str, source: Json, run: Run) -> Json:
    result = {}
    for key, value in source.items():
        if spelling := spellings(name, group).get(key):
            key, value = (spelling.field.rest or key).rpartition(".")[2], to_rest(spelling.field.type, value, run)
        result[key] = value
    return result


def _part(part: Json, run: Run) -> Json:
    if "data" in part:
        part["data"] = {"data": part["data"]}
    if isinstance(part.get("file"), dict):
        file = part["file"]
        if isinstance(file.get("bytes"), str) and run.options.rest_bytes != "once":
            file = file | {"bytes": b64encode(file["bytes"].encode()).decode()}
        part["file"] = _respell("Part", "file", file, run)
    return part


def _config_name(task: str, config: str) -> str:
    return f"tasks/{task}/pushNotificationConfigs/{config}"


def _config(config: Json) -> Json:
    return {"name": _config_name(config["taskId"], config[_INNER].get("id", ""))} | without(config, "taskId")


def request_to_rest(method: schema.Method, params: Json, run: Run) -> Json:
    """Where JSON-RPC has ids, the REST form has a resource name."""
    if method.params == _CONFIG:
        config_id = params[_INNER].get("id", "")
        return {"parent": f"tasks/{params['taskId']}", "configId": config_id, "config": _config(params)}
    if "id" not in params:
        result: Json = to_rest(method.params, params, run)
        return result
    if params.get("metadata"):
        run.lose(inside(None, "metadata"), params["metadata"], "the 0.3 REST form has no such field")
    task, config = params["id"], params.get("pushNotificationConfigId")
    key = "parent" if method.params == "ListTaskPushNotificationConfigsRequest" else "name"
    name = f"tasks/{task}" if config is None else _config_name(task, config)
    return {key: name} | without(params, "id", "pushNotificationConfigId", "metadata")
