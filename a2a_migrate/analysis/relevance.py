"""Tells from a file's bytes whether values of the SDK can reach it, so that most files need no parsing."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from a2a_migrate.analysis.module import Module, bound_name
from a2a_migrate.analysis.syntax import Def, contains, lineage, parent

Export = tuple[str, str]  # The last word of a module's name ("" in a plain `import`), and a name imported from it

_IMPORTS_SDK = re.compile(rb"(?:from|import)[ \t\\\r\n]+(?:[\w.]+[ \t]*,[ \t]*)*a2a\b")
_IMPORT = re.compile(r"\n[ \t]*(?=[fi])(?:from[ \t]+(\S+)[ \t]+)?import[ \t]+(\([^)]*\)|(?:.*\\\r?\n)*.*)")
_VAGUE = re.compile(r"""\b(Any|object|list|tuple|dict)\b(?!\[)|["']""")
_WORD = re.compile(r"\w+|\*")


def imports_sdk(data: bytes) -> bool:
    return b"a2a" in data and (_IMPORTS_SDK.search(data) is not None or b"_a2a_compat import" in data)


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
    statements = _IMPORT.findall("\n" + data.decode("utf-8-sig", "replace"))
    return {(_last_word(path, module), name) for module, names in statements for name in _WORD.findall(names)}


class Carriers:
    """The names through which values of the SDK can get from one file to another."""

    def __init__(self) -> None:
        self._by_module: dict[str, set[str]] = defaultdict(set)

    def reach(self, imported: Export, data: bytes) -> bool:
        """Whether a file gets at one of them through this import."""
        module, name = imported
        if module in self._by_module and (name == "*" or name in self._by_module[module]):
            return True
        return any(f".{inner}".encode() in data for inner in self._by_module.get(name, ()))

    def add(self, module: Module) -> set[str]:
        """Add, and return, the names of this module that are, or are defined with, something of the SDK."""
        aliases = module.nodes(ast.alias)
        pending = [bound_name(a) for a in aliases if is_sdk_import(a) or self.reach(_export(a, module), module.data)]
        found = set(pending)
        settled: set[ast.AST] = set()
        while pending:
            name = pending.pop()
            for use in module.nodes(ast.Name) if name == "*" else module.names.get(name, ()):
                *_, (statement, _) = lineage(use)
                if statement not in settled and not _gives_something_else(statement, use):
                    settled.add(statement)
                    defined = set(_defined_by(statement)) - found
                    pending += defined
                    found |= defined
        if found:
            self._by_module[module_path(module.path).name] |= found
        return found


def _export(alias: ast.alias, module: Module) -> Export:
    is_plain = isinstance(parent(alias), ast.Import)
    return "" if is_plain else _last_word(module.path, imported_module(alias)), alias.name.rpartition(".")[2]


def _gives_something_else(statement: ast.AST, use: ast.Name) -> bool:
    """Whether a function's annotation shows that what it uses inside does not come out."""
    if not isinstance(statement, Def) or not statement.returns or contains(statement.returns, use):
        return False
    return not _VAGUE.search(ast.unparse(statement.returns))


def _defined_by(statement: ast.AST) -> Iterator[str]:
    if isinstance(statement, Def | ast.ClassDef):
        yield statement.name
    elif isinstance(statement, ast.Assign | ast.AnnAssign | ast.Try):
        stored = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
        yield from (node.id for node in stored if isinstance(node.ctx, ast.Store))
