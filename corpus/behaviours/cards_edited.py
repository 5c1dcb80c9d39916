from a2a.types import (
    AgentCapabilities,
    AgentCard,
    AgentInterface,
    AgentSkill,
    AuthorizationCodeOAuthFlow,
    HTTPAuthSecurityScheme,
    OAuth2SecurityScheme,
    OAuthFlows,
    SecurityScheme,
    TransportProtocol,
)

CAPABILITIES = AgentCapabilities(streaming=True)
FLOW = AuthorizationCodeOAuthFlow(authorization_url="https://a/", token_url="https://t/", scopes={"read": "Read"})


def build(url, transport=None, extra=None, security=None, **overrides):
    return AgentCard(
        name="A", description="B", version="1", url=url, preferred_transport=transport or "JSONRPC",
        additional_interfaces=extra, protocol_version="0.3.0", capabilities=CAPABILITIES,
        supports_authenticated_extended_card=True, default_input_modes=["text"], default_output_modes=["text"],
        skills=[{"id": "s", "name": "S", "description": "", "tags": ["t"]}], security=security,
        security_schemes={
            "jwt": HTTPAuthSecurityScheme(type="http", scheme="bearer"),
            "sso": SecurityScheme(OAuth2SecurityScheme(flows=OAuthFlows(authorization_code=FLOW))),
        },
    )


def describe(card):
    print(card.url, card.preferred_transport == TransportProtocol.jsonrpc, card.supports_authenticated_extended_card)
    print([(i.url, str(i.transport)) for i in card.additional_interfaces or []], card.security, card.icon_url)
    print(card.provider.organization if card.provider else "nobody", card.capabilities.push_notifications)
    print(hasattr(card, "url"), getattr(card, "url", "?"), getattr(card, "documentation_url", "?"))


card = build("https://a.example.com/")
describe(card)
card.url = "https://b.example.com/"
card.url += "rpc"
card.security = [{"jwt": []}, {}]
card.additional_interfaces = [AgentInterface(url="https://b.example.com/rest", transport="HTTP+JSON")]
card.supports_authenticated_extended_card = False
card.skills = card.skills + [AgentSkill(id="n", name="N", description="", tags=[])]
card.icon_url = "https://b.example.com/icon.png"
describe(card)
describe(card.model_copy(update={"url": "https://c.example.com/", "name": "C"}))
describe(build("g.example.com:1", "GRPC", [AgentInterface(url="https://g/", transport="JSONRPC")], [{"sso": ["read"]}]))
for name, scheme in sorted(card.security_schemes.items()):
    print(name, scheme.root.type, getattr(scheme.root, "scheme", None))
flows = card.security_schemes["sso"].root.flows
print(flows.authorization_code.scopes, flows.implicit is None, [skill.id for skill in card.skills], CAPABILITIES.extensions)
