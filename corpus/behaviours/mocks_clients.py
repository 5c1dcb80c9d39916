"""Mocks of a client are called as their tests expect, and real clients still work."""

import asyncio
from unittest.mock import AsyncMock, MagicMock, Mock, create_autospec, patch

import httpx
from a2a.client import BaseClient, Client, ClientConfig, ClientFactory, create_text_message_object
from a2a.client.errors import A2AClientJSONRPCError
from a2a.types import (
    AgentCapabilities,
    AgentCard,
    GetTaskPushNotificationConfigParams,
    PushNotificationConfig,
    Task,
    TaskIdParams,
    TaskPushNotificationConfig,
    TaskState,
    TaskStatus,
)

TASK = Task(id="t1", context_id="c1", status=TaskStatus(state=TaskState.completed))
HOOK = TaskPushNotificationConfig(task_id="t1", push_notification_config=PushNotificationConfig(url="http://h/"))
CARD = AgentCard(
    name="Far",
    description="",
    url="http://far.example.com/",
    version="1",
    capabilities=AgentCapabilities(),
    default_input_modes=[],
    default_output_modes=[],
    skills=[],
)


def connect(http, consumers):
    config = ClientConfig(httpx_client=http, supported_transports=["JSONRPC"], push_notification_configs=[])
    return ClientFactory(config, consumers=consumers).create(CARD)


async def register(client: Client):
    await client.add_event_consumer(print)
    saved = await client.set_task_callback(HOOK)
    return (await client.get_card()).name, saved.push_notification_config.url


async def watch(client: Client):
    hook = await client.get_task_callback(GetTaskPushNotificationConfigParams(id="t1"))
    return hook.task_id, [task.id async for task, _ in client.resubscribe(TaskIdParams(id="t1"))]


async def ask(client: Client):
    try:
        events = client.send_message(create_text_message_object(content="hi"), request_metadata={"n": 1})
        return [task.id async for task, _ in events]
    except A2AClientJSONRPCError as error:
        return error.error.code


async def by_method(http, consumers, interceptors):
    client = ClientFactory(ClientConfig(httpx_client=http)).create(CARD, consumers, interceptors)
    save = client.set_task_callback
    return (await save(HOOK)).push_notification_config.url


class Wrapper:
    def __init__(self, inner: Client):
        self._inner = inner

    def __getattr__(self, name):
        return getattr(self._inner, name)


def remember(key, value): ...


def configure():
    remember("config", ClientConfig(supported_transports=["GRPC"]))


async def one_task():
    yield TASK, None


def echo(request):
    return httpx.Response(200, json={"jsonrpc": "2.0", "id": 1, "result": HOOK.model_dump(exclude_none=True)})


async def main():
    http = httpx.AsyncClient(transport=httpx.MockTransport(echo))
    print(await register(connect(http, None)))

    print(await by_method(http, [], None))

    print((await Wrapper(connect(http, None)).get_card()).name)

    captured = {}
    with patch(f"{__name__}.remember", captured.__setitem__):
        configure()
    print(captured["config"].supported_transports, captured["config"].push_notification_configs)

    client = AsyncMock(spec=Client)
    client.get_card.return_value = CARD
    client.set_task_callback.return_value = client.get_task_callback.return_value = HOOK
    client.resubscribe = Mock(return_value=one_task())
    print(await register(client), await watch(client))
    client.get_card.assert_awaited_once_with()
    client.add_event_consumer.assert_awaited_once_with(print)
    client.resubscribe.assert_called_once_with(TaskIdParams(id="t1"))

    strict = create_autospec(BaseClient, instance=True)
    strict.send_message.return_value = one_task()
    print(await ask(strict))
    strict.send_message.side_effect = A2AClientJSONRPCError(MagicMock(error=MagicMock(code=7)))
    print(await ask(strict))

    with patch("a2a.client.BaseClient.send_message", return_value=one_task()) as send:
        print(await ask(connect(http, None)), send.call_args.kwargs)


asyncio.run(main())
