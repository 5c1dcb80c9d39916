"""Reading and writing the HTTP+JSON routes, under any mount path."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any
from urllib.parse import quote, unquote

from a2a_migrate import schema
from a2a_migrate.shim.headers import V03

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True, slots=True)
class Match:
    method: schema.Method
    mount: str
    fields: dict[str, str]


def _template(method: str, version: str) -> str:
    route = schema.routes()[method]
    return route.v03 if version == V03 else route.v1


@cache
def _patterns(version: str) -> dict[str, list[tuple[schema.Method, re.Pattern[str]]]]:
    """By verb. Longer routes come first, since `/tasks/{id}` also fits `/tasks/{id}:subscribe`."""
    patterns: dict[str, list[tuple[schema.Method, re.Pattern[str]]]] = {}
    for name, route in sorted(schema.routes().items(), key=lambda item: -len(item[1].v1)):
        source = _PLACEHOLDER.sub(r"(?P<\1>[^/]+)", _template(name, version).replace(":", "(?::|%3[Aa])"))
        for verb in route.verbs:
            patterns.setdefault(verb, []).append((schema.methods()[name], re.compile(rf"{source}\Z")))
    return patterns


@lru_cache(maxsize=64)
def match(verb: str, path: str, version: str) -> Match | None:
    for method, pattern in _patterns(version).get(verb, ()):
        if found := pattern.search(path):
            fields = {name: unquote(value) for name, value in found.groupdict().items()}
            return Match(method, path[: found.start()], fields)
    return None


@cache
def path_fields(method: str) -> list[str]:
    return _PLACEHOLDER.findall(schema.routes()[method].v1)


def build(method: schema.Method, version: str, fields: dict[str, str]) -> str:
    """The path below the mount."""
    return _template(method.name, version).format_map({name: _segment(value) for name, value in fields.items()})


def _segment(value: str) -> str:
    # Clients resolve a segment of dots, which would lead the call to another route.
    return quote(value, safe="") if value.strip(".") else value.replace(".", "%2E")


def query_fields(method: schema.Method, values: dict[str, Any]) -> dict[str, Any]:
    """Those of the values that are params of the method, and belong in its query."""
    if "POST" in schema.routes()[method.name].verbs:
        return {}
    in_path = path_fields(method.name)
    fields = [field for field in schema.objects()[method.params].fields.values() if field.json_name not in in_path]
    return {key: values[key] for field in fields for key in (field.json_name, field.name) if key in values}
