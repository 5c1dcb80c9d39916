"""What the server rules report, what they leave, and what `--v1-only` makes of executors."""

import textwrap

import pytest

from a2a_migrate import schema
from a2a_migrate.runtime.errors import V03_HTTP_STATUS
from a2a_migrate.runtime.server_compat import _V03_METHODS
from tests.programs import apply, check, manual_findings, rewritten, run_on_1x

SERVER = """
from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, Part, TextPart
from a2a.utils import new_agent_text_message, new_task
from starlette.testclient import TestClient


class Agent(AgentExecutor):
    async def execute(self, context, queue):
        updater = TaskUpdater(queue, context.task_id, context.context_id)
{steps}

    async def cancel(self, context, queue):
        raise NotImplementedError


handler = DefaultRequestHandler(Agent(), InMemoryTaskStore())
card = AgentCard(name="A", description="B", url="http://a.test/", version="1", default_input_modes=["text"],
                 default_output_modes=["text"], capabilities=AgentCapabilities(), skills=[])
app = A2AStarletteApplication(card, handler).build()
"""
CALLER = """
from example import TestClient, app

with TestClient(app, headers={"A2A-Version": "1.0"}) as http:
    def call(method, **params):
        return http.post("/", json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).json()

    sent = call("SendMessage", message={"messageId": "m", "role": "ROLE_USER", "parts": [{"text": "hi"}]})
    task_id = sent["result"]["task"]["id"]
    assert "error" in call("CancelTask", id=task_id)
    print(call("GetTask", id=task_id)["result"]["status"]["state"])
"""
TASK = "await queue.enqueue_event(new_task(context.message))"
REPLY = "await queue.enqueue_event(new_agent_text_message('hi'))"


def server(*steps):
    return SERVER.format(steps=textwrap.indent("\n".join(steps), " " * 8))


def reported(folder, source, **options):
    (folder / "example.py").write_text(textwrap.dedent(source))
    return manual_findings(apply(folder, **options))


def test_the_runtime_repeats_the_tables_faithfully():
    statuses = {error.name: error.v03_http for error in schema.errors().values() if error.v03_class}
    assert {cls.__name__: status for cls, status in V03_HTTP_STATUS.items()} == statuses
    assert {name: method.v03 for name, method in schema.methods().items() if method.v03} == _V03_METHODS


@pytest.mark.parametrize(
    ("steps", "state"),
    [
        (["await updater.submit()", "await updater.complete()"], "COMPLETED"),
        ([TASK, "await updater.requires_input(final=True)"], "INPUT_REQUIRED"),
        (["if not context.get_user_input():", f"    {REPLY}", "    return", "await updater.failed()"], "FAILED"),
    ],
)
def test_v1_only_moves_to_the_new_engine_and_a_refused_cancel_leaves_the_task(steps, state, tmp_path):
    assert reported(tmp_path, server(*steps), v1_only=True) == []
    assert "Legacy" not in (tmp_path / "_a2a_compat.py").read_text()
    assert check(tmp_path).findings == []
    (tmp_path / "caller.py").write_text(CALLER)
    result = run_on_1x(tmp_path / "caller.py")
    assert result.out == f"TASK_STATE_{state}\n", result.err


@pytest.mark.parametrize(
    ("steps", "advice"),
    [
        ([REPLY, REPLY], "return after the first Message"),
        ([TASK, REPLY], "as a status message"),
        ([TASK, TASK], "not a second Task"),
        ([TASK, "await updater.requires_input(final=True)", "await updater.complete()"], "return after asking"),
        ([TASK, "await updater.add_artifact([Part(TextPart(text='a'))], append=True)"], "`append=False`"),
        (
            [TASK, "await updater.add_artifact([], 'a')", "await updater.add_artifact([], 'b', append=True)"],
            "`append=False`",
        ),
        ([TASK, "print(context.current_task.history)"], "read `context.message`"),
        (["await context.plugin.run(queue)"], "a Task is enqueued before"),
    ],
)
def test_v1_only_keeps_the_old_engine_for_what_the_new_one_refuses(steps, advice, tmp_path):
    [finding] = reported(tmp_path, server(*steps), v1_only=True)
    assert "legacy-engine" in finding
    assert advice in finding
    assert "app = StarletteApp(card, handler)" in (tmp_path / "example.py").read_text()


def test_v1_only_drops_the_default_queue_manager_and_follows_the_card_to_its_own_path(tmp_path):
    source = server(REPLY).replace("InMemoryTaskStore())", "InMemoryTaskStore(), InMemoryQueueManager())")
    source = "from a2a.server.events import InMemoryQueueManager" + source.replace(
        "build(", "build(agent_card_url='/c'"
    )
    assert reported(tmp_path, source + "print(TestClient(app).get('/c').json()['url'])\n", v1_only=True) == []
    assert run_on_1x(tmp_path / "example.py").out == "http://a.test/\n"


@pytest.mark.parametrize(("url", "count"), [("sqlite+aiosqlite:///:memory:", 0), ("sqlite+aiosqlite:///tasks.db", 1)])
def test_a_database_is_reported_unless_it_starts_empty(url, count, tmp_path):
    source = f"""
        from a2a.server.tasks import DatabaseTaskStore
        from a2a.types import TextPart
        from sqlalchemy.ext.asyncio import create_async_engine

        engine = create_async_engine("{url}")
        print(DatabaseTaskStore(engine), TextPart(text="a"))
        """
    assert len(reported(tmp_path, source)) == count


@pytest.mark.parametrize("path", ["EXTENDED_AGENT_CARD_PATH", "PREV_AGENT_CARD_WELL_KNOWN_PATH"])
def test_v1_only_reports_a_path_that_it_stops_serving(path, tmp_path):
    source = f"from a2a.utils import {path}" + server(REPLY) + f"TestClient(app).get({path})\n"
    assert reported(tmp_path, source) == []
    [finding] = manual_findings(apply(tmp_path, v1_only=True))
    assert f"does not answer at `{path}`" in finding


def test_v1_only_adds_no_event_to_a_stream_that_is_read_by_hand(tmp_path):
    reader = """
        import json

        message = {"messageId": "m", "role": "user", "parts": [{"kind": "text", "text": "hi"}]}
        body = {"jsonrpc": "2.0", "id": 1, "method": "message/stream", "params": {"message": message}}
        for line in TestClient(app).post("/", json=body).iter_lines():
            if line.startswith("data:"):
                print(json.loads(line[5:])["result"]["status"]["state"])
        """
    source = server("await updater.complete()").replace("AgentCapabilities()", "AgentCapabilities(streaming=True)")
    [finding] = reported(tmp_path, source + textwrap.dedent(reader), v1_only=True)
    assert "let the code that reads the stream expect it" in finding
    assert run_on_1x(tmp_path / "example.py").out == "completed\n"


def test_v1_only_updates_a_card_that_is_served_from_a_dictionary_and_no_other(tmp_path):
    source = server(REPLY).replace("app = A2AStarletteApplication(card,", "app = A2AStarletteApplication(cards['a'],")
    remote = source[source.index("card = ") : source.index("app = ")].replace("card = ", "remote = ")
    source = source.replace("app = ", remote + "cards = {'a': card}\napp = ")
    shown = "print([one.supported_interfaces[0].protocol_version for one in (card, remote)])"
    assert reported(tmp_path, source, v1_only=True) == []
    (tmp_path / "caller.py").write_text(f"from example import card, remote\n{shown}")
    assert run_on_1x(tmp_path / "caller.py").out == "['1.0', '0.3.0']\n"


def test_a_store_is_reported_once_callers_have_names(tmp_path):
    source = server(REPLY) + "from starlette.middleware.authentication import AuthenticationMiddleware\n"
    [finding] = reported(tmp_path, source + "app.add_middleware(AuthenticationMiddleware)\n")
    assert "only their own tasks" in finding


@pytest.mark.parametrize(
    ("test", "advice"),
    [
        ('(await request.json())["method"].startswith("tasks/")', "no such prefix"),
        ('request.url.path.startswith("/v1/")', "without `/v1`"),
        ('(await request.json())["method"] in request.app.state.protected', "include those of 1.0"),
        ('(await request.json())["params"]["message"]["parts"][0].get("kind") == "file"', "`kind` in another form"),
    ],
)
def test_middleware_that_cannot_be_widened_is_reported(test, advice, tmp_path):
    source = f"""
        from a2a.server.apps import A2ARESTFastAPIApplication

        app = A2ARESTFastAPIApplication(None, None).build()

        @app.middleware("http")
        async def require_key(request, call_next):
            if {test}:
                raise PermissionError
            return await call_next(request)
        """
    [finding] = reported(tmp_path, source)
    assert advice in finding


@pytest.mark.parametrize("writes", ["WRITES", "frozenset(WRITES)", "WRITES.union(())"])
def test_a_guard_is_followed_into_helpers_and_other_files(writes, tmp_path):
    policy = f'WRITES = {{"message/send"}}\n\ndef is_write(name):\n    return name in {writes}\n'
    (tmp_path / "policy.py").write_text(policy)
    guard = """
        from policy import is_write
        from starlette.middleware.base import BaseHTTPMiddleware
        from starlette.responses import Response

        async def read_only(request, call_next):
            return Response(status_code=403) if is_write((await request.json())["method"]) else await call_next(request)

        app.add_middleware(BaseHTTPMiddleware, dispatch=read_only)
        """
    assert reported(tmp_path, server(REPLY) + textwrap.dedent(guard)) == []
    (tmp_path / "caller.py").write_text(
        "from example import TestClient, app\n"
        "print([TestClient(app).post('/', json={'method': name}).status_code for name in ('SendMessage', 'GetTask')])"
    )
    assert run_on_1x(tmp_path / "caller.py").out == "[403, 200]\n"


def test_an_override_that_is_never_called_is_reported(tmp_path):
    source = """
        from a2a.server.apps import A2AStarletteApplication

        class App(A2AStarletteApplication):
            def _create_response(self, context, result):
                return None
        """
    [finding] = reported(tmp_path, source)
    assert "1.x never calls `_create_response`" in finding


def test_code_for_1x_is_left_alone(tmp_path):
    source = textwrap.dedent("""
        from a2a.server.agent_execution import RequestContext
        from a2a.server.events import EventQueue
        from a2a.server.request_handlers import DefaultRequestHandler, GrpcHandler
        from a2a.server.routes import create_jsonrpc_routes
        from a2a.server.tasks import BasePushNotificationSender, DatabaseTaskStore, InMemoryTaskStore, TaskUpdater
        from a2a.types import InvalidParamsError

        class Handler(DefaultRequestHandler):
            async def on_get_task(self, params, context):
                return await self.task_store.get(params.id, context)

        def serve(executor, card, http, configs, engine, call_context):
            sender = BasePushNotificationSender(http, configs)
            handler = DefaultRequestHandler(executor, InMemoryTaskStore(), card, push_sender=sender)
            print(DatabaseTaskStore(engine), GrpcHandler(handler), RequestContext(call_context).metadata)
            return create_jsonrpc_routes(handler, "/"), EventQueue(), InvalidParamsError()

        async def work(updater: TaskUpdater):
            await updater.requires_input()
            await updater.complete()
        """)
    assert rewritten(tmp_path, source) == source
    assert check(tmp_path).findings == []


def test_the_notifier_of_0_2_becomes_a_store_and_a_sender(tmp_path):
    source = """
        from a2a.server.request_handlers import DefaultRequestHandler
        from a2a.server.tasks import InMemoryPushNotifier

        handler = DefaultRequestHandler(None, None, push_notifier=InMemoryPushNotifier("http"))
        print(handler._push_sender._client, handler._push_sender._config_store is handler._push_config_store)
        """
    assert reported(tmp_path, source) == []
    assert run_on_1x(tmp_path / "example.py").out == "http True\n"
