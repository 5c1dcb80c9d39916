"""Code that depends on what protobuf cannot keep in metadata and data."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis.flow import places, taken_from
from a2a_migrate.analysis.models import OPAQUE
from a2a_migrate.analysis.syntax import builtin_call, call_of, last_name, parent, receiving_call
from a2a_migrate.codemods.access import access_of
from a2a_migrate.codemods.edits import Fix, manual
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.sinks import is_struct_input, reaches

_LARGEST_EXACT = 2**53
_LARGE_INTEGERS = ("time_ns", "perf_counter_ns", "monotonic_ns")


@rule("lost-in-protobuf", ast.Attribute, attributes=lambda: ("metadata", "data", "params"))
def rely_on_what_was_sent(node: ast.Attribute) -> Iterator[Fix]:
    if not (access := access_of(node)) or access.field.type not in OPAQUE or access.is_mixed:
        return
    for place in places(node):
        if _is_read_by_position(place):
            message = "keys come back sorted on 1.x, not in the order in which they were written: send a list instead"
            yield manual(place, message).ambiguous()
        for value in (found for item in taken_from(place) for found in places(item)):
            test = receiving_call(value)
            if test and builtin_call(test, "isinstance") and last_name(test.args[-1]) == "float":
                message = "1.x cannot tell 2.0 from 2, and both come back as 2: test for `int | float`"
                yield manual(value, message).ambiguous()


def _is_read_by_position(mapping: ast.expr) -> bool:
    view = parent(mapping)
    if isinstance(view, ast.Attribute):
        if view.attr not in ("keys", "values", "items") or not (call := call_of(view)):
            return view.attr == "popitem"
        mapping = call
    above = parent(mapping)
    if isinstance(above, ast.Assign):
        return isinstance(above.targets[0], ast.Tuple) and len(above.targets[0].elts) > 1
    if builtin_call(above, "list", "tuple"):
        return isinstance(parent(above), ast.Subscript)
    is_first_taken = builtin_call(above, "iter") and builtin_call(parent(above), "next")
    return is_first_taken or builtin_call(above, "zip") or isinstance(above, ast.Starred)


@rule("lost-in-protobuf", ast.Dict)
def send_large_integer(record: ast.Dict) -> Iterator[Fix]:
    for value in record.values:
        number = value.value if isinstance(value, ast.Constant) and isinstance(value.value, int) else 0
        if (number > _LARGEST_EXACT or last_name(value) in _LARGE_INTEGERS) and reaches(record, is_struct_input):
            yield manual(value, "1.x keeps no integer above 2^53 exactly: send this one as a string").ambiguous()
