"""Rewrite a table a batch at a time, beside servers that may still be writing to it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, Select, bindparam, tuple_, update

from a2a_migrate.database.connection import writing
from a2a_migrate.database.layout import Store
from a2a_migrate.wire.run import Note

BATCH_ROWS = 1000
BATCH_BYTES = 4 * 2**20
FETCHED_AT_ONCE = 50


class Outcome(NamedTuple):
    """What becomes of a row. With neither new values nor a refusal, it is as it should be."""

    values: dict[str, Any] | None = None
    refusal: str | None = None
    notes: Sequence[Note] = ()


Batch = list[tuple[Row[Any], Outcome]]


@dataclass(frozen=True)
class Rewrite:
    store: Store
    # Selects what `decide` reads, starting with the store's key.
    query: Select[Any]
    decide: Callable[[Row[Any]], Outcome]
    # Written to every row that changes
    label: dict[str, str]

    def batches(self, connection: Connection, *, write: bool) -> Iterator[Batch]:
        """Each batch, once it is committed."""
        rest = self.query.order_by(*self.store.key)
        position = tuple_(*self.store.key)
        unread = rest
        while rows := _read(connection, unread):
            last = rows[-1][: len(self.store.key)]
            batch = [(row, self.decide(row)) for row in rows]
            if write and any(outcome.values for _, outcome in batch):
                batch = self._commit(connection, unread.where(position <= last), dict(batch))
            yield batch
            unread = rest.where(position > last)

    def _commit(self, connection: Connection, query: Select[Any], decided: dict[Row[Any], Outcome]) -> Batch:
        """Read the rows again under a lock, so that one which changed since it was translated is translated anew."""
        with writing(connection):
            rows = connection.execute(query.with_for_update(of=self.store.table))
            batch = [(row, decided.get(row) or self.decide(row)) for row in rows]
            self._write(connection, batch)
        return batch

    def _write(self, connection: Connection, batch: Batch) -> None:
        key = {f"key_{number}": column for number, column in enumerate(self.store.key)}
        changes = [values | dict(zip(key, row, strict=False)) for row, (values, _, _) in batch if values]
        if changes:
            statement = update(self.store.table).where(*(column == bindparam(name) for name, column in key.items()))
            connection.execute(statement.values(self.label), changes)


def _read(connection: Connection, query: Select[Any]) -> list[Row[Any]]:
    """The first rows of `query`; fewer when they are large, as tasks with inline files are."""
    rows, size = [], 0
    streamed = query.limit(BATCH_ROWS).execution_options(stream_results=True, max_row_buffer=FETCHED_AT_ONCE)
    with connection.execute(streamed) as result:
        for row in result:
            rows.append(row)
            size += sum(len(value) for value in row if isinstance(value, str | bytes))
            if size >= BATCH_BYTES:
                break
    connection.rollback()
    return rows
