"""Asks git which files hold work that it could not bring back."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from a2a_migrate.findings import Problem
from a2a_migrate.project.walk import work_tree

_STATUS = ["git", "--no-optional-locks", "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames"]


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
