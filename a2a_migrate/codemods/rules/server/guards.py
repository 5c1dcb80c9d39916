"""Middleware that goes by the method names or the paths of 0.3 would let the same calls through in 1.0."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from a2a_migrate import schema
from a2a_migrate.analysis.calls import own_callees
from a2a_migrate.analysis.flow import places
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import Module, module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.relevance import is_test_file
from a2a_migrate.analysis.syntax import (
    Def,
    Sequence,
    compared_with,
    decorated,
    is_negative,
    last_name,
    parameters,
    parent,
    receiving_call,
    string,
)
from a2a_migrate.codemods.edits import Append, Edit, Fix, code, fix, literal, manual, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.wire.exchange import read_of
from a2a_migrate.codemods.rules.wire.origins import items_of, origins

_JSONRPC_APPLICATIONS = ("A2AFastAPIApplication", "A2AStarletteApplication")
_REST_APPLICATIONS = ("A2ARESTFastAPIApplication", "RESTAdapter")
_REST_PREFIXES = ("/v1/message", "/v1/tasks", "/v1/card")
_OLD_PARAMS = ("kind", "file", "role", "pushNotificationConfig", "blocking")
_MOST_FUNCTIONS = 30


@cache
def _new_methods() -> dict[str, str]:
    return {method.v03: name for name, method in schema.methods().items() if method.v03}


def _dependencies(project: Project) -> set[str | None]:
    calls = (*project.calls_named("Depends"), *project.calls_named("Security"))
    return {last_name(call.args[0]) for call in calls if call.args}


def _applications(project: Project) -> set[str]:
    """The application classes of 0.3 that the project mentions."""
    words = (index for module in project.modules.values() for index in (module.binders, module.attributes))
    return {name for index in words for name in (*_JSONRPC_APPLICATIONS, *_REST_APPLICATIONS) if name in index}


def _is_middleware(function: Def) -> bool:
    names = {parameter.arg for parameter in parameters(function)}
    is_hook = "call_next" in names or {"scope", "receive"} <= names or decorated(function, "middleware")
    is_dependency = function.name in module_of(function).project.memo(_dependencies)
    return is_hook or is_dependency or function.name == "_handle_requests"


def _code_run_by(middleware: Def) -> list[Def]:
    """The middleware, and the project's functions that it calls."""
    found = [middleware]
    for function in found:
        calls = (node for node in ast.walk(function) if isinstance(node, ast.Call))
        callees = dict.fromkeys(callee for call in calls for callee in own_callees(call, type_of))
        found += [one for one in callees if isinstance(one, Def) and one not in found and len(found) < _MOST_FUNCTIONS]
    return found


def _strings_read_by(function: Def) -> Iterator[ast.Constant]:
    """The strings in a function, and in the values that it reads from outside."""
    reads = (node for node in ast.walk(function) if isinstance(getattr(node, "ctx", None), ast.Load))
    values = (value for read in reads if isinstance(read, ast.Name | ast.Attribute) for value, _ in origins(read))
    for holder in (function, *(value for value in values if isinstance(value, ast.expr))):
        yield from (node for node in ast.walk(holder) if isinstance(node, ast.Constant) and string(node))


def _widened(old: ast.Constant, new: str) -> Edit | None:
    above = parent(old)
    if (compared := compared_with(old)) and isinstance(compared[0].ops[0], ast.Eq | ast.NotEq):
        test = "$method not in ($old, $new)" if is_negative(compared[0]) else "$method in ($old, $new)"
        return put(compared[0], test, method=compared[1], old=old, new=literal(new))
    if isinstance(above, ast.Dict) and old in above.keys:
        return Append(above, code("$new: $value", new=literal(new), value=above.values[above.keys.index(old)]))
    return Append(above, literal(new)) if isinstance(above, Sequence) else None


@rule("request-guard", ast.Module)
def guard_both_versions(tree: ast.Module) -> Iterable[Fix]:
    return module_of(tree).project.memo(_guards).get(module_of(tree), {}).values()


def _guards(project: Project) -> dict[Module, dict[ast.AST, Fix]]:
    """By the file that holds the string, which need not be the middleware's."""
    found: dict[Module, dict[ast.AST, Fix]] = defaultdict(dict)
    for module in project.modules.values() if project.memo(_applications) else ():
        for middleware in () if is_test_file(module.path) else filter(_is_middleware, module.functions):
            for gap in _gaps(middleware):
                known = found[module_of(gap.node)]
                if gap.node not in known or gap.level == "manual":
                    known[gap.node] = gap.ambiguous()
    return found


def _gaps(middleware: Def) -> Iterator[Fix]:
    functions = _code_run_by(middleware)
    strings = list(dict.fromkeys(node for function in functions for node in _strings_read_by(function)))
    texts = {string(node) for node in strings}
    tested = (node for node in strings if items_of(parent(node)).get("method") is not node)  # Not those that it sends
    old = [node for node in tested if _new_methods().get(str(node.value)) not in (None, *texts)]
    old_keys = [node for node in strings if node.value in _OLD_PARAMS and read_of(parent(node))]
    reads_params = bool(old_keys) and "params" in texts
    for node in old:
        new = _new_methods()[str(node.value)]
        edit = _widened(node, new)
        message = f"a 1.0 caller sends `{new}`, which this test would miss"
        if edit and not reads_params:
            yield fix(node, message, edit)
        else:
            advice = "test for both, and read the parameters in both shapes"
            yield manual(node, f"{message}: {advice}", *filter(None, [edit]))
    if reads_params and not old:
        yield manual(
            old_keys[0], f"a 1.0 caller sends `{old_keys[0].value!s}` in another form or not at all: read both"
        )
    by_prefix = list(filter(None, map(_by_prefix, strings)))
    yield from by_prefix
    if not by_prefix and "method" in texts and texts.isdisjoint(schema.method_spellings()):
        advice = "see that the names it is looked up in include those of 1.0, such as `SendMessage`"
        yield from (manual(use, f"1.0 callers name the method differently: {advice}") for use in _lookups(strings))


def _lookups(strings: list[ast.Constant]) -> Iterator[ast.expr]:
    """Where a body's method is looked for in a collection that is not written out."""
    reads = (read_of(parent(key)) for key in strings if key.value == "method")
    for read in (read for read in reads if read and last_name(read.owner) != "scope"):
        for use in places(read.node):
            compared = compared_with(use)
            if not compared or not isinstance(compared[0].ops[0], ast.In | ast.NotIn) or compared[0].left is not use:
                continue
            if not all(isinstance(node, Sequence | ast.Dict) for node, _ in origins(compared[1])):
                yield use


def _by_prefix(node: ast.Constant) -> Fix | None:
    text = str(node.value)
    is_prefix = last_name(receiving_call(node)) == "startswith"
    if is_prefix and text.endswith("/") and any(method.startswith(text) for method in _new_methods()):
        return manual(node, "1.0 methods have no such prefix, so this test would miss them: list their names too")
    is_rest = text.startswith(_REST_PREFIXES) or (is_prefix and text.rstrip("/") == "/v1")
    if is_rest and module_of(node).project.memo(_applications).intersection(_REST_APPLICATIONS):
        return manual(node, "1.0 serves the same calls without `/v1`, so this test would miss them: test for both")
    return None
