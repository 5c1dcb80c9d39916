"""Rows that the real 0.3.26 store wrote, under the real 1.4.1 server, and back."""

import pytest
from sqlalchemy import inspect

from tests.database.rig import DOWN, UP, listed
from tests.database.samples import CONFIG, KEY, full_task, message, task

REPLY = {"messageId": "reply", "taskId": "waiting", "role": "ROLE_USER", "parts": [{"text": "Friday"}]}
V1_CONFIG = CONFIG | {"taskId": "done", "authentication": {"scheme": "Bearer", "credentials": "secret-credentials"}}
TASKS = [
    full_task("done", metadata={"attempts": 3}),
    task("waiting", "input-required", "2026-03-05T09:00:00+02:00", history=[message("One seat")]),
    task("zoneless", "failed", "2026-03-06 10:00:00", contextId="other"),
    task("timeless", "unknown", None),
]


def indexes(database):
    inspector = inspect(database.engine)
    return {index["name"] for table in ("tasks", "push_notification_configs") for index in inspector.get_indexes(table)}


@pytest.mark.parametrize("a2a_db_first", [False, True])
def test_a_1x_server_gets_lists_filters_and_continues_old_tasks(database, a2a_db_first):
    database.save_with_v03(*TASKS, configs=[("done", CONFIG)])
    if a2a_db_first:
        database.run_a2a_db()

    result = database.convert(*UP)

    assert result.exit_code == 0, result.output
    assert "tasks: 4 converted, 0 already current, 1 with carried values, 0 refused" in result.stdout
    assert "timestamp has no zone" in result.stdout
    with database.served() as call:
        done = call("GetTask", id="done")["result"]
        assert done["status"] == {"state": "TASK_STATE_COMPLETED", "timestamp": "2026-03-04T05:06:07.123456Z"}
        assert [sent["role"] for sent in done["history"]] == ["ROLE_USER", "ROLE_AGENT"]
        assert done["metadata"] == {"attempts": 3}
        assert done["artifacts"][0]["parts"][:3] == [
            {"text": TASKS[0]["artifacts"][0]["parts"][0]["text"]},
            {"raw": "aGVsbG8=", "mediaType": "text/plain", "filename": "ticket.txt"},
            {"url": "https://example.com/map.png", "mediaType": "image/png"},
        ]
        assert listed(call) == ["zoneless", "waiting", "done", "timeless"]
        assert listed(call, contextId="other") == ["zoneless"]
        assert listed(call, status="TASK_STATE_INPUT_REQUIRED") == ["waiting"]
        assert listed(call, statusTimestampAfter="2026-03-04T05:06:07.123456Z") == ["zoneless", "waiting", "done"]
        assert listed(call, statusTimestampAfter="2026-03-05T07:00:01Z") == ["zoneless"]
        first_page = call("ListTasks", pageSize=2)["result"]
        assert listed(call, pageToken=first_page["nextPageToken"]) == ["done", "timeless"]
        assert call("GetTaskPushNotificationConfig", taskId="done", id="hook")["result"] == V1_CONFIG

        continued = call("SendMessage", message=REPLY)["result"]["task"]
        assert continued["status"]["state"] == "TASK_STATE_COMPLETED"
        assert [sent["messageId"] for sent in continued["history"]] == ["One seat", "reply"]


def test_a2a_db_still_runs_and_changes_nothing(database):
    database.save_with_v03(*TASKS, configs=[("done", CONFIG)])
    database.convert(*UP)
    before = database.rows(), indexes(database)

    database.run_a2a_db()

    assert (database.rows(), indexes(database)) == before


def test_rolling_back_gives_0_3_what_it_stored(database):
    stamps = ["2026-03-04T05:06:07.123456Z", "2026-03-06 10:00:00", "last Tuesday", None]
    tasks = [full_task(f"t{number}", timestamp=stamp) for number, stamp in enumerate(stamps)]
    ids = [saved["id"] for saved in tasks]
    database.save_with_v03(*tasks, configs=[("t0", CONFIG), ("t0", {"url": "https://example.com/plain"})])
    before = database.load_with_v03(*ids)
    database.convert(*UP)
    with pytest.raises(RuntimeError, match="validation error"):
        database.load_with_v03(*ids)

    assert database.convert(*DOWN).exit_code == 0

    assert database.load_with_v03(*ids) == before


def test_rolling_back_keeps_what_1x_wrote_and_can_be_undone(database):
    database.save_with_v03(*TASKS)
    database.convert(*UP)
    with database.served() as call:
        call("SendMessage", message=REPLY | {"parts": [{"text": "Friday", "mediaType": "text/markdown"}]})
        call("CreateTaskPushNotificationConfig", **V1_CONFIG)
        before = call("GetTask", id="waiting")["result"]

    assert database.convert(*DOWN).exit_code == 0

    loaded = database.load_with_v03("waiting", "done")
    assert loaded["waiting"]["task"]["artifacts"][0]["parts"] == [{"kind": "text", "text": "Booked: Friday"}]
    assert loaded["done"]["configs"] == [CONFIG]

    database.save_with_v03(task("done", "canceled", "2026-04-01T00:00:00Z"), task("new"))
    assert database.convert(*UP).exit_code == 0
    with database.served() as call:
        assert call("GetTask", id="waiting")["result"] == before
        assert listed(call, status="TASK_STATE_CANCELED", statusTimestampAfter="2026-04-01T00:00:00Z") == ["done"]
        assert "new" in listed(call)


def test_rolling_back_works_after_a2a_db_has_dropped_its_columns(database):
    database.save_with_v03(TASKS[0], configs=[("done", CONFIG)])
    database.convert(*UP)
    database.run_a2a_db()
    database.run_a2a_db("downgrade")

    assert database.convert(*DOWN).exit_code == 0

    loaded = database.load_with_v03("done")["done"]
    assert (loaded["task"]["history"], loaded["configs"]) == (TASKS[0]["history"], [CONFIG])


@pytest.mark.parametrize("direction", [UP, DOWN])
def test_a_second_run_changes_nothing(database, direction):
    like_rest = task("nested", artifacts=[{"artifactId": "a", "parts": [{"kind": "data", "data": {"data": {"a": 1}}}]}])
    database.save_with_v03(*TASKS, like_rest, configs=[("done", CONFIG)], key=KEY)
    database.convert(*UP, "--encryption-key", KEY)
    database.convert(*direction, "--encryption-key", KEY)
    before = database.rows()

    result = database.convert(*direction, "--encryption-key", KEY)

    assert result.exit_code == 0
    assert "tasks: 0 converted, 5 already current" in result.stdout
    assert "push_notification_configs: 0 converted, 1 already current" in result.stdout
    assert database.rows() == before


def test_a_dry_run_reports_the_same_and_only_reads(database):
    database.save_with_v03(full_task("done", metadata={"user": "ann"}), task("nobody"), configs=[("done", CONFIG)])
    before = database.rows(), indexes(database)
    arguments = ("--to", "1.0", "--owner-from", "$.metadata.user")

    dry = database.convert(*arguments, "--dry-run")

    assert (database.rows(), indexes(database)) == before
    real = database.convert(*arguments)
    assert dry.exit_code == real.exit_code == 1
    assert dry.stdout.replace("would be ", "") == real.stdout
    assert "task nobody: refused" in dry.stderr


def test_encrypted_configs_stay_encrypted_both_ways(database):
    database.save_with_v03(TASKS[0], configs=[("done", CONFIG)], key=KEY)

    assert database.convert(*UP, env={"A2A_ENCRYPTION_KEY": KEY}).exit_code == 0
    assert "secret" not in str(database.rows())
    with database.served(key=KEY) as call:
        assert call("ListTaskPushNotificationConfigs", taskId="done")["result"]["configs"] == [V1_CONFIG]

    assert database.convert(*DOWN, "--encryption-key", KEY).exit_code == 0
    assert "secret" not in str(database.rows())
    assert database.load_with_v03("done", key=KEY)["done"]["configs"] == [CONFIG]


@pytest.mark.filterwarnings("ignore:This declarative base already contains")
def test_tables_with_other_names(database):
    prefix = f'{database.backend[:2]} "My" %s-'
    database.save_with_v03(TASKS[0], configs=[("done", CONFIG)], prefix=prefix)

    unnamed = database.convert(*UP)
    assert unnamed.exit_code == 2
    assert f"table {prefix}tasks holds tasks: name it with --tasks-table" in unnamed.stderr

    half = database.convert(*UP, "--tasks-table", f"{prefix}tasks")
    assert "name it with --push-notification-configs-table" in half.stderr

    names = ("--tasks-table", f"{prefix}tasks", "--push-notification-configs-table")
    assert database.convert(*UP, *names, f"{prefix}push_notification_configs").exit_code == 0
    with database.served(prefix=prefix) as call:
        assert listed(call) == ["done"]
        assert call("ListTaskPushNotificationConfigs", taskId="done")["result"]["configs"] == [V1_CONFIG]


def test_the_zone_of_timestamps_that_name_none(sqlite):
    sqlite.save_with_v03(TASKS[2])

    sqlite.convert(*UP, "--zone", "Asia/Tokyo")

    assert sqlite.sql("SELECT last_updated FROM tasks") == [("2026-03-06 01:00:00.000000",)]


def test_jsonb_columns(postgresql):
    postgresql.save_with_v03(*TASKS)
    postgresql.sql("ALTER TABLE tasks ALTER status TYPE jsonb, ALTER history TYPE jsonb")

    assert postgresql.convert(*UP).exit_code == 0

    with postgresql.served() as call:
        assert listed(call, status="TASK_STATE_COMPLETED") == ["done"]
