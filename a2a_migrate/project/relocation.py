"""Moves findings to where their code stands after the rewrite."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import groupby

from a2a_migrate.document import Document
from a2a_migrate.findings import Finding
from a2a_migrate.project.plan import Plan


def left_for_a_person(plan: Plan) -> Iterator[Finding]:
    """The `manual` findings, with positions in the files as the plan leaves them."""
    manual = [finding for finding in plan.findings if finding.level == "manual"]
    for path, findings in groupby(manual, lambda finding: finding.path):
        if path not in plan.changes:
            yield from findings
        elif (content := plan.changes[path]) is not None:
            old, new = Document(path, plan.originals[path]).lines, Document(path, content).lines
            blocks = SequenceMatcher(None, old, new).get_opcodes()
            for finding in findings:
                index = min(finding.line, len(old)) - 1
                tag, start, _, first, last = next(block for block in blocks if block[1] <= index < block[2])
                target = first + index - start if tag == "equal" else _most_alike(old[index], new, first, last)
                indent = len(new[target]) - len(new[target].lstrip())
                column = finding.column if new[target] == old[index] else indent + 1
                yield replace(finding, line=target + 1, column=column, end_line=target + 1, end_column=column)


def _most_alike(line: str, lines: list[str], first: int, last: int) -> int:
    def likeness(index: int) -> float:
        return SequenceMatcher(None, line.strip()[:200], lines[index].strip()[:200]).ratio()

    return max(range(first, last), key=likeness, default=min(first, len(lines) - 1))
