"""What a conversion is asked to do, and the error of a file that it cannot read or write."""

from typing import NamedTuple

from a2a_migrate.wire.run import Options, Version
from a2a_migrate.wire.shapes import PayloadType

MIB = 2**20
BATCH = MIB  # Bytes that a worker converts at a time


class Settings(NamedTuple):
    to: Version
    options: Options = Options(guard_cards=True)
    type: PayloadType | None = None
    method: str | None = None
    at: str | None = None
    verify: bool = False
    samples: int = 0  # How many changed records to keep, before and after, for a preview
    max_record: int = 64 * MIB

    @property
    def takes_shortcut(self) -> bool:
        """Whether a plain task only has to be respelled."""
        special = self.at or self.verify or self.options.source or self.options.dialect == "rest"
        return not special and self.type in (None, "task")


class ArchiveError(Exception):
    """A whole file cannot be converted. The message has the place and the cause; the caller knows the name."""


def too_large(line: int, limit: int) -> ArchiveError:
    return ArchiveError(f"line {line}: a record is larger than {limit // MIB} MiB; --max-record raises the limit")
