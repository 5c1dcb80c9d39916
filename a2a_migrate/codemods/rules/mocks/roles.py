"""Tells for which data class of the SDK a double stands: by its `spec`, its shape, or the double that holds it."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis.flow import changes_in_place
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import Field, Model, held_by, models
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.syntax import is_constant, string
from a2a_migrate.analysis.types import is_mixed, literals, sdk_names
from a2a_migrate.codemods.access import sdk_name
from a2a_migrate.codemods.rules.mocks.doubles import Chain, Double, Doubles, find_doubles
from a2a_migrate.tables import load_table

_DEEPEST_SIGN = 4


def spec_model(double: Double) -> Model | None:
    return models().get(sdk_name(double.spec) or "") if double.spec else None


def find_roles(project: Project) -> dict[Double, Model]:
    doubles = project.memo(find_doubles)
    roles: dict[Double, Model] = {}
    answered: set[ast.stmt | None] = set()  # A double answers for those that it makes up.
    for double in doubles.all:
        statements = {setting.statement for setting in double.settings}
        if double.is_implied and statements <= answered:
            continue
        if model := spec_model(double) or _evident(double, doubles):
            roles[double] = model
            answered |= statements
    pending = list(roles)
    for holder in pending:
        for setting in holder.settings:
            field = field_at(holder, roles[holder], setting.chain)
            for held in doubles.within(setting.value) if field and setting.value else ():
                if (
                    field
                    and not _has_foreign_spec(held)
                    and not spec_model(held)
                    and (model := held_model(field, held))
                ):
                    pending += [] if held in roles else [held]
                    roles[held] = model
    return roles


def _has_foreign_spec(double: Double) -> bool:
    return isinstance(double.spec, ast.Name | ast.Attribute) and not spec_model(double)


def _evident(double: Double, doubles: Doubles) -> Model | None:
    if _has_foreign_spec(double):
        return None
    if not double.settings and not double.rewritten_settings:
        model = _declared(double)
        return model if model and (model.name == "Part" or any(map(changes_in_place, double.tested))) else None
    signs = {*(f"@{word}" for word in double.words), *(f"^{word}" for word in double.owner_words)}
    signs.update(_signs(double, doubles, ()))
    for name, rows in load_table("rules/api/mocks")["doubles"].items():
        if any(signs.issuperset(row.split(" + ")) for row in rows):
            return models()[name]
    return _declared(double)


def _declared(double: Double) -> Model | None:
    """The one class that is declared for a parameter or an attribute to which the double goes."""
    declared = (type_of(place) for place in double.tested)
    names = (
        name for value in declared if not is_mixed(value) and len(sdk_names(value)) == 1 for name in sdk_names(value)
    )
    return next(filter(None, map(models().get, names)), None)


def _signs(double: Double, doubles: Doubles, prefix: Chain) -> Iterator[str]:
    for setting in (*double.settings, *double.rewritten_settings):
        chain = (*prefix, *setting.chain)
        yield from (".".join(chain[:length]) for length in range(len(prefix) + 1, len(chain) + 1))
        if setting.value is None or len(chain) >= _DEEPEST_SIGN:
            continue
        path, value = ".".join(chain), type_of(setting.value)
        yield from (f"{path}={string(text)}" for text in literals(value))
        yield from (f"{path}:{name}" for name in sdk_names(value))
        for held in doubles.within(setting.value):
            yield from [f"{path}:{model.name}"] if (model := spec_model(held)) else ()
            yield from _signs(held, doubles, chain)


def held_model(field: Field, double: Double, prefix: Chain = ()) -> Model | None:
    """The class of what a field holds; of several, the one whose content the double sets below `prefix`."""
    options = [models()[name] for name in held_by(field) if name in models()]
    if field.type == "Part" and not _sets(double, (*prefix, "root")):
        options = [models()[name] for name in held_by(options[0].fields["root"])]
    kinds = {string(value) for value in double.values(*prefix, "kind")}
    fitting = [model for model in options if model.kind and model.kind in kinds] or [
        model
        for model in options
        if any(_sets(double, (*prefix, name)) for name, field in model.fields.items() if field.required)
    ]
    if not fitting and field.type == "Part":
        return models()["Part"]
    return options[0] if len(options) == 1 else fitting[0] if fitting else None


def _sets(double: Double, chain: Chain) -> bool:
    return any(
        setting.chain[: len(chain)] == chain
        and not (
            setting.chain == chain and (is_constant(setting.value, None) or (setting.statement and not setting.value))
        )
        for setting in double.settings
    )


def field_at(double: Double, model: Model, chain: Chain) -> Field | None:
    """The field that `double.a.b` is."""
    owner: Model | None = model
    field = None
    for depth, name in enumerate(chain, 1):
        if not owner or not (field := owner.field(name)):
            return None
        owner = held_model(field, double, chain[:depth])
    return field
