"""Tells from a file's bytes whether values of the SDK can reach it, so that most files need no parsing."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from a2a_migrate.analysis.module import Module, bound_name
from a2a_migrate.analysis.syntax import Def, lineage, parent

Export = tuple[str, str]  # The last word of a module's name ("" in a plain `import`), and a name imported from it

_IMPORTS_SDK = re.compile(rb"(?:from|import)[ \t\\\r\n]+(?:[\w.]+[ \t]*,[ \t]*)*a2a\b")
_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+(\S+)[ \t]+)?import[ \t]+(\([^)]*\)|(?:.*\\\r?\n)*.*)", re.MULTILINE)
_WORD = re.compile(r"\w+|\*")


def imports_sdk(data: bytes) -> bool:
    return b"a2a" in data and _IMPORTS_SDK.search(data) is not None


def module_path(path: Path) -> Path:
    return path.parent if path.stem == "__init__" else path.with_suffix("")


def is_test_file(path: Path) -> bool:
    """Whether this is a test, a folder of tests, or a helper in one."""
    is_named_so = path.stem.startswith(("test_", "tests")) or path.stem.endswith("_test")
    return is_named_so or path.stem in ("test", "conftest") or not {"test", "tests"}.isdisjoint(path.parts[-3:-1])


def imported_module(alias: ast.alias) -> str:
    statement = parent(alias)
    if isinstance(statement, ast.ImportFrom):
        return "." * statement.level + (statement.module or "")
    return alias.name


def is_sdk_import(alias: ast.alias) -> bool:
    return imported_module(alias).partition(".")[0] == "a2a"


def _last_word(path: Path, module: str) -> str:
    if module.endswith("."):
        return path.parents[min(len(module), len(path.parents)) - 1].name
    return module.rpartition(".")[2]


def imported_names(path: Path, data: bytes) -> set[Export]:
    statements = _IMPORT.findall(data.decode("utf-8-sig", "replace"))
    return {(_last_word(path, module), name) for module, names in statements for name in _WORD.findall(names)}


def exports(path: Path, names: set[str]) -> set[Export]:
    """The imports by which another file gets at these names of `path`."""
    home = module_path(path)
    whole = {("", home.name), (home.parent.name, home.name), (home.name, "*")}
    return whole | {(home.name, name) for name in names} if names else set()


def carried_names(module: Module, carriers: set[Export]) -> set[str]:
    """The names of this module that are, or are defined with, something of the SDK."""

    def carries(alias: ast.alias) -> bool:
        is_plain = isinstance(parent(alias), ast.Import)
        source = "" if is_plain else _last_word(module.path, imported_module(alias))
        return is_sdk_import(alias) or (source, alias.name.rpartition(".")[2]) in carriers

    pending = [bound_name(alias) for alias in module.nodes(ast.alias) if carries(alias)]
    found = set(pending)
    visited = set()
    while pending:
        name = pending.pop()
        for use in module.nodes(ast.Name) if name == "*" else module.names.get(name, ()):
            *_, (statement, _) = lineage(use)
            if statement not in visited:
                visited.add(statement)
                defined = set(_defined_by(statement)) - found
                pending += defined
                found |= defined
    return found


def _defined_by(statement: ast.AST) -> Iterator[str]:
    if isinstance(statement, Def | ast.ClassDef):
        yield statement.name
    elif isinstance(statement, ast.Assign | ast.AnnAssign | ast.Try):
        stored = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
        yield from (node.id for node in stored if isinstance(node.ctx, ast.Store))
