"""Making a client: factories, the cards that they are given, and transports used directly."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.calls import named_arguments
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import Module, module_of
from a2a_migrate.analysis.relevance import imported_module
from a2a_migrate.analysis.syntax import (
    alternatives,
    argument,
    in_annotation,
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
from a2a_migrate.codemods.edits import Append, Capture, Edit, Fix, Remove, bridge, code, fix, manual, put
from a2a_migrate.codemods.registry import SdkCall, rule
from a2a_migrate.codemods.rules.client.doubles import connecting_is_faked, faked_methods
from a2a_migrate.codemods.usage import helper_called

CONNECTIONS = {
    "JsonRpcTransport": "AgentConnection",
    "RestTransport": "AgentConnection",
    "GrpcTransport": "GrpcConnection",
}


def _is_empty(value: ast.expr) -> bool:
    return is_constant(value, None) or (isinstance(value, ast.List) and not value.elts)


def _dropped(call: ast.Call, name: str, value: ast.expr) -> Remove:
    return Remove(keyword(call, name) or value)


@rule("client-factory", SdkCall)
def make_factory(call: ast.Call) -> Fix | None:
    if sdk_name(call.func) != "ClientFactory":
        return None
    consumers, message = argument(call, 1, "consumers"), "1.x has no consumers; an interceptor calls them"
    if (consumers and not _is_empty(consumers)) or factory_is_replaced(module_of(call)):
        return fix(call, message, put(call.func, "ConsumingFactory"))
    return fix(call, message, _dropped(call, "consumers", consumers)) if consumers else None


def factory_is_replaced(module: Module) -> bool:
    """Whether the module's factories all become a `ConsumingFactory`, so that one patch reaches them."""
    calls = (call for call in module.nodes(ast.Call) if sdk_name(call.func) == "ClientFactory")
    return connecting_is_faked(module.tree) and any(argument(call, 1, "consumers") for call in calls)


@rule("client-factory", ast.Attribute, attributes=lambda: ("connect",))
def connect(node: ast.Attribute) -> Fix | None:
    if sdk_name(node.value) != "ClientFactory" and "ClientFactory" not in sdk_names(type_of(node.value)):
        return None
    if not isinstance(node.ctx, ast.Load):
        return manual(node, "1.x has no `ClientFactory.connect`: replace `connect_client` in the module that calls it")
    edit = put(node, "connect_client")
    if connecting_is_faked(node):
        edit = put(node, 'getattr($factory, "connect", connect_client)', factory=node.value)
    return fix(node, "1.x has no `ClientFactory.connect`", edit)


def _is_built_here(card: ast.expr, depth: int = 0) -> bool:
    """Whether the card comes from a constructor, whose own rewrite gives it a version that 1.x accepts."""
    if isinstance(card, ast.Call):
        cls = card.func.value if isinstance(card.func, ast.Attribute) and not sdk_name(card.func) else card.func
        return sdk_name(cls) in ("AgentCard", "minimal_agent_card") or helper_called(card) == "reachable"
    if not isinstance(card, ast.Name) or depth > 3:
        return False
    binders = module_of(card).bindings(card.id, card)
    if len(binders) == 1 and isinstance(alias := binders[0], ast.alias):
        path = resolve(module_of(card), imported_module(alias))
        home = module_of(card).project.modules.get(path) if path else None
        binders = home.variables(alias.name).get(home.tree, []) if home else []
    values = [getattr(parent(binder), "value", None) for binder in binders]
    return bool(values) and all(value and _is_built_here(value, depth + 1) for value in values)


@rule("client-factory", SdkCall)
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
    if used.keys() & {"extensions", "consumers"}:
        forms = {
            "extensions": "RequestedExtensions($extensions)",
            "interceptors": "$interceptors" if isinstance(own, ast.List) else "*($interceptors or ())",
            "consumers": "EventConsumers($consumers)",
        }
        holes: dict[str, Capture] = {name: used[name] for name in forms if name in used}
        holes |= {"interceptors": own.elts} if isinstance(own, ast.List) else {}
        yield Append(call, code(f"interceptors=[{', '.join(forms[name] for name in holes)}]", **holes))
    elif own:
        yield Append(call, code("interceptors=$own", own=own))


@rule("client-factory", SdkCall)
def add_consumer(call: ast.Call) -> Fix | None:
    if not isinstance(call.func, ast.Attribute) or callee(call) != "Client.add_event_consumer":
        return None
    if call.func.attr in faked_methods(call):
        return None
    consumer = [*call.args, *(named.value for named in call.keywords)]
    edit = put(call, "$client.add_interceptor(EventConsumers([$consumer]))", client=call.func.value, consumer=consumer)
    return fix(call, "1.x has no consumers; an interceptor calls them", edit)


@rule("client-factory", SdkCall)
def minimal_card(call: ast.Call) -> Fix | None:
    if callee(call) != "minimal_agent_card" or helper_called(parent(call)):
        return None
    edits: list[Edit] = []
    if not (transports := argument(call, 1, "transports")):
        edits.append(Append(call, code('transports=["JSONRPC"]')))
    elif not isinstance(transports, ast.List) or not transports.elts:
        edits.append(put(transports, '$given or ["JSONRPC"]', given=transports))
    message = "on 1.x a minimal card has no address unless it is given a binding, and makes the client speak 1.0"
    return fix(call, message, *edits, put(call, 'speaking("0.3", $card)', card=call)).ambiguous()


@rule("client-factory", SdkCall)
def resolve_card(call: ast.Call) -> Fix | None:
    """Only where the program is ready for a card that cannot be read."""
    if callee(call) != "A2ACardResolver.get_agent_card" or not isinstance(card := parent(call), ast.Await):
        return None
    tries = [above for child, above in lineage(card) if isinstance(above, ast.Try) and child in above.body]
    caught = {sdk_name(cls) for block in tries for one in block.handlers if one.type for cls in alternatives(one.type)}
    if helper_called(parent(card)) or not caught & {"A2AClientJSONError", "A2AClientError"}:
        return None
    return fix(call, "1.x reads any JSON object as a card", put(card, "checked_card($card)", card=card)).ambiguous()


@rule("client-factory", SdkCall)
def use_transport(call: ast.Call) -> Fix | None:
    name = sdk_name(call.func)
    if callee(call) == "ClientFactory.register":
        message = "on 1.x a producer takes `(card, url, config)`, and its transport has the methods of 1.x"
        return manual(call, message).ambiguous()
    if name not in CONNECTIONS:
        return None
    edits: list[Edit] = [put(call.func, CONNECTIONS[name])]
    if name == "RestTransport":
        edits.append(Append(call, code('binding="HTTP+JSON"')))
    return fix(call, f"on 1.x `{name}` speaks only 1.0, and takes and gives other things", *edits).ambiguous()


@rule("client-factory", ast.Module)
def annotate_transport(tree: ast.Module) -> Iterator[Fix]:
    for name, new in CONNECTIONS.items():
        for node in module_of(tree).names.get(name, ()):
            if in_annotation(node) and sdk_name(node) == name:
                yield fix(node, f"`{new}` takes the place of `{name}`", put(node, new)).ambiguous()


@rule("client-factory", SdkCall)
def use_grpc_stub(call: ast.Call) -> Fix | None:
    """`A2AGrpcClient` took a stub of the 0.3 service, which is made from the channel that 1.x needs."""
    if sdk_name(call.func) != "A2AGrpcClient" or not (stub := argument(call, 0, "grpc_stub")):
        return None
    made: ast.AST | None = stub
    if isinstance(stub, ast.Name) and len(module_of(stub).reads(stub.id, stub)) == 1:
        binders = module_of(stub).bindings(stub.id, stub)
        made = getattr(parent(binders[0]), "value", None) if len(binders) == 1 else None
    if not isinstance(made, ast.Call) or last_name(made) != "A2AServiceStub" or len(made.args) != 1:
        return None
    edits = [put(call.func, "GrpcConnection"), put(made, made.args[0])]
    if named := keyword(call, "grpc_stub"):
        edits.append(put(named, "channel=$stub", stub=stub))
    return fix(call, "1.x has no `A2AGrpcClient`, and makes its own stub from the channel", *edits)


@rule("client-speaks-03", calls=["reachable", "speaking", "JsonRpcClient", *CONNECTIONS.values()])
def speak_1_0(call: ast.Call) -> Fix | None:
    if not (name := helper_called(call)) or unpacks(call):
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
