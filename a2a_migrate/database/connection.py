"""From the URL that a server has to a connection, without ever repeating its password."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from os.path import isfile
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from a2a_migrate.wire import jsontext

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
SQLITE_LOCK_WAIT_SECONDS = 30
CONNECT_WAIT_SECONDS = "10"
# Options in a URL for asyncpg that psycopg knows by another name, or has no use for.
ASYNCPG_RENAMED = {"ssl": "sslmode", "database": "dbname"}
ASYNCPG_ONLY = ("async_fallback", "command_timeout", "prepared_statement_cache_size", "statement_cache_size", "timeout")


class DatabaseError(Exception):
    """The run cannot start or go on. The message is safe to print."""


def parse_url(text: str) -> URL:
    """The URL for a synchronous driver. The path of an existing file stands for a SQLite database."""
    if isfile(text):
        return URL.create("sqlite", database=text)
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        raise DatabaseError(
            "the database is neither an existing file nor a URL such as sqlite:///tasks.db or postgresql://user@host/name"
        ) from None
    backend = url.get_backend_name()
    if backend == "sqlite":
        return _sqlite_url(url)
    if backend not in ("postgresql", "postgres"):
        raise DatabaseError(f"only SQLite and PostgreSQL are supported, not {backend}")
    if _has_stray_at(text, url):
        raise DatabaseError("the URL has an @ in or after its password; write that one as %40")
    options = {ASYNCPG_RENAMED.get(name, name): value for name, value in url.query.items() if name not in ASYNCPG_ONLY}
    return url.set(drivername="postgresql+psycopg", query={"connect_timeout": CONNECT_WAIT_SECONDS, **options})


def _has_stray_at(text: str, url: URL) -> bool:
    """The rest of a password with a bare @ would be taken for the host, and be printed as that."""
    if url.password is None:
        return False
    after_user = text.partition("://")[2].partition(":")[2]
    return after_user.count("@") > 1 or "password=" in after_user.partition("@")[0]


def _sqlite_url(url: URL) -> URL:
    path = url.database or ":memory:"
    if "uri" in url.query:
        path = url2pathname(urlsplit(path).path)
    if path == ":memory:":
        raise DatabaseError("the URL names no file; write sqlite:///relative/tasks.db or sqlite:////absolute/tasks.db")
    if not isfile(path):
        raise DatabaseError(f"there is no database at {Path(path).absolute()}, and none was created")
    return URL.create("sqlite", database=path)


def name_of(url: URL) -> str:
    """What to call the database in a message. Options are left out, since they can hold passwords too."""
    if url.drivername == "sqlite":
        return str(url.database)
    return url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)


@contextmanager
def connect(url: URL) -> Iterator[Connection]:
    """A connection on which any fault of the database is raised as `DatabaseError`."""
    try:
        with _engine(url).connect() as connection:
            yield connection
    except DBAPIError as error:
        # Only the driver's first line: the others, and SQLAlchemy's own text, quote the rows.
        cause = str(error.orig).partition("\n")[0]
        raise DatabaseError(f"{name_of(url)}: {cause}") from None
    except ArgumentError:
        raise DatabaseError(f"{name_of(url)}: the host or port in the URL's options is not valid") from None


def _engine(url: URL) -> Engine:
    create = partial(create_engine, url, poolclass=NullPool, json_serializer=_ascii_json)
    if url.drivername == "sqlite":
        return create(creator=partial(_open_sqlite, Path(str(url.database))))
    return create(isolation_level="READ COMMITTED", client_encoding="utf8")


def _ascii_json(value: object) -> str:
    """Escaped as the SDK writes it, so that it fits a database of any encoding."""
    text = jsontext.text_of(value)
    return text if text.isascii() else _NOT_ASCII.sub(lambda match: json.dumps(match[0])[1:-1], text)


def _open_sqlite(path: Path) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?mode=rw"
    connection = sqlite3.connect(uri, uri=True, isolation_level=None, timeout=SQLITE_LOCK_WAIT_SECONDS)
    # Bytes that are not UTF-8 must fail their own row, not the reading of a whole batch.
    connection.text_factory = partial(str, encoding="utf-8", errors="surrogateescape")
    return connection


@contextmanager
def writing(connection: Connection) -> Iterator[None]:
    """A transaction. SQLite has no row locks, so there it holds the lock on the whole file from the start."""
    connection.rollback()
    with connection.begin():
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        yield
