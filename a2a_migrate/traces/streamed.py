"""Reads and converts data with the machinery of `convert`: YAML, JSON Lines, event streams, and any size of file."""

import io
import json
from collections.abc import Callable, Iterable
from typing import IO, Any

from a2a_migrate.archives.records import Records
from a2a_migrate.archives.settings import ArchiveError, Settings
from a2a_migrate.archives.streams import Source
from a2a_migrate.archives.tally import Tally
from a2a_migrate.document import Document, Unreadable
from a2a_migrate.traces.shapes import Keys, payloads
from a2a_migrate.wire.faults import Json

# Takes a record, and a function from the keys of one of its members to that member's line.
Visit = Callable[[Any, Callable[[Keys], int]], None]


class _Visited(Records):
    def __init__(self, visit: Visit) -> None:
        super().__init__(Settings("1.0"))
        self._visit = visit

    def convert_plain_task(self, text: bytes) -> None:
        return None

    def convert(self, payload: Any, keys: Keys = ()) -> None:
        self._visit(payload, lambda inner: self._line_near((*keys, *inner)))

    def _line_near(self, keys: Keys) -> int:
        try:
            return self.line(keys)
        except LookupError:  # The member has its other spelling.
            return self._line_near(keys[:-1])


class _OnlyOld(Records):
    """A path picks the same place in every document of a file, and not all of those are payloads."""

    def convert(self, payload: Any, keys: Keys = ()) -> Json | None:
        is_old = any(found.is_old and not found.keys for found in payloads(payload))
        return super().convert(payload, keys) if is_old else None


def _run(file: IO[bytes], name: str, records: Records) -> Iterable[bytes]:
    try:
        source = Source(file, name)
        for batch in source.cut(records.settings):
            yield source.encode(batch.convert(batch, records))
    except ArchiveError as error:
        raise Unreadable(str(error).partition("; --")[0]) from None  # Its hints name options of `convert`.


def visit_records(file: IO[bytes], name: str, visit: Visit) -> None:
    """Raises Unreadable for a faulty file, and after the last record if some record was faulty."""
    records = _Visited(visit)
    for _ in _run(file, name, records):
        del records.tally.refusals[1:]
    for refusal in records.tally.refusals:
        raise Unreadable(f"line {refusal.line}: the record {refusal.reason}")


def converted(document: Document, places: Iterable[Keys]) -> tuple[bytes, list[str]]:
    """The file with the 0.3 payloads at `places` in 1.0, and the translator's notes. Raises Unreadable."""
    content, tally = document.data, Tally()
    for keys in dict.fromkeys(places):
        path = "$" + "".join(f"[{json.dumps(key, ensure_ascii=False)}]" for key in keys)
        records = _OnlyOld(Settings("1.0", at=path))
        content = b"".join(_run(io.BytesIO(content), document.path.name, records))
        for refusal in records.tally.refusals:
            raise Unreadable(f"{refusal.path} {refusal.reason}")
        tally.add(records.tally)
    return content, list(tally.notes)
