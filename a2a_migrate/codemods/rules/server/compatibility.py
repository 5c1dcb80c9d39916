"""What makes a server on 1.x serve 0.3 too, and how `--v1-only` turns that off."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from a2a_migrate.analysis.classes import hierarchy
from a2a_migrate.analysis.flow import places, taken_from
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import bound_name, module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.relevance import imported_module
from a2a_migrate.analysis.syntax import (
    is_constant,
    keyword,
    last_name,
    parent,
    receiving_call,
    string,
)
from a2a_migrate.analysis.types import Class
from a2a_migrate.codemods.access import sdk_name
from a2a_migrate.codemods.edits import Edit, Fix, Import, Ref, Remove, bridge, manual, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.symbols import COMPAT_MODULE

APPLICATIONS = {
    "CompatFastAPIApp": "FastAPIApp",
    "CompatJsonRpcApp": "JsonRpcApp",
    "CompatRestApp": "RestApp",
    "CompatRestRoutes": "RestRoutes",
    "CompatStarletteApp": "StarletteApp",
}
SERVERS = (*APPLICATIONS, *APPLICATIONS.values(), "GrpcAgent")
_V1_ONLY = APPLICATIONS | {
    "CompatFastAPI": "fastapi.FastAPI",
    "CompatPushSender": "a2a.server.tasks.BasePushNotificationSender",
    "add_grpc_services": "a2a.types.a2a_pb2_grpc.add_A2AServiceServicer_to_server",
}
_OLD_PATHS = {
    "EXTENDED_AGENT_CARD_PATH": "the call is `GetExtendedAgentCard`",
    "PREV_AGENT_CARD_WELL_KNOWN_PATH": "use `AGENT_CARD_WELL_KNOWN_PATH`",
}
_ROUTE_FACTORIES = ("create_jsonrpc_routes", "create_rest_routes")
_REFUSED = "Servers now refuse 0.3 callers, and no longer answer at the old card paths."


def helper_uses(alias: ast.alias) -> list[ast.Name]:
    """The reads of a name that is imported from the compatibility module."""
    is_helper = imported_module(alias).endswith(COMPAT_MODULE)
    return module_of(alias).reads(bound_name(alias), alias) if is_helper else []


def renamed(alias: ast.alias, uses: list[ast.Name], new: str) -> list[Edit]:
    return [Import(alias, None, new), *(put(use, "$new", new=Ref(new)) for use in uses if not alias.asname)]


@rule("serves-v03", ast.alias)
def stop_serving_03(alias: ast.alias) -> Fix | None:
    if alias.name not in _V1_ONLY or not (uses := helper_uses(alias)):
        return None
    new = _V1_ONLY[alias.name]
    message = f"`{alias.name}` also speaks 0.3; `{new.rpartition('.')[2]}` speaks only 1.0"
    if alias.name == "CompatPushSender" and any(isinstance(parent(use), ast.ClassDef) for use in uses):
        return bridge(uses[0], f"{message}, and is given single events: adapt this subclass to them")
    return replace(bridge(uses[0], message, *renamed(alias, uses, new)), notice=_REFUSED)


@rule("serves-v03", ast.alias)
def use_old_path(alias: ast.alias) -> Fix | None:
    if alias.name not in _OLD_PATHS or not (uses := helper_uses(alias)):
        return None
    return bridge(uses[0], f"an agent that speaks only 1.0 does not answer at `{alias.name}`: {_OLD_PATHS[alias.name]}")


def _switch(call: ast.Call) -> ast.keyword | None:
    named = keyword(call, "enable_v0_3_compat")
    return named if named and not is_constant(named.value, False) else None


@rule("serves-v03", calls=_ROUTE_FACTORIES)
def turn_switch_off(call: ast.Call) -> Fix | None:
    if not (switch := _switch(call)):
        return None
    return replace(bridge(switch, "these routes also serve 0.3", Remove(switch)), notice=_REFUSED)


def _refuses_03(project: Project) -> bool:
    """Whether the project builds routes with the SDK's factories, and none with compatibility on."""
    calls = [call for name in _ROUTE_FACTORIES for call in project.calls_named(name)]
    is_unclear = any(_switch(call) or len(call.args) > 2 or not all(k.arg for k in call.keywords) for call in calls)
    return bool(calls) and not is_unclear and not any("CompatMiddleware" in m.names for m in project.modules.values())


def names_of(call: ast.Call) -> set[str | None]:
    """The name that is called, and if that is a class of the project, the names of its bases."""
    own = (atom.node for atom in type_of(call.func) if isinstance(atom, Class))
    bases = (base for definition in own for owner in hierarchy(definition, type_of) for base in owner.bases)
    return {last_name(call), *map(last_name, bases)}


def _places_of(card: ast.Call) -> list[ast.expr]:
    """Where a card goes, also by way of a list or a dictionary of cards."""
    direct = places(card)
    holders = (place for place in places(card, packed=True) if place not in direct)
    return direct + [place for holder in holders for item in taken_from(holder) for place in places(item)]


def _servers_of(interface: ast.Call) -> set[str | None]:
    """What serves the cards that list this interface."""
    holders = filter(None, map(receiving_call, places(interface, packed=True)))
    cards = (call for call in holders if sdk_name(call.func) == "AgentCard")
    calls = filter(None, (receiving_call(place) for card in cards for place in _places_of(card)))
    return {name for call in calls for name in names_of(call)} & {*SERVERS, "create_agent_card_routes"}


def _version(interface: ast.expr) -> ast.expr | None:
    named = keyword(interface, "protocol_version") if isinstance(interface, ast.Call) else None
    return named.value if named else None


def _address(interface: ast.expr) -> list[str]:
    return sorted(ast.dump(named) for named in getattr(interface, "keywords", ()) if named.arg != "protocol_version")


@rule("serves-v03", calls=["AgentInterface"])
def drop_03_interface(interface: ast.Call) -> Iterator[Fix]:
    version = _version(interface)
    if not version or not ((string(version) or "").startswith("0.") or last_name(version) == "interface_version"):
        return
    if not (servers := _servers_of(interface)):
        return
    if servers == {"create_agent_card_routes"} and module_of(interface).project.memo(_refuses_03):
        message = "this card offers 0.3, but its routes refuse it: pass `enable_v0_3_compat=True`, or offer 1.0"
        yield manual(interface, message).only_on_1x().under("unserved-v03")
        return
    siblings = getattr(parent(interface), "elts", [])
    has_twin = any(_address(other) == _address(interface) and string(_version(other)) == "1.0" for other in siblings)
    yield bridge(interface, "this served card offers 0.3", Remove(interface) if has_twin else put(version, '"1.0"'))
