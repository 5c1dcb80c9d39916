import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from a2a_migrate.project.writing import JOURNAL, WriteError, write_all
from tests.project.harness import NEW_PIN, OLD_PIN, Project

NAMES = ["a/requirements.txt", "b/requirements.txt", "c/requirements.txt"]
BEFORE, AFTER = dict.fromkeys(NAMES, OLD_PIN.encode()), dict.fromkeys(NAMES, NEW_PIN.encode())

DIES_AT_NTH_CALL = """
import itertools, os, pathlib, sys
from a2a_migrate.cli import app

owner, name = (os, "fsync") if sys.argv[1] == "fsync" else (pathlib.Path, "replace")
real, calls = getattr(owner, name), itertools.count(1)
setattr(owner, name, lambda *args: os._exit(9) if next(calls) == int(sys.argv[2]) else real(*args))
app(["apply"])
"""


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, BEFORE)


def fail_once(monkeypatch, owner, name, call, error):
    real, calls = getattr(owner, name), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == call:
            raise error
        return real(*arguments)

    monkeypatch.setattr(owner, name, failing)


def kill_apply(project, step, call):
    assert subprocess.run([sys.executable, "-c", DIES_AT_NTH_CALL, step, str(call)], cwd=project.folder).returncode == 9


def test_modes_survive(project):
    (project.folder / NAMES[0]).chmod(0o750)
    project.run("apply")
    assert project.snapshot() == AFTER
    assert (project.folder / NAMES[0]).stat().st_mode & 0o777 == 0o750


@pytest.mark.parametrize("state", ["modified", "staged", "untracked"])
def test_one_dirty_file_stops_the_whole_run(project, state):
    project.commit()
    name = "new é/requirements.txt" if state == "untracked" else NAMES[1]
    project.write({name: OLD_PIN + "httpx\n"})
    if state == "staged":
        project.git("add", ".")
    before = project.snapshot()
    result = project.run("apply")
    assert result.exit_code == 2
    assert f"{name}: has uncommitted changes" in result.stderr
    assert project.snapshot() == before
    assert project.run("apply", "--dry-run").exit_code == 0
    assert project.run("apply", "--allow-dirty").exit_code == 0
    assert project[name] == NEW_PIN + "httpx\n"


def test_dirty_files_that_need_no_edit_do_not_matter(project):
    project.commit()
    project.write({"notes.py": "x = 1\n"})
    assert project.run("apply").exit_code == 0
    assert project.run("apply").exit_code == 0
    assert project[NAMES[0]] == NEW_PIN


@pytest.mark.parametrize("call", [1, 3, 4])
def test_a_full_disk_changes_nothing(project, monkeypatch, call):
    fail_once(monkeypatch, os, "fsync", call, OSError(errno.ENOSPC, "No space left on device"))
    result = project.run("apply")
    assert result.exit_code == 2
    assert "No space left on device; no file was changed" in result.stderr
    assert project.snapshot() == BEFORE


def test_a_read_only_file_changes_nothing(project, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: Path(path).parent.name != "b")  # Root may write anything.
    result = project.run("apply")
    assert (result.exit_code, result.stderr) == (2, f"error: {NAMES[1]}: is read-only; no file was changed\n")
    assert project.snapshot() == BEFORE


@pytest.mark.parametrize(("owner", "name", "call", "files"), [(os, "fsync", 2, BEFORE), (Path, "replace", 3, AFTER)])
def test_ctrl_c_leaves_all_or_nothing(project, monkeypatch, owner, name, call, files):
    fail_once(monkeypatch, owner, name, call, KeyboardInterrupt())
    assert project.run("apply").exit_code == 130
    assert project.snapshot() == files


@pytest.mark.parametrize(("step", "call"), [("fsync", 2), ("replace", 2), ("replace", 4)])
def test_a_killed_run_is_run_again_to_the_same_end(project, step, call):
    project.commit()
    kill_apply(project, step, call)
    assert project.run("apply").exit_code == 0
    assert project.snapshot() == AFTER


def test_an_edit_made_after_a_killed_run_is_kept(project):
    kill_apply(project, "replace", 3)
    assert "interrupted" in project.run("scan").stderr
    project.write({NAMES[2]: OLD_PIN + "httpx\n"})
    project.run("apply")
    assert project.snapshot() == AFTER | {NAMES[2]: (NEW_PIN + "httpx\n").encode()}


def test_a_damaged_journal_is_named(project):
    project.write({JOURNAL: "[]"})
    result = project.run("apply")
    assert result.exit_code == 2
    assert result.stderr.startswith(f"error: {JOURNAL}: not a journal")


def test_files_are_made_and_removed(project):
    new, old = project.folder / "new.py", project.folder / NAMES[0]
    write_all(project.folder, {new: b"x", old: None}, {old: OLD_PIN.encode()})
    assert sorted(project.snapshot()) == [*NAMES[1:], "new.py"]


def test_a_file_that_the_run_did_not_read_is_not_overwritten(project):
    with pytest.raises(WriteError):
        write_all(project.folder, {project.folder / NAMES[0]: b"x"}, {})
    assert project.snapshot() == BEFORE
