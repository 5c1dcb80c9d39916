"""Every public name of SDK 0.3.26 is unchanged, rewritten or reported."""

import json
import subprocess
from pathlib import Path

import pytest

from a2a_migrate.codemods.run import migrate
from a2a_migrate.findings import Options
from tests.programs import run_on_1x
from tests.sdks import NEW_PYTHON, old_python

INVENTORY = """
import ast, enum, importlib, inspect, json, pkgutil, a2a

def parameters(function):
    try:
        return [name for name in inspect.signature(function).parameters if name != "self"]
    except (TypeError, ValueError):
        return None

found = {}
for entry in pkgutil.walk_packages(a2a.__path__, "a2a.", onerror=lambda name: None):
    if entry.name.startswith(("a2a.migrations", "a2a.compat")) or "._" in entry.name:
        continue
    module = importlib.import_module(entry.name)
    own = set(getattr(module, "__all__", ()))
    for node in ast.parse(open(module.__file__).read()).body:
        targets = getattr(node, "targets", [getattr(node, "target", node)])
        own |= {getattr(target, "id", getattr(target, "name", "_")) for target in targets}
    for name in sorted(name for name in own if name[0] != "_" and name != "logger" and hasattr(module, name)):
        value = getattr(module, name)
        is_plain = inspect.isclass(value) and not issubclass(value, enum.Enum) and entry.name != "a2a.types"
        members = {key: parameters(getattr(value, key)) for key in dir(value) if key[0] != "_"} if is_plain else {}
        takes = parameters(value) if is_plain or inspect.isfunction(value) else None
        found[f"{entry.name}.{name}"] = {"takes": takes, "members": members}
print(json.dumps(found))
"""


def inventory(python):
    return json.loads(subprocess.run([python, "-c", INVENTORY], capture_output=True, check=True).stdout)


@pytest.fixture(scope="module")
def old():
    return inventory(old_python())


def test_each_name_imports_after_apply_or_is_reported(old, tmp_path):
    assert len(old) > 300
    sources = {
        tmp_path / f"use_{number}.py": "from {0} import {2}\n\nvalue: {2} = None\n".format(
            *dotted.rpartition(".")
        ).encode()
        for number, dotted in enumerate(old)
    }
    outcome = migrate(sources, Options(rewrite=True))
    assert outcome.problems == []
    for path, content in (sources | outcome.changes).items():
        path.write_bytes(content)
    reported = {finding.path for finding in outcome.findings if finding.level == "manual"}
    assert {path for path, content in outcome.changes.items() if b"= removed_in_v1" in content} <= reported
    main = tmp_path / "main.py"
    main.write_text("".join(f"import {path.stem}\n" for path in sources))
    assert run_on_1x(main).err == ""


def test_each_changed_signature_and_member_is_rewritten_or_reported(old):
    new = inventory(NEW_PYTHON)
    for module in ("a2a.server.events", "a2a.server.events.event_queue"):  # What an executor is handed
        new[f"{module}.EventQueue"]["members"] = new[f"{module}.EventQueueLegacy"]["members"]
    sources = {}
    for dotted in old.keys() & new.keys():
        module, _, name = dotted.rpartition(".")
        head = f"from a2a.types import TextPart\nfrom {module} import {name}\n\n\nasync def use(it: {name}):\n"
        before, after = old[dotted], new[dotted]
        calls = {name: (before["takes"], after["takes"])}
        calls |= {f"it.{key}": (takes, after["members"].get(key)) for key, takes in before["members"].items()}
        for callee, (took, takes) in calls.items():
            is_gone = callee != name and callee[3:] not in after["members"]
            is_changed = took and takes is not None and takes[: len(took)] != took and "args" not in took + takes
            if is_gone or is_changed:
                arguments = ", ".join(f"{parameter}={parameter}" for parameter in took or () if "args" not in parameter)
                positional = ", ".join(took or ())
                source = f"{head}    {callee}({arguments})\n    {callee}({positional})\n"
                sources[Path(f"/{dotted}/{callee}.py")] = source.encode()
    assert len(sources) > 30
    noticed = {finding.path for finding in migrate(sources, Options()).findings if finding.line > 1}
    assert sorted(map(str, sources.keys() - noticed)) == []
