"""Doubles shaped like the data classes of 0.3, on which `HasField`, `isinstance` and 1.x constructors misfire."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import Model, enum_members
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.syntax import is_constant, keyword, parent, receiving_call
from a2a_migrate.analysis.types import is_text
from a2a_migrate.codemods.access import built_model, slot_of
from a2a_migrate.codemods.edits import Append, Edit, Fix, Ref, code, fix, literal, manual, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.mocks.doubles import Double, Setting, chain_above, find_doubles
from a2a_migrate.codemods.rules.mocks.real import Builder, NotReal, Plan
from a2a_migrate.codemods.rules.mocks.roles import field_at, find_roles, spec_model


@rule("mock-object", ast.Module)
def stand_in_for_new_objects(tree: ast.Module) -> Iterator[Fix]:
    module = module_of(tree)
    roles, real = module.project.memo(find_roles), module.project.memo(_made_real)
    absorbed = {inner for plan in real.values() for inner in plan.absorbs}
    for double, model in roles.items():
        if module_of(double.call) is not module or double in absorbed:
            continue
        if double in real:
            message = f"1.x code cannot use this stand-in for `{model.name}`: build a real `{model.new}`"
            yield fix(double.call, message, *real[double].edits).ambiguous()
            continue
        if edits := list(_answering(double, model)):
            message = f"this stand-in for `{model.name}` does not answer what 1.x code asks of a `{model.new}`"
            yield fix(double.call, message, *edits).ambiguous()
        for use in filter(_is_copied, double.uses) if spec_model(double) else ():
            yield manual(use, f"1.x takes no mock here: build a real `{model.new}`").ambiguous()


def _made_real(project: Project) -> dict[Double, Plan]:
    """Each double that is better real, if all that it holds can be real too."""
    doubles, roles = project.memo(find_doubles), project.memo(find_roles)
    plans = {}
    for double in roles:
        with suppress(NotReal):
            plans[double] = Builder(double, doubles, roles).plan()
    while stuck := [double for double, plan in plans.items() if any(inner not in plans for inner in plan.needs)]:
        plans = {double: plan for double, plan in plans.items() if double not in stuck}
    # What a part wraps goes with the part, which must see it as it was set up.
    wrapped = {
        inner
        for double, model in roles.items()
        if model.new == "Part"
        for setting in double.settings
        for inner in (doubles.within(setting.value) if setting.value else ())
    }
    wanted = [double for double in plans if _is_better_real(double, roles[double]) and double not in wrapped]
    for double in wanted:
        wanted += [inner for inner in plans[double].needs if inner not in wanted]
    return {double: plans[double] for double in wanted}


def _is_better_real(double: Double, model: Model) -> bool:
    """A real task or message passes `isinstance`, which a double without a `spec` did not."""
    if spec_model(double):
        return bool(double.settings) or model.new == "Part" or any(map(_is_copied, double.uses))
    is_untagged = model.kind and model.new != "Part" and not double.values("kind")
    return _misfires(double, model) and not is_untagged and model.name != "AgentCard"


def _is_copied(use: ast.expr) -> bool:
    """Whether the value goes into a protobuf message."""
    call = receiving_call(parent(use) if isinstance(parent(use), ast.List) else use)
    return bool(slot_of(use)) and (model := built_model(call)) is not None and model.new != "Part"


def _misfires(double: Double, model: Model) -> bool:
    if model.new == "Part":
        return model.name == "Part" or bool(spec_model(double) or double.values("kind")) or not double.is_mock
    if not double.is_mock and any(source.presence for source in model.fields.values()):
        return True
    return any(_reads_otherwise(double, model, setting) for setting in double.settings)


def _reads_otherwise(double: Double, model: Model, setting: Setting) -> bool:
    chain = setting.chain[:-1] if setting.chain[-1] == "value" else setting.chain
    if chain == ("kind",):
        return not spec_model(double)
    if not (source := field_at(double, model, chain)) or not setting.value:
        return False
    if source.type in enum_members():
        return is_text(type_of(setting.value))
    return (source.presence and is_constant(setting.value, None)) or (source.name == "url" and not source.new)


def _answering(double: Double, model: Model) -> Iterator[Edit]:
    call, specified = double.call, spec_model(double)
    if specified and double.spec and specified.contents:
        yield put(double.spec, "Part")
        if specified.kind and not double.values("kind"):
            yield Append(call, code("kind=$kind", kind=literal(specified.kind)))
    for name in sdk.PYDANTIC_DUMPS + sdk.PYDANTIC_COPIES if specified else ():
        is_read = any(chain_above(place)[0][:1] == (name,) for place in double.places)
        if is_read and not double.values(name):
            yield Append(call, code("$name=$mock()", name=name, mock=Ref("unittest.mock.Mock")))
    if _misfires(double, model):
        if strict := keyword(call, "spec_set"):
            yield put(strict, "spec=$spec", spec=strict.value)
        yield put(call, "V1Double($cls, $call)", cls=Ref(model.new), call=call)
