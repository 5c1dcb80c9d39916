"""A text file, with the positions that findings need."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from a2a_migrate.catalog import Level, rules
from a2a_migrate.findings import Finding

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def split_lines(text: str) -> list[str]:
    """Lines with their endings, as editors count them: `str.splitlines` also breaks at form feeds."""
    return _LINE.findall(text)


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Unreadable(Exception):
    """A file that is not in the format its name promises. The message says where and why."""


class Document:
    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self.data = data
        self._encoding = json.detect_encoding(data)

    @cached_property
    def text(self) -> str:
        # Stray bytes survive an edit. UTF-16 and UTF-32 have no way to keep them.
        return self.data.decode(self._encoding, "surrogateescape" if "8" in self._encoding else "replace")

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self.text))]

    @property
    def newline(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line_before(self, offset: int) -> str:
        """The text between the start of the line and `offset`."""
        return self.text[self.line_starts[self.position(offset)[0] - 1] : offset]

    def finding(self, name: str, start: int, end: int, message: str, level: Level | None = None) -> Finding:
        rule = rules()[name]
        line, column = self.position(start)
        return Finding(self.path, line, column, rule.code, name, level or rule.level, message, *self.position(end))

    def edited(self, edits: Iterable[Edit]) -> bytes:
        pieces, done = [], 0
        for start, end, text in sorted(edits):
            pieces += [self.text[done:start], text]
            done = end
        return "".join([*pieces, self.text[done:]]).encode(self._encoding, "surrogateescape")
