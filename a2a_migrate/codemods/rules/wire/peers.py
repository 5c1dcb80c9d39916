"""Finds the servers, mocks and filters of a project that expect 0.3 calls, and so hold its callers back."""

import ast

from a2a_migrate import schema
from a2a_migrate.analysis.module import Module
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.relevance import imported_module
from a2a_migrate.analysis.syntax import Sequence, last_name, parent, receiving_call, string
from a2a_migrate.analysis.variables import resolve
from a2a_migrate.codemods.rules.wire.calls import is_decorator, strings_with
from a2a_migrate.codemods.rules.wire.origins import items_of
from a2a_migrate.codemods.rules.wire.vocabulary import fact

_ROUTERS = ("Route", "add_route", "add_api_route", "add_url_rule", "add_get", "add_post")


def hand_written_peer(callers: list[Module], *, of_card: bool) -> Module | None:
    """One that is in the folder of a caller, or imports one."""
    paths = {module.path for module in callers}
    folders = {path.parent for path in paths}
    for module in callers[0].project.memo(_card_servers if of_card else _call_servers):
        imported = (resolve(module, imported_module(alias)) for alias in module.nodes(ast.alias))
        if module.path.parent in folders or not paths.isdisjoint(imported):
            return module
    return None


def _card_servers(project: Project) -> list[Module]:
    return [module for _, module in sorted(project.modules.items()) if _serves_card(module)]


def _call_servers(project: Project) -> list[Module]:
    return [module for _, module in sorted(project.modules.items()) if _answers_calls(module)]


def _is_dispatched_on(text: ast.expr) -> bool:
    above = parent(parent(text)) if isinstance(parent(text), Sequence) else parent(text)
    call = receiving_call(text)
    is_route = call is not None and (is_decorator(call) or last_name(call) in _ROUTERS)
    return is_route or isinstance(above, ast.Compare | ast.MatchValue) or text in getattr(above, "keys", ())


def _serves_card(module: Module) -> bool:
    return any(map(_is_dispatched_on, strings_with(module, *fact("card_path").values())))


def _answers_calls(module: Module) -> bool:
    methods = [method.v03 for method in schema.methods().values() if method.v03]
    if any(map(_is_dispatched_on, strings_with(module, *methods, "/v1/message:"))):
        return True
    replies = map(items_of, module.nodes(ast.Dict)) if "result" in module.text else ()
    return any(
        "result" in reply and ("jsonrpc" in reply or string(items_of(reply["result"]).get("kind"))) for reply in replies
    )
