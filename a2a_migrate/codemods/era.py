"""Decides from the code, never from the pin, which SDK a file was written for."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.module import Module
from a2a_migrate.analysis.narrowing import guards
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.relevance import imported_module, is_sdk_import
from a2a_migrate.analysis.syntax import enclosing, keyword, last_name
from a2a_migrate.codemods.symbols import COMPAT_MODULE
from a2a_migrate.tables import load_table

Era = Literal["0.3", "1.x", "unknown"]
_VERSION_TEST = re.compile(r"(?i)(a2a|sdk)_?(v\d|version)|is_?v1\b|is_legacy_(a2a|sdk)")


@cache
def _new_attributes() -> re.Pattern[str]:
    return re.compile("|".join(load_table("rules/modules")["evidence"]["attributes"]))


def _new_imports(module: Module) -> list[ast.alias]:
    names = load_table("rules/modules")["evidence"]["names"]
    return [
        alias
        for alias in module.nodes(ast.alias)
        if sdk.is_new_module(f"{(source := imported_module(alias))}.{alias.name}")
        or (source.startswith("a2a.") and alias.name in names)
        or source.endswith(COMPAT_MODULE)
    ]


def shows_1x(module: Module) -> bool:
    if _new_imports(module):
        return True
    keywords = load_table("rules/modules")["evidence"]["keywords"]
    calls = ((call, names) for name, names in keywords.items() for call in module.calls_named(name))
    return module.path in module.project.near_sdk and (
        any(map(_new_attributes().fullmatch, module.attributes))
        or any(keyword(call, name) and _is_sdk_name(call.func, module) for call, names in calls for name in names)
    )


def _is_sdk_name(node: ast.expr, module: Module) -> bool:
    name = node.id if isinstance(node, ast.Name) else ""
    return any(isinstance(b, ast.alias) and imported_module(b).startswith("a2a.") for b in module.bindings(name, node))


def serves_both(module: Module) -> bool:
    """Whether the file imports names of 1.x or names of 0.3, whichever is installed."""

    def is_conditional(alias: ast.alias) -> bool:
        branch = enclosing(alias, ast.If)
        return bool(enclosing(alias, ast.Try) or (branch and last_name(branch.test) != "TYPE_CHECKING"))

    new = [alias for alias in _new_imports(module) if not imported_module(alias).endswith(COMPAT_MODULE)]
    old = [alias for alias in module.nodes(ast.alias) if f"{imported_module(alias)}.{alias.name}" in sdk.changes()]
    if not old or not all(map(is_conditional, old)):
        return False
    needs_sdk = any(is_sdk_import(alias) and not is_conditional(alias) for alias in module.nodes(ast.alias))
    return any(map(is_conditional, new)) or (needs_sdk and shows_1x(module))


def is_kept_for_old_sdk(node: ast.AST) -> bool:
    """Whether this runs only after asking which SDK is installed."""
    return any(_VERSION_TEST.search(ast.unparse(test)) for test, _ in guards(node))


def _are_strays(rules: list[str], module: Module) -> bool:
    """A leftover or two in a file that imports only on 1.x does not show that the rest of it is old."""
    sources = [imported_module(alias) for alias in _new_imports(module)]
    is_by_hand = bool(sources) and not any(source.endswith(COMPAT_MODULE) for source in sources)
    return is_by_hand and len(rules) < 3 and "import" not in rules


class Eras:
    """A file's own evidence decides; without any, that of the nearest folder which has some."""

    def __init__(self, project: Project, signs_of_03: Mapping[Path, list[str]], probing: set[Path]) -> None:
        self._probing = probing
        self._own: dict[Path, Era] = {path: "1.x" for path, module in project.modules.items() if shows_1x(module)}
        for path, rules in signs_of_03.items():
            if rules:
                self._own[path] = "unknown" if _are_strays(rules, project.modules[path]) else "0.3"
        self._folders: dict[Path, Counter[Era]] = defaultdict(Counter)
        for path, era in self._own.items():
            for folder in path.parents:
                self._folders[folder][era] += 1

    def of(self, path: Path) -> Era:
        if path in self._own:
            return self._own[path]
        era = self._of_folder(path)
        return "0.3" if era == "unknown" and path in self._probing else era

    def _of_folder(self, path: Path) -> Era:
        nearest = next((self._folders[folder] for folder in path.parents if folder in self._folders), None)
        if not nearest:
            return "unknown"
        era, count = nearest.most_common(1)[0]
        return era if count >= 0.8 * nearest.total() else "unknown"
