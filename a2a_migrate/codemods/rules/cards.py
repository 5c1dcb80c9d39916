"""Building a card: its address, transports and version are now a list of interfaces.

A card keeps saying 0.3 here, as it may describe a remote agent. The server adds 1.0 to the card that it serves.
"""

import ast

from a2a_migrate.analysis.models import Model
from a2a_migrate.analysis.syntax import is_constant, keyword, string, unpacks
from a2a_migrate.codemods.access import built_model, may_be_none
from a2a_migrate.codemods.edits import Append, Code, Edit, Value, code, put

_OLD_VERSION = code('"0.3.0"')


def card_edits(call: ast.Call, model: Model, edits: list[Edit]) -> list[Edit]:
    """`edits`, which drop the fields that 1.x lacks, amended to put their values where they now belong."""
    given = {
        field.name: named
        for named in call.keywords
        if (field := model.field(named.arg or "")) and not is_constant(named.value, None)
    }
    if model.name == "AgentInterface" and "transport" in given and not keyword(call, "protocol_version"):
        return [*edits, Append(call, code("protocol_version=$version", version=_OLD_VERSION))]
    if model.name != "AgentCard":
        return edits
    values = {name: named.value for name, named in given.items()}
    if "url" in given and not keyword(call, "supported_interfaces"):
        edits = [edit for edit in edits if edit.node is not given["url"]]
        edits.append(put(given["url"], "supported_interfaces=$interfaces", interfaces=_interfaces(values)))
    if (flag := values.get("supports_authenticated_extended_card")) and (capabilities := values.get("capabilities")):
        extended = code("extended_agent_card=$flag", flag=flag)
        if isinstance(capabilities, ast.Call) and built_model(capabilities) and not unpacks(capabilities):
            edits.append(Append(capabilities, extended))
        else:
            edits.append(put(capabilities, "with_fields($all, $extended)", all=capabilities, extended=extended))
    return edits


def _interfaces(values: dict[str, ast.expr]) -> Code:
    binding: Value = code('"JSONRPC"')
    if transport := values.get("preferred_transport"):
        is_open = not isinstance(transport, ast.Attribute) and may_be_none(transport)
        binding = code('$transport or "JSONRPC"', transport=transport) if is_open else transport
    template = "AgentInterface(url=$url, protocol_binding=$binding, protocol_version=$version)"
    main = code(template, url=values["url"], binding=binding, version=_version(values.get("protocol_version")))
    match others := values.get("additional_interfaces"):
        case None:
            return code("[$main]", main=main)
        case ast.List(elts=listed) if all(map(built_model, listed)):
            return code("[$all]", all=[main, *listed])
    rest = "[from_v03(AgentInterface, item) for item in $others or ()]"
    return code("[$main, *$rest]", main=main, rest=code(rest, others=others))


def _version(stated: ast.expr | None) -> Value:
    if stated is None or isinstance(stated, ast.Constant):
        return stated if stated and (string(stated) or "").startswith("0.3") else _OLD_VERSION
    return code("interface_version($stated)", stated=stated)
