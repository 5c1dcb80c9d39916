"""Bodies of HTTP+JSON calls in the 0.3 REST form."""

import pytest

from a2a_migrate import detect, to_v03, to_v1
from tests.wire.oracles import faults_in_old_sdk
from tests.wire.samples import NEW_MESSAGE, OLD_MESSAGE, URL

MESSAGE = {"messageId": "m", "role": "ROLE_USER", "content": [{"text": "hi"}]}
NAME = "tasks/t/pushNotificationConfigs/p"
OLD_CONFIG, NEW_CONFIG = (
    {"name": NAME, "pushNotificationConfig": {"id": "p", "url": URL}},
    {"taskId": "t", "id": "p", "url": URL},
)
# Method, the class in the 0.3 proto, the 0.3 body, the 1.0 body
REQUESTS = [
    (
        "SendMessage",
        "SendMessageRequest",
        {"message": MESSAGE, "configuration": {"blocking": False, "pushNotification": {"url": URL}}},
        {
            "message": NEW_MESSAGE,
            "configuration": {"returnImmediately": True, "taskPushNotificationConfig": {"url": URL}},
        },
    ),
    ("GetTask", "GetTaskRequest", {"name": "tasks/t", "historyLength": 2}, {"id": "t", "historyLength": 2}),
    ("CancelTask", "CancelTaskRequest", {"name": "tasks/t"}, {"id": "t"}),
    (
        "CreateTaskPushNotificationConfig",
        "CreateTaskPushNotificationConfigRequest",
        {"parent": "tasks/t", "configId": "p", "config": OLD_CONFIG},
        NEW_CONFIG,
    ),
    (
        "GetTaskPushNotificationConfig",
        "GetTaskPushNotificationConfigRequest",
        {"name": NAME},
        {"taskId": "t", "id": "p"},
    ),
    (
        "ListTaskPushNotificationConfigs",
        "ListTaskPushNotificationConfigRequest",
        {"parent": "tasks/t"},
        {"taskId": "t"},
    ),
]


@pytest.mark.parametrize(("method", "_", "old", "new"), REQUESTS)
def test_requests(method, _, old, new):
    assert to_v1(old, type="request", method=method) == new
    assert to_v03(new, type="request", method=method, dialect="rest") == old


def test_the_old_sdk_reads_those_requests():
    assert faults_in_old_sdk([(name, old) for _, name, old, _ in REQUESTS], rest=True) == ""


def test_a_list_keeps_its_object_and_its_pages():
    old, new = {"configs": [OLD_CONFIG], "nextPageToken": "2"}, {"configs": [NEW_CONFIG], "nextPageToken": "2"}
    assert (to_v1(old), to_v03(new, dialect="rest")) == (new, old)


def test_a_send_waits_only_when_told_to():
    assert to_v1({"message": MESSAGE}, type="request")["configuration"] == {"returnImmediately": True}
    assert to_v03({"message": NEW_MESSAGE}, type="request", dialect="rest")["configuration"] == {"blocking": True}


def test_one_dialect_becomes_the_other_only_when_asked():
    assert detect(MESSAGE).form == "0.3-rest"
    assert to_v03(MESSAGE) == MESSAGE
    assert to_v03(MESSAGE, dialect="kind") == OLD_MESSAGE
    assert to_v03(OLD_MESSAGE, dialect="rest") == MESSAGE


@pytest.mark.parametrize(("rest_bytes", "written"), [(None, "YUdWc2JHOD0="), ("once", "aGVsbG8=")])
def test_bytes_go_out_as_the_python_sdk_expects_unless_told(rest_bytes, written):
    assert to_v03({"raw": "aGVsbG8="}, dialect="rest", rest_bytes=rest_bytes) == {"file": {"fileWithBytes": written}}
