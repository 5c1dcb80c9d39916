"""The fields that agent cards had on 0.3."""

from typing import Any

from a2a.types import AgentCard, AgentInterface, AgentSkill, SecurityRequirement, SecurityScheme, StringList

PREV_AGENT_CARD_WELL_KNOWN_PATH = "/.well-known/agent.json"
EXTENDED_AGENT_CARD_PATH = "/agent/authenticatedExtendedCard"


def interface_version(protocol_version: str | None) -> str:
    """The version for an interface of a 0.3 card: 0.3 ignored this field, but 1.x picks its protocol by it."""
    return protocol_version if protocol_version and protocol_version.startswith("0.3") else "0.3.0"


def v03_interfaces(card: AgentCard) -> list[AgentInterface]:
    """A card's interfaces without the twins that offer 1.0 at the same addresses."""
    old = [interface for interface in card.supported_interfaces if interface.protocol_version.startswith("0.")]
    return old or list(card.supported_interfaces)


def additional_interfaces(card: AgentCard) -> list[AgentInterface]:
    return v03_interfaces(card)[1:]


def v03_protocol_version(card: AgentCard) -> str:
    return v03_interfaces(card)[0].protocol_version


def security_of(owner: AgentCard | AgentSkill) -> list[dict[str, list[str]]]:
    """The security requirements as alternatives, each giving the scopes needed for each scheme."""
    return [{name: list(one.schemes[name].list) for name in sorted(one.schemes)} for one in owner.security_requirements]


def security_requirements(security: list[dict[str, list[str]]] | None) -> list[SecurityRequirement]:
    return [
        SecurityRequirement(schemes={name: StringList(list=scopes) for name, scopes in alternative.items()})
        for alternative in security or ()
    ]


def scheme_of(scheme: Any) -> Any:
    """The particular scheme that a `SecurityScheme` holds."""
    return getattr(scheme, scheme.WhichOneof("scheme") or "") if isinstance(scheme, SecurityScheme) else scheme


def security_scheme(scheme: Any) -> SecurityScheme:
    """A `SecurityScheme` that holds this particular scheme."""
    if isinstance(scheme, SecurityScheme):
        return scheme
    slot = next(field for field in SecurityScheme.DESCRIPTOR.fields if field.message_type is scheme.DESCRIPTOR)
    return SecurityScheme(**{slot.name: scheme})


def scheme_type(scheme: Any) -> str:
    """The `type` that a security scheme had on 0.3."""
    types = {
        "APIKeySecurityScheme": "apiKey",
        "HTTPAuthSecurityScheme": "http",
        "OAuth2SecurityScheme": "oauth2",
        "OpenIdConnectSecurityScheme": "openIdConnect",
        "MutualTlsSecurityScheme": "mutualTLS",
    }
    return types[type(scheme_of(scheme)).__name__]
