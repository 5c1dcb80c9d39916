"""Each kind of failure reaches the clause that it reached on 0.3."""

import asyncio
import json
import unittest

import httpx
from a2a.client import A2ACardResolver, A2AClient, ClientConfig, ClientFactory, errors
from a2a.client.errors import (
    A2AClientError,
    A2AClientHTTPError,
    A2AClientJSONError,
    A2AClientJSONRPCError,
    A2AClientTimeoutError,
)
from a2a.types import GetTaskRequest, JSONRPCError, JSONRPCErrorResponse, TaskNotFoundError, TaskQueryParams

CARD = {
    "name": "Old",
    "description": "Never upgraded",
    "url": "http://old.example.com/",
    "version": "1",
    "protocolVersion": "0.2.6",
    "capabilities": {},
    "defaultInputModes": [],
    "defaultOutputModes": [],
    "skills": [],
}
ERRORS = {"gone": {"code": -32001, "message": "Task not found"}, "own": {"code": -32050, "message": "No", "data": [1]}}


def answer(request):
    case = json.loads(request.content)["params"]["id"] if request.content else request.url.path.split("/")[1]
    if case in ("down", "slow"):
        raise (httpx.ConnectError if case == "down" else httpx.ReadTimeout)(case)
    if case in ERRORS:
        return httpx.Response(200, json={"jsonrpc": "2.0", "id": 1, "error": ERRORS[case]})
    replies = {"denied": httpx.Response(401), "html": httpx.Response(200, text="<p>"), "card": httpx.Response(200, json=CARD)}
    return replies.get(case, httpx.Response(200, json={"status": "up"}))


async def by_clause(call):
    try:
        await call
    except errors.A2AClientInvalidStateError:
        return "out of order"
    except A2AClientHTTPError as error:
        return f"http {error.status_code}"
    except errors.A2AClientJSONRPCError as error:
        return f"rpc {error.error.message}"
    except (A2AClientJSONError, A2AClientTimeoutError) as error:
        return f"timeout {isinstance(error, A2AClientTimeoutError)}"


def by_test(error: Exception):
    if isinstance(error, A2AClientHTTPError | A2AClientTimeoutError):
        return f"transport {getattr(error, 'status_code', 0)}"
    if isinstance(error, A2AClientJSONRPCError):
        return f"rpc {error.error.code}"
    return f"other {isinstance(error, A2AClientError)}"


RETRIED = (A2AClientHTTPError, A2AClientJSONError, OSError)


async def by_tuple(call):
    try:
        await call
    except RETRIED:
        return "again"
    except A2AClientError:
        return "give up"


async def by_assertion(call):
    try:
        with unittest.TestCase().assertRaises(A2AClientHTTPError) as caught:
            await call
    except Exception:
        return "the test fails"
    return caught.exception.status_code


class Busy(A2AClientHTTPError):
    def __init__(self):
        super().__init__(429, "busy")


async def main():
    http = httpx.AsyncClient(transport=httpx.MockTransport(answer))
    for case in ("denied", "down", "slow", "html", "health"):
        try:
            await A2ACardResolver(http, f"http://old.example.com/{case}").get_agent_card()
        except A2AClientJSONError:
            print(case, "is no card")
        except A2AClientError as error:
            print(case, hasattr(error, "status_code") and error.status_code, error.message)

    card = await A2ACardResolver(http, "http://old.example.com/card").get_agent_card()
    client = ClientFactory(ClientConfig(httpx_client=http)).create(card)
    for case in ("denied", "down", "slow", "html", "gone", "own"):
        print(case, await by_clause(client.get_task(TaskQueryParams(id=case))))
    for case in ("denied", "down", "slow", "html", "gone", "own"):
        try:
            await client.get_task(TaskQueryParams(id=case))
        except A2AClientError as error:
            print(case, by_test(error), type(error).__name__, f"{error}")

    for case in ("denied", "html", "slow"):
        request = TaskQueryParams(id=case)
        print(case, await by_tuple(client.get_task(request)), await by_assertion(client.get_task(request)))

    legacy = A2AClient(http, card)
    for case in ("gone", "own"):
        print((await legacy.get_task(GetTaskRequest(id=1, params=TaskQueryParams(id=case)))).model_dump())
    refusal = (await legacy.get_task(GetTaskRequest(id=1, params=TaskQueryParams(id="gone")))).root.error
    print(isinstance(refusal, JSONRPCError), isinstance(refusal, TaskNotFoundError))
    print(await by_clause(legacy.get_task(GetTaskRequest(id=1, params=TaskQueryParams(id="denied")))))

    made = A2AClientJSONRPCError(JSONRPCErrorResponse(error=JSONRPCError(code=-32051, message="made")))
    for error in (Busy(), A2AClientHTTPError(404, "lost"), A2AClientJSONError("odd"), made, errors.A2AClientInvalidArgsError("no"), ValueError()):
        print(by_test(error))
    print(Busy(), Busy().message)


asyncio.run(main())
