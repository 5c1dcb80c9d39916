"""The options and the output habits that the commands share."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from a2a_migrate.wording import printable, shown

if TYPE_CHECKING:
    from a2a_migrate.findings import Problem
    from a2a_migrate.project.plan import Plan
    from a2a_migrate.project.settings import Settings


def complete_rule(incomplete: str) -> list[str]:
    from a2a_migrate.catalog import LEVELS, rules

    words = [*LEVELS, *rules(), *(rule.code for rule in rules().values())]
    return [word for word in words if word.startswith(incomplete)]


Paths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="PATH", help="Files and folders; the current folder by default.", readable=False),
]
Select = Annotated[
    list[str] | None,
    typer.Option(
        metavar="RULE", help="Only these: a rule's code, code prefix, name or level.", autocompletion=complete_rule
    ),
]
Ignore = Annotated[
    list[str] | None, typer.Option(metavar="RULE", help="Leave these rules out.", autocompletion=complete_rule)
]
Exclude = Annotated[
    list[str] | None, typer.Option(metavar="PATTERN", help="Skip these files and folders, written as in .gitignore.")
]


def say(text: str, *, err: bool = False) -> None:
    typer.echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)


def say_error(message: str) -> None:
    say(f"{typer.style('error:', fg='red', bold=True)} {printable(message)}", err=True)


def fail(message: str) -> NoReturn:
    say_error(message)
    raise typer.Exit(2)


def report_problems(problems: Iterable["Problem"]) -> None:
    for problem in problems:
        say_error(f"{shown(problem.path)}: {problem.message}")


def report_gaps(plan: "Plan") -> None:
    """Name what a run did not or could not check."""
    notes = [f"{shown(link)}: a link that leaves the given paths is not followed" for link in plan.links_out]
    notes += [f"{shown(folder)}: an `apply` was interrupted here; run it again" for folder in plan.interrupted]
    for note in notes:
        say(f"{typer.style('note:', bold=True)} {printable(note)}", err=True)
    report_problems(plan.problems)


def settings_from(paths: Paths, select: Select, ignore: Ignore, exclude: Exclude) -> "Settings":
    from a2a_migrate.project.selection import UsageError
    from a2a_migrate.project.settings import load_settings

    try:
        return load_settings(paths or (), select or (), ignore or (), exclude or ())
    except UsageError as error:
        fail(str(error))
