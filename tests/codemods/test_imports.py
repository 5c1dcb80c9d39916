"""However the SDK is imported, its names are found, and new imports follow the file's own way."""

from textwrap import dedent

import pytest

from tests.programs import apply, assert_behaves_as_before, manual_findings, rewritten, run_on_1x

PROGRAMS = {
    "aliased": """
        from a2a.types import TextPart as Text, TaskState as State
        from a2a.utils import new_agent_text_message as say
        print(Text(text="a").text, State.working.value, say("b", "c").context_id)
    """,
    "module": """
        import a2a.utils.message
        import a2a.types as t
        from a2a import utils
        from a2a.utils import parts
        message = a2a.utils.message.new_agent_text_message("a")
        print(utils.get_message_text(message), t.TextPart(text="b").text, parts.get_text_parts(message.parts))
    """,
    "star": """
        from a2a.types import *
        from a2a.utils import *
        print(get_message_text(Message(role=Role.user, message_id="m", parts=[Part(root=TextPart(text="a"))])))
    """,
    "in a function": """
        def build():
            from a2a.types import DataPart
            return DataPart(data={"n": 1}).data["n"]
        print(build())
    """,
    "guarded": """
        from typing import TYPE_CHECKING
        if TYPE_CHECKING:
            from a2a.types import FilePart, TextPart
        try:
            from a2a.utils import new_agent_text_message
        except ImportError:
            new_agent_text_message = None
        def text_of(part: "TextPart | FilePart") -> str:
            return part.text if part.kind == "text" else part.file.uri
        print(new_agent_text_message is not None and text_of(new_agent_text_message("a").parts[0].root))
    """,
    "shadowed": """
        from a2a.types import TaskState, TextPart
        class Part:
            size = 3
        def own(TaskState, to_dict=None):
            return TaskState.working
        class Fake:
            working = "own"
        base64 = copy = state_label = "taken"
        print(TextPart(text="a").model_copy().text, Part.size, own(Fake), TaskState("failed").value, copy)
    """,
    "one line": """
        from a2a.types import TaskState, TaskStatus; from a2a.types import TextPart
        status = TaskStatus(state=TaskState.working); part = TextPart(text="a")
        if part.text: status.message = None; print(status.message, part.kind)
    """,
    "type alias and constant": """
        from typing import Optional, cast
        from a2a.types import DataPart, FilePart, TextPart
        READABLE = (TextPart, DataPart)
        Content = TextPart | FilePart
        def show(part: Optional[Content]):
            print(isinstance(part, READABLE), isinstance(part, Content), cast(TextPart, part).kind)
        show(TextPart(text="a"))
        show(DataPart(data={}))
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_import_form(name, tmp_path):
    script = tmp_path / "main.py"
    script.write_text(dedent(PROGRAMS[name]).lstrip())
    assert_behaves_as_before(script)


def write(folder, **files):
    for name, text in files.items():
        path = folder / f"{name.replace('__', '/').replace('INIT', '__init__')}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text).lstrip())
    return folder / "main.py"


def test_names_are_followed_through_the_projects_own_modules(tmp_path):
    main = write(
        tmp_path,
        shop__INIT="from .sdk import *\nfrom .sdk import say\n",
        shop__sdk="from a2a.types import Role, TextPart\nfrom a2a.utils import new_agent_text_message as say\n",
        shop__orders__INIT="",
        shop__orders__text="""
            from .. import TextPart
            def first(message):
                part = message.parts[0].root
                return isinstance(part, TextPart) and message.role.value
        """,
        main="""
            import shop
            from shop.orders.text import first
            print(first(shop.say("a", "c")), shop.Role.user.value, shop.TextPart(text="b").text)
        """,
    )
    assert_behaves_as_before(main)
    assert [path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("_a2a_compat.py")] == [
        "shop/_a2a_compat.py"
    ]


def test_a_package_folder_that_is_run_as_scripts_gets_no_relative_import(tmp_path):
    main = write(
        tmp_path,
        INIT="",
        labels="from a2a.types import Role\ndef label(role: Role):\n    return role.value\n",
        main="from a2a.types import Role\nfrom labels import label\nprint(label(Role.user))\n",
    )
    assert_behaves_as_before(main)


def test_a_shared_namespace_gets_no_module(tmp_path):
    main = write(
        tmp_path,
        firm__shop__INIT="",
        firm__shop__names="from a2a.types import Role\ndef name(role: Role):\n    return role.name\n",
        firm__shop__labels="from a2a.types import Role\nfrom .names import name\nLABEL = Role('user').value\n",
        main="from firm.shop.labels import LABEL\nprint(LABEL)\n",
    )
    assert_behaves_as_before(main)
    assert [path.parent.name for path in tmp_path.rglob("_a2a_compat.py")] == ["shop"]


def test_an_optional_sdk_stays_optional(tmp_path):
    source = "def label(text):\n    from a2a.types import TaskState\n\n    return TaskState(text).value\n"
    assert not [line for line in rewritten(tmp_path, source).splitlines() if line.startswith(("from", "import"))]


def test_an_optional_sdk_stays_optional_in_a_file_that_is_handed_its_values(tmp_path):
    write(
        tmp_path,
        bridge="import texts\ndef run():\n    from a2a.types import Role\n    return texts.label(Role.user)\n",
        texts="def label(role):\n    return role.value\n",
    )
    assert apply(tmp_path).changes[tmp_path / "texts.py"].startswith(b"def label(role):\n    from _a2a_compat import")


def test_a_guess_does_not_make_a_file_need_the_sdk(tmp_path):
    write(
        tmp_path,
        bridge="def connect():\n    from a2a.types import TextPart\n\n    return TextPart(text='')\n",
        cache="from bridge import connect\n\ndef key(v):\n    return hasattr(v, 'model_dump') and v.model_dump()\n",
    )
    assert [path.name for path in apply(tmp_path).changes] == ["bridge.py"]


def test_an_exported_name_is_kept(tmp_path):
    source = 'from a2a.types import TaskQueryParams\n\n__all__ = ["TaskQueryParams"]\n'
    assert rewritten(tmp_path, source).startswith("from a2a.types import GetTaskRequest as TaskQueryParams\n")


def test_a_removed_name_fails_where_it_is_used_and_not_at_import(tmp_path):
    main = write(
        tmp_path,
        main="""
            from a2a.utils.proto_utils import ToProto
            print("loaded")
            ToProto.task(None)
        """,
    )
    assert any(finding.startswith("main.py:3: removed-name") for finding in manual_findings(apply(tmp_path)))
    result = run_on_1x(main)
    assert result.out == "loaded\n"
    assert "NotImplementedError: A2A103" in result.err


def test_a_folder_named_a2a_is_not_taken_for_the_sdk(tmp_path):
    write(tmp_path, app__INIT="", app__a2a__INIT="", app__a2a__types="class TextPart: ...\n")
    write(
        tmp_path,
        app__main="from .a2a.types import TextPart\nfrom app.a2a.types import TextPart as T\nTextPart(), T()\n",
    )
    assert apply(tmp_path).findings == []


def test_a_container_that_returns_its_own_kind(tmp_path):
    source = """
from a2a.types import TextPart

class Shelf:
    def __getitem__(self, key):
        return Shelf() if key else TextPart(text="a")

print(Shelf()[0].kind)
"""
    assert_behaves_as_before(write(tmp_path, main=source))
