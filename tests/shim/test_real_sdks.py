"""Each real client against the other version's real server, on loopback, through each adapter and on each binding."""

import subprocess
import time
import uuid
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import product

import httpx
import pytest

from tests.shim import peers

PARTS = [
    "héllo ✓",
    {"hex": "00fffe68656c6c6f", "type": "application/octet-stream"},
    {"hex": b"aGVsbG8=".hex(), "type": "text/plain"},  # A file whose content is itself base64
    {"link": "https://files.example/a.png", "type": "image/png"},
    {"data": {"kind": "text", "role": "user"}},
]
# What a client reports: a 0.3 one on JSON-RPC, a 0.3 one on HTTP+JSON, a 1.0 one.
NOT_FOUND = (-32001, 404, "TaskNotFoundError")
NOT_CANCELABLE = (-32002, 409, "TaskNotCancelableError")
FINISHED = (-32602, 422, "UnsupportedOperationError")
WRONG_CONTENT = (-32005, 415, "ContentTypeNotSupportedError")


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    """The address of each SDK's process."""
    logs = tmp_path_factory.mktemp("peers")
    with ExitStack() as stack:
        processes = {}
        for sdk in ("old", "new"):
            log = stack.enter_context((logs / f"{sdk}.log").open("w"))
            command = peers.command(sdk, "tests.shim.peers.serve", sdk)
            processes[sdk] = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log))
            stack.callback(processes[sdk].kill)
        urls = {sdk: process.stdout.readline().decode().strip() for sdk, process in processes.items()}
        assert all(urls.values()), [log.read_text() for log in logs.iterdir()]
        yield urls


@pytest.fixture(scope="module")
def http():
    with httpx.Client(timeout=60, trust_env=False) as client:
        yield client


@dataclass
class Pair:
    http: httpx.Client
    sites: dict
    client: str
    adapter: str
    binding: str

    def __call__(self, operation, options=None, **arguments):
        """Have the client run an operation against the server of the other version."""
        server = self.sites["new" if self.client == "old" else "old"]
        order = {"url": f"{server}/{self.adapter}/agent", "adapter": self.adapter, "binding": self.binding}
        order |= {"operation": operation, "options": options or {}, "arguments": arguments}
        return self.http.post(f"{self.sites[self.client]}/drive", json=order).raise_for_status().json()

    def start(self, command):
        [task] = self("send", {"wait": command != "wait"}, parts=[command])
        return task["id"]

    def error(self, spellings):
        return {"error": spellings[2 if self.client == "new" else self.binding == "HTTP+JSON"]}

    def hook(self):
        return {"url": f"{self.sites[self.client]}/{self.adapter}/hook", "token": str(uuid.uuid4())}

    def notifications(self, hook, until):
        for _ in range(400):
            received = self.http.get(f"{self.sites[self.client]}/notifications/{hook['token']}").json()
            if until in states(received):
                break
            time.sleep(0.05)
        return received


def pairs(*clients):
    cases = list(product(clients, ["middleware", "transport"], ["JSONRPC", "HTTP+JSON"]))

    @pytest.fixture(params=cases, ids="-".join)
    def fixture(request, http, sites):
        return Pair(http, sites, *request.param)

    return fixture


pair, old_client, new_client = pairs("old", "new"), pairs("old"), pairs("new")


def states(events):
    return [event.get("state", event["is"]) for event in events]


def test_send_waits_and_keeps_every_kind_of_part(pair):
    [task] = pair("send", parts=PARTS)
    assert (task["state"], task["parts"]) == ("completed", PARTS)


def test_stream(pair):
    events = pair("send", {"stream": True}, parts=PARTS)
    assert states(events) == ["submitted", "working", "artifact", "completed"]
    assert events[2]["parts"] == PARTS


@pytest.mark.parametrize("stream", [False, True])
def test_message_reply_and_extensions(pair, stream):
    events = pair("send", {"stream": stream}, parts=["extensions"], extensions=["urn:a", "urn:b"])
    assert events == [{"is": "message", "parts": ["urn:a,urn:b"]}]


@pytest.mark.parametrize("stream", [False, True])
def test_multi_turn(pair, stream):
    first = pair("send", {"stream": stream}, parts=["ask"])
    second = pair("send", {"stream": stream}, parts=["this one"], task=first[0]["id"])
    assert (states(first)[-1], states(second)[-1]) == ("input_required", "completed")
    assert pair("get", task=first[0]["id"])["parts"] == ["this one"]


@pytest.mark.parametrize(
    ("command", "state"), [("hi", "completed"), ("ask", "input_required"), ("log in", "auth_required")]
)
def test_old_client_gets_one_final_event_last(old_client, command, state):
    events = old_client("send", {"stream": True}, parts=[command])
    assert [event for event in events if event.get("final")] == [events[-1]]
    assert events[-1]["state"] == state


def test_history_length(pair):
    task = pair.start("ask")
    pair("send", parts=["this one"], task=task)
    whole, one, zero = (pair("get", task=task, history=length)["history"] for length in (None, 1, 0))
    assert whole > one == 1
    assert zero == (whole if pair.client == "old" else 0)


def test_send_without_waiting_then_cancel(pair):
    task = pair.start("wait")
    assert pair("get", task=task)["state"] in ("submitted", "working")
    assert pair("cancel", task=task)["state"] == "canceled"


def test_subscribe_starts_with_the_task(pair):
    task = pair.start("wait")
    events = pair("watch", task=task, then=["cancel", {}])
    assert (events[0]["is"], events[0]["id"], events[-1]["state"]) == ("task", task, "canceled")


def test_subscribe_to_a_task_that_waits_for_input(new_client):
    assert states(new_client("watch", task=new_client.start("ask"), then=None)) == ["input_required"]


def test_push_config_without_an_id_gets_the_tasks(pair):
    task, hook = pair.start("ask"), pair.hook()
    assert pair("set_config", task=task, **hook) == hook | {"id": task}
    assert pair("get_config", task=task, id=task) == hook | {"id": task}


def test_old_client_may_get_a_config_without_naming_it(old_client):
    task, config = old_client.start("ask"), old_client.hook() | {"id": "mine"}
    old_client("set_config", task=task, **config)
    assert old_client("get_config", task=task) == config


def test_several_push_configs(new_client):
    task = new_client.start("ask")
    configs = [new_client("set_config", task=task, id=name, **new_client.hook()) for name in ("first", "second")]
    outcomes = [
        new_client("get_config", task=task, id="second"),
        new_client("list_configs", task=task),
        new_client("delete_config", task=task, id="first"),
    ]
    if new_client.binding == "HTTP+JSON":  # The 0.3.26 server has none of these there.
        assert outcomes == [{"error": "UnsupportedOperationError"}] * 3
    else:
        assert outcomes == [configs[1], configs, None]
        assert new_client("get_config", task=task, id="first") == new_client.error(NOT_FOUND)


def test_push_delivery(pair):
    hook = pair.hook()
    pair("send", {"stream": True, "hook": hook}, parts=PARTS)
    received = pair.notifications(hook, until="completed")
    assert {event["is"] for event in received} == {"task"}
    assert (received[-1]["state"], received[-1]["parts"]) == ("completed", PARTS)


def test_extended_card(pair):
    assert pair("extended_card") == "extended"


def test_unknown_task(pair):
    assert pair("get", task="none") == pair("cancel", task="none") == pair.error(NOT_FOUND)
    assert pair("send", {"stream": True}, parts=["hi"], task="none") == pair.error(NOT_FOUND)


def test_finished_task(pair):
    task = pair.start("hi")
    assert pair("cancel", task=task) == pair.error(NOT_CANCELABLE)
    for stream in (False, True):
        assert pair("send", {"stream": stream}, parts=["more"], task=task) == pair.error(FINISHED)


def test_error_raised_by_the_agent(pair):
    assert pair("send", parts=["refuse"]) == pair.error(WRONG_CONTENT)


def test_refused_subscriptions_and_listing(new_client):
    assert new_client("watch", task="none", then=None) == new_client.error(NOT_FOUND)
    assert new_client("watch", task=new_client.start("hi"), then=None) == new_client.error(FINISHED)
    assert new_client("list_tasks") == {"error": "UnsupportedOperationError"}
