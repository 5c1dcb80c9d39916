"""What the rules for hand-built JSON report, what they leave, and when they refuse to rewrite."""

from textwrap import dedent

import pytest

from tests.programs import apply, check, manual_findings, rewritten

CALL = """
import json

def call(http, method, params):
    return http.post("/", json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).json()["result"]

MESSAGE = {"messageId": "m", "role": "user", "parts": [{"kind": "text", "text": "hi"}]}
"""


def names(folder, source):
    (folder / "example.py").write_text(dedent(source))
    return sorted({(finding.name, finding.level) for finding in check(folder).findings if finding.code[:4] == "A2A7"})


def without_todos(text):
    return "".join(line for line in text.splitlines(keepends=True) if "TODO(a2a-migrate)" not in line)


@pytest.mark.parametrize(
    ("use", "reason"),
    [
        ('db.save(call(http, "message/send", {"message": MESSAGE}))', "the reply goes into `save(...)`"),
        ('def api():\n    return call(http, "tasks/get", {"id": "t"})', "is returned from `api`"),
        ('call(http, "message/send", {"message": json.load(file)})', "puts in the request can be seen"),
        ('call(http, "message/send", {"message": MESSAGE})\ndb.save(MESSAGE)', "the request goes into `save(...)`"),
        ('call(http, "tasks/get", {"id": "t"})\ncall(http, input(), {})', "not every method"),
        ('call(http, "tasks/send", {"message": MESSAGE})', "older than 0.3"),
        ('call(http, "tasks/pushNotificationConfig/get", {"id": "t"})', "webhook"),
        ('print("completed" in json.dumps(call(http, "tasks/get", {"id": "t"})))', "cannot be followed"),
        ("def relay():\n    yield f\"data: {json.dumps(call(http, 'message/send', {}))}\"", "cannot be followed"),
        (
            'def show(task):\n    print(task["kind"])\nshow(call(http, "tasks/get", {"id": "t"}))\nshow(db.load())',
            "`show` also handles values",
        ),
        (
            'call(http, "message/send", {"message": MESSAGE})\nis_send = lambda body: body["method"] == "message/send"',
            "answers in 0.3 by hand",
        ),
    ],
)
def test_a_call_that_cannot_be_followed_is_left_whole(use, reason, tmp_path):
    script = tmp_path / "example.py"
    script.write_text(source := f"{CALL}{use}\n")
    outcome = apply(tmp_path, v1_only=True)
    assert without_todos(script.read_text()) == source
    assert any(reason in finding for finding in manual_findings(outcome)), manual_findings(outcome)


def test_plain_apply_leaves_what_still_works(tmp_path):
    source = CALL + 'print(call(http, "message/send", {"message": MESSAGE})["kind"])\n'
    assert rewritten(tmp_path, source) == source
    assert {finding.level for finding in check(tmp_path).findings} == {"bridge"}


@pytest.fixture
def two_files(tmp_path):
    (tmp_path / "agent_api.py").write_text(CALL + 'def ask(http):\n    return call(http, "tasks/get", {"id": "t"})\n')
    reader = 'from agent_api import ask\n\nprint(ask(http)["artifacts"][0]["parts"][0]["kind"] == "text")\n'
    (tmp_path / "main.py").write_text(reader)
    return tmp_path / "agent_api.py", tmp_path / "main.py"


def test_a_reader_in_another_file_changes_with_the_request(two_files, tmp_path):
    apply(tmp_path, v1_only=True)
    assert '"GetTask"' in two_files[0].read_text()
    assert '"text" in ask(http)["artifacts"][0]["parts"][0]' in two_files[1].read_text()


def test_leaving_out_the_reader_holds_back_the_request(two_files, tmp_path):
    apply(tmp_path, v1_only=True, wanted=lambda finding: finding.path.name != "main.py")
    assert '"tasks/get"' in two_files[0].read_text()


def test_a_caller_in_a_file_that_shows_no_a2a_holds_back_the_request(two_files, tmp_path):
    (tmp_path / "report.py").write_text("from agent_api import ask\n\nsave(ask(http))\n")
    apply(tmp_path, v1_only=True)
    assert '"tasks/get"' in two_files[0].read_text()


def test_a_helper_that_also_cancels_does_not_insist_on_a_wrapper(tmp_path):
    uses = 'call(http, "tasks/cancel", {"id": call(http, "message/send", {"message": MESSAGE})["id"]})\n'
    assert "return unwrapped(" in rewritten(tmp_path, CALL + uses, v1_only=True)


def test_a_send_over_rest_still_does_not_wait(tmp_path):
    source = 'http.post("/v1/message:send", json={"message": {"role": "ROLE_USER", "content": []}})\n'
    assert '"configuration": {"returnImmediately": True}' in rewritten(tmp_path, source, v1_only=True)


def test_a_test_for_none_on_a_new_part_is_mended(tmp_path):
    source = "from a2a.types import Message, Role\n\n\ndef texts(m: Message):\n    m.role = Role.ROLE_USER\n"
    test = "    return [part.text for part in m.parts if {}]\n"
    mended = rewritten(tmp_path, source + test.format("part.text is not None"))
    assert mended == source + test.format('part.HasField("text")')


@pytest.mark.parametrize(
    ("source", "name", "level"),
    [
        ('CARD = {"name": n, "url": u, "capabilities": {}, "skills": SKILLS}', "raw-payload", "bridge"),
        ('reply = {"kind": "task", "id": i, "contextId": c, "status": {"state": s}}', "raw-payload", "bridge"),
        ('texts = [p["text"] for p in message["parts"] if p.get("kind") == "text"]', "raw-reply", "bridge"),
        ('def hook(a2a_task):\n    return a2a_task["status"]["state"] in ("failed",)', "raw-reply", "bridge"),
        (
            """
            def hook(request):
                check(request.headers["X-A2A-Notification-Token"])
                print(request.get_json()["status"]["state"])
            """,
            "raw-reply",
            "bridge",
        ),
        ('@app.get("/.well-known/agent.json")\ndef card(): ...', "raw-string", "bridge"),
        ('@app.post("/v1/message:send")\ndef send(): ...', "raw-string", "bridge"),
        ('BODY = \'{"jsonrpc": "2.0", "id": 1, "method": "message/send"}\'', "raw-string", "bridge"),
        ('gone = problem["type"] == "https://a2a-protocol.org/errors/task-not-found"', "raw-string", "bridge"),
        (
            'card = {"name": "a", "supportedInterfaces": [{"url": u, "protocolVersion": "1.0"}]}',
            "half-migrated",
            "manual",
        ),
        ('a2a_interface = {"url": u, "protocolBinding": "jsonrpc+http"}', "half-migrated", "manual"),
        ('http.post(f"{base}/message:send", json=body)', "version-header", "fix"),
    ],
)
def test_reported(source, name, level, tmp_path):
    assert names(tmp_path, source) == [(name, level)]


@pytest.mark.parametrize(
    "source",
    [
        'a2a_log = [{"role": "user", "content": "hi"}, {"role": "agent", "content": "hello"}]',
        'a2a_job = {"apiVersion": "batch/v1", "kind": "Job", "status": {"state": "completed"}}',
        'if a2a_order["state"] == "completed" or a2a_chunk.get("kind") == "text": ...',
        'post(json={"jsonrpc": "2.0", "id": 1, "method": "tasks/cancel", "params": {"taskId": a2a_id}})',
        'A2A_UI_METHODS = ["message/send", "message/list"]',
        'http.get(f"{a2a_tracker}/v1/tasks/{number}").json()["state"]',
        '"""Send `message/send` to /.well-known/agent.json."""\nlog.info("reading /.well-known/agent.json now")',
        'name = http.get(f"{base}/.well-known/agent-card.json").json()["name"]',
        'a2a_reply = {"messageId": i, "role": role, "parts": parts}',
        'a2a_reply = {"task": {"id": i, "contextId": c, "status": {"state": state}, "artifacts": found}}',
        """
        message = {"messageId": "m", "role": "ROLE_USER", "parts": [{"text": "hi"}]}
        body = {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": message}}
        http.post("/", json=body, headers={"A2A-Version": "1.0"})
        """,
        """
        from a2a.types import Message
        Message(**{"messageId": "m", "role": "user", "parts": [{"kind": "text", "text": "hi"}]})
        """,
    ],
)
def test_look_alike(source, tmp_path):
    assert names(tmp_path, source) == []
