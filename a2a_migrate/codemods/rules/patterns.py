"""Class patterns in `match` statements."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from a2a_migrate.analysis.models import OPAQUE, Field, Model, enum_members, models
from a2a_migrate.analysis.syntax import enclosing, is_repeatable, parent, string
from a2a_migrate.codemods.access import sdk_name
from a2a_migrate.codemods.coercion import member_code
from a2a_migrate.codemods.edits import (
    Code,
    Edit,
    Fix,
    Guard,
    InsertBefore,
    Ref,
    Value,
    both,
    code,
    fix,
    manual,
    negated,
    put,
)
from a2a_migrate.codemods.idioms import content_test, has_field
from a2a_migrate.codemods.registry import rule


class _NoEquivalent(Exception):
    pass


@dataclass
class _Flattened:
    """One 1.x pattern for a 0.3 pattern and those nested in it that 1.x merges."""

    subject: Value
    kept: dict[str, ast.pattern] = field(default_factory=dict)
    variants: list[Model] = field(default_factory=list)
    guards: list[Value] = field(default_factory=list)
    captures: dict[str, Value] = field(default_factory=dict)
    is_changed: bool = False

    def add(self, pattern: ast.MatchClass, model: Model) -> None:
        self.variants = [model] if model.contents else self.variants
        inner = zip(
            ["root"] * len(pattern.patterns) + pattern.kwd_attrs, pattern.patterns + pattern.kwd_patterns, strict=True
        )
        for name, nested in inner:
            source = model.field(name)
            self.is_changed |= source is None or source.new != name
            if source is None and name == "kind" and isinstance(nested, ast.MatchValue):
                self.guards.append(code("kind_of($subject) == $kind", subject=self.subject, kind=nested.value))
            elif source is None:
                raise _NoEquivalent
            else:
                self._add_field(name, source, nested, model)

    def _add_field(self, name: str, source: Field, nested: ast.pattern, model: Model) -> None:
        capture = nested.name if isinstance(nested, ast.MatchAs) else None
        shape = nested.pattern if isinstance(nested, ast.MatchAs) else nested
        old_value = code('get_field($subject, "$name")', subject=self.subject, name=source.name)
        if source.inline and model.name != "SecurityScheme":
            if isinstance(shape, ast.MatchClass) and (held := _model(shape)):
                self.add(shape, held)
            elif shape:
                raise _NoEquivalent
            self.captures |= {capture: self.subject} if capture else {}
        elif isinstance(shape, ast.MatchSingleton) and (shape.value is None or not source.new):
            is_set = has_field(self.subject, source.new) if source.presence and source.new else old_value
            self.guards.append(negated(is_set, not shape.value))
        elif shape is None and capture and _differs(source):
            self.captures[capture] = old_value
        elif source.type in OPAQUE and isinstance(shape, ast.MatchMapping) and source.new and not shape.rest:
            data = code("to_dict($subject.$name)", subject=self.subject, name=source.new)
            self.captures |= {capture: data} if capture else {}
            self._add_items(data, shape)
        elif not source.new or source.type in (*OPAQUE, "bytes", "Timestamp"):
            raise _NoEquivalent
        else:
            self.kept[source.new] = nested
            if source.is_message and not source.required and source.presence and shape:
                self.guards.append(has_field(self.subject, source.new))

    def _add_items(self, data: Value, mapping: ast.MatchMapping) -> None:
        for key, nested in zip(mapping.keys, mapping.patterns, strict=True):
            item = code("$data[$key]", data=data, key=key)
            self.guards.append(code("$key in $data", key=key, data=data))
            match nested:
                case ast.MatchAs(pattern=None, name=name):
                    self.captures |= {name: item} if name else {}
                case ast.MatchValue(value=value):
                    self.guards.append(code("$item == $value", item=item, value=value))
                case ast.MatchClass(cls=cls, patterns=[] | [ast.MatchAs(pattern=None)] as inner, kwd_attrs=[]):
                    self.guards.append(code("isinstance($item, $cls)", item=item, cls=cls))
                    self.captures |= {name: item for one in inner if (name := getattr(one, "name", None))}
                case ast.MatchMapping(rest=None):
                    self.guards.append(code("isinstance($item, dict)", item=item))
                    self._add_items(item, nested)
                case _:
                    raise _NoEquivalent


def _differs(source: Field) -> bool:
    return not source.new or source.type in (*OPAQUE, "bytes", "Timestamp") or not (source.required or source.repeated)


def _model(pattern: ast.MatchClass) -> Model | None:
    return models().get(sdk_name(pattern.cls) or "")


def _subject(pattern: ast.pattern) -> tuple[Value, bool]:
    """A name for what the pattern matches, and whether the pattern must bind it."""
    above = parent(pattern)
    if isinstance(above, ast.MatchAs) and above.name:
        return code("$name", name=above.name), False
    statement = parent(above) if isinstance(above, ast.match_case) else None
    if isinstance(statement, ast.Match) and is_repeatable(statement.subject):
        return statement.subject, False
    return code(f"matched_{pattern.col_offset}"), True


@rule("pattern", ast.MatchClass)
def match_class(pattern: ast.MatchClass) -> Iterator[Fix]:
    case = enclosing(pattern, ast.match_case)
    if not (model := _model(pattern)) or not case:
        return
    yield from _enum_strings(pattern, model)
    subject, binds = _subject(pattern)
    flat = _Flattened(subject)
    message = f"this pattern matches other things on 1.x, where `{model.new}` always has every field"
    try:
        flat.add(pattern, model)
    except _NoEquivalent:
        yield manual(pattern, f"{message}: match `{model.new}()` and test the rest in a guard").ambiguous()
        return
    guards = [content_test(subject, flat.variants), *flat.guards] if flat.variants else flat.guards
    if not (guards or flat.captures or flat.is_changed):
        return
    if enclosing(pattern, ast.MatchOr):
        yield manual(pattern, f"{message}: give it a `case` of its own, with a `HasField` guard")
        return
    holes = {f"pattern{n}": nested for n, nested in enumerate(flat.kept.values())}
    keywords = ", ".join(f"{name}=${hole}" for name, hole in zip(flat.kept, holes, strict=True))
    binding = f" as {subject.template}" if binds and isinstance(subject, Code) and (guards or flat.captures) else ""
    edits: list[Edit] = [put(pattern, f"$cls({keywords}){binding}", cls=Ref(model.new), **holes)]
    if case.guard and flat.captures:  # The guard reads them, so they are bound on the way to it.
        bound = [code("($name := $value)", name=name, value=value) for name, value in flat.captures.items()]
        guards.append(code("[$bound]", bound=bound))
    else:
        edits += [InsertBefore(case.body[0], code("$name = $value", name=n, value=v)) for n, v in flat.captures.items()]
    edits += [Guard(case, code("$test", test=both(*guards)))] if guards else []
    yield fix(pattern, message, *edits).ambiguous(not flat.is_changed and not flat.variants)


@rule("pattern", ast.MatchOr)
def match_kinds_of_part(pattern: ast.MatchOr) -> Fix | None:
    bare = (one for one in pattern.patterns if isinstance(one, ast.MatchClass) and not one.patterns + one.kwd_patterns)
    variants = [model for one in bare if (model := _model(one)) and model.contents]
    subject, binds = _subject(pattern)
    if len(variants) < len(pattern.patterns) or binds or not (case := enclosing(pattern, ast.match_case)):
        return None
    guard = Guard(case, code("$test", test=content_test(subject, variants)))
    return fix(pattern, "1.x has one class for all parts: ask which field is set", put(pattern, "Part()"), guard)


def _enum_strings(pattern: ast.MatchClass, model: Model) -> Iterator[Fix]:
    for name, nested in zip(pattern.kwd_attrs, pattern.kwd_patterns, strict=True):
        if (source := model.field(name)) and source.type in enum_members():
            for value in (node.value for node in ast.walk(nested) if isinstance(node, ast.MatchValue)):
                if member := member_code(source.type, string(value)):
                    message = f"a `{source.type}` is an integer on 1.x, and matches no string"
                    yield fix(value, message, put(value, member)).under("enum-string")
