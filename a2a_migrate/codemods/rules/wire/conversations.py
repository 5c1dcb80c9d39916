"""Requests that share any code, with all that reads their replies, change together or not at all."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from a2a_migrate import schema
from a2a_migrate.analysis.module import Module, module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.syntax import Sequence, enclosing, last_name, parent, receiving_call, start, string
from a2a_migrate.codemods.edits import Edit, Fix, InsertBefore, bridge, code, literal, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.wire.calls import old_exchanges
from a2a_migrate.codemods.rules.wire.exchange import Exchange, Site
from a2a_migrate.codemods.rules.wire.http import version_edits
from a2a_migrate.codemods.rules.wire.origins import feeders, items_of, origins
from a2a_migrate.codemods.rules.wire.peers import hand_written_peer
from a2a_migrate.codemods.rules.wire.reading import Reader
from a2a_migrate.codemods.rules.wire.trail import AS_TEXT, Held, destination, place_name
from a2a_migrate.codemods.rules.wire.vocabulary import ENVELOPE, ERROR, RAW, VERSION_HEADER

_Text = ast.Constant | ast.JoinedStr | ast.BinOp  # A method or a URL


class Conversation:
    def __init__(self, exchanges: list[Exchange]) -> None:
        self._exchanges = exchanges
        self._is_card = all(exchange.method is None for exchange in exchanges)
        self.reached: dict[ast.AST, set[Held]] = defaultdict(set)
        for trail in (trail for exchange in exchanges for trail in (exchange.request, exchange.reply)):
            for node, held in trail.reached.items():
                self.reached[node] |= held
        self.modules = list(dict.fromkeys(map(module_of, self.reached)))
        reader = Reader(exchanges)
        self.obstacles = [obstacle for exchange in exchanges for obstacle in exchange.obstacles]
        self.sites = [site for exchange in exchanges for site in exchange.sites]
        self.sites += [*reader.sites(), *self._version_headers(), *self._early_errors(), *self._rest_labels()]
        self.obstacles += [*reader.obstacles, *self._losses(), *self._other_sources()]
        if peer := hand_written_peer(self.modules, of_card=self._is_card):
            self.obstacles.append(f"`{peer.path.name}` answers in 0.3 by hand, and both sides must change together")

    def _losses(self) -> Iterator[str]:
        sends = [call for exchange in self._exchanges for call in exchange.sends]
        for exchange in self._exchanges:
            yield from (f"the request {destination(loss)}" for loss in exchange.request.losses)
            yield from (f"the reply {destination(loss)}" for loss in exchange.reply.losses)
            if not exchange.sends:
                yield "no HTTP call that sends it can be found"
            for call in (call for call in exchange.carriers if call not in sends):
                yield f"`{place_name(call)}` also sends a piece of it in a request that cannot be followed"

    def _other_sources(self) -> Iterator[str]:
        """Code that is rewritten for these replies must not be given 0.3 JSON from elsewhere."""
        if self._is_card:
            return
        for node, held in self.reached.items():
            others = (other for other, _ in feeders(node) if other not in self.reached)
            for other in others if not all(one.shape in (RAW, ERROR) or AS_TEXT in one.inside for one in held) else ():
                if not all(_is_neutral(origin, held) for origin, _ in origins(other) if origin not in self.reached):
                    yield f"`{place_name(node)}` also handles values that cannot be traced to a request"

    def _version_headers(self) -> Iterator[Site]:
        for call in dict.fromkeys(call for one in self._exchanges if one.method for call in one.sends):
            if edits := version_edits(call):
                yield Site(call, tuple(edits))
            else:
                self.obstacles.append(f"there is no place for `{VERSION_HEADER}` in `{last_name(call)}(...)`")

    def _early_errors(self) -> Iterator[Site]:
        """An error before the first event comes as bare JSON, which a reader of `data:` lines would pass over."""
        for exchange in (one for one in self._exchanges if one.method and one.method.streams):
            if any(read.name == "error" and held.shape == ENVELOPE for read, held in exchange.reads):
                loops = [_line_loop(node, exchange) for node in exchange.reply.reached if _is_parse(node, exchange)]
                if None in loops:
                    self.obstacles.append("1.0 sends an error before the first event as plain JSON, not as an event")
                for loop in filter(None, loops):
                    edit = InsertBefore(
                        loop.body[0], code("$line = as_event_line($line)", line=ast.unparse(loop.target))
                    )
                    yield Site(loop.target, (edit,), rule="raw-reply")

    def _rest_labels(self) -> Iterator[Site]:
        renamed = {state.rest: state.name for state in schema.enums()["TaskState"] if state.rest != state.name}
        for module in self.modules if any(exchange.rest for exchange in self._exchanges) else ():
            for node in module.nodes(ast.Constant):
                if new := renamed.get(string(node) or ""):
                    yield Site(node, (put(node, literal(new)),), f"`{string(node)}` is `{new}` in 1.0", "raw-reply")

    def fixes(self) -> Iterator[Fix]:
        if not any(site.message for site in self.sites):
            return
        by_module: dict[Module, list[Site]] = defaultdict(list)
        # Each exchange that passes a place has noted it.
        distinct = {(site.node, site.message, *(edit.node for edit in site.edits)): site for site in self.sites}
        for site in sorted(distinct.values(), key=lambda site: (not site.message, start(site.node))):
            by_module[module_of(site.node)].append(site)
        for sites in by_module.values():
            yield from self._module_fixes(sites)

    def _module_fixes(self, sites: list[Site]) -> Iterator[Fix]:
        first = sites[0]._replace(message=sites[0].message or "this handles a 0.3 call that is built in another file")
        shown = {site.node: site for site in [first, *sites] if site.message}
        if self.obstacles:
            why = f"; change this call by hand, as {self.obstacles[0]}"
            lead = next((site for site in sites if site.message and isinstance(site.node, _Text)), first)
            for node, site in shown.items():
                rest = why if node is lead.node else "; change it along with the rest of its call"
                yield bridge(node, site.message + rest).under(site.rule)
            return
        edits: dict[ast.AST, list[Edit]] = defaultdict(list)
        for site in sites:
            edits[site.node if site.message else first.node] += site.edits
        for node, site in shown.items():
            if edits[node]:
                yield replace(bridge(node, site.message, *edits[node]), rule=site.rule, group=self)


def _is_neutral(origin: ast.AST, held: set[Held]) -> bool:
    """Whether this is a stand-in for a missing reply, or a container that is yet to be filled."""
    if isinstance(origin, ast.Dict):
        return all(one.inside for one in held) or items_of(origin).keys() <= {"error"}
    if isinstance(origin, Sequence):
        return not origin.elts or all(isinstance(one.inside[0], int) for one in held if one.inside)
    return isinstance(origin, ast.Constant | ast.JoinedStr) or last_name(origin) in ("str", "list", "dict")


def _is_parse(node: ast.AST, exchange: Exchange) -> bool:
    is_raw = any(held.shape == RAW for held in exchange.reply.reached[node])
    is_event = isinstance(above := parent(node), ast.Attribute) and above.attr == "json" and last_name(node) == "sse"
    return is_event or (is_raw and last_name(receiving_call(node)) == "loads")


def _line_loop(text: ast.AST, exchange: Exchange) -> ast.For | ast.AsyncFor | None:
    """The loop over the lines of a response, if it parses each line by itself."""
    loop = enclosing(text, ast.AsyncFor) or enclosing(text, ast.For)
    if not loop or not isinstance(loop.target, ast.Name) or loop.target not in exchange.reply.reached:
        return None
    gathers = (
        node
        for node in ast.walk(loop)
        if node in exchange.reply.reached
        and (isinstance(parent(node), ast.AugAssign) or last_name(receiving_call(node)) == "append")
        and any(held.shape == RAW for held in exchange.reply.reached[node])
    )
    return None if any(gathers) or last_name(loop.iter) in ("iter_sse", "aiter_sse", "events") else loop


def _joined(exchanges: list[Exchange]) -> list[list[Exchange]]:
    groups: list[tuple[set[ast.AST], list[Exchange]]] = []
    for exchange in exchanges:
        nodes = {*exchange.request.reached, *exchange.reply.reached, *(site.node for site in exchange.sites)}
        touching = [group for group in groups if not nodes.isdisjoint(group[0])]
        groups = [group for group in groups if nodes.isdisjoint(group[0])]
        members = [other for _, others in touching for other in others]
        groups.append((nodes.union(*(shared for shared, _ in touching)), [*members, exchange]))
    return [members for _, members in groups]


class Conversations:
    """All that a project has, worked out once."""

    def __init__(self, project: Project) -> None:
        modules = (module for _, module in sorted(project.modules.items()))
        self.fixes: dict[Module, list[Fix]] = defaultdict(list)
        self.covered: set[ast.AST] = set()  # What other rules need not report again
        self.unchanged: set[Module] = set()  # Files with calls that stay at 0.3
        for found in map(Conversation, _joined([one for module in modules for one in old_exchanges(module)])):
            for fix in found.fixes():
                self.fixes[module_of(fix.node)].append(fix)
            self.covered.update(found.reached, (site.node for site in found.sites))
            self.unchanged.update(found.modules if found.obstacles else ())


def conversations(node: ast.AST) -> Conversations:
    return module_of(node).project.memo(Conversations)


@rule("raw-request", ast.Module)
def hand_built_calls(tree: ast.Module) -> list[Fix]:
    return conversations(tree).fixes.get(module_of(tree), [])
