"""Lists the files below the paths that a user names."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from a2a_migrate.findings import Problem
from a2a_migrate.git import tracked_though_ignored, work_tree

_NOT_THE_PROJECT = frozenset(
    {".git", ".hg", ".svn", ".eggs", ".nox", ".tox", ".venv", "node_modules", "site-packages", "__pypackages__"}
    | {"__pycache__", ".ipynb_checkpoints", ".mypy_cache", ".pytest_cache", ".ruff_cache"}
)
_ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})


class Patterns:
    """Patterns in the syntax of `.gitignore`, relative to a folder."""

    def __init__(self, folder: Path, lines: Iterable[str]) -> None:
        from pathspec import GitIgnoreSpec  # Slow to import, and many runs have no patterns.

        self._prefix = os.path.join(folder, "")
        patterns = list(GitIgnoreSpec([]).patterns)
        for line in lines:
            with suppress(ValueError):  # Git passes over a malformed pattern too.
                patterns += GitIgnoreSpec.from_lines([line]).patterns
        self._spec = GitIgnoreSpec(patterns)

    def covers(self, path: str | Path, *, is_folder: bool) -> bool | None:
        """Whether the patterns leave out `path` or take it back in; None if they say nothing of it."""
        name = os.fspath(path)
        if not name.startswith(self._prefix):
            return None
        return self._spec.check_file(name.removeprefix(self._prefix) + "/" * is_folder).include


@dataclass
class Listing:
    files: list[Path] = field(default_factory=list)  # Absolute, each once, in a stable order.
    problems: list[Problem] = field(default_factory=list)
    links_out: list[Path] = field(default_factory=list)  # Symbolic links that leave the named paths; not followed.


def walk(paths: Iterable[Path], exclude: Sequence[Patterns] = ()) -> Listing:
    """List the named files, and the files in the named folders that are the project's own.

    A folder walk honours `.gitignore` and `exclude`, skips environments and caches, and follows no symbolic link.
    """
    listing = Listing()
    roots = [Path(os.path.realpath(path)) for path in paths]
    for root in roots:
        if os.path.isdir(root):
            listing.files += _files_below(root, exclude, listing)
        elif os.path.isfile(root):
            listing.files.append(root)
        else:
            reason = "not a regular file" if os.path.lexists(root) else "no such file or folder"
            listing.problems.append(Problem(root, reason))
    listing.files = list(dict.fromkeys(listing.files))
    listing.links_out = [link for link in listing.links_out if _leaves(link, roots)]
    return listing


def _leaves(link: Path, roots: list[Path]) -> bool:
    target = Path(os.path.realpath(link))
    return os.path.exists(target) and not any(target.is_relative_to(root) for root in roots)


def _files_below(root: Path, exclude: Sequence[Patterns], listing: Listing) -> Iterator[Path]:
    exclude = [patterns for patterns in exclude if not patterns.covers(root, is_folder=True)]
    pending = [(root, _inherited_ignores(root))]
    tracked = cache(lambda: tracked_though_ignored(root))
    while pending:
        folder, ignores = pending.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(folder)}
        except OSError as error:
            listing.problems.append(Problem(folder, f"cannot be read: {error.strerror}"))
            continue
        if folder != root and not _ENVIRONMENT_MARKERS.isdisjoint(entries):
            continue
        if ".gitignore" in entries:
            ignores = _ignore_file(folder, ".gitignore") + ignores
        for name, entry in sorted(entries.items()):
            is_folder = entry.is_dir(follow_symlinks=False)
            if name in _NOT_THE_PROJECT or _covered(entry.path, is_folder, exclude):
                continue
            is_ignored = _covered(entry.path, is_folder, ignores)
            if is_ignored and not _is_source(folder / name, tracked()):
                continue
            if is_folder and is_ignored and tracked() is not None:
                pending.append((folder / name, [Patterns(folder / name, ["*"])]))
            elif is_folder:
                pending.append((folder / name, [] if is_ignored else ignores))
            elif entry.is_symlink():
                listing.links_out.append(folder / name)
            elif entry.is_file():
                yield folder / name


def _is_source(ignored: Path, tracked: set[Path] | None) -> bool:
    """The usual patterns, such as `parts/` and `lib/`, also match real code: git tracks it, or it is a subpackage."""
    if tracked is not None:
        return ignored in tracked
    return all(os.path.exists(folder / "__init__.py") for folder in (ignored, ignored.parent))


def _covered(path: str | Path, is_folder: bool, nearest_first: Sequence[Patterns]) -> bool:
    for patterns in nearest_first:
        if (verdict := patterns.covers(path, is_folder=is_folder)) is not None:
            return verdict
    return False


def _ignore_file(folder: Path, name: str) -> list[Patterns]:
    try:
        return [Patterns(folder, (folder / name).read_text("utf-8-sig", "replace").splitlines())]
    except OSError:
        return []


def _inherited_ignores(root: Path) -> list[Patterns]:
    """The ignore files above `root`, unless they cover it: a path that is named is read."""
    top = work_tree(root) or Path.cwd()
    folders = [folder for folder in root.parents if folder.is_relative_to(top)]
    ignores = [patterns for folder in folders for patterns in _ignore_file(folder, ".gitignore")]
    ignores += _ignore_file(top, ".git/info/exclude")
    return [] if _covered(root, True, ignores) else ignores
