"""What became of the records."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple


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
    calls: dict[Any, str] = field(default_factory=dict)
    unanswered: bool = False

    def add(self, other: "Tally") -> None:
        self.converted += other.converted
        self.current += other.current
        self.carried += other.carried
        self.refused += other.refused
        self.notes.update(other.notes)

    @property
    def records(self) -> int:
        return self.converted + self.current + self.refused
