"""Finds the requests that a file builds by hand: JSON-RPC envelopes, REST paths and fetches of a card."""

import ast
from collections.abc import Iterator
from functools import partial

from a2a_migrate import schema
from a2a_migrate.analysis.module import Module, module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.syntax import argument, call_of, last_name, parent, receiving_call, string
from a2a_migrate.codemods.edits import Append, code, literal, put
from a2a_migrate.codemods.rules.wire.exchange import Exchange, Site
from a2a_migrate.codemods.rules.wire.http import body_of, respelled, sending_call, whole_string
from a2a_migrate.codemods.rules.wire.origins import Calls, items_of, origins
from a2a_migrate.codemods.rules.wire.trail import Held, Steps, Trail, place_name
from a2a_migrate.codemods.rules.wire.vocabulary import URL, fact, is_about_a2a, is_distinctive, route_in, text_of
from a2a_migrate.codemods.rules.wire.writing import Writer

_SERVES_REST = ("A2ARESTFastAPIApplication", "create_rest_routes", "HTTP+JSON", "/v1/message:")


def envelopes(module: Module) -> Iterator[tuple[ast.expr, ast.expr]]:
    """The dictionaries that look like JSON-RPC requests, each with its method."""
    built = filter(None, map(call_of, module.names.get("dict", ())))
    for node in (*module.nodes(ast.Dict), *built):
        if "method" in (items := items_of(node)) and ("jsonrpc" in items or "params" in items):
            yield node, items["method"]


def strings_with(module: Module, *words: str) -> list[ast.expr]:
    """The strings, each as a whole, of which a literal piece has one of these words."""
    if not any(word in module.text for word in words):
        return []
    pieces = (node for text, nodes in module.strings.items() if any(word in text for word in words) for node in nodes)
    return list(dict.fromkeys(map(whole_string, pieces)))


def sends_of(url: ast.expr) -> list[tuple[ast.Call, Calls]]:
    """The HTTP calls that a URL reaches; none unless that is all that it is for."""
    found: list[tuple[ast.Call, Calls]] = []
    trail = Trail()
    trail.follow(url, Held(URL), partial(_url_use, found))
    return [] if trail.losses else found


def _url_use(found: list[tuple[ast.Call, Calls]], node: ast.expr, held: Held) -> Steps | None:
    above = parent(node)
    if held.inside:
        return None
    if isinstance(above, ast.FormattedValue):
        return [(parent(above), held)]
    if isinstance(above, ast.Attribute) and (call := call_of(above)):
        return [(call, held)]
    if (call := sending_call(node)) and not is_decorator(call):
        found.append((call, held.calls))
        return []
    if (call := receiving_call(node)) and last_name(call) in ("urljoin", "format"):
        return [(call, held)]
    return None


def is_decorator(call: ast.Call) -> bool:
    return call in getattr(parent(call), "decorator_list", ())


def old_exchanges(module: Module) -> Iterator[Exchange]:
    for request, method in envelopes(module):
        yield from _rpc_calls(request, method)
    for url in strings_with(module, "/v1/"):
        route = route_in(text_of(url), old=True)
        if route and (is_distinctive(route) or any(word in module.text for word in _SERVES_REST)):
            yield from _rest_call(url, route)
    paths = module.project.memo(_card_paths)
    for url in strings_with(module, *paths):
        if text_of(url).endswith(paths):
            yield from _card_fetch(url)


def _card_paths(project: Project) -> tuple[str, ...]:
    """The well-known ones, and those at which the project serves a card of its own."""
    calls = (call for name in ("build", "routes", "add_routes_to_app") for call in project.calls_named(name))
    given = filter(None, (argument(call, None, "agent_card_url") for call in calls))
    own = {path for value in given for node, _ in origins(value) if len(path := string(node) or "") > 1}
    return (*(path.lstrip("/") for path in fact("card_path").values()), *sorted(own))


def _rpc_calls(request: ast.expr, named: ast.expr) -> Iterator[Exchange]:
    names = origins(named)
    unseen = [node for node, _ in names if string(node) is None]
    for node, calls in () if _is_mcp(request, {string(node) for node, _ in names}) else names:
        name = string(node) or ""
        method = schema.method_spellings().get(name)
        if not method or name == method.name:
            continue
        exchange = Exchange(method)
        exchange.sites.append(Site(node, (put(node, literal(method.name)),), f"`{name}` is `{method.name}` in 1.0"))
        exchange.obstacles += (f"not every method that `{place_name(one)}` sends can be seen" for one in unseen)
        if name != method.v03:
            exchange.obstacles.append(f"`{name}` is older than 0.3, and its payloads differ in more ways")
        Writer(exchange).envelope(request, calls)
        yield exchange


def _is_mcp(request: ast.expr, names: set[str | None]) -> bool:
    """The Model Context Protocol shares some methods, and calls the task `taskId` in them."""
    if not names.isdisjoint(schema.method_spellings().keys() - fact("shared_methods")):
        return False
    params = items_of(request).get("params")
    keys = {key for node, _ in (origins(params) if params else ()) for key in items_of(node)}
    return "id" not in keys and ("taskId" in keys or not is_about_a2a(module_of(request)))


def _rest_call(url: ast.expr, route: schema.Route) -> Iterator[Exchange]:
    old = route.v03.partition("{")[0]
    edits = respelled(url, old, route.v1.partition("{")[0])
    for call, calls in sends_of(url):
        exchange = Exchange(schema.methods()[route.method], rest=True)
        exchange.sites.append(Site(url, tuple(edits or ()), f"`{route.v03}` is `{route.v1}` in 1.0"))
        if not edits:
            exchange.obstacles.append("its URL is put together in a way that cannot be rewritten")
        body = body_of(call)
        if "Push" in route.method or (body and "message:" in route.v1):
            Writer(exchange).params(body or url, calls)
        if route.method == "SendMessage":
            exchange.sites += list(_not_waiting(exchange))
        exchange.sent_by(call, calls)
        yield exchange


def _not_waiting(exchange: Exchange) -> Iterator[Site]:
    """Over REST, 0.3 waited for the task only when asked to, and 1.0 waits unless asked not to."""
    if any(
        "blocking" in (string(edit.node), getattr(edit.node, "arg", None))
        for site in exchange.sites
        for edit in site.edits
    ):
        return
    for params in exchange.request.reached:
        if "message" in (items := items_of(params)) and Held("SendMessageRequest") in exchange.request.reached[params]:
            if "configuration" not in items and isinstance(params, ast.Dict):
                yield Site(params, (Append(params, code('"configuration": {"returnImmediately": True}')),))
            elif isinstance(configuration := items.get("configuration"), ast.Dict):
                yield Site(params, (Append(configuration, code('"returnImmediately": True')),))
            else:
                exchange.obstacles.append("1.0 waits for the task unless `returnImmediately` is set")


def _card_fetch(url: ast.expr) -> Iterator[Exchange]:
    old, new = (path.lstrip("/") for path in fact("card_path").values())
    for call, calls in sends_of(url):
        exchange = Exchange(None)
        if text_of(url).endswith(old):
            edits = respelled(url, old, new)
            exchange.sites.append(Site(url, tuple(edits or ()), f"`/{old}` is `/{new}` in 1.0"))
            if not edits:
                exchange.obstacles.append("its URL is put together in a way that cannot be rewritten")
        exchange.sent_by(call, calls)
        exchange.reply.losses.clear()  # The agent changes its card whether or not this code is rewritten.
        yield exchange
