"""What a run is asked to do: its arguments, on top of `[tool.a2a-migrate]`."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from a2a_migrate.project.selection import UsageError, selectors
from a2a_migrate.walk import Patterns

_KEYS = ("exclude", "ignore", "select")


@dataclass(frozen=True)
class Settings:
    paths: tuple[Path, ...]  # Absolute, with symbolic links resolved.
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    exclude: tuple[Patterns, ...] = ()
    partial: bool = False  # The command line narrows the rules, so the project will not be ready for the new SDK.

    @property
    def folder(self) -> Path:
        """The deepest folder that holds every path."""
        common = Path(os.path.commonpath(self.paths))
        return common if os.path.isdir(common) else common.parent


def load_settings(
    paths: Sequence[Path], select: Sequence[str] = (), ignore: Sequence[str] = (), exclude: Sequence[str] = ()
) -> Settings:
    """`select` takes the place of the stored list; `ignore` and `exclude` add to theirs."""
    roots = tuple(Path(os.path.realpath(path)) for path in paths or [Path()])
    folder, stored = _stored(Settings(roots).folder)
    excluded = [(folder, stored.get("exclude")), (Path.cwd(), exclude)]
    return Settings(
        roots,
        selectors(select or stored.get("select", [])),
        selectors([*ignore, *stored.get("ignore", [])]),
        tuple(Patterns(base, patterns) for base, patterns in excluded if patterns),
        partial=bool(select or ignore),
    )


def _stored(start: Path) -> tuple[Path, dict[str, list[str]]]:
    """The nearest `[tool.a2a-migrate]` table at or above `start`, within its repository."""
    for folder in (start, *start.parents):
        if (table := _table(folder / "pyproject.toml")) is not None:
            return folder, table
        if os.path.exists(folder / ".git"):
            break
    return start, {}


def _table(path: Path) -> dict[str, list[str]] | None:
    try:
        text = path.read_text("utf-8-sig", "replace")
    except OSError:
        return None
    if "a2a-migrate" not in text:
        return None
    import tomlkit  # Slow to import, and most projects store no settings.

    try:
        table = tomlkit.parse(text).unwrap().get("tool", {}).get("a2a-migrate")
    except tomlkit.exceptions.TOMLKitError as error:
        raise UsageError(f"{path}: not valid TOML: {error}") from None
    if table is None:
        return None
    if not isinstance(table, dict):
        raise UsageError(f"{path}: tool.a2a-migrate must be a table")
    for key, value in table.items():
        if key not in _KEYS:
            raise UsageError(f"{path}: [tool.a2a-migrate] has no setting `{key}`; it takes {', '.join(_KEYS)}")
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise UsageError(f"{path}: `{key}` in [tool.a2a-migrate] must be a list of strings")
    return table
