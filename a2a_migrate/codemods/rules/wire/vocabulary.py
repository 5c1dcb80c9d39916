"""The keys, labels and paths of 0.3 JSON, as `translators/` gives them."""

import ast
import re
from functools import cache
from typing import Any

from a2a_migrate import schema
from a2a_migrate.analysis.module import Module
from a2a_migrate.analysis.syntax import string
from a2a_migrate.tables import load_table

# The shapes of values that are no object of the schema.
URL = "<url>"
REQUEST = "<JSON-RPC request>"
RAW = "<HTTP response, or text from it>"
ENVELOPE = "<JSON-RPC response>"
ERROR = "<JSON-RPC error>"
FILE = "<the file of a part>"

WRAPPERS = ("SendMessageResponse", "StreamResponse")
VERSION_HEADER = "A2A-Version"
HOLE = "{}"  # Stands for what is not literal in the text of a string

_OWN_WORDS = ("a2a", "A2A", "contextId", "artifactId", "message/send", "message/stream", "well-known/agent")


def fact(name: str) -> Any:
    return load_table("rules/traces")[name]


def is_about_a2a(module: Module) -> bool:
    """Whether words that other protocols use too are likely to be this one's here."""
    return module.path in module.project.near_sdk or any(word in module.text for word in _OWN_WORDS)


@cache
def old_fields(shape: str, rest: bool) -> dict[str, schema.Field]:
    """The fields of an object by their 0.3 keys. The `file` of a part leads to the shape `FILE`."""
    described = schema.objects()["Part" if shape == FILE else shape]
    found = {}
    for field in (*described.fields.values(), *described.removed.values()):
        old = field.json_name if rest and shape in WRAPPERS else field.rest if rest else field.v03
        holder, _, key = (old or "").rpartition(".")
        if key and bool(holder) == (shape == FILE):
            found[key] = found[schema.snake_case(key)] = field
    return found


@cache
def wrapped_objects(shape: str) -> dict[str, str]:
    """The objects that a result may be, by their wrapper keys."""
    return {key: field.type for key, field in schema.objects()[shape].fields.items()}


@cache
def kind_keys(shape: str) -> dict[str, list[str]]:
    """For each `kind` of a part or a result, the keys by which 1.0 shows it."""
    found: dict[str, list[str]] = {}
    for key, field in schema.objects()[shape].fields.items():
        if kind := schema.objects()[field.type].kind if shape in WRAPPERS else field.kind:
            found.setdefault(kind, []).append(key)
    return found


@cache
def enum_names(enum: str) -> dict[str, str]:
    """The 1.0 names by their 0.3 labels, but for the default, which 1.0 leaves out."""
    return {member.v03: member.name for member in schema.enums()[enum] if member.v03 and member.number}


def mentions_old_word(needle: ast.expr) -> bool:
    """Whether a search for this in JSON text would go differently in 1.0."""
    words = {"kind", "final", "role", *enum_names("TaskState"), *kind_keys("StreamResponse")} - {"task", "message"}
    return not words.isdisjoint(re.findall(r"[\w-]+", string(needle) or ""))


def text_of(node: ast.AST) -> str:
    """A string literal or a sum of strings, with `HOLE` for each piece that is computed."""
    match node:
        case ast.JoinedStr(values=pieces):
            return "".join(map(text_of, pieces))
        case ast.BinOp(op=ast.Add()):
            return text_of(node.left) + text_of(node.right)
    text = string(node)
    return HOLE if text is None else text


@cache
def _route_patterns(old: bool) -> list[tuple[schema.Route, re.Pattern[str]]]:
    paths = ((route, re.escape(route.v03 if old else route.v1)) for route in schema.routes().values())
    return [(route, re.compile(re.sub(r"\\\{\w+\\\}", "[^/:?]+", path) + r"(\?|$)")) for route, path in paths]


def route_in(text: str, *, old: bool) -> schema.Route | None:
    """The route with which a URL ends."""
    return next((route for route, pattern in _route_patterns(old) if pattern.search(text)), None)


def is_distinctive(route: schema.Route) -> bool:
    """Whether no other interface is likely to have such a path."""
    return "message:" in route.v1 or "pushNotificationConfigs" in route.v1
