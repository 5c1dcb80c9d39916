"""Joins the dependency files of a run to the code that each of them serves."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from a2a_migrate.document import Document, Unreadable
from a2a_migrate.findings import Finding, Options, Outcome
from a2a_migrate.manifests.declaration import SDK_NAME
from a2a_migrate.manifests.formats import is_manifest
from a2a_migrate.manifests.locks import is_lock_name
from a2a_migrate.manifests.review import Usage, import_pattern, review, tracked_imports, undeclared_imports
from a2a_migrate.project.inventory import Inventory
from a2a_migrate.project.settings import Settings

_PARTIAL = "The a2a-sdk requirement was left alone, because --select or --ignore limits this run to some rules."


class Code:
    """The Python of a run, and what its rules made of it."""

    def __init__(self, sources: Mapping[Path, bytes], outcome: Outcome) -> None:
        self._sources = sources
        self._sdk_imports = outcome.imports
        self._old = {finding.path for finding in outcome.findings if finding.level == "fix"}
        self.is_old = bool(self._old)
        self._users = [path for path, data in sources.items() if path in self._old or b"a2a" in data]
        self._usages: dict[Path, Usage] = {}

    def imports_sdk(self) -> bool:
        return any(_imports(self._sources[path], "a2a") for path in self._users)

    def served_by(self, manifest: Path) -> Usage:
        """A script serves itself; a manifest, the nearest folder at or above it that has code which mentions A2A."""
        if not (is_manifest(manifest) or is_lock_name(manifest.name)):
            return self._usage(manifest)
        scopes = (folder for folder in manifest.parents if any(_holds(folder, user) for user in self._users))
        return self._usage(next(scopes, manifest))

    def _usage(self, scope: Path) -> Usage:
        if scope not in self._usages:
            files = [data for path, data in self._sources.items() if _holds(scope, path)]
            servers = [data.lower() for data in files if b"a2a.server.apps" in data or b"a2a.server.routes" in data]
            self._usages[scope] = Usage(
                is_old=any(_holds(scope, path) for path in self._old),
                imports=frozenset(name for name in tracked_imports() if any(_imports(data, name) for data in files)),
                server_imports=frozenset(n for n in self._sdk_imports if any(n.encode() in data for data in servers)),
            )
        return self._usages[scope]


def _holds(scope: Path, path: Path) -> bool:
    return f"{path}{os.sep}".startswith(os.path.join(scope, ""))


def _imports(source: bytes, package: str) -> bool:
    return package.encode() in source and bool(re.search(import_pattern(package).encode(), source))


def check_dependencies(settings: Settings, files: Inventory, code: Code, options: Options, outcome: Outcome) -> None:
    """Add to `outcome` what the dependency files need; with none among the files, what those above them need."""
    for document in files.manifests:
        with files.reporting(document.path):
            _check(document, code.served_by(document.path), options, outcome, settings.partial)
    if files.manifests or not code.imports_sdk():
        return
    is_declared = False
    for path in _manifests_above(settings.paths):
        with suppress(OSError, Unreadable):
            document = Document(path, path.read_bytes())
            if SDK_NAME.search(document.text):
                is_declared = True
                outcome.findings += filter(options.wanted, _outside(files.keep(document), code.served_by(path)))
    for path, source in files.python.items() if code.is_old and not is_declared else ():
        outcome.findings += filter(options.wanted, undeclared_imports(Document(path, source)))


def _check(document: Document, usage: Usage, options: Options, outcome: Outcome, partial: bool) -> None:
    fixes = [(finding, edits) for finding, edits in review(document, usage) if options.wanted(finding)]
    outcome.findings += [finding for finding, _ in fixes]
    if not options.rewrite or not any(edits for _, edits in fixes):
        return
    if partial:
        outcome.notices += [_PARTIAL] * (_PARTIAL not in outcome.notices)
        return
    if rewritten := outcome.changes.get(document.path):  # A script, or setup.py: edit on top of its rewrite.
        wanted = {finding.message for finding, _ in fixes}
        document = Document(document.path, rewritten)
        fixes = [(finding, edits) for finding, edits in review(document, usage) if finding.message in wanted]
    outcome.changes[document.path] = document.edited(edit for _, edits in fixes for edit in edits)


def _manifests_above(roots: Sequence[Path]) -> list[Path]:
    """The dependency files of the project that `roots` are a part of."""
    found: set[Path] = set()
    for start in {root.parent for root in roots if not os.path.exists(root / ".git")}:
        for folder in (start, *start.parents):
            with suppress(OSError):
                here = {path for path in folder.iterdir() if is_manifest(path) or is_lock_name(path.name)}
                found |= set(filter(Path.is_file, here))
                if here or (folder / ".git").exists():
                    break
    return sorted(path for path in found if path not in roots)


def _outside(document: Document, usage: Usage) -> Iterator[Finding]:
    for finding, edits in review(document, usage):
        message = f"{finding.message}; this file is outside the given paths, so name it too or edit it"
        yield replace(finding, level="manual", message=message) if edits else finding
