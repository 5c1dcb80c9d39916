"""What is wrong with a payload in either version, or needs a decision."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from a2a_migrate import schema
from a2a_migrate.tables import load_table
from a2a_migrate.traces.shapes import Keys, Payload, invented_wrappers, member, payloads

_HALF_MIGRATED = "half-migrated-data"


class Fault(NamedTuple):
    rule: str
    keys: Keys  # From the payload.
    message: str


def faults(payload: Payload) -> Iterator[Fault]:
    value = payload.value
    if payload.type == "card":
        yield from _interface_faults(value)
        yield from _security_faults(value, payload.is_old)
    elif payload.type == "event":
        for invented in invented_wrappers().keys() & value.keys():
            message = f"no version has `{invented}`; 1.0 calls it `{invented_wrappers()[invented]}`"
            yield Fault(_HALF_MIGRATED, (invented,), message)
    elif payload.type == "request" and value.get("method") in schema.methods():
        params = value.get("params")
        for name in load_table("rules/traces")["invented_paging"]:
            if member(params, name) is not None and value["method"].startswith("List"):
                message = f"no version has `{name}`; 1.0 pages with `pageSize` and `pageToken`"
                yield Fault(_HALF_MIGRATED, ("params", name), message)
        for inner in filter(lambda inner: inner.is_old, payloads(member(params, "message"))):
            message = f"`{value['method']}` is a 1.0 method, but its message is in the 0.3 form"
            yield Fault(_HALF_MIGRATED, ("params", "message", *inner.keys), message)


def _interface_faults(card: dict[str, Any]) -> Iterator[Fault]:
    interfaces = member(card, "supportedInterfaces")
    for index, interface in enumerate(interfaces if isinstance(interfaces, list) else ()):
        keys = ("supportedInterfaces", index)
        if str(member(interface, "protocolVersion")).startswith("0."):
            yield Fault("old-interface-file", keys, "this card offers a 0.3 interface")
        for name, example in (("protocolBinding", "JSONRPC"), ("protocolVersion", "1.0")):
            if not member(interface, name):
                yield Fault(_HALF_MIGRATED, keys, f"this interface has no `{name}`; add one, such as `{example}`")
        binding = str(member(interface, "protocolBinding"))
        if (standard := schema.bindings().get(binding.lower(), binding)) != binding:
            message = f"no version has the binding `{binding}`; write `{standard}`"
            yield Fault(_HALF_MIGRATED, (*keys, "protocolBinding"), message)


def _security_faults(card: dict[str, Any], is_old: bool) -> Iterator[Fault]:
    if is_old and card.get("signatures"):
        message = "the signatures of this 0.3 card do not verify on SDK 1.x; convert it and sign it again"
        yield Fault("signed-card-file", ("signatures",), message)
    schemes = member(card, "securitySchemes")
    for name, scheme in schemes.items() if isinstance(schemes, dict) else ():
        wrapper = ("oauth2SecurityScheme",) if member(scheme, "oauth2SecurityScheme") else ()
        flows = member(member(scheme, *wrapper) if wrapper else scheme, "flows")
        for flow in load_table("rules/traces")["deprecated_flows"]:
            if member(flows, flow):
                message = f"1.0 deprecates the `{flow}` flow; offer `authorizationCode` with PKCE, or `deviceCode`"
                yield Fault("deprecated-flow-file", ("securitySchemes", name, *wrapper, "flows", flow), message)
