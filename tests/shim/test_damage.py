"""Whatever is wrong with a request or a reply, the core gives a well-formed answer and never raises."""

import json
import random

import pytest

from a2a_migrate import schema, to_v03
from a2a_migrate.shim import Head, Read, Request, Shim, advance
from tests.shim.fakes import NEW_MESSAGE, call, error, frame, new_status, new_task, result

JUNK = [None, True, 0, -1, 1.5, "", "x", [], [None], [{}], {}, {"x": None}]
ARTIFACT = {"artifactId": "a", "parts": [{"raw": "aGk="}]}
TASK = new_task(history=[NEW_MESSAGE], artifacts=[ARTIFACT])
CONFIG = {"taskId": "t", "id": "p", "url": "u", "authentication": {"scheme": "Bearer"}}
CARD = {
    "name": "n",
    "supportedInterfaces": [{"url": "u", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}],
    "capabilities": {"streaming": True},
    "skills": [{"id": "s"}],
    "securitySchemes": {"key": {"mtlsSecurityScheme": {}}},
}
EVENTS = [
    {"task": TASK},
    new_status("FAILED"),
    {"artifactUpdate": {"taskId": "t", "artifact": ARTIFACT, "append": True}},
]
SAMPLES = {
    "SendMessageRequest": {"message": NEW_MESSAGE | {"taskId": "t"}, "configuration": {"historyLength": 1}},
    "SendMessageResponse": {"task": TASK},
    "Task": TASK,
    "TaskPushNotificationConfig": CONFIG,
    "ListTaskPushNotificationConfigsResponse": {"configs": [CONFIG]},
    "AgentCard": CARD,
}


def damaged(value, chance):
    if chance.random() < 0.04:
        return chance.choice(JUNK)
    if isinstance(value, dict):
        return {key: damaged(item, chance) for key, item in value.items() if chance.random() > 0.03}
    return [damaged(item, chance) for item in value] if isinstance(value, list) else value


def spelled(payload, version, rest=False, **what):
    if version == "1.0":
        return payload
    return to_v03(payload, unmapped="drop", dialect="rest" if rest else "kind", **what)


def run(shim, request, answer):
    """Drive the core as an adapter would, and check that the caller gets one head, then JSON."""
    exchange, output = shim.exchange(request), []
    step = advance(exchange, None) if exchange else None
    while step is not None:
        if isinstance(step, Request):
            head, *chunks = answer(step)
            step = advance(exchange, head)
        elif isinstance(step, Read):
            step = advance(exchange, chunks.pop() if chunks else b"")
        else:
            output.append(step)
            step = advance(exchange, None)
    if exchange:
        assert isinstance(output[0], Head)
        for chunk in output[1:]:
            json.loads(chunk.rpartition(b"data: ")[2])
    return bool(exchange)


def posted(verb, path, version, payload):
    return Request(verb, path, "", [(b"a2a-version", version.encode())], json.dumps(payload).encode())


@pytest.mark.parametrize("rest", [False, True])
@pytest.mark.parametrize(("speaks", "callers"), [("0.3", "1.0"), ("1.0", "0.3")])
@pytest.mark.parametrize("name", [name for name, method in schema.methods().items() if method.v03])
def test_calls(name, speaks, callers, rest):
    chance, shim, method, route = random.Random(name), Shim(speaks), schema.methods()[name], schema.routes()[name]
    ids = {key: "t" for key in ("id", "taskId") if key in schema.objects()[method.params].fields}
    params = SAMPLES.get(method.params, ids)
    body = spelled(params if rest else call(name, **params), callers, rest, type="request", method=name)
    path = (route.v1 if callers == "1.0" else route.v03).format(id="t", taskId="t") if rest else "/"

    def answer(request):
        if chance.random() < 0.15:
            failure = {"message": "no"} | error(-32001) if chance.random() < 0.5 else {"message": "no"}
            return Head(chance.choice([200, 404, 500]), []), json.dumps(damaged(failure, chance)).encode()
        extra = (b"accept", b"application/json") in request.headers and method.streams
        answered = schema.methods()["GetTask"] if extra else method
        value = chance.choice(EVENTS) if answered.streams else SAMPLES.get(answered.result, {})
        payload = spelled(value if rest else result(value), speaks, rest, type="response", method=answered.name)
        if answered.streams:
            return Head(200, [(b"content-type", b"text/event-stream")]), frame(damaged(payload, chance))
        return Head(200, []), json.dumps(damaged(payload, chance)).encode()

    requests = [posted(route.verbs[0] if rest else "POST", path, callers, damaged(body, chance)) for _ in range(300)]
    assert sum(run(shim, request, answer) for request in requests) > 150


@pytest.mark.parametrize(("speaks", "senders"), [("0.3", "1.0"), ("1.0", "0.3")])
def test_notifications(speaks, senders):
    chance, shim = random.Random(1), Shim(speaks)
    payloads = [damaged(spelled(chance.choice(EVENTS), senders, type="event"), chance) for _ in range(3000)]
    assert sum(run(shim, posted("POST", "/", "", payload), lambda _: [Head(200, [])]) for payload in payloads) > 1000


@pytest.mark.parametrize("speaks", ["0.3", "1.0"])
def test_cards(speaks):
    chance, shim, card = random.Random(1), Shim(speaks), spelled(CARD, speaks, type="card")
    request = Request("GET", "/.well-known/agent.json", "", [])
    for _ in range(2000):
        assert run(shim, request, lambda _: (Head(200, []), json.dumps(damaged(card, chance)).encode()))
