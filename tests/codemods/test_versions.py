"""Code that is valid on both SDKs is rewritten only on evidence of 0.3, and a finding outlives that evidence."""

from a2a_migrate.codemods.bundle import bundle
from tests.programs import apply, check, manual_findings, rewritten, run_on_1x

EITHER = """\
from a2a.types import Task


def describe(task: Task) -> str:
    return f"{task.status.state}" if task.status.message else ""
"""
OLD = "from a2a.types import TaskState\n\nDONE = TaskState.completed\n"
NEW = "from a2a.types import TaskState\n\nDONE = TaskState.TASK_STATE_COMPLETED\n"


def levels(folder, name="either.py"):
    return {finding.level for finding in check(folder).findings if finding.path.name == name}


def test_the_rest_of_the_project_decides(tmp_path):
    (tmp_path / "either.py").write_text(EITHER)
    assert levels(tmp_path) == {"manual"}
    (tmp_path / "other.py").write_text(OLD)
    assert levels(tmp_path) == {"fix"}
    (tmp_path / "other.py").write_text(NEW)
    assert levels(tmp_path) == set()


def test_each_part_of_a_repository_has_its_own_version(tmp_path):
    for folder, neighbour in (("old", OLD), ("new", NEW)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "either.py").write_text(EITHER)
        (tmp_path / folder / "other.py").write_text(neighbour)
    assert {path.parent.name for path in apply(tmp_path).changes} == {"old"}


def test_the_summary_claims_nothing_that_was_not_done(tmp_path):
    routes = "from a2a.server.routes import create_jsonrpc_routes\n\n"
    (tmp_path / "app.py").write_text(f"{routes}create_jsonrpc_routes(handler, '/', enable_v0_3_compat=True)\n")
    assert apply(tmp_path).notices == []
    assert "refuse 0.3" in apply(tmp_path, v1_only=True).notices[0]


def test_a_probe_for_an_old_name_is_weaker_than_the_neighbours(tmp_path):
    (tmp_path / "either.py").write_text(
        "from a2a.types import Task\n\n\ndef show(task: Task):\n"
        "    return task.model_dump() if hasattr(task, 'model_dump') else task\n"
    )
    assert levels(tmp_path) == {"fix"}
    (tmp_path / "other.py").write_text(NEW)
    assert levels(tmp_path) == set()


def test_a_leftover_does_not_make_a_file_old(tmp_path):
    source = (
        f"from a2a.helpers import new_text_message\n{EITHER}\n\ndef owner(task: Task):\n    return task.contextId\n"
    )
    migrated = rewritten(tmp_path, source)
    assert "task.context_id" in migrated
    assert 'f"{task.status.state}" if task.status.message else' in migrated


def test_what_1x_code_keeps_for_its_own_callers_is_left_alone(tmp_path):
    (tmp_path / "handler.py").write_text(
        "from a2a.server.request_handlers import DefaultRequestHandler, build_error_response\n"
        "from a2a.types import AgentCard, SubscribeToTaskRequest\n\n"
        "AgentCard.model_dump = print\n\n\n"
        "class Handler(DefaultRequestHandler):\n"
        "    def on_subscribe_to_task(self, params: SubscribeToTaskRequest, context): ...\n"
        "    def on_resubscribe_to_task(self, params, context):\n"
        "        return build_error_response(1, context.failure)\n"
    )
    assert check(tmp_path).findings == []


def test_a_file_that_serves_both_versions_is_left_alone(tmp_path):
    (tmp_path / "both.py").write_text(
        "try:\n    from a2a.helpers import new_text_message as say\n"
        "except ImportError:\n    from a2a.utils import new_agent_text_message as say\n"
    )
    assert apply(tmp_path).changes == {}


def test_1x_code_that_tries_an_old_import_is_left_alone(tmp_path):
    fallback = "try:\n    from a2a.types import TextPart\nexcept ImportError:\n    TextPart = None\n"
    (tmp_path / "both.py").write_text(NEW + fallback)
    assert apply(tmp_path).changes == {}


def test_a_branch_for_the_old_sdk_is_left_alone(tmp_path):
    (tmp_path / "both.py").write_text(
        "from a2a.types import AgentCard\n\n\ndef address(card: AgentCard):\n"
        "    return card.supported_interfaces[0].url if IS_A2A_V1 else card.url\n"
    )
    assert apply(tmp_path).changes == {}


def test_a_template_that_is_no_python_yet_is_passed_over(tmp_path):
    (tmp_path / "states.py").write_text(OLD)
    (tmp_path / "scaffold.py").write_text("from states import DONE\n\nclass {{ name }}: ...\n")
    assert check(tmp_path).problems == []
    (tmp_path / "scaffold.py").write_text("from states import DONE\n\nclass: ...\n")
    assert [problem.path.name for problem in check(tmp_path).problems] == ["scaffold.py"]


def test_a_todo_is_reported_until_it_is_removed(tmp_path):
    script = tmp_path / "either.py"
    script.write_text(EITHER)
    apply(tmp_path)
    (tmp_path / "other.py").write_text(NEW)
    assert script.read_text().count("    # TODO(a2a-migrate): A2A") == 2
    assert levels(tmp_path) == {"manual"}
    script.write_text(EITHER)
    assert levels(tmp_path) == set()


def test_a_partial_run_and_then_the_rest_equal_one_run(tmp_path):
    source = (
        "from a2a.types import DataPart, TaskState, TaskStatus\n\n"
        'part = DataPart(data={"n": 1}, metadata={"m": 2})\n'
        "status = TaskStatus(state=TaskState.working)\n"
        'print(part.data["n"], part.metadata, status.message, status.timestamp, f"{status.state!s}")\n'
    )
    script = tmp_path / "main.py"
    script.write_text(source)
    apply(tmp_path, wanted=lambda finding: finding.name != "enum-member")
    assert "TaskState.working" in script.read_text()
    apply(tmp_path)
    assert run_on_1x(script).out == "1 {'m': 2} None None TaskState.working\n"


def test_the_owners_edits_to_the_compatibility_module_are_kept():
    edited = bundle({"state_label"}, None).replace(b'"input-required"', b'"waiting"') + b"\n\nMINE = 1\n"
    assert bundle({"state_label"}, edited) == edited
    namespace = {}
    exec(bundle({"state_label", "state_name", "to_dict"}, edited), namespace)
    assert (namespace["state_name"](6), namespace["MINE"], namespace["to_dict"]({})) == ("waiting", 1, {})


def test_pickling_works_and_old_pickles_are_pointed_at(tmp_path):
    script = tmp_path / "main.py"
    script.write_text(
        "import pickle\n"
        "from a2a.utils import new_agent_text_message\n"
        "messages = [new_agent_text_message('hi')]\n"
        "print(pickle.loads(pickle.dumps(messages)) == messages)\n"
    )
    (finding,) = manual_findings(apply(tmp_path))
    assert "cannot load pickles of 0.3" in finding
    assert run_on_1x(script).out == "True\n"
