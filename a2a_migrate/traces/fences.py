"""The fenced code blocks of a Markdown file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from a2a_migrate.document import Document

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".qmd")
PYTHON_LANGUAGES = ("python", "python3", "py", "py3")

_OPENING = re.compile(
    r"(?P<margin>[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?)(?P<fence>`{3,}|~{3,})[ \t{.]*(?P<language>\w*)[^`]*"
)


@dataclass(frozen=True)
class Fence:
    language: str
    margin: str  # What precedes each line, in a list or a quotation.
    first: int  # The indexes of its first line of code and of the closing fence.
    last: int

    def margin_of(self, line: str) -> int:
        """How much of `line` is margin: blank lines often have less."""
        head = line[: len(self.margin)]
        return len(head) - len(head.lstrip(" \t>"))


def fences(document: Document) -> Iterator[Fence]:
    lines = enumerate(document.lines)
    for index, line in lines:
        if ("```" in line or "~~~" in line) and (opening := _OPENING.fullmatch(line)):
            closing = re.compile(rf"[ \t>]*{opening['fence']}+\s*")
            last = next((number for number, text in lines if closing.fullmatch(text)), len(document.lines))
            yield Fence(opening["language"].lower(), re.sub(r"[^\t>]", " ", opening["margin"]), index + 1, last)
