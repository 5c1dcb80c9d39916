"""A row that cannot be converted is left as it is and named, and the others are done."""

import json
from functools import reduce

import pytest
from cryptography.fernet import Fernet

from a2a_migrate import to_v1
from tests.database.rig import DOWN, UP, listed
from tests.database.samples import CONFIG, KEY, message, task


def nested(levels):
    return reduce(lambda inner, _: {"a": inner}, range(levels), 1)


def stored(database, task_id):
    columns = ", ".join(f"CAST({name} AS BLOB)" for name in ("status", "artifacts", "history", "metadata"))
    return database.sql(f"SELECT {columns} FROM tasks WHERE id = :id", id=task_id)


@pytest.mark.parametrize(
    ("column", "text", "reason"),
    [
        ("status", b'{"state": "paused"}', '$.status.state: "paused" is not a TaskState'),
        ("status", b'{"state": ', "$.status: is not valid JSON"),
        ("status", b"7", "$.status: expected an object"),
        ("history", b'["\xff"]', "$.history: is not UTF-8"),
        ("history", b"[" * 100_000, "$.history: is nested too deeply"),
        ("metadata", b'{"score": NaN}', "$.metadata: is not valid JSON"),
        ("metadata", b'{"text": "\\ud83d"}', "$.metadata: is not valid JSON"),
        ("metadata", b'{"n": 1%b}' % (b"0" * 400), "$: holds a number that is too large"),
        ("metadata", json.dumps(nested(34)).encode(), "$: is nested more than 34 levels deep"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_faulty_row_is_left_and_spoils_no_listing(sqlite, column, text, reason):
    sqlite.save_with_v03(task("bad"), task("good", metadata=nested(33)))
    sqlite.sql(f"UPDATE tasks SET {column} = CAST(:text AS TEXT) WHERE id = 'bad'", text=text)
    before = stored(sqlite, "bad")

    result = sqlite.convert(*UP)

    assert result.exit_code == 1
    assert f"task bad: refused: {reason}" in result.stderr
    assert "meanwhile" not in result.stderr
    assert stored(sqlite, "bad") == before
    with sqlite.served() as call:
        assert listed(call) == ["good"]


def test_a_row_of_another_protocol_version_is_left(sqlite):
    sqlite.save_with_v03(task("a"))
    sqlite.convert(*UP)
    sqlite.sql("UPDATE tasks SET protocol_version = '2.0'")

    assert "task a: refused: its protocol_version is 2.0" in sqlite.convert(*DOWN).stderr


@pytest.mark.parametrize(("choice", "visible"), [("carry", True), ("drop", False)])
def test_unknown_fields_reach_clients_only_by_choice(database, choice, visible):
    database.save_with_v03(task("a"))
    database.sql("UPDATE tasks SET history = :history", history=json.dumps([message("Hi", internal="hidden")]))

    refused = database.convert(*UP)
    assert refused.exit_code == 1
    assert "task a: refused: $.history[0].internal: unknown field" in refused.stderr
    assert "--unmapped carry" in refused.stderr

    assert database.convert(*UP, "--unmapped", choice).exit_code == 0
    with database.served() as call:
        assert ("hidden" in str(call("GetTask", id="a")["result"])) is visible


def test_a_carried_field_with_no_column_is_not_lost_in_silence(sqlite):
    sqlite.save_with_v03(task("a"))
    sqlite.convert(*UP)
    sqlite.sql("UPDATE tasks SET metadata = :carry", carry=json.dumps(to_v1(task("a", priority=1))["metadata"]))

    assert "task a: refused: $.priority: has no column" in sqlite.convert(*DOWN).stderr
    assert "has no column (dropped)" in sqlite.convert(*DOWN, "--unmapped", "drop").stdout


@pytest.mark.parametrize(
    ("options", "reason"),
    [((), "is encrypted"), (("--encryption-key", Fernet.generate_key().decode()), "was encrypted with another key")],
    ids=["no key", "wrong key"],
)
def test_an_encrypted_config_waits_for_its_key(sqlite, options, reason):
    sqlite.save_with_v03(task("a"), configs=[("a", CONFIG)], key=KEY)
    sqlite.save_with_v03(configs=[("a", CONFIG | {"id": "plain"})])

    result = sqlite.convert(*UP, *options)

    assert result.exit_code == 1
    assert f"push config a/hook: refused: $: {reason}" in result.stderr
    assert "configs: 1 converted, 1 already current" in sqlite.convert(*UP, "--encryption-key", KEY).stdout
    assert "configs: 0 converted, 2 already current" in sqlite.convert(*UP).stdout


def test_a_config_with_several_schemes_loses_none_by_default(sqlite):
    config = CONFIG | {"authentication": {"schemes": ["Bearer", "Basic"], "credentials": "secret"}}
    sqlite.save_with_v03(task("a"), configs=[("a", config)])

    result = sqlite.convert(*UP)

    assert result.exit_code == 1
    assert "--unmapped drop" in result.stderr
    assert "secret" not in result.output
    assert sqlite.convert(*UP, "--unmapped", "drop").exit_code == 0


def test_a_config_with_an_empty_id_is_converted_with_a_note(sqlite):
    config = {"id": "", "url": CONFIG["url"]}
    sqlite.save_with_v03(task("a"), configs=[("a", config)])

    assert "an empty id" in sqlite.convert(*UP).stdout
    with sqlite.served() as call:
        assert call("ListTaskPushNotificationConfigs", taskId="a")["result"]["configs"][0]["url"] == CONFIG["url"]
        assert "error" in call("DeleteTaskPushNotificationConfig", taskId="a", id="")
    sqlite.convert(*DOWN)
    assert sqlite.load_with_v03("a")["a"]["configs"] == [config]


@pytest.mark.parametrize("direction", [UP, DOWN])
@pytest.mark.parametrize("column", ["status", "artifacts", "history"])
def test_a_column_that_a_0_3_server_wrote_into_a_converted_row_is_mended(sqlite, column, direction):
    artifacts = [{"artifactId": "a", "parts": message("Done")["parts"]}]
    fields = {"timestamp": "2026-03-04T05:06:07Z", "history": [message("Hi")], "artifacts": artifacts}
    sqlite.save_with_v03(task("mixed", **fields), task("pure", **fields))
    [(old,)] = sqlite.sql(f"SELECT {column} FROM tasks WHERE id = 'mixed'")
    sqlite.convert(*UP)
    sqlite.sql(f"UPDATE tasks SET {column} = :old WHERE id = 'mixed'", old=old)

    assert sqlite.convert(*direction).exit_code == 0

    assert stored(sqlite, "mixed") == stored(sqlite, "pure")
