"""0.3 JSON that belongs to no call that can be followed: fixtures, hand-written servers, readers of stored replies."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import Module, module_of
from a2a_migrate.analysis.syntax import (
    Sequence,
    call_of,
    compared_with,
    last_name,
    lineage,
    parent,
    receiving_call,
    string,
    strings_in,
)
from a2a_migrate.analysis.types import Method, Symbol
from a2a_migrate.codemods.edits import Fix, bridge, manual
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.wire.conversations import conversations
from a2a_migrate.codemods.rules.wire.exchange import Read, read_from, read_of
from a2a_migrate.codemods.rules.wire.origins import items_of, origins
from a2a_migrate.codemods.rules.wire.trail import Held, Trail
from a2a_migrate.codemods.rules.wire.vocabulary import FILE, enum_names, is_about_a2a, kind_keys, old_fields
from a2a_migrate.traces.faults import faults
from a2a_migrate.traces.shapes import Payload, payloads

_TELLING_KEYS = {"kind", "parts", "skills", "status", "artifact", "method", "jsonrpc", "pushNotificationConfig"}
_TELLING_KEYS |= {"messageId", "supportedInterfaces", "defaultInputModes"}
_PARSERS = ("from_v03", "model_validate", "parse_obj")
_FILE_KEYS = ("uri", "bytes", "mimeType")
_TASK_KEYS = {"status", "artifacts", "kind"}
_UNKNOWN = "..."
_POSTED = re.compile(r"\b(req(uest)?\.(get_)?(json|body|content|data)|rfile)\b")


def _sample(node: ast.AST) -> Any:
    """JSON like that which a literal makes. What is computed becomes `_UNKNOWN`, or is left out of a list."""
    match node:
        case ast.Constant(value=str() | int() | None as value):
            return value
        case ast.List(elts=elements):
            return [_sample(one) for one in elements if isinstance(one, ast.Dict) and None not in one.keys]
        case ast.Dict():
            items = {key: _sample(value) for key, value in items_of(node).items()}
            lists: dict[str, Any] = {key: [] for key in ("parts", "skills") if items.get(key) == _UNKNOWN}
            return {key: one for key, one in (items | lists).items() if one != _UNKNOWN or key not in ("role", "state")}
    return _UNKNOWN


def _payload_of(node: ast.Dict) -> Payload | None:
    if _TELLING_KEYS.isdisjoint(items_of(node)) or not (found := next(payloads(_sample(node)), None)) or found.keys:
        return None
    is_listed_part = any(items_of(above).get("parts") is child for child, above in lineage(node))
    is_sure = found.type in ("request", "response") or is_listed_part or "messageId" in found.value
    return found if is_sure or found.type == "card" or is_about_a2a(module_of(node)) else None


def _goes_to_sdk(literal: ast.Dict) -> bool:
    trail = Trail()
    trail.follow(literal, Held(""), lambda node, held: None)
    calls = filter(None, map(receiving_call, trail.losses))
    return any(
        last_name(call) in _PARSERS or any(isinstance(atom, Symbol | Method) for atom in type_of(call.func))
        for call in calls
    )


@rule("raw-payload", ast.Module)
def payload_literals(tree: ast.Module) -> Iterator[Fix]:
    inner: set[ast.AST] = set()
    for node in module_of(tree).nodes(ast.Dict):  # Outermost first
        if node in inner or not (payload := _payload_of(node)):
            continue
        inner.update(ast.walk(node))
        yield from (_fault(node, fault.rule, fault.message) for fault in faults(payload))
        is_call = "method" in payload.value  # Which is reported by its method
        if payload.is_old and not is_call and node not in conversations(tree).covered and not _goes_to_sdk(node):
            yield bridge(node, f"this builds a 0.3 {payload.type} by hand; `a2a_migrate.to_v1` shows its 1.0 form")


def _fault(node: ast.Dict, file_rule: str, message: str) -> Fix:
    match file_rule:
        case "half-migrated-data" if "no `protocolVersion`" in message:  # Which works, by a guess
            return bridge(node, message).under("half-migrated")
        case "half-migrated-data":
            return manual(node, message).in_any_era().under("half-migrated")
        case "signed-card-file":
            return manual(node, message).in_any_era().under("signed-card")
    return bridge(node, message).under("deprecated-flow" if "flow" in file_rule else "raw-payload")


def _sources(value: ast.AST) -> list[Read]:
    """The reads of literal keys that give the value, or the list that it is an item of."""
    found: list[Read] = []
    for origin, _ in origins(value):
        if isinstance(origin, ast.Subscript) and not string(origin.slice):
            found += filter(None, (read_of(node) for node, _ in origins(origin.value)))
        elif isinstance(loop := parent(origin), ast.For | ast.comprehension) and loop.target is origin:
            found += filter(None, (read_of(node) for node, _ in origins(loop.iter)))
        elif read := read_of(origin):
            found.append(read)
    return found


def _is_from(value: ast.expr, key: str) -> bool:
    return any(read.name == key for read in _sources(value))


def _labels_of(read: Read) -> set[str]:
    """The strings with which the value is compared, directly or as a variable."""
    uses: list[ast.expr] = [read.node]
    if isinstance(above := parent(read.node), ast.Assign | ast.NamedExpr):
        target = above.targets[0] if isinstance(above, ast.Assign) else above.target
        uses += module_of(target).reads(target.id, target) if isinstance(target, ast.Name) else []
    others = [found[1] for use in uses if (found := compared_with(use))]
    cases = (case.pattern for use in uses if isinstance(match := parent(use), ast.Match) for case in match.cases)
    others += (node for pattern in cases for node in ast.walk(pattern) if isinstance(node, ast.Constant))
    named = (node for other in others for node, _ in origins(other) if isinstance(node, ast.Constant | Sequence))
    return {label for node in named for label in strings_in(node) or ()}


def _old_read(read: Read, module: Module) -> str | None:
    """What is 0.3 about a read, if it is surely of A2A."""
    if read.name in _FILE_KEYS:
        new = old_fields(FILE, False)[read.name].json_name
        is_file = _is_from(read.owner, "file") and is_about_a2a(module)
        return f"a 1.0 part has no `file`, and holds `{new}` itself" if is_file else None
    labels = _labels_of(read)
    if read.name == "kind":
        is_part = _is_from(read.owner, "parts") or (is_about_a2a(module) and "part" in (last_name(read.owner) or ""))
        events = labels & kind_keys("StreamResponse").keys()
        is_event = any("-" in kind for kind in events) or (is_about_a2a(module) and _is_from(read.owner, "result"))
        is_old = bool((is_part and labels & kind_keys("Part").keys()) or (is_event and events))
        return "1.0 has no `kind`: test for the key that holds the content" if is_old else None
    enum = "TaskState" if read.name == "state" else "Role"
    if not (old := sorted(labels & enum_names(enum).keys())) or not is_about_a2a(module):
        return None
    is_old = _is_from(read.owner, "status") if enum == "TaskState" else "agent" in old and _has_parts(read.owner)
    return f"`{old[0]}` is `{enum_names(enum)[old[0]]}` in 1.0" if is_old else None


def _has_parts(owner: ast.expr) -> bool:
    uses = module_of(owner).reads(owner.id, owner) if isinstance(owner, ast.Name) else []
    return any(read.name == "parts" for read in filter(None, map(read_from, uses)))


@rule("raw-reply", ast.Module)
def untraced_reads(tree: ast.Module) -> Iterator[Fix]:
    module = module_of(tree)
    for key in (node for name in ("kind", "state", "role", *_FILE_KEYS) for node in module.strings.get(name, ())):
        read = read_of(parent(key))
        message = _old_read(read, module) if read and read.key is key else None
        if read and message and read.owner not in conversations(tree).covered:
            yield bridge(read.node, f"{message}; where this JSON comes from cannot be seen")


@rule("raw-reply", ast.Module)
def webhook_bodies(tree: ast.Module) -> Iterator[Fix]:
    module = module_of(tree)
    if not is_about_a2a(module) or not re.search("(?i)push_?notification|notification-token", module.text):
        return
    parsers = (node for name in ("json", "get_json", "loads") for node in module.attributes.get(name, ()))
    for body in (call_of(node) or node for node in parsers):
        text = "".join(module.lines[body.lineno - 1 : body.end_lineno])
        is_posted = _POSTED.search(text) and _POSTED.search(ast.unparse(body))
        if is_posted and _keys_read(body) & _TASK_KEYS:
            yield bridge(body, "0.3 posted the whole task to a webhook; 1.0 posts each event, wrapped as in a stream")


def _keys_read(value: ast.expr) -> set[str]:
    keys = set()

    def note(node: ast.expr, held: Held) -> None:
        if not held.inside and (read := read_from(node)):
            keys.add(read.name)

    Trail().follow(value, Held(""), note)
    return keys
