"""Notifications, for a wrapped receiver or from a wrapped sender."""

import pytest

from tests.shim.fakes import NEW_MESSAGE, OLD_MESSAGE, new_status, new_task, old_status, old_task, reply

ACCEPTED, REFUSED = reply({}), reply({}, 401)


def chunk(text, task="t", **more):
    return {
        "artifactUpdate": {"taskId": task, "contextId": "c", "artifact": {"artifactId": "a", "parts": [{"text": text}]}}
        | more
    }


def texts(task):
    return [part["text"] for artifact in task.get("artifacts", ()) for part in artifact["parts"]]


@pytest.mark.parametrize(
    ("sent", "received"),
    [
        (old_task(), {"task": new_task()}),
        ({"id": "t", "contextId": "c", "status": {"state": "working"}}, {"task": new_task()}),
        (old_status("failed", True), new_status("FAILED")),
        (new_status("FAILED"), new_status("FAILED")),
    ],
)
def test_1_0_receiver_gets_events(shimmed, sent, received):
    receiver = shimmed("1.0", ACCEPTED)
    receiver.post("/hook", sent, headers={"x-a2a-notification-token": "k"})
    assert (receiver.bodies, receiver.seen[0].headers["x-a2a-notification-token"]) == ([received], "k")


def test_0_3_receiver_gets_the_whole_task_each_time(shimmed):
    receiver = shimmed("0.3", ACCEPTED)
    question = new_status("INPUT_REQUIRED")
    question["statusUpdate"]["status"]["message"] = NEW_MESSAGE
    for event in (
        {"task": new_task("SUBMITTED")},
        chunk("a"),
        chunk("b"),
        question,
        chunk("c", append=True),
        new_status("COMPLETED"),
    ):
        receiver.post("/hook", event)
    assert [texts(task) for task in receiver.bodies] == [[], ["a"], ["b"], ["b"], ["b", "c"], ["b", "c"]]
    last = receiver.bodies[-1]
    assert last == old_task("completed", artifacts=last["artifacts"], history=[OLD_MESSAGE])
    assert receiver.shim.counts == {"1.0": 6}


def test_update_of_a_task_never_seen(shimmed):
    receiver = shimmed("0.3", ACCEPTED)
    receiver.post("/hook", new_status("COMPLETED"))
    assert receiver.bodies == [old_task("completed")]


def test_refused_or_foreign_notifications_leave_the_task_alone(shimmed):
    receiver, token = shimmed("0.3", ACCEPTED, REFUSED, ACCEPTED), {"x-a2a-notification-token": "k"}
    receiver.post("/hook", chunk("genuine"), headers=token)
    assert receiver.post("/hook", chunk("refused", append=True), headers=token).status_code == 401
    receiver.post("/hook", chunk("no token", append=True))
    receiver.post("/other", chunk("elsewhere", append=True), headers=token)
    receiver.post("/hook", new_status("COMPLETED"), headers=token)
    assert [texts(task) for task in receiver.bodies[2:]] == [["no token"], ["elsewhere"], ["genuine"]]


def test_state_is_bounded(shimmed, caplog):
    receiver = shimmed("0.3", ACCEPTED, max_state=2000)
    for task in "123456":
        receiver.post("/hook", chunk("old", task))
    for task in "61":
        receiver.post("/hook", chunk("new", task, append=True))
    assert [texts(task) for task in receiver.bodies[-2:]] == [["old", "new"], ["new"]]
    assert "max_state" in caplog.text


def test_task_past_the_limit_is_refused(shimmed):
    receiver = shimmed("0.3", ACCEPTED, max_body=1000)
    statuses = [receiver.post("/hook", chunk("x" * size, append=True)).status_code for size in (600, 600, 6000)]
    assert (statuses, len(receiver.seen)) == ([200, 413, 413], 1)


def test_faulty_notification_is_refused_with_its_place(shimmed):
    response = shimmed("0.3", ACCEPTED).post("/hook", chunk(5))
    assert (response.status_code, "parts[0].text" in response.json()["message"]) == (400, True)
