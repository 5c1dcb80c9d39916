"""Takes stock of the A2A payloads in a card, a fixture or an archive."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import IO, Any

from a2a_migrate.document import Unreadable, split_lines
from a2a_migrate.tables import load_table
from a2a_migrate.traces.faults import faults
from a2a_migrate.traces.json_spans import Span, members, value_at
from a2a_migrate.traces.shapes import Keys, Payload, payloads
from a2a_migrate.traces.strings import Hit

_MOST_IN_A_FIXTURE = 20  # A file with more payloads is stored data.
_NOUNS = {"card": "agent card", "push-config": "push config", "request": "call", "response": "reply"}
_CONTENT = re.compile(r"\S")


def may_hold_payloads(text: str) -> bool:
    return any(all(re.search(pattern, text) for pattern in hint) for hint in load_table("rules/traces")["data_hints"])


@dataclass
class Survey:
    """The first payloads of a file in full, and a count of all. Hits are offsets in `text`, the head of that file."""

    text: str
    old: list[tuple[Payload, Hit]] = field(default_factory=list)
    count: int = 0
    faults: list[Hit] = field(default_factory=list)

    @property
    def is_large(self) -> bool:
        return self.count > _MOST_IN_A_FIXTURE

    def read_json(self) -> None:
        """`text` is all there is: one value, or several in a row."""
        offset = 0
        try:
            while _CONTENT.search(self.text, offset):
                whole = value_at(self.text, offset)
                self._add(whole.value, partial(self._json_span, whole))
                offset = whole.end
        except json.JSONDecodeError as error:
            raise Unreadable(f"line {error.lineno}: not valid JSON: {error.msg}") from None
        except (RecursionError, ValueError):
            raise Unreadable("its JSON is nested too deeply, or holds too long a number") from None

    def read_stream(self, file: IO[bytes], name: str) -> None:
        from a2a_migrate.traces.streamed import visit_records  # Slow to import, and most runs meet no such data.

        visit_records(file, name, lambda value, line: self._add(value, lambda keys: self._line_span(line(keys))))

    def _json_span(self, found: Span, keys: Keys) -> tuple[int, int]:
        for key in keys:
            if isinstance(found.value, dict | list):
                found = next((span for name, span in members(self.text, found) if name == key), found)
        return found.start, found.end

    def _line_span(self, number: int) -> tuple[int, int]:
        *above, line = split_lines(self.text)[:number]
        start = sum(map(len, above))
        return start + len(line) - len(line.lstrip()), start + len(line.rstrip())

    def _add(self, record: Any, span: Callable[[Keys], tuple[int, int]]) -> None:
        for payload in payloads(record):
            self.count += payload.is_old
            if payload.is_old and not self.is_large:
                rule = "card-file" if payload.type == "card" else "payload-file"
                message = f"a 0.3 {_NOUNS.get(payload.type, payload.type)}{' inside a string' * payload.in_string}"
                self.old.append((payload, Hit(rule, *span(payload.keys), message)))
            for rule, keys, message in faults(payload) if len(self.faults) < _MOST_IN_A_FIXTURE else ():
                self.faults.append(Hit(rule, *span((*payload.keys, *keys * (not payload.in_string))), message))

    def as_archive(self) -> Hit:
        _, first = self.old[0]
        count = f"{self.count:,} payload{'s' * (self.count != 1)}"
        message = f"{count} in the 0.3 form, from here on; `a2a-migrate convert --to 1.0` converts stored data"
        return Hit("archive-file", first.start, first.end, message)
