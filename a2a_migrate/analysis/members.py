"""What code outside a class puts into its attributes, where the class itself does not say what they hold."""

import ast
from collections import defaultdict

from a2a_migrate.analysis.classes import declared_fields
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.syntax import argument, last_name
from a2a_migrate.analysis.types import NOTHING, Class, Infer, Instance, Type, holds_sdk, union


def given_from_outside(definition: ast.ClassDef, name: str, infer: Infer) -> Type:
    """The SDK values of `record.name = value` and, for a dataclass or the like, of `Record(name=value)`."""
    project = module_of(definition).project
    given = [value for owner, value in project.memo(_assignments).get(name, ()) if Instance(definition) in infer(owner)]
    fields = [last_name(field.target) for field in declared_fields(definition)]
    if name in fields:
        calls = (call for call in project.calls_named(definition.name) if Class(definition) in infer(call.func))
        position = None if definition.bases and last_name(definition.bases[0]) != "NamedTuple" else fields.index(name)
        given += filter(None, (argument(call, position, name) for call in calls))
    found = union(map(infer, given))
    return found if holds_sdk(found) else NOTHING


def _assignments(project: Project) -> dict[str, list[tuple[ast.expr, ast.expr]]]:
    """By attribute, each object other than `self` that is assigned to, with the value."""
    found = defaultdict(list)
    for statement in (node for module in project.modules.values() for node in module.nodes(ast.Assign)):
        for target in statement.targets:
            if isinstance(target, ast.Attribute) and last_name(target.value) != "self":
                found[target.attr].append((target.value, statement.value))
    return found
