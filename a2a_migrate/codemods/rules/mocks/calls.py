"""What tests expect the code under test to pass to a mock of the SDK, where the migrated code passes something else."""

import ast
from collections.abc import Iterator

from a2a_migrate import schema
from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.calls import named_arguments
from a2a_migrate.analysis.models import models
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.recorded import calls_mocked_alike, mocked_name, record_of, recorded_argument
from a2a_migrate.analysis.syntax import (
    argument,
    call_of,
    is_constant,
    is_repeatable,
    last_name,
    parameters,
    parent,
    string,
)
from a2a_migrate.analysis.variables import reaching
from a2a_migrate.codemods.access import built_model, callee
from a2a_migrate.codemods.coercion import coerced
from a2a_migrate.codemods.edits import Append, Edit, Fix, InsertBefore, Ref, Value, code, fix, literal, manual, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.mocks.doubles import is_test
from a2a_migrate.codemods.rules.signatures import argument_edits

_EXPECTING_ONE = (
    "assert_any_await",
    "assert_any_call",
    "assert_awaited_once_with",
    "assert_awaited_with",
    "assert_called_once_with",
    "assert_called_with",
)
EXPECTING = (*_EXPECTING_ONE, "assert_has_awaits", "assert_has_calls")


def _real_calls(mock: ast.expr) -> tuple[str, list[ast.Call]] | None:
    """The function or method of the SDK for which a mock stands, and the project's calls of it."""
    of_sdk = [call for call in calls_mocked_alike(mock) if callee(call) in sdk.api()]
    names = {callee(call) or "" for call in of_sdk}
    return (names.pop(), of_sdk) if len(names) == 1 else None


def expected_calls(assertion: ast.Attribute) -> list[ast.Call]:
    if not (call := call_of(assertion)):
        return []
    if assertion.attr in _EXPECTING_ONE:
        return [call]
    listed = getattr(argument(call, 0, "calls"), "elts", ())
    return [item for item in listed if isinstance(item, ast.Call) and last_name(item) == "call"]


@rule("call-assertion", ast.Attribute, attributes=lambda: EXPECTING)
def expect_new_arguments(assertion: ast.Attribute) -> Iterator[Fix]:
    return _expecting(assertion.value, expected_calls(assertion))


@rule("call-assertion", ast.Name, attributes=lambda: ("call",))
def compare_new_arguments(maker: ast.Name) -> Iterator[Fix]:
    """`call.method(...)`, and `call(...)` where it is compared with what a mock recorded."""
    if (
        isinstance(method := parent(maker), ast.Attribute)
        and (expected := call_of(method))
        and is_test(module_of(maker))
    ):
        yield from _expecting(method, [expected])
    elif expected := call_of(maker):
        side = parent(expected) if isinstance(parent(expected), ast.List) else expected
        others = (other for other in ast.iter_child_nodes(parent(side)) if isinstance(other, ast.expr))
        if record := next(filter(None, map(record_of, others)), None):
            yield from _expecting(record.mock, [expected])


def _expecting(mock: ast.expr, expected: list[ast.Call]) -> Iterator[Fix]:
    if not (found := _real_calls(mock)):
        return
    name, real_calls = found
    entry = sdk.api()[name]
    for call in expected:
        given = named_arguments(call, entry)
        edits = [*argument_edits(call, entry), *_expecting_context(call, real_calls, entry)]
        if "final" in given and "final" in entry.drop and not _is_implied(given["final"], name, given.get("state")):
            advice = "1.x has no `final`, and ends a stream by its state: assert on the state"
            yield manual(given["final"], advice).ambiguous()
        elif edits:
            yield fix(call, f"the migrated code passes other arguments to `{name}`", *edits).ambiguous()
        for slot, value in given.items():
            yield from coerced(value, sdk.described(entry.takes[slot])) if string(value) else ()


def _expecting_context(expected: ast.Call, real_calls: list[ast.Call], entry: sdk.Entry) -> Iterator[Edit]:
    """The migrated code makes up a call context where 0.3 let it be left out."""
    for position, (slot, kind) in enumerate(entry.takes.items()):
        lacking = [call for call in (expected, *real_calls) if slot not in named_arguments(call, entry)]
        if kind == "ServerCallContext" and expected in lacking and len(lacking) > 1:
            is_next = entry.positional is None and not expected.keywords and position == len(expected.args)
            yield Append(expected, code("$any" if is_next else f"{slot}=$any", any=Ref("unittest.mock.ANY")))


def _is_implied(final: ast.expr, method: str, state: ast.expr | None) -> bool:
    """Whether the expected state alone says what the expected `final` does."""
    named = (string(state) or last_name(state)) if state else method.rpartition("_")[2] + "_required"
    members = (member for member in schema.enums()["TaskState"] if named in (member.v03, member.v03_name))
    return named is not None and any(is_constant(final, member.final) for member in members)


@rule("call-assertion", ast.Subscript, calls=("get",))
def read_new_argument(node: ast.expr) -> Fix | None:
    if not (read := recorded_argument(node)) or not (found := _real_calls(read.record.mock)):
        return None
    name, key = found[0], read.key
    entry = sdk.api()[name]
    slot = next((slot for position, slot in enumerate(entry.takes) if key in (position, slot)), None)
    is_named_now = isinstance(key, int) and entry.positional is not None and key >= entry.positional
    if slot is None or not (slot in entry.drop or is_named_now or key in entry.rename):
        return None
    message = f"the migrated code passes `{slot}` to `{name}` in another way, or not at all"
    call = _recorded_call(read.arguments)
    if call and slot not in entry.drop:
        edit = put(node, "$call.kwargs[$name]", call=call, name=literal(entry.rename.get(slot, slot)))
    elif call and slot == "final" and "state" in entry.takes:
        edit = put(node, "was_final($call)", call=call)
    else:
        return manual(node, message).ambiguous()
    return fix(node, message, edit).ambiguous()


def _recorded_call(arguments: ast.expr) -> Value | None:
    """The call of which these are the `args` or `kwargs`, also after `args, kwargs = call` and `kwargs = call[1]`."""
    if not isinstance(arguments, ast.Name):
        return getattr(arguments, "value", None)
    above = parent(reaching(arguments)[0])
    holder = parent(above) if isinstance(above, ast.Tuple) else getattr(above, "value", None)
    call = getattr(holder, "value", None)
    record = record_of(call) if call and is_repeatable(call) else None
    return code("$again", again=ast.unparse(call)) if call and record and record.part == "call" else None


@rule("call-assertion", ast.Name, attributes=lambda: ("str", "repr"))
def print_call(function: ast.Name) -> Fix | None:
    """A test that looks for a state or a field in the text of a recorded call."""
    if not (call := call_of(function)) or len(call.args) != 1 or not (record := record_of(call.args[0])):
        return None
    if record.part not in ("call", "calls") or mocked_name(record.mock) not in ("update_status", "enqueue_event"):
        return None
    if not _real_calls(record.mock):
        return None
    edit = put(call.args[0], "v03_call($call)", call=call.args[0])
    return fix(call, "on 1.x a state prints as a number, and a message in another format", edit).ambiguous()


@rule("call-assertion", ast.AsyncFunctionDef)
def derive_final_in_fake(method: ast.AsyncFunctionDef) -> Fix | None:
    """A fake updater that records `final` is no longer passed it."""
    if method.name != "update_status" or not is_test(module := module_of(method)):
        return None
    names = [parameter.arg for parameter in (*parameters(method)[1:], *method.args.kwonlyargs)]
    is_called = "TaskUpdater.update_status" in map(callee, module.project.calls_named(method.name))
    if "final" not in names[1:] or not is_called or not module.reads("final", method.body[0]):
        return None
    first = method.body[string(getattr(method.body[0], "value", None)) is not None]
    edit = InsertBefore(first, code("final = is_final_state($state)", state=names[0]))
    return fix(method, "the migrated code passes no `final`: it follows from the state", edit).ambiguous()


@rule("call-assertion", ast.AsyncFunctionDef)
def accept_context_in_fake(method: ast.AsyncFunctionDef) -> Fix | None:
    """A fake store that only the project's own code calls needed no `context`."""
    entry, owner = sdk.api().get(f"TaskStore.{method.name}"), parent(method)
    if not entry or not isinstance(owner, ast.ClassDef) or owner.bases or not is_test(module := module_of(method)):
        return None
    taken = [node.arg for node in ast.walk(method.args) if isinstance(node, ast.arg)]
    if "store" not in owner.name.lower() or taken[1:] != list(entry.takes)[:1]:
        return None
    if f"TaskStore.{method.name}" not in map(callee, module.project.calls_named(method.name)):
        return None
    return fix(method, "the migrated code passes a `context`", Append(method, code("context=None"))).ambiguous()


@rule("call-assertion", ast.Subscript, calls=("get",))
def read_new_field(node: ast.expr) -> Fix | None:
    """A test that patches a data class, and reads what it was constructed with."""
    if not (read := recorded_argument(node)) or not (model := models().get(mocked_name(read.record.mock) or "")):
        return None
    source = model.field(str(read.key))
    if not source or source.new == read.key or not any(map(built_model, calls_mocked_alike(read.record.mock))):
        return None
    advice = f"the migrated code passes no `{read.key}` to `{model.new}`: drop the patch, and assert on the real object"
    return manual(node, advice).ambiguous()
