"""What a test reads back from a mock's `call_args` is what the code under test passed to it."""

import ast
from dataclasses import dataclass, replace

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.syntax import Comprehension, argument, last_name, parent, string
from a2a_migrate.analysis.types import MOCK, NOTHING, Infer, Type, holds_sdk, union
from a2a_migrate.analysis.variables import reaching

_RECORDS = {"call_args": "call", "await_args": "call", "call_args_list": "calls", "await_args_list": "calls"}
_RECORDS |= {"mock_calls": "calls"}


@dataclass(frozen=True)
class Record:
    """A mock's "calls", one "call", or that call's "args" or "kwargs"."""

    mock: ast.expr
    part: str


@dataclass(frozen=True)
class RecordedArgument:
    record: Record
    arguments: ast.expr  # The "args" or "kwargs"
    key: int | str


def record_of(node: ast.expr, depth: int = 0) -> Record | None:
    match node:
        case ast.Attribute(value=mock, attr=name) if name in _RECORDS:
            return Record(mock, _RECORDS[name])
        case ast.Attribute(value=call, attr="args" | "kwargs") if _is(found := record_of(call, depth), "call"):
            return found and replace(found, part=node.attr)
        case ast.Subscript(value=whole, slice=index):
            return _item(record_of(whole, depth), index.value if isinstance(index, ast.Constant) else index)
        case _ if isinstance(node, Comprehension) and not isinstance(node, ast.DictComp):
            return found and replace(found, part="calls") if _is(found := record_of(node.elt, depth), "call") else None
        case ast.Name() if depth < 4 and len(binders := reaching(node)) == 1:
            return _bound(binders[0], depth + 1)
    return None


def _is(record: Record | None, part: str) -> bool:
    return record is not None and record.part == part


def _item(whole: Record | None, index: object) -> Record | None:
    if whole and whole.part == "calls":
        return whole if isinstance(index, ast.Slice) else replace(whole, part="call")
    if whole and whole.part == "call" and isinstance(index, int):
        return replace(whole, part="kwargs" if index else "args")
    return None


def _bound(target: ast.AST, depth: int) -> Record | None:
    match above := parent(target):
        case ast.Assign(value=value):
            return record_of(value, depth)
        case ast.For(iter=items) | ast.comprehension(iter=items) if _is(found := record_of(items, depth), "calls"):
            return _item(found, 0)
        case ast.Tuple(elts=targets) if isinstance(target, ast.expr):
            return _item(_bound(above, depth), targets.index(target))
    return None


def recorded_argument(node: ast.expr) -> RecordedArgument | None:
    """For `args[0]`, `kwargs["name"]` and `kwargs.get("name")` of a recorded call."""
    match node:
        case (
            ast.Subscript(value=whole, slice=ast.Constant(value=int() | str() as key))
            | ast.Call(func=ast.Attribute(value=whole, attr="get"), args=[ast.Constant(value=str(key)), *_])
        ) if module_of(node).attributes.keys() & _RECORDS.keys():
            record = record_of(whole)
            return RecordedArgument(record, whole, key) if record and record.part in ("args", "kwargs") else None
    return None


def mocked_name(mock: ast.expr) -> str | None:
    """The function, method or class for which a mock stands: its attribute's name, or what `patch` replaced."""
    if name := _patched_name(mock):
        return name
    for binder in reaching(mock) if isinstance(mock, ast.Name) else ():
        above = parent(binder)
        patch = above.context_expr if isinstance(above, ast.withitem) else getattr(above, "value", None)
        if isinstance(binder, ast.arg) and isinstance(above, ast.arguments) and binder in above.args:
            decorators = reversed(getattr(parent(above), "decorator_list", ()))
            patches = [node for node in decorators if last_name(node) in ("patch", "object")]
            given = [parameter for parameter in above.args if parameter.arg != "self"]
            patch = dict(zip(given, patches, strict=False)).get(binder)
        if name := _patched_name(patch):
            return name
    return last_name(mock)


def _patched_name(patch: ast.AST | None) -> str | None:
    if not isinstance(patch, ast.Call) or last_name(patch) not in ("patch", "object"):
        return None
    return next((text.rpartition(".")[2] for text in map(string, patch.args[:2]) if text), None)


def calls_mocked_by(mock: ast.expr) -> list[ast.Call]:
    """The project's calls of anything that is named like what the mock stands for."""
    name, project = mocked_name(mock), module_of(mock).project
    binders = (binder for module in project.modules.values() for binder in module.binders.get(name or "", ()))
    imported_as = sorted({binder.name for binder in binders if isinstance(binder, ast.alias) and binder.asname})
    return [call for known in (name or "", *imported_as) for call in project.calls_named(known)]


def calls_mocked_alike(mock: ast.expr) -> list[ast.Call]:
    """The same, but anything may have a `get` or a `save`: for such a name the receivers must share a word."""
    calls = calls_mocked_by(mock)
    if not isinstance(mock, ast.Attribute) or "_" in mock.attr or not mock.attr.islower():
        return calls
    return [call for call in calls if _receiver_words(call.func) & _receiver_words(mock)]


def _receiver_words(method: ast.expr) -> set[str]:
    """`task` and `store` for `self._task_store.get`."""
    name = last_name(method.value) if isinstance(method, ast.Attribute) else None
    return set((name or "").lower().split("_")) - {"", "mock"}


def recorded_type(node: ast.expr, infer: Infer) -> Type:
    """The type of a recorded argument, if it is of the SDK."""
    if not (found := recorded_argument(node)) or not (name := mocked_name(found.record.mock)):
        return NOTHING
    key = found.key
    position, keyword = (key, "") if isinstance(key, int) else (None, key)
    given = (argument(call, position, keyword) for call in calls_mocked_by(found.record.mock))
    result = union(infer(value) for value in given if value) - MOCK
    if not holds_sdk(result):
        entries = (entry for path, entry in sdk.api().items() if path.rpartition(".")[2] == name)
        slots = (kind for entry in entries for n, (slot, kind) in enumerate(entry.takes.items()) if key in (n, slot))
        result = union(map(sdk.described, slots))
    return result if holds_sdk(result) else NOTHING
