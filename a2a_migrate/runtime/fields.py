"""Reads and writes of a field by its 0.3 name, for code that cannot tell what it is given."""

import base64
import copy
from typing import Any

from a2a.types import AgentCard, Part, SecurityScheme, TaskPushNotificationConfig, TaskStatusUpdateEvent
from pydantic.alias_generators import to_snake

from a2a_migrate.runtime.cards import (
    additional_interfaces,
    interface_version,
    scheme_of,
    scheme_type,
    security_of,
    security_requirements,
    security_scheme,
    v03_interfaces,
    v03_protocol_version,
)
from a2a_migrate.runtime.conversion import AnyMessage, from_v03, is_sdk_object, v03_model
from a2a_migrate.runtime.enums import parse_role, parse_state
from a2a_migrate.runtime.kinds import is_final, kind_of
from a2a_migrate.runtime.values import iso_timestamp, json_ready, live_dict, parse_timestamp, to_dict

_NO_DEFAULT: Any = object()
_RENAMED_FIELDS = {
    "in_": "location",
    "mime_type": "media_type",
    "push_notification_config": "task_push_notification_config",
    "transport": "protocol_binding",
    "uri": "url",
}


def _new_name(owner: Any, name: str) -> str:
    if name in owner.DESCRIPTOR.fields_by_name:
        return name
    return "filename" if name == "name" and isinstance(owner, Part) else _RENAMED_FIELDS.get(name, name)


def _reshaped_fields(owner: Any) -> dict[str, Any]:
    """The 0.3 fields of `owner` that are no plain field on 1.x, each with a function that gives its value."""
    found: dict[str, Any] = {"kind": kind_of} if kind_of(owner) else {}
    if isinstance(owner, Part):
        found |= dict.fromkeys(["root", "file"] if kind_of(owner) == "file" else ["root"], lambda part: part)
        found |= {"bytes": lambda part: base64.b64encode(part.raw).decode()} if owner.HasField("raw") else {}
    elif isinstance(owner, AgentCard):
        found["url"] = lambda card: card.supported_interfaces[0].url
        found["preferred_transport"] = lambda card: card.supported_interfaces[0].protocol_binding
        found["protocol_version"] = v03_protocol_version
        found["additional_interfaces"] = lambda card: additional_interfaces(card) or None
        found["supports_authenticated_extended_card"] = lambda card: get_field(card.capabilities, "extended_agent_card")
    elif isinstance(owner, TaskStatusUpdateEvent):
        found["final"] = is_final
    elif isinstance(owner, TaskPushNotificationConfig):
        found["push_notification_config"] = lambda config: config
    elif type(owner).__name__.endswith("SecurityScheme"):
        found |= {"root": scheme_of} if isinstance(owner, SecurityScheme) else {"type": scheme_type}
    if hasattr(owner, "security_requirements"):
        found["security"] = lambda holder: security_of(holder) or None
    if hasattr(owner, "return_immediately"):
        found["blocking"] = lambda configuration: not configuration.return_immediately
    return found


def get_field(owner: Any, name: str, default: Any = _NO_DEFAULT, *, live: bool = False) -> Any:
    """`getattr` as it worked on 0.3: None for an unset field, and plain dictionaries and strings.

    With `live`, changes to a dictionary reach the message.
    """
    value = _sdk_field(owner, to_snake(name), live) if is_sdk_object(owner) else getattr(owner, name, _NO_DEFAULT)
    if value is _NO_DEFAULT and default is _NO_DEFAULT:
        raise AttributeError(f"{type(owner).__name__!r} object has no attribute {name!r}")
    return default if value is _NO_DEFAULT else value


def _sdk_field(owner: Any, name: str, live: bool) -> Any:
    if read := _reshaped_fields(owner).get(name):
        return read(owner)
    field = owner.DESCRIPTOR.fields_by_name.get(_new_name(owner, name))
    if field is None:
        return _NO_DEFAULT
    value = getattr(owner, field.name)
    is_set = owner.HasField(field.name) if field.has_presence else bool(value)
    if isinstance(owner, Part) and field.name != "metadata":
        if not (is_set if field.containing_oneof else kind_of(owner) == "file"):
            return _NO_DEFAULT
    elif not is_set and (old := v03_model(type(owner)).model_fields.get(name)) and old.is_required():
        return value
    return iso_timestamp(live_dict(value) if live else to_dict(value)) if is_set else None


def has_field(owner: Any, name: str) -> bool:
    """`hasattr` as it worked on 0.3, where a text part had no `data`."""
    missing = object()
    return get_field(owner, name, missing) is not missing


def set_field(owner: Any, name: str, value: Any) -> None:
    """Assignment as it worked on 0.3: None clears a field, and lists and messages are replaced."""
    if not is_sdk_object(owner):
        setattr(owner, name, value)
    elif not _set_reshaped_field(owner, to_snake(name), value):
        name = _new_name(owner, to_snake(name))
        fresh = type(owner)(**{name: _field_value(owner, name, value)})
        # Clearing first also detaches what was read from the field earlier, so that it keeps its value.
        owner.ClearField(name)
        owner.MergeFrom(fresh)


def _field_value(owner: Any, name: str, value: Any) -> Any:
    converters = {"state": parse_state, "role": parse_role, "timestamp": parse_timestamp}
    converters |= dict.fromkeys(("metadata", "params", "header"), json_ready)
    if value is None or name in converters:
        return converters[name](value) if value is not None else None
    if name == "data":
        return {"struct_value": json_ready(value)}
    if name == "security_schemes":
        return {key: from_v03(SecurityScheme, item) for key, item in value.items()}
    held = getattr(owner.DESCRIPTOR.fields_by_name[name].message_type, "_concrete_class", None)
    if held and isinstance(value, list):
        return [from_v03(held, item) for item in value]
    return from_v03(held, value) if held and isinstance(value, dict) and name != "scopes" else value


def _set_reshaped_field(owner: Any, name: str, value: Any) -> bool:
    if isinstance(owner, AgentCard) and name in ("url", "preferred_transport", "protocol_version"):
        first = owner.supported_interfaces[0]
        twins = [
            i for i in owner.supported_interfaces if (i.url, i.protocol_binding) == (first.url, first.protocol_binding)
        ]
        for interface in v03_interfaces(owner) if name == "protocol_version" else twins:
            new = interface_version(value) if name == "protocol_version" else value or "JSONRPC"
            setattr(interface, "protocol_binding" if name == "preferred_transport" else name, new)
    elif name == "additional_interfaces":
        set_field(owner, "supported_interfaces", [v03_interfaces(owner)[0], *(value or ())])
    elif name == "supports_authenticated_extended_card":
        set_field(owner.capabilities, "extended_agent_card", value)
    elif name == "security":
        set_field(owner, "security_requirements", security_requirements(value))
    elif name == "blocking":
        owner.return_immediately = value is False
    elif name == "bytes":
        owner.raw = base64.b64decode(value)
    elif name == "root":
        owner.CopyFrom(security_scheme(value) if isinstance(owner, SecurityScheme) else value)
    elif name == "file" or (name == "push_notification_config" and isinstance(owner, TaskPushNotificationConfig)):
        kept = "metadata" if name == "file" else "task_id"
        owner.CopyFrom(with_fields(value, **{kept: get_field(owner, kept)}))
    else:
        return name in ("final", "kind", "state_transition_history")
    return True


def with_fields(original: AnyMessage, /, **fields: Any) -> AnyMessage:
    """A copy of `original` with these fields set, by their 0.3 names."""
    result = copy.deepcopy(original)
    for name, value in fields.items():
        set_field(result, name, value)
    return result


def model_copy(original: Any, *, update: dict[str, Any] | None = None, deep: bool = False) -> Any:
    """A copy of an SDK object or of a pydantic model."""
    if is_sdk_object(original):
        return with_fields(original, **(update or {}))
    return original.model_copy(update=update, deep=deep)


def set_item(items: Any, index: Any, value: Any) -> None:
    """`items[index] = value` on a repeated field. Elements that were read from it earlier keep their values."""
    if isinstance(items, list):
        items[index] = value
    elif isinstance(index, slice):
        replaced = list(items)
        replaced[index] = value
        del items[:]
        items.extend(replaced)
    else:
        position = range(len(items))[index]
        del items[position]
        items.insert(position, value)
