"""What the project's tests put in place of clients. Code that meets such doubles keeps the shapes they expect."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis.module import Module, module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.relevance import is_test_file
from a2a_migrate.analysis.syntax import call_of, keyword, last_name, parent

RENAMED_METHODS = ("get_card", "set_task_callback", "get_task_callback", "add_event_consumer", "add_request_middleware")
CHANGED_METHODS = ("send_message", "resubscribe", *RENAMED_METHODS)
_DOUBLES = ("Mock", "SimpleNamespace", "Fake", "Dummy", "Stub")


def _tests(project: Project) -> Iterator[Module]:
    for path, module in project.modules.items():
        if is_test_file(path) or "unittest.mock" in module.text:
            yield module


def _faked_methods(project: Project) -> set[str]:
    def is_faked(name: str, module: Module) -> bool:
        return name in module.text and (
            name in module.binders
            or any(not call_of(node) for node in module.attributes.get(name, ()))
            or any(named.arg == name for named in module.nodes(ast.keyword))
            or any(f".{text}".endswith(f".{name}") for text in module.strings)
        )

    return {name for module in _tests(project) for name in CHANGED_METHODS if is_faked(name, module)}


def _fakes_envelopes(project: Project) -> bool:
    def is_faked(module: Module) -> bool:
        roots = module.attributes.get("root", ())
        doubles = (call for call in module.nodes(ast.Call) if any(word in (last_name(call) or "") for word in _DOUBLES))
        return (
            any(isinstance(node.ctx, ast.Store) or last_name(parent(node)) in ("result", "error") for node in roots)
            or any(keyword(call, "root") for call in doubles)
            or any(last_name(parent(node)) in ("message", "id") for node in module.attributes.get("params", ()))
        )

    return any(any(word in module.text for word in _DOUBLES) and is_faked(module) for module in _tests(project))


def _fakes_connecting(project: Project) -> bool:
    tests = (module.text for module in _tests(project) if "patch" in module.text)
    return any("ClientFactory" in text or "ClientConfig" in text for text in tests)


def connecting_is_faked(node: ast.AST) -> bool:
    return module_of(node).project.memo(_fakes_connecting)


def faked_methods(node: ast.AST) -> set[str]:
    return module_of(node).project.memo(_faked_methods)


def envelopes_are_faked(node: ast.AST) -> bool:
    return module_of(node).project.memo(_fakes_envelopes)
