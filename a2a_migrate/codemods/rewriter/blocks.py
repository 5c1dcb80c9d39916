"""Statement edits: replaces, removes and inserts lines in a block, keeping their comments and spacing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import libcst as cst

Line = cst.BaseStatement


@dataclass
class LineEdits:
    before: list[Line] = field(default_factory=list)
    instead: list[Line] | None = None
    after: list[Line] = field(default_factory=list)


def comments_in(node: cst.CSTNode) -> Iterator[str]:
    pending = [node]
    while pending:
        current = pending.pop()
        if isinstance(current, cst.Comment):
            yield current.value
        pending += reversed(current.children)


def with_comments_above(statement: Any, comments: Sequence[str]) -> Any:
    lines = [cst.EmptyLine(comment=cst.Comment(comment)) for comment in comments]
    return statement.with_changes(leading_lines=[*statement.leading_lines, *lines])


def lost_comments(old: cst.CSTNode, new: Sequence[cst.CSTNode]) -> list[str]:
    return list((Counter(comments_in(old)) - Counter(c for node in new for c in comments_in(node))).elements())


def one_per_line(line: cst.SimpleStatementLine | cst.SimpleStatementSuite) -> list[cst.SimpleStatementLine]:
    lines = [cst.SimpleStatementLine([small.with_changes(semicolon=cst.MaybeSentinel.DEFAULT)]) for small in line.body]
    lines[0] = lines[0].with_changes(leading_lines=getattr(line, "leading_lines", ()))
    lines[-1] = lines[-1].with_changes(trailing_whitespace=line.trailing_whitespace)
    return lines


def edited_block(lines: Sequence[tuple[Any, LineEdits | None]]) -> tuple[list[Line], list[cst.EmptyLine]]:
    """The new statements, and the comments that were left with no statement below them."""
    result: list[Line] = []
    orphans: list[cst.EmptyLine] = []
    for line, edits in lines:
        new: list[Any] = [line]
        if edits:
            own = [line.with_changes(leading_lines=())] if edits.instead is None else _in_place_of(line, edits.instead)
            new = [*edits.before, *own, *edits.after]
            lost = lost_comments(line.with_changes(leading_lines=()), new) if edits.instead is not None else []
            orphans = _joined(orphans, with_comments_above(line, lost).leading_lines)
        if new and orphans:
            new[0] = new[0].with_changes(leading_lines=_joined(orphans, new[0].leading_lines))
            orphans = []
        result += new
    return result, [line for line in orphans if line.comment]


def _in_place_of(line: Any, new: list[Line]) -> list[Line]:
    if new and isinstance(line, cst.SimpleStatementLine) and isinstance(new[-1], cst.SimpleStatementLine):
        return [*new[:-1], new[-1].with_changes(trailing_whitespace=line.trailing_whitespace)]
    return new


def _joined(upper: Sequence[cst.EmptyLine], lower: Sequence[cst.EmptyLine]) -> list[cst.EmptyLine]:
    """Two runs of leading lines as one; if the upper is only blank, the wider gap counts, not their sum."""
    if any(line.comment for line in upper):
        return [*upper, *lower]
    gap = next((count for count, line in enumerate(lower) if line.comment), len(lower))
    return [*upper[gap:], *lower]
