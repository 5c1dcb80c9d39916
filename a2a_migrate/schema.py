"""What changed on the wire, as typed records read from `translators/`. Results are shared: do not change them."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from a2a_migrate.tables import load_table


def snake_case(name: str) -> str:
    return re.sub(r"[A-Z]", lambda capital: f"_{capital[0].lower()}", name)


def python_name(v03_name: str) -> str:
    """The attribute of a 0.3 model for a JSON name, or the chain of attributes for a dotted path."""
    return "in_" if v03_name == "in" else snake_case(v03_name)


@dataclass(frozen=True)
class Field:
    """A field of an object. The head of `translators/objects.yaml` explains each attribute."""

    json_name: str  # "mediaType"
    name: str  # "media_type"
    number: int  # 0 for a field that only 0.3 had
    type: str  # "string", "bool", "int32", "bytes", "Struct", "Value", "Timestamp", or a key of objects() or enums()
    v03: str | None  # "file.mimeType"; None if 0.3 had no such field
    v03_name: str | None  # "file.mime_type"
    rest: str | None  # `v03` in the REST form
    repeated: bool = False
    map: bool = False
    oneof: str | None = None
    optional: bool = False
    required: bool = False
    reshaped: bool = False
    also: tuple[str, ...] = ()
    became: str | None = None
    kind: str | None = None  # The `kind` of the 0.3 part with this content,
    v03_class: str | None = None  # and its class.

    @property
    def has_presence(self) -> bool:
        """Whether protobuf's `HasField` accepts this field."""
        is_message = self.type in objects() or self.type in ("Struct", "Value", "Timestamp")
        return not (self.repeated or self.map) and (is_message or self.optional or self.oneof is not None)


@dataclass(frozen=True)
class Object:
    name: str
    v03_class: str | None  # None if 0.3 had no such class
    kind: str | None  # The 0.3 discriminator of events,
    scheme_type: str | None  # and that of security schemes.
    fields: dict[str, Field]  # By 1.0 JSON name
    removed: dict[str, Field]  # By 0.3 JSON name


@dataclass(frozen=True)
class Member:
    name: str  # "TASK_STATE_INPUT_REQUIRED"
    number: int
    v03: str | None  # "input-required"
    v03_name: str | None  # "input_required"
    rest: str
    final: bool
    also: tuple[str, ...]


@dataclass(frozen=True)
class Method:
    name: str  # "SendMessage"
    v03: str | None  # "message/send"
    params: str
    result: str | None
    streams: bool
    also: tuple[str, ...]


@dataclass(frozen=True)
class Route:
    method: str
    verbs: tuple[str, ...]
    v1: str  # "/tasks/{id}:cancel"
    v03: str


@dataclass(frozen=True)
class Error:
    name: str  # The class in SDK 1.x
    v03_class: str | None
    code: int
    reason: str | None
    http: int
    status: str
    v03_http: int | None
    message: str


@dataclass(frozen=True)
class Status:
    name: str  # "NOT_FOUND"
    number: int
    http: int
    usual: bool


def _field(json_name: str, number: int, entry: dict[str, Any]) -> Field:
    v03 = entry.get("v03", json_name)
    derived = {
        "v03": v03,
        "v03_name": v03 and python_name(v03),
        "rest": entry.get("rest", v03),
        "also": tuple(entry.get("also", ())),
        "v03_class": entry.get("class"),
    }
    stated = {key: value for key, value in entry.items() if key != "class"}
    return Field(json_name, snake_case(json_name), number, **stated | derived)


@cache
def objects() -> dict[str, Object]:
    """Every message of the 1.0 proto, by name."""
    return {
        name: Object(
            name,
            entry.get("v03", name),
            entry.get("kind"),
            entry.get("type"),
            {key: _field(key, number, field) for number, (key, field) in enumerate(entry["fields"].items(), 1)},
            {key: _field(key, 0, field) for key, field in entry.get("removed", {}).items()},
        )
        for name, entry in load_table("translators/objects").items()
    }


def _member(name: str, number: int, entry: dict[str, Any]) -> Member:
    v03, also = entry["v03"], tuple(entry.get("also", ()))
    return Member(name, number, v03, v03 and v03.replace("-", "_"), entry.get("rest", name), "final" in entry, also)


@cache
def enums() -> dict[str, tuple[Member, ...]]:
    """The members of each enum, in the order of their numbers."""
    return {
        enum: tuple(_member(name, number, entry) for number, (name, entry) in enumerate(members.items()))
        for enum, members in load_table("translators/enums").items()
    }


@cache
def methods() -> dict[str, Method]:
    """Every operation, by its 1.0 method."""
    return {
        name: Method(name, row["v03"], row["params"], row["result"], "streams" in row, tuple(row.get("also", ())))
        for name, row in load_table("translators/methods").items()
    }


@cache
def method_spellings() -> dict[str, Method]:
    """Every operation, under each name that any version gave it."""
    return {name: method for method in methods().values() for name in (method.name, method.v03, *method.also) if name}


@cache
def routes() -> dict[str, Route]:
    """The HTTP+JSON route of every operation, by its 1.0 method."""
    table = load_table("translators/routes")
    return {name: Route(name, tuple(row["verbs"]), row["v1"], row["v03"]) for name, row in table.items()}


@cache
def errors() -> dict[int, Error]:
    """Every error, by JSON-RPC code."""
    return {
        row["code"]: Error(
            name,
            row.get("v03", name),
            row["code"],
            row["reason"],
            row["http"],
            row["status"],
            row.get("v03_http"),
            row["message"],
        )
        for name, row in load_table("translators/errors").items()
    }


@cache
def statuses() -> tuple[Status, ...]:
    """`google.rpc.Code`, in the order of its numbers."""
    rows = enumerate(load_table("translators/statuses").items())
    return tuple(Status(name, number, row["http"], "usual" in row) for number, (name, row) in rows)


@cache
def bindings() -> dict[str, str]:
    """The name of each standard protocol binding, under each of its spellings in lower case."""
    table = load_table("translators/bindings")
    return {spelling.lower(): name for name, others in table.items() for spelling in (name, *others)}
