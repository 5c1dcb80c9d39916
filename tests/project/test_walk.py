import os

from a2a_migrate.walk import walk
from tests.project.harness import OLD_PIN, Project


def listed(project, *paths):
    listing = walk([project.folder / path for path in paths])
    return sorted(path.relative_to(project.folder).as_posix() for path in listing.files if path.suffix == ".py")


def test_ignore_files_nest_as_in_git(tmp_path):
    names = [
        "a.py",
        "gen_a.py",
        "build/b.py",
        "src/gen_b.py",
        "src/gen_keep.py",
        "src/local.py",
        "src/top.py",
        "top.py",
    ]
    ignores = {".gitignore": "gen_*\r\nbuild/\r\n/top.py\r\n!\r\n\\", "src/.gitignore": "!gen_keep.py\nlocal.py\n"}
    project = Project(tmp_path, dict.fromkeys(names, "") | ignores)
    project.git("init")
    assert listed(project, ".") == ["a.py", "src/gen_keep.py", "src/top.py"]
    assert listed(project, "src") == ["src/gen_keep.py", "src/top.py"]
    assert listed(project, "build", "gen_a.py", "gen_a.py") == ["build/b.py", "gen_a.py"]


def test_source_that_an_ignore_pattern_also_matches_is_read(tmp_path):
    package = ["app/__init__.py", "app/parts/__init__.py", "app/parts/text.py"]
    project = Project(tmp_path, dict.fromkeys([*package, "parts/built.py"], "") | {".gitignore": "parts/\n"})
    assert listed(project, ".") == package
    project.git("init")
    assert listed(project, ".") == ["app/__init__.py"]
    project.git("add", "--force", "app/parts/text.py")
    assert listed(project, ".") == ["app/__init__.py", "app/parts/text.py"]


def test_environments_are_skipped_whatever_their_name(tmp_path):
    names = [
        "a.py",
        "env/pyvenv.cfg",
        "env/b.py",
        "conda/conda-meta/x",
        "conda/c.py",
        "node_modules/d.py",
        "venv/own.py",
    ]
    assert listed(Project(tmp_path, dict.fromkeys(names, "")), ".") == ["a.py", "venv/own.py"]


def test_links_are_not_followed(tmp_path):
    outside = Project(tmp_path / "outside", {"requirements.txt": OLD_PIN})
    project = Project(tmp_path / "project", {"a.py": ""})
    links = {
        "loop": ".",
        "self": "self",
        "b.py": "a.py",
        "gone.py": "x",
        "requirements.txt": "../outside/requirements.txt",
    }
    for name, target in links.items():
        (project.folder / name).symlink_to(target)
    os.mkfifo(project.folder / "pipe.py")
    result = project.run("apply")
    assert result.exit_code == 0
    assert result.stderr == "note: requirements.txt: a link that leaves the given paths is not followed\n"
    assert outside["requirements.txt"] == OLD_PIN


def test_a_named_link_is_edited_through(tmp_path):
    project = Project(tmp_path, {"real/requirements.txt": OLD_PIN})
    (tmp_path / "requirements.txt").symlink_to("real/requirements.txt")
    project.run("apply", "requirements.txt")
    assert (tmp_path / "requirements.txt").is_symlink()
    assert project["real/requirements.txt"] != OLD_PIN


def test_a_missing_path_is_an_error_and_the_rest_is_read(tmp_path):
    result = Project(tmp_path, {"requirements.txt": OLD_PIN}).run("scan", "nowhere", "requirements.txt")
    assert (result.exit_code, result.stderr) == (2, "error: nowhere: no such file or folder\n")
    assert "A2A801" in result.stdout
