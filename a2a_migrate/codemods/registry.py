"""Collects the rules in `codemods.rules` and runs them over a module."""

import ast
import pkgutil
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from a2a_migrate.analysis.calls import sdk_calls
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import Module
from a2a_migrate.analysis.syntax import last_name
from a2a_migrate.codemods.edits import Fix, manual

Result = Fix | Iterable[Fix | None] | None
F = TypeVar("F", bound=Callable[[Any], Result])


class SdkCall(ast.Call):
    """As a kind of node for a rule: the calls of the SDK's functions, classes and methods."""


@dataclass(frozen=True)
class _Rule:
    name: str
    kinds: tuple[type[ast.AST], ...]
    attributes: Callable[[], Collection[str]] | None
    calls: Collection[str]
    check: Callable[[Any], Result]

    def candidates(self, module: Module, calls_of_sdk: list[ast.Call]) -> list[ast.AST]:
        found: list[ast.AST] = [*module.calls_named(*self.calls)]
        for kind in self.kinds:
            if kind is SdkCall:
                found += (call for call in calls_of_sdk if last_name(call) not in self.calls)
            elif kind in (ast.Attribute, ast.Name) and self.attributes:
                index, wanted = module.names if kind is ast.Name else module.attributes, self.attributes()
                found += (node for name, nodes in index.items() if name in wanted for node in nodes)
            else:
                found += module.nodes(kind)
        return found


_RULES: list[_Rule] = []


def rule(
    name: str, *on: type[ast.AST], attributes: Callable[[], Collection[str]] | None = None, calls: Collection[str] = ()
) -> Callable[[F], F]:
    """Run the function on each node of these kinds, and on the `calls` of anything with one of these names.

    `attributes` narrows names and attributes to those that are spelled like these.
    """

    def register(check: F) -> F:
        _RULES.append(_Rule(name, on, attributes, calls, check))
        return check

    return register


@cache
def _all_rules() -> list[_Rule]:
    package = import_module("a2a_migrate.codemods.rules")
    for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        import_module(found.name)
    return sorted(_RULES, key=lambda entry: entry.check.__module__)


def run_rules(module: Module) -> Iterator[Fix]:
    calls_of_sdk = sdk_calls(module, type_of)
    for entry in _all_rules():
        for node in entry.candidates(module, calls_of_sdk):
            try:
                if not (result := entry.check(node)):
                    continue
                found = [result] if isinstance(result, Fix) else list(filter(None, result))
            except Exception as error:  # One odd expression must not cost the user the rest of the migration.
                place = module.tree.body[0] if node is module.tree else node
                found = [manual(place, f"the rule {entry.name} failed here: {error!r}").under("unchecked")]
            for fix in found:
                yield fix if fix.rule else fix.under(entry.name)
