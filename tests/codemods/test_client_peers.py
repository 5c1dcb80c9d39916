"""Migrated clients against real agents on loopback: one that stayed on 0.3.26, and the same one on 1.4.1."""

import shutil
import subprocess
from contextlib import contextmanager

import pytest

from tests.programs import apply, manual_findings, run_on_03, run_on_1x
from tests.sdks import NEW_PYTHON, ROOT, old_python

CLIENTS = ROOT / "corpus" / "clients"


@contextmanager
def serving(python, script):
    with subprocess.Popen([python, script], stdout=subprocess.PIPE, text=True) as agent:
        try:
            yield agent.stdout.readline().strip()
        finally:
            agent.kill()


@pytest.fixture(scope="module")
def old_agent():
    with serving(old_python(), CLIENTS / "agent.py") as url:
        yield url


@pytest.fixture(scope="module")
def new_agent(tmp_path_factory):
    script = shutil.copy(CLIENTS / "agent.py", tmp_path_factory.mktemp("agent") / "agent.py")
    apply(script.parent)
    with serving(NEW_PYTHON, script) as url:
        yield url


def output(run, script, url):
    script.with_name("url.txt").write_text(url)
    result = run(script)
    assert result.status == 0, result.out + result.err
    return result.out.splitlines()


@pytest.mark.parametrize("name", ["legacy.py", "factory.py"])
def test_client_behaves_as_before_with_agents_of_both_versions(name, old_agent, new_agent, tmp_path):
    script = shutil.copy(CLIENTS / name, tmp_path / name)
    before = output(run_on_03, script, old_agent)
    assert manual_findings(apply(tmp_path)) == []
    assert output(run_on_1x, script, old_agent) == before
    assert output(run_on_1x, script, new_agent) == before


def test_v1_only_client_speaks_1_0(old_agent, new_agent, tmp_path):
    script = shutil.copy(CLIENTS / "legacy.py", tmp_path / "legacy.py")
    apply(tmp_path, v1_only=True)
    assert "canceled" in output(run_on_1x, script, new_agent)
    script.with_name("url.txt").write_text(old_agent)
    assert run_on_1x(script).status != 0
