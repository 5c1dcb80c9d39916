"""Which states a status update may have, and with which `final`, where variables hold the two."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis.flow import may_be_changed
from a2a_migrate.analysis.syntax import block_of, contains, function_of, keyword, last_name, leaves_block, lineage
from a2a_migrate.analysis.variables import reaching
from a2a_migrate.codemods.access import sdk_name
from a2a_migrate.codemods.rules.server.events import state_named
from a2a_migrate.codemods.rules.wire.origins import ANY_CALL, Calls, origins

Ending = tuple[str | None, bool | None]  # A state and its `final`; None for what cannot be told
_Values = tuple[ast.expr, ...]  # One for each of the variables that are followed together


def endings(state: ast.expr, final: ast.expr | None) -> Iterator[Ending]:
    """Each state that a `TaskState` or a `TaskStatus` may have, with its `final`."""
    if last_name(state) == "TaskStatus" and isinstance(state, ast.Call) and (named := keyword(state, "state")):
        state = named.value
    pairs = _set_together(state, final) if isinstance(state, ast.Name) and isinstance(final, ast.Name) else None
    for one_state, one_final in pairs or [(state, final)]:
        for name, calls in _states(one_state, ANY_CALL):
            yield from with_flags(name, one_final, calls)


def with_flags(state: str | None, final: ast.expr | None, calls: Calls = ANY_CALL) -> list[Ending]:
    flags = [flag for flag, _ in origins(final, calls, ends_at=_is_open)] if final else [ast.Constant(False)]
    return [(state, bool(flag.value) if isinstance(flag, ast.Constant) else None) for flag in flags]


def _is_open(node: ast.AST) -> bool:
    """Whether code that is out of sight may set this: an attribute, or a parameter of a public function."""
    if isinstance(node, ast.arg):
        function = function_of(node)
        return not function or not (function_of(function) or function.name.startswith("_"))
    return isinstance(node, ast.Attribute)


def _states(value: ast.expr, calls: Calls) -> Iterator[tuple[str | None, Calls]]:
    for origin, by in origins(value, calls, ends_at=_is_open):
        is_status = isinstance(origin, ast.Call) and sdk_name(origin.func) == "TaskStatus"
        if is_status and isinstance(origin, ast.Call) and (named := keyword(origin, "state")):
            states = origins(named.value, by, ends_at=_is_open)
            yield from [(None, by)] if may_be_changed(origin) else ((state_named(one), how) for one, how in states)
        else:
            yield state_named(origin), by


def _set_together(*variables: ast.Name) -> set[_Values] | None:
    """The values that local variables hold at the same time, for each path through the `if`s that set them."""
    use = variables[0]
    binders = [binder for variable in variables for binder in reaching(variable)]
    if any(function_of(binder) is not function_of(use) for binder in binders):
        return None
    for step, _ in lineage(use):
        if isinstance(step, ast.stmt):
            earlier = block_of(step)[: block_of(step).index(step)]
            if all(any(contains(one, binder) for one in earlier) for binder in binders):
                return _after(earlier, {variables}, variables)
    return None


def _after(block: list[ast.stmt], held: set[_Values], variables: tuple[ast.Name, ...]) -> set[_Values]:
    """A variable stands for itself, and so for all that it is ever given, until a plain assignment sets it."""
    for step in block:
        if isinstance(step, ast.If):
            held = _with(held, step.test, variables)
            branches = (branch for branch in (step.body, step.orelse) if not leaves_block(branch))
            held = {values for branch in branches for values in _after(branch, held, variables)}
        else:
            held = _with(held, step, variables)
    return held


def _with(held: set[_Values], step: ast.AST, variables: tuple[ast.Name, ...]) -> set[_Values]:
    new: dict[str, ast.expr] = {
        variable.id: variable for variable in variables if any(contains(step, one) for one in reaching(variable))
    }
    match step:
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            new[name] = value
        case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
            new[name] = value
    return {tuple(new.get(one.id, old) for one, old in zip(variables, values, strict=True)) for values in held}
