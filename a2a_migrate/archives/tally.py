"""What became of the records."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from a2a_migrate.wire.run import Note
from a2a_migrate.wording import counted


class Refusal(NamedTuple):
    line: int
    path: str
    reason: str


class Sample(NamedTuple):
    line: int
    path: str
    before: bytes
    after: bytes


@dataclass
class Tally:
    converted: int = 0
    current: int = 0
    carried: int = 0  # Converted records in which some value is carried
    refused: int = 0
    notes: Counter[str] = field(default_factory=Counter)
    # These two are passed on batch by batch and are never added up, so that memory stays flat.
    refusals: list[Refusal] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    # The method of each JSON-RPC request by its id, and whether a response went without one.
    calls: dict[bytes, str] = field(default_factory=dict)
    unanswered: bool = False

    def add(self, other: "Tally") -> None:
        self.converted += other.converted
        self.current += other.current
        self.carried += other.carried
        self.refused += other.refused
        self.notes.update(other.notes)

    def count_notes(self, notes: list[Note]) -> None:
        """Take in the notes of one record."""
        self.carried += any(note.action == "carried" for note in notes)
        self.notes.update({note.summary for note in notes})

    def summary(self, dry_run: bool) -> str:
        """A line for each kind of note, then the counts."""
        notes = [f"note: {note}, in {counted(count, 'record')}" for note, count in self.notes.most_common()]
        counts = [
            f"{self.converted:,} {'would be converted' if dry_run else 'converted'}",
            f"{self.current:,} already current",
            f"{self.carried:,} with carried values",
            f"{self.refused:,} refused",
        ]
        return "\n".join([*notes, ", ".join(counts)])

    @property
    def records(self) -> int:
        return self.converted + self.current + self.refused
