import pytest

from tests.database.rig import DOWN, UP, listed
from tests.database.samples import CONFIG, message, task

FROM_METADATA = ("--to", "1.0", "--owner-from", "$.metadata.user")


def owners(database, table="tasks", key="id"):
    return dict(database.sql(f"SELECT {key}, owner FROM {table}"))


def config_owners(database):
    return owners(database, "push_notification_configs", "task_id")


def test_going_up_needs_a_choice_of_owner(sqlite):
    sqlite.save_with_v03(task("a"))
    before = sqlite.rows()

    result = sqlite.convert("--to", "1.0")

    assert result.exit_code == 2
    assert all(choice in result.stderr for choice in ("--owner ''", "--owner NAME", "--owner-from"))
    assert sqlite.rows() == before


def test_each_user_sees_only_their_own_tasks_and_configs(database):
    tasks = task("a", metadata={"user": "ann"}), task("b", metadata={"user": 42})
    database.save_with_v03(*tasks, configs=[("a", CONFIG)])

    assert database.convert(*FROM_METADATA).exit_code == 0

    with database.served() as call:
        assert [listed(call, user=user) for user in ("ann", "42", "")] == [["a"], ["b"], []]
        assert len(call("ListTaskPushNotificationConfigs", user="ann", taskId="a")["result"]["configs"]) == 1
        assert call("GetTask", user="42", id="a")["error"]["code"] == -32001


def test_real_owners_are_kept_and_configs_follow_their_task(database):
    database.save_with_v03(*map(task, "abc"), configs=[(task_id, CONFIG) for task_id in ("a", "b", "c", "gone")])
    database.run_a2a_db()
    database.sql("UPDATE tasks SET owner = 'ann' WHERE id = 'a'")
    database.sql("UPDATE tasks SET owner = '' WHERE id = 'b'")
    database.sql("UPDATE push_notification_configs SET owner = 'cy' WHERE task_id = 'c'")

    assert database.convert("--to", "1.0", "--owner", "o'neil").exit_code == 0

    assert owners(database) == {"a": "ann", "b": "", "c": "o'neil"}
    assert config_owners(database) == {"a": "ann", "b": "", "c": "cy", "gone": "o'neil"}


@pytest.mark.parametrize(
    ("users", "reason"),
    [
        ([], "names no owner"),
        ([None], "names no owner"),
        (["ann", "bo"], "names 2 different owners"),
        ([""], "is empty"),
        ([True], "is not a string or an integer"),
        ([{"name": "ann"}], "is not a string or an integer"),
        (["x" * 256], "at most 255 characters"),
        (["a\0"], "NUL"),
    ],
)
def test_a_task_that_names_no_single_owner_is_refused(sqlite, users, reason):
    def task_of(task_id, names):
        return task(task_id, history=[message("Hi", metadata={"user": name}) for name in names])

    sqlite.save_with_v03(task_of("unclear", users), task_of("clear", ["ann", "ann"]), configs=[("unclear", CONFIG)])

    result = sqlite.convert("--to", "1.0", "--owner-from", "$.history[*].metadata.user")

    assert result.exit_code == 1
    assert "task unclear: refused: $.history[*].metadata.user: " in result.stderr
    assert reason in result.stderr
    assert (owners(sqlite), config_owners(sqlite)) == ({"unclear": None, "clear": "ann"}, {"unclear": None})


def test_a_later_run_names_the_owner_of_the_rest(database):
    database.save_with_v03(task("a", metadata={"user": "ann"}), task("b"), configs=[("gone", CONFIG)])
    assert "push config gone/hook: refused: $: has no task" in database.convert(*FROM_METADATA).stderr

    assert database.convert("--to", "1.0", "--owner", "admin").exit_code == 0

    assert (owners(database), config_owners(database)) == ({"a": "ann", "b": "admin"}, {"gone": "admin"})


def test_rolling_back_merges_owners_only_when_told_to(database):
    database.save_with_v03(task("a", metadata={"user": "ann"}), task("b", metadata={"user": "bo"}))
    database.convert(*FROM_METADATA)
    before = database.rows()

    refused = database.convert(*DOWN)
    assert refused.exit_code == 2
    assert "belong to 2 owners" in refused.stderr
    assert database.rows() == before

    assert database.convert(*DOWN, "--merge-owners").exit_code == 0
    assert database.load_with_v03("b")["b"]["task"]["metadata"] == {"user": "bo"}

    database.convert(*UP)
    assert database.rows() == before


def test_the_owners_of_configs_count_too(sqlite):
    sqlite.save_with_v03(task("a"), configs=[("a", CONFIG)])
    sqlite.convert(*UP)
    sqlite.sql("UPDATE push_notification_configs SET owner = 'ann'")

    assert "belong to 2 owners" in sqlite.convert(*DOWN).stderr


def test_rows_that_never_had_an_owner_do_not_stop_a_rollback(sqlite):
    sqlite.save_with_v03(task("a", metadata={"user": "ann"}), task("b"), task("c"))
    sqlite.convert(*FROM_METADATA)
    sqlite.sql("UPDATE tasks SET owner = 'legacy_v03_no_user_info' WHERE id = 'c'")

    assert "tasks: 1 converted, 2 already current" in sqlite.convert(*DOWN).stdout
