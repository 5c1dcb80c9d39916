"""The share of real projects' own tests that pass on a2a-sdk 1.x after `apply`, with no edit by hand.

`projects.json` lists releases on PyPI that were written for SDK 0.3, the pins and arguments that run their tests, and
how many of those pass on 0.3.26. Each is downloaded once, migrated, and tested with no network. A project counts as 0
if `apply` fails, removes an assertion, imports the 0.3 models, leaves the pin, or changes anything on a second run.
It needs Linux, the right to make a network namespace, and `pip` and `python3.12` on the path: the pins are for that.
"""

import argparse
import ast
import json
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from xml.etree import ElementTree

from a2a_migrate.codemods.symbols import COMPAT_FILE

CACHE = Path.home() / ".cache" / "a2a-migrate-projects"
OLD_SDK, NEW_SDK = "0.3.26", "1.4.1"
PYTHON = "3.12"


@dataclass(frozen=True)
class Release:
    name: str
    version: str
    sdk_extras: str
    pythonpath: list[str]
    pytest_args: list[str]
    passed_on_0_3: int
    requirements: list[str]


def run(*command, **options):
    return subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)


def set_up(*command):
    if (result := run(*command)).returncode:
        sys.exit(f"{' '.join(result.args[:5])} failed: {result.stderr}")


def environment(release, sdk):
    folder = CACHE / f"{release.name}-{release.version}-{sdk}"
    if not (folder / "ready").exists():
        uv, extras = [sys.executable, "-m", "uv"], f"[{release.sdk_extras}]" if release.sdk_extras else ""
        set_up(*uv, "venv", "--clear", "--python", PYTHON, folder)
        set_up(*uv, "pip", "install", "--python", folder, f"a2a-sdk{extras}=={sdk}", *release.requirements)
        (folder / "ready").touch()
    return folder / "bin" / "python"


def releases():
    return [Release(**entry) for entry in json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))]


def unpack(release, work):
    folder, downloads = work / release.name, CACHE / f"{release.name}-{release.version}"
    if not any(downloads.glob("*.tar.gz")):
        pin = f"{release.name}=={release.version}"
        set_up("pip", "download", "--no-deps", "--no-binary", release.name, "--dest", downloads, pin)
    folder.mkdir(parents=True)
    set_up("tar", "xzf", next(downloads.glob("*.tar.gz")), "-C", folder, "--strip-components=1")
    return folder


def sources(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.py")}


def count_assertions(texts):
    nodes = (node for text in texts for node in ast.walk(ast.parse(text)))
    return sum(isinstance(n, ast.Assert) or getattr(n, "attr", "").startswith(("assert", "raises")) for n in nodes)


def migrate(folder):
    """Run `apply`, and return the promise that it broke, if any."""
    apply = [sys.executable, "-m", "a2a_migrate", "apply", "--allow-dirty", folder]
    before = sources(folder)
    if run(*apply).returncode not in (0, 1):
        return "apply failed"
    after = sources(folder)
    own = (text for path, text in after.items() if path.name != COMPAT_FILE)
    if any(re.search(rb"(from|import)\s+a2a\.compat", text) for text in own):
        return "the code imports a2a.compat"
    changed = [path for path in before if after[path] != before[path]]
    if count_assertions(after[path] for path in changed) < count_assertions(before[path] for path in changed):
        return "assertions were removed"
    if not re.search(r"a2a-sdk.*>=\s*1\.", (folder / "pyproject.toml").read_text(encoding="utf-8")):
        return "the pin was not raised"
    run(*apply)
    return None if sources(folder) == after else "a second run changed files"


def count_passing(release, python, folder):
    report = folder.with_name(f"{release.name}.xml")
    offline = ["unshare", "--net", "sh", "-c", 'ip link set lo up; exec "$@"', "-", "timeout", "-k", 5, 300]
    variables = {
        "PATH": "/usr/sbin:/usr/bin:/sbin:/bin",
        "HOME": str(folder.parent),
        "LANG": "C.UTF-8",
        "PYTHONPATH": ":".join(str(folder / path) for path in release.pythonpath),
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    pytest = [python, "-m", "pytest", "-q", "--continue-on-collection-errors", f"--junit-xml={report}"]
    result = run(*offline, *pytest, *release.pytest_args, cwd=folder, env=variables)
    if result.stderr.startswith("unshare:"):
        sys.exit(f"cannot cut the tests off from the network: {result.stderr}")
    folder.with_name(f"{release.name}.log").write_text(result.stdout + result.stderr, encoding="utf-8")
    tests = ElementTree.parse(report).iter("testcase") if report.exists() else ()
    return sum({"failure", "error", "skipped"}.isdisjoint(child.tag for child in test) for test in tests)


def measure(release, work, mode):
    folder = unpack(release, work)
    broken = migrate(folder) if mode == "migrated" else None
    python = environment(release, OLD_SDK if mode == "0.3" else NEW_SDK)
    passed = 0 if broken else count_passing(release, python, folder)
    share = min(1, passed / release.passed_on_0_3)
    print(f"{release.name:<24}{release.version:<10}{passed:>7}{release.passed_on_0_3:>8}{share:>8.1%}  {broken or ''}")
    return share


def main(arguments=()):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", default="", help="only the projects whose name starts with this")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the code and the logs")
    modes = ["migrated", "unmigrated", "0.3"]
    parser.add_argument("--mode", choices=modes, default=modes[0], help="the last two skip `apply`; 0.3 uses that SDK")
    options = parser.parse_args(arguments)
    if not (chosen := [release for release in releases() if release.name.startswith(options.only)]):
        parser.error(f"no project's name starts with {options.only!r}")
    print(f"{'project':<24}{'release':<10}{'passed':>7}{'on 0.3':>8}{'share':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        shares = [measure(release, (options.keep or Path(scratch)).resolve(), options.mode) for release in chosen]
    print(f"{f'mean of {len(shares)}':<49}{mean(shares):>8.1%}")


if __name__ == "__main__":
    main(sys.argv[1:])
