"""Patch targets across modules, fixtures, and what only a person can settle in a test suite."""

from textwrap import dedent

import pytest

from tests.programs import apply, assert_behaves_as_before, check, manual_findings, rewritten

AGENT = """\
from a2a.client import ClientFactory
from a2a.server.apps import A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.types import Part, TextPart
from a2a.utils import new_agent_text_message, new_task
from a2a.utils import new_text_artifact as artifact


def start(message):
    new_task(message)
    new_agent_text_message("hi", "c1", "t1")
    artifact("name", "text", "about")


def serve(card):
    return A2AStarletteApplication(card, DefaultRequestHandler(None, None)).build()


async def connect():
    return await ClientFactory.connect("http://agent.example")


def text_of(part: Part):
    return part.root.text if isinstance(part.root, TextPart) else None
"""
PATCHES = """\
import asyncio
from unittest.mock import AsyncMock, patch

import pytest

import agent

with (
    patch("agent.new_task") as started,
    patch.object(agent, "new_agent_text_message") as said,
    patch("agent.artifact") as made,
):
    agent.start("message")
said.assert_called_once_with("hi", "c1", "t1")
print(started.call_count, said.call_args[0][2], made.call_args.args[2])

with pytest.MonkeyPatch.context() as monkeypatch, patch("agent.A2AStarletteApplication.build", return_value="app"):
    monkeypatch.setattr(agent, "DefaultRequestHandler", lambda *parts: print("handler"))
    with patch("agent.A2AStarletteApplication") as application:
        application.return_value.build.return_value = "built"
        print(agent.serve(None))

with patch("a2a.client.ClientFactory.connect", AsyncMock(return_value="client")):
    print(asyncio.run(agent.connect()) == "client")
"""
CONFTEST = """\
from unittest.mock import MagicMock

import pytest
from a2a.types import TextPart


@pytest.fixture
def part():
    return MagicMock(root=MagicMock(spec=TextPart, text="first"))
"""
SUITE = """\
from agent import text_of


def test_as_given(part):
    assert text_of(part) == "first"


def test_changed(part):
    part.root.text = "second"
    assert text_of(part) == "second"
"""


def project(folder, **files):
    for name, source in files.items():
        (folder / f"{name}.py").write_text(source)
    return folder / "main.py"


def test_patches_follow_their_targets(tmp_path):
    assert_behaves_as_before(project(tmp_path, agent=AGENT, main=PATCHES))


def test_patch_of_a_name_that_became_a_helper(tmp_path):
    lazy = """\
        def build():
            from a2a.server.apps import A2AStarletteApplication

            return A2AStarletteApplication(None, None)
    """
    main = """\
        from unittest.mock import patch

        from lazy import build

        with patch("a2a.server.apps.A2AStarletteApplication", return_value="fake"):
            print(build())
    """
    assert_behaves_as_before(project(tmp_path, lazy=dedent(lazy), main=dedent(main)))


def test_patched_factory_and_config(tmp_path):
    maker = """\
        from a2a.client import ClientConfig, ClientFactory

        def make(card, consumers):
            config = ClientConfig(supported_transports=["JSONRPC"], push_notification_configs=["hook"])
            return ClientFactory(config, consumers=consumers).create(card)

        def with_extension():
            return ClientConfig(extensions=["urn:a", "urn:b"])
    """
    main = """\
        from unittest.mock import patch

        import maker

        with patch("maker.ClientFactory") as factory, patch.object(maker, "ClientConfig") as config:
            maker.make("card", [print])
        factory.assert_called_once_with(config.return_value, consumers=[print])
        config.assert_called_once_with(supported_transports=["JSONRPC"], push_notification_configs=["hook"])
        print(config.call_args.kwargs["supported_transports"], config.call_args[1]["push_notification_configs"])
        print(maker.with_extension().extensions)
    """
    assert_behaves_as_before(project(tmp_path, maker=dedent(maker), main=dedent(main)))


def test_patch_targets_that_are_put_together(tmp_path):
    main = """\
        from unittest.mock import MagicMock, patch

        import agent

        HOME, STARTER = "agent", "agent.new_task"

        with patch(STARTER) as started, patch(f"{HOME}.new_agent_text_message") as said:
            agent.start(None)
        with patch(agent.__name__ + ".new_task") as again, patch.multiple(HOME, new_agent_text_message=said):
            agent.start(None)
        print(started.call_count, again.call_count, said.call_count)
    """
    assert_behaves_as_before(project(tmp_path, agent=AGENT, main=dedent(main)))
    assert 'f"{HOME}.new_text_message"' in (tmp_path / "main.py").read_text()


def test_doubles_of_a_store_and_an_updater(tmp_path):
    worker = """\
        from a2a.server.tasks import TaskStore, TaskUpdater
        from a2a.types import TaskState, TaskStatus

        async def finish(store: TaskStore, updater: TaskUpdater):
            if task := await store.get("t1"):
                task.status = TaskStatus(state=TaskState.completed)
                await updater.update_status(TaskState.completed, final=True)
            return task is not None
    """
    main = """\
        import asyncio
        from unittest.mock import AsyncMock, MagicMock, call

        from a2a.types import TaskState

        from worker import finish

        class EmptyStore:
            async def get(self, task_id): ...

        store, stored, updater = AsyncMock(), MagicMock(), AsyncMock()
        store.get.return_value = stored
        print(asyncio.run(finish(store, updater)), asyncio.run(finish(EmptyStore(), updater)))
        assert stored.status.state == TaskState.completed
        assert updater.update_status.call_args_list == [call("completed", final=True)]
        assert call.update_status(TaskState.completed, final=True) in updater.mock_calls
    """
    assert_behaves_as_before(project(tmp_path, worker=dedent(worker), main=dedent(main)))


def test_fixture_that_a_test_changes(tmp_path):
    main = f"import pytest\n\nassert not pytest.main(['-p', 'no:terminal', {str(tmp_path)!r}])\nprint('passed')\n"
    assert_behaves_as_before(project(tmp_path, agent=AGENT, conftest=CONFTEST, test_agent=SUITE, main=main))


IMPORTS = """\
import sys
from unittest.mock import MagicMock, patch

from a2a.server.tasks import TaskUpdater
from a2a.types import FilePart, Message, Task, TaskState, TaskStatus

import agent
"""


@pytest.mark.parametrize(
    ("source", "rule", "advice"),
    [
        ('patch("agent.TextPart")', "patch-target", "to patch"),
        ('patch("a2a.server.apps.rest")', "patch-target", "1.x has no `a2a.server.apps.rest`"),
        (
            """\
            from a2a.utils.task import apply_history_length

            apply_history_length(None, 1)
            patch("a2a.utils.task.apply_history_length")
            """,
            "patch-target",
            "calls a helper in place of",
        ),
        (
            """\
            from a2a.client import A2AClient

            http = MagicMock()
            http.post.return_value.json.return_value = {"jsonrpc": "2.0"}
            A2AClient(http, url="http://agent.example")
            """,
            "patch-target",
            "no longer calls `post`",
        ),
        (
            """\
            from a2a.client import ClientFactory

            ClientFactory(None).create(None, consumers=[print])
            MagicMock().create.assert_called_with(None, consumers=[print])
            """,
            "call-assertion",
            "inside one of its `interceptors`",
        ),
        ('patch.multiple("agent", new_task=DEFAULT)', "patch-target", "where the test receives its mock"),
        ("agent.new_task = MagicMock()", "patch-target", "calls `new_task_from_user_message`"),
        (
            """\
            from a2a.types import AgentCard

            with patch("a2a.types.AgentCard") as cls:
                AgentCard(url="http://agent.example")
            assert cls.call_args.kwargs["url"]
            """,
            "call-assertion",
            "assert on the real object",
        ),
        ('patch.dict(sys.modules, {"a2a.types": MagicMock()})', "stubbed-sdk", "stubs SDK 0.3"),
        (
            """\
            message = MagicMock(spec=Message)
            message.own_method.return_value = 1
            TaskStatus(state=TaskState.failed, message=message)
            """,
            "mock-object",
            "takes no mock here",
        ),
        (
            """\
            def close(task: Task):
                task.status = TaskStatus(state=TaskState.failed)

            task = MagicMock(spec=Task)
            close(task)
            task.own_method.assert_not_called()
            """,
            "mock-object",
            "`CopyFrom`",
        ),
        (
            """\
            def name_of(part: FilePart):
                return getattr(part.file, "name", "unnamed")

            part = MagicMock(spec=FilePart, file=MagicMock(uri="u"))
            del part.file.name
            """,
            "mock-object",
            "cannot lack this field",
        ),
        (
            """\
            async def pause(updater: TaskUpdater):
                await updater.update_status(TaskState.working, final=True)

            MagicMock().update_status.assert_called_with(TaskState.working, final=True)
            """,
            "call-assertion",
            "assert on the state",
        ),
    ],
)
def test_what_cannot_hold_is_reported(source, rule, advice, tmp_path):
    project(tmp_path, agent=AGENT, test_agent=IMPORTS + dedent(source))
    assert any(f": {rule}: " in line and advice in line for line in manual_findings(apply(tmp_path)))


@pytest.mark.parametrize(
    "source",
    [
        'part = MagicMock()\npart.text = "from another library"\nreply = MagicMock(parts=[part])\n',
        'pod = MagicMock()\npod.status.state = "failed"\npod.status.message = None\n',
        'api = MagicMock()\napi.get_pod.return_value.status.state = "failed"\napi.run.return_value = "failed"\n',
        'reply = MagicMock()\nreply.message.role = "user"\nreply.message.parts = [MagicMock(text="other")]\n',
        'config = MagicMock()\nconfig.root = "/srv"\nconfig.url = "http://example.com"\n',
        'patch("agent.start")\npatch("a2a.client.A2ACardResolver.get_agent_card")\n',
    ],
)
def test_other_mocks_are_left_alone(source, tmp_path):
    text = "from unittest.mock import MagicMock, patch\n\nimport agent\n\nagent.start(None)\n" + source
    project(tmp_path, agent=AGENT, test_agent=text)
    apply(tmp_path)
    assert (tmp_path / "test_agent.py").read_text() == text


def test_mocks_written_for_1x_are_left_alone(tmp_path):
    source = """\
        from unittest.mock import MagicMock, patch

        from a2a.types import Task, TaskState

        task = MagicMock(spec=Task)
        task.status.state = TaskState.TASK_STATE_WORKING
        task.status.message = None
        patch("a2a.server.request_handlers.DefaultRequestHandler")
    """
    assert rewritten(tmp_path, dedent(source)) == dedent(source)
    assert check(tmp_path).findings == []


def test_value_that_changes_between_settings_keeps_the_mock(tmp_path):
    source = """\
        from unittest.mock import MagicMock

        from a2a.types import Task, TaskState


        def ids(task: Task):
            return task.id, task.context_id, task.status.state == TaskState.working


        label = "first"
        task = MagicMock(spec=Task, status=MagicMock(state=TaskState.working))
        task.id = label
        label = "second"
        task.context_id = label
        print(ids(task))
    """
    assert_behaves_as_before(project(tmp_path, main=dedent(source)))
