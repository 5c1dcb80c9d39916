"""Doubles for clients keep being called, and keep answering, as they were written to."""

import asyncio
from types import SimpleNamespace
from unittest.mock import AsyncMock, MagicMock, patch

from a2a.client import A2AClient, Client, ClientFactory, create_text_message_object
from a2a.types import JSONRPCErrorResponse, MessageSendParams, SendMessageRequest, Task, TaskState, TaskStatus

TASK = Task(id="t1", context_id="c1", status=TaskStatus(state=TaskState.completed))


async def ask(url):
    client: Client = await ClientFactory.connect(url)
    async for task, _ in client.send_message(create_text_message_object(content="hi"), request_metadata={"n": 1}):
        return task.status.state.value


async def ask_legacy(client: A2AClient):
    params = MessageSendParams(message=create_text_message_object(content="hi"))
    response = await client.send_message(SendMessageRequest(id="r1", params=params))
    return None if isinstance(response.root, JSONRPCErrorResponse) else response.root.result.id


class FakeClient:
    async def send_message(self, request, *, request_metadata=None):
        print(request.message_id != "", request_metadata)
        yield TASK, None


with patch(f"{__name__}.ClientFactory") as factory:
    factory.connect = AsyncMock(return_value=FakeClient())
    print(asyncio.run(ask("http://agent.example.com")))
    factory.connect.assert_awaited_once_with("http://agent.example.com")

legacy = MagicMock(send_message=AsyncMock(return_value=SimpleNamespace(root=SimpleNamespace(result=TASK))))
print(asyncio.run(ask_legacy(legacy)))
sent = legacy.send_message.call_args[0][0]
print(sent.id, sent.params.message.parts[0].root.text)
