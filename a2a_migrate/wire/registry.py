"""Every structural change, beside its inverse. Objects that are not named here need only their table entry."""

from functools import partial

from a2a_migrate.wire import cards, events, params, parts, rest, security
from a2a_migrate.wire.run import Convert, Reshape, Version
from a2a_migrate.wire.walker import Converters

_RESHAPES: dict[str, tuple[Reshape | None, Reshape | None]] = {
    "Part": (parts.part_up, parts.part_down),
    "TaskStatusUpdateEvent": (events.status_update_up, events.status_update_down),
    "TaskArtifactUpdateEvent": (events.artifact_update_up, None),
    "TaskPushNotificationConfig": (params.push_config_up, params.push_config_down),
    "AuthenticationInfo": (params.authentication_up, params.authentication_down),
    "SendMessageRequest": (params.send_up, params.send_down),
    "SendMessageConfiguration": (params.configuration_up, params.configuration_down),
    "GetTaskRequest": (params.task_params_up, params.history_length_down),
    "CancelTaskRequest": (params.task_params_up, None),
    "SubscribeToTaskRequest": (params.task_params_up, None),
    "ListTaskPushNotificationConfigsRequest": (params.task_params_up, None),
    "GetTaskPushNotificationConfigRequest": (params.config_params_up, None),
    "DeleteTaskPushNotificationConfigRequest": (params.config_params_up, None),
    "AgentCard": (cards.card_up, cards.card_down),
    "AgentInterface": (cards.interface_up, None),
    "AgentSkill": (security.requirements_up, security.requirements_down),
    "SecurityRequirement": (security.requirement_up, None),
    "APIKeySecurityScheme": (security.api_key, security.api_key),
}
# Objects that only 1.0 has, as a wrapper around others: no table entry says how to read them.
_WRAPPERS: dict[str, tuple[Convert, Convert]] = {
    "StreamResponse": (partial(events.event_up, "StreamResponse"), partial(events.event_down, "StreamResponse")),
    "SendMessageResponse": (
        partial(events.event_up, "SendMessageResponse"),
        partial(events.event_down, "SendMessageResponse"),
    ),
    "SecurityScheme": (security.scheme_up, security.scheme_down),
    "ListTaskPushNotificationConfigsResponse": (params.config_list_up, params.config_list_down),
}


def converters(to: Version, shortcuts: bool = True, **more: Reshape) -> Converters:
    side = 0 if to == "1.0" else 1
    reshapes = {name: reshape for name, pair in _RESHAPES.items() if (reshape := pair[side])}
    built = Converters(to, reshapes | more, shortcuts)
    built.update({name: pair[side] for name, pair in _WRAPPERS.items()})
    return built


_UP = converters("1.0")
# By the dialect of the 0.3 output, then by the target version
CONVERTERS: dict[str, dict[Version, Converters]] = {
    "kind": {"1.0": _UP, "0.3": converters("0.3")},
    "rest": {"1.0": _UP, "0.3": converters("0.3", shortcuts=False, Message=rest.message_down)},
}
