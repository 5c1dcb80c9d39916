"""Chooses where each file's `_a2a_compat.py` lives, and how the file imports it."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from os.path import commonpath
from pathlib import Path

from a2a_migrate.analysis.module import Module
from a2a_migrate.analysis.project import Project, import_root
from a2a_migrate.analysis.relevance import imported_module, is_test_file, module_path
from a2a_migrate.analysis.variables import resolve
from a2a_migrate.codemods.symbols import COMPAT_FILE, COMPAT_MODULE


@dataclass(frozen=True)
class Home:
    folder: Path
    dotted: str

    @property
    def path(self) -> Path:
        return self.folder / COMPAT_FILE


class CompatHomes:
    """A file must reach the module in the way it already reaches its neighbours: that way is known to work."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._inner: dict[Path, Path] = {}
        self._imports = {path: list(self._own_imports(module)) for path, module in project.modules.items()}
        named = (found for imports in self._imports.values() for found in imports if not found[0].startswith("."))
        self._packages = {self._top(path, dotted) for dotted, path in named} - {None}

    def of(self, module: Module) -> Home:
        path, imports = module.path, self._imports[module.path]
        levels = [node.level for node in module.nodes(ast.ImportFrom)]
        absolute = [(self._top(target, dotted), target) for dotted, target in imports if not dotted.startswith(".")]
        packages = [package for package, _ in absolute if package]
        own = next((package for package in packages if path.is_relative_to(package)), None)
        if is_test_file(path) and (tested := self._tested_package(path, packages)):
            return self._named(tested)
        if any(levels):
            return self._relative(path, max(levels))
        if own:
            return self._named(own)
        if siblings := [target.parent for package, target in absolute if not package]:
            return Home(
                next((folder for folder in siblings if path.is_relative_to(folder)), siblings[0]), COMPAT_MODULE
            )
        return self._by_surroundings(module, packages)

    def _by_surroundings(self, module: Module, imported: list[Path]) -> Home:
        """For a file that imports nothing of its own package."""
        path = module.path
        importers = [dotted for imports in self._imports.values() for dotted, target in imports if target == path]
        is_script = "__main__" in module.text or path.stem == "__main__" or path.suffix != ".py"
        if any("." not in dotted for dotted in importers) and path.stem != "__init__":
            return Home(path.parent, COMPAT_MODULE)
        around = [folder for folder in path.parents if folder in self._packages]
        if around and (importers or not is_script):
            return self._named(around[0])
        if self._project.is_package(path.parent) and not is_script and not is_test_file(path):
            return self._relative(path, 1)
        if any(path == target for imports in self._imports.values() for dotted, target in imports if dotted[0] == "."):
            return self._relative(path, 1)
        return self._named(imported[0]) if imported else Home(path.parent, COMPAT_MODULE)

    def _named(self, package: Path) -> Home:
        folder = self._distributed(package)
        return Home(folder, ".".join([*folder.relative_to(package.parent).parts, COMPAT_MODULE]))

    def _distributed(self, package: Path) -> Path:
        """The one package in a namespace. Other distributions may share the namespace, and bring their own module."""
        if package not in self._inner:
            below = (path.parts[len(package.parts)] for path in self._project.sources if package in path.parents)
            only = {package / name for name in below} if not self._project.is_package(package) else set()
            is_wrapper = len(only) == 1 and only.isdisjoint(self._project.sources)
            self._inner[package] = self._distributed(only.pop()) if is_wrapper else package
        return self._inner[package]

    def _relative(self, path: Path, level: int) -> Home:
        """Climb as far as some import shows the package to reach: `__init__.py` above that may be a stray."""
        reach = [folder for folder in path.parents[level - 1 :] if folder in self._packages]
        if not reach:
            for other, module in self._project.modules.items():
                tops = (other.parents[node.level - 1] for node in module.nodes(ast.ImportFrom) if node.level)
                reach += [top for top in tops if top in path.parents[level - 1 :]]
            reach.sort(key=lambda folder: len(folder.parts))
        folder = self._distributed(reach[0]) if reach else path.parent
        return Home(folder, "." * (path.parents.index(folder) + 1) + COMPAT_MODULE)

    def _tested_package(self, path: Path, imported: list[Path]) -> Path | None:
        """Tests share the module of the package under test, so that both see the same classes."""
        outer = [folder for folder in path.parents if is_test_file(folder)]
        beside = (
            self._top(target, dotted)
            for other, imports in self._imports.items()
            if other.is_relative_to(outer[-1] if outer else path.parent)
            for dotted, target in imports
            if not dotted.startswith(".") and target in self._project.near_sdk
        )
        near = [package for package in imported if any(p.is_relative_to(package) for p in self._project.near_sdk)]
        near.sort(key=lambda package: -len(commonpath([package, path])))
        return next((package for package in (*near, *beside) if package and not is_test_file(package)), None)

    @staticmethod
    def _top(path: Path, dotted: str) -> Path | None:
        """The outermost package that an absolute import names; None for a lone module."""
        top = import_root(path, dotted) / dotted.partition(".")[0]
        return None if top == module_path(path) and path.stem != "__init__" else top

    @staticmethod
    def _own_imports(module: Module) -> Iterator[tuple[str, Path]]:
        for alias in module.nodes(ast.alias):
            source = imported_module(alias)
            for dotted in (source, f"{source}.{alias.name}"):
                if path := resolve(module, dotted):
                    yield dotted, path
                    break
