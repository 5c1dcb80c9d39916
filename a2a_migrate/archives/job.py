"""Converts the files and folders of one call."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from a2a_migrate.archives.files import STANDARD_STREAM, Task, convert_file
from a2a_migrate.archives.settings import BATCH, ArchiveError, Settings
from a2a_migrate.archives.streams import SUFFIXES, Mapper, in_this_process, suffixes
from a2a_migrate.archives.tally import Tally
from a2a_migrate.archives.workers import spread
from a2a_migrate.findings import Problem
from a2a_migrate.walk import walk

_FILES_AT_A_TIME = 32


class UsageError(Exception):
    pass


@dataclass
class Plan:
    tasks: list[Task] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    links_out: list[Path] = field(default_factory=list)


def plan(paths: Sequence[Path], destination: str | None, *, in_place: bool, dry_run: bool, force: bool) -> Plan:
    """Pair each input with its destination. Raises UsageError."""
    output = None if destination is None else Path(destination)
    if output and os.path.islink(os.path.realpath(output)):
        raise UsageError(f"{output} is a link that leads in a circle")
    single = len(paths) == 1 and not paths[0].is_dir()
    if in_place and (output or STANDARD_STREAM in paths):
        raise UsageError("--in-place goes with neither -o nor standard input")
    if not (single or in_place or dry_run or (output and output != STANDARD_STREAM)):
        raise UsageError("several inputs need a destination: -o FOLDER or --in-place")
    into_folder = output is not None and (output.is_dir() or not single or str(destination).endswith(("/", os.sep)))
    if output and into_folder and (output.is_file() or STANDARD_STREAM in paths):
        raise UsageError(f"{output} must be a folder for several inputs, and a file for standard input")
    result, sources = Plan(), dict[Path, Path]()
    for source, name, named in _inputs(paths, output, result):
        target = source if in_place else output / name if output and into_folder else output or STANDARD_STREAM
        if STANDARD_STREAM not in (source, target) and not dry_run:
            if not in_place and target.resolve() == source.resolve():
                raise UsageError(f"{target} is the input itself; say --in-place")
            if sources.setdefault(target.resolve(), source.resolve()) != source.resolve():
                raise UsageError(f"two inputs would be written to {target}")
        result.tasks.append(Task(source, None if dry_run else target, named, overwrite=force or in_place))
    result.tasks = list({task.source.resolve(): task for task in result.tasks}.values())
    return result


def _inputs(paths: Sequence[Path], output: Path | None, result: Plan) -> Iterator[tuple[Path, Path, bool]]:
    """Each file, with its name below an output folder and whether the user named it."""
    for path in paths:
        if path != STANDARD_STREAM and not path.exists():
            result.problems.append(Problem(path, "no such file or folder"))
        elif not path.is_dir():
            yield path, Path(path.name), True
        else:
            listing, root = walk([path]), path.resolve()
            result.problems += listing.problems
            result.links_out += listing.links_out
            inner_output = output.resolve() if output and root in output.resolve().parents else None
            for file in listing.files:
                if suffixes(file.name) & SUFFIXES and file.suffix != ".tmp" and inner_output not in file.parents:
                    yield path / file.relative_to(root), file.relative_to(root), False


class Progress(NamedTuple):
    """A step in the conversion of a file: a batch that is done, or the end."""

    task: Task
    tally: Tally
    position: int
    outcome: "bool | Problem | None" = None  # At the end: whether the file held payloads, or what went wrong


def size_of(task: Task) -> int | None:
    return task.source.stat().st_size if task.source != STANDARD_STREAM and task.source.is_file() else None


def run(tasks: Sequence[Task], settings: Settings, jobs: int, report: Callable[[Progress], object]) -> None:
    """Large files are shared out batch by batch, and small ones file by file."""
    for small, group in groupby(tasks, lambda task: len(tasks) > 1 and (size_of(task) or BATCH) < BATCH):
        listed = list(group)
        if not small:
            for task in listed:
                _convert(task, settings, report, partial(spread, jobs))
            continue
        bundles = [listed[start : start + _FILES_AT_A_TIME] for start in range(0, len(listed), _FILES_AT_A_TIME)]
        for _, steps in spread(jobs, partial(_convert_bundle, settings), bundles):
            for step in steps:
                report(step)


def _convert_bundle(settings: Settings, tasks: list[Task]) -> list[Progress]:
    steps: list[Progress] = []
    for task in tasks:
        _convert(task, settings, steps.append, in_this_process)
    return steps


def _convert(task: Task, settings: Settings, report: Callable[[Progress], object], mapper: Mapper) -> None:
    outcome: bool | Problem
    try:
        outcome = convert_file(task, settings, lambda tally, position: report(Progress(task, tally, position)), mapper)
    except BrokenPipeError:
        raise
    except ArchiveError as error:
        outcome = Problem(task.source, str(error))
    except OSError as error:
        outcome = Problem(task.source, f"not converted: {error.strerror or error}")
    except MemoryError:
        outcome = Problem(task.source, "not converted: out of memory")
    report(Progress(task, Tally(), size_of(task) or 0, outcome))
