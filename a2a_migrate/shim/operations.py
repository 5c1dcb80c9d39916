"""The operations with one reply, and what it takes for each to mean the same on both sides."""

from collections.abc import Callable
from functools import cache

from a2a_migrate import schema
from a2a_migrate.shim import cards
from a2a_migrate.shim.agent import Agent
from a2a_migrate.shim.dialect import member
from a2a_migrate.shim.failures import OtherReplyError, ProtocolError, refusal
from a2a_migrate.shim.headers import V03
from a2a_migrate.shim.steps import Steps
from a2a_migrate.wire.faults import Json, TranslationError, as_array, as_object, without
from a2a_migrate.wire.scalars import find_member

_LIST_CONFIGS = "ListTaskPushNotificationConfigs"
_MAX_PAGES = 100
_NO_SUCH_ROUTE = (404, 405)


def perform(agent: Agent, name: str, params: Json) -> Steps[Json]:
    return _SPECIAL_CASES.get(name, _plain)(agent, name, params)


def check_required(value: Json, name: str) -> None:
    """Refuse 1.0 params as a 1.0 server would. The translator would fill in blanks, which 0.3 accepts."""
    for key, inner in _required(name):
        if not (item := member(value, key)):
            raise refusal("InvalidParamsError", f"{name}.{key} is missing or empty")
        if inner and isinstance(item, dict):
            check_required(item, inner)


@cache
def _required(name: str) -> list[tuple[str, str | None]]:
    """The required fields of an object, each with its own object if it is one. A `get` needs its id only in 1.0."""
    objects = schema.objects()
    fields = objects[name].fields.values()
    needed = [field for field in fields if field.required or field.v03 == "pushNotificationConfigId"]
    return [(field.json_name, field.type if field.type in objects else None) for field in needed]


def wants_no_history(params: Json) -> bool:
    """Whether 1.0 params ask for no history, which a 0.3 agent cannot be told."""
    configuration = member(params, "configuration")
    length = member(configuration if isinstance(configuration, dict) else params, "historyLength")
    if length is not None and str(length).startswith("-"):
        raise refusal("InvalidParamsError", "historyLength must not be negative")
    return length in (0, "0")


def without_history(result: Json) -> Json:
    return {"task": without(result["task"], "history")} if "task" in result else without(result, "history")


def is_terminal(task: Json) -> bool:
    state = find_member("TaskState", task.get("status", {}).get("state"))
    return state is not None and state[0].final and state[0].v03 != "input-required"


def _plain(agent: Agent, name: str, params: Json) -> Steps[Json]:
    strip = wants_no_history(params)
    result = yield from agent.call(name, params)
    return without_history(result) if strip else result


def _list_tasks(agent: Agent, name: str, params: Json) -> Steps[Json]:
    raise refusal("UnsupportedOperationError", f"This agent speaks A2A 0.3, which has no {name}")


def _with_id(config: Json, task_id: str) -> Json:
    """Both versions file a config that has no id under that of its task, but only 1.0 always says so."""
    return config if config.get("id") else config | {"id": task_id}


def _create_config(agent: Agent, name: str, params: Json) -> Steps[Json]:
    # 0.3 takes an empty `authentication` for none, and 1.0 refuses it.
    config = params if params.get("authentication") else without(params, "authentication")
    return agent.call(name, _with_id(config, member(params, "taskId")))


def _get_config(agent: Agent, name: str, params: Json) -> Steps[Json]:
    """0.3 may leave out the id, and SDK 0.3 answers with the first config whatever the id."""
    task_id, wanted = member(params, "taskId"), params.get("id")
    if wanted:
        config = _with_id((yield from agent.call(name, params)), task_id)
        if config["id"] == wanted:
            return config
    listed: list[Json] = (yield from _list_configs(agent, _LIST_CONFIGS, {"taskId": task_id}))["configs"]
    for config in listed:
        if not wanted or config["id"] == wanted:
            return config
    raise refusal("TaskNotFoundError", "Push notification config not found")


def _list_configs(agent: Agent, name: str, params: Json) -> Steps[Json]:
    """All of them at once, since a 0.3 listing has no pages."""
    configs: list[Json] = []
    for _ in range(_MAX_PAGES):
        try:
            page = yield from agent.call(name, params)
        except ProtocolError as error:
            # SDK 0.3 has the HTTP+JSON route, but nothing behind it.
            if agent.dialect.version == V03 and error.message == "unknown exception":
                raise refusal("UnsupportedOperationError", "This agent cannot list configs over HTTP+JSON") from None
            raise
        listed = as_array(page.get("configs") or [], None)
        configs += [_with_id(as_object(config, None), member(params, "taskId")) for config in listed]
        if not (token := member(page, "nextPageToken")):
            return {"configs": configs}
        params = params | {"pageToken": token}
    raise TranslationError(f"has more than {_MAX_PAGES} pages")


def _delete_config(agent: Agent, name: str, params: Json) -> Steps[Json]:
    return _on_optional_route(agent, name, params, "UnsupportedOperationError")


def _extended_card(agent: Agent, name: str, params: Json) -> Steps[Json]:
    card = yield from _on_optional_route(agent, name, params, "ExtendedAgentCardNotConfiguredError")
    return cards.with_both_versions(card, agent.dialect.version)


def _on_optional_route(agent: Agent, name: str, params: Json, lacking: str) -> Steps[Json]:
    try:
        return (yield from agent.call(name, params))
    except OtherReplyError as reply:
        if agent.dialect.version == V03 and agent.dialect.rest and reply.head.status in _NO_SUCH_ROUTE:
            raise refusal(lacking, f"This agent does not offer {name} over HTTP+JSON") from None
        raise


_SPECIAL_CASES: dict[str, Callable[[Agent, str, Json], Steps[Json]]] = {
    "ListTasks": _list_tasks,
    "CreateTaskPushNotificationConfig": _create_config,
    "GetTaskPushNotificationConfig": _get_config,
    _LIST_CONFIGS: _list_configs,
    "DeleteTaskPushNotificationConfig": _delete_config,
    "GetExtendedAgentCard": _extended_card,
}
