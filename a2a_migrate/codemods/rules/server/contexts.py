"""The request's context, and the call context that 1.x requires where 0.3 let it be left out."""

import ast
from collections.abc import Iterator
from functools import cache

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.calls import named_arguments, own_callees
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.syntax import (
    call_of,
    default_of,
    function_of,
    is_constant,
    keyword,
    last_name,
    parameters,
    parent,
    probed_attribute,
    unpacks,
)
from a2a_migrate.analysis.types import NONE, sdk_names
from a2a_migrate.analysis.variables import binder_type
from a2a_migrate.codemods.access import callee, sdk_classes
from a2a_migrate.codemods.edits import Append, Code, Edit, Fix, Ref, Remove, code, fix, put
from a2a_migrate.codemods.registry import SdkCall, rule
from a2a_migrate.codemods.rules.server.overrides import lacks_context
from a2a_migrate.codemods.rules.server.roles import invoked

_ANONYMOUS = code("ServerCallContext()")
_READERS = {
    "metadata": ("request_metadata", "is a new copy on each read on 1.x, with floats for its integers"),
    "configuration": ("request_configuration", "is an empty message on 1.x, and not None, when it is absent"),
}


def _or_anonymous(context: ast.expr | str) -> Code:
    return code("$context or $anonymous", context=context, anonymous=_ANONYMOUS)


def _context_at(call: ast.Call) -> Code:
    """The caller's context if one is in scope, since stores keep each caller's tasks apart."""
    if not (function := function_of(call)):
        return _ANONYMOUS
    if lacks_context(function):
        return _or_anonymous("context")
    for parameter in parameters(function):
        held = binder_type(parameter, type_of)
        if "ServerCallContext" in sdk_names(held):
            return _or_anonymous(parameter.arg) if held & NONE else code("$name", name=parameter.arg)
        if sdk_names(held) == {"RequestContext"} and not held & NONE and not function.name.startswith("test"):
            return code("$name.call_context", name=parameter.arg)
    return _ANONYMOUS


def _is_optional_parameter(value: ast.expr) -> bool:
    binders = module_of(value).bindings(value.id, value) if isinstance(value, ast.Name) else []
    has_default = any(isinstance(binder, ast.arg) and is_constant(default_of(binder), None) for binder in binders)
    return has_default and bool(type_of(value) & NONE)


@cache
def _context_slots() -> dict[str, str]:
    """The parameter by which each class and method of the SDK takes a call context."""
    takers = sdk.api().items()
    return {name: slot for name, entry in takers for slot, kind in entry.takes.items() if kind == "ServerCallContext"}


@rule("call-context", SdkCall)
def pass_call_context(call: ast.Call) -> Fix | None:
    if (name := callee(call) or "") not in _context_slots() or unpacks(call):
        return None
    entry, slot = sdk.api()[name], _context_slots()[name]
    message = f"`{name}` needs a `ServerCallContext` on 1.x"
    given = named_arguments(call, entry).get(slot)
    if given is None:
        is_reordered = entry.positional == 0 and bool(call.args)
        # An implementation may have its own name for the parameter, so it goes by position where it can.
        is_next = entry.positional is None and not call.keywords and list(entry.takes).index(slot) == len(call.args)
        added = Append(call, code("$context" if is_next else f"{slot}=$context", context=_context_at(call)))
        return fix(call, message, added).ambiguous(is_reordered)
    if is_constant(given, None):
        return fix(call, message, put(given, _context_at(call))).ambiguous()
    if _is_optional_parameter(given) and (entry.positional != 0 or keyword(call, slot)):
        return fix(call, message, put(given, _or_anonymous(given))).ambiguous()
    return None


def _variadic_methods(project: Project) -> set[str]:
    return {method.name for module in project.modules.values() for method in module.functions if method.args.vararg}


@rule("call-context", calls=["delete", "get", "save"])
def pass_context_through_own_store(call: ast.Call) -> Fix | None:
    """A store of the project that hands on `*args` cannot be given the context where it does so."""
    if last_name(call) not in module_of(call).project.memo(_variadic_methods):
        return None
    if len(call.args) != 1 or call.keywords or unpacks(call) or not (invoked(call) or "").startswith("TaskStore."):
        return None
    methods = list(own_callees(call, type_of))
    if not methods or not all(method.args.vararg and len(parameters(method)) < 3 for method in methods):
        return None
    return fix(call, "stores need a `ServerCallContext` on 1.x", Append(call, _context_at(call))).ambiguous()


@rule("call-context", calls=["delete_info", "get_info", "set_info"])
def pass_context_to_push_store(call: ast.Call) -> Fix | None:
    role, _, method = (invoked(call) or "").partition(".")
    if role != "PushNotificationConfigStore" or unpacks(call) or keyword(call, "context"):
        return None
    given = named_arguments(call, sdk.api()[f"{role}.{method}"])
    if len(given) != len(call.args) + len(call.keywords) or any(
        "ServerCallContext" in sdk_classes(a) for a in call.args
    ):
        return None
    message = f"`{method}` takes a `ServerCallContext` on 1.x"
    config_id = given.get("config_id")
    edits: list[Edit] = [put(config_id, "config_id=$id", id=config_id)] if config_id in call.args and config_id else []
    if callee(call):  # The project's own methods make the context optional.
        function = function_of(call)
        if method == "get_info" and isinstance(call.func, ast.Attribute) and not (function and lacks_context(function)):
            edit = put(call.func, "$store.get_info_for_dispatch", store=call.func.value)
            return fix(call, "on 1.x `get_info` gives only one caller's configs", edit)
        edits.append(Append(call, code("context=$context", context=_context_at(call))))
        if method == "delete_info" and not config_id and "task_id" in given:
            edits.append(Append(call, code("config_id=$id", id=given["task_id"])))  # Without it, 1.x deletes all.
    return fix(call, message, *edits).ambiguous(bool(config_id)) if edits else None


@rule("request-context", ast.Attribute, attributes=_READERS.keys)
def read_request(node: ast.Attribute) -> Fix | None:
    if not isinstance(node.ctx, ast.Load) or "RequestContext" not in sdk_classes(node.value):
        return None
    above = parent(node)
    if (node.attr == "configuration" and isinstance(above, ast.Attribute)) or _is_mock_setup(above):
        return None
    reader, change = _READERS[node.attr]
    edit = put(node, "$reader($context)", reader=Ref(reader), context=node.value)
    return fix(node, f"`RequestContext.{node.attr}` {change}", edit).ambiguous()


def _is_mock_setup(above: ast.AST) -> bool:
    return isinstance(above, ast.Attribute) and isinstance(above.ctx, ast.Store)


@rule("request-context", calls=["getattr"])
def probe_request(call: ast.Call) -> Fix | None:
    probe = probed_attribute(call)
    if not probe or probe[1] not in _READERS:
        return None
    context, name = probe
    if sdk_classes(context) != ["RequestContext"] or type_of(context) & NONE:
        return None
    reader, change = _READERS[name]
    edit = put(call, "$reader($context)", reader=Ref(reader), context=context)
    return fix(call, f"`RequestContext.{name}` {change}", edit).ambiguous()


@rule("request-context", ast.Attribute, attributes=lambda: ("activated_extensions", "add_activated_extension"))
def activate_extension(node: ast.Attribute) -> Fix | None:
    message = "1.x does not keep track of activated extensions"
    owners = sdk_classes(node.value)
    if "RequestContext" in owners and call_of(node):
        return fix(node, message, put(node, "activated_extensions($context.call_context).add", context=node.value))
    if "ServerCallContext" not in owners:
        return None
    if isinstance(node.ctx, ast.Load):
        return fix(node, message, put(node, "activated_extensions($context)", context=node.value))
    return fix(node, message, put(node, '$context.state["activated_extensions"]', context=node.value))


@rule("request-context", SdkCall)
def construct_call_context(call: ast.Call) -> Iterator[Fix]:
    if (named := keyword(call, "activated_extensions")) and callee(call) == "ServerCallContext":
        state = keyword(call, "state")
        edits: list[Edit] = [put(named, 'state={"activated_extensions": $uris}', uris=named.value)]
        if state:
            merged = put(state.value, '{**$state, "activated_extensions": $uris}', state=state.value, uris=named.value)
            edits = [Remove(named), merged]
        yield fix(named, "1.x ignores `activated_extensions`", *edits)
