"""Follows a value forwards, through variables, attributes, returns and arguments, to the places that use it."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis.calls import callers, receiving_parameters
from a2a_migrate.analysis.classes import hierarchy
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import module_of, parameter_reads
from a2a_migrate.analysis.parameters import fixture_for
from a2a_migrate.analysis.syntax import Comprehension, Sequence, builtin_call, call_of, decorated, function_of, parent
from a2a_migrate.analysis.types import Class, Instance
from a2a_migrate.analysis.variables import reaching

MUTATORS = {
    "append",
    "extend",
    "insert",
    "remove",
    "pop",
    "popitem",
    "clear",
    "sort",
    "reverse",
    "update",
    "setdefault",
}
_MOST_PLACES = 200


def places(value: ast.expr, *, packed: bool = False) -> list[ast.expr]:
    """`value`, and each expression that later stands for it; with `packed`, also the literals that hold it."""
    found = {value: None}
    pending = [value]
    while pending and len(found) < _MOST_PLACES:
        fresh = [place for place in _next_places(pending.pop(), packed) if place not in found]
        found.update(dict.fromkeys(fresh))
        pending += fresh
    return list(found)


def _next_places(node: ast.expr, packed: bool) -> Iterator[ast.expr]:
    match above := parent(node):
        case ast.Assign() | ast.AnnAssign() | ast.NamedExpr() if above.value is node:
            for target in above.targets if isinstance(above, ast.Assign) else [above.target]:
                yield from reads_of(target)
                if packed and isinstance(target, ast.Subscript):
                    yield from reads_of(target.value, anywhere=True)
            if isinstance(above, ast.NamedExpr):
                yield above
        case ast.Await() | ast.BoolOp():
            yield above
        case ast.IfExp() if above.test is not node:
            yield above
        case ast.Return() | ast.Yield() if (function := function_of(above)) and decorated(function, "fixture"):
            binders = (b for m in module_of(node).project.modules.values() for b in m.binders.get(function.name, ()))
            for binder in binders:
                yield from reads_of(binder) if isinstance(binder, ast.arg) and fixture_for(binder) is function else ()
        case ast.Return() if function := function_of(above):
            if decorated(function, "property", "cached_property") and isinstance(
                owner := parent(function), ast.ClassDef
            ):
                yield from _attribute_reads(owner, function.name)
            else:
                yield from callers(function, type_of)
        case _ if packed and isinstance(above, Sequence | Comprehension | ast.Dict):
            yield above
        case ast.Call(func=ast.Attribute(attr="append" | "extend" | "update") as method) if packed:
            yield from reads_of(method.value, anywhere=True)
    for parameter in receiving_parameters(node, type_of):
        yield from reads_of(parameter)


def reads_of(binder: ast.AST, *, anywhere: bool = False) -> Iterator[ast.expr]:
    """The reads that see what `binder` stores; with `anywhere`, all reads of the same variable."""
    module = module_of(binder)
    if isinstance(binder, ast.arg):
        yield from (read for read in parameter_reads(binder) if binder in reaching(read))
    elif isinstance(binder, ast.Name):
        yield from (read for read in module.reads(binder.id, binder) if anywhere or binder in reaching(read))
    elif isinstance(binder, ast.Attribute):
        for atom in type_of(binder.value):
            if isinstance(atom, Instance | Class):
                yield from _attribute_reads(atom.node, binder.attr)


def _attribute_reads(owner: ast.ClassDef, name: str) -> Iterator[ast.expr]:
    for module in module_of(owner).project.modules.values():
        for node in module.attributes.get(name, ()):
            receivers = (atom.node for atom in type_of(node.value) if isinstance(atom, Instance | Class))
            if isinstance(node.ctx, ast.Load) and any(owner in hierarchy(other, type_of) for other in receivers):
                yield node


def changes_in_place(node: ast.expr) -> bool:
    """Whether this very expression is changed: `node[k] = v`, `node.a.b = v`, `node.append(v)` and the like."""
    match above := parent(node):
        case ast.Attribute() if call_of(above):
            return above.attr in MUTATORS
        case ast.Attribute() | ast.Subscript() if above.value is node:
            return not isinstance(above.ctx, ast.Load) or changes_in_place(above)
        case ast.AugAssign():
            return above.target is node
    return False


def may_be_changed(value: ast.expr, depth: int = 0) -> bool:
    """Whether a dictionary or list, or anything nested in it, is changed wherever it goes."""
    for place in places(value):
        if changes_in_place(place):
            return True
        if depth < 4 and any(may_be_changed(inner, depth + 1) for inner in taken_from(place)):
            return True
    return False


def taken_from(container: ast.expr) -> Iterator[ast.expr]:
    match above := parent(container):
        case ast.Subscript() if above.value is container:
            yield above
        case ast.Attribute(attr="get" | "values" | "items") if call := call_of(above):
            yield call
        case ast.For(target=targets) | ast.comprehension(target=targets) if above.iter is container:
            yield from (
                read for target in ast.walk(targets) if isinstance(target, ast.Name) for read in reads_of(target)
            )
        case ast.Assign(targets=[ast.Tuple(elts=names) | ast.List(elts=names)]):
            yield from (read for target in names for read in reads_of(target))
        case ast.Call() if builtin_call(above, "next", "iter"):
            yield above
