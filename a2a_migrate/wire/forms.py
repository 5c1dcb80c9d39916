"""Tells by its spellings which of the three JSON forms a payload could be in.

Each key and label allows some forms, and the payload is in those that all allow. None is left for a payload that mixes
versions or follows a guide's mistakes. Faulty values are passed over: the translation reports them.
"""

from collections.abc import Iterator
from typing import Any

from a2a_migrate import schema
from a2a_migrate.wire import cards, events, failures, parts, rpc, security
from a2a_migrate.wire.faults import Json
from a2a_migrate.wire.run import ANY, KIND, REST, V03, V1
from a2a_migrate.wire.scalars import find_member, utc_timestamp
from a2a_migrate.wire.shapes import OBJECTS, PayloadType
from a2a_migrate.wire.spellings import groups, markers, spellings

_CONFIG = OBJECTS["push-config"]


def possible_forms(payload: Json, type: PayloadType, method: schema.Method | None, wanted: int = ANY) -> int:
    """The search ends as soon as it has ruled out the `wanted` forms."""
    forms = ANY
    for allowed in _signs(payload, type, method):
        forms &= allowed
        if not forms & wanted:
            break
    return forms


def _signs(payload: Json, type: PayloadType, method: schema.Method | None) -> Iterator[int]:
    if type == "error":
        yield _error_forms(payload)
    elif type in OBJECTS:
        yield from _object_signs(OBJECTS[type], payload)
    elif not rpc.has_envelope(payload):
        if method:
            yield from _object_signs(method.params if type == "request" else method.result, payload)
    elif type == "request":
        yield KIND | V1
        if stated := rpc.find_method(name := payload.get("method")):
            yield V1 if name == stated.name else KIND if name == stated.v03 else 0
        if called := stated or method:
            yield from _object_signs(called.params, payload.get("params"))
    else:
        yield KIND | V1
        yield from _result_signs(payload, method)


def _result_signs(response: Json, method: schema.Method | None) -> Iterator[int]:
    result = response.get("result")
    if isinstance(response.get("error"), dict):
        yield _error_forms(response["error"])
    elif method is None:
        yield from _object_signs("Task", result)
    elif method.result is None:
        yield V1 if result == {} else KIND
    elif method.result == rpc.CONFIG_LIST and isinstance(result, list):
        yield KIND
    else:
        yield V1 if method.result == rpc.CONFIG_LIST else ANY
        yield from _object_signs(method.result, result)


def _error_forms(error: Json) -> int:
    code = error.get("code")
    if "error" in error:
        return V1
    if isinstance(code, int) and code < 0:
        if failures.is_details(error.get("data")):
            return V1
        return KIND if error.get("data") is not None or failures.is_a2a_code(code) else KIND | V1
    return 0 if "code" in error else V03


def _object_signs(name: str | None, value: Any, group: str = "") -> Iterator[int]:
    if name is None or not isinstance(value, dict):
        return
    if name in ("StreamResponse", "SendMessageResponse"):
        yield from _event_signs(value)
        return
    if name == "SecurityScheme" and not security.wrapper_of(value):
        yield V03
        return
    if not group:
        yield from (forms for key, forms in markers(name).items() if value.get(key) is not None)
        yield _structure_forms(name, value)
    for key, item in value.items():
        if item is None:
            continue
        if spelling := spellings(name, group).get(key):
            yield ANY if name == rpc.CONFIG_LIST else spelling.forms
            if spelling.field.v03 in groups(_CONFIG) and not spelling.forms & V1:
                # A 0.3 send holds the inner half of a push config.
                yield from _object_signs(_CONFIG, item, spelling.field.v03)
            elif not spelling.field.reshaped or spelling.forms & V1:
                yield from _value_signs(spelling.field, item)
        elif not group and key in groups(name):
            yield from _object_signs(name, item, groups(name)[key])


def _event_signs(event: Json) -> Iterator[int]:
    if key := events.wrapper_key(event):
        field, forms = spellings("StreamResponse")[key]
        yield V1 | REST if forms else 0
        yield from _object_signs(field.type, event[key])
    else:
        yield KIND
        yield from _object_signs(events.bare_object(event), event)


def _structure_forms(name: str, value: Json) -> int:
    """What the keys do not show one by one."""
    if name == "Part":
        return KIND if parts.stated_kind(value) else ANY
    if name == "TaskArtifactUpdateEvent" and isinstance(artifact := value.get("artifact"), dict):
        return 0 if "append" in artifact or "lastChunk" in artifact else ANY
    if name == "AgentCard":
        return 0 if cards.has_stray_extensions(value) else ANY
    if name == "OAuthFlows":
        return V03 if sum(value.get(key) is not None for key in spellings(name)) > 1 else ANY
    if name == "SecurityRequirement":
        return 0 if security.is_plain_requirement(value) else ANY
    return REST if name.endswith("Request") and (value.get("name") or value.get("parent")) else ANY


def _value_signs(field: schema.Field, value: Any) -> Iterator[int]:
    if field.type in schema.objects():
        many = (
            value.values() if field.map and isinstance(value, dict) else value if isinstance(value, list) else [value]
        )
        for item in many:
            yield from _object_signs(field.type, item)
    elif field.type in schema.enums():
        yield found[1] if (found := find_member(field.type, value)) else ANY
    elif field.type == "Timestamp" and isinstance(value, str):
        yield ANY if utc_timestamp(value) else KIND
    elif field.json_name in ("protocolBinding", "preferredTransport") and isinstance(value, str):
        yield ANY if schema.bindings().get(value.lower(), value) == value else 0
