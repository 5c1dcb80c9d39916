"""The agent card, on both well-known paths, for both generations of clients."""

import logging
from dataclasses import replace
from typing import Any

from a2a_migrate import schema
from a2a_migrate.shim.dialect import Dialect, member, parse
from a2a_migrate.shim.headers import V03, V1, for_body, header, replaced
from a2a_migrate.shim.steps import Exchange, Head, Request, discard_body, read_body, relay
from a2a_migrate.wire import jsontext
from a2a_migrate.wire.api import to_v1
from a2a_migrate.wire.faults import Json, TranslationError, as_array, as_object, as_string, without

log = logging.getLogger(__package__)

PATHS = ("/.well-known/agent-card.json", "/.well-known/agent.json")
_INTERFACES = "supportedInterfaces"
_SHIMMED_BINDINGS = ("JSONRPC", "HTTP+JSON")


def serve(request: Request, declared: str | None, speaks: str, max_body: int) -> Exchange:
    # The card is rewritten whole, so it must arrive whole and readable.
    request = replace(request, headers=replaced(request.headers, {b"accept-encoding": b"identity", b"range": None}))
    head: Head = yield request
    if head.status == 404:
        yield from discard_body()
        asked, other = PATHS if request.path.endswith(PATHS[0]) else reversed(PATHS)
        head = yield replace(request, path=request.path.removesuffix(asked) + other)
    headers = [*head.headers, (b"vary", b"A2A-Version")]
    if head.status != 200 or declared == speaks == V1:
        yield from relay(Head(head.status, headers))
        return
    body = yield from read_body(max_body)
    try:
        if len(body) > max_body:
            raise TranslationError(f"is larger than the limit of {max_body} bytes")
        card = jsontext.dumps(_translated(as_object(parse(body), None), declared, speaks))
    except TranslationError as error:
        # The agent's own clients may well read it, and they must not lose it to the shim.
        log.warning("The agent card cannot be translated, so it is served as it is: %s", error)
        yield from relay(head, body)
        return
    etag = header(headers, b"etag")
    weak_etag = b"W/" + etag.removeprefix(b"W/") if etag else None
    yield Head(200, for_body(headers, speaks, card, {b"etag": weak_etag}))
    yield card


def with_both_versions(card: Json, speaks: str) -> Json:
    """A 1.0 card whose interfaces name every version that is served on them, 1.0 first."""
    interfaces = [_interface(item) for item in as_array(member(card, _INTERFACES), None)]
    if speaks == V03:
        # The translator says 1.0 of every interface of a 0.3 card, which only the shim's own bindings make true.
        interfaces = [item | {"protocolVersion": V03} for item in interfaces]
    twins = [twin for item in interfaces if (twin := _twin(item, speaks))]
    listed = [*twins, *interfaces] if speaks == V03 else [*interfaces, *twins]
    unique = [item for index, item in enumerate(listed) if item not in listed[:index]]
    if not any(item["protocolVersion"].startswith("0.") for item in unique):
        raise TranslationError("has no interface that a 0.3 client could use", f"$.{_INTERFACES}")
    return without(card, "supported_interfaces") | {_INTERFACES: unique}


def _interface(item: Any) -> Json:
    stated = {name: member(as_object(item, None), name) for name in schema.objects()["AgentInterface"].fields}
    fields = {name: as_string(value, None) for name, value in stated.items() if value}
    return fields | {"protocolVersion": fields.get("protocolVersion", V1)}


def _twin(interface: Json, speaks: str) -> Json | None:
    binding, tenant = interface.get("protocolBinding"), interface.get("tenant")
    if binding not in _SHIMMED_BINDINGS or interface["protocolVersion"].startswith("0.") != (speaks == V03):
        return None
    twin = without(interface, "tenant") | {"protocolVersion": V1 if speaks == V03 else V03}
    if not tenant:
        return twin
    # 0.3 cannot name a tenant, except where it is part of the address.
    return twin | {"url": f"{twin.get('url', '').rstrip('/')}/{tenant}"} if binding == "HTTP+JSON" else None


def _translated(own: Json, declared: str | None, speaks: str) -> Json:
    """1.0 alone for a client that asks for it. Otherwise the agent's card, with the other version's fields added."""
    card = with_both_versions(Dialect(speaks).read(own, "card"), speaks)
    if declared == V1:
        return card
    other = to_v1(card, type="card", hybrid=True, unmapped="drop", restore=False)
    merged: Json = _merged(own, other)
    # A signature covers the fields of its own version, so it holds as long as those stay as they are.
    if not (own.get("signatures") and member(own, _INTERFACES)):
        merged = without(merged, "supported_interfaces") | {_INTERFACES: card[_INTERFACES]}
    return merged


def _merged(own: Any, other: Any) -> Any:
    if isinstance(own, dict) and isinstance(other, dict):
        return own | other | {key: _merged(own[key], other[key]) for key in own if key in other}
    if isinstance(own, list) and isinstance(other, list) and len(own) == len(other):
        return list(map(_merged, own, other))
    return other if own is None else own
