"""Places that turn a value into text or JSON, where what was a pydantic object now shows as something else."""

import ast
from collections.abc import Callable

from a2a_migrate.analysis.flow import places
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import OPAQUE
from a2a_migrate.analysis.syntax import (
    Comprehension,
    Def,
    Sequence,
    builtin_call,
    enclosing,
    function_of,
    last_name,
    lineage,
    parent,
    receiving_call,
    string,
)
from a2a_migrate.analysis.types import Function, Unread, is_text, sdk_names
from a2a_migrate.codemods.access import access_of, slot_of

_LOG_METHODS = {"debug", "info", "warning", "warn", "error", "exception", "critical", "log"}
_ENCODERS = {"dumps", "dump", "safe_dump", "JSONResponse", "ORJSONResponse", "jsonify", "jsonable_encoder"}
_ENCODERS |= {"send_json", "json_response", "emit", "execute", "executemany", "set_attribute", "writerow", "writerows"}
_ROUTES = {"get", "post", "put", "patch", "delete", "route", "api_route"}


def is_log_call(call: ast.Call | None) -> bool:
    if call is None or not isinstance(call.func, ast.Attribute) or call.func.attr not in _LOG_METHODS:
        return False
    return "log" in (last_name(call.func.value) or "").lower()


def is_logged(value: ast.expr) -> bool:
    return any(isinstance(above, ast.Call) and is_log_call(above) for _, above in lineage(value))


def is_shown(value: ast.expr) -> bool:
    """Whether `str()` is applied to the value."""
    above, call = parent(value), receiving_call(value)
    if isinstance(above, ast.IfExp) and above.test is not value:
        return is_shown(above)
    if isinstance(above, ast.Tuple):
        value, above = above, parent(above)
    if isinstance(above, ast.BinOp) and isinstance(above.op, ast.Mod):
        return above.right is value and is_text(type_of(above.left))
    if call and isinstance(call.func, ast.Attribute) and call.func.attr == "format":
        return is_text(type_of(call.func.value))
    is_printed = builtin_call(call, "print", "str", "repr", "format") or is_log_call(call)
    return isinstance(above, ast.FormattedValue) or (is_printed and isinstance(above, ast.Call))


def is_shown_in_literal(value: ast.expr) -> bool:
    """Whether the value is an element, at any depth, of a literal that is shown."""
    holder = parent(value)
    if not isinstance(holder, Sequence | ast.Dict | ast.ListComp | ast.SetComp | ast.DictComp):
        return False
    return is_shown(holder) or is_shown_in_literal(holder)


def is_diagnostic(value: ast.expr) -> bool:
    """Whether the value only goes into a log or the text of an error."""
    text = enclosing(value, ast.JoinedStr)
    if enclosing(value, ast.Raise) or (text and enclosing(value, ast.Assert)):
        return True
    return is_log_call(enclosing(text or value, ast.Call))


def is_route(function: Def) -> bool:
    """Whether this is an endpoint of FastAPI or a framework like it."""
    calls = (decorator for decorator in function.decorator_list if isinstance(decorator, ast.Call))
    return any(isinstance(call.func, ast.Attribute) and call.func.attr in _ROUTES for call in calls)


def is_packed(value: ast.expr) -> bool:
    """Whether the value is put straight into a literal, or under a key of a dictionary."""
    above = parent(value)
    if isinstance(above, ast.IfExp | ast.BoolOp) and getattr(above, "test", None) is not value:
        return is_packed(above)
    if isinstance(above, ast.Assign):
        return isinstance(above.targets[0], ast.Subscript)
    if isinstance(above, ast.Call):
        return last_name(above) == "append" and value in above.args
    return isinstance(above, Sequence | Comprehension | ast.Dict)


def is_encoded(place: ast.expr) -> bool:
    """Whether this very expression is handed to something that writes JSON."""
    above = parent(place)
    if isinstance(above, ast.Return) and (function := function_of(above)):
        return is_route(function)
    if isinstance(above, ast.keyword) and (
        above.arg == "json" or (above.arg == "extra" and is_log_call(receiving_call(place)))
    ):
        return True
    if (call := receiving_call(place)) and last_name(call) in _ENCODERS:
        is_own = any(isinstance(atom, Function | Unread) for atom in type_of(call.func))
        return not is_own and "pickle" not in ast.unparse(call.func)
    return is_struct_input(place)


def is_struct_input(place: ast.expr) -> bool:
    """Whether this very expression goes into metadata or data."""
    if isinstance(above := parent(place), ast.Assign):
        target = above.targets[0]
        while isinstance(target, ast.Subscript):
            target = target.value
        return (access := access_of(target)) is not None and access.field.type in OPAQUE
    return bool(sdk_names(slot_of(place)).intersection(OPAQUE))


def reaches(value: ast.expr, is_sink: Callable[[ast.expr], bool]) -> bool:
    """Whether the value gets to a sink, by itself or inside the literals that it is put in."""
    return any(map(is_sink, places(value, packed=True)))


def reaches_json(value: ast.expr) -> bool:
    return is_encoded(value) or (is_packed(value) and reaches(value, is_encoded))


def leaves_the_program(value: ast.expr) -> bool:
    """Whether the value is in a record that is printed, or returned to callers that the project does not have."""
    record = parent(value)
    if (
        not isinstance(record, ast.Dict)
        or value not in record.values
        or not string(record.keys[record.values.index(value)])
    ):
        return False
    found = places(record, packed=True)
    is_read_back = any(isinstance(parent(place), ast.Subscript | ast.Attribute | ast.keyword) for place in found)
    is_given = any(is_shown(place) or isinstance(parent(place), ast.Return | ast.Yield) for place in found)
    return is_given and not is_read_back
