"""The package installs from a wheel and from a git URL, beside either SDK or alone, and works outside the checkout."""

import shutil
import subprocess
import sys

import pytest

from tests.sdks import ROOT

UV = [sys.executable, "-m", "uv", "--quiet"]


def run(*command, cwd=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    copy = tmp_path_factory.mktemp("repository")
    for name in ("a2a_migrate", "rules", "translators"):
        shutil.copytree(ROOT / name, copy / name)
    for name in (".gitignore", "README.md", "pyproject.toml"):
        shutil.copy(ROOT / name, copy)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], [*author, "commit", "--message", "All"]):
        run("git", *step, cwd=copy)
    run(*UV, "build", "--python", sys.executable, cwd=copy)
    return {"wheel": next(copy.glob("dist/*.whl")), "git": f"git+{copy.as_uri()}"}


@pytest.mark.parametrize("beside", [[], ["a2a-sdk==0.3.26"], ["a2a-sdk==1.4.1"]], ids=["alone", "0.3.26", "1.4.1"])
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_migrates_and_converts(sources, source, beside, tmp_path):
    run(*UV, "venv", "--python", sys.executable, tmp_path / "env")
    run(*UV, "pip", "install", "--python", tmp_path / "env", sources[source], *beside)
    program, agent = tmp_path / "env/bin/a2a-migrate", shutil.copytree(ROOT / "corpus/echo-agent", tmp_path / "agent")
    run(program, "apply", cwd=agent)
    assert 'part.HasField("text")' in (agent / "echo_agent/executor.py").read_text()
    assert "class CompatStarletteApp" in (agent / "echo_agent/_a2a_compat.py").read_text()
    converted = run(program, "convert", ROOT / "corpus/archives/task.json", "--to", "1.0", "--verify", cwd=agent)
    assert "TASK_STATE_" in converted
