"""Migrates programs, and runs them on the real SDKs."""

import atexit
import json
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

from a2a_migrate.codemods.run import migrate
from a2a_migrate.findings import Options
from tests.sdks import NEW_PYTHON, old_python


class Run(NamedTuple):
    status: int
    out: str
    err: str


@cache
def _server(python):
    script = Path(__file__).with_name("program_server.py")
    server = subprocess.Popen([python, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    atexit.register(server.communicate)
    return server


def _run(python, script):
    server = _server(python)
    print(json.dumps(str(script)), file=server.stdin, flush=True)
    return Run(*json.loads(server.stdout.readline()))


def run_on_03(script):
    return _run(old_python(), script)


def run_on_1x(script):
    return _run(NEW_PYTHON, script)


def check(folder, **options):
    return migrate({path: path.read_bytes() for path in folder.rglob("*.py")}, Options(**options))


def apply(folder, **options):
    """Rewrite the Python files of a folder, and see that a second run would change nothing."""
    outcome = check(folder, rewrite=True, **options)
    assert outcome.problems == []
    for path, content in outcome.changes.items():
        path.unlink() if content is None else path.write_bytes(content)
    assert check(folder, rewrite=True, **options).changes == {}
    return outcome


def rewritten(folder, source, **options):
    """What `apply` makes of one file."""
    script = folder / "example.py"
    script.write_text(source)
    apply(folder, **options)
    return script.read_text()


def manual_findings(outcome):
    return [f"{f.path.name}:{f.line}: {f.name}: {f.message}" for f in outcome.findings if f.level == "manual"]


def assert_behaves_as_before(script, **options):
    """The program prints the same on 1.x after `apply` as it did on 0.3, and needs nobody's help for that."""
    before = run_on_03(script)
    assert before.status == 0 and before.out, before.err
    outcome = apply(script.parent, **options)
    after = run_on_1x(script)
    assert after.status == 0, after.err
    assert after.out == before.out
    assert manual_findings(outcome) == []
