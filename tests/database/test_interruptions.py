"""Runs that are killed, and servers that write during a run."""

import signal
import subprocess
import sys

import pytest
from sqlalchemy.exc import OperationalError

from a2a_migrate.database import batches, conversion
from tests.database.rig import DOWN, UP, listed
from tests.database.samples import CONFIG, full_task, task

# The command, which sends itself a signal when the second batch is written and not yet committed.
SIGNALLED_RUN = """
import os, signal, sys
from sqlalchemy import Engine, event
from a2a_migrate.cli import main

number, updates = int(sys.argv.pop(1)), []
signal.signal(signal.SIGINT, signal.default_int_handler)

@event.listens_for(Engine, "after_cursor_execute")
def stop(connection, cursor, statement, *rest):
    updates.append(statement.startswith("UPDATE"))
    if sum(updates) == 2:
        os.kill(os.getpid(), number)

main()
"""


def before_translating(monkeypatch, task_id, action):
    """Do something once, between the reading of a task and the writing of its batch."""
    rewrite_task, pending = conversion.rewrite_task, [action]

    def rewrite(target, row):
        if row.id == task_id and pending:
            pending.pop()()
        return rewrite_task(target, row)

    monkeypatch.setattr(conversion, "rewrite_task", rewrite)


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)])
def test_a_killed_run_leaves_whole_rows_and_resumes(database, sent, status):
    database.save_with_v03(full_task("first", timestamp="2026-03-04T05:06:07Z"))
    original = database.load_with_v03("first")["first"]["task"]
    database.multiply(2500)
    ids = database.sql("SELECT id FROM tasks ORDER BY id")
    command = [sys.executable, "-c", SIGNALLED_RUN, str(int(sent)), "convert-db", database.url, *UP, "--yes"]

    killed = subprocess.run(command, capture_output=True, text=True)

    assert killed.returncode == status
    assert "Traceback" not in killed.stderr
    halfway = [str(row[1:]) for row in database.rows()]
    assert sorted(map(halfway.count, set(halfway))) == [1000, 1500]

    assert "tasks: 1,500 converted, 1,000 already current" in database.convert(*UP).stdout
    assert len({str(row[1:]) for row in database.rows()}) == 1
    with database.served() as call:
        assert call("ListTasks", status="TASK_STATE_COMPLETED")["result"]["totalSize"] == 2500

    database.convert(*DOWN)
    assert database.sql("SELECT id FROM tasks ORDER BY id") == ids
    assert len({str(row[1:]) for row in database.rows()}) == 1
    assert database.load_with_v03("first")["first"]["task"] == original


def test_what_a_0_3_server_wrote_meanwhile_is_not_overwritten(database, monkeypatch):
    database.save_with_v03(task("a", "working"), task("b", "working"), task("c"))

    def serve():
        database.save_with_v03(task("a", "canceled"))
        database.sql("DELETE FROM tasks WHERE id = 'b'")

    before_translating(monkeypatch, "c", serve)

    assert database.convert(*UP).exit_code == 0
    with database.served() as call:
        assert listed(call) == ["c", "a"]
        assert listed(call, status="TASK_STATE_CANCELED") == ["a"]


def test_what_a_1x_server_wrote_meanwhile_is_not_overwritten(database, monkeypatch):
    database.save_with_v03(task("a", "input-required"))
    database.convert("--to", "1.0", "--owner", "ann")
    database.convert(*DOWN)
    with database.served() as call:
        before_translating(monkeypatch, "a", lambda: call("CancelTask", user="ann", id="a"))

        assert "tasks: 0 converted, 1 already current" in database.convert(*UP).stdout
        assert listed(call, user="ann", status="TASK_STATE_CANCELED") == ["a"]


def test_no_server_can_write_between_the_last_look_and_the_commit(database, monkeypatch):
    database.save_with_v03(task("a"))
    write, attempts = batches.Rewrite._write, []
    impatient = {"sqlite": "PRAGMA busy_timeout = 0", "postgresql": "SET lock_timeout = 1"}[database.backend]

    def write_after_a_server_has_tried(*arguments):
        with database.engine.connect() as server, pytest.raises(OperationalError, match="lock") as attempt:
            server.exec_driver_sql(impatient)
            server.exec_driver_sql("UPDATE tasks SET context_id = 'changed'")
        attempts.append(attempt)
        write(*arguments)

    monkeypatch.setattr(batches.Rewrite, "_write", write_after_a_server_has_tried)

    assert database.convert(*UP).exit_code == 0
    assert len(attempts) == 1


def test_a_row_added_behind_the_run_is_reported(postgresql, monkeypatch):
    postgresql.save_with_v03(task("b"), task("c"))
    monkeypatch.setattr(batches, "BATCH_ROWS", 1)
    before_translating(monkeypatch, "c", lambda: postgresql.save_with_v03(task("a")))

    result = postgresql.convert(*UP)

    assert result.exit_code == 1
    assert "a server wrote 1 row meanwhile" in result.stderr
    assert postgresql.convert(*UP).exit_code == 0


def test_large_rows_make_small_batches_that_miss_nothing(database, monkeypatch):
    configs = [(task_id, CONFIG | {"id": config_id}) for task_id in "ba" for config_id in "yx"]
    database.save_with_v03(*map(full_task, "bac"), configs=configs)
    write, sizes = batches.Rewrite._write, []
    monkeypatch.setattr(batches, "BATCH_BYTES", 100)
    monkeypatch.setattr(batches.Rewrite, "_write", lambda *given: (sizes.append(len(given[-1])), write(*given)))

    assert database.convert(*UP).exit_code == 0

    assert sizes == [1] * 7
    assert [row[-1] for row in database.rows()] == ["1.0"] * 7
