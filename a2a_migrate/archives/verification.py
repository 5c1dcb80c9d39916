"""`--verify`: a record's 1.0 side must parse strictly, and the way back must give all that the record had."""

import json
from typing import Any

from google.protobuf import json_format

from a2a_migrate.archives.descriptors import message_class
from a2a_migrate.archives.differences import differences
from a2a_migrate.archives.settings import Settings
from a2a_migrate.wire import events, jsontext, rpc
from a2a_migrate.wire.faults import Json, TranslationError
from a2a_migrate.wire.run import KIND, REST, V1, Note, Options, Version
from a2a_migrate.wire.scalars import find_member, standard_base64, utc_timestamp
from a2a_migrate.wire.shapes import OBJECTS
from a2a_migrate.wire.translation import Subject

_OPAQUE = ("metadata", "data", "header")
_USER_KEYED = ("securitySchemes", "security", "schemes", "scopes")


def verify(subject: Subject, result: Json, notes: list[Note], settings: Settings) -> None:
    """Raises TranslationError."""
    method = subject.method.name if subject.method else None
    converted = Subject(result, subject.type, method)
    if settings.to == "1.0" and not settings.options.hybrid:
        _parse_strictly(converted)
    if result is subject.payload or any(
        note.action == "dropped" and "protocolVersion" not in note.path for note in notes
    ):
        return
    forms = subject.forms(settings.options)
    back_to: Version = "0.3" if settings.to == "1.0" else "1.0"
    is_rest = settings.to == "1.0" and forms == REST
    back_options = Options(
        source="1.0" if settings.to == "1.0" else "0.3-rest" if settings.options.dialect == "rest" else "0.3",
        rest_bytes=settings.options.rest_bytes or ("once" if is_rest else "twice"),
        dialect="rest" if is_rest else None,
        problem_details="message" not in subject.payload,
    )
    back, _ = converted.translate(back_to, back_options)
    exact = settings.options.unmapped == "carry" and subject.type != "error"
    if exact and forms & (KIND | REST if settings.to == "1.0" else V1):
        before, after = subject.payload, back
    else:
        # A mixture has no version to return to, and without carries a shape may change: the result has to survive.
        before, after = result, Subject(back, subject.type, method).translate(settings.to, settings.options)[0]
    before, after = (_meaning(jsontext.loads(jsontext.dumps(side)), "") for side in (before, after))
    for difference in differences(before, after) if before != after else ():
        if difference.action != "added":
            raise TranslationError("failed verification: the round trip does not bring this back", difference.path)


def _parse_strictly(subject: Subject) -> None:
    payload, name, path = subject.payload, OBJECTS.get(subject.type), "$"
    if subject.type == "event" and not events.wrapper_key(payload):
        name = events.bare_object(payload)
    elif subject.type in ("request", "response"):
        method, key = (
            rpc.find_method(payload.get("method")) or subject.method,
            "params" if subject.type == "request" else "result",
        )
        name = None if method is None else method.params if key == "params" else method.result
        if rpc.has_envelope(payload):
            payload, path = payload.get(key) or {}, f"$.{key}"
    try:
        if name:
            json_format.ParseDict(json.loads(jsontext.dumps(payload)), message_class(name)())
    except (json_format.Error, ValueError, OverflowError, TypeError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise TranslationError(f"failed verification: protobuf does not read the 1.0 form: {cause}", path) from None


def _meaning(value: Any, key: str) -> Any:
    """One spelling of a payload, with no defaults. It knows nothing of how payloads are translated."""
    if key in _OPAQUE:
        return value
    if isinstance(value, list):
        return [_meaning(item, key) for item in value]
    if not isinstance(value, dict):
        return _scalar_meaning(value, key)
    if key in _USER_KEYED:
        return {name: _meaning(item, "") for name, item in value.items()}
    members = {}
    for name, item in value.items():
        camel = "".join(word if index == 0 else word.title() for index, word in enumerate(name.split("_"))) or name
        meaning = item if camel == "params" and "uri" in value else _meaning(item, camel)
        if meaning and camel != "protocolVersion" and not (camel == "type" and item in value):
            members[camel] = meaning
    return members


def _scalar_meaning(value: Any, key: str) -> Any:
    if key in ("state", "role"):
        found = find_member("TaskState" if key == "state" else "Role", value)
        return found[0].number if found else value
    if key == "historyLength" and value is not None:
        return max(float(value), 0)
    if not isinstance(value, str):
        return value
    if key in ("raw", "bytes"):
        return standard_base64(value) or value
    return (
        utc_timestamp(value) or value if key == "timestamp" else value.lower() if key in ("in", "location") else value
    )
