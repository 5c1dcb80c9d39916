"""JSON in the shape of 0.3, through the 0.3 models that SDK 1.x still ships."""

import copy
import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from a2a.compat.v0_3 import conversions
from a2a.compat.v0_3 import types as v03
from a2a.types import AgentCard, SecurityScheme, TaskPushNotificationConfig, TaskStatusUpdateEvent
from google.protobuf.json_format import ParseDict
from google.protobuf.message import Message as ProtoMessage
from pydantic import BaseModel, ValidationError
from pydantic.alias_generators import to_snake

from a2a_migrate.runtime.cards import interface_version, scheme_of, security_scheme, v03_interfaces
from a2a_migrate.runtime.enums import role_label, state_label
from a2a_migrate.runtime.kinds import is_final
from a2a_migrate.runtime.values import json_ready, parse_timestamp, whole_numbers

AnyMessage = TypeVar("AnyMessage", bound=ProtoMessage)
_IS_V1_JSON = re.compile(r"'(ROLE_|TASK_STATE_|supportedInterfaces'|raw'|mediaType'|securityRequirements')")


def is_sdk_object(value: Any) -> bool:
    """Goes by the real class, as a mock with a `spec` passes `isinstance`."""
    return issubclass(type(value), ProtoMessage) and value.DESCRIPTOR.file is AgentCard.DESCRIPTOR.file


def v03_model(cls: type[ProtoMessage]) -> type[BaseModel]:
    """The 0.3 class for a 1.x class."""
    renamed = {
        "AuthenticationInfo": "PushNotificationAuthenticationInfo",
        "CancelTaskRequest": "TaskIdParams",
        "DeleteTaskPushNotificationConfigRequest": "DeleteTaskPushNotificationConfigParams",
        "GetTaskPushNotificationConfigRequest": "GetTaskPushNotificationConfigParams",
        "GetTaskRequest": "TaskQueryParams",
        "ListTaskPushNotificationConfigsRequest": "ListTaskPushNotificationConfigParams",
        "MutualTlsSecurityScheme": "MutualTLSSecurityScheme",
        "SendMessageConfiguration": "MessageSendConfiguration",
        "SendMessageRequest": "MessageSendParams",
        "SubscribeToTaskRequest": "TaskIdParams",
    }
    model: type[BaseModel] = getattr(v03, renamed.get(cls.__name__, cls.__name__))
    return model


def _converter(direction: str, cls: type[ProtoMessage]) -> Any:
    name = to_snake(cls.__name__.replace("OAuth", "Oauth").replace("ConfigsRequest", "ConfigRequest"))
    return getattr(conversions, f"to_{direction}_{name}", None)


def _adjust(value: Any, opaque: Callable[[Any], Any]) -> Any:
    """Pass the opaque values in a 0.3 model through a function, and give its timestamps a zone."""
    if isinstance(value, BaseModel):
        for name, item in value:
            if name in ("metadata", "data", "params", "header") and isinstance(item, dict):
                setattr(value, name, opaque(item))
            elif name == "timestamp" and item:
                setattr(value, name, parse_timestamp(item).isoformat())
            elif name in ("append", "last_chunk", "required") and not item:
                setattr(value, name, None)  # Protobuf cannot tell false from unset here.
            else:
                _adjust(item, opaque)
        value.model_fields_set.difference_update([name for name, item in value if item is None])
    elif isinstance(value, list):
        for item in value:
            _adjust(item, opaque)
    return value


def as_v03(value: Any) -> Any:
    """An SDK object as a 0.3 model, to dump or print it in the old shape. Other values come back as they are."""
    if isinstance(value, Mapping) and any(isinstance(item, ProtoMessage | Mapping | list) for item in value.values()):
        return {key: as_v03(item) for key, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        items = [as_v03(item) for item in value]
        return tuple(items) if isinstance(value, tuple) else items
    return _adjust(_to_model(value), whole_numbers) if is_sdk_object(value) else value


def _to_model(value: Any) -> Any:
    cls = type(value)
    if cls is AgentCard:
        card = copy.deepcopy(value)
        for interface in v03_interfaces(card):
            interface.protocol_version = interface_version(interface.protocol_version)
        return conversions.to_compat_agent_card(card)
    if cls is TaskStatusUpdateEvent:
        return conversions.to_compat_task_status_update_event(value).model_copy(update={"final": is_final(value)})
    if cls is TaskPushNotificationConfig and not value.task_id:
        return conversions.to_compat_push_notification_config(value)
    if cls.__name__.endswith("Request"):
        return _converter("compat", cls)(value, 0).params
    if cls.__name__.endswith("SecurityScheme") and cls is not SecurityScheme:
        return conversions.to_compat_security_scheme(security_scheme(value)).root
    if convert := _converter("compat", cls):
        return convert(value)
    return v03_model(cls).model_validate({"scopes": {}} | {field.name: item for field, item in value.ListFields()})


def _as_input(data: Any) -> Any:
    """What was passed to a constructor, with the 1.x objects and enums in it as 0.3 knew them."""
    if isinstance(data, list | tuple):
        return [_as_input(item) for item in data]
    if not isinstance(data, dict):
        return as_v03(data)
    labels = {"role": role_label, "state": state_label, "metadata": json_ready, "data": json_ready}
    return {key: labels.get(key, _as_input)(item) for key, item in data.items()}


def from_v03(cls: type[AnyMessage], data: Any) -> AnyMessage:
    """An object of `cls` from 0.3 JSON or constructor arguments, validated as 0.3 did. JSON of 1.0 is read too."""
    if isinstance(data, cls):
        return data
    is_inner = cls is TaskPushNotificationConfig and isinstance(data, dict) and "url" in data
    try:
        model = (v03.PushNotificationConfig if is_inner else v03_model(cls)).model_validate(_as_input(data))
    except ValidationError:
        if not _IS_V1_JSON.search(repr(data)):
            raise
        return ParseDict(data, cls())
    result: AnyMessage = _from_model(cls, model)
    return result


def from_v03_json(cls: type[AnyMessage], text: str | bytes) -> AnyMessage:
    """An object of `cls` from the JSON text of 0.3."""
    try:
        data = json.loads(text)
    except ValueError:
        v03_model(cls).model_validate_json(text)  # Raises the error that 0.3 did.
        raise
    return from_v03(cls, data)


def _from_model(cls: Any, model: Any) -> Any:
    _adjust(model, json_ready)
    if isinstance(model, v03.AgentCard):
        model.protocol_version = interface_version(model.protocol_version)
    if isinstance(model, v03.PushNotificationConfig):
        return conversions.to_core_push_notification_config(model)
    if cls.__name__.endswith("Request"):
        return _converter("core", cls)(v03.JSONRPCRequest.model_construct(method="", params=model))
    if cls.__name__.endswith("SecurityScheme") and cls is not SecurityScheme:
        return scheme_of(conversions.to_core_security_scheme(v03.SecurityScheme(root=model)))
    convert = _converter("core", cls)
    return convert(model) if convert else cls(**model.model_dump(by_alias=False, exclude_none=True))
