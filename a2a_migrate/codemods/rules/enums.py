"""States and roles were string enums, and are integers on 1.x."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import chain

from a2a_migrate import schema
from a2a_migrate.analysis.calls import receiving_parameters
from a2a_migrate.analysis.classes import declared_fields
from a2a_migrate.analysis.containers import element_type
from a2a_migrate.analysis.inference import attribute_type, type_of
from a2a_migrate.analysis.models import enum_members
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.parameters import declared_type
from a2a_migrate.analysis.spread import sdk_values
from a2a_migrate.analysis.syntax import (
    Sequence,
    argument,
    builtin_call,
    call_of,
    compared_with,
    function_of,
    is_constant,
    is_negative,
    is_repeatable,
    is_tested,
    last_name,
    parent,
    probed_attribute,
    receiving_call,
    string,
)
from a2a_migrate.analysis.types import JSON, NONE, STR, Class, Instance, Sdk, Type, is_mixed, is_text, sdk_names, union
from a2a_migrate.codemods.access import sdk_name
from a2a_migrate.codemods.coercion import enum_helper, member_code
from a2a_migrate.codemods.edits import Edit, Fix, code, fix, literal, manual, put
from a2a_migrate.codemods.idioms import settled
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.sinks import is_packed, is_shown, is_shown_in_literal, leaves_the_program, reaches_json

_TRANSPORTS = ("jsonrpc", "grpc", "http_json")


def enum_of(value: Type) -> str | None:
    names = sdk_names(value) & enum_members().keys()
    return names.pop() if len(names) == 1 else None


def _is_sure(value: Type) -> bool:
    return all(isinstance(atom, Sdk) for atom in value)


def _written_member(node: ast.expr) -> schema.Member | None:
    """The member that `TaskState.working` names."""
    if isinstance(node, ast.Attribute) and (enum := sdk_name(node.value)) in enum_members():
        return next((member for member in schema.enums()[enum or ""] if member.v03_name == node.attr), None)
    return None


def _converted(node: ast.expr, enum: str, job: str, target: ast.expr | None = None) -> Edit:
    if job != "text" and (member := _written_member(node)):
        return put(target or node, literal(str(member.v03 if job == "value" else member.v03_name)))
    return put(target or node, "$convert($value)", convert=enum_helper(enum, job), value=node)


@cache
def _member_names() -> set[str]:
    return {*_TRANSPORTS, "cookie", "header", "query"}.union(*enum_members().values())


@rule("enum-member", ast.Attribute, attributes=_member_names)
def use_new_member(node: ast.Attribute) -> Fix | None:
    enum = sdk_name(node.value) or ""
    if enum == "In":
        return fix(node, "the place of an API key is a plain string on 1.x", put(node, literal(node.attr)))
    is_transport = enum == "TransportProtocol" and node.attr in _TRANSPORTS
    if new := node.attr.upper() if is_transport else enum_members().get(enum, {}).get(node.attr):
        message = f"`{enum}.{node.attr}` is `{new}` on 1.x"
        return replace(fix(node, message, put(node, "$enum.$new", enum=node.value, new=new)), fallback=True)
    return None


@rule("enum-label", ast.Attribute, attributes=lambda: ("value", "name"), calls=["getattr", "hasattr"])
def read_label(node: ast.expr) -> Fix | None:
    if not (probe := probed_attribute(node)) or probe[1] not in ("value", "name"):
        return None
    member, job = probe
    known = type_of(member)
    if Sdk("In") in known and isinstance(node, ast.Attribute):
        return fix(node, "the place of an API key is a plain string on 1.x", put(node, member))
    if not (enum := enum_of(known)):
        return None
    message = f"a `{enum}` is an integer on 1.x, and has no `{job}`"
    if isinstance(node, ast.Attribute):
        return fix(node, message, _converted(member, enum, job, node)).ambiguous(is_mixed(known))
    if _is_sure(known):
        edit = settled(node, True) if last_name(node) == "hasattr" else _converted(member, enum, job, node)
    elif not is_repeatable(member):
        return manual(node, f"{message}: use `{enum}.Name(...)`").ambiguous()
    elif last_name(node) == "hasattr":
        edit = put(node, "isinstance($member, int) or $node", member=member, node=node)
    else:
        template = "$convert($member) if isinstance($member, int) else $node"
        edit = put(node, template, convert=enum_helper(enum, job), member=member, node=node)
    return fix(node, message, edit).ambiguous()


@rule("enum-string", ast.Module)
def keep_string_meaning(tree: ast.Module) -> Iterator[Fix | None]:
    for node in sdk_values(module_of(tree)):
        above = parent(node)
        is_receiver = isinstance(above, ast.Attribute) and not hasattr(str, above.attr)
        if is_receiver or not (enum := enum_of(type_of(node))):
            continue
        if compared_with(node):
            yield _compared(node, enum)
        elif isinstance(above := parent(node), ast.Match):
            yield from _matched(above, enum)
        elif is_shown(_with_fallback(node)) or is_shown_in_literal(node):
            message = f"a `{enum}` prints as a number on 1.x"
            yield fix(node, message, _converted(node, enum, "text")).under("enum-label").ambiguous()
        elif enum == "TaskState" and _may_be_unknown(node) and (edit := _truth_of(node)):
            yield fix(node, "the state `unknown` is 0 on 1.x, and so false", edit).under("enum-class").ambiguous()
        elif _is_declared_as_string(node):
            message = f"a `{enum}` is no string on 1.x, and one is expected here"
            yield fix(node, message, _converted(node, enum, "text")).under("enum-label").ambiguous()
        elif _is_used_as_string(node):
            message = f"a `{enum}` is no string on 1.x"
            yield fix(node, message, _converted(node, enum, "value")).under("enum-label").ambiguous()


def _with_fallback(node: ast.expr) -> ast.expr:
    above = parent(node)
    return above if isinstance(above, ast.BoolOp) and isinstance(above.op, ast.Or) else node


def _may_be_unknown(state: ast.expr) -> bool:
    """Whether a truth test could meet the state `unknown`, or is there to find None."""
    known, modules = type_of(state), module_of(state).project.modules.values()
    if known - NONE != {Sdk("TaskState")} or not (is_tested(state) or isinstance(parent(state), ast.BoolOp)):
        return False
    return known >= NONE or any(_written_member(node) for one in modules for node in one.attributes.get("unknown", ()))


def _truth_of(state: ast.expr) -> Edit | None:
    if is_tested(state):
        above = parent(state)
        is_negated = isinstance(above, ast.UnaryOp)
        return (
            put(above, "$state is None", state=state) if is_negated else put(state, "$state is not None", state=state)
        )
    match above := parent(state):
        case ast.BoolOp(op=ast.Or(), values=[first, other]) if first is state and is_repeatable(state):
            return put(above, "$other if $state is None else $state", state=state, other=other)
    return None


def _compared(node: ast.expr, enum: str) -> Fix | None:
    comparison, other = compared_with(node) or (None, node)
    assert comparison
    operator = comparison.ops[0]
    is_membership = isinstance(operator, ast.In | ast.NotIn)
    if isinstance(operator, ast.Is | ast.IsNot):
        if is_constant(other, None) or not _written_member(other) or _written_member(node):
            return None
        edit = put(comparison, "$a $sign $b", a=node, sign="!=" if is_negative(comparison) else "==", b=other)
        return fix(comparison, "the members of 1.x are integers, so compare them by value", edit)
    if is_membership and node is not comparison.left:
        return fix(node, f"a `{enum}` is no string on 1.x", _converted(node, enum, "value")).ambiguous()
    options = other.elts if is_membership and isinstance(other, Sequence) else [other]
    texts = [option for option in options if string(option) is not None]
    members = [member_code(enum, string(text)) for text in texts]
    message = f"a `{enum}` is an integer on 1.x, and never equals a string"
    is_literal = bool(texts) and (not is_membership or isinstance(other, Sequence))
    if is_literal and any(members) and _is_sure(type_of(node) - NONE):
        return fix(comparison, message, *(put(text, new) for text, new in zip(texts, members, strict=True) if new))
    against = element_type(type_of(other), type_of) if is_membership else type_of(other)
    if (is_literal and not any(members)) or not (is_text(against) or against & JSON):
        return None
    edits = [_converted(node, enum, "value")]
    if _written_member(node) and not is_membership and not is_literal and not enum_of(against):
        edits.append(_converted(other, enum, "value"))  # An annotation that says `str` may hide a state.
    elif enum_of(against):
        if is_membership and not isinstance(other, Sequence):
            edits.append(put(other, "map($label, $items)", label=enum_helper(enum, "value"), items=other))
        elif not is_membership and node is not comparison.left and is_text(type_of(node)):
            return None  # The other side sees to both.
        else:
            edits += [_converted(option, enum, "value") for option in options if enum_of(type_of(option))]
    return fix(comparison, message, *edits).ambiguous(not _written_member(node))


@rule("enum-string", ast.Compare, ast.Match)
def test_string_against_members(test: ast.Compare | ast.Match) -> Fix | None:
    """`label in (TaskState.failed, ...)` and `case TaskState.failed:` found a string too."""
    if isinstance(test, ast.Match):
        patterns = (inner for case in test.cases for inner in getattr(case.pattern, "patterns", [case.pattern]))
        subject, options = test.subject, [one.value for one in patterns if isinstance(one, ast.MatchValue)]
    else:
        subject, options = test.left, getattr(test.comparators[0], "elts", [])
    members = [option for option in options if last_name(option) in _member_names() and _written_member(option)]
    if not members or enum_of(known := type_of(subject)) or not (is_text(known) or known & JSON):
        return None
    enum = enum_of(type_of(members[0])) or ""
    labelled = members if string(subject) is not None else [subject, *members]
    edits = (_converted(node, enum, "value") for node in labelled)
    return fix(subject, f"a `{enum}` is an integer on 1.x, and never equals a string", *edits)


def _matched(statement: ast.Match, enum: str) -> Iterator[Fix]:
    for case in statement.cases:
        for pattern in ast.walk(case.pattern):
            if isinstance(pattern, ast.MatchValue) and (member := member_code(enum, string(pattern.value))):
                yield fix(
                    pattern, f"a `{enum}` is an integer on 1.x, and matches no string", put(pattern.value, member)
                )


def _is_declared_as_string(node: ast.expr) -> bool:
    """Whether the value goes where an annotation says `str`, so that no rule will know it for a state after that."""
    above, function = parent(node), function_of(node)
    if isinstance(above, ast.IfExp | ast.BoolOp) and getattr(above, "test", None) is not node:
        return _is_declared_as_string(above)
    annotations = [parameter.annotation for parameter in receiving_parameters(node, type_of)]
    if isinstance(above, ast.AnnAssign):
        annotations = [above.annotation]
    elif isinstance(above, ast.Return) and function:
        annotations = [function.returns]
    elif not annotations and (call := receiving_call(node)):
        classes = (atom.node for atom in type_of(call.func) if isinstance(atom, Class))
        fields = (enumerate(declared_fields(cls)) for cls in classes)
        annotations = [
            field.annotation
            for position, field in chain(*fields)
            if argument(call, position, last_name(field.target) or "") is node
        ]
    return bool(annotations) and all(declared_type(one, type_of) - NONE == STR for one in annotations)


def _is_own_enum(cls: ast.AST) -> bool:
    return isinstance(cls, ast.ClassDef) and any(last_name(base) in ("Enum", "StrEnum") for base in cls.bases)


def _is_used_as_string(node: ast.expr) -> bool:
    above, call = parent(node), receiving_call(node)
    if isinstance(above, ast.Attribute):
        return call_of(above) is not None and not type_of(node) & JSON
    if isinstance(above, ast.Subscript) and above.value is node:
        return not type_of(node) & JSON and not is_mixed(type_of(node))
    if isinstance(above, ast.Assign) and _is_own_enum(parent(above)):
        return True
    if call and any(isinstance(atom, Class) and _is_own_enum(atom.node) for atom in type_of(call.func)):
        return True
    if call and last_name(call) in ("assertEqual", "assertNotEqual", "assertIn", "assertNotIn"):
        others = union(type_of(other) for other in call.args[:2] if other is not node)
        against = others | element_type(others, type_of)
        return is_text(against) and not enum_of(against)
    if isinstance(above, ast.Lambda) or builtin_call(call, "len"):
        return not isinstance(above, ast.Lambda) or last_name(receiving_call(above)) in ("sorted", "sort", "min", "max")
    if isinstance(above, ast.BinOp):
        return isinstance(above.op, ast.Add) and is_text(type_of(above))
    keyed = above.value if isinstance(above, ast.Subscript) and above.slice is node else None
    if call and isinstance(call.func, ast.Attribute) and call.func.attr in ("get", "pop") and call.args[:1] == [node]:
        keyed = call.func.value
    if keyed:
        keys = element_type(type_of(keyed), type_of)
        return (is_text(keys) or bool(keys & JSON)) and not enum_of(keys)
    if is_packed(node) and isinstance(above, ast.expr) and last_name(receiving_call(above)) == "join":
        return True
    return not _is_in_table(node) and (reaches_json(node) or leaves_the_program(node))


def _is_in_table(member: ast.expr) -> bool:
    """A named table of members may also be searched, so it gets its labels where it is encoded."""
    table = parent(member)
    is_listed = isinstance(table, Sequence) and all(map(_written_member, table.elts))
    is_key = isinstance(table, ast.Dict) and member in table.keys
    return (is_listed or is_key) and isinstance(parent(table), ast.Assign | ast.AnnAssign)


@rule("enum-label", calls=["asdict"])
def label_in_dataclass(call: ast.Call) -> Fix | None:
    if len(call.args) != 1:
        return None
    record = call.args[0]
    classes = (atom.node for atom in type_of(record) if isinstance(atom, Instance))
    names = [last_name(field.target) or "" for cls in classes for field in declared_fields(cls)]
    held = {name: enum for name in names if (enum := enum_of(attribute_type(type_of(record), name, call)))}
    if not held:
        return None
    message = f"`{next(iter(held))}` is an integer in this dictionary on 1.x, and no longer its label"
    if not is_repeatable(record):
        return manual(call, f"{message}: put the object in a variable and run `apply` again").ambiguous()
    new = code("$call", call=call)
    for name, enum in held.items():
        label = code("$convert($record.$name)", convert=enum_helper(enum, "value"), record=record, name=name)
        new = code('$rest | {"$name": $label}', rest=new, name=name, label=label)
    return fix(call, message, put(call, new)).ambiguous()
