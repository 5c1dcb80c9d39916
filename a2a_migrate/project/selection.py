"""Which findings a run wants: `--select`, `--ignore`, and `# a2a-migrate: ignore` comments."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from a2a_migrate.catalog import LEVELS, Level, rules
from a2a_migrate.document import Document
from a2a_migrate.findings import Finding
from a2a_migrate.traces.fences import MARKDOWN_SUFFIXES, fences

_COMMENT = re.compile(r"(?:#|//|<!--)\s*a2a-migrate:\s*ignore(?P<file>-file)?(?![\w-])(?:\s*\[(?P<rules>[^\]]*)\])?")
_EVERY_RULE = ("A2A",)


class UsageError(Exception):
    """A wrong call or setting."""


def selectors(values: Iterable[str]) -> tuple[str, ...]:
    """Split comma-separated values, and refuse those that stand for no rule."""
    words = tuple(word for value in values for word in re.findall(r"[^\s,]+", value))
    for word in words:
        if word.lower() not in LEVELS and not any(_names(word, r.code, r.name) for r in rules().values()):
            raise UsageError(unknown_rule(word))
    return words


def unknown_rule(word: str) -> str:
    from difflib import get_close_matches

    close = get_close_matches(word, [*rules(), *LEVELS], 1)
    hint = f"did you mean `{close[0]}`?" if close else "`a2a-migrate explain` lists them"
    return f"`{word}` is no rule code, code prefix, rule name or level; {hint}"


def _names(selector: str, code: str, name: str) -> bool:
    return code.startswith(selector.upper()) or name == selector.lower()


def matches(words: Iterable[str], code: str, name: str, level: Level) -> bool:
    return any(word.lower() == level or _names(word, code, name) for word in words)


def suppressions(document: Document) -> dict[int, tuple[str, ...]]:
    """The selectors that comments silence on each line; line 0 stands for the whole file."""
    found: dict[int, tuple[str, ...]] = {}
    if b"a2a-migrate:" not in document.data:
        return found
    above: tuple[str, ...] = ()
    for number, line in enumerate(document.lines, 1):
        comment = _COMMENT.search(line)
        words = (tuple(re.findall(r"[^\s,]+", comment["rules"] or "")) or _EVERY_RULE) if comment else ()
        if comment and comment["file"]:
            found[0] = found.get(0, ()) + words
        if above or words:
            found[number] = above + words
        above = above + words if line.lstrip().startswith(("#", "//", "<!--")) else ()
    if document.path.suffix in MARKDOWN_SUFFIXES:
        for fence in fences(document):  # A comment above a block covers all of it.
            for number in range(fence.first + 1, fence.last + 1) if fence.first in found else ():
                found[number] = found.get(number, ()) + found[fence.first]
    return found


@dataclass(frozen=True)
class Selection:
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    suppressed: dict[Path, Mapping[int, tuple[str, ...]]] = field(default_factory=dict)

    def __call__(self, finding: Finding) -> bool:
        comments = self.suppressed.get(finding.path, {})
        silenced = (*self.ignore, *comments.get(0, ()), *comments.get(finding.line, ()))
        rule = finding.code, finding.name, finding.level
        return matches(self.select or _EVERY_RULE, *rule) and not matches(silenced, *rule)
