"""Assertions on what the code under test passed to a mock, on the class of a part, and on validation."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.calls import named_arguments
from a2a_migrate.analysis.models import member_labelled, models
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.recorded import mocked_name, record_of, recorded_argument
from a2a_migrate.analysis.syntax import alternatives, argument, is_repeatable, last_name, parent, string, unpacks
from a2a_migrate.analysis.variables import reaching
from a2a_migrate.codemods.access import built_model, callee, sdk_name
from a2a_migrate.codemods.coercion import coerced
from a2a_migrate.codemods.edits import Code, Fix, code, fix, literal, manual, put
from a2a_migrate.codemods.idioms import part_test
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.mocks.doubles import assigned_value
from a2a_migrate.codemods.rules.signatures import argument_edits

_EXPECTING = (
    "assert_any_await",
    "assert_any_call",
    "assert_awaited_once_with",
    "assert_awaited_with",
    "assert_called_once_with",
    "assert_called_with",
)
_FINAL_STATES = ("completed", "failed", "canceled", "rejected", "input_required")


def _mocked(mock: ast.expr) -> tuple[str, sdk.Entry] | None:
    """The function or method of the SDK for which a mock stands, if the project calls it."""
    name = mocked_name(mock)
    called = {callee(call) for call in module_of(mock).project.calls_named(name or "")}
    found = [path for path in called if path in sdk.api() and path]
    return (found[0], sdk.api()[found[0]]) if len(found) == 1 else None


def _expected_calls(assertion: ast.Attribute) -> list[ast.Call]:
    call = parent(assertion)
    if not isinstance(call, ast.Call) or call.func is not assertion:
        return []
    if assertion.attr in _EXPECTING:
        return [call]
    listed = getattr(argument(call, 0, "calls"), "elts", ())
    return [item for item in listed if isinstance(item, ast.Call) and last_name(item) == "call"]


@rule("call-assertion", ast.Attribute, attributes=lambda: (*_EXPECTING, "assert_has_calls", "assert_has_awaits"))
def expect_new_arguments(assertion: ast.Attribute) -> Iterator[Fix]:
    if not (found := _mocked(assertion.value)):
        return
    name, entry = found
    for call in _expected_calls(assertion):
        given = named_arguments(call, entry)
        if "final" in given and "final" in entry.drop and _implied_final(name, given) != _flag(given["final"]):
            yield manual(given["final"], "1.x has no `final`, and ends a stream by its state: assert on the state")
        elif edits := list(argument_edits(call, entry)):
            yield fix(call, f"the migrated code passes other arguments to `{name}`", *edits).ambiguous()
        for slot, value in given.items():
            yield from coerced(value, sdk.described(entry.takes[slot])) if string(value) else ()


def _flag(value: ast.expr) -> object:
    return value.value if isinstance(value, ast.Constant) else value


def _implied_final(method: str, given: dict[str, ast.expr]) -> bool | None:
    """What the state alone says about the end of the stream; None if the source does not show it."""
    if "state" not in given:
        return method.endswith("requires_input")
    state = (string(given["state"]) or last_name(given["state"]) or "").replace("-", "_")
    return state in _FINAL_STATES if member_labelled("TaskState", state.replace("_", "-")) else None


@rule("call-assertion", ast.Subscript, ast.Call)
def read_new_argument(node: ast.expr) -> Fix | None:
    if not (read := recorded_argument(node)) or not (found := _mocked(read[0].mock)):
        return None
    (_, key), (name, entry) = read, found
    slots = list(entry.takes)
    slot = key if isinstance(key, str) else slots[key] if 0 <= key < len(slots) else None
    is_named_now = isinstance(key, int) and entry.positional is not None and key >= entry.positional
    if slot is None or not (slot in entry.drop or is_named_now or (key == slot and slot in entry.rename)):
        return None
    message = f"the migrated code passes `{slot}` to `{name}` in another way, or not at all"
    call = _recorded_call(node)
    if slot in entry.drop:
        is_derived = call is not None and slot == "final" and "state" in entry.takes
        new = code("was_final($call)", call=call) if is_derived else None
    else:
        new = call and code("$call.kwargs[$name]", call=call, name=literal(entry.rename.get(slot, slot)))
    return fix(node, message, put(node, new)).ambiguous() if new else manual(node, message).ambiguous()


def _recorded_call(read: ast.expr) -> ast.expr | Code | None:
    """An expression for the call whose argument is read."""
    arguments = read.func.value if isinstance(read, ast.Call) else read.value  # type: ignore[attr-defined]
    source = assigned_value(arguments)
    if source is arguments and isinstance(source, ast.Name):  # Unpacked from the call
        binders = reaching(source)
        source = parent(parent(binders[0]))
    call = getattr(source, "value", None)
    if not call or not (record := record_of(call)) or record.part != "call":
        return None
    return call if source is arguments else code("$copy", copy=ast.unparse(call)) if is_repeatable(call) else None


@rule("class-assertion", ast.Attribute, attributes=lambda: ("assertIsInstance", "assertNotIsInstance"))
def assert_content(method: ast.Attribute) -> Fix | None:
    call = parent(method)
    if not isinstance(call, ast.Call) or len(call.args) < 2:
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
    last = getattr(block, "body", [None])[-1]
    value = getattr(last, "value", None)
    if not (model := built_model(value)) or unpacks(value):
        return None
    advice = f"`{model.new}(...)` validates next to nothing on 1.x: test the check in your own code, if you need one"
    return manual(expectation, advice).ambiguous()
