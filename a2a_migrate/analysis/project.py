"""The files of one run: which of them concern the SDK, and which file an import means."""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from os.path import commonpath
from pathlib import Path
from typing import Any, TypeVar

from a2a_migrate.analysis.memory import Memory
from a2a_migrate.analysis.module import Module
from a2a_migrate.analysis.relevance import Carriers, Export, imported_names, imports_sdk, is_test_file, module_path
from a2a_migrate.findings import Problem

T = TypeVar("T")
_TEMPLATE = re.compile(r"\{\{|\{%")


class Project:
    """Parses only what can matter: files that import the SDK or match `hint`, and the files that use those."""

    def __init__(self, sources: Mapping[Path, bytes], hint: Callable[[bytes], object]) -> None:
        self.sources = sources
        self.modules: dict[Path, Module] = {}
        self.problems: dict[Path, Problem] = {}
        self.templates: set[Path] = set()  # Named like Python, but to be filled in first.
        self.near_sdk: set[Path] = set()  # Files that import the SDK, or something that it has touched.
        self.types = Memory()
        self._memo: dict[Callable[[Project], Any], Any] = {}
        self._by_last_name: dict[str, list[Path]] = defaultdict(list)
        self._imported: dict[Path, set[Export]] = {}
        self._resolved: dict[tuple[Path, str], Path | None] = {}
        for path in sources:
            self._by_last_name[module_path(path).name].append(path)
        for path, data in sources.items():
            if imports_sdk(data) or hint(data):
                self.include(path)
        self._include_users()
        self._include_tests()

    def include(self, path: Path) -> None:
        """Analyse one more file, and forget what was worked out without it."""
        if path in self.modules or path in self.problems:
            return
        try:
            self.modules[path] = Module(path, self.sources[path], self)
            self._memo.clear()
            self.types = Memory()
        except SyntaxError as error:
            if _TEMPLATE.search(error.text or "") and not imports_sdk(self.sources[path]):
                self.templates.add(path)
                return
            where = f"line {error.lineno}: " if error.lineno else ""
            version = f"{sys.version_info.major}.{sys.version_info.minor}"
            self.problems[path] = Problem(path, f"{where}Python {version} cannot parse this file: {error.msg}")
        except (RecursionError, MemoryError):
            self.problems[path] = Problem(path, "an expression is nested too deeply for Python's parser")
        except ValueError as error:
            self.problems[path] = Problem(path, str(error))

    def memo(self, compute: Callable[["Project"], T]) -> T:
        """`compute(self)`, once for the current set of modules."""
        if compute not in self._memo:
            self._memo[compute] = compute(self)
        result: T = self._memo[compute]
        return result

    def calls_named(self, name: str) -> list[ast.Call]:
        return self.memo(_calls_by_name).get(name, [])

    def imported_by(self, path: Path) -> set[Export]:
        """What a file imports, read without parsing it."""
        if path not in self._imported:
            self._imported[path] = imported_names(path, self.sources[path])
        return self._imported[path]

    def is_package(self, folder: Path) -> bool:
        return folder / "__init__.py" in self.sources

    def resolve(self, importer: Path, dotted: str, level: int = 0) -> Path | None:
        """The file of the project that an import in `importer` means."""
        if level:
            folder = importer.parents[min(level, len(importer.parents)) - 1].joinpath(*dotted.split("."))
            options = [folder / "__init__.py", folder.parent / f"{folder.name}.py"]
            return next((path for path in options[: 2 if dotted else 1] if path in self.sources), None)
        key = importer.parent, dotted
        if key not in self._resolved:
            self._resolved[key] = self._resolve_absolute(*key)
        return self._resolved[key]

    def _resolve_absolute(self, folder: Path, dotted: str) -> Path | None:
        parts = tuple(dotted.split("."))
        if parts[0] in sys.stdlib_module_names:
            return None
        best, best_rank = None, 0
        for path in self._by_last_name.get(parts[-1], ()):
            if module_path(path).parts[-len(parts) :] != parts:
                continue
            root = import_root(path, dotted)
            is_near, in_package = folder.is_relative_to(root), self.is_package(root)
            # Many projects have a folder named a2a, but few put it on the path in place of the SDK.
            if parts[0] == "a2a" and (in_package or root / "a2a" / "types.py" not in self.sources):
                continue
            rank = 2 * len(Path(commonpath([folder, root])).parts) + is_near
            if (is_near or not in_package) and rank > best_rank:
                best, best_rank = path, rank
        return best

    def _include_tests(self) -> None:
        """The tests of a file that was parsed for a hint may build stand-ins for what it reads."""
        hinted = {module_path(path).name for path in self.modules.keys() - self.near_sdk if not is_test_file(path)}
        for path in self.sources if hinted and self.near_sdk else ():
            if is_test_file(path) and any(not hinted.isdisjoint(names) for names in self.imported_by(path)):
                self.include(path)

    def _include_users(self) -> None:
        """Add the files that import something which the SDK has touched, until there are no more."""
        fresh = [module for module in self.modules.values() if imports_sdk(module.data)]
        self.near_sdk = {module.path for module in fresh}
        others = (path for path in self.sources if fresh and path not in self.near_sdk and path not in self.problems)
        waiting = {path: self.imported_by(path) for path in others}
        carriers = Carriers()
        while fresh:
            users = set()
            for module in fresh:
                names = carriers.add(module)
                if module.path.stem == "conftest":
                    below = (path for path in waiting if path.is_relative_to(module.path.parent))
                    users |= {path for path in below if any(name.encode() in self.sources[path] for name in names)}
            users |= {
                path
                for path, imported in waiting.items()
                if any(carriers.reach(one, self.sources[path]) for one in imported)
            }
            for path in sorted(users):
                del waiting[path]
                self.include(path)
            self.near_sdk |= users
            fresh = [self.modules[path] for path in sorted(users) if path in self.modules]


def import_root(path: Path, dotted: str) -> Path:
    """The folder that must be on `sys.path` for `dotted` to mean `path`."""
    return module_path(path).parents[dotted.count(".")]


def _calls_by_name(project: Project) -> dict[str | None, list[ast.Call]]:
    found: dict[str | None, list[ast.Call]] = defaultdict(list)
    for module in project.modules.values():
        for name, calls in module.calls.items():
            found[name] += calls
    return dict(found)
