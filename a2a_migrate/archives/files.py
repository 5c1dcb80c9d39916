"""Converts one file to its destination, which ends up whole or untouched."""

import gzip
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from a2a_migrate.archives.settings import ArchiveError, Settings
from a2a_migrate.archives.streams import Mapper, Source, convert_stream, holds_payloads, in_this_process
from a2a_migrate.archives.tally import Tally
from a2a_migrate.atomic import replacing

STANDARD_STREAM = Path("-")


@dataclass(frozen=True)
class Task:
    source: Path
    target: Path | None  # None for a dry run
    named: bool  # A file that was only found in a folder is left alone unless it holds payloads.
    overwrite: bool = False


class _NothingChanged(Exception):
    pass


class _SameAs(io.RawIOBase):
    """Stands in for an output that exists: a second run is fine, as long as it would write the same."""

    def __init__(self, path: Path, existing: IO[bytes]) -> None:
        self._path, self._existing = path, existing

    def write(self, data: Any) -> int:
        if self._existing.read(len(data) or 0) != bytes(data):
            raise self.differs()
        return len(data)

    def differs(self) -> ArchiveError:
        return ArchiveError(f"{self._path} exists, with other content; --force overwrites it")


def _is_read_only(path: Path) -> bool:
    return path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


@contextmanager
def _output(task: Task) -> Iterator[IO[bytes] | _SameAs]:
    target = task.target or Path(os.devnull)
    if target == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif target.exists() and not target.is_file():  # A device or a pipe must not be replaced.
        with target.open("wb") as stream:
            yield stream
    elif target.exists() and not task.overwrite:
        with target.open("rb") as existing:
            yield (comparison := _SameAs(target, existing))
            if existing.read(1):
                raise comparison.differs()
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target) as draft:
            if not target.exists() and task.source.is_file():  # A copy is as private as its original.
                os.chmod(draft.name, os.stat(draft.name).st_mode & (task.source.stat().st_mode | 0o600))
            yield draft
            if _is_read_only(target):
                raise ArchiveError("is read-only" if target == task.source else f"{target} is read-only")


def _stamp(path: Path) -> tuple[int, int]:
    return path.stat().st_size, path.stat().st_mtime_ns


def convert_file(
    task: Task, settings: Settings, report: Callable[[Tally, int], object], mapper: Mapper = in_this_process
) -> bool:
    """Give `report` the tally of each batch and the bytes read so far. Return whether the file was ours to convert."""
    piped, in_place = task.source == STANDARD_STREAM, task.target == task.source != STANDARD_STREAM
    if not task.named:
        with task.source.open("rb") as file:
            if not holds_payloads(Source(file, task.source.name), settings):
                return False
    with suppress(_NothingChanged), ExitStack() as stack:
        stamp = _stamp(task.source) if in_place else None
        source = Source(
            stack.enter_context(nullcontext(sys.stdin.buffer) if piped else task.source.open("rb")), task.source.name
        )
        output: Any = stack.enter_context(_output(task))
        if source.gzipped if in_place else task.target and task.target.suffix == ".gz":
            output = stack.enter_context(gzip.GzipFile("", "wb", 6, output, mtime=0))
        total = Tally()
        for data, tally in stack.enter_context(closing(convert_stream(source, settings, mapper))):
            output.write(data)
            total.add(tally)
            report(tally, source.position)
        if task.named and settings.at and not total.records:
            raise ArchiveError(f"nothing is at {settings.at}")
        if in_place and not total.converted:
            raise _NothingChanged
        if in_place and _stamp(task.source) != stamp:
            raise ArchiveError("changed while it was being converted, so it was left as it is")
    return True
