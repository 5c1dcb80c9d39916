"""One run over the tables of a database."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, null, select

from a2a_migrate.archives.tally import Tally
from a2a_migrate.database.batches import Batch, Rewrite
from a2a_migrate.database.layout import TASKS, Store, add_columns, add_index
from a2a_migrate.database.owners import OwnerInTask
from a2a_migrate.database.rows import Target, outcome_of, rewrite_push_config, rewrite_task


@dataclass
class TableResult:
    name: str
    tally: Tally = field(default_factory=Tally)
    # Rows that a server wrote in the other version after the run had passed their place
    missed: int = 0


@dataclass(frozen=True)
class Conversion:
    connection: Connection
    target: Target
    dry_run: bool
    on_rows: Callable[[int], None]
    on_refusal: Callable[[str], None]

    def run(self, stores: list[Store]) -> list[TableResult]:
        """Tasks come first in `stores`, since push configs take their owners."""
        extend = self.target.to == "1.0" and not self.dry_run
        if extend:
            stores = [add_columns(self.connection, store) for store in stores]
        tasks = next((store for store in stores if store.layout is TASKS), None)
        results = [self._convert(store, tasks) for store in stores]
        if extend:
            # Last, because building an index is quicker than keeping it up to date.
            for store in stores:
                add_index(self.connection, store)
        return results

    def _convert(self, store: Store, tasks: Store | None) -> TableResult:
        result, left_unlabelled = TableResult(store.table.name), 0
        for batch in self._rewrite(store, tasks).batches(self.connection, write=not self.dry_run):
            self._count(store, batch, result.tally)
            left_unlabelled += sum(
                not self.target.is_label(row.protocol_version) for row, outcome in batch if outcome.refusal
            )
        if not self.dry_run:
            unlabelled = func.coalesce(store.raw("protocol_version"), "0.3") != self.target.to
            result.missed = max(count_rows(self.connection, store, unlabelled) - left_unlabelled, 0)
        return result

    def _rewrite(self, store: Store, tasks: Store | None) -> Rewrite:
        if store is tasks:
            query, rewrite = store.select(), rewrite_task
        else:
            query, rewrite = self._configs_with_tasks(store, tasks), rewrite_push_config
        label: dict[str, str] = {"protocol_version": self.target.to} if "protocol_version" in store.table.c else {}
        return Rewrite(store, query, partial(outcome_of, rewrite, self.target), label)

    def _configs_with_tasks(self, configs: Store, tasks: Store | None) -> Select[Any]:
        """Each push config, with as much of its task as finding its owner takes."""
        if tasks is None:
            return configs.select().add_columns(null().label("task_owner"), null().label("id"))
        needed = TASKS.columns if isinstance(self.target.owner, OwnerInTask) else ()
        columns = [tasks.raw("owner").label("task_owner"), *(tasks.raw(name).label(name) for name in needed)]
        joined = configs.table.outerjoin(tasks.table, configs.table.c.task_id == tasks.table.c.id)
        return configs.select().add_columns(*columns).select_from(joined)

    def _count(self, store: Store, batch: Batch, tally: Tally) -> None:
        for row, (values, refusal, notes) in batch:
            if refusal:
                tally.refused += 1
                ids = "/".join(str(getattr(row, name)) for name in store.layout.id_columns)
                self.on_refusal(f"{store.layout.noun} {ids}: refused: {refusal}")
            elif values:
                tally.converted += 1
                if notes:
                    tally.count_notes(list(notes))
            else:
                tally.current += 1
        self.on_rows(len(batch))


def count_rows(connection: Connection, store: Store, *conditions: ColumnElement[bool]) -> int:
    return connection.execute(select(func.count()).select_from(store.table).where(*conditions)).scalar_one()
