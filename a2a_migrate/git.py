"""Asks git which files it tracks, and which hold work that it could not bring back."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from a2a_migrate.findings import Problem

_GIT = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false"]  # That setting can name a program to run.
_STATUS = [*_GIT, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames"]


def work_tree(path: Path) -> Path | None:
    """The top of the git work tree that holds `path`."""
    return next((folder for folder in (path, *path.parents) if os.path.exists(folder / ".git")), None)


def tracked_though_ignored(folder: Path) -> set[Path] | None:
    """Such files below `folder`, and the folders that hold them; None where git cannot tell."""
    command = [*_GIT, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]
    try:
        listed = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
    files = [folder / os.fsdecode(name) for name in listed.split(b"\0") if name]
    return {path for file in files for path in (file, *file.parents)}


def uncommitted(paths: Iterable[Path]) -> Iterator[Problem]:
    """A problem for each of `paths` that is modified, staged or untracked in its work tree."""
    trees = defaultdict(list)
    for path in paths:
        if path.exists() and (top := work_tree(path.parent)):
            trees[top].append(path)
    for top, files in trees.items():
        try:
            status = subprocess.run(_STATUS, cwd=top, capture_output=True, check=True).stdout
        except (OSError, subprocess.CalledProcessError) as error:
            reason = os.fsdecode(getattr(error, "stderr", b"")).partition("\n")[0] or str(error)
            yield Problem(top, f"git cannot tell whether it has uncommitted changes ({reason})")
            continue
        dirty = {top / os.fsdecode(entry[3:]) for entry in status.split(b"\0") if entry}
        yield from (Problem(path, "has uncommitted changes") for path in files if path in dirty)
