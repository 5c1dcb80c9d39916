"""One mention of the SDK as a dependency, in whatever format."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from a2a_migrate.document import Document, Edit
from a2a_migrate.tables import load_table

# A dot beside the name makes it another package, except in the dotted keys of TOML.
SDK_NAME = re.compile(r"(?:(?<![\w.-])|(?<=dependencies\.))a2a[-_.]sdk(?![\w-]|\.(?!version))", re.IGNORECASE)

# Splits a PEP 508 requirement so that all but its versions and extras can stay as typed.
_REQUIREMENT = re.compile(
    r"(?P<name>[\w.-]+)(?P<extras>[ \t]*\[[^\]\n]*\])?(?P<gap>[ \t]*)(?P<versions>(?:[^;]*[^;\s])?)(?P<marker>.*)",
    re.DOTALL,
)


def new_versions() -> str:
    return ">={floor},<{ceiling}".format_map(load_table("rules/dependencies"))


@dataclass(frozen=True)
class Change:
    versions: str | None  # None keeps them.
    extras: Sequence[str] = ()
    companions: Sequence[tuple[str, str]] = ()  # The names and versions of packages to declare beside the SDK.


@dataclass(frozen=True)
class Declaration:
    start: int
    end: int
    versions: str  # As written; a URL or anything else that is no version range makes the finding `manual`.
    extras: Sequence[str] = ()
    edits: Callable[[Change], list[Edit]] | None = None  # None where a person must edit.
    constraint: bool = False  # It limits the version but installs nothing, so it takes no extras.


def requirement_at(document: Document, start: int, end: int, *, constraint: bool = False) -> Declaration:
    """The PEP 508 requirement between two offsets: a string in a list, or a line of its own."""
    parts = _REQUIREMENT.fullmatch(document.text, start, end)
    assert parts, "any text that starts with the name matches"
    extras = re.findall(r"[\w.-]+", parts["extras"] or "")

    def edits(change: Change) -> list[Edit]:
        brackets = f"[{','.join([*extras, *change.extras])}]" if change.extras else parts["extras"] or ""
        gap, marker = (parts["gap"], parts["marker"]) if parts["versions"] else ("", parts["gap"] + parts["marker"])
        own = f"{parts['name']}{brackets}{gap}{change.versions or parts['versions']}{marker}"
        companions = [f"{name}{versions}{marker}" for name, versions in change.companions]
        return [Edit(start, end, own), *(_beside(document, start, end, companion) for companion in companions)]

    return Declaration(start, end, parts["versions"].strip("() "), extras, edits, constraint)


def end_of_line(document: Document, offset: int) -> int:
    line = document.position(offset)[0] - 1
    return document.line_starts[line] + len(document.lines[line].rstrip("\r\n"))


def _beside(document: Document, start: int, end: int, requirement: str) -> Edit:
    """Add `requirement` after the one between the offsets, on a line of its own if that one has."""
    lead, line_end = document.line_before(start), end_of_line(document, end)
    quote = lead[-1:]
    if quote not in ("'", '"'):
        return Edit(line_end, line_end, document.newline + re.sub(r"\S", " ", lead) + requirement)
    if re.fullmatch(r"[#\s]*.", lead) and re.fullmatch(r".,\s*(#.*)?", document.text[end:line_end]):
        return Edit(line_end, line_end, f"{document.newline}{lead}{requirement}{quote},")
    return Edit(end + 1, end + 1, f", {quote}{requirement}{quote}")
