"""Pieces of 1.x code that several rules write."""

import ast
from collections.abc import Collection
from itertools import count

from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import Model
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.syntax import is_repeatable, is_tested, parent
from a2a_migrate.catalog import rules
from a2a_migrate.codemods.access import is_certain, models_of
from a2a_migrate.codemods.edits import Code, Edit, Ref, Remove, Value, both, code, literal, put


def has_field(owner: Value, name: str) -> Code:
    return code('$owner.HasField("$name")', owner=owner, name=name)


def is_instance(value: Value, classes: Collection[str]) -> Code:
    names = [Ref(name) for name in dict.fromkeys(classes)]
    return code(
        "isinstance($value, $names)" if len(names) == 1 else "isinstance($value, ($names))", value=value, names=names
    )


def content_test(part: Value, variants: Collection[Model]) -> Value:
    """Whether a part is one of these kinds."""
    contents = list(dict.fromkeys(name for variant in variants for name in variant.contents))
    if len(contents) == 1:
        return has_field(part, contents[0])
    return code('$part.WhichOneof("content") in ($names)', part=part, names=list(map(literal, contents)))


def part_test(value: ast.expr, variants: Collection[Model]) -> Value:
    """Whether any value is a part of one of these kinds."""
    known = type_of(value)
    is_unwrapped = isinstance(value, ast.Attribute) and value.attr in ("root", "file")
    if (is_certain(known) or is_unwrapped) and {model.new for model in models_of(known)} == {"Part"}:
        return content_test(value, variants)
    if is_repeatable(value):
        return both(is_instance(value, ["Part"]), content_test(value, variants))
    name = new_variable("part", value)
    test = content_test(code(name), variants)
    return code("isinstance($name := $value, Part) and $test", name=name, value=value, test=test)


def new_variable(name: str, at: ast.AST) -> str:
    """A name like this that the file does not use."""
    module = module_of(at)
    options = (name + str(number or "") for number in count())
    return next(option for option in options if option not in module.names and option not in module.binders)


def placeholder(name: str, rule: str) -> Code:
    """A class that lets its module load, and raises with the rule's code when it is used."""
    return code("removed_in_v1($name, $code)", name=literal(name), code=literal(rules()[rule].code))


def settled(test: ast.expr, outcome: bool) -> Edit:
    """Simplify the code around a test whose outcome is now always the same."""
    match above := parent(test):
        case ast.BoolOp() if isinstance(above.op, ast.And) == outcome and (
            is_tested(above) or test is not above.values[-1]
        ):
            return Remove(test)
        case ast.IfExp() if above.test is test:
            return put(above, above.body if outcome else above.orelse)
    return put(test, str(outcome))
