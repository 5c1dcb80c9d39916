"""One self-contained page: progress by area, findings by file, and the diff of each fix."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from html import escape
from importlib.resources import files
from itertools import groupby
from pathlib import Path

from a2a_migrate.catalog import LEVELS, rules
from a2a_migrate.document import Document
from a2a_migrate.findings import Finding
from a2a_migrate.project.plan import Plan
from a2a_migrate.wording import MEANINGS, counted, shown

_CONTEXT = 2
_LONGEST_LINE = 400


def render(plan: Plan) -> str:
    by_file = {path: [*found] for path, found in groupby(plan.findings, lambda finding: finding.path)}
    headline = f"{counted(len(plan.findings), 'finding')} in {len(by_file):,} of {counted(plan.checked, 'file')}"
    sections = [
        f"<h1>A2A 0.3 to 1.0</h1><p class=lead>{headline if by_file else 'No 0.3 usage found'}</p>",
        *_levels(plan.findings),
        *_problems(plan),
        *_areas(plan.findings),
        "<h2>Findings by file</h2>" * bool(by_file),
        *(_file(plan, path, by_file.get(path, [])) for path in sorted({*by_file, *plan.changes})),
        *_rules(plan.findings),
    ]
    page = f"""<!doctype html>
<html lang=en>
<meta charset=utf-8>
<meta name=viewport content="width=device-width, initial-scale=1">
<meta http-equiv=Content-Security-Policy content="default-src 'none'; style-src 'unsafe-inline'">
<title>a2a-migrate report</title>
<style>{files(__package__).joinpath("report.css").read_text("utf-8")}</style>
<main>{"".join(sections)}</main>
</html>"""
    # Character references keep the page right whatever encoding a shell's redirection uses.
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _prose(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def _levels(findings: Sequence[Finding]) -> Iterator[str]:
    counts = Counter(finding.level for finding in findings)
    yield "<div class=levels>"
    for level in LEVELS:
        yield f"<label class={level}><input type=checkbox id=show-{level} checked><b>{counts[level]:,}</b> {level}"
        yield f"<small>{_prose(MEANINGS[level])}</small></label>"
    yield "</div>"


def _problems(plan: Plan) -> Iterator[str]:
    if plan.problems:
        yield "<h2>Not checked</h2><ul>"
        yield from (f"<li><code>{escape(shown(p.path))}</code>: {_prose(p.message)}</li>" for p in plan.problems)
        yield "</ul>"


def _areas(findings: Sequence[Finding]) -> Iterator[str]:
    counts = Counter((rules()[finding.name].area, finding.level) for finding in findings)
    yield f"<h2>Progress by area</h2><table class=areas><tr><th>Area<th>{'<th>'.join(LEVELS)}<th colspan=2>Left to do"
    for area in dict.fromkeys(rule.area for rule in rules().values()):
        total = sum(counts[area, level] for level in LEVELS)
        cells = "".join(f"<td>{counts[area, level] or ''}" for level in LEVELS)
        bar = "".join(f'<i class={level} style="flex:{counts[area, level]}"></i>' for level in LEVELS)
        verdict = f"{counts[area, 'fix'] * 100 // total}% automatic" if total else "nothing"
        yield f"<tr><th>{escape(area.capitalize())}{cells}<td><div class=bar>{bar}</div><td>{verdict}"
    yield "</table>"


def _file(plan: Plan, path: Path, findings: list[Finding]) -> str:
    """Each changed stretch under the findings that lie in it, then each other finding with its own line."""
    before = plan.originals.get(path, b"")
    old, new = Document(path, before).lines, Document(path, plan.changes.get(path, before) or b"").lines
    blocks, waiting = [], findings
    for hunk in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT) if path in plan.changes else ():
        inside = [finding for finding in waiting if hunk[0][1] < finding.line <= hunk[-1][2]]
        waiting = [finding for finding in waiting if finding not in inside]
        rows = []
        for tag, start, end, new_start, new_end in hunk:
            rows += [_row("span" if tag == "equal" else "del", index + 1, old[index]) for index in range(start, end)]
            rows += [_row("ins", "+", line) for line in new[new_start:new_end] if tag != "equal"]
        blocks.append((hunk[0][1] + 1, _block(inside, rows)))
    for line, found in groupby(waiting, lambda finding: finding.line):
        here = [*found]
        excerpt = old[line - 1 : min(here[0].end_line, line + 2 * _CONTEXT)]
        blocks.append((line, _block(here, [_row("span", number, text) for number, text in enumerate(excerpt, line)])))
    counts = Counter(finding.level for finding in findings)
    tags = "".join(f"<span class='tag {level}'>{counts[level]:,} {level}</span>" for level in LEVELS if counts[level])
    summary = f"<code>{escape(shown(path))}</code>{tags or '<span class=tag>changed by apply</span>'}"
    body = "".join(block for _, block in sorted(blocks))
    return f"<details{' open' * bool(findings)}><summary>{summary}</summary>{body}</details>"


def _row(element: str, number: int | str, line: str) -> str:
    return f'<{element} data-line="{number}">{escape(line.rstrip()[:_LONGEST_LINE])}</{element}>'


def _block(findings: Sequence[Finding], rows: Sequence[str]) -> str:
    heads = "".join(
        f"<p class='finding {f.level}'><span class='tag {f.level}'>{f.level}</span> <a href='#{f.code}'>{f.code}</a> "
        f"<span class=line>line {f.line}</span> {_prose(f.message)}</p>"
        for f in findings
    )
    return f"<section>{heads}{'<pre>' + ''.join(rows) + '</pre>' if rows else ''}</section>"


def _rules(findings: Sequence[Finding]) -> Iterator[str]:
    if findings:
        yield "<h2>Rules</h2><dl>"
        for code, name in sorted({(finding.code, finding.name) for finding in findings}):
            yield f"<dt id={code}>{code} {name}</dt><dd>{_prose(rules()[name].why)}</dd>"
        yield "</dl>"
