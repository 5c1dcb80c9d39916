"""Methods, paths and headers of 0.3 in strings that belong to no call that can be followed."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from a2a_migrate import schema
from a2a_migrate.analysis.module import Module, module_of
from a2a_migrate.analysis.syntax import end, last_name, parent, receiving_call, start, statement_of, string
from a2a_migrate.codemods.edits import Fix, Remove, bridge, literal, manual, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.wire.calls import strings_with
from a2a_migrate.codemods.rules.wire.conversations import conversations
from a2a_migrate.codemods.rules.wire.exchange import read_of
from a2a_migrate.codemods.rules.wire.http import whole_string
from a2a_migrate.codemods.rules.wire.origins import items_of
from a2a_migrate.codemods.rules.wire.vocabulary import fact, text_of
from a2a_migrate.traces.strings import Hit, find_strings
from a2a_migrate.wire.failures import PROBLEM_PREFIX


def _marked_strings(module: Module) -> Iterator[tuple[ast.expr, Hit]]:
    if not (hits := find_strings(module.text)):
        return
    line_starts = [0, *accumulate(len(line) + 1 for line in module.lines)]
    texts = [node for nodes in module.strings.values() for node in nodes]
    for hit in hits:
        line = bisect_right(line_starts, hit.start)
        place = line, len(module.text[line_starts[line - 1] : hit.start].encode())
        strings = map(whole_string, (node for node in texts if node.lineno <= line <= (node.end_lineno or 0)))
        if around := [node for node in strings if start(node) <= place < end(node)]:
            yield max(around, key=start), hit


def _is_prose(node: ast.expr) -> bool:
    text = text_of(node).strip()
    return isinstance(parent(node), ast.Expr) or (" " in text and not re.match(r'\{\s*"|curl ', text))


def _names_a_transport_call(node: ast.expr) -> bool:
    """Other rules see to the `method_name` of interceptors, and to the envelopes of the old SDK."""
    if last_name(receiving_call(node)) == "RpcRequest":
        return True
    around = ast.walk(statement_of(node) if isinstance(parent(node), ast.keyword) else parent(node))
    return any("method_name" in (last_name(one), getattr(one, "arg", None)) for one in around)


def _is_other_protocol(method: ast.expr) -> bool:
    """Whether it stands among methods that A2A never had, or in a request that was not taken for one of A2A."""
    siblings = {string(node) or "" for node in strings_with(module_of(method), "message/")}
    if any(re.fullmatch(r"message/\w+", name) for name in siblings - schema.method_spellings().keys()):
        return True
    return string(method) in fact("shared_methods") and "params" in items_of(parent(method))


def _has_twin(node: ast.expr, method: str) -> bool:
    """Whether it is listed beside its 1.0 name. Such a list guards or routes both versions, and can stay."""
    listed = getattr(parent(node), "elts", None) or getattr(parent(node), "keys", ())
    return schema.method_spellings()[method].name in map(string, listed)


@rule("raw-string", ast.Module)
def old_strings(tree: ast.Module) -> Iterator[Fix]:
    module = module_of(tree)
    for node, hit in _marked_strings(module):
        word = module.text[hit.start : hit.end]
        if _is_prose(node) or node in conversations(tree).covered:
            continue
        if hit.rule == "half-migrated-data":
            if isinstance(parent(node), ast.Subscript | ast.Compare | ast.Call | ast.keyword | ast.Dict):
                yield manual(node, hit.message).in_any_era().under("half-migrated")
        elif word in schema.method_spellings():
            if not _names_a_transport_call(node) and not _is_other_protocol(node) and not _has_twin(node, word):
                yield bridge(node, hit.message)
        elif hit.rule == "wire-string" and not hit.is_in_payloads:
            yield _path_or_header(node, hit.message)


def _is_read_from_reply(header: ast.expr) -> bool:
    read = read_of(parent(header))
    return read is not None and getattr(read.owner, "value", None) in conversations(header).covered


def _path_or_header(node: ast.expr, message: str) -> Fix:
    text, module = string(node) or "", module_of(node)
    old, new = fact("extensions_header").values()
    if text.lower() == old.lower() and _is_read_from_reply(node):
        return bridge(node, f"{message}, and its agents do not echo it")
    if text.lower() == old.lower():
        knows_both = re.search(rf"(?i)(?<!x-){new}", module.text) is not None
        if not knows_both and module not in conversations(node).unchanged:
            return bridge(node, message, put(node, literal(new.lower() if text.islower() else new)))
    old, new = fact("card_path").values()
    listed = parent(node)
    if old in text and isinstance(listed, ast.List | ast.Set) and text.replace(old, new) in map(string, listed.elts):
        return bridge(node, message, Remove(node))
    return bridge(node, message)


@rule("raw-string", ast.Module)
def problem_details(tree: ast.Module) -> Iterator[Fix]:
    module = module_of(tree)
    found = strings_with(module, PROBLEM_PREFIX)
    if found or "/message:s" in module.text:
        found += strings_with(module, "application/problem+json")
    message = '1.0 sends no problem details, but `{"error": {"code", "status", "message", "details"}}`'
    return (bridge(node, message) for node in found if not _is_prose(node))
