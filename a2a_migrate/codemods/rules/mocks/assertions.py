"""Assertions on the class of a part, and on validation."""

import ast

from a2a_migrate.analysis.models import models
from a2a_migrate.analysis.syntax import alternatives, call_of, last_name, parent, unpacks
from a2a_migrate.codemods.access import built_model, sdk_name
from a2a_migrate.codemods.edits import Fix, fix, manual, put
from a2a_migrate.codemods.idioms import part_test
from a2a_migrate.codemods.registry import rule


@rule("class-assertion", ast.Attribute, attributes=lambda: ("assertIsInstance", "assertNotIsInstance"))
def assert_content(method: ast.Attribute) -> Fix | None:
    if not (call := call_of(method)) or len(call.args) < 2:
        return None
    value, classes = call.args[:2]
    variants = [model for option in alternatives(classes) if (model := models().get(sdk_name(option) or ""))]
    if len(variants) < len(alternatives(classes)) or not all(model.contents for model in variants):
        return None
    name = "assertTrue" if method.attr == "assertIsInstance" else "assertFalse"
    arguments = [part_test(value, variants), *call.args[2:], *call.keywords]
    edit = put(call, "$case.$name($arguments)", case=method.value, name=name, arguments=arguments)
    return fix(call, "1.x has one class for all parts: assert which field is set", edit)


@rule("expects-validation", ast.withitem)
def expect_no_validation(item: ast.withitem) -> Fix | None:
    expectation, block = item.context_expr, parent(item)
    if not isinstance(expectation, ast.Call) or last_name(expectation) not in ("raises", "assertRaises"):
        return None
    expected = alternatives(expectation.args[0]) if expectation.args else []
    if not any(last_name(option) == "ValidationError" for option in expected):
        return None
    value = getattr(block.body[-1], "value", None) if isinstance(block, ast.With) else None
    if not isinstance(value, ast.Call) or not (model := built_model(value)) or unpacks(value):
        return None
    advice = f"`{model.new}(...)` validates next to nothing on 1.x: test the check in your own code, if you need one"
    return manual(expectation, advice).ambiguous()
