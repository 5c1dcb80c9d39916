from enum import Enum
from importlib import import_module
from typing import Annotated

import typer

from a2a_migrate.cli.shared import Exclude, Ignore, Paths, Select, report_gaps, say, settings_from


class Format(str, Enum):
    """Each is a module in `a2a_migrate.reports`."""

    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"
    HTML = "html"


def command(
    paths: Paths = None,
    report: Annotated[Format, typer.Option("--format", help="How to print the findings.")] = Format.TEXT,
    select: Select = None,
    ignore: Ignore = None,
    exclude: Exclude = None,
) -> None:
    """List every use of A2A 0.3. Exits with 1 if there is any."""
    from a2a_migrate.project.plan import make_plan

    plan = make_plan(settings_from(paths, select, ignore, exclude), rewrite=report is Format.HTML)  # It shows each fix.
    say(import_module(f"a2a_migrate.reports.{report.value}").render(plan))
    report_gaps(plan)
    raise typer.Exit(2 if plan.problems else 1 if plan.findings else 0)
