import pytest

from a2a_migrate.reports.diff import file_diff
from tests.project.harness import OLD_PIN, Project


@pytest.mark.parametrize("name", ["a.py", "with space/b c.py", "zoë.py", 'odd"\tname.py'])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"a\r\nb\r\nc\r\n", b"a\r\nB\r\nc\r\n"),
        (b"a\nb", b"a\nB"),
        (b"a\nb", b"a\nb\n"),
        (b"a\rb\x0c\xe9\n", b"a\rB\x0c\xe9\n"),
        (None, b"new\n"),
        (b"old\n", None),
    ],
)
def test_git_applies_it(tmp_path, name, before, after):
    project = Project(tmp_path, {} if before is None else {name: before})
    project.git("apply", input=b"".join(file_diff(name, before, after)))
    assert project.snapshot().get(name) == after


def test_a_dry_run_prints_what_apply_does(tmp_path):
    files = {"requirements.txt": OLD_PIN.replace("\n", "\r\n"), "sub/constraints.txt": OLD_PIN.strip()}
    patched, applied = Project(tmp_path / "patched", files), Project(tmp_path / "applied", files)
    result = patched.run("apply", "--dry-run")
    assert patched.snapshot() == applied.snapshot()
    assert "Would change 2 files" in result.stderr
    patched.git("apply", input=result.stdout_bytes)
    applied.run("apply")
    assert patched.snapshot() == applied.snapshot()


def test_a_project_elsewhere_gets_paths_from_its_own_folder(tmp_path):
    project = Project(tmp_path / "there", {"requirements.txt": OLD_PIN})
    result = Project(tmp_path / "here", {"x": ""}).run("apply", "--dry-run", "../there")
    assert result.stdout.startswith("--- a/requirements.txt\n")
    assert str(project.folder) in result.stderr
