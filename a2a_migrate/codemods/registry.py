"""Collects the rules in `codemods.rules` and runs them over a module."""

import ast
import pkgutil
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from a2a_migrate.analysis.module import Module
from a2a_migrate.codemods.edits import Fix, manual

Result = Fix | Iterable[Fix | None] | None
F = TypeVar("F", bound=Callable[[Any], Result])


@dataclass(frozen=True)
class _Rule:
    name: str
    kinds: tuple[type[ast.AST], ...]
    attributes: Callable[[], Collection[str]] | None
    check: Callable[[Any], Result]

    def candidates(self, module: Module) -> Iterator[ast.AST]:
        for kind in self.kinds:
            if kind is ast.Attribute and self.attributes:
                wanted = self.attributes()
                yield from (node for name, nodes in module.attributes.items() if name in wanted for node in nodes)
            elif kind is ast.Name and self.attributes:
                yield from (node for name in module.names.keys() & self.attributes() for node in module.names[name])
            else:
                yield from module.nodes(kind)


_RULES: list[_Rule] = []


def rule(name: str, *on: type[ast.AST], attributes: Callable[[], Collection[str]] | None = None) -> Callable[[F], F]:
    """Run the function on each node of these kinds; of names and attributes, only on those spelled like these."""

    def register(check: F) -> F:
        _RULES.append(_Rule(name, on, attributes, check))
        return check

    return register


@cache
def _all_rules() -> list[_Rule]:
    package = import_module("a2a_migrate.codemods.rules")
    for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        import_module(found.name)
    return sorted(_RULES, key=lambda entry: entry.check.__module__)


def run_rules(module: Module) -> Iterator[Fix]:
    for entry in _all_rules():
        for node in entry.candidates(module):
            try:
                result = entry.check(node) or ()
                found = [result] if isinstance(result, Fix) else list(filter(None, result))
            except Exception as error:  # One odd expression must not cost the user the rest of the migration.
                place = module.tree.body[0] if node is module.tree else node
                found = [manual(place, f"the rule {entry.name} failed here: {error!r}").under("unchecked")]
            for fix in found:
                yield fix if fix.rule else fix.under(entry.name)
