"""Calls with one reply: headers, the meanings that change, errors and limits."""

import gzip
import json
import logging

import pytest

from tests.shim.fakes import (
    NEW,
    NEW_MESSAGE,
    OLD_MESSAGE,
    REST_MESSAGE,
    Reply,
    Shimmed,
    call,
    error,
    new_status,
    new_task,
    old_task,
    reply,
    result,
    stream,
)


@pytest.mark.parametrize(
    ("speaks", "method", "task", "callers", "agents"),
    [
        ("0.3", "GetTask", old_task(), "a2a-extensions", "x-a2a-extensions"),
        ("1.0", "tasks/get", new_task(), "x-a2a-extensions", "a2a-extensions"),
    ],
)
def test_headers(shimmed, speaks, method, task, callers, agents):
    agent = shimmed(speaks, reply(result(task), **{agents: "urn:a", "set-cookie": "s=1"}))
    response = agent.post("/", call(method, id="t"), headers={callers: "urn:a, urn:b", "authorization": "Bearer k"})
    [seen] = agent.seen
    assert (seen.headers[agents], seen.headers["authorization"]) == ("urn:a, urn:b", "Bearer k")
    assert seen.headers.get("a2a-version") == ("1.0" if speaks == "1.0" else None)
    assert int(seen.headers["content-length"]) == len(seen.content)
    assert (response.headers[callers], response.headers["set-cookie"]) == ("urn:a", "s=1")
    assert int(response.headers["content-length"]) == len(response.content)


def test_credentials_reach_the_extra_call(shimmed):
    agent = shimmed(
        "0.3", reply(new_task()), stream({"statusUpdate": new_status("FAILED")["statusUpdate"] | {"final": True}})
    )
    credentials = {"authorization": "Bearer k", "cookie": "s=1", "x-api-key": "k"}
    agent.post("/tasks/t:subscribe?key=k", headers=NEW | credentials)
    assert agent.targets == ["GET /v1/tasks/t?key=k", "GET /v1/tasks/t:subscribe?key=k"]
    assert all(credentials.items() <= dict(request.headers).items() for request in agent.seen)


@pytest.mark.parametrize("status", [401, 403, 429, 503])
@pytest.mark.parametrize(("path", "body"), [("/", call("SubscribeToTask", id="t")), ("/tasks/t:cancel", {})])
def test_replies_that_are_not_a2a_pass_as_they_are(shimmed, status, path, body):
    agent = shimmed("0.3", reply({"message": "no"}, status, **{"www-authenticate": "Bearer"}))
    response = agent.post(path, body, headers=NEW)
    assert (response.status_code, response.json()) == (status, {"message": "no"})
    assert (response.headers["www-authenticate"], len(agent.seen)) == ("Bearer", 1)


def test_redirect_leads_back_to_the_callers_route(shimmed):
    agent = shimmed("0.3", Reply([], 307, {"location": "https://agent.test/new/v1/tasks/t"}))
    assert agent.get("/tasks/t", headers=NEW).headers["location"] == "https://agent.test/new/tasks/t"
    assert len(agent.seen) == 1


@pytest.mark.parametrize(("configuration", "blocking"), [({}, True), ({"returnImmediately": True}, False)])
def test_waiting_is_always_stated_to_a_0_3_rest_agent(shimmed, configuration, blocking):
    agent = shimmed("0.3", reply({"task": new_task()}))
    agent.post("/message:send", {"message": NEW_MESSAGE, "configuration": configuration})
    assert agent.bodies == [{"message": REST_MESSAGE, "configuration": {"blocking": blocking}}]


def test_0_3_waits_by_default_on_jsonrpc_alone(shimmed):
    agent = shimmed("1.0", reply(result({"task": new_task()})), reply({"task": new_task()}))
    agent.post("/", call("message/send", message=OLD_MESSAGE))
    agent.post("/v1/message:send", {"message": REST_MESSAGE})
    assert agent.bodies == [
        call("SendMessage", message=NEW_MESSAGE),
        {"message": NEW_MESSAGE, "configuration": {"returnImmediately": True}},
    ]


@pytest.mark.parametrize("zero", [{"historyLength": 0}, {"history_length": "0"}])
def test_no_history_on_send(shimmed, zero):
    agent = shimmed("0.3", reply(result(old_task(history=[OLD_MESSAGE]))))
    response = agent.post("/", call("SendMessage", message=NEW_MESSAGE, configuration=zero))
    assert response.json() == result({"task": new_task()})


@pytest.mark.parametrize(
    ("options", "sent", "meant"),
    [({}, "YUdWc2JHOD0=", "aGVsbG8="), ({}, "AP/+", "AP/+"), ({"rest_bytes": "once"}, "YUdWc2JHOD0=", "YUdWc2JHOD0=")],
)
def test_rest_bytes(shimmed, options, sent, meant):
    agent = shimmed("1.0", reply({"task": new_task()}), **options)
    agent.post("/v1/message:send", {"message": REST_MESSAGE | {"content": [{"file": {"fileWithBytes": sent}}]}})
    assert agent.bodies[0]["message"]["parts"] == [{"raw": meant}]


def test_opaque_values_are_exact_and_nothing_is_carried(shimmed):
    metadata = {"big": 10**30, "kind": "text", "a2a-migrate": "a peer's"}
    agent = shimmed("1.0", reply(result({"message": NEW_MESSAGE | {"metadata": metadata}})))
    response = agent.post("/", call("message/send", message=OLD_MESSAGE | {"metadata": metadata, "unknown": 1}))
    assert agent.bodies[0]["params"]["message"] == NEW_MESSAGE | {"metadata": metadata}
    assert response.json() == result(OLD_MESSAGE | {"metadata": metadata})


def test_0_3_listing_gets_every_page(shimmed):
    first, second = ({"taskId": "t", "id": name, "url": "https://hook.test"} for name in "ab")
    agent = shimmed(
        "1.0", reply(result({"configs": [first], "nextPageToken": "2"})), reply(result({"configs": [second]}))
    )
    listed = agent.post("/", call("tasks/pushNotificationConfig/list", id="t")).json()["result"]
    assert [config["pushNotificationConfig"]["id"] for config in listed] == ["a", "b"]
    assert [body["params"] for body in agent.bodies] == [{"taskId": "t"}, {"taskId": "t", "pageToken": "2"}]


def test_endless_pages_are_refused(shimmed):
    agent = shimmed("1.0", reply(result({"nextPageToken": "again"})))
    assert agent.post("/", call("tasks/pushNotificationConfig/list", id="t")).json()["error"]["code"] == -32006


def test_empty_push_authentication_is_none(shimmed):
    config = {"taskId": "t", "id": "p", "url": "https://hook.test"}
    agent = shimmed("1.0", reply(config))
    sent = {"id": "p", "url": "https://hook.test", "authentication": {}}
    agent.post("/v1/tasks/t/pushNotificationConfigs", {"parent": "tasks/t", "config": {"pushNotificationConfig": sent}})
    assert agent.bodies == [config]


def test_0_3_deletes_a_config(shimmed):
    agent = shimmed("1.0", reply(result({})), Reply([], 204))
    deletion = call("tasks/pushNotificationConfig/delete", id="t", pushNotificationConfigId="p")
    assert agent.post("/", deletion).json() == result(None)
    assert agent.bodies[0]["params"] == {"taskId": "t", "id": "p"}
    assert agent.request("DELETE", "/v1/tasks/t/pushNotificationConfigs/p").json() == {}
    assert agent.targets[1] == "DELETE /tasks/t/pushNotificationConfigs/p"


@pytest.mark.parametrize(
    ("request_body", "code"),
    [
        (call("ListTasks"), -32004),
        (call("SendMessage") | {"jsonrpc": "1.0"}, -32600),
        (call("SendMessage") | {"id": {}}, -32600),
        (call("SendMessage"), -32602),
        (call("SendMessage", message=NEW_MESSAGE | {"parts": []}), -32602),
        (call("CancelTask"), -32602),
        (call("GetTask", id="t", tenant="acme"), -32602),
        (call("GetTask", id="t", historyLength=-1), -32602),
        (call("GetTaskPushNotificationConfig", taskId="t"), -32602),
        (call("ListTaskPushNotificationConfigs", taskId="t", pageToken="2"), -32602),
        (call("SendMessage", message=NEW_MESSAGE | {"parts": [{}]}), -32602),
        (call("SendMessage") | {"params": []}, -32602),
    ],
)
def test_what_a_0_3_agent_cannot_do_never_reaches_it(shimmed, request_body, code):
    agent = shimmed("0.3")
    assert agent.post("/", request_body).json()["error"]["code"] == code
    assert agent.seen == []


def test_faulty_json_is_a_parse_error(shimmed):
    agent = shimmed("0.3")
    assert agent.post("/", content=json.dumps(call("GetTask", id="t"))[:-3]).json()["error"]["code"] == -32700
    assert [agent.post("/message:send", content=body).status_code for body in ("{", "[]")] == [400, 400]


@pytest.mark.parametrize(
    ("path", "old_status", "body", "status", "reason"),
    [
        ("/tasks/t", 404, {"message": "gone"}, 404, "TASK_NOT_FOUND"),
        ("/tasks/t", 422, {"message": "bad"}, 400, "INVALID_PARAMS"),
        ("/tasks/t", 501, {"message": "never"}, 400, "UNSUPPORTED_OPERATION"),
        ("/tasks/t", 502, {"message": "odd"}, 500, "INVALID_AGENT_RESPONSE"),
        ("/tasks/t/pushNotificationConfigs/p", 501, {"message": "never"}, 400, "PUSH_NOTIFICATION_NOT_SUPPORTED"),
        ("/extendedAgentCard", 404, {"message": "none"}, 400, "EXTENDED_AGENT_CARD_NOT_CONFIGURED"),
        ("/extendedAgentCard", 404, {"detail": "Not Found"}, 400, "EXTENDED_AGENT_CARD_NOT_CONFIGURED"),
    ],
)
def test_rest_errors_going_up(shimmed, path, old_status, body, status, reason):
    response = shimmed("0.3", reply(body, old_status)).get(path, headers=NEW)
    answer = response.json()["error"]
    assert (response.status_code, answer["code"], answer["details"][0]["reason"]) == (status, status, reason)


@pytest.mark.parametrize(
    ("status", "details", "old_status"),
    [
        (400, [{"reason": "TASK_NOT_CANCELABLE"}], 409),
        (400, [{"reason": "EXTENSION_SUPPORT_REQUIRED"}], 400),
        (401, [], 401),
    ],
)
def test_rest_errors_going_down(shimmed, status, details, old_status):
    body = {"error": {"code": status, "status": "ANY", "message": "why", "details": details}}
    response = shimmed("1.0", reply(body, status)).post("/v1/tasks/t:cancel")
    assert (response.status_code, response.json()) == (old_status, {"message": "why"})


def test_jsonrpc_error_keeps_its_data_and_status(shimmed):
    failure = error(-32001)
    failure["error"]["data"] = {"shard": "3"}
    response = shimmed("0.3", reply(failure, 404)).post("/", call("GetTask", id="t"))
    [info] = response.json()["error"]["data"]
    assert (response.status_code, info["reason"], info["metadata"]) == (404, "TASK_NOT_FOUND", {"shard": "3"})
    assert shimmed("1.0", reply(response.json())).post("/", call("tasks/get", id="t")).json() == failure


@pytest.mark.parametrize("answer", [Reply([b"<html>secret"]), reply(result(old_task("secret"))), reply({})])
def test_faulty_reply_is_an_invalid_agent_response_and_stays_out_of_the_log(shimmed, answer, caplog):
    caplog.set_level(logging.DEBUG, "a2a_migrate")
    response = shimmed("0.3", answer).post("/", call("GetTask", id="secret"), headers={"authorization": "secret"})
    assert response.json()["error"]["code"] == -32006
    assert "cannot be translated" in caplog.text
    assert "secret" not in caplog.text


def test_large_upload_that_only_contains_a_call_passes(shimmed):
    agent, upload = shimmed("0.3", reply({}), max_body=1000), {"archive": [call("GetTask", id="t")] * 100}
    assert (agent.post("/import", upload).status_code, agent.bodies) == (200, [upload])


def test_size_limit_holds_for_translated_bodies_alone(shimmed):
    agent = shimmed("0.3", reply(result(old_task(metadata={"big": "x" * 2000}))), max_body=1000)
    for response in (agent.post("/", call("GetTask", id="x" * 2000)), agent.post("/message:send", {"a": "x" * 2000})):
        assert response.status_code == 413
        assert "limit of 1000 bytes" in response.json()["error"]["message"]
    assert agent.seen == []
    assert "limit of 1000 bytes" in agent.post("/", call("GetTask", id="t")).json()["error"]["message"]
    assert "result" in agent.post("/", call("tasks/get", id="x" * 2000)).json()
    assert agent.bodies[-1] == call("tasks/get", id="x" * 2000)


@pytest.mark.parametrize("adapter", ["sync transport", "async transport"])
def test_compressed_reply(adapter):
    packed = Reply([gzip.compress(json.dumps(result(old_task())).encode())], headers={"content-encoding": "gzip"})
    assert Shimmed(adapter, "0.3", packed).post("/", call("GetTask", id="t")).json() == result(new_task())
