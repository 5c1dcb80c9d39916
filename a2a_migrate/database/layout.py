"""The two tables of the SDK's stores: what they hold, how to find them, and what SDK 1.x adds to them."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    ColumnElement,
    Connection,
    DateTime,
    Index,
    LargeBinary,
    MetaData,
    Select,
    String,
    Table,
    Text,
    cast,
    inspect,
    null,
    select,
)
from sqlalchemy.schema import CreateColumn, CreateIndex, conv
from sqlalchemy.types import TypeEngine

from a2a_migrate.database.connection import DatabaseError, writing

OWNER_LENGTH = 255
JSON_COLUMNS = ("status", "artifacts", "history", "metadata")


@dataclass(frozen=True, eq=False)
class Layout:
    noun: str
    default_name: str
    option: str
    id_columns: tuple[str, ...]
    columns: dict[str, TypeEngine[Any]]
    added_columns: dict[str, TypeEngine[Any]]
    # Named as `a2a-db` names it, which then finds nothing left to add.
    index_name: str
    index_columns: tuple[str, ...]


TASKS = Layout(
    noun="task",
    default_name="tasks",
    option="--tasks-table",
    id_columns=("id",),
    columns={"id": String(), "context_id": String(), **dict.fromkeys(JSON_COLUMNS, JSON())},
    added_columns={"owner": String(OWNER_LENGTH), "last_updated": DateTime(), "protocol_version": String(16)},
    index_name="idx_{}_owner_last_updated",
    index_columns=("owner", "last_updated"),
)
PUSH_CONFIGS = Layout(
    noun="push config",
    default_name="push_notification_configs",
    option="--push-notification-configs-table",
    id_columns=("task_id", "config_id"),
    columns={"task_id": String(), "config_id": String(), "config_data": LargeBinary()},
    added_columns={"owner": String(OWNER_LENGTH), "protocol_version": String(16)},
    index_name="ix_{}_owner",
    index_columns=("owner",),
)


@dataclass(frozen=True)
class Store:
    """A table as it is in one database."""

    layout: Layout
    table: Table
    # The columns that tell rows apart, and give the order in which they are read.
    key: tuple[Column[Any], ...]

    @property
    def missing_columns(self) -> list[str]:
        return [name for name in self.layout.added_columns if name not in self.table.c]

    def raw(self, name: str) -> ColumnElement[Any]:
        """A column as text or bytes, so that a faulty value fails no query; NULL if it has yet to be added."""
        if name not in self.table.c:
            return null()
        column = self.table.c[name]
        return cast(column, LargeBinary if isinstance(column.type, LargeBinary) else Text)

    def select(self) -> Select[Any]:
        """The key, and then each of the layout's columns."""
        key = (column.label(None) for column in self.key)
        return select(*key, *(self.raw(name).label(name) for name in self.layout.columns | self.layout.added_columns))


def find_stores(connection: Connection, names: dict[Layout, str | None]) -> tuple[list[Store], list[str]]:
    """The tables to convert, under their default names where none is given, and notes on those left out."""
    found = inspect(connection).get_multi_columns()
    tables = {table: {column["name"] for column in columns} for (_, table), columns in found.items()}
    stores, notes = [], []
    for layout, given in names.items():
        name = layout.default_name if given is None else given
        alike = sorted(table for table, columns in tables.items() if columns >= layout.columns.keys())
        hints = [
            f"table {other} holds {layout.noun}s: name it with {layout.option}" for other in alike if other != name
        ]
        if name in alike:
            stores.append(_store(connection, layout, name))
        elif name in tables:
            lacking = ", ".join(column for column in layout.columns if column not in tables[name])
            raise DatabaseError("; ".join([f"table {name} is not the SDK's, since it lacks {lacking}", *hints]))
        elif given is not None:
            raise DatabaseError("; ".join([f"there is no table {name}", *hints]))
        notes += hints
    if not stores:
        raise DatabaseError("; ".join([f"there is no table {TASKS.default_name}", *notes]))
    return stores, notes


def _store(connection: Connection, layout: Layout, name: str) -> Store:
    inspector = inspect(connection)
    present = {column["name"] for column in inspector.get_columns(name)}
    # SQLite stores rows in the order of their rowid; any other order would read and write pages at random.
    key = ["rowid"] if connection.dialect.name == "sqlite" else inspector.get_pk_constraint(name)["constrained_columns"]
    if not key:
        raise DatabaseError(f"table {name} has no primary key, so its rows cannot be told apart")
    types = layout.columns | {column: type_ for column, type_ in layout.added_columns.items() if column in present}
    columns = [Column(column, types.get(column)) for column in dict.fromkeys([*key, *types])]
    table = Table(name, MetaData(), *columns)
    return Store(layout, table, tuple(table.c[column] for column in key))


def add_columns(connection: Connection, store: Store) -> Store:
    table = connection.dialect.identifier_preparer.format_table(store.table)
    if store.missing_columns:
        with writing(connection):
            for name in store.missing_columns:
                column = CreateColumn(Column(name, store.layout.added_columns[name])).compile(connection)
                connection.exec_driver_sql(f"ALTER TABLE {table} ADD COLUMN {column}")
    return _store(connection, store.layout, store.table.name)


def add_index(connection: Connection, store: Store) -> None:
    layout, table = store.layout, store.table
    if all(
        tuple(index["column_names"]) != layout.index_columns for index in inspect(connection).get_indexes(table.name)
    ):
        # `conv` shortens a name that is too long for the database.
        index = Index(conv(layout.index_name.format(table.name)), *table.c[layout.index_columns])
        with writing(connection):
            connection.execute(CreateIndex(index, if_not_exists=True))
