"""Calls into the SDK whose parameters changed, as `rules/api/` lists them."""

import ast
from collections.abc import Iterator
from functools import cache

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.calls import named_arguments
from a2a_migrate.analysis.classes import declared_fields
from a2a_migrate.analysis.flow import may_be_changed, places
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.syntax import call_of, function_of, keyword, last_name, receiving_call, string
from a2a_migrate.analysis.types import Instance
from a2a_migrate.codemods.access import callee, calls_library, sdk_classes, slot_of, symbol_of
from a2a_migrate.codemods.coercion import coerced
from a2a_migrate.codemods.edits import Append, Edit, Fix, Remove, code, fix, manual, put
from a2a_migrate.codemods.registry import SdkCall, rule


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


@rule("signature", SdkCall)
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


@cache
def _reordered_functions() -> set[str]:
    entries = sdk.api().items()
    return {
        name for name, entry in entries if name.islower() and entry.positional and not entry.add and "." not in name
    }


@rule("signature", ast.Name, ast.Attribute, attributes=_reordered_functions)
def keep_order_for_later_calls(node: ast.expr) -> Fix | None:
    """A function that is handed on will be called with its old parameters."""
    if last_name(node) not in _reordered_functions() or call_of(node) or not receiving_call(node):
        return None
    if not (symbol := symbol_of(node)) or symbol.origin not in sdk.changes():
        return None
    entry = sdk.api()[symbol.name]
    if _keeps_to_leading_arguments(node, entry):
        return None
    names = list(entry.takes)
    leading, trailing = names[: entry.positional], names[entry.positional :]
    taken = ", ".join([*leading, *(f"{name}=None" for name in trailing)])
    passed = ", ".join([*leading, *(f"{name}={name}" for name in trailing)])
    edit = put(node, "lambda $taken: $function($passed)", taken=taken, function=node, passed=passed)
    return fix(node, f"`{symbol.name}` takes its arguments in another order on 1.x", edit)


def _keeps_to_leading_arguments(function: ast.expr, entry: sdk.Entry) -> bool:
    """Whether the function goes into a `partial` of which no call reaches the parameters that moved."""
    bound = receiving_call(function)
    if not bound or not calls_library(bound, "functools.partial") or entry.rename or entry.drop:
        return False
    uses = [call_of(place) for place in places(bound)[1:]]
    given = [[*bound.args[1:], *call.args] for call in uses if call]
    is_local = function_of(bound) is not None or len(module_of(bound).project.modules) == 1
    fit = (len(args) <= (entry.positional or 0) and ast.Starred not in map(type, args) for args in given)
    return is_local and bool(uses) and all(uses) and all(fit)


@rule("signature", SdkCall)
def limit_history(call: ast.Call) -> Fix | None:
    if callee(call) != "apply_history_length":
        return None
    message = "`apply_history_length` takes the request on 1.x, and reads 0 as no history"
    return fix(call, message, put(call.func, "with_last_messages")).ambiguous()


@rule("metadata", SdkCall)
def change_data_of_parts(call: ast.Call) -> Fix | None:
    if callee(call) != "get_data_parts" or len(call.args) != 1 or not may_be_changed(call):
        return None
    edit = put(call, '[live_dict(part.data) for part in $parts if part.HasField("data")]', parts=call.args[0])
    return fix(call, "1.x hands out copies of the parts' data, so these changes would be lost", edit)


@rule("signature", SdkCall)
def start_task(call: ast.Call) -> Fix | None:
    if callee(call) != "new_task" or not call.args + call.keywords or not module_of(call).project.memo(_sends_as_agent):
        return None
    symbol = symbol_of(call.func)
    if not symbol or symbol.origin not in sdk.changes():
        return None
    first = [*call.args, *(named.value for named in call.keywords)][0]
    message = "1.x starts a task only from a user's message, and this project also starts them from an agent's"
    return fix(call, message, put(call, "task_from_message($message)", message=first))


def _sends_as_agent(project: Project) -> bool:
    made = project.calls_named("new_agent_text_message") + project.calls_named("new_agent_parts_message")
    roles = ((call, keyword(call, "role")) for call in project.calls_named("Message"))
    made += [call for call, role in roles if role and "agent" in (last_name(role.value), string(role.value))]
    takers = (last_name(receiving_call(place)) for call in made for place in places(call))
    return any(name in ("new_task", "send_message", "MessageSendParams") for name in takers)


@rule("signature", SdkCall, calls=["append", "insert", "extend"])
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
    own = (atom.node for atom in type_of(node.value) if isinstance(atom, Instance))
    if any(last_name(field.target) == node.attr for cls in own for field in declared_fields(cls)):
        return None
    owner, entry = found
    if entry.becomes:
        edit = put(node, "$owner.$name", owner=node.value, name=entry.becomes)
        return fix(node, f"`{owner}.{node.attr}` is `{entry.becomes}` on 1.x", edit)
    return manual(node, f"1.x has no `{owner}.{node.attr}`: {entry.gone}").under("removed-name") if entry.gone else None
