"""The card on the well-known paths."""

import subprocess

import pytest
from a2a.client.card_resolver import parse_agent_card
from a2a.types import AgentCard
from a2a.utils.signing import create_agent_card_signer, create_signature_verifier
from google.protobuf.json_format import MessageToDict, ParseDict

from tests.sdks import old_python
from tests.shim.fakes import NEW, Reply, reply

CURRENT, EARLIER = "/a/.well-known/agent-card.json", "/a/.well-known/agent.json"
COMMON = {"name": "n", "description": "d", "version": "1", "capabilities": {"streaming": True}}
OLD_CARD = COMMON | {
    "url": "agent.test:50051",
    "preferredTransport": "GRPC",
    "additionalInterfaces": [{"url": "http://agent.test/", "transport": "JSONRPC"}],
    "defaultInputModes": [],
    "defaultOutputModes": [],
    "skills": [{"id": "s", "name": "s", "description": "d", "tags": [], "security": [{"key": []}]}],
    "securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "X-Key"}},
    "security": [{"key": []}],
}
NEW_CARD = COMMON | {
    "supportedInterfaces": [
        {"url": "agent.test:50051", "protocolBinding": "GRPC", "protocolVersion": "1.0"},
        {"url": "http://agent.test/", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"},
    ],
    "securitySchemes": {"key": {"apiKeySecurityScheme": {"location": "header", "name": "X-Key"}}},
    "securityRequirements": [{"schemes": {"key": {}}}],
}
SECRET = "a secret that is long enough for HS256"


def versions(card):
    return {(interface.protocol_binding, interface.protocol_version) for interface in card.supported_interfaces}


@pytest.mark.parametrize(("speaks", "own"), [("0.3", OLD_CARD), ("1.0", NEW_CARD)])
def test_grpc_keeps_its_own_version_and_security_is_in_both_forms(shimmed, speaks, own):
    served = shimmed(speaks, reply(own)).get(CURRENT).json()
    old_bindings = [
        served["preferredTransport"],
        *(item["transport"] for item in served.get("additionalInterfaces", ())),
    ]
    assert ("GRPC" in old_bindings, "JSONRPC" in old_bindings) == (speaks == "0.3", True)
    assert (served["security"], served["securitySchemes"]["key"]["in"]) == ([{"key": []}], "header")
    card = parse_agent_card(served)
    assert versions(card) == {("GRPC", speaks), ("JSONRPC", "0.3"), ("JSONRPC", "1.0")}
    assert card.security_schemes["key"].api_key_security_scheme.location == "header"
    assert list(card.security_requirements[0].schemes) == ["key"]


@pytest.mark.parametrize(("speaks", "own"), [("0.3", OLD_CARD), ("1.0", NEW_CARD)])
def test_client_that_asks_for_1_0_gets_a_card_that_parses_strictly(shimmed, speaks, own):
    response = shimmed(speaks, reply(own)).get(CURRENT, headers=NEW)
    assert ("JSONRPC", "1.0") in versions(ParseDict(response.json(), AgentCard()))
    assert response.headers["vary"] == "A2A-Version"


@pytest.mark.parametrize(("asked", "served"), [(CURRENT, EARLIER), (EARLIER, CURRENT)])
def test_both_paths(shimmed, asked, served):
    agent = shimmed("1.0", Reply([b"Not Found"], 404), reply(NEW_CARD, etag='"1"'))
    response = agent.get(asked)
    assert (response.json()["url"], response.headers["etag"]) == ("http://agent.test/", 'W/"1"')
    assert agent.targets == [f"GET {asked}", f"GET {served}"]


def test_tenant_is_offered_to_0_3_only_where_the_address_can_hold_it(shimmed):
    interfaces = [
        {"url": "http://agent.test/", "protocolBinding": binding, "protocolVersion": "1.0", "tenant": "acme"}
        for binding in ("JSONRPC", "HTTP+JSON")
    ]
    served = shimmed("1.0", reply(NEW_CARD | {"supportedInterfaces": interfaces})).get(CURRENT).json()
    assert (served["url"], served["preferredTransport"]) == ("http://agent.test/acme", "HTTP+JSON")
    assert "additionalInterfaces" not in served


@pytest.mark.parametrize(
    "own", [{"name": "no address"}, NEW_CARD | {"supportedInterfaces": NEW_CARD["supportedInterfaces"][:1]}]
)
def test_card_that_cannot_be_translated_is_served_as_it_is(shimmed, own, caplog):
    assert shimmed("1.0", reply(own)).get(CURRENT).json() == own
    assert "cannot be translated" in caplog.text


def test_1_0_signature_still_holds_for_1_0_clients(shimmed):
    sign = create_agent_card_signer(SECRET, {"alg": "HS256", "kid": "k"})
    served = shimmed("1.0", reply(MessageToDict(sign(ParseDict(NEW_CARD, AgentCard()))))).get(CURRENT).json()
    assert served["url"] == "http://agent.test/"
    create_signature_verifier(lambda *_: SECRET, ["HS256"])(parse_agent_card(served))


def test_0_3_card_reads_the_same_to_0_3_clients_so_its_signature_holds(shimmed):
    signed = reply(OLD_CARD | {"signatures": [{"protected": "p", "signature": "s"}]})
    agent = shimmed("0.3", signed)
    code = "import sys, a2a.types\nfor card in sys.argv[1:]: print(a2a.types.AgentCard.model_validate_json(card))"
    command = [old_python(), "-c", code, signed.chunks[0], agent.get(CURRENT).text]
    before, after = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    assert before == after
    assert "signatures" not in agent.get(CURRENT, headers=NEW).json()
