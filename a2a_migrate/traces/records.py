"""Reads JSON, JSON Lines and YAML into records that know where their members stand."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from a2a_migrate.document import Unreadable
from a2a_migrate.traces.json_spans import Span, members, value_at
from a2a_migrate.traces.shapes import Keys

_CONTENT = re.compile(r"\S")


class Record(Protocol):
    @property
    def value(self) -> Any: ...

    def span(self, keys: Keys) -> tuple[int, int]:
        """The offsets of the member at `keys`, or of the nearest one that exists above it."""


@dataclass(frozen=True)
class _JsonRecord:
    text: str
    whole: Span

    @property
    def value(self) -> Any:
        return self.whole.value

    def span(self, keys: Keys) -> tuple[int, int]:
        found = self.whole
        for key in keys:
            if isinstance(found.value, dict | list):
                found = next((span for name, span in members(self.text, found) if name == key), found)
        return found.start, found.end


@dataclass(frozen=True)
class _YamlRecord:
    node: Node
    value: Any

    def span(self, keys: Keys) -> tuple[int, int]:
        node = self.node
        for key in keys:
            if isinstance(node, MappingNode):
                node = next((child for name, child in node.value if name.value == key), node)
            elif isinstance(node, SequenceNode) and isinstance(key, int):
                node = node.value[key]
        return node.start_mark.index, node.end_mark.index


def json_records(text: str) -> Iterator[Record]:
    """One value, or any number of them in a row."""
    offset = 0
    try:
        while _CONTENT.search(text, offset):
            whole = value_at(text, offset)
            yield _JsonRecord(text, whole)
            offset = whole.end
    except json.JSONDecodeError as error:
        raise Unreadable(f"line {error.lineno}: not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise Unreadable("its JSON is nested too deeply, or holds too long a number") from None


def yaml_records(text: str) -> Iterator[Record]:
    # The base loader takes any tag and builds nothing but strings, lists and dictionaries.
    yaml = YAML(typ="base", pure=True)
    yaml.allow_duplicate_keys = True
    try:
        for node in yaml.compose_all(text):
            yield _YamlRecord(node, yaml.constructor.construct_document(node))
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        reason = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise Unreadable(f"{f'line {mark.line + 1}: ' if mark else ''}not valid YAML: {reason}") from None
    except RecursionError:
        raise Unreadable("its YAML is nested too deeply") from None
