"""One run over a project: reads the files, hands each to its checker, and joins the results. Writes nothing."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from a2a_migrate.codemods.run import migrate
from a2a_migrate.document import Document
from a2a_migrate.findings import Options, Outcome, Problem
from a2a_migrate.manifests.declaration import SDK_NAME
from a2a_migrate.manifests.formats import is_manifest
from a2a_migrate.manifests.locks import is_lock_name
from a2a_migrate.project import dependencies
from a2a_migrate.project.selection import Selection, suppressions
from a2a_migrate.project.settings import Settings
from a2a_migrate.project.walk import walk

_SDK_IMPORT = re.compile(rb"(?:from|import)[ \t]+a2a\b")


@dataclass
class Plan(Outcome):
    originals: dict[Path, bytes] = field(default_factory=dict)
    checked: int = 0


def make_plan(settings: Settings, *, rewrite: bool = False, v1_only: bool = False) -> Plan:
    listing = walk(settings.paths, settings.exclude)
    plan = Plan(problems=listing.problems)
    suppressed: dict[Path, dict[int, tuple[str, ...]]] = {}
    options = Options(rewrite, v1_only, Selection(settings.select, settings.ignore, suppressed))

    def read(path: Path) -> Document | None:
        try:
            document = Document(path, path.read_bytes())
        except OSError as error:
            plan.problems.append(Problem(path, f"cannot be read: {error.strerror}"))
            return None
        plan.originals[path] = document.data
        if comments := suppressions(document):
            suppressed[path] = comments
        return document

    sources, manifests = {}, []
    for path in listing.files:
        is_python = path.suffix in (".py", ".pyi")
        declares = is_manifest(path) or is_lock_name(path.name)
        if (is_python or declares) and (document := read(path)):
            plan.checked += 1
            if is_python:
                sources[path] = document.data
            if (declares or b"# /// script" in document.data) and SDK_NAME.search(document.text):
                manifests.append(document)

    outcome = migrate(sources, options)
    plan.findings += outcome.findings
    plan.problems += outcome.problems
    plan.changes |= outcome.changes
    plan.notices += outcome.notices
    code = dependencies.Code(sources, outcome)
    for document in manifests:
        dependencies.check_manifest(document, code, replace(options, rewrite=rewrite and not settings.partial), plan)
    if not manifests and any(_SDK_IMPORT.search(data) for data in sources.values()):
        for path in dependencies.manifests_above(settings.paths):
            if (document := read(path)) and SDK_NAME.search(document.text):
                dependencies.check_outside(document, code, options, plan)
    plan.findings.sort()
    return plan
