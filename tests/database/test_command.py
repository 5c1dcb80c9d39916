"""URLs, passwords, wrong calls and the question before writing."""

import os
import pty
import shutil
import subprocess
import sys

import pytest
from sqlalchemy import make_url
from typer.testing import CliRunner

from a2a_migrate.cli import app
from tests.database.rig import DOWN, UP, Database
from tests.database.samples import CONFIG, full_task, task


def run(*arguments, **options):
    return CliRunner().invoke(app, ["convert-db", *arguments], catch_exceptions=False, **options)


@pytest.mark.parametrize(
    "url",
    [
        "sqlite+aiosqlite:///./my tasks.db",
        "sqlite:///my tasks.db?check_same_thread=false",
        "sqlite+aiosqlite:///file:my tasks.db?mode=rwc&cache=shared&uri=true",
        "my tasks.db",
    ],
)
def test_spellings_of_a_sqlite_database(sqlite, tmp_path, monkeypatch, url):
    sqlite.save_with_v03(task("a"))
    monkeypatch.chdir(tmp_path)
    shutil.move(sqlite.name, "my tasks.db")

    assert "tasks: 1 converted" in run(url, *UP).stdout


@pytest.mark.parametrize(
    ("scheme", "options"),
    [
        ("postgres", ""),
        ("postgresql+psycopg2", "?sslmode=prefer"),
        ("postgresql+psycopg_async", "?options=-csearch_path%3Dpublic"),
        ("postgresql+asyncpg", "?ssl=prefer&prepared_statement_cache_size=0"),
    ],
)
def test_spellings_of_a_postgresql_url_in_the_environment(postgresql, scheme, options):
    postgresql.save_with_v03(task("a"))

    result = run(*UP, env={"DATABASE_URL": postgresql.url.replace("postgresql+asyncpg", scheme) + options})

    assert "tasks: 1 converted" in result.stdout
    assert "agent:***@127.0.0.1" in result.stderr
    assert "hunter2" not in result.output


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://agent:hunter2@127.0.0.1:{port}/postgres", "password authentication failed"),
        ("postgresql://agent@127.0.0.1:{port}/postgres?password=hunter2", "password authentication failed"),
        ("postgresql://agent:hunter2@127.0.0.1:{port}/postgres?colour=red", "invalid connection option"),
        ("postgresql://agent:hunter2@/postgres?host=127.0.0.1&port=five", "is not valid"),
        ("postgresql://agent:x@hunter2@127.0.0.1:{port}/postgres", "%40"),
        ("postgresql://agent@127.0.0.1:{port}/postgres?password=hunter2@127.0.0.1:{port}", "%40"),
        ("postgresql://agent:hunter2/postgres", "neither an existing file nor a URL"),
        ("host=127.0.0.1 password=hunter2", "neither an existing file nor a URL"),
        ("mysql+aiomysql://agent:hunter2@127.0.0.1:{port}/agent", "only SQLite and PostgreSQL"),
    ],
)
def test_a_faulty_url_is_explained_without_its_password(postgres_url, url, cause):
    result = run(url.format(port=postgres_url.port), *UP)

    assert result.exit_code == 2
    assert cause in result.stderr
    assert "hunter2" not in result.output


def test_a_missing_postgresql_database_is_named(postgres_url):
    result = run(postgres_url.set(database="absent").render_as_string(hide_password=False), *UP)

    assert result.exit_code == 2
    assert 'database "absent" does not exist' in result.stderr


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("sqlite+aiosqlite:///absent.db", "absent.db, and none was created"),
        ("sqlite:///file:absent.db?mode=rwc&uri=true", "absent.db, and none was created"),
        ("sqlite+aiosqlite://", "names no file"),
        ("sqlite:///:memory:", "names no file"),
        ("absent.db", "neither an existing file nor a URL"),
    ],
)
def test_no_database_is_created(tmp_path, monkeypatch, url, cause):
    monkeypatch.chdir(tmp_path)

    result = run(url, *UP)

    assert result.exit_code == 2
    assert cause in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("content", "cause"), [(b"", "there is no table tasks"), (b"text" * 99, "not a database")])
def test_a_file_that_holds_no_store_is_left_alone(tmp_path, content, cause):
    (path := tmp_path / "tasks.db").write_bytes(content)

    result = run(str(path), *UP)

    assert result.exit_code == 2
    assert cause in result.stderr
    assert path.read_bytes() == content


def test_another_programs_tasks_table_is_left_alone(database):
    database.sql("CREATE TABLE tasks (id INTEGER PRIMARY KEY, status TEXT)")
    database.sql("INSERT INTO tasks VALUES (1, 'open')")

    result = database.convert(*UP)

    assert result.exit_code == 2
    assert "table tasks is not the SDK's, since it lacks context_id" in result.stderr
    assert database.sql("SELECT * FROM tasks") == [(1, "open")]


@pytest.mark.parametrize("absent", ["tasks", "push_notification_configs"])
def test_either_store_may_be_alone(database, absent):
    database.save_with_v03(task("a"), configs=[("a", CONFIG)])
    database.sql(f"DROP TABLE {absent}")

    result = database.convert(*UP)

    assert result.exit_code == 0
    assert result.stdout.count(": 1 converted") == 1


def test_a_table_without_a_key_is_refused(postgresql):
    postgresql.save_with_v03(task("a"))
    postgresql.sql("CREATE TABLE copied AS SELECT * FROM tasks")

    assert "copied has no primary key" in postgresql.convert(*UP, "--tasks-table", "copied").stderr


def test_a_failed_write_quotes_no_row_and_undoes_its_batch(postgresql):
    postgresql.save_with_v03(task("a"), task("b", metadata={"token": "secret"}))
    postgresql.sql("ALTER TABLE tasks ADD owner TEXT CHECK (owner IS NULL OR id = 'a')")

    result = postgresql.convert(*UP)

    assert result.exit_code == 2
    assert "violates check constraint" in result.stderr
    assert "secret" not in result.output
    assert postgresql.sql("SELECT DISTINCT protocol_version FROM tasks") == [(None,)]


def test_a_database_that_is_not_in_utf8(postgresql, old_store):
    with postgresql.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql("CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
    latin = Database(make_url(postgresql.url).set(database="latin"), old_store)
    latin.save_with_v03(full_task("a"))

    assert latin.convert(*UP).exit_code == 0

    with latin.served() as call:
        assert "Fähre 🚢" in call("GetTask", id="a")["result"]["artifacts"][0]["parts"][0]["text"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((*UP, "--owner-from", "$.id"), "not both"),
        ((*UP, "--merge-owners"), "--merge-owners with --to 0.3"),
        ((*DOWN, "--owner", "ann"), "go with --to 1.0"),
        (("--to", "1.0", "--owner-from", "$.["), "is not a JSONPath"),
        (("--to", "1.0", "--owner", "x" * 256), "at most 255 characters"),
        ((*UP, "--encryption-key", "hunter2"), "not a Fernet key"),
        ((*UP, "--push-notification-configs-table", "hooks"), "there is no table hooks"),
    ],
)
def test_a_wrong_call_changes_nothing(sqlite, arguments, cause):
    sqlite.save_with_v03(task("a"))
    before = sqlite.rows()

    result = sqlite.convert(*arguments)

    assert result.exit_code == 2
    assert cause in result.stderr
    assert "hunter2" not in result.output
    assert sqlite.rows() == before


def test_without_the_extra_it_says_how_to_get_it(sqlite, monkeypatch):
    monkeypatch.setitem(sys.modules, "sqlalchemy", None)

    result = sqlite.convert(*UP)

    assert result.exit_code == 2
    assert "pip install 'a2a-migrate[db]'" in result.stderr


@pytest.mark.parametrize(
    ("options", "answer", "status"), [((), b"\n", 2), ((), b"\x04", 2), ((), b"y\n", 0), (("--yes",), b"n\n", 0)]
)
def test_at_a_terminal_it_asks_before_writing(sqlite, options, answer, status):
    sqlite.save_with_v03(task("a"))
    before = sqlite.rows()
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)

    result = subprocess.run(sqlite.command(*UP, *options), stdin=terminal, capture_output=True, text=True)

    os.close(keyboard)
    os.close(terminal)
    assert result.returncode == status
    assert "Back up the database and stop servers on SDK 0.3 first" in result.stderr
    assert (sqlite.rows() == before) is (status == 2)
