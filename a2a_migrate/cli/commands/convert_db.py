import sys
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated

import typer

from a2a_migrate.cli.commands.convert import To, Unmapped, Zone
from a2a_migrate.cli.shared import fail, say
from a2a_migrate.wording import counted, printable

if TYPE_CHECKING:
    from a2a_migrate.database.conversion import TableResult

_EXTRA_MODULES = ("sqlalchemy", "psycopg", "cryptography")
_OWNER_CHOICE = (
    "in 1.0 each task has an owner, and only that caller can read and list it; 0.3 stored none, so choose: "
    "--owner '' if your server does not authenticate its callers, --owner NAME to give all tasks to one user, "
    "or --owner-from '$.metadata.user_id' if each task names its user"
)


def command(
    url: Annotated[
        str,
        typer.Argument(
            metavar="URL", envvar="DATABASE_URL", help="The URL that your server has, or the path of a SQLite file."
        ),
    ],
    to: To,
    owner: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The owner of rows that have none; '' means unauthenticated callers."),
    ] = None,
    owner_from: Annotated[
        str | None, typer.Option(metavar="JSONPATH", help="Where each task names its owner: '$.metadata.user_id'.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only read, and report what a run would do.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before writing.")] = False,
    merge_owners: Annotated[
        bool, typer.Option("--merge-owners", help="Roll back although every caller can then read every task.")
    ] = False,
    encryption_key: Annotated[
        str | None, typer.Option(metavar="KEY", envvar="A2A_ENCRYPTION_KEY", help="The key of the push config store.")
    ] = None,
    tasks_table: Annotated[str | None, typer.Option(metavar="NAME", help="If it is not `tasks`.")] = None,
    push_notification_configs_table: Annotated[
        str | None, typer.Option(metavar="NAME", help="If it is not `push_notification_configs`.")
    ] = None,
    unmapped: Unmapped = None,
    zone: Zone = None,
) -> None:
    """Convert the tasks and push configs in the SDK's database stores, in SQLite or PostgreSQL.

    Back up the database and stop its servers first. Exit status 1 means that some rows were refused; they stay as they
    were.
    """
    _check_call(to, owner, owner_from, merge_owners)

    from a2a_migrate.archives.progress import progress_bar
    from a2a_migrate.database.connection import DatabaseError, connect, name_of, parse_url
    from a2a_migrate.database.conversion import Conversion, count_rows
    from a2a_migrate.database.layout import PUSH_CONFIGS, TASKS, find_stores
    from a2a_migrate.database.owners import check_one_owner, choose_owner
    from a2a_migrate.database.rows import Target, cipher_for
    from a2a_migrate.wire.run import Options

    try:
        options = Options(unmapped=unmapped or "carry-known", zone=zone)
        target = Target(to, options, choose_owner(owner, owner_from), cipher_for(encryption_key))
        database = parse_url(url)
        with connect(database) as connection:
            stores, notes = find_stores(connection, {TASKS: tasks_table, PUSH_CONFIGS: push_notification_configs_table})
            for note in notes:
                _tell(f"note: {note}")
            if to == "0.3" and not merge_owners:
                check_one_owner(connection, stores)
            total = sum(count_rows(connection, store) for store in stores)
            connection.rollback()  # No transaction stays open while a person thinks.
            if not dry_run:
                _warn(f"Converting {counted(total, 'row')} in {name_of(database)} to {to}.", to, ask=not yes)
            with progress_bar(total, "rows") as advance:
                results = Conversion(connection, target, dry_run, advance, _tell).run(stores)
    except DatabaseError as error:
        fail(str(error))
    except KeyboardInterrupt:
        _tell("interrupted; each row is converted whole or not at all, so run it again to finish")
        raise typer.Exit(130) from None
    for result in results:
        _sum_up(result, dry_run)
    raise typer.Exit(1 if any(result.tally.refused or result.missed for result in results) else 0)


def _check_call(to: str, owner: str | None, owner_from: str | None, merge_owners: bool) -> None:
    if not all(map(find_spec, _EXTRA_MODULES)):
        fail("convert-db needs the db extra: pip install 'a2a-migrate[db]'")
    choices = (owner is not None) + (owner_from is not None)
    if (choices and to == "0.3") or (merge_owners and to == "1.0"):
        fail("--owner and --owner-from go with --to 1.0, and --merge-owners with --to 0.3")
    if to == "1.0" and choices != 1:
        fail("give either --owner or --owner-from, not both" if choices else _OWNER_CHOICE)


def _tell(line: str) -> None:
    print(printable(line), file=sys.stderr)  # Unlike `say`, this goes above the progress bar.


def _warn(plan: str, to: str, ask: bool) -> None:
    _tell(plan)
    why = "they cannot read converted rows" if to == "1.0" else "they would go on writing 1.0 rows"
    _tell(f"Back up the database and stop servers on SDK {'0.3' if to == '1.0' else '1.x'} first: {why}.")
    if ask and sys.stdin.isatty():
        try:
            typer.confirm("Go on?", abort=True, err=True)
        except typer.Abort:  # Its own exit status would be 1, which here means "some rows were refused".
            fail("nothing was changed")


def _sum_up(result: "TableResult", dry_run: bool) -> None:
    for line in result.tally.summary(dry_run).splitlines():
        say(printable(f"{result.name}: {line}"))
    if result.missed:
        _tell(f"{result.name}: a server wrote {counted(result.missed, 'row')} meanwhile; stop it and run this again")
