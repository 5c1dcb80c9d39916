import os
import pty
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.project.harness import NEW_PIN, OLD_PIN, Project

PROGRAM = [sys.executable, "-m", "a2a_migrate"]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, {"requirements.txt": f"{OLD_PIN.strip()}  # ☃\n"})


def run(project, *arguments, stdout=subprocess.PIPE, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | variables
    return subprocess.run(
        [*PROGRAM, *arguments], cwd=project.folder, env=environment, stdout=stdout, stderr=subprocess.PIPE, text=True
    )


@pytest.mark.parametrize(("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(project, variables, coloured):
    screen, terminal = pty.openpty()
    run(project, "scan", stdout=terminal, **variables)
    text = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"A2A801" in text
    assert (b"\x1b[" in text) == coloured


@pytest.mark.parametrize("arguments", ["scan", "apply --dry-run", "explain"])
def test_a_closed_pipe_is_quiet(project, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    assert run(project, *arguments.split(), stdout=writer).stderr == ""
    os.close(writer)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_to_a_full_disk_is_one_line(project):
    with open("/dev/full", "w") as full:
        result = run(project, "scan", stdout=full)
    assert (result.returncode, result.stderr) == (2, "error: [Errno 28] No space left on device\n")


def test_a_console_that_lacks_a_character(project):
    result = run(project, "scan", PYTHONIOENCODING="cp1252")
    assert (result.returncode, result.stderr) == (1, "")
    assert "\\u2603" in result.stdout


def test_completion_knows_the_rules(project):
    words = {"COMP_WORDS": "a2a-migrate scan --select sdk-req", "COMP_CWORD": "3"}
    assert run(project, _A2A_MIGRATE_COMPLETE="complete_bash", **words).stdout == "sdk-requirement\n"


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [
        ("--help", {"libcst", "rich", "ruamel", "tomlkit", "msgspec", "sqlalchemy", "httpx"}),
        ("scan", {"libcst", "rich", "tomlkit", "pathspec", "packaging"}),
    ],
)
def test_start_up_imports_only_what_it_needs(tmp_path, arguments, unneeded):
    result = run(Project(tmp_path, {"app.py": "x = 1\n"}), arguments, PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & unneeded


def test_version(project):
    assert project.run("--version").stdout.startswith("a2a-migrate 0.")


def test_the_pre_commit_hooks_work_on_staged_files(tmp_path):
    project = Project(tmp_path, {"requirements.txt": OLD_PIN})
    project.git("init")
    project.git("add", ".")
    scan, apply = YAML(typ="safe").load(Path(__file__).parents[2] / ".pre-commit-hooks.yaml")
    assert [project.run(*shlex.split(hook["entry"])[1:]).exit_code for hook in (scan, apply, scan)] == [1, 0, 0]
    assert project["requirements.txt"] == NEW_PIN
