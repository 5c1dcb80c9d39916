"""Calls into the SDK whose parameters changed, as `rules/api/` lists them."""

import ast
from collections.abc import Iterator
from functools import cache

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.calls import named_arguments
from a2a_migrate.analysis.syntax import function_of, keyword
from a2a_migrate.codemods.access import callee, sdk_classes, slot_of, symbol_of
from a2a_migrate.codemods.coercion import coerced
from a2a_migrate.codemods.edits import Append, Edit, Fix, Remove, code, fix, manual, put
from a2a_migrate.codemods.registry import rule


def _entry(call: ast.Call) -> tuple[str, sdk.Entry] | None:
    name = callee(call)
    return (name, sdk.api()[name]) if name and name in sdk.api() else None


def argument_edits(call: ast.Call, entry: sdk.Entry) -> Iterator[Edit]:
    given = named_arguments(call, entry)
    for position, name in enumerate(entry.takes):
        value, new_name = given.get(name), entry.rename.get(name, name)
        named = keyword(call, name)
        if value is None:
            continue
        if name in entry.drop:
            yield Remove(named or value)
        elif named and new_name != name:
            yield put(named, "$name=$value", name=new_name, value=value)
        elif not named and entry.positional is not None and position >= entry.positional:
            yield put(value, "$name=$value", name=new_name, value=value)
    if all(named.arg for named in call.keywords):
        for name, default in entry.add.items():
            if name not in given and not keyword(call, entry.rename.get(name, name)):
                yield Append(call, code("$name=$value", name=entry.rename.get(name, name), value=code(default)))


@rule("signature", ast.Call)
def pass_new_arguments(call: ast.Call) -> Fix | None:
    if not (found := _entry(call)):
        return None
    name, entry = found
    if entry.positional is not None and any(isinstance(argument, ast.Starred) for argument in call.args):
        return manual(call, f"the parameters of `{name}` are in another order on 1.x: pass them by name").ambiguous()
    if (
        entry.add
        and any(not named.arg for named in call.keywords)
        and entry.add.keys() - named_arguments(call, entry).keys()
    ):
        return manual(call, f"on 1.x `{name}` needs {', '.join(entry.add)}: see that it is passed").ambiguous()
    if not (edits := list(argument_edits(call, entry))):
        return None
    symbol = symbol_of(call.func)
    is_old = (symbol and symbol.origin in sdk.changes()) or any(
        keyword(call, old) for old in (*entry.drop, *entry.rename)
    )
    return fix(call, f"`{name}` takes other arguments on 1.x", *edits).ambiguous(not is_old)


@rule("signature", ast.Call)
def limit_history(call: ast.Call) -> Fix | None:
    if callee(call) != "apply_history_length":
        return None
    message = "`apply_history_length` takes the request on 1.x, and reads 0 as no history"
    return fix(call, message, put(call.func, "with_last_messages")).ambiguous()


@rule("signature", ast.Call)
def fit_arguments(call: ast.Call) -> Iterator[Fix]:
    """Constructors fit their own arguments."""
    is_list_method = isinstance(call.func, ast.Attribute) and call.func.attr in ("append", "insert", "extend")
    if is_list_method or _entry(call):
        for value in (*call.args, *(named.value for named in call.keywords)):
            yield from coerced(value, slot_of(value))


@rule("signature", ast.Expr)
def await_call(statement: ast.Expr) -> Fix | None:
    """These were plain functions in 0.2."""
    call = statement.value
    if not isinstance(call, ast.Call) or not (found := _entry(call)) or not found[1].awaited:
        return None
    message = f"`{found[0]}` does nothing unless it is awaited"
    if isinstance(function_of(call), ast.AsyncFunctionDef):
        return fix(call, message, put(call, "await $call", call=call)).ambiguous()
    return manual(call, f"{message}: make this function `async`").ambiguous()


@cache
def _changed_members() -> set[str]:
    return {name.rpartition(".")[2] for name, entry in sdk.api().items() if entry.becomes or entry.gone}


@rule("renamed", ast.Attribute, attributes=_changed_members)
def use_new_member(node: ast.Attribute) -> Fix | None:
    owners = sdk_classes(node.value)
    if not (found := next(filter(None, (sdk.member(owner, node.attr) for owner in owners)), None)):
        return None
    owner, entry = found
    if entry.becomes:
        edit = put(node, "$owner.$name", owner=node.value, name=entry.becomes)
        return fix(node, f"`{owner}.{node.attr}` is `{entry.becomes}` on 1.x", edit)
    return manual(node, f"1.x has no `{owner}.{node.attr}`: {entry.gone}").under("removed-name") if entry.gone else None
