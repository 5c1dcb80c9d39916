"""Making a client: factories, the cards that they are given, and transports used directly."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.calls import named_arguments
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.relevance import imported_module
from a2a_migrate.analysis.syntax import (
    alternatives,
    argument,
    is_constant,
    keyword,
    last_name,
    lineage,
    parent,
    string,
    unpacks,
)
from a2a_migrate.analysis.types import sdk_names
from a2a_migrate.analysis.variables import resolve
from a2a_migrate.codemods.access import callee, sdk_name
from a2a_migrate.codemods.edits import Append, Edit, Fix, Piece, Remove, bridge, code, fix, manual, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.client.helpers import is_helper_use

_BINDINGS = {"JsonRpcTransport": None, "RestTransport": "HTTP+JSON"}


def _is_empty(value: ast.expr) -> bool:
    return is_constant(value, None) or (isinstance(value, ast.List) and not value.elts)


def _dropped(call: ast.Call, name: str, value: ast.expr) -> Remove:
    return Remove(keyword(call, name) or value)


@rule("client-factory", ast.Call)
def make_factory(call: ast.Call) -> Fix | None:
    if sdk_name(call.func) != "ClientFactory" or not (consumers := argument(call, 1, "consumers")):
        return None
    edit = _dropped(call, "consumers", consumers) if _is_empty(consumers) else put(call.func, "ConsumingFactory")
    return fix(call, "1.x has no consumers; an interceptor calls them", edit)


@rule("client-factory", ast.Attribute, attributes=lambda: ("connect",))
def connect(node: ast.Attribute) -> Fix | None:
    if sdk_name(node.value) != "ClientFactory" and "ClientFactory" not in sdk_names(type_of(node.value)):
        return None
    if not isinstance(node.ctx, ast.Load):
        return manual(node, "1.x has no `ClientFactory.connect`: replace `connect_client` in the module that calls it")
    return fix(node, "1.x has no `ClientFactory.connect`", put(node, "connect_client"))


def _is_built_here(card: ast.expr, depth: int = 0) -> bool:
    """Whether the card comes from a constructor, whose own rewrite gives it a version that 1.x accepts."""
    if isinstance(card, ast.Call):
        return sdk_name(card.func) in ("AgentCard", "minimal_agent_card") or last_name(card) == "reachable"
    if not isinstance(card, ast.Name) or depth > 3:
        return False
    binders = module_of(card).bindings(card.id, card)
    if len(binders) == 1 and isinstance(alias := binders[0], ast.alias):
        project = module_of(card).project
        home = project.modules.get(resolve(module_of(card), imported_module(alias)))  # type: ignore[arg-type]
        binders = home.variables(alias.name).get(home.tree, []) if home else []
    values = [getattr(parent(binder), "value", None) for binder in binders]
    return bool(values) and all(value and _is_built_here(value, depth + 1) for value in values)


@rule("client-factory", ast.Call)
def create(call: ast.Call) -> Iterator[Fix]:
    if callee(call) != "ClientFactory.create":
        return
    given = named_arguments(call, sdk.api()["ClientFactory.create"])
    if (card := given.get("card")) and not _is_built_here(card):
        message = "1.x refuses a card that says 0.2, whose agent 0.3 could call"
        yield fix(card, message, put(card, "reachable($card)", card=card)).ambiguous()
    if given.keys() & {"consumers", "extensions"}:
        is_old = len(call.args) > 2 or keyword(call, "consumers") or keyword(call, "extensions")
        message = "`create` takes neither consumers nor extensions on 1.x; interceptors do their work"
        yield fix(call, message, *_interceptor_edits(call, given)).ambiguous(not is_old)
    elif unpacks(call) and "consumers" in module_of(call).text:
        yield manual(call, "`create` takes only a card and `interceptors` on 1.x: pass them by name").ambiguous()


def _interceptor_edits(call: ast.Call, given: dict[str, ast.expr]) -> Iterator[Edit]:
    yield from (_dropped(call, name, value) for name, value in given.items() if name != "card")
    used = {name: value for name, value in given.items() if not _is_empty(value)}
    own = used.get("interceptors")
    items: list[Piece] = []
    if "extensions" in used:
        items.append(code("RequestedExtensions($uris)", uris=used["extensions"]))
    if own:
        items += own.elts if isinstance(own, ast.List) else [code("*($own or ())", own=own)]
    if "consumers" in used:
        items.append(code("EventConsumers($consumers)", consumers=used["consumers"]))
    if used.keys() & {"extensions", "consumers"}:
        yield Append(call, code("interceptors=[$items]", items=items))
    elif own:
        yield Append(call, code("interceptors=$own", own=own))


@rule("client-factory", ast.Call)
def add_consumer(call: ast.Call) -> Fix | None:
    if not isinstance(call.func, ast.Attribute) or callee(call) != "Client.add_event_consumer":
        return None
    consumer = argument(call, 0, "consumer") or []
    edit = put(call, "$client.add_interceptor(EventConsumers([$consumer]))", client=call.func.value, consumer=consumer)
    return fix(call, "1.x has no consumers; an interceptor calls them", edit)


@rule("client-factory", ast.Call)
def minimal_card(call: ast.Call) -> Fix | None:
    if callee(call) != "minimal_agent_card" or last_name(parent(call)) == "speaking":
        return None
    edits: list[Edit] = []
    if not (transports := argument(call, 1, "transports")):
        edits.append(Append(call, code('transports=["JSONRPC"]')))
    elif not isinstance(transports, ast.List) or not transports.elts:
        edits.append(put(transports, '$given or ["JSONRPC"]', given=transports))
    message = "on 1.x a minimal card has no address unless it is given a binding, and makes the client speak 1.0"
    return fix(call, message, *edits, put(call, 'speaking("0.3", $card)', card=call)).ambiguous()


@rule("client-factory", ast.Call)
def resolve_card(call: ast.Call) -> Fix | None:
    """Only where the program is ready for a card that cannot be read."""
    if callee(call) != "A2ACardResolver.get_agent_card" or not isinstance(card := parent(call), ast.Await):
        return None
    tries = [above for child, above in lineage(card) if isinstance(above, ast.Try) and child in above.body]
    caught = {sdk_name(cls) for block in tries for one in block.handlers if one.type for cls in alternatives(one.type)}
    if last_name(parent(card)) == "checked_card" or not caught & {"A2AClientJSONError", "A2AClientError"}:
        return None
    return fix(call, "1.x reads any JSON object as a card", put(card, "checked_card($card)", card=card)).ambiguous()


@rule("client-factory", ast.Call)
def use_transport(call: ast.Call) -> Fix | None:
    name = sdk_name(call.func)
    if name == "GrpcTransport" or callee(call) == "BaseClient":
        message = f"`{name or 'BaseClient'}` takes and gives other things on 1.x: get a client from `ClientFactory`"
        return manual(call, message).ambiguous()
    if callee(call) == "ClientFactory.register":
        message = "on 1.x a producer takes `(card, url, config)`, and its transport has the methods of 1.x"
        return manual(call, message).ambiguous()
    if name not in _BINDINGS:
        return None
    edits: list[Edit] = [put(call.func, "AgentConnection")]
    if binding := _BINDINGS[name]:
        edits.append(Append(call, code(f'binding="{binding}"')))
    return fix(call, f"on 1.x `{name}` needs a card, sends no version and runs no interceptors", *edits).ambiguous()


@rule("client-speaks-03", ast.Call)
def speak_1_0(call: ast.Call) -> Fix | None:
    name = last_name(call)
    if name not in ("reachable", "speaking", "JsonRpcClient", "AgentConnection") or not is_helper_use(call.func):
        return None
    if name == "reachable":
        return bridge(call, "this lets the client call agents whose cards say 0.2", put(call, call.args[0]))
    message = "with no card to say otherwise, this client speaks 0.3"
    if name == "speaking":
        return bridge(call, message, put(call.args[0], '"1.0"')) if string(call.args[0]) == "0.3" else None
    card, version = argument(call, 1, "agent_card"), keyword(call, "protocol_version")
    if (card and not is_constant(card, None)) or version:
        return None
    return bridge(call, message, Append(call, code('protocol_version="1.0"')))
