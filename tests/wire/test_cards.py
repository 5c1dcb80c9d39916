import pytest
from a2a.client.card_resolver import parse_agent_card

from a2a_migrate import TranslationError, detect, to_v03, to_v1
from tests.wire.oracles import faults_in_old_sdk
from tests.wire.samples import INTERFACE, NEW_CARD, OLD_CARD, URL

PASSWORD, CODE = {"tokenUrl": URL, "scopes": {}}, {"authorizationUrl": URL, "tokenUrl": URL, "scopes": {}}
TWO_FLOWS = OLD_CARD | {
    "securitySchemes": {"sso": {"type": "oauth2", "flows": {"password": PASSWORD, "authorizationCode": CODE}}},
    "security": [{"sso": ["book"], "key": []}],
}
SIGNED = OLD_CARD | {"signatures": [{"protected": "p", "signature": "s"}]}


def test_each_flow_gets_a_scheme_and_an_alternative():
    card = to_v1(TWO_FLOWS, unmapped="error")
    assert card["securitySchemes"] == {
        "sso": {"oauth2SecurityScheme": {"flows": {"authorizationCode": CODE}}},
        "sso_password": {"oauth2SecurityScheme": {"flows": {"password": PASSWORD}}},
    }
    assert card["securityRequirements"] == [
        {"schemes": {name: {"list": ["book"]}, "key": {}}} for name in card["securitySchemes"]
    ]


def test_split_flows_stay_split_once_the_requirements_change():
    card = to_v1(TWO_FLOWS)
    del card["securityRequirements"][0]
    back = to_v03(card)
    assert back["security"] == [{"sso_password": ["book"], "key": []}]
    assert list(back["securitySchemes"]) == ["sso", "sso_password"]


def test_alternatives_are_bounded():
    schemes = dict.fromkeys(map(str, range(40)), TWO_FLOWS["securitySchemes"]["sso"])
    with pytest.raises(TranslationError, match="over 1000 alternatives"):
        to_v1(OLD_CARD | {"securitySchemes": schemes, "security": [{name: [] for name in schemes}]})


def test_a_signature_is_withheld_and_returns_only_to_the_card_that_was_signed():
    notes = []
    card = to_v1(SIGNED, on_note=notes.append)
    assert "signatures" not in card
    assert any("sign the card again" in note.message for note in notes)
    assert to_v03(card) == SIGNED
    assert to_v03(card | {"name": "Other"}) == OLD_CARD | {"name": "Other"}


def test_an_old_protocol_version_is_dropped_with_a_note():
    notes = []
    assert to_v1(OLD_CARD | {"protocolVersion": "0.2.6"}, on_note=notes.append) == NEW_CARD
    assert [note.path for note in notes if note.action == "dropped"] == ["$.protocolVersion"]


def test_going_down_prefers_the_interfaces_that_speak_v03():
    old = {"url": f"{URL}/old", "protocolBinding": "HTTP+JSON", "protocolVersion": "0.3"}
    card = to_v03(NEW_CARD | {"supportedInterfaces": [INTERFACE, old]}, unmapped="drop")
    assert card == OLD_CARD | {"url": old["url"], "preferredTransport": "HTTP+JSON"}


def test_both_sdks_read_a_hybrid():
    card = to_v1(TWO_FLOWS, hybrid=True)
    assert faults_in_old_sdk([("card", card)]) == ""
    assert [interface.protocol_version for interface in parse_agent_card(dict(card)).supported_interfaces] == [
        "1.0",
        "0.3",
    ]
    assert detect(card)[:3] == ("1.0", "card", "hybrid")
    assert to_v1(card, hybrid=True) == card


def test_a_hybrid_becomes_either_pure_card():
    scheme = {"type": "http", "scheme": "bearer"}
    old = OLD_CARD | {"securitySchemes": {"s": scheme}, "security": [{"s": []}]}
    card = to_v1(old, hybrid=True)
    assert to_v1(card) == to_v1(old) | {"supportedInterfaces": [INTERFACE, INTERFACE | {"protocolVersion": "0.3"}]}
    assert to_v03(card, unmapped="drop") == old
