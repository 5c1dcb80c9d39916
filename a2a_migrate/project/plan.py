"""One run over a project: hands each file to its checker and joins the results. Writes nothing."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from a2a_migrate.codemods.run import migrate
from a2a_migrate.document import Edit
from a2a_migrate.findings import Finding, Options, Outcome
from a2a_migrate.project.dependencies import Code, check_dependencies
from a2a_migrate.project.inventory import Inventory
from a2a_migrate.project.other_files import check_other_files
from a2a_migrate.project.settings import Settings
from a2a_migrate.project.writing import JOURNAL
from a2a_migrate.walk import walk


@dataclass
class Plan(Outcome):
    originals: dict[Path, bytes] = field(default_factory=dict)
    checked: int = 0
    links_out: list[Path] = field(default_factory=list)
    interrupted: list[Path] = field(default_factory=list)  # Folders in which an `apply` did not finish.


def make_plan(settings: Settings, *, rewrite: bool = False, v1_only: bool = False) -> Plan:
    listing = walk(settings.paths, settings.exclude)
    files = Inventory(settings)
    for path in listing.files:
        files.add(path)
    options = Options(rewrite, v1_only, files.wanted)

    sources = files.python | {module.path: module.source for module in files.modules}
    outcome = migrate(sources, options)
    code = Code(sources, outcome)
    plan = Plan(**vars(outcome), originals=files.originals, checked=files.checked, links_out=listing.links_out)
    _put_back_snippets(files, plan)
    check_dependencies(settings, files, code, options, plan)
    check_other_files(files, options, plan)
    plan.findings += filter(files.wanted, _in_examples(files))

    plan.findings.sort()
    plan.problems = sorted({*plan.problems, *listing.problems, *files.problems})
    plan.changes = dict(sorted(plan.changes.items(), key=lambda change: _write_order(change[0], change[1], files)))
    above = [folder for folder in (settings.folder, *settings.folder.parents) if os.path.exists(folder / JOURNAL)]
    plan.interrupted = sorted({*above, *(path.parent for path in listing.files if path.name == JOURNAL)})
    return plan


def _put_back_snippets(files: Inventory, plan: Plan) -> None:
    modules = {module.path: module for module in files.modules}
    plan.findings = [modules[f.path].placed(f) if f.path in modules else f for f in plan.findings]
    plan.problems = [replace(p, path=modules[p.path].document.path) if p.path in modules else p for p in plan.problems]
    edits: dict[Path, list[Edit]] = defaultdict(list)
    for module in files.modules:
        if rewritten := plan.changes.pop(module.path, None):
            with files.reporting(module.document.path):
                edits[module.document.path] += list(module.edits(rewritten))
                plan.changes[module.document.path] = module.document.edited(edits[module.document.path])


def _in_examples(files: Inventory) -> Iterator[Finding]:
    # A run of their own: old examples in a changelog are no evidence of the version that the code is written for.
    modules = {module.path: module for module in files.examples}
    examples = migrate({path: module.source for path, module in modules.items()}, Options()) if modules else Outcome()
    for finding in examples.findings:
        hint = "; `apply` rewrites this example if you name the file" * (finding.level == "fix")
        yield modules[finding.path].placed(replace(finding, level="bridge", message=finding.message + hint))


def _write_order(path: Path, content: bytes | None, files: Inventory) -> tuple[bool, bool, bool, Path]:
    """What others import comes first and goes last, and the requirement follows the code."""
    is_manifest = any(path == document.path for document in files.manifests)
    return content is None, path in files.originals, is_manifest, path
