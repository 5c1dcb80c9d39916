"""The commands and snippets of the manual run as they stand, in order, beside a copy of `corpus/`."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.sdks import ROOT

BLOCK = re.compile(r"^```(console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))) if BLOCK.search(page.read_text())]


def steps(page):
    """Each command with the output shown under it, and each snippet."""
    for language, text in BLOCK.findall(page.read_text()):
        if language == "python":
            yield [sys.executable, "snippet.py"], text, None
        else:
            for step in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, _, shown = step.partition("\n")
                yield ["bash", "-o", "pipefail", "-c", command], None, shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path):
    shutil.copytree(ROOT / "corpus", tmp_path / "corpus")
    (tmp_path / "docs").mkdir()
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for command, snippet, shown in steps(page):
        if snippet:
            (tmp_path / "snippet.py").write_text(snippet)
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, input="")
        output = result.stdout + result.stderr
        assert result.returncode in ((0,) if snippet else (0, 1)) and "Traceback" not in output, (command, output)
        for line in (shown or "").splitlines():
            assert line.strip() == "..." or " ".join(line.split()) in " ".join(output.split()), (command, output)


@pytest.mark.parametrize("page", [ROOT / "README.md", *(ROOT / "docs").glob("*.md")], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_shows_a_real_change():
    command = [sys.executable, "-m", "a2a_migrate", "apply", "--dry-run", ROOT / "corpus/echo-agent"]
    diff = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    shown = re.search(r"```diff\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1].splitlines()
    assert [line for line in shown if line not in diff] == []
