from typing import Annotated

import typer

from a2a_migrate.cli.shared import complete_rule, fail, say


def command(
    rule: Annotated[
        str | None,
        typer.Argument(
            help="A rule's code or name; a code prefix or a level lists its rules.", autocompletion=complete_rule
        ),
    ] = None,
) -> None:
    """List the rules, or show one with its reason and examples."""
    from a2a_migrate.catalog import rules
    from a2a_migrate.project.selection import matches, unknown_rule
    from a2a_migrate.reports.reference import explanation, listing

    found = [entry for entry in rules().values() if matches([rule or ""], entry.code, entry.name, entry.level)]
    if rule and not found:
        fail(unknown_rule(rule))
    say(explanation(found[0]) if rule and len(found) == 1 else listing(found))
