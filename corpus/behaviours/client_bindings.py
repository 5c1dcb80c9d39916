"""Clients over REST and gRPC, with credentials, polling, and code that does not say what it is given."""

import asyncio
from dataclasses import replace

import grpc
import httpx
from a2a.client import (
    A2AClientHTTPError,
    AuthInterceptor,
    ClientCallContext,
    ClientConfig,
    ClientFactory,
    InMemoryContextCredentialStore,
    create_text_message_object,
)
from a2a.client.transports import GrpcTransport, RestTransport
from a2a.grpc import a2a_pb2_grpc
from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2ARESTFastAPIApplication, A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler, GrpcHandler
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import (
    AgentCapabilities,
    AgentCard,
    HTTPAuthSecurityScheme,
    MessageSendConfiguration,
    MessageSendParams,
    Part,
    SecurityScheme,
    TaskQueryParams,
    TaskState,
    TextPart,
    TransportProtocol,
)
from a2a.utils import new_task


class Doorman(AgentExecutor):
    async def execute(self, context, event_queue):
        headers = context.call_context.state.get("headers", {})
        task = new_task(context.message)
        await event_queue.enqueue_event(task)
        await asyncio.sleep(0.3)
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        await updater.add_artifact([Part(TextPart(text=f"{headers.get('authorization')} {headers.get('x-door')}"))])
        await updater.complete()

    async def cancel(self, context, event_queue):
        pass


def card_for(url, binding):
    return AgentCard(
        name="Doorman",
        description="Says who knocked",
        url=url,
        preferred_transport=binding,
        version="1",
        default_input_modes=[],
        default_output_modes=[],
        capabilities=AgentCapabilities(streaming=True),
        security_schemes={"pass": SecurityScheme(root=HTTPAuthSecurityScheme(scheme="bearer"))},
        security=[{"pass": []}],
        skills=[],
    )


def handler():
    return DefaultRequestHandler(Doorman(), InMemoryTaskStore())


async def knock(registry, **options):
    async for event in registry["door"].send_message(create_text_message_object(content="knock"), **options):
        task, _ = event
    print(task.status.state.value, task.artifacts and task.artifacts[0].parts[0].root.text)
    return task


async def over_jsonrpc():
    card = card_for("http://door.example.com/", "JSONRPC")
    http = httpx.AsyncClient(transport=httpx.ASGITransport(app=A2AStarletteApplication(card, handler()).build()))
    store = InMemoryContextCredentialStore()
    await store.set_credentials("s1", "pass", "open-sesame")
    call_context = ClientCallContext(state={"sessionId": "s1"})
    call_context.state["http_kwargs"] = {"headers": {"X-Door": "back"}, "timeout": httpx.Timeout(3)}
    print(await AuthInterceptor(store).intercept("message/send", {}, {}, card, call_context))

    config = ClientConfig(httpx_client=http, streaming=False, polling=True)
    async with await ClientFactory.connect(card, config, interceptors=[AuthInterceptor(store)]) as client:
        task = await knock(dict(door=client), context=call_context)
        while task.status.state != TaskState.completed:
            await asyncio.sleep(0.02)
            task = await client.get_task(TaskQueryParams(id=task.id), context=call_context)
        print(task.artifacts[0].parts[0].root.text)
        try:
            await client.get_task(TaskQueryParams(id="none"))
        except Exception as error:
            print(error.error.code, getattr(error, "status_code", None))
    print(http.is_closed)


async def over_rest():
    card = card_for("http://door.example.com", "HTTP+JSON")
    http = httpx.AsyncClient(transport=httpx.ASGITransport(app=A2ARESTFastAPIApplication(card, handler()).build()))
    options = {"httpx_client": http, "supported_transports": [TransportProtocol.jsonrpc]}
    client = ClientFactory(replace(ClientConfig(**options), supported_transports=["HTTP+JSON"])).create(card)
    await knock(dict(door=client))
    try:
        await client.get_task(TaskQueryParams(id="none"))
    except A2AClientHTTPError as error:
        print(error.status_code)
    message = create_text_message_object(content="knock")
    request = MessageSendParams(message=message, configuration=MessageSendConfiguration(blocking=True))
    print((await RestTransport(http, card).send_message(request)).status.state.value)


async def over_grpc():
    server = grpc.aio.server()
    card = card_for(f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}", "GRPC")
    a2a_pb2_grpc.add_A2AServiceServicer_to_server(GrpcHandler(card, handler()), server)
    await server.start()
    config = ClientConfig(supported_transports=[TransportProtocol.grpc], grpc_channel_factory=grpc.aio.insecure_channel)
    client = ClientFactory(config).create(card)
    task = await knock(dict(door=client))
    try:
        await client.get_task(TaskQueryParams(id="none"))
    except grpc.aio.AioRpcError as error:
        print(error.code())
    async with grpc.aio.insecure_channel(card.url) as channel:
        print((await GrpcTransport(channel, card).get_task(TaskQueryParams(id=task.id))).status.state.value)
    await client.close()
    await server.stop(0)


for run in (over_jsonrpc, over_rest, over_grpc):
    asyncio.run(run())
