"""Reads the files of a run, and sorts them by the checker that each needs."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from a2a_migrate.document import Document, Unreadable
from a2a_migrate.findings import Problem
from a2a_migrate.manifests.declaration import SDK_NAME
from a2a_migrate.manifests.formats import is_manifest
from a2a_migrate.manifests.locks import is_lock_name
from a2a_migrate.project.embedded import markdown, notebook
from a2a_migrate.project.embedded.module import Module
from a2a_migrate.project.selection import Selection, suppressions
from a2a_migrate.project.settings import Settings
from a2a_migrate.traces.check import Checked, check, is_searched
from a2a_migrate.traces.fences import MARKDOWN_SUFFIXES

_SHEBANG = re.compile(rb"#!.*\b(?:(?P<python>python|uv run)|(?:ba|z|da)?sh\b|node\b)")
_IMPORTS_SDK = re.compile(r"(?m)^\s*(?:from|import)\s+a2a\b")
_MAY_USE_A2A = re.compile(r"a2a|A2A|jsonrpc|agent\.json|[\"']parts\\?[\"']")


class Inventory:
    def __init__(self, settings: Settings) -> None:
        self._named = set(settings.paths)
        self.wanted = Selection(settings.select, settings.ignore)
        self.checked = 0
        self.problems: list[Problem] = []
        self.originals: dict[Path, bytes] = {}  # Of the files that may have findings.
        self.python: dict[Path, bytes] = {}
        self.manifests: list[Document] = []
        self.modules: list[Module] = []  # From notebooks, and Markdown that was named.
        self.examples: list[Module] = []  # From other Markdown, which is never rewritten.
        self.others: list[Checked] = []

    def add(self, path: Path) -> None:
        with self.reporting(path):
            shebang = _shebang(path)
            is_python = path.suffix.lower() in (".py", ".pyi", ".pyw") or bool(shebang and shebang["python"])
            declares = is_manifest(path) or is_lock_name(path.name)
            if not (is_python or declares or shebang or path.suffix == ".ipynb" or is_searched(path)):
                return
            self.checked += 1
            if path.suffix == ".ipynb":
                self._add_notebook(Document(path, path.read_bytes()))
            elif is_python or declares:
                self._add_code(Document(path, path.read_bytes()), is_python, declares)
            else:
                self._add_other(check(path))

    def keep(self, document: Document) -> Document:
        if document.path not in self.originals:
            self.originals[document.path] = document.data
            if comments := suppressions(document):
                self.wanted.suppressed[document.path] = comments
        return document

    @contextmanager
    def reporting(self, path: Path) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.problems.append(Problem(path, f"cannot be read: {error.strerror}"))
        except Unreadable as error:
            self.problems.append(Problem(path, str(error)))

    def _add_code(self, document: Document, is_python: bool, declares: bool) -> None:
        if is_python:
            self.python[document.path] = self.keep(document).data
        if (declares or b"# /// script" in document.data) and SDK_NAME.search(document.text):
            self.manifests.append(self.keep(document))

    def _add_notebook(self, document: Document) -> None:
        if not _MAY_USE_A2A.search(document.text):
            return
        cells = list(notebook.cells(self.keep(document)))
        self.others.append(Checked(document, list(notebook.installs(document, cells))))
        for module in notebook.modules(document, cells):
            self.modules.append(self._with_comments(module))
            broken = [cell for cell in module.unparsed if _IMPORTS_SDK.search(cell.code)]
            self.problems += [Problem(document.path, f"{cell.label} is not valid Python") for cell in broken]

    def _add_other(self, checked: Checked) -> None:
        document = checked.document
        if checked.findings:
            self.keep(document)
            self.others.append(checked)
        if checked.fault:
            self.problems.append(Problem(document.path, checked.fault))
        if document.path.suffix in MARKDOWN_SUFFIXES and _MAY_USE_A2A.search(document.text):
            modules = map(self._with_comments, markdown.modules(self.keep(document)))
            (self.modules if document.path in self._named else self.examples).extend(modules)

    def _with_comments(self, module: Module) -> Module:
        in_file = self.wanted.suppressed.get(module.document.path, {})
        if in_file:
            self.wanted.suppressed[module.path] = module.suppressions(in_file)
        return module


def _shebang(path: Path) -> re.Match[bytes] | None:
    """The first line of a script that has no suffix to tell its language."""
    if path.suffix:
        return None
    with suppress(OSError), path.open("rb") as file:
        return _SHEBANG.match(file.readline(200))
    return None
