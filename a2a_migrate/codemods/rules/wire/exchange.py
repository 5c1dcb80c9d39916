"""One hand-built request: where it is sent, and every place that reads its reply."""

import ast
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from a2a_migrate import schema
from a2a_migrate.analysis.calls import own_callees
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.syntax import call_of, compared_with, is_tested, last_name, parent, receiving_call, string
from a2a_migrate.codemods.access import sdk_name
from a2a_migrate.codemods.edits import Edit, Ref, code, put
from a2a_migrate.codemods.rules.wire.origins import Calls
from a2a_migrate.codemods.rules.wire.trail import EACH, Held, Steps, Trail, handed_on
from a2a_migrate.codemods.rules.wire.vocabulary import (
    ENVELOPE,
    ERROR,
    FILE,
    RAW,
    WRAPPERS,
    mentions_old_word,
    old_fields,
    wrapped_objects,
)

_NOT_THE_BODY = {"status_code", "status", "code", "ok", "is_success", "is_error", "headers", "reason", "reason_phrase"}
_NOT_THE_BODY |= {"url", "elapsed", "event", "startswith", "endswith", "index", "find", "count"}
_STREAM_READERS = ("urlopen", "send", "open", "SSEClient", "EventSource", "TextIOWrapper", "closing", "str", "bytes")


class Site(NamedTuple):
    """A place that shows 0.3, with its edits. Those without a message are changes that come along with the others."""

    node: ast.AST
    edits: tuple[Edit, ...]
    message: str = ""
    rule: str = "raw-request"


class Read(NamedTuple):
    """`owner[key]`, `owner.get(key, default)` or `key in owner`."""

    node: ast.expr
    owner: ast.expr
    key: ast.expr
    how: Literal["item", "get", "in"]
    default: ast.expr | None = None

    @property
    def name(self) -> str:
        return string(self.key) or ""


def read_from(owner: ast.expr) -> Read | None:
    """The read of a literal key from this value."""
    match above := parent(owner):
        case ast.Subscript(slice=key, ctx=ast.Load()) if above.value is owner and string(key):
            return Read(above, owner, key, "item")
        case ast.Attribute(attr="get") if (call := call_of(above)) and call.args and string(call.args[0]):
            return Read(call, owner, call.args[0], "get", call.args[1] if call.args[1:] else None)
        case ast.Compare(left=key, ops=[ast.In() | ast.NotIn()]) if key is not owner and string(key):
            return Read(above, owner, key, "in")
    return None


def read_of(node: ast.AST) -> Read | None:
    """The node as a read of a literal key."""
    match node:
        case ast.Subscript(value=owner) | ast.Call(func=ast.Attribute(value=owner)):
            return read if (read := read_from(owner)) and read.node is node else None
    return None


def parsed_class(call: ast.Call) -> ast.expr | None:
    """`Cls` in `from_v03(Cls, data)`, and in the `Cls.model_validate(data)` that this was."""
    match call:
        case ast.Call(func=ast.Name(id="from_v03"), args=[cls, _]):
            return cls
        case ast.Call(func=ast.Attribute(value=cls, attr="model_validate")) if sdk_name(cls) in schema.objects():
            return cls
    return None


def fields_read(name: str, shape: str, rest: bool) -> dict[str, schema.Field]:
    """The fields that a key may mean; in a result that 0.3 did not wrap, by the key under which 1.0 does."""
    shapes = wrapped_objects(shape) if shape in WRAPPERS and not rest else {"": shape}
    return {wrapper: found for wrapper, inner in shapes.items() if (found := old_fields(inner, rest).get(name))}


@dataclass(eq=False)
class Exchange:
    method: schema.Method | None  # None for the fetch of a card
    rest: bool = False
    sites: list[Site] = field(default_factory=list)
    obstacles: list[str] = field(default_factory=list)  # Why it cannot be rewritten
    sends: list[ast.Call] = field(default_factory=list)
    carriers: list[ast.Call] = field(default_factory=list)  # HTTP calls that send any piece of the request
    reads: list[tuple[Read, Held]] = field(default_factory=list)
    request: Trail = field(default_factory=Trail)
    reply: Trail = field(default_factory=Trail)

    @property
    def result(self) -> str:
        return "AgentCard" if self.method is None else self.method.result or ""

    def sent_by(self, call: ast.Call, calls: Calls) -> None:
        self.sends.append(call)
        if "getresponse" in module_of(call).attributes:
            self.obstacles.append("the reply comes from `getresponse()`, which cannot be followed")
        self.reply.follow(call, Held(RAW, calls=calls), self.use)

    def use(self, node: ast.expr, held: Held) -> Steps | None:
        if held.inside:
            return None
        if held.shape == RAW:
            return self._raw_use(node, held)
        if read := read_from(node):
            self.reads.append((read, held))
            inner = [] if read.how == "in" else self._values(read, held)
            return [(read.node, found._replace(calls=held.calls)) for found in inner]
        if held.shape in schema.objects() and (call := receiving_call(node)) and (cls := parsed_class(call)):
            data = code("unwrapped($result)", result=node) if held.shape in WRAPPERS else node
            parse = Ref("google.protobuf.json_format.ParseDict")
            edit = put(call, "$parse($data, $cls(), ignore_unknown_fields=True)", parse=parse, data=data, cls=cls)
            self.sites.append(Site(call, (edit,), "this parses a reply as 0.3 JSON", "old-dump"))
            return []
        return (handed_on(node, held) or []) if held.shape == ERROR else None

    def _values(self, read: Read, held: Held) -> list[Held]:
        if held.shape == ENVELOPE:
            results = [Held(self.result, source=read.node)] if self.result else []
            return {"result": results, "error": [Held(ERROR)]}.get(read.name, [])
        if held.shape == ERROR:
            return []
        if held.shape == "Part" and read.name == "file":
            return [Held(FILE)]
        found = fields_read(read.name, held.shape, self.rest).values()
        return [Held(one.type, (EACH,) * one.repeated) for one in found if one.type in schema.objects() and not one.map]

    def _raw_use(self, node: ast.expr, held: Held) -> Steps | None:
        """Whatever is got from a response is more of it, until something parses it."""
        parsed = held._replace(shape=self.result if self.rest or not self.method else ENVELOPE)
        match above := parent(node):
            case ast.Attribute(attr="json") if call := call_of(above):
                return [(call, parsed)]
            case ast.Attribute(attr=name) if name in _NOT_THE_BODY:
                self._check_status(above)
                return []
            case ast.Attribute(attr="split" | "rsplit" | "partition" | "splitlines") if call := call_of(above):
                return [(call, held.within(EACH))]
            case ast.Attribute() | ast.Subscript():
                return [(call_of(above) or above, held)]
            case ast.For() | ast.AsyncFor() | ast.comprehension() if not is_tested(node):
                return [(above.target, held)]
            case ast.Compare():
                return None if any(map(mentions_old_word, (above.left, *above.comparators))) else []
        if (call := receiving_call(node)) and not any(own_callees(call, type_of)):
            if last_name(call) in ("loads", "load"):
                return [(call, parsed)]
            if last_name(call) in _STREAM_READERS:
                return [(call, held)]
        return None

    def _check_status(self, status: ast.Attribute) -> None:
        if not self.rest or not (compared := compared_with(status)):
            return
        errors = schema.errors().values()
        gone = {error.v03_http for error in errors} - {error.http for error in errors}
        for number in (node.value for node in ast.walk(compared[1]) if isinstance(node, ast.Constant)):
            if number in gone:
                self.obstacles.append(f"1.0 no longer answers with the HTTP status {number}")
