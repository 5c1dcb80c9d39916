"""Strings that a mock returns where the real function gives an enum member, which on 0.3 was equal to its string."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis.classes import hierarchy, member_binders
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import enum_members
from a2a_migrate.analysis.module import assigned_value, module_of
from a2a_migrate.analysis.parameters import declared_type
from a2a_migrate.analysis.recorded import calls_mocked_by
from a2a_migrate.analysis.syntax import last_name, parent, string
from a2a_migrate.analysis.types import Instance, Type, is_text, sdk_names, union
from a2a_migrate.codemods.coercion import member_code
from a2a_migrate.codemods.edits import Fix, fix, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.mocks.doubles import ANSWERS, holder_of, is_test


@rule("mock-object", ast.Module)
def return_members(tree: ast.Module) -> Iterator[Fix]:
    if not is_test(module := module_of(tree)):
        return
    for name in ANSWERS:
        for target in module.attributes.get(name, ()):
            if isinstance(statement := parent(target), ast.Assign) and target in statement.targets:
                yield from _as_real_results(target.value, statement.value, name)
    for named in module.nodes(ast.keyword):
        if named.arg in ANSWERS and isinstance(call := parent(named), ast.Call):
            yield from _as_real_results(holder_of(call) or call, named.value, named.arg)


def _as_real_results(mock: ast.expr, given: ast.expr, option: str) -> Iterator[Fix]:
    given = assigned_value(given)
    for result in map(assigned_value, getattr(given, "elts", ()) if option == "side_effect" else [given]):
        for key, text in _strings(result):
            members = {enum: member for enum in enum_members() if (member := member_code(enum, string(text)))}
            real = _field_type(union(map(type_of, calls_mocked_by(mock))), key) if members else frozenset()
            for enum in members.keys() & sdk_names(real) if not is_text(real) else ():
                message = f"the real function gives a `{enum}` here, which on 1.x is not equal to its string"
                yield fix(text, message, put(text, members[enum]))


def _strings(result: ast.expr) -> Iterator[tuple[str | None, ast.expr]]:
    """The strings in a result, each with its key or keyword, or with None if it is the whole result."""
    pairs: list[tuple[str | None, ast.expr]] = [(None, result)]
    if isinstance(result, ast.Dict):
        pairs = [(name, value) for key, value in zip(result.keys, result.values, strict=True) if (name := string(key))]
    elif isinstance(result, ast.Call) and (last_name(result) or "").endswith(("Mock", "SimpleNamespace")):
        pairs = [(named.arg, named.value) for named in result.keywords if named.arg]
    return ((key, value) for key, value in pairs if string(value))


def _field_type(result: Type, name: str | None) -> Type:
    """What a `TypedDict` or another class of the project declares for the field."""
    if name is None:
        return result
    owners = (owner for atom in result if isinstance(atom, Instance) for owner in hierarchy(atom.node, type_of))
    declarations = (parent(binder) for owner in owners for binder in member_binders(owner, name))
    return union(declared_type(one.annotation, type_of) for one in declarations if isinstance(one, ast.AnnAssign))
