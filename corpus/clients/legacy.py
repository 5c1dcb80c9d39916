"""`A2AClient`, with its envelopes, and a transport used directly."""

import asyncio
from pathlib import Path
from uuid import uuid4

import httpx
from a2a.client import A2ACardResolver, A2AClient
from a2a.client.errors import A2AClientJSONRPCError
from a2a.client.transports import JsonRpcTransport
from a2a.types import (
    CancelTaskRequest,
    GetTaskPushNotificationConfigRequest,
    GetTaskRequest,
    GetTaskResponse,
    JSONRPCErrorResponse,
    MessageSendConfiguration,
    MessageSendParams,
    PushNotificationConfig,
    SendMessageRequest,
    SendMessageResponse,
    SendMessageSuccessResponse,
    SendStreamingMessageRequest,
    SetTaskPushNotificationConfigRequest,
    Task,
    TaskIdParams,
    TaskPushNotificationConfig,
    TaskQueryParams,
    TaskResubscriptionRequest,
)

URL = Path("url.txt").read_text()


def order(text):
    return {"message": {"role": "user", "messageId": uuid4().hex, "parts": [{"kind": "text", "text": text}]}}


class Counter:
    def __init__(self, http, card):
        self.client = A2AClient(http, card, url=URL)

    async def place(self, request: SendMessageRequest) -> SendMessageResponse:
        return await self.client.send_message(request)


def outcome(response):
    match response.root:
        case SendMessageSuccessResponse(result=Task() as task):
            return task.status.state.value
        case JSONRPCErrorResponse(error=error):
            return f"{error.code} {error.message} {error.data}"
    return response.root.result.parts[0].root.text


async def sending(http):
    counter = Counter(http, await A2ACardResolver(http, URL).get_agent_card())
    for text in ("atlas", "who", "vellum", "gold"):
        print(outcome(await counter.place(SendMessageRequest(id=str(uuid4()), params=MessageSendParams(**order(text))))))

    client = A2AClient(httpx_client=http, url=URL)
    request = SendMessageRequest(id="r1", params=order("who"))
    print(request.method, request.id, request.params.message.role.value, list(request.model_dump(exclude_none=True)))
    response = await client.send_message(request, http_kwargs={"headers": {"X-Shop": "quay"}, "timeout": None})
    dump = response.model_dump(mode="json", exclude_none=True)
    print(list(dump), dump["id"], response.root.id, dump["result"]["kind"], dump["result"]["parts"])
    print(hasattr(response.root, "error"), getattr(response.root, "result", None).role.value)

    chunks = [c async for c in client.send_message_streaming(SendStreamingMessageRequest(id=7, params=order("map")))]
    for chunk in chunks:
        event = chunk.model_dump(mode="json", exclude_none=True)
        print(event["id"], chunk.root.result.kind, event["result"].get("final"), event["result"].get("artifact"))
    try:
        async for _ in client.send_message_streaming(SendStreamingMessageRequest(id=8, params=order("vellum"))):
            pass
    except A2AClientJSONRPCError as failure:
        print(failure.error.code, failure.error.message)
    print((await client.get_card()).name)


async def managing(http):
    client = A2AClient(http, url=URL)
    task = (await client.send_message(SendMessageRequest(id=1, params=order("bind")))).root.result
    hook = TaskPushNotificationConfig(
        task_id=task.id, push_notification_config=PushNotificationConfig(id="h1", url="http://127.0.0.1:9/hook")
    )
    saved = await client.set_task_callback(SetTaskPushNotificationConfigRequest(id=2, params=hook))
    found = await client.get_task_callback(GetTaskPushNotificationConfigRequest(id=3, params=TaskIdParams(id=task.id)))
    print(saved.root.result.push_notification_config.id, found.root.result.push_notification_config.url)
    canceled = await client.cancel_task(CancelTaskRequest(id=4, params=TaskIdParams(id=task.id)))
    print(canceled.root.result.status.state.value)
    missing: GetTaskResponse = await client.get_task(GetTaskRequest(id=5, params=TaskQueryParams(id="none")))
    print(missing.model_dump_json(exclude_none=True))

    slow = MessageSendParams(**order("slowly"), configuration=MessageSendConfiguration(blocking=False))
    task = (await client.send_message(SendMessageRequest(id=6, params=slow))).root.result
    await asyncio.sleep(0.1)
    async for chunk in client.resubscribe(TaskResubscriptionRequest(id=7, params=TaskIdParams(id=task.id))):
        print(chunk.root.result.kind)


async def by_transport(http):
    transport = JsonRpcTransport(http, url=URL, extensions=["urn:gilt"])
    print((await transport.send_message(MessageSendParams(**order("who")))).parts[0].root.text)
    print([event.kind async for event in transport.send_message_streaming(MessageSendParams(**order("map")))])


async def main():
    async with httpx.AsyncClient() as http:
        await sending(http)
        await managing(http)
        await by_transport(http)
        print("a2a-version" in http.headers)


asyncio.run(main())
