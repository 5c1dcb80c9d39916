"""Builds the real 1.x object that a double describes, where the test cannot tell the two apart."""

import ast
import base64
from collections.abc import Iterator
from dataclasses import dataclass, field

from a2a_migrate.analysis.flow import changes_in_place
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import OPAQUE, Field, Model, enum_members, held_by, models
from a2a_migrate.analysis.module import assigned_value, module_of, scope_of
from a2a_migrate.analysis.syntax import (
    block_of,
    call_of,
    compared_with,
    is_constant,
    parent,
    start,
    statement_of,
    string,
)
from a2a_migrate.analysis.types import (
    ANY,
    NONE,
    NUMBER,
    STR,
    Many,
    Written,
    holds_sdk,
    is_text,
    sdk_names,
)
from a2a_migrate.codemods.coercion import is_json_ready, may_be_dictionary, member_code
from a2a_migrate.codemods.edits import Edit, Ref, Remove, Value, code, put
from a2a_migrate.codemods.rules.constructors import decoded, new_value
from a2a_migrate.codemods.rules.mocks.doubles import (
    UNSEEN,
    Chain,
    Double,
    Doubles,
    chain_above,
    elements,
    holder_of,
)
from a2a_migrate.codemods.rules.mocks.roles import field_at, held_model


class NotReal(Exception):
    """The double does something that no real object could."""


@dataclass
class Plan:
    """The edits that make one double real, and the doubles in it that must then be real too."""

    edits: list[Edit] = field(default_factory=list)
    needs: list[Double] = field(default_factory=list)
    absorbs: list[Double] = field(default_factory=list)  # Those that the edits do away with


class Builder:
    def __init__(self, double: Double, doubles: Doubles, roles: dict[Double, Model]) -> None:
        self._double, self._doubles, self._roles = double, doubles, roles
        self._plan = Plan()
        self._statements: list[ast.stmt] = []
        self._values: list[ast.expr] = []

    def plan(self) -> Plan:
        double = self._double
        self._check_uses(double)
        built = _construction(self._roles[double], self._fields(double, self._roles[double], ()))
        if not self._statements:
            self._plan.edits.append(put(double.call, built))
            return self._plan
        first, holder = statement_of(double.call), holder_of(double.call)
        statements = sorted({first, *self._statements}, key=start)
        self._check_order(statements)
        if holder is None or (isinstance(first, ast.AnnAssign) and len(statements) > 1):
            raise NotReal
        # Where the last value is set, every value is there to be had.
        self._plan.edits += map(Remove, statements[:-1])
        self._plan.edits.append(put(statements[-1], "$holder = $built", holder=ast.unparse(holder), built=built))
        return self._plan

    def _check_uses(self, double: Double) -> None:
        """No rule rewrites what a test reads from a mock, so it must read only what 1.x left alone."""
        if double.is_fake or double.is_implied or any(setting.chain == UNSEEN for setting in double.settings):
            raise NotReal
        for use in double.uses:
            chain, whole = chain_above(use)
            comparison = compared_with(whole)
            is_identity = comparison and isinstance(comparison[0].ops[0], ast.Is | ast.IsNot)
            source = field_at(double, self._roles[double], chain)
            is_plain = source and source.type == "string" and source.new == chain[0] and double.values(*chain)
            if (
                call_of(whole)
                or changes_in_place(use)
                or (chain and not is_plain)
                or (is_identity and _is_held(double))
            ):
                raise NotReal

    def _check_order(self, statements: list[ast.stmt]) -> None:
        """The statements must make one run, in which the double is not yet used and no value changes."""
        block = block_of(statements[0])
        if any(statement not in block for statement in statements):
            raise NotReal
        since, until = start(statements[0]), start(statements[-1])
        module = module_of(self._double.call)
        uses = (use for use in self._double.uses if scope_of(use) is scope_of(self._double.call))
        names = (node for value in self._values for node in ast.walk(value) if isinstance(node, ast.Name))
        rebound = (
            binder for name in names for binder in module.bindings(name.id, name) if start(name) < start(binder) < until
        )
        if any(since < start(use) < until for use in uses) or any(rebound):
            raise NotReal

    def _fields(self, double: Double, model: Model, prefix: Chain) -> dict[str, Value]:
        """The arguments for the object at `prefix`, by their 1.x names."""
        below = [setting for setting in double.settings if _is_below(setting.chain, prefix)]
        found: dict[str, Value] = {}
        for name in dict.fromkeys(setting.chain[len(prefix)] for setting in below):
            chain = (*prefix, name)
            direct = [setting for setting in below if setting.chain == chain]
            self._statements += (setting.statement for setting in direct if setting.statement)
            if len(direct) > 1:
                raise NotReal
            if direct and (direct[0].value is None or is_constant(direct[0].value, None)):
                _check_absent(model, name, is_deleted=direct[0].value is None)
            elif name == "kind" and direct and model.kind and string(direct[0].value) == model.kind:
                continue
            elif source := model.field(name):
                found |= self._field(double, source, chain, direct[0].value if direct else None)
            else:
                raise NotReal
        return found

    def _field(self, double: Double, source: Field, chain: Chain, value: ast.expr | None) -> dict[str, Value]:
        inner = self._merged(value, source) if value else None
        if value and not inner:
            if any(_is_below(setting.chain, chain) for setting in double.settings):
                raise NotReal
            self._values.append(value)
            return self._given(source, value)
        model = self._roles[inner] if inner else held_model(source, double, chain)
        if not model or source.repeated or source.map:
            raise NotReal
        below = {setting.statement for setting in double.settings if _is_below(setting.chain, chain)}
        if inner and not below.issubset(setting.statement for setting in inner.settings):
            raise NotReal
        fields = self._fields(inner, model, ()) if inner else self._fields(double, model, chain)
        return fields if source.inline else {str(source.new): _construction(model, fields)}

    def _merged(self, value: ast.expr, source: Field) -> Double | None:
        """The double that a value is, if it has no other use and so can become part of this constructor."""
        held = self._doubles.at.get(value, [])
        if len(held) != 1 or held[0] not in self._roles or held[0].is_fake:
            return None
        inner = held[0]
        is_here = value is inner.call
        if (
            inner.tested
            or [use for use in inner.uses if use is not value]
            or not (is_here or (source.inline and holder_of(inner.call)))
        ):
            return None
        self._statements += [] if is_here else [statement_of(inner.call)]
        self._plan.absorbs.append(inner)
        return inner

    def _given(self, source: Field, value: ast.expr) -> dict[str, Value]:
        if source.inline or all(name in models() for name in held_by(source)):
            if source.map or not (source.new or source.inline):
                raise NotReal
            self._plan.needs += self._objects_in(value, source)
            return {source.new or "": value}
        if source.type in enum_members() and (member := member_code(source.type, string(value))):
            return {source.name: member}
        if not source.new or not _fits(source, value):
            raise NotReal
        return {source.new: new_value(value, source)}

    def _objects_in(self, value: ast.expr, source: Field) -> Iterator[Double]:
        listed = elements(value) if source.repeated else [value]
        for item in [value] if listed is None else listed:
            held = self._doubles.at.get(item, [])
            if (not held and not holds_sdk(type_of(item))) or any(double not in self._roles for double in held):
                raise NotReal
            # A constructor takes a copy, which later settings would not reach.
            late = (s.statement for double in held for s in double.settings if s.statement)
            if any(scope_of(statement) is scope_of(value) and start(statement) > start(value) for statement in late):
                raise NotReal
            yield from held


def _is_below(chain: Chain, prefix: Chain) -> bool:
    return chain[: len(prefix)] == prefix != chain


def _is_held(double: Double) -> bool:
    """Whether the double goes into another object, which on 1.x holds a copy."""
    holders = (holder_of(use) or parent(use) for use in double.uses)
    return any(isinstance(holder, ast.Attribute | ast.List | ast.keyword) for holder in holders)


def _check_absent(model: Model, name: str, is_deleted: bool) -> None:
    """An object can leave out what was optional, and a part the content of the other kinds."""
    source = model.field(name)
    if (source and (source.required or is_deleted)) or (not source and not model.contents):
        raise NotReal


def _fits(source: Field, value: ast.expr) -> bool:
    """Whether protobuf takes the value for this field, as far as the source shows."""
    given = type_of(value) - NONE
    if source.type in OPAQUE:
        return (may_be_dictionary(given) and is_json_ready(value)) or ast.unparse(value) == "{}"
    if source.type == "bytes":
        return _is_base64(assigned_value(value))
    if source.type in enum_members():
        return sdk_names(given) == {source.type} and not is_text(given)
    if source.repeated:
        return source.type == "string" and all(isinstance(atom, Many) for atom in given)
    if source.type == "string":
        return all(isinstance(atom, Written) or atom in STR | ANY for atom in given) and not may_be_dictionary(given)
    return source.type in ("bool", "int32") and given <= NUMBER


def _is_base64(value: ast.expr) -> bool:
    if (text := string(value)) is None:
        return isinstance(decoded(value), ast.expr)
    try:
        return base64.b64encode(base64.b64decode(text)).decode() == text
    except ValueError:
        return False


def _construction(model: Model, fields: dict[str, Value]) -> Value:
    """The constructor call; the key "" is an object that 1.x merges with this one."""
    if "" in fields and len(fields) == 1:
        return fields[""]
    if "" in fields or (model.new == "Part" and len(fields.keys() & {"text", "data", "raw", "url"}) != 1):
        raise NotReal
    if list(fields) == ["data"]:
        return code("new_data_part($data)", data=fields["data"])
    if "data" in fields:
        fields = fields | {"data": code('{"struct_value": $data}', data=fields["data"])}
    arguments = [code("$name=$value", name=name, value=value) for name, value in fields.items()]
    return code("$cls($arguments)", cls=Ref(model.new), arguments=arguments)
