"""The TODO comments that `apply` leaves, and that `scan` reports until a person removes them."""

import ast
import re
from dataclasses import dataclass

from a2a_migrate.analysis.module import Module
from a2a_migrate.analysis.syntax import parent

PREFIX = "TODO(a2a-migrate):"
_MARKER = re.compile(rf"(\s*)# {re.escape(PREFIX)} (A2A\d+) ?(.*)")


@dataclass(frozen=True)
class Marker:
    line: int
    column: int
    code: str
    message: str
    above: int  # The first line of the statement or clause that it stands above


def markers(module: Module) -> list[Marker]:
    if PREFIX not in module.text:
        return []
    texts = [node for node in module.nodes(ast.Constant) if node.end_lineno != node.lineno]
    found = []
    for number, line in enumerate(module.lines, 1):
        if (match := _MARKER.match(line)) and not any(t.lineno < number <= (t.end_lineno or 0) for t in texts):
            following = enumerate(module.lines[number:], number + 1)
            above = next((at for at, text in following if text.strip() and not text.lstrip().startswith("#")), 0)
            found.append(Marker(number, len(match[1]) + 1, match[2], match[3].strip(), above))
    return found


def marker_text(code: str, message: str) -> str:
    return f"{PREFIX} {code} {' '.join(message.split())}"


def marked_line(node: ast.AST) -> int:
    """The line above which the marker for `node` stands."""
    while not isinstance(node, ast.stmt | ast.ExceptHandler | ast.match_case):
        node = parent(node)
    if isinstance(node, ast.match_case):
        return node.pattern.lineno
    return min(line.lineno for line in (node, *getattr(node, "decorator_list", ())))
