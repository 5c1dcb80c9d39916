"""The owner of a row decides who can read and list it, so it is kept or stated, and never guessed."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, func, select, union

from a2a_migrate.archives.selection import compile_path, payloads
from a2a_migrate.archives.settings import ArchiveError
from a2a_migrate.database.connection import DatabaseError
from a2a_migrate.database.layout import OWNER_LENGTH, Store
from a2a_migrate.wire.faults import Json, TranslationError

# What `a2a-db` writes. No caller has this name.
PLACEHOLDER = "legacy_v03_no_user_info"
_UNFIT = f"an owner has at most {OWNER_LENGTH} characters, and none of them is NUL"


def is_real(owner: str | None) -> bool:
    return owner not in (None, PLACEHOLDER)


def _fits(owner: str) -> bool:
    return len(owner) <= OWNER_LENGTH and "\0" not in owner


@dataclass(frozen=True)
class NamedOwner:
    name: str

    def __post_init__(self) -> None:
        if not _fits(self.name):
            raise DatabaseError(_UNFIT)

    def of(self, task: Json | None) -> str:
        return self.name


@dataclass(frozen=True)
class OwnerInTask:
    path: str

    def __post_init__(self) -> None:
        try:
            compile_path(self.path)
        except ArchiveError as error:
            raise DatabaseError(str(error)) from None

    def of(self, task: Json | None) -> str:
        if task is None:
            raise TranslationError("has no task to take an owner from; a later run with --owner can name one")
        names = {self._name(value) for _, value in payloads(task, self.path)}
        if not names:
            raise TranslationError("names no owner; a later run with --owner can name one", self.path)
        if len(names) > 1:
            raise TranslationError(f"names {len(names)} different owners", self.path)
        return names.pop()

    def _name(self, value: Any) -> str:
        if type(value) not in (str, int):
            raise TranslationError("is not a string or an integer, so it names no owner", self.path)
        if value == "":
            raise TranslationError("is empty, which would show the task to every unauthenticated caller", self.path)
        if not _fits(str(value)):
            raise TranslationError(_UNFIT, self.path)
        return str(value)


Owner = NamedOwner | OwnerInTask


def choose_owner(name: str | None, path: str | None) -> Owner | None:
    if path is not None:
        return OwnerInTask(path)
    return None if name is None else NamedOwner(name)


def check_one_owner(connection: Connection, stores: list[Store]) -> None:
    """Rows that never had an owner do not count: SDK 0.3 showed them to everyone before."""
    columns = [store.table.c.owner for store in stores if "owner" in store.table.c]
    if not columns:
        return
    owners = union(*(select(column).where(column != PLACEHOLDER).distinct() for column in columns))
    count = connection.execute(select(func.count()).select_from(owners.subquery())).scalar_one()
    if count > 1:
        raise DatabaseError(
            f"the rows belong to {count:,} owners, and SDK 0.3 lets any caller read any task whose id it knows; "
            "pass --merge-owners if that is acceptable"
        )
