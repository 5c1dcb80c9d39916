"""Cards, fixtures and archives."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from a2a_migrate.tables import load_table
from a2a_migrate.traces.faults import faults, interfaces, is_old_interface
from a2a_migrate.traces.records import Record
from a2a_migrate.traces.shapes import Payload, payloads
from a2a_migrate.traces.strings import Hit

# A file with more payloads than this is stored data, not a fixture.
MOST_IN_A_FIXTURE = 20

_NOUNS = {"card": "agent card", "push-config": "push config", "request": "call", "response": "reply"}
_OLD_KIND = re.compile(r"kind\W{1,8}(?:text|file|data|task|message|status-update|artifact-update)\b")


def may_hold_payloads(text: str) -> bool:
    hints = load_table("rules/traces")["data_hints"]
    return any(all(word in text for word in words) for words in hints) or bool(_OLD_KIND.search(text))


@dataclass
class Survey:
    """The A2A content of one file: the first payloads in full, and a count of all."""

    old: list[tuple[Record, Payload]] = field(default_factory=list)
    count: int = 0
    faults: list[Hit] = field(default_factory=list)

    @property
    def is_large(self) -> bool:
        return self.count > MOST_IN_A_FIXTURE

    def add(self, records: Iterable[Record]) -> None:
        for record in records:
            for payload in payloads(record.value):
                if payload.is_old or any(map(is_old_interface, interfaces(payload.value))):
                    self.count += 1
                    self.old += [(record, payload)] * (not self.is_large)
                if len(self.faults) < MOST_IN_A_FIXTURE:
                    self.faults += _placed_faults(record, payload)


def _placed_faults(record: Record, payload: Payload) -> Iterator[Hit]:
    for rule, keys, message in faults(payload):
        yield Hit(rule, *record.span(payload.keys if payload.in_string else (*payload.keys, *keys)), message)


def payload_hit(record: Record, payload: Payload) -> Hit:
    rule = "card-file" if payload.type == "card" else "payload-file"
    if interfaces(payload.value):
        message = "this agent card offers a 0.3 interface"
    else:
        message = f"a 0.3 {_NOUNS.get(payload.type, payload.type)}{', as JSON inside a string' * payload.in_string}"
    return Hit(rule, *record.span(payload.keys), message)


def archive_hit(survey: Survey, at_least: bool = False) -> Hit:
    record, payload = survey.old[0]
    count = f"{'at least ' * at_least}{survey.count:,} payload{'s' * (survey.count != 1)}"
    message = f"{count} in the 0.3 form, from here on; `a2a-migrate convert --to 1.0` converts stored data"
    return Hit("payload-file", *record.span(payload.keys), message)
