"""Code that was moved to 1.0 by hand, but not all the way; and what needs a decision in any version."""

import ast
import re
from collections.abc import Iterator

from a2a_migrate import schema
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import Module, module_of
from a2a_migrate.analysis.relevance import imported_module
from a2a_migrate.analysis.syntax import (
    argument,
    compared_with,
    is_constant,
    is_negative,
    keyword,
    last_name,
    string,
    unpacks,
)
from a2a_migrate.analysis.types import is_mixed, sdk_names
from a2a_migrate.analysis.variables import resolve
from a2a_migrate.codemods.access import calls_library, sdk_name
from a2a_migrate.codemods.edits import Append, Fix, bridge, code, fix, manual, negated, put
from a2a_migrate.codemods.idioms import has_field
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.wire.calls import envelopes, sends_of, strings_with
from a2a_migrate.codemods.rules.wire.http import body_of, headers_of, sending_call, version_edits
from a2a_migrate.codemods.rules.wire.origins import items_of, origins
from a2a_migrate.codemods.rules.wire.trail import AS_TEXT, Held, Steps, Trail
from a2a_migrate.codemods.rules.wire.vocabulary import (
    REQUEST,
    VERSION_HEADER,
    fact,
    is_about_a2a,
    is_distinctive,
    kind_keys,
    route_in,
    text_of,
)

_PAGING = "no version of A2A has `{}`; 1.0 lists tasks with `ListTasks`, `pageSize` and `pageToken`"
_SIGNERS = ("create_agent_card_signer", "create_signature_verifier")
_SIGNATURES = "a signature covers the JSON of a card, so one made for 0.3 fails on 1.x: sign and verify the 1.0 form"


def _contents() -> list[str]:
    return [key for keys in kind_keys("Part").values() for key in keys]


@rule("half-migrated", ast.Attribute, attributes=_contents)
def content_is_none(node: ast.Attribute) -> Fix | None:
    if not (found := compared_with(node)) or not is_constant(found[1], None):
        return None
    known = type_of(node.value)
    if sdk_names(known) != {"Part"} or is_mixed(known):
        return None
    edit = put(found[0], negated(has_field(node.value, node.attr), not is_negative(found[0])))
    return fix(found[0], f"`{node.attr}` of a 1.x part is never None: ask `HasField`", edit).only_on_1x()


@rule("half-migrated", calls=["AgentInterface"])
def vague_interface(call: ast.Call) -> Fix | None:
    if not sdk_name(call.func) or unpacks(call):
        return None
    if not keyword(call, "url") or keyword(call, "transport"):
        return None
    if not keyword(call, "protocol_binding"):
        return manual(call, 'no client can use an interface without `protocol_binding`, such as "JSONRPC"').only_on_1x()
    if not keyword(call, "protocol_version"):
        version = code('protocol_version="1.0"')
        return bridge(call, f"this interface leaves clients to guess: add `{version.template}`", Append(call, version))
    return None


def _new_sends(module: Module) -> Iterator[ast.Call]:
    """The HTTP calls that carry a 1.0 request."""
    found: list[ast.Call] = []

    def sent(node: ast.expr, held: Held) -> Steps | None:
        if (call := sending_call(node)) and body_of(call) is node and held.inside in ((), (AS_TEXT,)):
            found.append(call)
        return None

    for request, method in envelopes(module) if is_about_a2a(module) or "ROLE_USER" in module.text else ():
        if all(string(node) in schema.methods() for node, _ in origins(method)):
            Trail().follow(request, Held(REQUEST), sent)
    for url in strings_with(module, "/message:") if "/v1" not in module.text else ():
        if (route := route_in(text_of(url), old=False)) and is_distinctive(route):
            found += (call for call, _ in sends_of(url))
    return iter(dict.fromkeys(found))


def _may_state_version(call: ast.Call) -> bool:
    """Whether the header is named in this file, in one that it imports, or in a `conftest.py` above it."""
    module = module_of(call)
    near = {module.path, *(folder / "conftest.py" for folder in module.path.parents)}
    near |= set(filter(None, (resolve(module, imported_module(alias)) for alias in module.nodes(ast.alias))))
    texts = (module.project.sources.get(path, b"").lower() for path in near)
    headers = headers_of(call)
    is_open = headers is not None and not all(isinstance(node, ast.Dict) for node, _ in origins(headers))
    return (
        is_open
        or unpacks(call)
        or any(VERSION_HEADER.lower().encode() in text or b"version_header" in text for text in texts)
    )


@rule("version-header", ast.Module)
def missing_version(tree: ast.Module) -> Iterator[Fix]:
    message = f"a 1.0 call without the header `{VERSION_HEADER}: 1.0` is taken for 0.3, and refused"
    for call in _new_sends(module_of(tree)):
        if not _may_state_version(call) and (edits := version_edits(call)):
            yield fix(call, message, *edits).in_any_era()


@rule("task-paging", ast.Module)
def invented_paging(tree: ast.Module) -> Iterator[Fix]:
    module = module_of(tree)
    if not is_about_a2a(module):
        return
    listings = [items_of(node).get("params") for node, method in envelopes(module) if string(method) == "tasks/list"]
    for url in strings_with(module, "/tasks"):
        if text_of(url).endswith("/tasks") and "perPage" in module.text:
            listings += (argument(call, None, "params") for call, _ in sends_of(url))
    for params in filter(None, listings):
        given = (key for node, _ in origins(params) for key in items_of(node) if key in ("page", "perPage"))
        if name := next(given, None):
            yield manual(params, _PAGING.format(name)).in_any_era()


@rule("task-paging", calls=["ListTasksRequest"])
def invented_argument(call: ast.Call) -> Iterator[Fix]:
    if module_of(call).path in module_of(call).project.near_sdk:
        for named in call.keywords:
            if named.arg in {schema.snake_case(name) for name in fact("invented_paging")}:
                yield manual(named, _PAGING.format(named.arg)).in_any_era()


@rule("signed-card", calls=_SIGNERS)
def signing(call: ast.Call) -> Fix | None:
    is_signing = calls_library(call, *(f"a2a.utils.signing.{name}" for name in _SIGNERS))
    return manual(call, _SIGNATURES).ambiguous() if is_signing else None


@rule("signed-card", ast.Module)
def signing_by_hand(tree: ast.Module) -> Iterator[Fix]:
    module = module_of(tree)
    if "signatures" in module.text and is_about_a2a(module) and re.search(r"\b(jwt|jws|jose|jwcrypto)\b", module.text):
        uses: list[ast.Attribute | ast.Subscript] = [*module.attributes.get("signatures", ())]
        uses += (node for node in module.nodes(ast.Subscript) if string(node.slice) == "signatures")
        yield from (manual(use, _SIGNATURES).ambiguous() for use in uses if "card" in (last_name(use.value) or ""))


@rule("deprecated-flow", calls=["OAuthFlows"])
def deprecated_flow(call: ast.Call) -> Iterator[Fix]:
    if sdk_name(call.func):
        for named in call.keywords:
            if named.arg in fact("deprecated_flows") and not is_constant(named.value, None):
                advice = "offer `authorization_code` with PKCE, or `device_code`"
                yield bridge(named, f"1.0 deprecates the `{named.arg}` flow; {advice}")
