"""Input as it really comes: dumps, older versions, guides' mistakes, and faults."""

import enum
from collections import OrderedDict

import pytest

from a2a_migrate import TranslationError, detect, to_v03, to_v1
from tests.wire.samples import (
    IDS,
    INTERFACE,
    NEW_CARD,
    NEW_MESSAGE,
    OLD_CARD,
    OLD_MESSAGE,
    URL,
    call,
    new_task,
    old_task,
    reply,
)

WORKING = {"state": "TASK_STATE_WORKING"}
UPDATE = {"statusUpdate": IDS | {"status": WORKING}}
FLOW = {"authorizationUrl": URL, "scopes": {}}
Role = enum.Enum("Role", {"user": "user"}, type=str)


def secured(card, scheme):
    return card | {"securitySchemes": {"s": scheme}}


UNUSUAL = {
    "file.url": ({"kind": "file", "file": {"url": URL}}, {"url": URL}),
    "fileWithUri beside kind": (
        {"kind": "file", "file": {"fileWithUri": URL, "name": "a"}},
        {"url": URL, "filename": "a"},
    ),
    "file with nulls": ({"file": {"bytes": "aGk=", "uri": None, "mime_type": None}, "metadata": None}, {"raw": "aGk="}),
    "url-safe bytes": ({"kind": "file", "file": {"bytes": "-_-_Pg"}}, {"raw": "+/+/Pg=="}),
    "bytes in lines": ({"kind": "file", "file": {"bytes": "aGVs\nbG8=\n"}}, {"raw": "aGVsbG8="}),
    "rest bytes, surely once": ({"file": {"fileWithBytes": "/wA="}}, {"raw": "/wA="}),
    "value without the flag": ({"kind": "data", "data": {"value": 1}}, {"data": {"value": 1}}),
    "enum members and subclasses": (OrderedDict(OLD_MESSAGE, role=Role.user), NEW_MESSAGE),
    "half migrated": (NEW_MESSAGE | {"parts": OLD_MESSAGE["parts"]}, NEW_MESSAGE),
    "old history in a new task": (new_task() | {"history": [OLD_MESSAGE]}, new_task() | {"history": [NEW_MESSAGE]}),
    "0.1 task": ({"id": "t", "sessionId": "c", "status": {"state": "working"}}, new_task()),
    "0.1 event": ({"id": "t", "contextId": "c", "status": {"state": "working"}, "final": False}, UPDATE),
    "0.1 push config": ({"id": "t", "pushNotificationConfig": {"url": URL}}, {"taskId": "t", "url": URL}),
    "0.1 chunk": (
        {"id": "t", "contextId": "c", "artifact": {"artifactId": "a", "parts": [], "append": True}},
        {"artifactUpdate": IDS | {"artifact": {"artifactId": "a", "parts": []}, "append": True}},
    ),
    "0.1 send": (
        call("tasks/send", id="t", sessionId="c", historyLength=2, message=OLD_MESSAGE),
        call("SendMessage", message=NEW_MESSAGE | IDS, configuration={"historyLength": 2}),
    ),
    "taskStatusUpdate": ({"taskStatusUpdate": UPDATE["statusUpdate"]}, UPDATE),
    "state at the top": ({"kind": "status-update", "state": "working", "final": False} | IDS, UPDATE),
    "state at the top, wrapped": ({"taskStatusUpdate": IDS | WORKING}, UPDATE),
    "state at the top, bare": (IDS | WORKING, UPDATE),
    "rest event": ({"statusUpdate": IDS | {"status": WORKING, "final": False}}, UPDATE),
    "jsonrpc+http": (OLD_CARD | {"preferredTransport": "jsonrpc+http"}, NEW_CARD),
    "jsonrpc+http in 1.0": (
        NEW_CARD | {"supportedInterfaces": [INTERFACE | {"protocolBinding": "jsonrpc+http"}]},
        NEW_CARD,
    ),
    "supportsExtendedAgentCard": (
        OLD_CARD | {"supportsExtendedAgentCard": True},
        NEW_CARD | {"capabilities": {"extendedAgentCard": True}},
    ),
    "extensions at the top": (
        NEW_CARD | {"extensions": [{"uri": URL}]},
        NEW_CARD | {"capabilities": {"extensions": [{"uri": URL}]}},
    ),
    "security in 1.0": (
        NEW_CARD | {"security": [{"s": ["a"]}, {}]},
        NEW_CARD | {"securityRequirements": [{"schemes": {"s": {"list": ["a"]}}}, {}]},
    ),
    "in_ and no type": (
        secured(OLD_CARD, {"in_": "header", "name": "k"}),
        secured(NEW_CARD, {"apiKeySecurityScheme": {"location": "header", "name": "k"}}),
    ),
    "implicitFlow": (
        secured(OLD_CARD, {"type": "oauth2", "flows": {"implicitFlow": FLOW, "password": None}}),
        secured(NEW_CARD, {"oauth2SecurityScheme": {"flows": {"implicit": FLOW}}}),
    ),
    "all history": (call("tasks/get", id="t", historyLength=0), call("GetTask", id="t")),
    "new method, old message": (call("SendMessage", message=OLD_MESSAGE), call("SendMessage", message=NEW_MESSAGE)),
}


@pytest.mark.parametrize(("given", "expected"), UNUSUAL.values(), ids=UNUSUAL)
def test_unusual_input_comes_out_correct(given, expected):
    assert to_v1(given) == expected
    assert detect(given).version == "0.3"
    assert to_v1(to_v03(given)) == expected


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (call("GetTask", id="t", history_length="3", tenant=""), call("tasks/get", id="t", historyLength=3)),
        (NEW_MESSAGE | {"taskId": "", "metadata": None}, OLD_MESSAGE),
        ({"id": "t", "status": {}}, old_task(state="unknown") | {"contextId": ""}),
        ({"text": "", "mediaType": "", "url": None}, {"kind": "text", "text": ""}),
        ({"data": None}, {"kind": "data", "data": {"value": None}, "metadata": {"data_part_compat": True}}),
        (
            {"status_update": {"task_id": "t", "context_id": "c", "status": {"state": 6}}},
            {"kind": "status-update", "status": {"state": "input-required"}, "final": True} | IDS,
        ),
        (
            secured(NEW_CARD, {"api_key_security_scheme": {"location": "Header", "name": "k"}}),
            secured(OLD_CARD, {"type": "apiKey", "in": "header", "name": "k"}),
        ),
        (reply(result={"nextPageToken": ""}), reply(result=[])),
    ],
)
def test_any_legal_protojson_goes_down(given, expected):
    assert to_v03(given) == expected


@pytest.mark.parametrize(
    ("payload", "message"),
    [
        (old_task(state="done"), r'^\$\.status\.state: "done" is not a TaskState'),
        (new_task(state="TASK_STATE_DONE"), r"^\$\.status\.state: "),
        (old_task(timestamp=17), r"^\$\.status\.timestamp: expected a string, found a number"),
        (
            old_task() | {"history": [OLD_MESSAGE, OLD_MESSAGE | {"parts": "hi"}]},
            r"^\$\.history\[1\]\.parts: expected an array",
        ),
        (
            OLD_MESSAGE | {"parts": [{"kind": "file", "file": {"bytes": "a!"}}]},
            r"^\$\.parts\[0\]\.file\.bytes: is not base64",
        ),
        (NEW_MESSAGE | {"parts": [{"raw": "a"}]}, r"^\$\.parts\[0\]\.raw: is not base64"),
        (OLD_MESSAGE | {"parts": [{"kind": "image"}]}, r"^\$\.parts\[0\]\.kind: "),
        (NEW_MESSAGE | {"parts": [{"text": "a", "url": "b"}]}, r"^\$\.parts\[0\]: .*exactly one"),
        (OLD_MESSAGE | {"parts": [{"kind": "file"}]}, r"^\$\.parts\[0\]: .*exactly one"),
        ({"kind": "task", "id": "t"}, r"^\$\.status: is missing"),
        (OLD_CARD | {"securitySchemes": {"a b": {"type": "magic"}}}, r'^\$\.securitySchemes\["a b"\]\.type: '),
        ({"temperature": 3}, r"^\$: is not an A2A payload"),
        ([OLD_MESSAGE], r"^\$: expected an object, found an array"),
    ],
)
@pytest.mark.parametrize("translate", [to_v1, to_v03])
def test_a_fault_is_named_by_its_path(translate, payload, message):
    with pytest.raises(TranslationError, match=message):
        translate(payload)


@pytest.mark.parametrize(
    ("translate", "payload", "hint", "settled"),
    [
        (to_v1, {"data": {"data": {"a": 1}}}, {"source": "0.3-rest"}, {"data": {"a": 1}}),
        (to_v1, {"data": {"data": {"a": 1}}}, {"source": "1.0"}, {"data": {"data": {"a": 1}}}),
        (to_v03, {"data": {"data": {}}}, {"source": "1.0"}, {"kind": "data", "data": {"data": {}}}),
        (to_v1, {"file": {"fileWithBytes": "YUdWc2JHOD0="}}, {"rest_bytes": "twice"}, {"raw": "aGVsbG8="}),
        (to_v1, {"file": {"fileWithBytes": "YUdWc2JHOD0="}}, {"rest_bytes": "once"}, {"raw": "YUdWc2JHOD0="}),
        (to_v1, reply(result=old_task()), {"method": "SendMessage"}, reply(result={"task": new_task()})),
        (to_v1, reply(result=old_task()), {"method": "tasks/cancel"}, reply(result=new_task())),
        (to_v03, reply(result={}), {"method": "ListTaskPushNotificationConfigs"}, reply(result=[])),
        (to_v03, {"message": NEW_MESSAGE}, {"type": "request"}, {"message": OLD_MESSAGE}),
        (to_v03, {"message": NEW_MESSAGE}, {"type": "event"}, OLD_MESSAGE),
    ],
)
def test_what_could_be_two_things_is_refused_with_the_hint_that_settles_it(translate, payload, hint, settled):
    with pytest.raises(TranslationError, match=next(iter(hint))):
        translate(payload)
    assert translate(payload, **hint) == settled


def test_a_stated_type_that_is_plainly_wrong_is_refused():
    with pytest.raises(TranslationError, match="is of type task, not message"):
        to_v03(new_task(), type="message")
    with pytest.raises(TranslationError, match="none of the fields"):
        to_v1({"temperature": 3}, type="task")


@pytest.mark.parametrize(
    "value",
    [
        None,
        [],
        {"kind": "Deployment", "metadata": {}},
        {"name": "left-pad", "version": "1.0.0", "url": URL},
        {"role": "user", "content": [{"type": "text", "text": "hi"}]},
        {"role": "user", "parts": [{"text": "hi"}]},
        {"type": "text", "text": "hi"},
        {"jsonrpc": "2.0", "id": 1, "method": "tools/list"},
        {"id": 7, "status": {"state": "failed"}},
        {"message": "started"},
    ],
)
def test_other_json_is_never_certainly_a2a(value):
    assert not detect(value).certain


@pytest.mark.parametrize("key", ["message", "task", "result"])
def test_detection_does_not_follow_a_chain_of_wrappers(key):
    nested = OLD_MESSAGE
    for _ in range(100):
        nested = reply(result=nested) if key == "result" else {key: nested}
    assert detect(nested).type is None


def test_depth_matters_only_where_a_value_has_to_be_written_out():
    deep = {}
    for _ in range(50_000):
        deep = {"a": deep}
    assert to_v1({"kind": "data", "data": deep})["data"] is deep
    with pytest.raises(TranslationError, match="nested too deeply"):
        to_v1(OLD_MESSAGE | {"unknown": deep})
