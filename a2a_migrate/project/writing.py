"""Writes the changes of a run as one step, because half of a migration neither runs nor analyses like the whole.

Every result is first written to a draft beside its file. A journal then lists the drafts, and only after that are they
renamed into place. A run that stops before the journal exists has changed nothing; the next one completes any other.
"""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from a2a_migrate.atomic import replacing
from a2a_migrate.findings import Problem

JOURNAL = ".a2a-migrate-journal"
_FORMAT = 1


class WriteError(Exception):
    def __init__(self, path: Path, message: str) -> None:
        self.problem = Problem(path, message)


def write_all(folder: Path, changes: Mapping[Path, bytes | None], originals: Mapping[Path, bytes]) -> None:
    """Make `changes`, in their order, to files that still hold `originals`. The journal goes in `folder`."""
    steps = [
        {"path": os.path.relpath(path, folder), "was": _digest(originals.get(path)), "remove": content is None}
        for path, content in changes.items()
    ]
    journal = folder / JOURNAL
    try:
        for path, content in changes.items():
            with _reporting(path, "no file was changed"):
                _stage(path, content, originals.get(path))
        with _reporting(journal, "no file was changed"), replacing(journal) as file:
            file.write(json.dumps({"format": _FORMAT, "steps": steps}).encode())
    finally:
        if not journal.exists():
            for path in changes:
                with suppress(OSError):
                    _draft(path).unlink()
    try:
        complete(folder)
    except KeyboardInterrupt:  # Only renames are left, and stopping among them helps nobody.
        complete(folder)
        raise


def complete(folder: Path) -> list[Path]:
    """Carry out the journal in `folder`, if there is one, and return the files that this changed."""
    journal = folder / JOURNAL
    if not os.path.exists(journal):
        return []
    done = []
    for path, was, remove in _steps(journal):
        draft = _draft(path)
        with _reporting(path, "run `apply` again to finish"):
            if not draft.exists():
                continue
            if _digest(_content(path)) == was:  # Otherwise it was edited since, and the edit wins.
                path.unlink() if remove else draft.replace(path)
                done.append(path)
            draft.unlink(missing_ok=True)
    with _reporting(journal, "remove it"):
        journal.unlink()
    return done


def _steps(journal: Path) -> list[tuple[Path, str | None, bool]]:
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored = json.loads(journal.read_bytes())
        if stored["format"] == _FORMAT:
            return [
                (Path(os.path.normpath(journal.parent / step["path"])), step["was"], step["remove"])
                for step in stored["steps"]
            ]
    raise WriteError(journal, "not a journal that this release can read; remove it and run `apply` again")


def _stage(path: Path, content: bytes | None, original: bytes | None) -> None:
    if _content(path) != original:
        raise WriteError(path, "is not as this run read it; no file was changed")
    if original is not None and not os.access(path, os.W_OK):
        raise WriteError(path, "is read-only; no file was changed")
    draft = _draft(path)
    draft.unlink(missing_ok=True)
    with draft.open("xb") as file:
        if original is not None:
            shutil.copymode(path, draft)
            with suppress(PermissionError, AttributeError):  # Only root may give a file away, and not on Windows.
                os.chown(draft, path.stat().st_uid, path.stat().st_gid)
        file.write(content or b"")
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _reporting(path: Path, consequence: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteError(path, f"cannot be written: {error.strerror}; {consequence}") from None


def _draft(path: Path) -> Path:
    return path.with_name(f".{path.name}.a2a-migrate-draft")


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _digest(content: bytes | None) -> str | None:
    return None if content is None else sha256(content).hexdigest()
