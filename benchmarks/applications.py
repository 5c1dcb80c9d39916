"""How completely `apply` migrates real code: `python -m benchmarks.applications FOLDER...`.

Each folder is a checkout of a project, which is only read. Code that is already on 1.x should show no edits.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from a2a_migrate.codemods.bundle import is_helper
from a2a_migrate.codemods.markers import PREFIX
from a2a_migrate.codemods.review import analyse, review
from a2a_migrate.codemods.rewriter.templates import names_in
from a2a_migrate.codemods.run import migrate
from a2a_migrate.codemods.symbols import COMPAT_FILE
from a2a_migrate.findings import Options
from a2a_migrate.walk import walk
from tests.sdks import NEW_PYTHON, old_python

MYPY_CODES = ("attr-defined", "union-attr", "call-arg", "arg-type", "name-defined", "import-not-found")
MYPY_LINE = re.compile(rf"(.+?):(\d+): error: (.*)  \[({'|'.join(MYPY_CODES)})\]")
NAMES_THE_SDK = re.compile(r'"[^"]*\b(a2a\b|Part|Task|Message|Agent[CS]|Artifact|Role|Struct|Repeated|Client|Request)')


def native_share(sources):
    """How many rewrites there are, and how many of them call nothing in the compatibility module."""
    reviews = review(analyse(sources), Options())
    fixes = [fix for result in reviews for fix in result.fixes.values() if fix.level == "fix"]

    def names(fix):
        for edit in fix.edits:
            yield from names_in(edit.code) if edit.code and not hasattr(edit, "to") else [getattr(edit, "to", "") or ""]

    return len(fixes), sum(not any(map(is_helper, names(fix))) for fix in fixes)


def type_errors(root, files, python):
    """What mypy finds wrong with uses of the SDK, and undefined names, in a copy of the files."""
    with tempfile.TemporaryDirectory() as scratch:
        copies = {}
        for path, content in files.items():
            parts = [re.sub(r"\W", "_", part) for part in path.relative_to(root).with_suffix("").parts]
            copy = Path("project", *parts).with_suffix(".py")
            (scratch / copy).parent.mkdir(parents=True, exist_ok=True)
            (scratch / copy).write_bytes(content)
            copies[str(copy)] = path
        checked = [copy for copy, path in copies.items() if b"a2a" in files[path] and path.name != COMPAT_FILE]
        options = [
            "--check-untyped-defs",
            "--explicit-package-bases",
            "--follow-imports=silent",
            "--no-strict-optional",
        ]
        command = [sys.executable, "-m", "mypy", *options, "--python-executable", python, *checked]
        output = subprocess.run(command, cwd=scratch, capture_output=True, text=True).stdout
    if "prevented further checking" in output:
        sys.exit(output)
    for file, line, message, code in MYPY_LINE.findall(output):
        is_of_sdk = re.search('"a2a[."]', message) if code == "import-not-found" else NAMES_THE_SDK.search(message)
        if is_of_sdk or code == "name-defined":
            yield copies[file], int(line), message


def unreported_errors(root, before, after):
    """Errors on 1.4.1 beyond those that the file had on 0.3.26, with no TODO comment just above."""

    def gist(message):
        """Without the names of the callee and the owner, which a rewrite changes."""
        return re.sub(".*(?=has no attribute|has incompatible type)", "", message)

    old = Counter((path, gist(message)) for path, _, message in type_errors(root, before, old_python()))
    for path, line, message in type_errors(root, after, NEW_PYTHON):
        old[path, gist(message)] -= 1
        nearby = after[path].splitlines()[max(0, line - 12) : line]
        if old[path, gist(message)] < 0 and not any(PREFIX.encode() in text for text in nearby):
            yield f"{path}:{line}: {message}"


def main():
    sys.setrecursionlimit(20_000)
    total = Counter()
    print(f"{'project':28} {'failed':>6} {'fix':>6} {'manual':>6} {'native':>6} {'changed':>7} {'unreported':>10}")
    for root in (Path(argument).resolve() for argument in sys.argv[1:]):
        sources = {path: path.read_bytes() for path in walk([root]).files if path.suffix == ".py"}
        outcome = migrate(sources, Options(rewrite=True))
        errors = list(unreported_errors(root, sources, sources | outcome.changes)) if outcome.changes else []
        fixes, native = native_share(sources)
        manual = sum(finding.level == "manual" for finding in outcome.findings)
        row = {"failed": len(outcome.problems), "fix": fixes, "manual": manual, "native": native}
        row |= {"changed": len(outcome.changes), "unreported": len(errors)}
        total.update(row)
        print(f"{root.name:28}", *(f"{count:{max(6, len(name))}}" for name, count in row.items()))
        print(*errors, sep="\n", end="\n" * bool(errors), file=sys.stderr)
    if total["fix"]:
        rewritten, native = total["fix"] / (total["fix"] + total["manual"]), total["native"] / total["fix"]
        print(
            f"{rewritten:.1%} of {total['fix'] + total['manual']} sites are rewritten, {native:.1%} of those natively"
        )


if __name__ == "__main__":
    main()
