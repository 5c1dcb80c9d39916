"""Pairs calls with what they call, and arguments with parameters."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.classes import hierarchy, member_binders
from a2a_migrate.analysis.memory import Memory
from a2a_migrate.analysis.module import Module, module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.syntax import (
    Def,
    argument,
    call_of,
    decorated,
    function_of,
    is_method,
    last_name,
    parameters,
    parent,
    receiving_call,
)
from a2a_migrate.analysis.types import NOTHING, Class, Function, Infer, Method, Symbol, Type, holds_sdk, union


def own_callees(call: ast.Call, infer: Infer) -> Iterator[Def | ast.Lambda]:
    """The functions of the project that a call may run."""
    for atom in infer(call.func):
        if isinstance(atom, Function):
            yield atom.node
        elif isinstance(atom, Class):
            found = (node for owner in hierarchy(atom.node, infer) for node in member_binders(owner, "__init__"))
            if isinstance(initializer := next(found, None), Def):
                yield initializer


def callers(function: Def | ast.Lambda, infer: Infer) -> list[ast.Call]:
    project, owner = module_of(function).project, parent(function)
    name = getattr(function, "name", "")
    candidates = project.calls_named(name)
    if name == "__init__" and isinstance(owner, ast.ClassDef):
        candidates = candidates + project.calls_named(owner.name)
    found = [call for call in candidates if function in own_callees(call, infer)]
    if project.types.follows_callbacks and _is_used_as_value(function):
        found += project.memo(_indirect_callers(infer)).get(function, ())
    return list(dict.fromkeys(found))


@cache
def _indirect_callers(infer: Infer) -> Callable[[Project], dict[Def | ast.Lambda, list[ast.Call]]]:
    """Worked out apart, and one step deep: else each callback would depend on every indirect call, and they on it."""

    def index(project: Project) -> dict[Def | ast.Lambda, list[ast.Call]]:
        found = defaultdict(list)
        usual, project.types = project.types, Memory(dict(project.types.known), follows_callbacks=False)
        try:
            for call in _indirect_calls(project):
                for function in own_callees(call, infer):
                    found[function].append(call)
        finally:
            project.types = usual
        return found

    return index


def _is_used_as_value(function: Def | ast.Lambda) -> bool:
    if isinstance(function, ast.Lambda):
        return True
    module = module_of(function)
    is_registered = any(module.binders.get(last_name(decorator) or "") for decorator in function.decorator_list)
    return (is_registered and not decorated(function, "fixture")) or function.name in module.project.memo(_passed_names)


def _passed_names(project: Project) -> set[str]:
    """The names of the project's functions that are mentioned somewhere without being called."""
    defined = {function.name for module in project.modules.values() for function in module.functions}
    indexes = (index for module in project.modules.values() for index in (module.names, module.attributes))
    uses = ((name, node) for index in indexes for name in defined & index.keys() for node in index[name])
    return {name for name, node in uses if not call_of(node) and not isinstance(parent(node), ast.Attribute)}


def _indirect_calls(project: Project) -> list[ast.Call]:
    """Calls, with arguments, of whatever a variable, an element or an attribute that is assigned to holds."""
    found = []
    for module in project.modules.values():
        stored = {node.attr for node in module.nodes(ast.Attribute) if isinstance(node.ctx, ast.Store)}
        for call in module.nodes(ast.Call):
            binders = module.binders.get(call.func.id, ()) if isinstance(call.func, ast.Name) else ()
            is_variable = any(isinstance(binder, ast.Name | ast.arg) for binder in binders)
            is_held = isinstance(call.func, ast.Subscript | ast.Call) or getattr(call.func, "attr", "") in stored
            found += [call] if (is_variable or is_held) and (call.args or call.keywords) else []
    return found


def decorated_by(decorator: Def, infer: Infer) -> list[Def]:
    """The functions that are handed to this one, be it the decorator or what the decorator's call returns."""
    names = {decorator.name, getattr(function_of(decorator), "name", "")}
    candidates = (found for name in names for found in module_of(decorator).project.memo(_decorations).get(name, ()))
    return [function for function, written in candidates if Function(decorator) in infer(written)]


def _decorations(project: Project) -> dict[str | None, list[tuple[Def, ast.expr]]]:
    found = defaultdict(list)
    for function in (function for module in project.modules.values() for function in module.functions):
        for decorator in function.decorator_list:
            found[last_name(decorator)].append((function, decorator))
    return found


def passed_for(parameter: ast.arg, call: ast.Call) -> ast.expr | None:
    function = parent(parent(parameter))
    assert isinstance(function, Def | ast.Lambda)
    positional = parameters(function)[is_method(function) :]
    return argument(call, positional.index(parameter) if parameter in positional else None, parameter.arg)


def receiving_parameters(value: ast.expr, infer: Infer) -> Iterator[ast.arg]:
    """The parameters of the project's functions to which `value` is passed."""
    if call := receiving_call(value):
        for function in own_callees(call, infer):
            named = [*parameters(function), *function.args.kwonlyargs]
            yield from (parameter for parameter in named if passed_for(parameter, call) is value)


def passed_to_stand_in(function: ast.expr, position: int, infer: Infer) -> Type:
    """For `queue.put = function` and `queue.put = Mock(side_effect=function)`: what the project passes to `put`."""
    mock = receiving_call(function) if getattr(parent(function), "arg", "") == "side_effect" else function
    match parent(mock or function):
        case ast.Assign(targets=[ast.Attribute(value=method, attr="side_effect") | (ast.Attribute() as method)]):
            calls = module_of(function).project.calls_named(last_name(method) or "")
            passed = union(infer(call.args[position]) for call in calls if position < len(call.args))
            return passed if holds_sdk(passed) else NOTHING
    return NOTHING


def may_name_sdk(node: ast.expr) -> bool:
    """A quick test by spelling, which spares most expressions the work of finding their type."""
    name = last_name(node)
    return name in sdk.known_words() or name in module_of(node).project.memo(nicknames)


def sdk_calls(module: Module, infer: Infer) -> list[ast.Call]:
    spelled = (calls for calls in module.calls.values() if may_name_sdk(calls[0].func))
    return [call for calls in spelled for call in calls if sdk_callee(call, infer)]


def nicknames(project: Project) -> set[str | None]:
    """Other names that the project gives to those of the SDK."""
    found: set[str | None] = set()
    for module in project.modules.values():
        found |= {alias.asname for alias in module.nodes(ast.alias) if alias.asname}
        for assignment in module.nodes(ast.Assign):
            values = [getattr(assignment.value, side, assignment.value) for side in ("body", "orelse")]
            if any(not isinstance(value, ast.Call) and last_name(value) in sdk.known_names() for value in values):
                found.update(map(last_name, assignment.targets))
    return found - {None}


def sdk_callee(call: ast.Call, infer: Infer) -> str | None:
    """The SDK function, class or "Class.method" that a call runs; `super().__init__` runs the class."""
    if not may_name_sdk(call.func):
        return None
    keys = {
        atom.name if isinstance(atom, Symbol) else f"{atom.owner}.{atom.name}".removesuffix(".__init__")
        for atom in infer(call.func)
        if isinstance(atom, Symbol | Method)
    }
    return min(keys, default=None)


def named_arguments(call: ast.Call, entry: sdk.Entry) -> dict[str, ast.expr]:
    """The arguments of a call to the SDK, by the 0.3 names of their parameters."""
    found = {name: argument(call, position, name) for position, name in enumerate(entry.takes)}
    return {name: value for name, value in found.items() if value is not None}
