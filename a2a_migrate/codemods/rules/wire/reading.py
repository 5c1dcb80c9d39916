"""Rewrites the code that reads 0.3 JSON, given what each read may be applied to."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator

from a2a_migrate import schema
from a2a_migrate.analysis.flow import reads_of
from a2a_migrate.analysis.models import OPAQUE
from a2a_migrate.analysis.syntax import (
    Sequence,
    compared_with,
    function_of,
    is_negative,
    is_repeatable,
    is_tested,
    parent,
    string,
    strings_in,
)
from a2a_migrate.analysis.variables import reaching
from a2a_migrate.codemods.edits import Edit, Value, both, code, either, literal, negated, put
from a2a_migrate.codemods.rules.wire.exchange import Exchange, Read, Site, fields_read, read_from
from a2a_migrate.codemods.rules.wire.results import Results, compared_kinds
from a2a_migrate.codemods.rules.wire.trail import Held
from a2a_migrate.codemods.rules.wire.vocabulary import ENVELOPE, ERROR, WRAPPERS, enum_names, kind_keys
from a2a_migrate.codemods.sinks import is_shown


class Reader:
    def __init__(self, exchanges: Iterable[Exchange]) -> None:
        self.obstacles: list[str] = []
        self._held: dict[Read, set[Held]] = defaultdict(set)
        self._rest: dict[Read, bool] = {}
        for exchange in exchanges:
            for read, held in exchange.reads:
                self._held[read].add(held)
                if self._rest.setdefault(read, exchange.rest) != exchange.rest:
                    self.obstacles.append("the same code reads JSON-RPC and REST replies")
        self._results = Results({read: held for read, held in self._held.items() if not self._rest[read]})

    def sites(self) -> Iterator[Site]:
        yield from self._results.sites()
        for read, held in self._held.items():
            shapes = {one.shape for one in held}
            if shapes & {ENVELOPE, ERROR}:
                if ERROR in shapes and read.name == "data" and not is_shown(read.node):
                    self.obstacles.append("the `data` of an error is a list of typed details in 1.0")
            elif site := self._site(read, shapes, self._rest[read]):
                yield site

    def _site(self, read: Read, shapes: set[str], rest: bool) -> Site | None:
        if read.name == "kind" and not rest:
            return _changed(read, "1.0 has no `kind`", self._kind(read, shapes))
        if read.name == "file" and "Part" in shapes:
            return _changed(read, "a 1.0 part has no `file`, and holds `url` or `raw` itself", _file(read))
        if rest and read.name == "message" and shapes & {"Task", *WRAPPERS}:
            return self._rest_error(read, shapes)
        fields = {found for shape in shapes for found in fields_read(read.name, shape, rest).values()}
        if len({(field.json_name, field.type) for field in fields}) > 1:
            self.obstacles.append(f"`{read.name}` is read from objects in which it means different things")
        elif fields:
            return self._field(read, fields.pop(), rest)
        elif read.name == "supportedInterfaces":
            self.obstacles.append("this code reads the cards of both versions")
        return None

    def _kind(self, read: Read, shapes: set[str]) -> Edit:
        if read.how == "in":
            return _answered(read, code("json_kind($owner) is not None", owner=read.owner))
        shape = "Part" if shapes == {"Part"} else "StreamResponse" if self._results.is_wrapped(read) else None
        if shape and (compared := compared_kinds(read, shape)):
            return put(compared[0], _has_any(read.owner, compared[1], is_negative(compared[0])))
        kind = code("json_kind($owner)", owner=read.owner)
        return put(read.node, either(kind, read.default) if read.default and string(read.default) != "" else kind)

    def _rest_error(self, read: Read, shapes: set[str]) -> Site | None:
        if "Task" in shapes:
            edit = put(read.owner, '$x["error"]' if read.how == "item" else '$x.get("error", {})', x=read.owner)
            return _changed(read, "the text of an HTTP error is under `error` in 1.0", edit)
        if is_shown(read.node):
            self.obstacles.append("`message` may be the text of an error, which 1.0 puts under `error`")
        return None

    def _field(self, read: Read, field: schema.Field, rest: bool) -> Site | None:
        if field.json_name == "final":
            return _changed(read, "1.0 has no `final`: the state tells whether the stream ends", _final(read))
        if not field.number and field.became and field.type not in schema.objects() and read.how != "in":
            return _changed(read, f"`{read.name}` is `{field.became.replace('.0', '[0]')}` in 1.0", _moved(read, field))
        if not field.number or field.reshaped or field.type == "SecurityScheme" or (rest and field.name == "raw"):
            self.obstacles.append(f"`{read.name}` has another form in 1.0, or none")
            return _changed(read, f"1.0 has no `{read.name}` of this form")
        if read.name not in (field.json_name, field.name):
            return _changed(
                read, f"`{read.name}` is `{field.json_name}` in 1.0", put(read.key, literal(field.json_name))
            )
        if read.how == "in" or is_tested(read.node):
            return _with_default(read, field)
        if field.type in schema.enums() and not rest:
            return _changed(
                read, f"each {read.name} has a new name in 1.0, such as `{_example(field)}`", *_labels(read, field.type)
            )
        if rest and field.name == "data":
            return self._rest_data(read)
        if field.type in OPAQUE and not rest and not compared_with(read.node):
            return Site(read.node, (put(read.node, "whole_numbers($x)", x=read.node),), rule="raw-reply")
        return _with_default(read, field)

    def _rest_data(self, outer: Read) -> Site | None:
        if (inner := read_from(outer.node)) and inner.name == "data" and inner.how != "in":
            edit = put(inner.node, outer.node)
            return _changed(inner, "the `data` of a 1.0 part is not nested in another `data`", edit)
        self.obstacles.append("the `data` of a part is not nested in another `data` in 1.0")
        return None


def _changed(read: Read, message: str, *edits: Edit) -> Site:
    return Site(read.node, edits, message, "raw-reply")


def _example(field: schema.Field) -> str:
    return next(iter(enum_names(field.type).values()))


def _answered(read: Read, test: Value) -> Edit:
    """Replace `key in owner` or its negation."""
    return put(read.node, negated(test, isinstance(read.node, ast.Compare) and is_negative(read.node)))


def _has_any(owner: ast.expr, keys: list[str], is_denied: bool = False) -> Value:
    template = "$key not in $owner" if is_denied else "$key in $owner"
    return (both if is_denied else either)(*(code(template, key=literal(key), owner=owner) for key in keys))


def _file(read: Read) -> Edit:
    keys = kind_keys("Part")["file"]
    is_file = _has_any(read.owner, keys) if is_repeatable(read.owner) else code('json_kind($x) == "file"', x=read.owner)
    if read.how == "in" or (read.how == "get" and is_tested(read.node)):
        return _answered(read, is_file)
    if read.how == "item" or read_from(read.node) or not is_repeatable(read.owner):
        return put(read.node, read.owner)
    return put(read.node, "$part if $test else $other", part=read.owner, test=is_file, other=read.default or "None")


def _final(read: Read) -> Edit:
    if read.how == "in":
        return _answered(read, code('json_kind($event) == "status-update"', event=read.owner))
    return put(read.node, "ends_stream($event)", event=read.owner)


def _moved(read: Read, field: schema.Field) -> Edit:
    *holders, last = (field.became or "").split(".")
    is_lenient = read.how == "get" or field.type == "bool"
    value: Value = read.owner
    for key, following in zip(holders, [*holders[1:], last], strict=True):
        if key.isdigit() or not is_lenient:
            value = code("$x[$key]", x=value, key=key if key.isdigit() else literal(key))
        else:
            value = code(
                "$x.get($key, $empty)", x=value, key=literal(key), empty="[{}]" if following.isdigit() else "{}"
            )
    arguments: list[Value] = [literal(last), *filter(None, [read.default])]
    return put(read.node, "$x.get($arguments)" if is_lenient else "$x[$arguments]", x=value, arguments=arguments)


def _with_default(read: Read, field: schema.Field) -> Site | None:
    """1.0 leaves out what is false or empty."""
    default = "False" if field.type == "bool" else "[]" if field.name in ("skills", "tags") else None
    if read.how != "item" or default is None or field.optional:
        return None
    edit = put(read.node, "$owner.get($key, $default)", owner=read.owner, key=read.key, default=default)
    return Site(read.node, (edit,), rule="raw-reply")


def _labels(read: Read, enum: str) -> list[Edit]:
    """New names for the labels with which the value is compared; if it has any other use, it becomes a label again."""
    names, uses = enum_names(enum), _uses(read.node)
    literals = [found[1] for use in uses if (found := compared_with(use)) and _are_labels(*found)]
    if len(literals) < len(uses) or string(read.default) in names or "unknown" in _all_strings(literals):
        return [put(read.node, "json_label($value)", value=read.node)]
    labels = (one for found in literals for one in (found.elts if isinstance(found, Sequence) else [found]))
    return [put(label, literal(names[text])) for label in labels if (text := string(label) or "") in names]


def _all_strings(literals: list[ast.expr]) -> list[str]:
    return [text for found in literals for text in strings_in(found) or ()]


def _are_labels(comparison: ast.Compare, other: ast.expr) -> bool:
    is_search = isinstance(comparison.ops[0], ast.In | ast.NotIn)
    return strings_in(other) is not None and is_search == isinstance(other, Sequence)


def _uses(value: ast.expr) -> list[ast.expr]:
    """The value itself, or the reads of a local variable that holds nothing else."""
    match parent(value):
        case ast.Assign(targets=[ast.Name() as variable]) if function_of(variable):
            reads = list(reads_of(variable))
            if reads and all(isinstance(read, ast.Name) and reaching(read) == [variable] for read in reads):
                return reads
    return [value]
