"""What every checker hands back, whatever kind of file it reads."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from a2a_migrate.catalog import Level


@dataclass(frozen=True, order=True)
class Finding:
    """Lines and columns count from 1, columns in characters; the end is exclusive."""

    path: Path
    line: int
    column: int
    code: str
    name: str
    level: Level
    message: str
    end_line: int
    end_column: int


@dataclass(frozen=True, order=True)
class Problem:
    """A file that could not be processed, and was left whole."""

    path: Path
    message: str


@dataclass(frozen=True)
class Options:
    rewrite: bool = False
    v1_only: bool = False
    wanted: Callable[[Finding], bool] = lambda finding: True


@dataclass
class Outcome:
    findings: list[Finding] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    changes: dict[Path, bytes | None] = field(default_factory=dict)  # New content; None removes the file.
    notices: list[str] = field(default_factory=list)  # Sentences for the summary.
    imports: set[str] = field(default_factory=set)  # Top-level packages that the migrated SDK code imports.
