- code: A2A601
  name: mock-object
  level: fix
  why: >-
    A mock answers every `HasField` with yes, a namespace or fake has no such method, and the constructors of 1.x take
    neither. A double becomes the real object that it describes. Where the test needs more of it than a real object can
    do, it stays as it is, inside a `V1Double` that answers the questions of 1.x.
  examples:
    - before: |
        from a2a.types import Part, TextPart
        from unittest.mock import MagicMock


        def text_of(part: Part):
            return part.root.text if isinstance(part.root, TextPart) else None


        part = MagicMock()
        part.root = MagicMock(spec=TextPart)
        part.root.text = "hi"
        print(text_of(part))
      after: |
        from a2a.types import Part


        def text_of(part: Part):
            return part.text if part.HasField("text") else None


        part = Part(text="hi")
        print(text_of(part))
    - before: |
        from unittest.mock import MagicMock

        from a2a.types import Task, TaskState


        def is_waiting(task: Task):
            return task.status.state == TaskState.working and not task.status.message


        task = MagicMock()
        task.status.state = TaskState.working
        task.status.message = None
        print(is_waiting(task))
      after: |
        from unittest.mock import MagicMock

        from a2a.types import Task, TaskState

        from _a2a_compat import V1Double


        def is_waiting(task: Task):
            return (
                task.status.state == TaskState.TASK_STATE_WORKING
                and not task.status.HasField("message")
            )


        task = V1Double(Task, MagicMock())
        task.status.state = TaskState.TASK_STATE_WORKING
        task.status.message = None
        print(is_waiting(task))
    - before: |
        from unittest.mock import MagicMock

        from a2a.types import Task

        task = MagicMock(id="t1", context_id="c1")

- code: A2A602
  name: mock-queue
  level: fix
  why: >-
    On 1.x `EventQueue` has only `enqueue_event`, so a mock with that `spec` loses `close`, `dequeue_event` and the rest.
  examples:
    - before: |
        from unittest.mock import AsyncMock

        from a2a.server.events import EventQueue
        from a2a.types import TaskState

        queue = AsyncMock(spec=EventQueue)
        print(queue.close.called, TaskState.working == TaskState.failed)
      after: |
        from unittest.mock import AsyncMock

        from a2a.server.events import EventQueueLegacy
        from a2a.types import TaskState

        queue = AsyncMock(spec=EventQueueLegacy)
        print(queue.close.called, TaskState.TASK_STATE_WORKING == TaskState.TASK_STATE_FAILED)
    - before: |
        from unittest.mock import AsyncMock

        from a2a.server.events import EventQueue

        queue = AsyncMock(spec=EventQueue)
        queue.enqueue_event.assert_not_called()

- code: A2A603
  name: patch-target
  level: fix
  why: >-
    A patch names its target in a string. Where the target moved or was renamed, in the SDK or in the module that imports
    it, the patch raises or no longer reaches the code under test.
  examples:
    - before: |
        from unittest.mock import patch

        with patch("a2a.utils.new_task", return_value="fake"):
            from a2a.utils import new_task

            print(new_task(None) == "fake")
      after: |
        from unittest.mock import patch

        with patch("a2a.helpers.new_task_from_user_message", return_value="fake"):
            from a2a.helpers import new_task_from_user_message

            print(new_task_from_user_message(None) == "fake")
    - before: |
        from unittest.mock import patch

        with patch("a2a.client.ClientFactory"):
            pass

- code: A2A604
  name: stubbed-sdk
  level: manual
  why: >-
    A test that puts stubs in `sys.modules` describes SDK 0.3, while the migrated code imports other modules and names.
  examples:
    - before: |
        import sys
        from unittest.mock import MagicMock

        sys.modules["a2a.server.apps"] = MagicMock()
      reported: true
    - before: |
        import sys

        sys.modules["a2a"] = None

- code: A2A605
  name: call-assertion
  level: fix
  why: >-
    The migrated code passes other arguments to the SDK, so an assertion on a mock's call must expect those. An expected
    `final` is dropped only where the expected state says the same.
  examples:
    - before: |
        import asyncio
        from unittest.mock import AsyncMock

        from a2a.server.tasks import TaskUpdater
        from a2a.types import TaskState


        async def finish(updater: TaskUpdater):
            await updater.update_status(TaskState.completed, final=True)


        updater = AsyncMock()
        asyncio.run(finish(updater))
        updater.update_status.assert_awaited_once_with(TaskState.completed, final=True)
        print(updater.update_status.call_args.kwargs["final"])
      after: |
        import asyncio
        from unittest.mock import AsyncMock

        from a2a.server.tasks import TaskUpdater
        from a2a.types import TaskState

        from _a2a_compat import was_final


        async def finish(updater: TaskUpdater):
            await updater.update_status(TaskState.TASK_STATE_COMPLETED)


        updater = AsyncMock()
        asyncio.run(finish(updater))
        updater.update_status.assert_awaited_once_with(TaskState.TASK_STATE_COMPLETED)
        print(was_final(updater.update_status.call_args))
    - before: |
        from unittest.mock import Mock

        from a2a.types import Task

        orders = Mock()
        orders.update_status("paid", final=True)
        orders.update_status.assert_called_with("paid", final=True)

- code: A2A606
  name: class-assertion
  level: fix
  why: >-
    1.x has one class for all parts, so `assertIsInstance` can no longer tell them apart.
  examples:
    - before: |
        from unittest import TestCase

        from a2a.types import Part, TextPart

        part = Part(root=TextPart(text="hi"))
        TestCase().assertIsInstance(part.root, TextPart)
      after: |
        from unittest import TestCase

        from a2a.types import Part

        part = Part(text="hi")
        TestCase().assertTrue(part.HasField("text"))
    - before: |
        from unittest import TestCase

        from a2a.types import Task

        TestCase().assertNotIsInstance(None, Task)

- code: A2A607
  name: expects-validation
  level: manual
  why: >-
    The constructors of 1.x require no field and never raise `ValidationError`, so a test that expects one fails.
  examples:
    - before: |
        import pytest
        from a2a.types import Message
        from pydantic import ValidationError

        with pytest.raises(ValidationError):
            Message(parts=[])
      reported: true
    - before: |
        import pytest
        from a2a.types import Message
        from pydantic import TypeAdapter, ValidationError

        with pytest.raises(ValidationError):
            TypeAdapter(int).validate_python("x")
