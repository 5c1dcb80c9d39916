"""A quick way for plain tasks, messages and artifacts, which is nearly all that an archive holds.

An object is plain if it is spelled the usual way and loses nothing. msgspec checks that in C, against types built from
the tables, and what is left to do is a copy. Anything else is left to the walker, whose results these must equal.
"""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Literal, Union

import msgspec

from a2a_migrate import schema
from a2a_migrate.wire import carry, parts
from a2a_migrate.wire.faults import Json, Place
from a2a_migrate.wire.run import Convert, Run, Version
from a2a_migrate.wire.scalars import is_standard_base64, utc_timestamp

Copy = Callable[[Json], Json]
_PART = schema.objects()["Part"].fields
_FILE_KEYS_DOWN = {key: field.v03[5:] for key, field in _PART.items() if field.v03 and field.v03.startswith("file.")}
FILE_KEYS_UP = {old: new for new, old in _FILE_KEYS_DOWN.items()}
LABELS_UP = {member.v03: member.name for members in schema.enums().values() for member in members if member.v03}
LABELS_DOWN = {new: old for old, new in LABELS_UP.items()}


class NotPlain(Exception):
    pass


@cache
def _lacking(*keys: str) -> Any:
    """The type of an opaque object that has none of `keys`."""
    names = {f"key{index}": key for index, key in enumerate(keys)}
    return msgspec.defstruct("Opaque", [(name, None, None) for name in names], rename=names, gc=False)


def _struct(fields: list[tuple[str, Any, bool]], nulls: bool, kind: str | None = None) -> Any:
    specs: list[Any] = [(key, of) if needed else (key, of | None if nulls else of, None) for key, of, needed in fields]
    tagging: Json = {"tag_field": "kind", "tag": kind} if kind else {}
    return msgspec.defstruct("Plain", specs, kw_only=True, forbid_unknown_fields=True, gc=False, **tagging)


def field_type(field: schema.Field, to: Version, object_type: Callable[[str], Any], metadata: Any, data: Any) -> Any:
    """The type of a plain value of `field` on its way to the version `to`."""
    of: Any
    if field.type in schema.objects():
        of = object_type(field.type)
    elif field.type in schema.enums():
        of = Literal[tuple(m.v03 if to == "1.0" else m.name for m in schema.enums()[field.type] if m.v03)]
    elif field.type in ("Struct", "Value"):
        of = metadata if field.type == "Struct" else data
    else:
        of = str if to == "1.0" or field.oneof else Annotated[str, msgspec.Meta(min_length=1)]
    return list[of] if field.repeated else of


@cache
def _plain_type(name: str, to: Version, nulls: bool) -> Any:
    entry = schema.objects()[name]
    opaque = _lacking(carry.KEY, parts.WRAPPED), _lacking() if to == "1.0" else _lacking("data")
    types = {
        key: field_type(field, to, lambda name: _plain_type(name, to, nulls), *opaque)
        for key, field in entry.fields.items()
    }
    if name == "Part" and to == "1.0":
        file = _struct([(old, types[new], False) for old, new in FILE_KEYS_UP.items()], nulls)
        contents = {"text": types["text"], "data": types["data"], "file": file}
        metadata = ("metadata", types["metadata"], False)
        return Union[tuple(_struct([(kind, of, True), metadata], nulls, kind) for kind, of in contents.items())]  # noqa: UP007
    fields = [(key, types[key], field.required and not field.oneof) for key, field in entry.fields.items()]
    if entry.kind and to == "1.0":
        fields.append(("kind", Literal[entry.kind], True))
    return _struct(fields, nulls)


def _without_nulls(source: Json) -> Json:
    return {key: value for key, value in source.items() if value is not None}


def check_file(raw: str | None, url: str | None) -> None:
    if (raw is None) == (url is None) or (raw and not is_standard_base64(raw.encode())):
        raise NotPlain


def _parts_up(listed: list[Json], copy: Copy) -> list[Json]:
    result = []
    for part in listed:
        if "text" in part and part.get("metadata") is None:
            result.append({"text": part["text"]})
            continue
        part = copy(part)
        if part.pop("kind") == "file":
            for key, value in copy(part.pop("file")).items():
                part[FILE_KEYS_UP[key]] = value
            check_file(part.get("raw"), part.get("url"))
        result.append(part)
    return result


def _parts_down(listed: list[Json]) -> list[Json]:
    result = []
    for part in listed:
        if "text" in part or "data" in part:
            if len(part) > 1 + ("metadata" in part):
                raise NotPlain
            result.append({"kind": "text" if "text" in part else "data", **part})
            continue
        check_file(part.get("raw"), part.get("url"))
        file = {_FILE_KEYS_DOWN[key]: value for key, value in part.items() if key != "metadata"}
        result.append({"kind": "file", "file": file})
        if "metadata" in part:
            result[-1]["metadata"] = part["metadata"]
    return result


def _message_up(source: Json, copy: Copy) -> Json:
    message = copy(source)
    del message["kind"]
    message["role"] = LABELS_UP[message["role"]]
    message["parts"] = _parts_up(message["parts"], copy)
    return message


def _message_down(source: Json, copy: Copy) -> Json:
    return {"kind": "message", **source, "role": LABELS_DOWN[source["role"]], "parts": _parts_down(source["parts"])}


def _artifact_up(source: Json, copy: Copy) -> Json:
    artifact = copy(source)
    artifact["parts"] = _parts_up(artifact["parts"], copy)
    return artifact


def _artifact_down(source: Json, copy: Copy) -> Json:
    return {**source, "parts": _parts_down(source["parts"])}


def _task(source: Json, copy: Copy, up: bool) -> Json:
    task = copy(source) if up else {"kind": "task", **source}
    message, artifact = (_message_up, _artifact_up) if up else (_message_down, _artifact_down)
    status = task["status"] = copy(task["status"])
    status["state"] = (LABELS_UP if up else LABELS_DOWN)[status["state"]]
    if "timestamp" in status:
        if not (in_utc := utc_timestamp(status["timestamp"])):
            raise NotPlain
        if up:
            status["timestamp"] = in_utc
    if "message" in status:
        status["message"] = message(status["message"], copy)
    if "history" in task:
        task["history"] = [message(item, copy) for item in task["history"]]
    if "artifacts" in task:
        task["artifacts"] = [artifact(item, copy) for item in task["artifacts"]]
    if up:
        del task["kind"]
    return task


COPIES: dict[str, dict[Version, Callable[[Json, Copy], Json]]] = {
    "Task": {"1.0": lambda task, copy: _task(task, copy, True), "0.3": lambda task, copy: _task(task, copy, False)},
    "Message": {"1.0": _message_up, "0.3": _message_down},
    "Artifact": {"1.0": _artifact_up, "0.3": _artifact_down},
}


def with_shortcut(name: str, to: Version, walk: Convert) -> Convert:
    if name not in COPIES:
        return walk
    translate = COPIES[name][to]
    attempts: list[tuple[Any, Copy]] = [(_plain_type(name, to, False), dict.copy)]
    if to == "1.0":  # What pydantic dumps has a null for every field that is unset.
        attempts.append((_plain_type(name, to, True), _without_nulls))

    def convert(source: Any, at: Place, run: Run) -> Any:
        for plain, copy in attempts:
            try:
                msgspec.convert(source, plain)
                return translate(source, copy)
            except msgspec.ValidationError:
                continue
            except (NotPlain, UnicodeError, TypeError):  # The last two: lone surrogates; mappings that are not dicts
                break
        return walk(source, at, run)

    return convert
