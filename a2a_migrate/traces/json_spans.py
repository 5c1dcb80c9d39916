"""Where the values of a JSON text stand, which no parser keeps."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_DECODER = json.JSONDecoder(strict=False)
_PUNCTUATION = re.compile(r"[\s,:]*")


class Span(NamedTuple):
    start: int
    end: int
    value: Any


def value_at(text: str, offset: int) -> Span:
    """The first value at or after `offset`."""
    start = _skip(text, offset)
    value, end = _DECODER.raw_decode(text, start)
    return Span(start, end, value)


def members(text: str, parent: Span) -> Iterator[tuple[Any, Span]]:
    """The key or the index of each member of an object or an array, with its span."""
    offset, index = parent.start + 1, 0
    while _skip(text, offset) < parent.end - 1:
        key: Any = index
        if isinstance(parent.value, dict):
            _, offset, key = value_at(text, offset)
        member = value_at(text, offset)
        yield key, member
        offset, index = member.end, index + 1


def _skip(text: str, offset: int) -> int:
    gap = _PUNCTUATION.match(text, offset)
    return gap.end() if gap else offset
