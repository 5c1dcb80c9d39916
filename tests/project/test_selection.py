import pytest

from tests.project.harness import NEW_PIN, OLD_PIN, Project

FILES = {
    "requirements.txt": OLD_PIN,
    "deploy/Dockerfile": f"RUN pip install {OLD_PIN}",
    "web/a.js": "get('/v1/message:send')",
}


def codes(project, *arguments):
    return sorted(finding["code"] for finding in project.findings(*arguments))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("", "A2A801 A2A903 A2A905"),
        ("--select A2A801", "A2A801"),
        ("--select a2a9", "A2A903 A2A905"),
        ("--select wire-string,fix", "A2A801 A2A903"),
        ("--select A2A9 --ignore manual", "A2A903"),
        ("--ignore bridge --ignore A2A801", "A2A905"),
        ("--exclude web --exclude *.txt", "A2A905"),
        ("web/a.js --exclude web", "A2A903"),
    ],
)
def test_options(tmp_path, arguments, expected):
    assert codes(Project(tmp_path, FILES), *arguments.split()) == expected.split()


def test_a_misspelt_rule_is_refused(tmp_path):
    result = Project(tmp_path).run("scan", "--ignore", "wire-strings")
    assert result.exit_code == 2
    assert "did you mean `wire-string`?" in result.stderr


def test_settings_hold_from_any_folder_below_them(tmp_path):
    project = Project(
        tmp_path, FILES | {"pyproject.toml": '[tool.a2a-migrate]\nignore = ["bridge"]\nexclude = ["/deploy"]\n'}
    )
    assert codes(project) == ["A2A801"]
    assert codes(Project(tmp_path / "web")) == []
    assert codes(project, "deploy") == ["A2A905"]
    project.run("apply")
    assert project["requirements.txt"] == NEW_PIN


@pytest.mark.parametrize(
    ("setting", "error"),
    [
        ('ignores = ["fix"]', "has no setting `ignores`"),
        ('ignore = "fix"', "a list of strings"),
        ("ignore = [", "TOML"),
    ],
)
def test_wrong_settings_are_refused(tmp_path, setting, error):
    result = Project(tmp_path, {"pyproject.toml": f"[tool.a2a-migrate]\n{setting}\n"}).run("scan")
    assert result.exit_code == 2
    assert "pyproject.toml" in result.stderr
    assert error in result.stderr


@pytest.mark.parametrize(
    ("text", "silenced"),
    [
        ("{}  # a2a-migrate: ignore", True),
        ("{}  # a2a-migrate: ignore[A2A903, sdk-requirement] until May", True),
        ("# a2a-migrate: ignore[A2A8]\n# The plug-in needs it.\n{}", True),
        ("# a2a-migrate: ignore-file[fix]\n\nhttpx\n{}", True),
        ("{}  # a2a-migrate: ignore[A2A903]", False),
        ("httpx  # a2a-migrate: ignore\n{}", False),
        ("# a2a-migrate: ignore\nhttpx\n{}", False),
    ],
)
def test_comments(tmp_path, text, silenced):
    project = Project(tmp_path, {"requirements.txt": text.format(OLD_PIN.strip())})
    assert codes(project) == ([] if silenced else ["A2A801"])
    project.run("apply")
    assert (OLD_PIN.strip() in project["requirements.txt"]) == silenced


def test_a_comment_above_a_markdown_block_covers_it(tmp_path):
    block = "```sh\ncd agent\ncurl $HOST/.well-known/agent.json\n```\n"
    project = Project(tmp_path, {"README.md": f"<!-- a2a-migrate: ignore -->\n{block}\n{block}"})
    assert project.found() == [("README.md", 9, "wire-string")]
