"""What surrounds a rewrite survives it, and new code reads as if it had been typed."""

import ast
from pathlib import Path
from textwrap import dedent

import pytest

from a2a_migrate.codemods.run import migrate
from a2a_migrate.findings import Options
from tests.programs import rewritten

IMPORTS = "from a2a.types import Message, Part, Task, TaskState, TaskStatusUpdateEvent, TextPart\n\n"
PATH = Path("/project/agent.py")


def body_after(tmp_path, source):
    text = rewritten(tmp_path, IMPORTS + "TextPart(text='')\n" + dedent(source).lstrip("\n"))
    return text.partition("Part(text='')\n")[2]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            """
            event = TaskStatusUpdateEvent(
                taskId="t",  # whose
                kind="status-update",  # the last one
                status=status,
            )
            """,
            """
            # the last one
            event = TaskStatusUpdateEvent(
                task_id="t",  # whose
                status=status,
            )
            """,
        ),
        (
            """
            event = TaskStatusUpdateEvent(
                status=status,  # as it is
                kind="status-update"
            )
            """,
            """
            event = TaskStatusUpdateEvent(
                status=status,  # as it is
            )
            """,
        ),
        (
            """
            def show(task: Task, message: Message):
                return f'{task.status.message is None} {message.task_id!r:>9}', -len(task.history + [message])
            """,
            """
            def show(task: Task, message: Message):
                return (
                    f'{not task.status.HasField("message")} {message.task_id or None!r:>9}',
                    -len(list(task.history) + [message]),
                )
            """,
        ),
        (
            """
            def is_new(message: Message):
                return (message.task_id is None) == True and not isinstance(message.parts[0].root, TextPart)
            """,
            """
            def is_new(message: Message):
                return (not message.task_id) == True and not message.parts[0].HasField('text')
            """,
        ),
        (
            """
            def unwrap(part: Part):
                if part:
                    # only the content matters
                    part = part.root
                return part
            """,
            """
            def unwrap(part: Part):
                if part:
                    pass
                    # only the content matters
                return part
            """,
        ),
    ],
    ids=["comments", "last argument", "f-string", "precedence", "emptied block"],
)
def test_layout(before, after, tmp_path):
    assert body_after(tmp_path, before) == dedent(after).lstrip("\n")


SOURCE = '''\
#!/usr/bin/env python
"""Café."""
from a2a.types import TaskState, TaskStatus, TextPart


def label(status: TaskStatus):
    try:
        status.message = None
    except ValueError :
        pass
    return f"""é
    {status.state.value} {TextPart(text='é').text} {status.state.value}"""
'''
SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "cookie": lambda text: text.replace("python\n", "python\n# coding: latin-1\n").encode("latin-1"),
    "tabs": lambda text: text.replace("        ", "\t\t").replace("\n    ", "\n\t").encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
}


def migrated(data):
    outcome = migrate({PATH: data}, Options(rewrite=True))
    assert outcome.problems == []
    return outcome.changes[PATH]


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_stays_saved_as_it_was(way):
    plain = migrated(SOURCE.encode()).decode()
    assert "{state_label(status.state)} {Part(text='é').text} {state_label(status.state)}" in plain
    assert migrated(SAVED_AS[way](SOURCE)) == SAVED_AS[way](plain)


def long_sum(terms):
    return (IMPORTS + "text = " + " + ".join(["TaskState.working.value"] * terms) + "\n").encode()


def test_an_expression_of_400_terms_is_rewritten():
    assert ast.literal_eval(ast.parse(migrated(long_sum(400))).body[-1].value.right) == "working"


@pytest.mark.parametrize("operator", [b" + ", b" or "])
def test_an_expression_of_50000_terms_is_refused_and_the_other_files_are_done(operator):
    huge = long_sum(50_000).replace(b" + ", operator)
    outcome = migrate({PATH: SOURCE.encode(), PATH.with_name("huge.py"): huge}, Options(rewrite=True))
    assert [(problem.path.name, "nested" in problem.message) for problem in outcome.problems] == [("huge.py", True)]
    assert PATH in outcome.changes


@pytest.mark.parametrize(
    "data", [b"from a2a.types import (\n", b"from a2a.types import Task\n'\xff'\n", b"import a2a\0"]
)
def test_a_file_that_does_not_parse_is_named_and_left(data):
    outcome = migrate({PATH: data}, Options(rewrite=True))
    assert ([problem.path for problem in outcome.problems], outcome.changes) == ([PATH], {})


def test_an_unpacked_value_is_put_into_a_list(tmp_path):
    source = dedent("""
        from a2a.client import ClientConfig, ClientFactory
        from a2a.types import AgentCard, TextPart

        def connect(card: AgentCard, listeners, first, second):
            return ClientFactory(ClientConfig()).create(card, listeners, first or second)
    """)
    assert "[*(first or second" in rewritten(tmp_path, source)
