import json

import pytest

from tests.project.harness import OLD_PIN, Project


@pytest.fixture
def project(tmp_path):
    files = {"a b,c/requirements.txt": f"httpx\n{OLD_PIN}", "web.js": "\tget('\x1b[2J/v1/message:send')\n"}
    return Project(tmp_path, files | {"card.json": '{"skills": [], "url": "", "defaultInputModes": oops'})


def test_text_shows_the_source_and_sums_up(project):
    result = project.run("scan")
    assert result.exit_code == 2
    assert result.stdout.startswith("a b,c/requirements.txt:2:1: A2A801 ")
    assert "     2 | a2a-sdk==0.3.26\n       | ^^^^^^^^^^^^^^^\n" in result.stdout
    assert "     1 |  get('?[2J/v1/message:send')\n       |           ^^^^^^^^^^^^^^^^\n" in result.stdout
    assert "     1  bridge  A2A903 wire-string\n" in result.stdout
    assert "2 findings in 2 files of 3" in result.stdout
    assert result.stderr == "error: card.json: line 1: not valid JSON: Expecting value\n"


def test_a_huge_line_is_cut_around_the_finding(tmp_path):
    result = Project(tmp_path, {"a.js": "x;" * 500_000 + "get('/v1/message:send');" * 10_000}).run("scan")
    assert "get('/v1/message:send')" in result.stdout
    assert len(result.stdout) < 1000


def test_json(project):
    report = json.loads(project.run("scan", "--format", "json").stdout)
    place = {"path": "a b,c/requirements.txt", "line": 2, "column": 1, "end_line": 2, "end_column": 16}
    assert (
        report["findings"][0].items() > (place | {"code": "A2A801", "name": "sdk-requirement", "level": "fix"}).items()
    )
    assert [problem["path"] for problem in report["problems"]] == ["card.json"]
    assert report["summary"] == {"files": 3, "fix": 1, "manual": 0, "bridge": 1}


def test_github(project):
    lines = project.run("scan", "--format", "github").stdout.splitlines()
    place = "file=a b%2Cc/requirements.txt,line=2,endLine=2,col=1,endColumn=16"
    assert lines[0].startswith(f"::error title=A2A801 sdk-requirement [fix],{place}::a2a-sdk ")
    assert lines[1].startswith("::warning title=A2A903")
    assert lines[2].startswith("::error file=card.json::line 1")


def test_sarif(project):
    log = json.loads(project.run("scan", "--format", "sarif").stdout)
    (run,) = log["runs"]
    assert log["version"] == "2.1.0"
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == ["A2A801", "A2A903"]
    assert [(result["ruleId"], result["level"]) for result in run["results"]] == [
        ("A2A801", "error"),
        ("A2A903", "warning"),
    ]
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b%2Cc/requirements.txt"},
        "region": {"startLine": 2, "startColumn": 1, "endLine": 2, "endColumn": 16},
    }
    assert run["invocations"][0]["executionSuccessful"] is False
