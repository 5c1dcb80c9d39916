"""A database, as each SDK and the command see it."""

import json
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_jsonrpc_routes
from a2a.server.tasks import DatabasePushNotificationConfigStore, DatabaseTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, Part
from anyio.from_thread import start_blocking_portal
from sqlalchemy import NullPool, create_engine, text
from sqlalchemy.ext.asyncio import create_async_engine
from starlette.applications import Starlette
from starlette.authentication import AuthCredentials, AuthenticationBackend, SimpleUser
from starlette.middleware import Middleware
from starlette.middleware.authentication import AuthenticationMiddleware
from typer.testing import CliRunner

from a2a_migrate.cli import app
from tests.sdks import old_python

UP = ("--to", "1.0", "--owner", "")
DOWN = ("--to", "0.3")


def listed(call, **filters):
    return [found["id"] for found in call("ListTasks", **filters)["result"]["tasks"]]


@contextmanager
def old_stores():
    """Yields a function that calls `old_store.answer` under 0.3.26. One process serves all calls."""
    command = [old_python(), Path(__file__).with_name("old_store.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def call(url, **request):
            print(json.dumps({"url": url, **request}), file=process.stdin, flush=True)
            reply = json.loads(process.stdout.readline())
            if "error" in reply:
                raise RuntimeError(reply["error"])
            return reply["result"]

        yield call


class Booking(AgentExecutor):
    async def execute(self, context, event_queue):
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        await updater.add_artifact([Part(text=f"Booked: {context.get_user_input()}")], artifact_id="booking")
        await updater.complete()

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


class UserHeader(AuthenticationBackend):
    async def authenticate(self, connection):
        name = connection.headers.get("x-user")
        return (AuthCredentials(), SimpleUser(name)) if name else None


class Database:
    def __init__(self, url, old_store):
        self.url = url.render_as_string(hide_password=False)
        self.name = url.database
        self.backend = url.get_backend_name()
        driver = {"sqlite": "sqlite", "postgresql": "postgresql+psycopg"}[self.backend]
        self.engine = create_engine(url.set(drivername=driver), poolclass=NullPool)
        self._old_store = old_store

    def save_with_v03(self, *tasks, **request):
        self._old_store(self.url, tasks=tasks, **request)

    def load_with_v03(self, *ids, **request):
        return self._old_store(self.url, load=ids, **request)

    def convert(self, *arguments, **runner_options):
        return CliRunner().invoke(app, ["convert-db", self.url, *arguments], catch_exceptions=False, **runner_options)

    def command(self, *arguments):
        return [sys.executable, "-m", "a2a_migrate", "convert-db", self.url, *arguments]

    def run_a2a_db(self, *arguments):
        command = [Path(sys.executable).with_name("a2a-db"), "--database-url", self.url, *arguments]
        subprocess.run(command, check=True, capture_output=True)

    def sql(self, statement, **parameters):
        with self.engine.begin() as connection:
            result = connection.execute(text(statement), parameters)
            return [tuple(row) for row in result] if result.returns_rows else None

    def rows(self):
        return self.sql("SELECT * FROM tasks ORDER BY id") + self.sql(
            "SELECT * FROM push_notification_configs ORDER BY task_id, config_id"
        )

    def multiply(self, total):
        """Fill a 0.3 table up to `total` rows with copies of those that it has."""
        columns = "context_id, kind, status, artifacts, history, metadata"
        new_id = {"sqlite": "hex(randomblob(16))", "postgresql": "gen_random_uuid()"}[self.backend]
        while missing := total - self.sql("SELECT count(*) FROM tasks")[0][0]:
            self.sql(f"INSERT INTO tasks (id, {columns}) SELECT {new_id}, {columns} FROM tasks LIMIT {missing}")

    @contextmanager
    def served(self, key=None, prefix=""):
        """A 1.4.1 server on this database. Yields a function that calls a JSON-RPC method and returns the reply."""
        engine = create_async_engine(self.url)
        handler = DefaultRequestHandler(
            Booking(),
            DatabaseTaskStore(engine, table_name=f"{prefix}tasks"),
            AgentCard(name="Ferry", capabilities=AgentCapabilities(push_notifications=True)),
            push_config_store=DatabasePushNotificationConfigStore(
                engine, table_name=f"{prefix}push_notification_configs", encryption_key=key
            ),
        )
        middleware = [Middleware(AuthenticationMiddleware, backend=UserHeader())]
        server = Starlette(routes=create_jsonrpc_routes(handler, "/"), middleware=middleware)
        client = httpx.AsyncClient(transport=httpx.ASGITransport(server), base_url="http://127.0.0.1")

        async def call(method, user="", **params):
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            return (await client.post("/", json=request, headers={"A2A-Version": "1.0", "X-User": user})).json()

        with start_blocking_portal() as portal:
            try:
                yield lambda method, **params: portal.call(partial(call, method, **params))
            finally:
                portal.call(handler.aclose)
                portal.call(engine.dispose)
