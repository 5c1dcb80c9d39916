"""The parameters of requests, and the push configs among them."""

from typing import Any

from a2a_migrate.wire.faults import Json, Place, as_array, as_object, as_string, fault, inside, without
from a2a_migrate.wire.parts import nest
from a2a_migrate.wire.run import REST, V1, Run, Walk
from a2a_migrate.wire.scalars import boolean
from a2a_migrate.wire.spellings import spellings

_CONFIG, _INNER = "TaskPushNotificationConfig", "pushNotificationConfig"


def _has(source: Json, *keys: str) -> bool:
    return any(source.get(key) is not None for key in keys)


def history_length_up(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    """In 0.3, zero or less asks for all history, as no value does in both versions."""
    result = walk(source, at, run)
    if result.get("historyLength", 1) <= 0 and run.forms != V1:
        del result["historyLength"]
    return result


def history_length_down(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    result = walk(source, at, run)
    if result.get("historyLength", 1) <= 0:
        run.lose(inside(at, "historyLength"), result.pop("historyLength"), "0.3 cannot ask for no history")
    return result


def from_first_send(source: Json) -> Json:
    """Before 0.2, a send had the ids of its message and its configuration at the top."""
    ids = {new: source[old] for old, new in (("id", "taskId"), ("sessionId", "contextId")) if old in source}
    options = {key: source[key] for key in source if key in spellings("SendMessageConfiguration")}
    if not isinstance(source.get("message"), dict):
        return source
    moved = {"message": ids | source["message"]} | ({"configuration": options} if options else {})
    return without(source, "id", "sessionId", *options) | moved


def send_up(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    result = walk(source, at, run)
    if "configuration" not in result and run.forms == REST:
        result["configuration"] = {"returnImmediately": True}
    return result


def send_down(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    result = walk(source, at, run)
    if run.options.dialect == "rest":
        result.setdefault("configuration", {"blocking": True})
    return result


def configuration_up(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    """Unless told otherwise, JSON-RPC waits in both versions, and the REST form does not."""
    result = history_length_up(source, at, run, walk)
    blocking = result.pop("blocking", None)
    waits = run.forms != REST if blocking is None else boolean(blocking, inside(at, "blocking"), run)
    if not waits:
        result.setdefault("returnImmediately", True)
    return result


def configuration_down(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    result = history_length_down(source, at, run, walk)
    result["blocking"] = not result.pop("returnImmediately", False)
    if config := result.get(_INNER):
        result[_INNER] = config[_INNER]
        if config["taskId"]:
            place = inside(at, "taskPushNotificationConfig", "taskId")
            run.lose(place, config["taskId"], "in a 0.3 send, a push config names no task")
    return result


def _ids_of(name: Any, at: Place) -> Json:
    """The ids in a resource name of the REST form, such as "tasks/T/pushNotificationConfigs/C"."""
    task, _, config = as_string(name, at).partition("/pushNotificationConfigs")
    if not task.startswith("tasks/"):
        raise fault(at, 'is not a resource name that starts with "tasks/"')
    return {"taskId": task.removeprefix("tasks/")} | ({"id": config[1:]} if config[1:] else {})


def push_config_up(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    if _has(source, "config"):
        return _create_request_up(source, at, run)
    if _has(source, "taskId", "task_id") or not _has(source, _INNER, "push_notification_config"):
        return walk(source, at, run)
    if _has(source, "name"):
        return _ids_of(source["name"], inside(at, "name")) | _filled(walk(without(source, "name"), at, run))
    # Before 0.2, the task was called `id`.
    return walk(without(source, "id") | {"taskId": source.get("id")}, at, run)


def _filled(config: Json) -> Json:
    return {key: value for key, value in config.items() if value != ""}


def _create_request_up(source: Json, at: Place, run: Run) -> Json:
    """The REST form's {parent, configId, config}."""
    result = run.convert(_CONFIG, source["config"], (at, "config", None))
    for key, value in without(source, "config").items():
        if key == "parent" and value:
            result.update(_ids_of(value, inside(at, key)))
        elif key in ("configId", "config_id") and value:
            result.setdefault("id", as_string(value, inside(at, key)))
        elif value:
            run.lose_unknown(at, key, value)
    return result


def push_config_down(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    return nest(walk(source, at, run))


def authentication_up(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    result, place = walk(source, at, run), inside(at, "schemes")
    listed = as_array(result.pop("schemes", []), place)
    schemes = [as_string(scheme, inside(place, index)) for index, scheme in enumerate(listed)]
    if schemes:
        result = {"scheme": schemes[0]} | result
        if schemes != [result["scheme"]]:
            run.lose(place, schemes, "1.0 has one authentication scheme, so the first was kept")
    return result


def authentication_down(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    result = walk(source, at, run)
    scheme = result.pop("scheme", "")
    return {"schemes": [scheme] if scheme else []} | result


def _with_ids(source: Json, at: Place) -> Json:
    """Give the parameters that address a task or a push config their 0.3 JSON-RPC names."""
    for key in ("name", "parent"):
        if _has(source, key) and not _has(source, "id", "taskId", "task_id"):
            ids = _ids_of(source[key], inside(at, key))
            config = {"pushNotificationConfigId": ids["id"]} if "id" in ids else {}
            return without(source, key) | {"id": ids["taskId"]} | config
    return source


def task_params_up(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    return history_length_up(_with_ids(source, at), at, run, walk)


def config_params_up(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    """`id` names the task in 0.3 and the config in 1.0."""
    source = _with_ids(source, at)
    if _has(source, "taskId", "task_id") and not _has(source, "pushNotificationConfigId"):
        source = without(source, "id") | {"pushNotificationConfigId": source.get("id")}
    result = walk(source, at, run)
    if not result.get("id"):
        run.refuse(at, "1.0 needs the id of the push config; list the task's configs to find it")
    return result


def _config_list(source: Json, at: Place, run: Run) -> Json:
    """The object form, which 1.0 and the REST form share."""
    result: Json = {"configs": []}
    for key, value in source.items():
        if key == "configs":
            result[key] = _configs(value or [], inside(at, key), run)
        elif key not in ("nextPageToken", "next_page_token"):
            run.lose_unknown(at, key, value)
        elif value:
            result["nextPageToken"] = as_string(value, inside(at, key))
    return result


def _configs(configs: Any, at: Place, run: Run) -> list[Json]:
    return [run.convert(_CONFIG, item, inside(at, index)) for index, item in enumerate(as_array(configs, at))]


def config_list_up(source: Any, at: Place, run: Run) -> Json:
    if isinstance(source, list):
        return {"configs": _configs(source, at, run)}
    return _config_list(as_object(source, at), at, run)


def config_list_down(source: Any, at: Place, run: Run) -> Json:
    """A JSON-RPC envelope then takes the array alone."""
    result = _config_list(as_object(source, at), at, run)
    if "nextPageToken" in result and run.options.dialect != "rest":
        run.lose(inside(at, "nextPageToken"), result.pop("nextPageToken"), "0.3 lists have no pages")
    return result
