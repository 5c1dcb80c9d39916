"""Doubles shaped like the data classes of 0.3, on which `HasField`, `isinstance` and 1.x constructors misfire."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import Model, enum_members
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.syntax import (
    builtin_call,
    is_constant,
    keyword,
    last_name,
    parent,
    receiving_call,
    statement_of,
)
from a2a_migrate.analysis.types import is_text
from a2a_migrate.codemods.access import access_of, built_model, slot_of
from a2a_migrate.codemods.edits import Append, Edit, Fix, InsertBefore, Ref, code, fix, literal, manual, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.mocks.doubles import Chain, Double, Setting, chain_above, find_doubles
from a2a_migrate.codemods.rules.mocks.real import Builder, NotReal, Plan
from a2a_migrate.codemods.rules.mocks.roles import field_at, find_roles, spec_model

_REPLACEABLE = {"status", "message", "artifact", "artifacts", "history", "parts"}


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
        for use in filter(_is_copied, double.places) if spec_model(double) else ():
            yield manual(use, f"1.x takes no mock here: build a real `{model.new}`").ambiguous()
        for name in [".".join(chain) for chain in _replaced_messages(double, model) if not _takes_copy(double, chain)][
            :1
        ]:
            advice = f"the code under test sets `{name}` with `CopyFrom` on 1.x: build a real `{model.new}`"
            yield manual(double.call, advice).ambiguous()
        yield from _impossible_deletions(double, model)


def _takes_copy(double: Double, chain: Chain) -> bool:
    """Whether a mock makes the field up, and so its `V1Double` can replace it."""
    is_unset = any(is_constant(value, None) for value in double.values(*chain))
    return double.is_mock and not double.spec and not is_unset and _REPLACEABLE.issuperset(chain)


def _replaced_messages(double: Double, model: Model) -> Iterator[Chain]:
    """The fields of the double to which the code under test assigns a message."""
    for chain, whole in map(chain_above, double.tested):
        source, statement = field_at(double, model, chain), parent(whole)
        is_assigned = isinstance(statement, ast.Assign) and whole in statement.targets
        if source and source.is_message and is_assigned and not is_constant(getattr(statement, "value", None), None):
            yield chain


def _impossible_deletions(double: Double, model: Model) -> Iterator[Fix]:
    """Real objects never lacked a field, so the migrated code has dropped the default of its `getattr`."""
    for setting in double.settings:
        if setting.statement and not setting.value:
            calls = module_of(double.call).project.calls_named("getattr")
            probes = (call for call in calls if (access := access_of(call)) and access.name == setting.chain[-1])
            if any(not is_constant(default, None) for probe in probes for default in probe.args[2:]):
                advice = f"a `{model.new}` cannot lack this field, and the migrated code no longer allows for that"
                yield manual(setting.statement, f"{advice}: test what an unset field gives").ambiguous()


def _made_real(project: Project) -> dict[Double, Plan]:
    """Each double that is better real, if all that it holds can be real too."""
    doubles, roles = project.memo(find_doubles), project.memo(find_roles)
    plans = {}
    for double in roles:
        with suppress(NotReal):
            plans[double] = Builder(double, doubles, roles).plan()
    while stuck := [double for double, plan in plans.items() if any(inner not in plans for inner in plan.needs)]:
        plans = {double: plan for double, plan in plans.items() if double not in stuck}
    wrapped = project.memo(_wrapped)
    wanted = [double for double in plans if _is_better_real(double, roles[double]) and double not in wrapped]
    for double in wanted:
        wanted += [inner for inner in plans[double].needs if inner not in wanted]
    return {double: plans[double] for double in wanted}


def _wrapped(project: Project) -> set[Double]:
    """The `root` and `file` of other doubles. They go with the part that they are in, which answers for them."""
    doubles, roles = project.memo(find_doubles), project.memo(find_roles)
    settings = (setting for double, model in roles.items() if model.new == "Part" for setting in double.settings)
    return {inner for setting in settings if setting.value for inner in doubles.within(setting.value)}


def _is_better_real(double: Double, model: Model) -> bool:
    """A real task or message passes `isinstance`, which a double without a `spec` did not."""
    if spec_model(double):
        return bool(double.settings) or model.new == "Part" or any(map(_is_copied, double.places))
    is_untagged = model.kind and model.new != "Part" and not double.values("kind")
    return _misfires(double, model) and not is_untagged and model.name != "AgentCard"


def _is_copied(use: ast.expr) -> bool:
    """Whether the value goes into a protobuf message."""
    call = receiving_call(parent(use) if isinstance(parent(use), ast.List) else use)
    return bool(slot_of(use)) and (model := built_model(call)) is not None and model.new != "Part"


def _misfires(double: Double, model: Model) -> bool:
    if model.new == "Part":
        return model.name == "Part" or bool(spec_model(double) or double.values("kind")) or not double.is_mock
    if double.rewritten_settings or any(_replaced_messages(double, model)):
        return True
    if model.name == "AgentCard" and last_name(double.call) in ("Mock", "NonCallableMock") and not double.spec:
        return True  # It has no `[0]` for its first interface.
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
    return (source.presence and is_constant(setting.value, None)) or (not model.kind and source.new != source.name)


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
    strict = keyword(call, "spec_set") if isinstance(call, ast.Call) else None
    if strict and strict.value is double.spec and _misfires(double, model):
        yield put(strict, "spec=$spec", spec=strict.value)
    if _misfires(double, model) and (double.tested or double not in module_of(call).project.memo(_wrapped)):
        yield from _wrapping(double, Ref(model.new))


def _wrapping(double: Double, cls: Ref) -> Iterator[Edit]:
    if double.is_implied:
        wrap = code("$mock = V1Double($cls, $mock)", cls=cls, mock=ast.unparse(double.call))
        yield InsertBefore(statement_of(double.call), wrap)
    else:
        yield put(double.call, "V1Double($cls, $call)", cls=cls, call=double.call)
    for use in double.uses:
        if builtin_call(parent(use), "type"):
            yield put(use, "inner_double($double)", double=use)
