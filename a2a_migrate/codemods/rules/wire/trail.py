"""Follows a JSON value forwards, also through the program's own containers, and notes where it is lost from sight."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from a2a_migrate.analysis.calls import own_callees, receiving_parameters
from a2a_migrate.analysis.flow import reads_of
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import bound_name, module_of, scope_of
from a2a_migrate.analysis.syntax import (
    Def,
    Sequence,
    argument,
    builtin_call,
    call_of,
    compared_with,
    decorated,
    enclosing,
    function_of,
    is_tested,
    last_name,
    parent,
    receiving_call,
    statement_of,
    string,
    unpacks,
)
from a2a_migrate.codemods.access import calls_library
from a2a_migrate.codemods.rules.wire.origins import (
    ANY_CALL,
    Calls,
    call_sites,
    entered,
    extra_arguments,
    feeders,
    is_used_unseen,
    left,
    origins,
)
from a2a_migrate.codemods.rules.wire.vocabulary import mentions_old_word
from a2a_migrate.codemods.sinks import is_log_call, is_route

EACH = "<each item>"
EACH_VALUE = "<each value>"
AS_TEXT = "<as text>"

_MOST_PLACES, _MOST_NESTING = 3000, 8
_SAME_VALUE = {"list", "tuple", "sorted", "reversed", "iter", "aiter", "copy", "deepcopy", "cast", "aclosing"}
_SAME_VALUE |= {"wait_for", "create_task", "run_until_complete"}
_ADDERS = ("append", "add", "put", "put_nowait", "insert", "extend")


class Held(NamedTuple):
    """What an expression holds."""

    shape: str  # An object of the schema, or one of `vocabulary`'s other shapes
    inside: tuple[str | int, ...] = ()  # The keys that lead from the expression to that object
    calls: Calls = ANY_CALL
    source: ast.expr | None = None  # Where it was taken from a reply, if it is a whole result

    def within(self, *keys: str | int) -> "Held":
        return self._replace(inside=(*keys, *self.inside))

    def taken_out(self) -> "Held":
        return self._replace(inside=self.inside[1:])

    @property
    def is_text(self) -> bool:
        return self.inside[:1] == (AS_TEXT,)

    @property
    def is_listed(self) -> bool:
        return bool(self.inside) and (self.inside[0] == EACH or isinstance(self.inside[0], int))


Steps = list[tuple[ast.AST, Held]]
Use = Callable[[ast.expr, Held], Steps | None]


class Trail:
    def __init__(self) -> None:
        self.reached: dict[ast.AST, set[Held]] = defaultdict(set)
        self.losses: list[ast.AST] = []

    def follow(self, start: ast.AST, first: Held, use: Use) -> None:
        """`use` says where each read leads, or gives None for what any value would do there."""
        pending: Steps = [(start, first)]
        while pending:
            node, held = pending.pop()
            if held in self.reached[node]:
                continue
            self.reached[node].add(held)
            if len(self.reached) > _MOST_PLACES or len(held.inside) > _MOST_NESTING:
                steps = None
            elif not isinstance(node, ast.expr) or isinstance(getattr(node, "ctx", None), ast.Store):
                steps = _bound(node, held)
            elif (steps := use(node, held)) is None:
                steps = handed_on(node, held)
            if steps is None:
                self.losses.append(node)
            pending += steps or ()


def destination(loss: ast.AST) -> str:
    """Where a value went, for a message."""
    if name := last_name(receiving_call(loss)):
        return f"goes into `{name}(...)`"
    if isinstance(statement_of(loss), ast.Return) and (function := function_of(loss)):
        return f"is returned from `{function.name}` to code that cannot be followed"
    return f"is used in a way that cannot be followed, in `{place_name(loss)}`"


def place_name(node: ast.AST) -> str:
    function = node if isinstance(node, Def) else function_of(node)
    return function.name if function else module_of(node).path.name


def _bound(target: ast.AST, held: Held) -> Steps | None:
    match target:
        case ast.Tuple(elts=targets) | ast.List(elts=targets):
            if not held.is_listed or any(isinstance(one, ast.Starred) for one in targets):
                return None
            return [(one, held.taken_out()) for index, one in enumerate(targets) if held.inside[0] in (index, EACH)]
        case ast.Subscript():
            return _stored(target.value, held.within(string(target.slice) or EACH_VALUE))
        case ast.Attribute():
            return [(read, held._replace(calls=ANY_CALL)) for read in reads_of(target)] or None
        case ast.Name() if module_of(target).owner(target.id, target) is module_of(target).tree:
            if is_used_unseen(module_of(target), target.id):
                return None
            return [(read, held._replace(calls=ANY_CALL)) for read in _global_reads(target)]
        case ast.Name() if isinstance(scope_of(target), ast.ClassDef):
            return None
    return [(read, held) for read in reads_of(target, anywhere=isinstance(parent(target), ast.AugAssign))]


def _global_reads(variable: ast.Name) -> Iterator[ast.expr]:
    yield from reads_of(variable)
    for module in module_of(variable).project.modules.values():
        imports = (alias for alias in module.nodes(ast.alias) if alias.name == variable.id)
        for user in (*imports, *module.attributes.get(variable.id, ())):
            if (variable, ANY_CALL) in feeders(user):
                yield from module.reads(bound_name(user), user) if isinstance(user, ast.alias) else [user]


def _stored(container: ast.expr, held: Held) -> Steps | None:
    """The value is in the container wherever that goes, so the trail resumes where the container was made."""
    steps: Steps = []
    for origin, calls in origins(container, held.calls):
        match origin:
            case (
                ast.Subscript(value=outer, slice=key) | ast.Call(func=ast.Attribute(outer, "setdefault"), args=[key, _])
            ):
                found = (
                    _stored(outer, held.within(string(key) or EACH_VALUE)) if len(held.inside) < _MOST_NESTING else None
                )
                if found is None:
                    return None
                steps += found
            case ast.List() | ast.ListComp() | ast.Call(func=ast.Name("list" | "deque")):
                steps.append((origin, held.taken_out().within(EACH)._replace(calls=calls)))
            case ast.Dict() | ast.Call(func=ast.Name("dict" | "defaultdict")):
                steps.append((origin, held._replace(calls=calls)))
            case ast.Constant():
                pass
            case _:
                return None
    return steps


def _returned(node: ast.AST, held: Held) -> Steps | None:
    function = function_of(node)
    if function is None or is_route(function):
        return None
    sites, is_complete = call_sites(function, held.calls)
    if isinstance(node, ast.Yield) and not decorated(function, "contextmanager", "asynccontextmanager"):
        held = held.within(EACH)
    return [(call, held._replace(calls=left(held.calls, function))) for call in sites] if is_complete else None


def handed_on(node: ast.expr, held: Held) -> Steps | None:
    """Where a use takes any value; empty if it ends there harmlessly, None if that cannot be told."""
    above = parent(node)
    if is_tested(node):
        return []
    match above:
        case ast.FormattedValue() if held.is_text or enclosing(above, ast.Yield):
            return [(parent(above), held if held.is_text else held.within(AS_TEXT))]
        case ast.Expr() | ast.Assert() | ast.FormattedValue() | ast.Raise():
            return []
        case ast.Assign():
            return [(target, held) for target in above.targets]
        case ast.AnnAssign() | ast.AugAssign():
            return [(above.target, held)]
        case ast.NamedExpr():
            return [(above.target, held), (above, held)]
        case ast.withitem():
            return [(above.optional_vars, held)] if above.optional_vars else []
        case ast.Await() | ast.BoolOp() | ast.IfExp() | ast.BinOp():
            return [(above, held)]
        case ast.Return() | ast.Yield() | ast.YieldFrom():
            return _returned(above, held)
        case ast.For() | ast.AsyncFor() | ast.comprehension() if held.inside:
            return (
                [(above.target, held if held.is_text else held.taken_out())] if held.is_text or held.is_listed else []
            )
        case ast.Starred() if held.is_listed and (isinstance(parent(above), Sequence) or _gathers(parent(above))):
            return [(parent(above), held.taken_out().within(EACH))]
        case ast.Tuple(elts=elements) if not any(isinstance(one, ast.Starred) for one in elements):
            return [(above, held.within(elements.index(node)))]
        case ast.List() | ast.ListComp() | ast.GeneratorExp():
            return [(above, held.within(EACH))]
        case ast.DictComp():
            return [(above, held.within(EACH_VALUE))]
        case ast.Dict() if node in above.values:
            key = above.keys[above.values.index(node)]
            return [(above, held.within(string(key) or EACH_VALUE) if key else held)]
        case ast.Compare():
            return [] if _is_plain_comparison(node, held) else None
        case ast.Subscript() if above.value is node and held.inside:
            return _item(above, above.slice, held) if isinstance(above.ctx, ast.Load) else []
        case ast.Attribute() if method := call_of(above):
            return _method_result(method, above.attr, held)
    return _argument_result(node, call, held) if (call := receiving_call(node)) else None


def _gathers(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and last_name(node) == "gather"


def _is_plain_comparison(node: ast.expr, held: Held) -> bool:
    if not (found := compared_with(node)):
        return False
    comparison, other = found
    if isinstance(comparison.ops[0], ast.In | ast.NotIn) and comparison.left is other:
        return bool(held.inside) and not (held.is_text and mentions_old_word(other))
    return isinstance(other, ast.Constant) or bool(re.fullmatch(r"\[\]|\{\}", ast.unparse(other)))


def _item(read: ast.expr, index: ast.expr, held: Held) -> Steps:
    if isinstance(index, ast.Slice) or held.is_text:
        return [(read, held)]
    is_other = isinstance(index, ast.Constant) and held.inside[0] not in (index.value, EACH, EACH_VALUE)
    return [] if is_other else [(read, held.taken_out())]


def _method_result(call: ast.Call, name: str, held: Held) -> Steps | None:
    if held.is_text and any(map(mentions_old_word, call.args)):
        return None
    if held.is_text or name == "copy":
        return [] if name in ("count", "find", "startswith", "endswith") else [(call, held)]
    if not held.inside:
        return [(call, held.within(AS_TEXT))] if name == "keys" else None
    if name in ("get", "pop", "popleft", "setdefault"):
        return _item(call, call.args[0], held) if call.args else [(call, held.taken_out())]
    if name in ("values", "items"):
        return [(call, held.taken_out().within(*((EACH,) if name == "values" else (EACH, 1))))]
    return [] if name in (*_ADDERS, "keys", "clear", "sort", "reverse", "update", "aclose") else None


def is_display(call: ast.Call) -> bool:
    """Whether the call puts its arguments before a person."""
    is_printed = last_name(call) in ("print", "pprint", "print_json", "echo", "fail", "exit")
    return is_printed or is_log_call(call) or isinstance(parent(call), ast.Raise)


def _parameters(node: ast.expr, call: ast.Call, held: Held) -> Iterator[tuple[ast.AST, Held]]:
    for parameter in receiving_parameters(node, type_of):
        yield parameter, held._replace(calls=entered(held.calls, parent(parent(parameter)), call))
    named = above if isinstance(above := parent(node), ast.keyword) else None
    for function in own_callees(call, type_of):
        if isinstance(function, Def) and (extra := extra_arguments(call, function).get(named or node)):
            packed = held if named and not named.arg else held.within(named.arg if named and named.arg else EACH)
            yield extra, packed._replace(calls=entered(held.calls, function, call))


def _picked(node: ast.expr, call: ast.Call, held: Held) -> Steps | None:
    """Through `sorted`, `filter`, `min` and `max`, whose lambda is given each item."""
    functions = [one for one in (*call.args, argument(call, None, "key")) if one and one is not node]
    lambdas = [one for one in functions if isinstance(one, ast.Lambda) and one.args.args]
    if len(lambdas) < len(functions):
        return None
    steps: Steps = [(one.args.args[0], held.taken_out()) for one in lambdas]
    return [*steps, (call, held.taken_out() if builtin_call(call, "min", "max") else held)]


def _argument_result(node: ast.expr, call: ast.Call, held: Held) -> Steps | None:
    if steps := list(_parameters(node, call, held)):
        return steps
    if builtin_call(call, "sorted", "filter", "min", "max") and held.is_listed:
        return _picked(node, call, held)
    if builtin_call(call, "dict"):
        key = getattr(parent(node), "arg", None)
        return [(call, held.within(key) if key else held)]
    name = last_name(call)
    if is_display(call) or builtin_call(call, "len", "isinstance", "type", "bool"):
        return []
    if name in ("dumps", "str", "repr", "pformat"):
        return [(call, held if held.is_text else held.within(AS_TEXT))]
    if name == "loads" and held.is_text:
        return [(call, held.taken_out())]
    is_same = name in _SAME_VALUE or calls_library(call, "asyncio.run")
    if is_same and not any(named.arg not in ("timeout", "reverse") for named in call.keywords):
        return [(call, held)]
    if name in _ADDERS and isinstance(call.func, ast.Attribute):
        return _stored(call.func.value, held if name == "extend" else held.within(EACH))
    if _gathers(call):
        return [(call, held.within(call.args.index(node) if not unpacks(call) else EACH))]
    if not held.is_listed:
        return None
    if name in ("enumerate", "zip") and node in call.args:
        return [(call, held.taken_out().within(EACH, call.args.index(node) if name == "zip" else 1))]
    return [(call, held.taken_out())] if name in ("next", "anext", "join") else None
