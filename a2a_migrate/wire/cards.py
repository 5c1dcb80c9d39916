"""Agent cards: one address and its alternatives in 0.3, a list of versioned interfaces in 1.0."""

from typing import Any

from a2a_migrate import schema
from a2a_migrate.wire import security
from a2a_migrate.wire.faults import Json, Place, as_array, as_object, as_string, fault, inside, renamed, without
from a2a_migrate.wire.run import Run, Walk, Weight
from a2a_migrate.wire.scalars import boolean
from a2a_migrate.wire.spellings import find_key

_CARD, _INTERFACES, _OLD_FLAG = "AgentCard", "supportedInterfaces", "supportsAuthenticatedExtendedCard"
_DEFAULT_BINDING, _OLD_VERSION = "JSONRPC", "0.3.0"
_SIGN_AGAIN = "a signature does not survive translation; sign the card again"


def _binding(name: str) -> str:
    return schema.bindings().get(name.lower(), name)


def _is_old(interface: Json) -> bool:
    return str(interface.get("protocolVersion", "")).startswith("0.")


def _address(interface: Json) -> tuple[Any, Any]:
    return interface.get("url", ""), interface.get("protocolBinding", "")


def has_stray_extensions(card: Json) -> bool:
    """Guides list extensions at the top of the card."""
    stray, capabilities = card.get("extensions"), card.get("capabilities")
    listed = isinstance(stray, list) and all(isinstance(item, dict) and "uri" in item for item in stray)
    return listed and bool(stray) and isinstance(capabilities, dict) and not capabilities.get("extensions")


def interface_up(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    result = walk(source, at, run)
    if "protocolBinding" in result:
        result["protocolBinding"] = _binding(result["protocolBinding"])
    return result


def card_up(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    if has_stray_extensions(source):
        capabilities = source["capabilities"] | {"extensions": source["extensions"]}
        source = without(source, "extensions") | {"capabilities": capabilities}
    card = security.requirements_up(source, at, run, walk)
    was_v03 = not card.get(_INTERFACES)
    card = _interfaces_up(card, source, at, run)
    if _OLD_FLAG in card:
        card.setdefault("capabilities", {}).setdefault("extendedAgentCard", card.pop(_OLD_FLAG))
    security.split_flows(card, source, at, run)
    if card.pop("signatures", None):
        # The way back gives a pure 0.3 card, so only the signatures of one can hold again.
        run.lose(inside(at, "signatures"), source["signatures"], _SIGN_AGAIN, depends_on=[at] if was_v03 else None)
    return card


def _interfaces_up(card: Json, source: Json, at: Place, run: Run) -> Json:
    stated, additional = card.get(_INTERFACES, []), card.get("additionalInterfaces", [])
    if not (stated or "url" in card):
        raise fault(inside(at, "url"), "is missing, and so is `supportedInterfaces`")
    binding = _binding(card.get("preferredTransport") or _DEFAULT_BINDING)
    main = [{"url": card["url"], "protocolBinding": binding}] if "url" in card else []
    # The 0.3 half of a hybrid describes interfaces that speak 0.3.
    version = {"protocolVersion": "0.3" if stated else "1.0"}
    interfaces = [item if item.get("protocolVersion") else item | {"protocolVersion": "1.0"} for item in stated]
    listed = set(map(_address, stated))
    for interface in [*main, *additional]:
        if _address(interface) not in listed:
            listed.add(_address(interface))
            interfaces.append(interface | version)
    if not stated:
        run.note(inside(at, "url"), "the card now says that the agent speaks 1.0 here, so it must")
        if len(interfaces) <= len(additional):
            original = source[str(find_key(source, _CARD, "additionalInterfaces"))]
            why = "a repeated interface is listed once"
            run.lose(inside(at, "additionalInterfaces"), original, why, Weight.SHAPE, [inside(at, "url")])
        if card.get("protocolVersion", _OLD_VERSION) != _OLD_VERSION:
            run.note(inside(at, "protocolVersion"), "1.0 has no place for the card's old protocol version", "dropped")
    rest = without(card, "preferredTransport", "protocolVersion", "additionalInterfaces")
    return renamed(rest, "url", _INTERFACES, interfaces)


def card_down(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    if has_stray_extensions(source):
        raise fault(inside(at, "extensions"), "belongs in `capabilities`")
    capabilities, flag = source.get("capabilities"), {}
    if isinstance(capabilities, dict) and (key := find_key(capabilities, "AgentCapabilities", "extendedAgentCard")):
        flag = {_OLD_FLAG: boolean(capabilities[key], inside(at, "capabilities", key), run)}
        source = source | {"capabilities": without(capabilities, key)}
    walked, card = security.requirements_down(source, at, run, walk), {}
    if not walked.get(_INTERFACES):
        raise fault(inside(at, _INTERFACES), "is missing or empty, and a 0.3 card needs a `url`")
    for key, value in walked.items():
        card.update(_interfaces_down(value, inside(at, _INTERFACES), run) if key == _INTERFACES else {key: value})
    if card.pop("signatures", None):
        run.lose(inside(at, "signatures"), source["signatures"], _SIGN_AGAIN, depends_on=[at])
    return card | flag


def _interfaces_down(listed: Any, at: Place, run: Run) -> Json:
    """A 0.3 card names the interfaces that speak 0.3 or, if none does, all of them."""
    interfaces = [_read_interface(item, inside(at, index), run) for index, item in enumerate(as_array(listed, at))]
    chosen = [item for item in interfaces if _is_old(item)]
    if not chosen:
        run.note(at, "the card now says that the agent speaks 0.3 here, so it must")
    addresses = list(dict.fromkeys(map(_address, chosen or interfaces)))
    derived = [{"url": url, "protocolBinding": binding, "protocolVersion": "1.0"} for url, binding in addresses]
    if derived != interfaces:
        weight = Weight.VALUE if any("tenant" in item for item in interfaces) else Weight.SHAPE
        run.lose(at, listed, "0.3 has no version or tenant for each interface", weight)
    (url, binding), *others = addresses
    additional = [{"url": url, "transport": binding} for url, binding in others]
    main = {"url": url, "preferredTransport": binding, "protocolVersion": _OLD_VERSION}
    return main | ({"additionalInterfaces": additional} if additional else {})


def _read_interface(interface: Any, at: Place, run: Run) -> Json:
    fields = {
        key: field
        for field in schema.objects()["AgentInterface"].fields.values()
        for key in (field.json_name, field.name)
    }
    result = {}
    for key, value in as_object(interface, at).items():
        if key == "transport":
            raise fault(inside(at, key), "is not a 1.0 field")
        if key not in fields:
            run.lose_unknown(at, key, value)
        elif value is not None and as_string(value, inside(at, key)):
            result[fields[key].json_name] = value
    return result | {"protocolBinding": _binding(result.get("protocolBinding", _DEFAULT_BINDING))}


def is_hybrid(card: Json) -> bool:
    return all(find_key(card, _CARD, key) for key in ("url", _INTERFACES))


def hybrid(card: Json, run: Run) -> Json:
    """Add to a 1.0 card what 0.3 clients read. Unless some interface says 0.3 already, each gets a twin that does."""
    interfaces = card[_INTERFACES]
    if not any(map(_is_old, interfaces)):
        card = card | {_INTERFACES: [*interfaces, *(item | {"protocolVersion": "0.3"} for item in interfaces)]}
    old = run.way_back().convert(_CARD, card, None)
    merged = card | old
    merged["capabilities"] = old["capabilities"] | card.get("capabilities", {})
    merged["skills"] = [new | skill for new, skill in zip(card.get("skills", ()), old["skills"], strict=True)]
    if "securitySchemes" in card:
        merged["securitySchemes"] = {
            name: new | old["securitySchemes"][name] for name, new in card["securitySchemes"].items()
        }
    return merged
