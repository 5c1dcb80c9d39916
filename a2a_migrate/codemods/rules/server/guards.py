"""Middleware that goes by the method names or the paths of 0.3 would let the same calls through in 1.0."""

import ast
from collections.abc import Iterator
from functools import cache

from a2a_migrate import schema
from a2a_migrate.analysis.module import Module, module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.relevance import is_test_file
from a2a_migrate.analysis.syntax import (
    Def,
    Sequence,
    compared_with,
    contains,
    decorated,
    is_negative,
    last_name,
    parameters,
    parent,
    receiving_call,
    statement_of,
    string,
)
from a2a_migrate.codemods.edits import Append, Edit, Fix, code, fix, literal, manual, put
from a2a_migrate.codemods.registry import rule

_JSONRPC_APPLICATIONS = ("A2AFastAPIApplication", "A2AStarletteApplication")
_REST_APPLICATIONS = ("A2ARESTFastAPIApplication", "RESTAdapter")
_REST_PREFIXES = ("/v1/message", "/v1/tasks", "/v1/card")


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
    is_dependency = "request" in names and function.name in module_of(function).project.memo(_dependencies)
    return is_hook or is_dependency or function.name == "_handle_requests"


def _strings_read_by(function: Def, module: Module) -> Iterator[ast.Constant]:
    """The strings in a function, and in the constants of its module and class that it reads."""
    words = {last_name(node) for node in ast.walk(function) if isinstance(node, ast.Name | ast.Attribute)}
    binders = (binder for word in words for binder in module.binders.get(word or "", ()))
    constants = (statement_of(binder) for binder in binders if isinstance(binder, ast.Name))
    for holder in (function, *(node for node in constants if isinstance(parent(node), ast.Module | ast.ClassDef))):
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
def guard_both_versions(tree: ast.Module) -> Iterator[Fix]:
    module = module_of(tree)
    if is_test_file(module.path) or not module.project.memo(_applications):
        return
    for function in filter(_is_middleware, module.functions):
        strings = list(dict.fromkeys(_strings_read_by(function, module)))
        texts = {string(node) for node in strings}
        old = [node for node in strings if _new_methods().get(str(node.value)) not in (None, *texts)]
        reads_params = bool(old) and bool(texts & {"kind", "file", "role", "pushNotificationConfig", "blocking"})
        for node in old:
            new = _new_methods()[str(node.value)]
            edit = _widened(node, new)
            message = f"a 1.0 caller sends `{new}`, which this test would miss"
            if edit and not reads_params:
                yield fix(node, message, edit).ambiguous()
            else:
                advice = "test for both, and read the parameters in both shapes"
                yield manual(node, f"{message}: {advice}", *filter(None, [edit])).ambiguous()
        yield from (found.ambiguous() for node in strings if (found := _by_prefix(node, function)))


def _by_prefix(node: ast.Constant, function: Def) -> Fix | None:
    text = str(node.value)
    is_prefix = last_name(receiving_call(node)) == "startswith" and contains(function, node)
    if is_prefix and text.endswith("/") and any(method.startswith(text) for method in _new_methods()):
        return manual(node, "1.0 methods have no such prefix, so this test would miss them: list their names too")
    is_rest = text.startswith(_REST_PREFIXES) or (is_prefix and text.rstrip("/") == "/v1")
    if is_rest and module_of(node).project.memo(_applications).intersection(_REST_APPLICATIONS):
        return manual(node, "1.0 serves the same calls without `/v1`, so this test would miss them: test for both")
    return None
