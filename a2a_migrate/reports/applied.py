"""The summary that `apply` ends with."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from typer import style

from a2a_migrate.findings import Finding
from a2a_migrate.project.plan import Plan
from a2a_migrate.reports.text import by_rule, headline
from a2a_migrate.wording import counted, printable, shown


def summary(plan: Plan, left: Sequence[Finding], *, dry_run: bool, v1_only: bool) -> str:
    sections = [_changes(plan, dry_run), map(printable, plan.notices), _bridges(plan, v1_only), _left(left)]
    return "\n\n".join(text for section in sections if (text := "\n".join(section)))


def _changes(plan: Plan, dry_run: bool) -> Iterator[str]:
    if not plan.changes:
        yield f"Nothing to change in {counted(plan.checked, 'file')}."
        return
    yield style(f"{'Would change' if dry_run else 'Changed'} {counted(len(plan.changes), 'file')}:", bold=True)
    for path, content in sorted(plan.changes.items()):
        remark = " (removed)" if content is None else "" if path in plan.originals else " (new)"
        yield f"  {printable(shown(path))}{remark}"
    if fixed := [finding for finding in plan.findings if finding.level == "fix" and finding.path in plan.changes]:
        yield ""
        yield from by_rule(fixed)


def _bridges(plan: Plan, v1_only: bool) -> Iterator[str]:
    if not v1_only:
        if plan.changes:
            yield "Old peers and stored data still get 0.3. `scan` lists where, and `apply --v1-only` moves on to 1.0."
        return
    yield style("With these changes the project speaks 1.0 only: 0.3 peers are refused.", bold=True)
    yield "Stored tasks must be 1.0 too: `a2a-migrate convert` converts archives, and `convert-db` a task database."
    if remaining := [finding for finding in plan.findings if finding.level == "bridge"]:
        yield from ("", "Still 0.3:")
        for path, group in groupby(remaining, lambda finding: finding.path):
            first, *others = group
            yield printable(f"  {shown(path)}: {first.message}{f' (and {len(others):,} more)' * bool(others)}")


def _left(findings: Sequence[Finding]) -> Iterator[str]:
    if findings:
        yield style(f"Left for you ({len(findings):,}):", bold=True)
        yield from map(headline, findings)
        yield "`a2a-migrate explain CODE` says more about each."
