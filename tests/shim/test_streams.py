"""Event streams: framing, their start and end, errors, and that nothing waits or lingers."""

import asyncio
import json

import httpx
import pytest

from a2a_migrate.shim import CompatMiddleware, CompatTransport, asgi
from tests.shim.fakes import (
    NEW,
    NEW_MESSAGE,
    OLD_MESSAGE,
    REST_MESSAGE,
    Shimmed,
    call,
    error,
    events,
    frame,
    new_status,
    new_task,
    old_status,
    old_task,
    reply,
    result,
    stream,
)

OLD_STREAM = call("message/stream", message=OLD_MESSAGE)
NEW_STREAM = call("SendStreamingMessage", message=NEW_MESSAGE)
SUBSCRIBE = call("SubscribeToTask", id="t")
BREAK = httpx.RemoteProtocolError("a secret")


def results(response):
    return [event["result"] for event in events(response)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_multi_line_frames_split_anywhere_with_ids_and_pings(shimmed, newline):
    task = new_task(metadata={"text": "é\u2028✓"})
    lines = json.dumps({"task": task}, indent=2, ensure_ascii=False).split("\n")
    text = newline.join([": ping", "", "id: 4", *(f"data: {line}" for line in lines), "", ""])
    response = shimmed("0.3", stream(*(bytes([byte]) for byte in text.encode()))).post(
        "/message:stream", {"message": NEW_MESSAGE}
    )
    ping, event_id, data = filter(None, response.content.splitlines())
    assert (ping, event_id, json.loads(data[5:])) == (b": ping", b"id: 4", {"task": task})


@pytest.mark.parametrize(
    ("sent", "received"),
    [
        ([new_status("COMPLETED")], [old_status("completed", True)]),
        ([new_status("INPUT_REQUIRED")], [old_status("input-required", True)]),
        ([new_status("AUTH_REQUIRED")], [old_status("auth-required", False), old_status("auth-required", True)]),
        ([{"task": new_task("COMPLETED")}], [old_task("completed"), old_status("completed", True)]),
        ([{"message": NEW_MESSAGE}], [OLD_MESSAGE]),
    ],
)
def test_closing_final(shimmed, sent, received):
    assert results(shimmed("1.0", stream(*map(result, sent))).post("/", OLD_STREAM)) == received


def test_0_3_subscription_ends_when_the_task_needs_input(shimmed):
    agent = shimmed("1.0", stream(result(new_status("INPUT_REQUIRED")), result(new_status("WORKING"))))
    assert results(agent.post("/", call("tasks/resubscribe", id="t"))) == [old_status("input-required", True)]


def test_last_frame_needs_no_blank_line(shimmed):
    agent = shimmed("0.3", stream(frame(result(old_status("completed", True))).rstrip()))
    assert results(agent.post("/", NEW_STREAM)) == [new_status("COMPLETED")]


def test_no_history_in_a_stream(shimmed):
    agent = shimmed("0.3", stream(result(old_task(history=[OLD_MESSAGE]))))
    request = call("SendStreamingMessage", message=NEW_MESSAGE, configuration={"historyLength": 0})
    assert results(agent.post("/", request)) == [{"task": new_task()}]


def test_error_before_the_stream_is_framed_as_each_version_expects(shimmed):
    assert events(shimmed("1.0", reply(error(-32001))).post("/", OLD_STREAM)) == [error(-32001)]
    assert shimmed("0.3", stream(error(-32001))).post("/", NEW_STREAM).json()["error"]["code"] == -32001


def test_error_during_the_stream_ends_it_with_no_final(shimmed):
    agent = shimmed("1.0", stream(result(new_status("WORKING")), b"event: error\n" + frame(error(-32603))))
    assert events(agent.post("/", OLD_STREAM)) == [result(old_status("working", False)), error(-32603)]
    agent = shimmed("1.0", stream(new_status("WORKING"), b"event: error\n" + frame({"error": {"message": "no"}})))
    assert events(agent.post("/v1/message:stream", {"message": REST_MESSAGE}))[1:] == [{"message": "no"}]
    response = shimmed("0.3", stream(result(old_task()), error(-32603))).post("/", NEW_STREAM)
    assert (events(response)[1], "event: error" in response.text) == (error(-32603), True)


def test_broken_0_3_rest_stream_becomes_an_error_event(shimmed, caplog):
    response = shimmed("0.3", stream({"task": new_task()}, BREAK)).post("/message:stream", {"message": NEW_MESSAGE})
    assert events(response)[1]["error"]["status"] == "INTERNAL"
    assert "a secret" not in caplog.text + response.text


@pytest.mark.parametrize(
    ("speaks", "request_body", "first"), [("1.0", OLD_STREAM, new_status("WORKING")), ("0.3", NEW_STREAM, old_task())]
)
def test_any_other_break_is_passed_on(shimmed, speaks, request_body, first):
    with pytest.raises(httpx.RemoteProtocolError):
        shimmed(speaks, stream(result(first), BREAK)).post("/", request_body)


@pytest.mark.parametrize(
    ("chunk", "why"), [(b"data: " + b"x" * 2000, "limit of 1000"), (b"data: {\n\n", "not valid JSON")]
)
def test_faulty_frame_ends_the_stream_with_an_error(shimmed, chunk, why):
    agent = shimmed("0.3", stream(result(old_task()), chunk, result(old_task())), max_body=1000)
    _, last = events(agent.post("/", NEW_STREAM))
    assert (last["error"]["code"], why in last["error"]["message"]) == (-32006, True)


@pytest.mark.parametrize("opening", [[], [result(old_task())]])
def test_subscription_opens_with_the_task_once(shimmed, opening):
    agent = shimmed("0.3", reply(result(old_task())), stream(*opening, result(old_status("completed", True))))
    assert results(agent.post("/", SUBSCRIBE)) == [{"task": new_task()}, new_status("COMPLETED")]
    assert [body["method"] for body in agent.bodies] == ["tasks/get", "tasks/resubscribe"]


def test_task_that_finishes_just_before_the_subscription(shimmed):
    done = old_task("completed", artifacts=[{"artifactId": "a", "parts": [{"kind": "text", "text": "hi"}]}])
    agent = shimmed("0.3", reply(result(old_task())), stream(error(-32602, "in terminal state")), reply(result(done)))
    task, artifact, status = results(agent.post("/", SUBSCRIBE))
    assert (task, status) == ({"task": new_task()}, new_status("COMPLETED"))
    assert artifact["artifactUpdate"]["artifact"] == {"artifactId": "a", "parts": [{"text": "hi"}]}


def test_failed_subscription_to_a_running_task_is_an_error(shimmed):
    agent = shimmed("0.3", reply(result(old_task())), stream(error(-32001)), reply(result(old_task())))
    assert events(agent.post("/", SUBSCRIBE))[-1]["error"]["code"] == -32001


def test_plain_result_of_a_streaming_method_is_one_event():
    agent = Shimmed("middleware", "0.3", reply(result(OLD_MESSAGE)))
    assert results(agent.post("/", NEW_STREAM)) == [{"message": NEW_MESSAGE}]


async def run_until_first_event(app):
    """Serve NEW_STREAM as a server would, and hang up at the first event. Returns what was sent."""
    sent, incoming = [], asyncio.Queue()
    incoming.put_nowait({"type": "http.request", "body": json.dumps(NEW_STREAM).encode()})

    async def send(message):
        sent.append(message)
        if message.get("body"):
            incoming.put_nowait({"type": "http.disconnect"})

    scope = {"type": "http", "method": "POST", "path": "/", "headers": [(b"A2A-Version", b"1.0")]}
    await asyncio.wait_for(CompatMiddleware(app, speaks="0.3")(scope, incoming.get, send), 20)
    return sent


async def open_stream(receive, send, event):
    await receive()
    await send({"type": "http.response.start", "status": 200, "headers": [(b"content-type", b"text/event-stream")]})
    await send({"type": "http.response.body", "body": frame(result(event)), "more_body": True})


def test_middleware_sends_each_event_at_once_and_passes_the_disconnect_on():
    heard = []

    async def app(scope, receive, send):
        await open_stream(receive, send, old_task())
        heard.append(await receive())

    sent = asyncio.run(run_until_first_event(app))
    assert heard == [{"type": "http.disconnect"}]
    assert json.loads(sent[1]["body"][5:]) == result({"task": new_task()})


def test_app_that_keeps_its_stream_open_after_final_is_let_go(monkeypatch):
    monkeypatch.setattr(asgi, "_GRACE_SECONDS", 0.01)

    async def app(scope, receive, send):
        await open_stream(receive, send, old_status("completed", True))
        while True:
            await send({"type": "http.response.body", "body": b": ping\n\n", "more_body": True})
            await asyncio.sleep(0.005)

    assert [message.get("more_body") for message in asyncio.run(run_until_first_event(app))] == [None, False]


class EndlessStream(httpx.SyncByteStream, httpx.AsyncByteStream):
    produced, closed = 0, False

    def __iter__(self):
        while True:
            self.produced += 1
            yield frame(result(old_status("working", False)))

    async def __aiter__(self):
        for chunk in self:
            yield chunk

    def close(self):
        self.closed = True

    async def aclose(self):
        self.closed = True


@pytest.mark.parametrize("asynchronous", [False, True])
def test_transport_reads_no_further_than_the_client_and_closes_with_it(asynchronous):
    source = EndlessStream()
    answer = httpx.Response(200, headers={"content-type": "text/event-stream"}, stream=source)
    transport = CompatTransport(httpx.MockTransport(lambda _: answer), speaks="0.3")
    request = {"method": "POST", "url": "http://agent.test/", "json": NEW_STREAM, "headers": NEW}

    async def first_async():
        async with httpx.AsyncClient(transport=transport).stream(**request) as response:
            return await anext(response.aiter_bytes())

    def first_sync():
        with httpx.Client(transport=transport).stream(**request) as response:
            return next(response.iter_bytes())

    first = asyncio.run(first_async()) if asynchronous else first_sync()
    assert (json.loads(first[5:]), source.produced, source.closed) == (result(new_status("WORKING")), 1, True)
