import gzip
import json
from pathlib import Path

import pytest

from a2a_migrate import to_v1
from tests.project.harness import Project

MESSAGE = {"kind": "message", "messageId": "m1", "role": "user", "parts": [{"kind": "text", "text": "Hi"}]}
TASK = {"kind": "task", "id": "t1", "contextId": "c1", "status": {"state": "completed"}, "history": [MESSAGE]}
COMMON = {"name": "Ferry", "description": "Crossings", "version": "1", "capabilities": {}, "skills": []}
CARD = COMMON | {"url": "https://ferry.example", "defaultInputModes": ["text"], "defaultOutputModes": ["text"]}
INTERFACE = {"url": "https://ferry.example", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}

_LINES = (Path(__file__).parents[2] / "corpus" / "wire-cases.jsonl").read_text("utf-8").split("\n")
CASES = [case for case in map(json.loads, filter(None, _LINES)) if case["type"] in ("message", "task", "event", "card")]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_old_side_of_a_known_pair_is_found_and_the_new_one_is_not(tmp_path, case):
    project = Project(tmp_path, {"old.json": case["v03"], "new.json": case["v1"]})
    assert [path for path, _, name in project.found() if name in ("card-file", "payload-file")] == ["old.json"]


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("a.json", f'{{"cases": [\n{json.dumps(TASK)},\n1,\n{{"sent":\n{json.dumps(MESSAGE)}}}]}}', [2, 5]),
        ("a.json", f"\ufeff\r\n{json.dumps(TASK)}\r\n", [2]),
        ("a.json", f"\n{json.dumps(TASK)}".encode("utf-16"), [2]),
        ("a.yaml", f"# ☃\nx: !Ref y\n---\ncases:\n  - 1\n  - {json.dumps(MESSAGE)}\n", [6]),
        ("a.yaml", f"kind: ConfigMap\ndata:\n  card.json: |\n    {json.dumps(CARD)}\n", [3]),
        ("a.json", f"// Ours\n{json.dumps(CARD)}", [2]),
        ("a.har", json.dumps({"status": 200, "text": f"data: {json.dumps(TASK)}\r\n\r\n"}, indent=1), [3]),
        ("a.yaml", "{{- if .Values.on }}\ndefaultInputModes: []\nskills: []\npreferredTransport: {{ .X }}\n", [4]),
    ],
)
def test_lines_of_embedded_payloads(tmp_path, name, text, lines):
    assert [line for _, line, _ in Project(tmp_path, {name: text}).found()] == lines


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.jsonl", '{"note": 1}\n' + f"{json.dumps(TASK)}\n" * 1500), ("a.json", [TASK] * 1500)],
    ids=["lines", "array"],
)
def test_an_archive_is_one_finding_with_a_count(tmp_path, name, text):
    (finding,) = Project(tmp_path, {name: text}).findings()
    assert (finding["line"], finding["level"]) == (2, "bridge")
    assert finding["message"].startswith("1,500 payloads")


@pytest.mark.parametrize(
    "value",
    [
        {"role": "user", "parts": [{"text": "Ask the agent"}]},
        {"id": "m", "role": "user", "parts": [{"type": "text", "text": "Ask the agent"}]},
        {"kind": "request", "parts": [{"part_kind": "text", "content": "Hi"}]},
        {"apiVersion": "v1", "kind": "Task", "id": "x", "status": {"state": "completed"}, "taskId": "x"},
        {"kind": "task", "title": "Buy milk", "status": "completed"},
        {"kind": "message", "text": "Hi"},
        {"jsonrpc": "2.0", "id": 1, "method": "tasks/get", "params": {"taskId": "t"}},
        {"jsonrpc": "2.0", "id": 1, "result": {"taskId": "t", "status": "working", "kind": "task"}},
        {"comment": {"summary": [{"kind": "text", "text": "Adds two numbers"}]}},
        {"properties": {"name": {}, "url": {}, "skills": {"type": "array"}, "capabilities": {}}},
    ],
)
def test_look_alikes(tmp_path, value):
    assert Project(tmp_path, {"a.json": value}).found() == []


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (COMMON | {"supportedInterfaces": [INTERFACE | {"protocolVersion": ""}]}, "has no `protocolVersion`"),
        (COMMON | {"supportedInterfaces": [{"url": "x", "protocolVersion": "1.0"}]}, "has no `protocolBinding`"),
        (COMMON | {"supportedInterfaces": [INTERFACE | {"protocolBinding": "JSON+HTTP"}]}, "write `HTTP+JSON`"),
        ({"jsonrpc": "2.0", "id": 1, "method": "ListTasks", "params": {"perPage": 5}}, "no version has `perPage`"),
        ({"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": MESSAGE}}, "is a 1.0 method"),
    ],
)
def test_half_finished_migrations(tmp_path, value, words):
    findings = Project(tmp_path, {"a.json": value}).findings("--select", "manual")
    assert [words in finding["message"] for finding in findings] == [True]


def alias_bomb(top):
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 30)]
    return "\n".join(["a0: &a0 [x]", *levels, top])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", "[" * 100_000 + json.dumps(TASK) + "]" * 100_000),
        ("a.json", json.dumps(TASK)[:-9]),
        ("a.json", f"[{json.dumps(TASK)}, {'9' * 5000}"),
        ("a.yaml", "[" * 100_000 + json.dumps(TASK) + "]" * 100_000),
        ("a.yaml", "kind: task\n\tstatus: ]"),
        ("a.yaml", alias_bomb("kind: task\nid: t\nstatus: {state: working}\nhistory: *a29")),
        ("a.yaml", alias_bomb("supportedInterfaces: [{protocolBinding: *a29}]\nname: x\nskills: []")),
        ("a.yaml", "a: &a [*a]\nkind: task\nstatus: *a"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_data_is_one_line(tmp_path, name, text):
    project = Project(tmp_path, {name: text, "card.json": CARD})
    result = project.run("scan")
    assert result.exit_code == 2
    assert result.stderr.startswith(f"error: {name}: ")
    assert result.stderr.count("\n") == 1
    assert "A2A901" in result.stdout


def test_a_damaged_record_is_named_and_the_rest_is_counted(tmp_path):
    result = Project(tmp_path, {"a.jsonl": f'{json.dumps(TASK)}\n{{"kind": \n{json.dumps(TASK)}\n'}).run("scan")
    assert result.stderr.startswith("error: a.jsonl: line 2: the record is not valid JSON")
    assert "2 payloads" in result.stdout


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.json"])
def test_an_archive_is_counted_past_the_part_that_is_searched(tmp_path, name):
    records = [json.dumps(TASK | {"id": str(number), "metadata": {"pad": "x" * 50_000}}) for number in range(100)]
    content = gzip.compress("\n".join(records).encode()) if name.endswith(".gz") else f"[{','.join(records)}]"
    (finding,) = Project(tmp_path, {name: content}).findings()
    assert finding["message"].startswith("100 payloads")


@pytest.mark.parametrize(("switch", "level"), [("", "manual"), (", enable_v0_3_compat=True", "bridge")])
def test_a_card_that_offers_what_its_server_refuses(tmp_path, switch, level):
    card = COMMON | {"supportedInterfaces": [INTERFACE, INTERFACE | {"protocolVersion": "0.3"}]}
    server = f"card = load('card.json')\nroutes = create_jsonrpc_routes(handler, '/'{switch})\n"
    (finding,) = Project(tmp_path, {"card.json": card, "server.py": server}).findings("--select", "A2A9")
    assert (finding["name"], finding["level"]) == ("old-interface-file", level)


def test_v1_only_converts_cards_and_fixtures_where_they_stand(tmp_path):
    cases = '{{"tags": [1,2], "it\'s \\"a.b\\" é": [{}],\r\n "raw": {}}}\r\n'
    stream = "# Ours\nkind: Deployment\n---\n{}\n"
    files = {
        "card.json": CARD,
        "cases.json": cases.format(json.dumps(TASK), json.dumps(json.dumps(MESSAGE))),
        "all.yaml": stream.format("messageId: m  # kept\nrole: user\nparts: []"),
        "store.jsonl": json.dumps(TASK),
    }
    project = Project(tmp_path, files)
    before = project.snapshot()
    project.run("apply")
    assert project.snapshot() == before

    result = project.run("apply", "--v1-only")
    assert result.exit_code == 0
    assert "0.3 peers are refused" in result.stdout
    assert "store.jsonl: 1 payload in the 0.3 form" in result.stdout
    assert project["card.json"] == json.dumps(to_v1(CARD), indent=2) + "\n"
    assert project["cases.json"] == cases.format(json.dumps(to_v1(TASK)), json.dumps(json.dumps(to_v1(MESSAGE))))
    assert project["all.yaml"] == stream.format("messageId: m  # kept\nrole: ROLE_USER\nparts: []")
    assert project.found() == [("store.jsonl", 1, "archive-file")]


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        (CARD | {"signatures": [{"protected": "e30", "signature": "c2ln"}]}, "void its signatures"),
        (CARD | {"internalNote": "secret"}, "internalNote"),
        ([MESSAGE, {"jsonrpc": "2.0", "id": 1, "result": TASK}], "--method"),
    ],
)
def test_v1_only_leaves_whole_a_file_that_needs_a_decision(tmp_path, value, reason):
    project = Project(tmp_path, {"a.json": value})
    before = project.snapshot()
    result = project.run("apply", "--v1-only")
    assert result.exit_code == 1
    assert reason in result.stdout
    assert project.snapshot() == before
