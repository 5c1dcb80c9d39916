import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from a2a_migrate.cli.shared import (
    Exclude,
    Ignore,
    Paths,
    Select,
    fail,
    report_gaps,
    report_problems,
    say,
    settings_from,
)
from a2a_migrate.wording import counted, printable

if TYPE_CHECKING:
    from a2a_migrate.project.plan import Plan


def command(
    paths: Paths = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print a diff and change nothing.")] = False,
    v1_only: Annotated[bool, typer.Option("--v1-only", help="Also stop speaking 0.3: old peers are refused.")] = False,
    allow_dirty: Annotated[bool, typer.Option("--allow-dirty", help="Edit files with uncommitted changes.")] = False,
    select: Select = None,
    ignore: Ignore = None,
    exclude: Exclude = None,
) -> None:
    """Rewrite a project for a2a-sdk 1.x. Exits with 1 if something is left for a person."""
    from a2a_migrate.project.plan import make_plan
    from a2a_migrate.project.relocation import left_for_a_person
    from a2a_migrate.project.writing import WriteError, complete, write_all
    from a2a_migrate.reports.applied import summary

    settings = settings_from(paths, select, ignore, exclude)
    try:
        plan = make_plan(settings, rewrite=True, v1_only=v1_only)
        if plan.interrupted and not dry_run:
            finished = [path for folder in plan.interrupted for path in complete(folder)]
            say(f"Finished an interrupted run, which had {counted(len(finished), 'file')} to go.", err=True)
            plan = make_plan(settings, rewrite=True, v1_only=v1_only)
        report_gaps(plan)
        if dry_run:
            _print_diff(plan, settings.folder)
        elif plan.changes:
            if not allow_dirty:
                _refuse_uncommitted(plan)
            write_all(settings.folder, plan.changes, plan.originals)
    except WriteError as error:
        report_problems([error.problem])
        raise typer.Exit(2) from None
    left = (
        [finding for finding in plan.findings if finding.level == "manual"] if dry_run else [*left_for_a_person(plan)]
    )
    say(summary(plan, left, dry_run=dry_run, v1_only=v1_only), err=dry_run)
    raise typer.Exit(2 if plan.problems else 1 if left else 0)


def _print_diff(plan: "Plan", folder: Path) -> None:
    from a2a_migrate.reports.diff import file_diff

    # Git takes no path that leaves the folder it runs in.
    inside = all(path.is_relative_to(Path.cwd()) for path in plan.changes)
    base = Path.cwd() if inside else Path(os.path.commonpath([folder, *plan.changes]))
    if not inside:
        say(f"The paths in the diff start from {printable(str(base))}.", err=True)
    for path, content in sorted(plan.changes.items()):
        typer.echo(b"".join(file_diff(path.relative_to(base).as_posix(), plan.originals.get(path), content)), nl=False)


def _refuse_uncommitted(plan: "Plan") -> None:
    from a2a_migrate.git import uncommitted

    if dirty := list(uncommitted(plan.changes)):
        report_problems(dirty)
        fail("no file was changed, since half a migration does not run; commit or stash first, or pass --allow-dirty")
