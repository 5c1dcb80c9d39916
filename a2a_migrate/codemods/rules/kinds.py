"""Telling objects apart: `isinstance` on the kinds of part, `kind`, `type` and `hasattr`."""

import ast

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import Model, models
from a2a_migrate.analysis.syntax import (
    builtin_call,
    compared_with,
    is_negative,
    is_repeatable,
    parent,
    probed_attribute,
    strings_in,
)
from a2a_migrate.analysis.types import is_mixed
from a2a_migrate.codemods.access import access_of, is_certain, models_of, named_classes, sdk_name
from a2a_migrate.codemods.edits import Edit, Fix, Remove, Value, code, either, fix, literal, negated, put
from a2a_migrate.codemods.idioms import content_test, is_instance, part_test, settled
from a2a_migrate.codemods.registry import rule


def _variant(node: ast.expr) -> Model | None:
    model = models().get(sdk_name(node) or "")
    return model if model and model.contents else None


@rule("part-test", calls=["isinstance"])
def test_content(call: ast.Call) -> Fix | None:
    if not builtin_call(call, "isinstance") or len(call.args) != 2:
        return None
    value, classes = call.args[0], named_classes(call.args[1])
    if not (variants := list(filter(None, map(_variant, classes)))):
        return None
    test = part_test(value, variants)
    if others := [option for option in classes if not _variant(option)]:
        template = "isinstance($value, $others)" if len(others) == 1 else "isinstance($value, ($others))"
        test = either(test, code(template, value=value, others=others))
    return fix(call, "1.x has one class for all parts: ask which field is set", put(call, test))


@rule("part-test", ast.Compare)
def test_exact_class(comparison: ast.Compare) -> Fix | None:
    left, right = comparison.left, comparison.comparators[0]
    if not isinstance(left, ast.Call) or not builtin_call(left, "type") or not (variant := _variant(right)):
        return None
    test = negated(part_test(left.args[0], [variant]), is_negative(comparison))
    return fix(comparison, "1.x has one class for all parts: ask which field is set", put(comparison, test))


@rule("kind", ast.Attribute, attributes=lambda: ("kind", "type"), calls=["getattr"])
def read_kind(node: ast.expr) -> Fix | None:
    if not (probe := probed_attribute(node)) or probe[1] not in ("kind", "type"):
        return None
    owner, name = probe
    known = type_of(owner)
    tagged = {
        model.name: tag for model in models_of(known) if (tag := model.kind if name == "kind" else model.scheme_type)
    }
    if not tagged or isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        return None
    is_direct = isinstance(node, ast.Attribute)
    is_native = (is_direct and not is_mixed(known)) or is_certain(known)
    comparison = compared_with(node)
    labels = (
        strings_in(comparison[1])
        if (comparison and comparison[0].left is node) or (comparison and isinstance(comparison[1], ast.Constant))
        else None
    )
    edit = put(node, "kind_of($owner)" if name == "kind" else "scheme_type($owner)", owner=owner)
    if comparison and labels and is_native and (test := _kind_test(owner, name, labels)):
        edit = put(comparison[0], negated(test, is_negative(comparison[0])))
    elif not is_native and (name == "type" or (isinstance(node, ast.Call) and not _defaults_to_none(node))):
        edit = put(node, "get_field($arguments)", arguments=[owner, literal(name), *getattr(node, "args", [])[2:]])
    rule_name = "part-test" if all(models()[model].contents for model in tagged) else "kind"
    return fix(node, f"1.x objects have no `{name}`", edit).under(rule_name).ambiguous(not is_direct or is_mixed(known))


def _defaults_to_none(call: ast.Call) -> bool:
    return all(isinstance(default, ast.Constant) and default.value is None for default in call.args[2:])


def _kind_test(owner: ast.expr, name: str, labels: list[str]) -> Value | None:
    meant = [model for model in models().values() if (model.kind if name == "kind" else model.scheme_type) in labels]
    if len(meant) < len(labels) or len({model.new == "Part" for model in meant}) > 1:
        return None
    if meant[0].new != "Part":
        return is_instance(owner, [model.new for model in meant])
    is_only_part = {model.new for model in models_of(type_of(owner))} == {"Part"}
    return content_test(owner, meant) if is_only_part else part_test(owner, meant)


@rule("event-state", ast.Attribute, attributes=lambda: ("state",))
def read_state_of_event(node: ast.Attribute) -> Fix | None:
    known = type_of(node.value)
    names = {model.name for model in models_of(known)}
    if "TaskStatusUpdateEvent" not in names or "TaskStatus" in names or is_mixed(known):
        return None
    return fix(node, "the state of an event is in its `status`", put(node, "$event.status.state", event=node.value))


@rule("hasattr", calls=["hasattr"])
def test_attribute(call: ast.Call) -> Fix | None:
    if not builtin_call(call, "hasattr") or not (probe := probed_attribute(call)):
        return None
    owner, name = probe
    known = type_of(owner)
    if not (candidates := models_of(known)):
        return None
    edit = _dump_test(call, owner) if name in sdk.PYDANTIC_DUMPS + sdk.PYDANTIC_COPIES else None
    access = access_of(call)
    having = access.having if access else [model for model in candidates if name == "kind" and model.kind]
    if not edit:
        if not having or (access and not access.is_old_spelling and not any(model.contents for model in having)):
            return None
        is_everywhere = (
            not access.lacking if access else len(having) >= len([m for m in candidates if m.name != "Part"])
        )
        if name == "metadata":
            return None
        edit = _presence_test(call, owner, name, having, is_everywhere)
    return fix(call, f"`hasattr(..., {name!r})` gives another answer on 1.x", *edit).ambiguous()


def _dump_test(call: ast.Call, owner: ast.expr) -> list[Edit]:
    return [settled(call, True) if is_certain(type_of(owner)) else put(owner, "as_v03($owner)", owner=owner)]


def _presence_test(call: ast.Call, owner: ast.expr, name: str, having: list[Model], is_everywhere: bool) -> list[Edit]:
    known = type_of(owner)
    if name == "root" and having[0].name == "Part" and not is_mixed(known):
        if (statement := _mere_unwrapping(call, owner)) is not None:
            return [Remove(statement)]
        above = parent(call)
        if is_certain(known) or (isinstance(above, ast.IfExp) and ast.dump(above.orelse) == ast.dump(owner)):
            return [settled(call, True)]
        return [put(call, is_instance(owner, ["Part"]))]
    if is_everywhere and is_certain(known):
        return [settled(call, True)]
    if all(model.contents for model in having) and not is_mixed(known) and (is_certain(known) or is_repeatable(owner)):
        return [put(call, part_test(owner, having))]
    return [put(call.func, "has_field")]


def _mere_unwrapping(test: ast.Call, part: ast.expr) -> ast.If | None:
    """`if hasattr(part, "root"): part = part.root`"""
    match statement := parent(test):
        case ast.If(body=[ast.Assign(targets=[target], value=ast.Attribute(value=owner, attr="root"))], orelse=[]):
            is_elif = getattr(parent(statement), "orelse", None) == [statement]
            return statement if not is_elif and ast.unparse(target) == ast.unparse(owner) == ast.unparse(part) else None
    return None
