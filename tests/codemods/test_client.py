"""What the client rules report, and what they leave alone."""

from textwrap import dedent

import pytest

from tests.programs import apply, assert_behaves_as_before, check, rewritten, run_on_1x

OLD = "from a2a.types import TextPart\n"


def findings(folder, source, level):
    (folder / "example.py").write_text(dedent(source))
    return [f.name for f in check(folder).findings if f.level == level and f.code.startswith("A2A5")]


def test_client_written_for_1x_is_left_alone(tmp_path):
    source = dedent("""
        from a2a.client import A2AClientError, ClientCallContext, ClientConfig, ClientFactory, minimal_agent_card
        from a2a.client.transports import JsonRpcTransport
        from a2a.types import GetTaskRequest, SendMessageRequest, SendMessageResponse


        async def ask(http, card, request: SendMessageRequest, interceptors) -> SendMessageResponse:
            client = ClientFactory(ClientConfig(httpx_client=http)).create(card, interceptors)
            JsonRpcTransport(http, minimal_agent_card("http://a", ["JSONRPC"]), "http://a")
            try:
                async for response in client.send_message(request, context=ClientCallContext(timeout=3)):
                    if response.HasField("task"):
                        return SendMessageResponse(task=await client.get_task(GetTaskRequest(id=response.task.id)))
            except A2AClientError:
                await http.post("http://a/log")
            await client.close()
    """)
    (tmp_path / "example.py").write_text(source)
    assert check(tmp_path).findings == []


@pytest.mark.parametrize(
    "source",
    [
        "async def f(bot, text):\n    await bot.send_message(text)\n    await bot.close()",
        "async def f(chat):\n    async for token in chat.send_message('hi'):\n        print(token)",
        "def f(call):\n    try:\n        call()\n    except Exception as e:\n        return e.status_code",
        "class Filter:\n    def intercept(self, a, b, c, d, e): ...",
        "def f(tree):\n    return tree.root.error",
    ],
)
def test_look_alike_is_left_alone(source, tmp_path):
    assert source in rewritten(tmp_path, f"{OLD}\n\n{source}\n")


@pytest.mark.parametrize(
    ("rule", "source"),
    [
        ("client-config", "ClientConfig(extensions=['urn:a'], grpc_channel_factory=open_channel)"),
        ("client-config", "ClientConfig().extensions.append('urn:a')"),
        ("client-factory", "ClientFactory(ClientConfig()).register('MQTT', produce)"),
        ("client-error", "retry(on=A2AClientHTTPError)"),
        ("call-context", "A2AClient(http, card).get_task(request, http_kwargs={'auth': login})"),
        (
            "call-context",
            "class Login(ClientCallInterceptor):\n"
            "    async def intercept(self, name, payload, http_kwargs, card, context):\n"
            "        return payload, {**http_kwargs, 'auth': login}",
        ),
        (
            "client-config",
            "from a2a.types import MessageSendConfiguration\n"
            "client = ClientFactory(ClientConfig(polling=True)).create(card)\n"
            "client.send_message(message, configuration=MessageSendConfiguration(blocking=True))",
        ),
        (
            "envelope",
            "from a2a.types import GetTaskSuccessResponse, SendMessageSuccessResponse\n"
            "def show(root):\n"
            "    if isinstance(root, GetTaskSuccessResponse): print('got')\n"
            "    elif isinstance(root, SendMessageSuccessResponse): print('sent')",
        ),
        ("envelope", "async def kind(client: A2AClient):\n    return type((await client.get_task(one)).root).__name__"),
        ("client-call", "def trace(client: Client):\n    client.send_message = traced(client.send_message)"),
        ("client-subclass", "def send(client: Client, params):\n    return client._transport.send_message(params)"),
        ("client-subclass", "class Signing(AuthInterceptor):\n    async def intercept(self, *args): ..."),
    ],
)
def test_what_has_no_equivalent_is_reported(rule, source, tmp_path):
    assert findings(tmp_path, f"{OLD}from a2a.client import *\n{source}\n", "manual") == [rule]


def test_http_option_that_cannot_be_seen_is_refused_when_it_is_used(tmp_path):
    source = """
        import asyncio, json, httpx
        from a2a.client import A2AClient

        client = A2AClient(httpx.AsyncClient(transport=httpx.MockTransport(print)), url="http://agent.example.com")
        asyncio.run(client.get_task(None, http_kwargs=json.loads('{"auth": ["ann", "secret"]}')))
    """
    rewritten(tmp_path, dedent(source))
    assert "cannot set auth for one call" in run_on_1x(tmp_path / "example.py").err


def test_hand_made_call_still_speaks_03(tmp_path):
    source = """
        from a2a.types import GetTaskRequest, GetTaskResponse

        def fetch(http):
            request = GetTaskRequest(id=1, params={"id": "t1"})
            return GetTaskResponse.model_validate(http.post("/", json=request.model_dump()).json())
    """
    migrated = rewritten(tmp_path, dedent(source))
    assert findings(tmp_path, migrated, "bridge") == ["client-speaks-03"] * 2


def test_v1_only_leaves_nothing_that_speaks_03(tmp_path):
    source = """
        from a2a.client import A2AClient, ClientFactory, minimal_agent_card

        def clients(http, factory: ClientFactory, card, url):
            return A2AClient(http, url=url), factory.create(card), factory.create(minimal_agent_card(url))
    """
    assert findings(tmp_path, rewritten(tmp_path, dedent(source)), "bridge") == ["client-speaks-03"] * 3
    apply(tmp_path, v1_only=True)
    assert check(tmp_path).findings == []
    assert (tmp_path / "example.py").read_text().count('"1.0"') == 2


def test_request_tells_what_an_untraced_client_is(tmp_path):
    source = """
        from a2a.types import TaskIdParams, TaskPushNotificationConfig

        async def watch(remote, config: TaskPushNotificationConfig):
            await remote.set_task_callback(config)
            async for task, _ in remote.resubscribe(TaskIdParams(id=config.task_id)):
                print(task.status.state.value)
    """
    migrated = rewritten(tmp_path, dedent(source))
    assert "remote.create_task_push_notification_config(config)" in migrated
    assert "stream_updates(remote,SubscribeToTaskRequest(id=" in "".join(migrated.split())
    assert "state_label(task.status.state)" in migrated


def test_envelope_as_the_body_of_a_route(tmp_path):
    source = """
        from a2a.types import GetTaskRequest
        from fastapi import FastAPI
        from fastapi.testclient import TestClient

        api = FastAPI()

        @api.post("/")
        def lookup(request: GetTaskRequest):
            return [request.id, request.method, request.params.id]

        print(TestClient(api).post("/", json={"id": 1, "params": {"id": "t1"}}).json())
        print(TestClient(api).post("/", json={"id": 1, "method": "tasks/cancel", "params": {"id": "t1"}}).status_code)
    """
    (tmp_path / "main.py").write_text(dedent(source))
    assert_behaves_as_before(tmp_path / "main.py")
