"""A repeated field is no `list` on 1.x, wherever it has been passed."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import guarded_value, module_of
from a2a_migrate.analysis.narrowing import tested_classes
from a2a_migrate.analysis.spread import is_sdk_value, sdk_values
from a2a_migrate.analysis.syntax import (
    INSTANCE_TESTS,
    access_path,
    alternatives,
    call_of,
    end,
    function_of,
    is_constant,
    is_negative,
    is_tested,
    parent,
    probed_attribute,
    start,
)
from a2a_migrate.analysis.types import ANY, GUESSED, NONE, Many, Map, holds_sdk, sdk_names
from a2a_migrate.codemods.access import access_of
from a2a_migrate.codemods.edits import Code, Fix, Ref, Value, code, fix, manual, put
from a2a_migrate.codemods.registry import rule

_NO_LIST = "a repeated field is no `list` on 1.x"


def field_list(node: ast.expr) -> Many | None:
    return next((atom for atom in type_of(node) if isinstance(atom, Many) and atom.field), None)


@rule("container", ast.BinOp)
def add_lists(node: ast.BinOp) -> Iterator[Fix]:
    for side in (node.left, node.right) if isinstance(node.op, ast.Add | ast.Mult) else ():
        if not isinstance(side, ast.BinOp) and field_list(side):
            yield fix(side, _NO_LIST, put(side, "list($items)", items=side))


@rule("container", ast.AugAssign)
def extend_list(node: ast.AugAssign) -> Fix | None:
    if not isinstance(node.op, ast.Add) or not isinstance(node.target, ast.Name) or not field_list(node.target):
        return None
    return fix(node, _NO_LIST, put(node, "$items.extend($more)", items=node.target, more=node.value))


@rule("container", ast.Attribute, attributes=lambda: ("copy", "clear", "index", "count"))
def call_list_method(node: ast.Attribute) -> Fix | None:
    if not (call := call_of(node)) or not field_list(node.value):
        return None
    if node.attr == "clear":
        is_statement = isinstance(parent(call), ast.Expr)
        return (
            fix(call, _NO_LIST, put(parent(call), "del $items[:]", items=node.value)).ambiguous()
            if is_statement
            else None
        )
    target = call if node.attr == "copy" else node.value
    return fix(call, _NO_LIST, put(target, "list($items)", items=node.value)).ambiguous(node.attr != "copy")


def is_message_element(target: ast.Subscript) -> bool:
    fields = (atom for atom in type_of(target.value) if isinstance(atom, Many | Map) and atom.field)
    return any(holds_sdk(atom.item if isinstance(atom, Many) else atom.value) for atom in fields)


def element_assignment(target: ast.Subscript, value: Value) -> Code:
    index: Value = target.slice
    if isinstance(index, ast.Slice):
        bounds = [bound or code("None") for bound in (index.lower, index.upper)]
        index = code("slice($bounds)", bounds=[*bounds, *filter(None, [index.step])])
    return code("set_item($items, $index, $value)", items=target.value, index=index, value=value)


def _may_be_held(element: ast.Subscript, statement: ast.Assign) -> bool:
    """Whether a variable that is read later may be the old element, which `CopyFrom` would overwrite."""
    names = (node for node in sdk_values(module_of(statement)) if isinstance(node, ast.Name))
    later = (name for name in names if function_of(name) is function_of(statement) and start(name) > end(statement))
    others = (name for name in later if name.id != access_path(statement.value))
    return any(sdk_names(type_of(name)) & sdk_names(type_of(element)) for name in others)


@rule("container", ast.Assign)
def assign_element(statement: ast.Assign) -> Fix | None:
    target = statement.targets[0]
    if not isinstance(target, ast.Subscript) or not is_sdk_value(target.value) or not is_message_element(target):
        return None
    if len(statement.targets) > 1:
        return manual(target, f"{_NO_LIST}: delete the old elements, then `extend` it")
    if isinstance(target.slice, ast.Slice) or (field_list(target.value) and _may_be_held(target, statement)):
        return fix(target, _NO_LIST, put(statement, element_assignment(target, statement.value)))
    value = "$value" if field_list(target.value) else "security_scheme($value)"
    edit = put(statement, f"$target.CopyFrom({value})", target=target, value=statement.value)
    return fix(target, "an element of a 1.x container cannot be assigned", edit)


def _may_be_field_list(node: ast.expr) -> bool:
    """Also `parts` and the like of an untraced object: a wider test for a list does no harm to anything else."""
    module, probe = module_of(node), probed_attribute(guarded_value(node))
    is_named_so = probe is not None and probe[1] in ("artifacts", "history", "parts", "skills")
    return bool(field_list(node)) or (is_named_so and type_of(node) >= ANY and module.path in module.project.near_sdk)


@rule("container", calls=INSTANCE_TESTS)
def test_for_list(call: ast.Call) -> Fix | None:
    if len(call.args) < 2:
        return None
    lists = [node for node in alternatives(call.args[1]) if isinstance(node, ast.Name) and node.id == "list"]
    if not lists or not _may_be_field_list(call.args[0]) or not tested_classes(call.args[1], type_of):
        return None
    return fix(call, _NO_LIST, put(lists[0], "$sequence", sequence=Ref("collections.abc.MutableSequence"))).ambiguous()


@rule("container", ast.Compare)
def test_for_none(comparison: ast.Compare) -> Fix | None:
    """For a list that was read earlier; a test on the field itself is rewritten with the read."""
    items = comparison.left
    if not is_constant(comparison.comparators[0], None) or (isinstance(items, ast.Attribute) and access_of(items)):
        return None
    if not is_sdk_value(items) or not field_list(items) or not type_of(items) >= NONE:
        return None
    template = "not $items" if not is_negative(comparison) else "$items" if is_tested(comparison) else "bool($items)"
    if any(not isinstance(atom, Many) for atom in type_of(items) - NONE - ANY - GUESSED):  # These may be falsy too.
        template = "$items not in (None, [])" if is_negative(comparison) else "$items in (None, [])"
    return fix(
        comparison, "an unset list is empty on 1.x, and never None", put(comparison, template, items=items)
    ).ambiguous()
