"""Finds the payloads in a user's document: where `--at` says, or else the document itself or its items."""

from collections.abc import Iterator
from functools import cache
from typing import Any, TypeAlias

from a2a_migrate.archives.settings import ArchiveError

Keys: TypeAlias = tuple[str | int, ...]


@cache
def compile_path(expression: str) -> Any:
    from jsonpath_ng.exceptions import JSONPathError
    from jsonpath_ng.ext.parser import parse

    try:
        return parse(expression)
    except (JSONPathError, ValueError) as error:
        raise ArchiveError(f"{expression} is not a JSONPath: {error}") from None


def payloads(document: Any, at: str | None) -> Iterator[tuple[Keys, Any]]:
    """Each payload with the keys that lead to it. A match inside another match is part of that one."""
    if at is None:
        yield from (
            (((index,), item) for index, item in enumerate(document))
            if isinstance(document, list)
            else [((), document)]
        )
        return
    try:
        matches = compile_path(at).find(document)
    except (LookupError, TypeError, ValueError):  # An index or a filter met a value of another type.
        return
    found = {keys: match.value for match in matches if (keys := _keys(match, document)) is not None}
    for keys, value in found.items():
        if value is not None and not any(keys[:depth] in found for depth in range(len(keys))):
            yield keys, value


def _keys(match: Any, document: Any) -> Keys | None:
    """None for a match that is computed, or that `[*]` made up by taking an object for an array of one."""
    steps = []
    while match.context is not None:
        steps += [*getattr(match.path, "fields", ()), *getattr(match.path, "indices", ())]
        match = match.context
    keys = []
    for key in reversed(steps):
        if isinstance(document, list) and isinstance(key, int) and -len(document) <= key < len(document):
            key %= len(document)
        elif not (isinstance(document, dict) and key in document):
            return None
        keys.append(key)
        document = document[key]
    return tuple(keys)
