"""Values that the other version has no place for."""

import json

import pytest

from a2a_migrate import TranslationError, to_v03, to_v1
from tests.wire.samples import IDS, NEW_MESSAGE, OLD_MESSAGE, URL, call, new_task, old_task, reply

ZONELESS = old_task(timestamp="2026-07-03T08:15:30.5")
# As the first release writes it. Users have these in their stores, so it must open for ever.
FORMAT_1 = (
    '{"format":1,"from":"0.3","values":[{"at":["status","timestamp"],"was":"2026-07-03T08:15:30.5","while":'
    '[[["status","timestamp"],"2026-07-03T08:15:30.5Z"],[["status","state"],"working"]]}]}'
)


def noted(translate, payload, **options):
    notes = []
    return translate(payload, on_note=notes.append, **options), [(note.path, note.action) for note in notes]


def test_the_stored_format():
    stored = new_task(timestamp="2026-07-03T08:15:30.5Z") | {"metadata": {"a2a-migrate": FORMAT_1}}
    assert noted(to_v1, ZONELESS) == (stored, [("$.status.timestamp", "carried")])
    assert to_v03(stored) == ZONELESS


def test_a_newer_format_is_refused():
    with pytest.raises(TranslationError, match="newer a2a-migrate"):
        to_v03(new_task() | {"metadata": {"a2a-migrate": FORMAT_1.replace('"format":1', '"format":2')}})


@pytest.mark.parametrize(
    ("written", "zone", "expected"),
    [
        ("2026-07-03T08:15:30", "Europe/Oslo", "2026-07-03T06:15:30Z"),
        ("2026-07-03T08:15:30-01:30", "Europe/Oslo", "2026-07-03T09:45:30Z"),
        ("2026-07-03 08:15:30+0900", None, "2026-07-02T23:15:30Z"),
        ("2026-07-03", None, "2026-07-03T00:00:00Z"),
        ("2026-07-03T08:15:30.1234567891Z", None, "2026-07-03T08:15:30.123456789Z"),
        ("2026-02-30T08:15:30Z", None, None),
        ("1783066530", None, None),
    ],
)
def test_timestamps(written, zone, expected):
    assert to_v1(old_task(timestamp=written), zone=zone)["status"].get("timestamp") == expected


def test_a_task_that_has_moved_on_keeps_its_new_status():
    task = to_v1(old_task(timestamp="noon", mood="calm") | {"shard": 7})
    task["status"] = {"state": "TASK_STATE_COMPLETED", "timestamp": "2026-07-04T00:00:00Z"}
    back, notes = noted(to_v03, task)
    assert back == old_task(state="completed", timestamp="2026-07-04T00:00:00Z") | {"shard": 7}
    assert notes == [("$.status.mood", "dropped"), ("$.status.timestamp", "dropped")]


def test_only_a_final_that_cannot_be_derived_is_carried():
    event = {"kind": "status-update", "status": {"state": "auth-required"}} | IDS
    assert "metadata" not in to_v1(event | {"final": False})["statusUpdate"]
    assert to_v03(to_v1(event | {"final": True}))["final"] is True


def test_the_policies():
    message = OLD_MESSAGE | {"secret": 1}
    assert noted(to_v1, message, unmapped="drop") == (NEW_MESSAGE, [("$.secret", "dropped")])
    with pytest.raises(TranslationError, match=r"\$\.secret: unknown field$"):
        to_v1(message, unmapped="error")
    with pytest.raises(TranslationError, match="clients would see"):
        to_v1(message, unmapped="carry-known")
    assert to_v1(ZONELESS, unmapped="carry-known") == to_v1(ZONELESS)


def test_a_peers_carry_can_be_left_unopened():
    stored = to_v1(OLD_MESSAGE | {"admin": True})
    assert to_v03(stored, restore=False) == OLD_MESSAGE | {"metadata": stored["metadata"]}


def test_a_forged_carry_cannot_make_the_output_invalid():
    forged = json.dumps({"format": 1, "from": "0.3", "values": [{"at": ["parts"], "was": 5, "while": []}]})
    with pytest.raises(TranslationError, match=r"\$\.parts: expected an array"):
        to_v03(NEW_MESSAGE | {"metadata": {"a2a-migrate": forged}})


def test_two_spellings_that_disagree_lose_neither():
    message = OLD_MESSAGE | {"message_id": "other"}
    assert to_v1(message)["messageId"] == "m"
    assert to_v03(to_v1(message)) == message


def test_a_data_uri_becomes_bytes_and_comes_back():
    part = {"kind": "file", "file": {"bytes": "data:image/png;base64,aGk="}}
    assert to_v1(part, unmapped="drop") == {"raw": "aGk=", "mediaType": "image/png"}
    assert to_v03(to_v1(part)) == part


@pytest.mark.parametrize(
    ("translate", "payload", "path"),
    [
        (to_v1, call("tasks/get", id="t", metadata={"a": 1}), "$.params.metadata"),
        (to_v1, {"url": URL, "authentication": {"schemes": ["A", "B"]}}, "$.authentication.schemes"),
        (to_v03, call("GetTask", id="t", historyLength=0), "$.params.historyLength"),
        (to_v03, reply(result={"configs": [], "nextPageToken": "2"}), "$.result.nextPageToken"),
    ],
)
def test_with_no_place_to_carry_it_a_value_is_refused_unless_dropped(translate, payload, path):
    with pytest.raises(TranslationError, match="unmapped=drop") as refusal:
        translate(payload)
    assert refusal.value.path == path
    assert noted(translate, payload, unmapped="drop")[1] == [(path, "dropped")]


@pytest.mark.parametrize(
    ("translate", "payload", "cause"),
    [
        (to_v03, call("SendMessage", message=NEW_MESSAGE, tenant="a"), "tenant"),
        (to_v03, call("ListTaskPushNotificationConfigs", taskId="t", pageToken="2"), "pageToken"),
        (to_v03, call("ListTasks"), "no ListTasks"),
        (to_v03, reply(result={"tasks": [new_task()]}), "no ListTasks"),
        (to_v1, call("tasks/pushNotificationConfig/get", id="t"), "id of the push config"),
    ],
)
@pytest.mark.parametrize("unmapped", ["carry", "drop"])
def test_what_would_change_a_call_is_always_refused(translate, payload, cause, unmapped):
    with pytest.raises(TranslationError, match=cause):
        translate(payload, unmapped=unmapped)
