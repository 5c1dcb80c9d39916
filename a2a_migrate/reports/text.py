"""Findings for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from typer import style

from a2a_migrate.catalog import LEVELS, Level
from a2a_migrate.document import Document
from a2a_migrate.findings import Finding
from a2a_migrate.project.plan import Plan
from a2a_migrate.wording import COLOURS, MEANINGS, counted, printable, shown

_EXCERPT_WIDTH = 110


def render(plan: Plan) -> str:
    lines = []
    for path, findings in groupby(plan.findings, lambda finding: finding.path):
        source = Document(path, plan.originals.get(path, b"")).lines
        for finding in findings:
            lines += [headline(finding), *_excerpt(finding, source), ""]
    if plan.findings:
        lines += [*by_rule(plan.findings), ""]
        files = counted(len({finding.path for finding in plan.findings}), "file")
        lines.append(style(f"{counted(len(plan.findings), 'finding')} in {files} of {plan.checked:,}", bold=True))
        levels = Counter(finding.level for finding in plan.findings)
        lines += [f"{levels[at]:6,}  {_label(at)}  {MEANINGS[at]}" for at in LEVELS if levels[at]]
    else:
        lines.append(f"No 0.3 usage found in {counted(plan.checked, 'file')}.")
    return "\n".join(lines)


def headline(finding: Finding) -> str:
    place = style(printable(f"{shown(finding.path)}:{finding.line}:{finding.column}:"), bold=True)
    code, level = (style(text, fg=COLOURS[finding.level]) for text in (finding.code, f"[{finding.level}]"))
    return f"{place} {code} {printable(finding.message)} {level}"


def by_rule(findings: Sequence[Finding]) -> Iterator[str]:
    counts = Counter((finding.code, finding.name, finding.level) for finding in findings)
    for (code, name, level), count in sorted(counts.items()):
        yield f"{count:6,}  {_label(level)}  {code} {name}"


def _label(level: Level) -> str:
    return style(f"{level:6}", fg=COLOURS[level])


def _excerpt(finding: Finding, source: list[str]) -> Iterator[str]:
    if finding.line > len(source):
        return
    line = source[finding.line - 1].rstrip()
    start = finding.column - 1
    end = finding.end_column - 1 if finding.end_line == finding.line else len(line)
    left = 0 if end <= _EXCERPT_WIDTH else max(0, start - 20)
    right = left + _EXCERPT_WIDTH
    marks = " " * (start - left) + "^" * max(1, min(end, right) - start)
    yield f"{style(f'{finding.line:6} |', dim=True)} {printable(line[left:right])}{'...' * (len(line) > right)}"
    yield f"{style('       |', dim=True)} {style(marks, fg=COLOURS[finding.level])}"
