import signal
from datetime import tzinfo
from pathlib import Path
from typing import Annotated, Literal

import typer

from a2a_migrate.cli.shared import fail, report_problems, say
from a2a_migrate.wording import printable, shown

Type = Literal["part", "message", "task", "artifact", "event", "card", "push-config", "request", "response", "error"]


def _zone(name: str) -> tzinfo:
    from a2a_migrate.wire.scalars import zone_named

    try:
        return zone_named(name)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


To = Annotated[Literal["1.0", "0.3"], typer.Option(help="The version to write.")]
Unmapped = Annotated[
    Literal["carry", "drop", "error"] | None,
    typer.Option(help="What to do with a value that the other version lacks. By default it is carried in metadata."),
]
Zone = Annotated[
    tzinfo | None,
    typer.Option(parser=_zone, metavar="NAME", help="The zone of timestamps that name none; UTC by default."),
]


def command(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...", help="Files and folders; - is standard input.", readable=False, allow_dash=True
        ),
    ],
    to: To,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="OUT", help="Write here: a file, or a folder for several.")
    ] = None,
    in_place: Annotated[bool, typer.Option("--in-place", help="Replace each input.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite an output that exists.")] = False,
    type: Annotated[Type | None, typer.Option(help="What every record is; detected by default.")] = None,
    at: Annotated[
        str | None, typer.Option(metavar="JSONPATH", help="Where the payloads are in a wrapper: '$.rows[*].task'.")
    ] = None,
    unmapped: Unmapped = None,
    verify: Annotated[
        bool, typer.Option("--verify", help="Parse each 1.0 record strictly, and check its round trip.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and write nothing.")] = False,
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help="The method that responses answer, where no request says.")
    ] = None,
    source: Annotated[
        Literal["0.3", "0.3-rest", "1.0"] | None, typer.Option(help="The form of every record; detected by default.")
    ] = None,
    dialect: Annotated[Literal["kind", "rest"] | None, typer.Option(help="The form of 0.3 to write.")] = None,
    rest_bytes: Annotated[
        Literal["once", "twice"] | None, typer.Option(help="How often the REST form's fileWithBytes is base64.")
    ] = None,
    zone: Zone = None,
    hybrid: Annotated[bool, typer.Option("--hybrid", help="Write cards that clients of both versions read.")] = False,
    problem_details: Annotated[
        bool, typer.Option("--problem-details", help="Write 0.3 HTTP errors as RFC 9457 problem details.")
    ] = False,
    max_record: Annotated[int, typer.Option(min=1, metavar="MIB", help="The size of the largest record.")] = 64,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", min=1, metavar="N", help="Processes to use; one a core by default.")
    ] = None,
) -> None:
    """Translate stored payloads: JSON, JSON Lines, YAML and captured event streams.

    With one input and no destination, the result goes to standard output. Exit status 1 means that some records were
    refused; they stay as they were.
    """
    from a2a_migrate.archives import job, selection
    from a2a_migrate.archives.progress import progress_bar
    from a2a_migrate.archives.report import PREVIEWED, Report
    from a2a_migrate.archives.settings import MIB, ArchiveError, Settings
    from a2a_migrate.archives.workers import usable_cores
    from a2a_migrate.wire.rpc import find_method
    from a2a_migrate.wire.run import Options

    if method is not None and find_method(method) is None:
        fail(f"{method} is not an A2A method")
    if (hybrid and to == "0.3") or ((dialect or problem_details) and to == "1.0"):
        fail("--hybrid goes with --to 1.0, and --dialect and --problem-details with --to 0.3")
    options = Options(
        unmapped=unmapped or "carry",
        guard_cards=unmapped is None,
        source=source,
        dialect=dialect,
        rest_bytes=rest_bytes,
        zone=zone,
        hybrid=hybrid,
        problem_details=problem_details,
    )
    settings = Settings(to, options, type, method, at, verify, PREVIEWED if dry_run else 0, max_record * MIB)
    try:
        if at is not None:
            selection.compile_path(at)
        plan = job.plan(paths, output, in_place=in_place, dry_run=dry_run, force=force)
    except (job.UsageError, ArchiveError) as error:
        fail(str(error))
    report_problems(plan.problems)
    for link in plan.links_out:
        say(printable(f"note: {shown(link)}: a link that leaves the given paths is not followed"), err=True)
    sizes = [job.size_of(task) for task in plan.tasks]
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that a polite kill leaves no draft behind
    try:
        with progress_bar(None if None in sizes else sum(filter(None, sizes)), "bytes") as advance:
            job.run(plan.tasks, settings, jobs or usable_cores(), report := Report(advance))
    except ArchiveError as error:
        fail(str(error))
    except KeyboardInterrupt:
        say("interrupted; each file is converted whole or not at all, so run it again to finish", err=True)
        raise typer.Exit(130) from None
    report.sum_up(dry_run)
    raise typer.Exit(2 if report.failed or plan.problems else 1 if report.total.refused else 0)
