"""Which of the SDK's interfaces a class, a method or a call belongs to, also where nothing is inherited."""

import ast
from collections.abc import Iterator
from functools import cache

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.calls import named_arguments
from a2a_migrate.analysis.classes import sdk_bases
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.syntax import Def, parent
from a2a_migrate.analysis.types import Instance
from a2a_migrate.codemods.access import callee, sdk_classes


def own_classes(value: ast.expr) -> list[ast.ClassDef]:
    return sorted((atom.node for atom in type_of(value) if isinstance(atom, Instance)), key=lambda node: node.name)


def _duck_typed(project: Project) -> dict[ast.ClassDef, str]:
    """The classes whose instances are handed to a request handler, with the interface that it expects of them."""
    entry = sdk.api()["DefaultRequestHandler"]
    return {
        definition: entry.takes[name]
        for call in project.calls_named("DefaultRequestHandler")
        if callee(call) == "DefaultRequestHandler"
        for name, value in named_arguments(call, entry).items()
        for definition in own_classes(value)
    }


def roles_of(definition: ast.ClassDef) -> list[str]:
    expected = module_of(definition).project.memo(_duck_typed).get(definition)
    return sdk_bases(definition, type_of) or ([expected] if expected else [])


@cache
def _member_names() -> set[str]:
    return {name.partition(".")[2] for name in sdk.api()}


def _member(roles: list[str], name: str) -> str | None:
    return next((f"{found[0]}.{name}" for role in roles if (found := sdk.member(role, name))), None)


def implemented(function: Def) -> str | None:
    """The "Class.method" of the SDK that this method stands for."""
    owner = parent(function)
    return (
        _member(roles_of(owner), function.name)
        if isinstance(owner, ast.ClassDef) and function.name in _member_names()
        else None
    )


def invoked(call: ast.Call) -> str | None:
    """The "Class.method" of the SDK that a call runs, or the project's own version of."""
    if not isinstance(call.func, ast.Attribute) or call.func.attr not in _member_names():
        return None
    own = (role for definition in own_classes(call.func.value) for role in roles_of(definition))
    return _member([*sdk_classes(call.func.value), *own], call.func.attr)


def classes_in_role(project: Project, role: str) -> Iterator[ast.ClassDef]:
    for module in project.modules.values():
        yield from (definition for definition in module.nodes(ast.ClassDef) if role in roles_of(definition))
