"""Clients from a factory: streams, consumers, interceptors, headers, extensions and push configs."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path

import httpx
from a2a.client import (
    A2ACardResolver,
    A2AClientError,
    Client,
    ClientCallContext,
    ClientCallInterceptor,
    ClientConfig,
    ClientEvent,
    ClientFactory,
    create_text_message_object,
    minimal_agent_card,
)
from a2a.types import (
    GetTaskPushNotificationConfigParams,
    Message,
    MessageSendConfiguration,
    PushNotificationConfig,
    TaskIdParams,
    TaskPushNotificationConfig,
    TaskQueryParams,
    TaskStatusUpdateEvent,
)

URL = Path("url.txt").read_text()
HOOK = PushNotificationConfig(url="http://127.0.0.1:9/hook", token="t")


def order(text):
    return create_text_message_object(content=text)


async def relay(client: Client, text: str, **options) -> AsyncIterator[ClientEvent | Message]:
    async for event in client.send_message(order(text), **options):
        yield event


async def who(client, **options):
    return (await anext(relay(client, "who", **options))).parts[0].root.text


async def note(event, card):
    match event:
        case (task, update):
            print(" ", card.name, task.status.state.value, update and update.kind)
        case Message(parts=parts):
            print(" ", card.name, parts[0].root.text)


class Clerk(ClientCallInterceptor):
    async def intercept(self, method_name, request_payload, http_kwargs, agent_card, context):
        print(" ", method_name, context and context.state.get("clerk"), sorted(http_kwargs.get("headers", {})))
        http_kwargs.setdefault("headers", {})["X-Clerk"] = "ines"
        return request_payload, http_kwargs


class Stamp:
    async def intercept(self, method_name, request_payload, http_kwargs, agent_card, context):
        params = request_payload["params"]
        params["metadata"] = {"first": params["message"]["parts"][0]["kind"], "context": str(context is not None)}
        return request_payload, http_kwargs


async def streams(http, card):
    client = ClientFactory(ClientConfig(httpx_client=http)).create(card)
    statuses = []
    async for task, update in client.send_message(order("atlas")):
        statuses.append(task.status)
        parts = [part.root.kind for artifact in task.artifacts or [] for part in artifact.parts]
        print(isinstance(update, TaskStatusUpdateEvent) and update.final, len(task.history), parts, task.metadata)
    print([status.state.value for status in statuses])

    events = [event async for event in relay(client, "bind")]
    waiting = events[-1][0]
    answer = order("linen")
    answer.task_id, answer.context_id = waiting.id, waiting.context_id
    async for task, _ in client.send_message(answer):
        print(task.id == waiting.id, task.status.state.value, len(task.history))
    print(len((await client.get_task(TaskQueryParams(id=waiting.id, history_length=0))).history))

    poller = ClientFactory(ClientConfig(httpx_client=http, streaming=False)).create(card)
    task, update = await anext(poller.send_message(order("slowly"), configuration=MessageSendConfiguration(blocking=False)))
    await asyncio.sleep(0.1)
    async for task, update in client.resubscribe(TaskIdParams(id=task.id)):
        print(task.status.state.value, update.kind)
    try:
        await client.cancel_task(TaskIdParams(id=task.id))
    except A2AClientError as error:
        print("refused", error.error.code)


async def hooks(http, card):
    factory = ClientFactory(ClientConfig(httpx_client=http), consumers=[note])
    print(len([event async for event in factory.create(card).send_message(order("map"))]))
    plain = ClientFactory(ClientConfig(httpx_client=http, streaming=False))
    client = plain.create(card, [note], [Clerk(), Stamp()], ["urn:gilt"])
    print(await who(client))
    print(await who(client, context=ClientCallContext(state={"clerk": "new", "http_kwargs": {"headers": {"X-Shop": "quay"}}})))
    client = await ClientFactory.connect(URL, client_config=ClientConfig(httpx_client=http))
    await client.add_event_consumer(note)
    async for reply in client.send_message(order("who"), request_metadata={"rush": "yes"}, extensions=["urn:a", "urn:b"]):
        print(reply.parts[0].root.text)
    print((await client.get_card()).name)


async def options(http, card):
    config = ClientConfig(httpx_client=http, extensions=["urn:gilt"], push_notification_configs=[HOOK])
    config.supported_transports = ["JSONRPC"]
    print(config.supported_transports, [one.token for one in config.push_notification_configs])
    client = ClientFactory(config).create(card)
    print(await who(client), "/", await who(client, extensions=["urn:plain"]))
    [*_, (task, _)] = [event async for event in relay(client, "bind")]
    print((await client.get_task_callback(GetTaskPushNotificationConfigParams(id=task.id))).push_notification_config.token)
    second = PushNotificationConfig(id="h2", url=HOOK.url)
    saved = await client.set_task_callback(TaskPushNotificationConfig(task_id=task.id, push_notification_config=second))
    print(saved.push_notification_config.id)

    bare = ClientFactory(ClientConfig(httpx_client=http)).create(minimal_agent_card(URL))
    print(await who(bare))
    by_hand = {"jsonrpc": "2.0", "id": 1, "method": "tasks/get", "params": {"id": task.id}}
    print((await http.post(URL, json=by_hand)).json()["result"]["status"]["state"])
    await bare.close()
    print(http.is_closed)


async def main():
    http = httpx.AsyncClient()
    card = await A2ACardResolver(http, URL).get_agent_card()
    await streams(http, card)
    await hooks(http, card)
    await options(http, card)


asyncio.run(main())
