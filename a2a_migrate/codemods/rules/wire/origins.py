"""Follows a value backwards to the expressions that made it, remembering by which calls it came."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator

from a2a_migrate.analysis.calls import callers, own_callees, passed_for
from a2a_migrate.analysis.classes import hierarchy, member_binders
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import Module, module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.relevance import imported_module, module_path
from a2a_migrate.analysis.syntax import (
    Def,
    Sequence,
    builtin_call,
    call_of,
    default_of,
    function_of,
    is_method,
    parameters,
    parent,
    string,
    unpacks,
)
from a2a_migrate.analysis.types import Class, Function, Instance, OwnModule, is_vague
from a2a_migrate.analysis.variables import reaching, resolve

# How a value came: the call by which it entered each function, and the row of each table that a loop has reached.
Calls = frozenset[tuple[ast.AST, ast.expr]]
Located = tuple[ast.AST, Calls]
ANY_CALL: Calls = frozenset()

_Assignment = ast.Assign | ast.AnnAssign | ast.AugAssign | ast.NamedExpr
_MOST_STEPS = 2000
# On a receiver of unknown class, these are far more likely a dictionary's or an HTTP client's than the project's.
_COMMON_METHODS = ("get", "post", "request", "stream", "__init__")


def left(calls: Calls, function: ast.AST) -> Calls:
    return frozenset(pair for pair in calls if pair[0] is not function)


def entered(calls: Calls, function: ast.AST, call: ast.expr) -> Calls:
    return left(calls, function) | {(function, call)}


def call_sites(function: Def, calls: Calls) -> tuple[list[ast.Call], bool]:
    """The calls of the function that matter here, and whether there are sure to be no others."""
    if known := [call for called, call in calls if called is function and isinstance(call, ast.Call)]:
        return known, True
    found = callers(function, type_of)
    return found, bool(found) and not _has_hidden_callers(function)


def _has_hidden_callers(function: Def) -> bool:
    module = module_of(function)
    for other in module.project.modules.values():
        for use in (*other.names.get(function.name, ()), *other.attributes.get(function.name, ())):
            known = type_of(use)
            is_untraced = isinstance(use, ast.Attribute) and is_vague(known) and use.attr not in _COMMON_METHODS
            if is_untraced if call_of(use) else Function(function) in known:
                return True
    return function_of(function) is None and is_used_unseen(module, function.name)


def is_used_unseen(module: Module, name: str) -> bool:
    """Whether a file that was not worth parsing imports the module and mentions this name."""
    importers = module.project.memo(_unparsed_importers).get(module_path(module.path).name, ())
    return any(name.encode() in data for data in importers)


def _unparsed_importers(project: Project) -> dict[str, list[bytes]]:
    """By each word of their import statements."""
    found = defaultdict(list)
    for path in project.sources.keys() - project.modules.keys():
        for word in {word for names in project.imported_by(path) for word in names}:
            found[word].append(project.sources[path])
    return found


def feeders(node: ast.AST, calls: Calls = ANY_CALL) -> list[Located]:
    """One step back; empty where the value is made, or comes from somewhere that cannot be seen."""
    match node:
        case ast.arg():
            return list(_arguments(node, calls))
        case ast.Name(ctx=ast.Store()) if rows := list(_table_cells(node, calls)):
            return rows
        case ast.Call():
            functions = (found for found in own_callees(node, type_of) if isinstance(found, Def))
            return [
                (returned.value, entered(calls, function, node))
                for function in functions
                for returned in module_of(function).results.get(function, ())
                if isinstance(returned, ast.Return) and returned.value
            ]
    return [(found, calls) for found in _plain_feeders(node)]


def _arguments(parameter: ast.arg, calls: Calls) -> Iterator[Located]:
    function = parent(parent(parameter))
    if not isinstance(function, Def) or parameter in (function.args.vararg, function.args.kwarg):
        return
    sites, is_complete = call_sites(function, calls)
    for call in sites:
        value = passed_for(parameter, call) or (None if unpacks(call) else default_of(parameter))
        yield value or function, entered(calls, function, call)
    if not is_complete:
        yield function, calls


def _table_cells(variable: ast.Name, calls: Calls) -> Iterator[Located]:
    """The values of a variable that loops over a literal table. The cells of one row stay together."""
    target = above if isinstance(above := parent(variable), ast.Tuple) else variable
    if not isinstance(loop := parent(target), ast.For | ast.comprehension):
        return
    tables = [loop.iter] if isinstance(loop.iter, Sequence) else _assigned(loop.iter)
    if len(tables) != 1 or not isinstance(tables[0], Sequence):
        return
    for row in [row for entered_loop, row in calls if entered_loop is loop] or tables[0].elts:
        if not isinstance(target, ast.Tuple):
            yield row, calls
        else:
            is_spelled_out = isinstance(row, Sequence) and len(row.elts) == len(target.elts)
            cell = row.elts[target.elts.index(variable)] if isinstance(row, Sequence) and is_spelled_out else loop
            yield cell, entered(calls, loop, row)


def _assigned(variable: ast.expr) -> list[ast.AST]:
    return [value for binder in _plain_feeders(variable) for value in _plain_feeders(binder)]


def extra_arguments(call: ast.Call, function: Def) -> dict[ast.expr | ast.keyword, ast.arg]:
    """The arguments that end in `*args` and `**kwargs`, each with that parameter."""
    positional = parameters(function)[is_method(function) :]
    named = {parameter.arg for parameter in (*positional, *function.args.kwonlyargs)}
    found: dict[ast.expr | ast.keyword, ast.arg] = {}
    if function.args.vararg:
        found |= dict.fromkeys(call.args[len(positional) :], function.args.vararg)
    if function.args.kwarg:
        found |= dict.fromkeys((one for one in call.keywords if one.arg not in named), function.args.kwarg)
    return found


def _plain_feeders(node: ast.AST) -> list[ast.AST]:
    match node:
        case ast.Await(value=value) | ast.NamedExpr(value=value):
            return [value]
        case ast.IfExp():
            return [node.body, node.orelse]
        case ast.BoolOp():
            return [*node.values]
        case ast.Name(ctx=ast.Load()):
            return _with_values(reaching(node))
        case ast.Attribute(ctx=ast.Load()):
            return _with_values(list(_members(node)))
        case ast.alias() if path := resolve(module_of(node), imported_module(node)):
            return _top_level(module_of(node).project.modules.get(path), node.name)
        case ast.Name() | ast.Attribute() if isinstance(above := parent(node), _Assignment) and above.value:
            return [above.value]
    return []


def _with_values(binders: list[ast.AST]) -> list[ast.AST]:
    return [one for one in binders if not isinstance(above := parent(one), ast.AnnAssign) or above.value]


def _members(node: ast.Attribute) -> Iterator[ast.AST]:
    for atom in type_of(node.value):
        if isinstance(atom, Instance | Class):
            yield from (found for owner in hierarchy(atom.node, type_of) for found in member_binders(owner, node.attr))
        elif isinstance(atom, OwnModule):
            yield from _top_level(module_of(node).project.modules.get(atom.path), node.attr)


def _top_level(module: Module | None, name: str) -> list[ast.AST]:
    return module.variables(name).get(module.tree, []) if module else []


def origins(value: ast.AST, calls: Calls = ANY_CALL, ends_at: Callable[[ast.AST], bool] | None = None) -> list[Located]:
    """The literals and the opaque nodes from which the value may come."""
    seen = {(value, calls): None}
    pending, found = [(value, calls)], []
    while pending:
        current = pending.pop()
        if len(seen) > _MOST_STEPS or (ends_at and ends_at(current[0])) or not (earlier := feeders(*current)):
            found.append(current)
            continue
        fresh = [step for step in dict.fromkeys(earlier) if step not in seen]
        seen.update(dict.fromkeys(fresh))
        pending += reversed(fresh)
    return found


def items_of(node: ast.AST) -> dict[str, ast.expr]:
    """The values that a dictionary literal or a call of `dict` has under string keys."""
    if isinstance(node, ast.Call) and builtin_call(node, "dict"):
        return {named.arg: named.value for named in node.keywords if named.arg}
    pairs = zip(node.keys, node.values, strict=True) if isinstance(node, ast.Dict) else ()
    return {name: value for key, value in pairs if (name := string(key)) is not None}
