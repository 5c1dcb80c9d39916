"""The project's own interceptors, clients, factories and transports."""

import ast

from a2a_migrate.analysis.classes import hierarchy, sdk_bases
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.syntax import Def, function_of, parameters
from a2a_migrate.analysis.types import sdk_names
from a2a_migrate.codemods.access import callee, sdk_name
from a2a_migrate.codemods.edits import Append, Fix, code, fix, manual, put
from a2a_migrate.codemods.registry import SdkCall, rule

_CHANGED_METHODS = {
    "Client": ("send_message", "resubscribe", "set_task_callback", "get_task_callback", "get_card", "consume"),
    "ClientTransport": ("send_message", "resubscribe", "set_task_callback", "get_task_callback", "get_card"),
    "ClientFactory": ("create", "connect"),
    "AuthInterceptor": ("intercept",),
}


def _methods(definition: ast.ClassDef) -> dict[str, Def]:
    return {node.name: node for owner in hierarchy(definition, type_of) for node in owner.body if isinstance(node, Def)}


@rule("interceptor", ast.ClassDef)
def intercept(definition: ast.ClassDef) -> Fix | None:
    message = "1.x calls `before` and `after` on an interceptor, and never `intercept`"
    base = next((base for base in definition.bases if sdk_name(base) == "ClientCallInterceptor"), None)
    if base and not _methods(definition).keys() & {"before", "after"}:
        return fix(base, message, put(base, "PayloadInterceptor")).ambiguous("intercept" not in _methods(definition))
    method = _methods(definition).get("intercept") if not definition.bases else None
    if not method or "http_kwargs" not in [one.arg for one in parameters(method)] or len(parameters(method)) != 6:
        return None
    if definition in module_of(definition).variables("before"):
        return None
    hooks = code("before, after = PayloadInterceptor.before, PayloadInterceptor.after")
    return fix(definition, message, Append(definition, hooks)).ambiguous()


@rule("interceptor", SdkCall)
def call_interceptor(call: ast.Call) -> Fix | None:
    if not isinstance(call.func, ast.Attribute) or not (callee(call) or "").endswith("Interceptor.intercept"):
        return None
    edit = put(call, "intercept_with($all)", all=[call.func.value, *call.args, *call.keywords])
    return fix(call, "the SDK's interceptors have no `intercept` on 1.x", edit)


@rule("client-subclass", ast.ClassDef)
def override_client(definition: ast.ClassDef) -> Fix | None:
    own = [node.name for node in definition.body if isinstance(node, Def)]
    for base in sdk_bases(definition, type_of) if definition.bases else ():
        if changed := [name for name in _CHANGED_METHODS.get(base, ()) if name in own]:
            message = f"1.x calls `{'`, `'.join(changed)}` of a `{base}` in another way or not at all: port them"
            return manual(definition, message).ambiguous(set(changed) <= {"send_message", "create"})
    return None


@rule("client-subclass", SdkCall)
def use_own_transport(call: ast.Call) -> Fix | None:
    """Transports that the project constructs keep their methods; any other is the SDK's."""
    if isinstance(call.func, ast.Attribute) and sdk_names(type_of(call.func.value)) == {"ClientTransport"}:
        message = "a transport takes and gives other things on 1.x, and some methods have new names: port this call"
        return manual(call, message).ambiguous() if callee(call) else None
    if callee(call) in ("Client", "BaseClient") and (call.args or call.keywords):
        message = "a client takes `interceptors` on 1.x, and no consumers: get one from `ClientFactory`"
        return manual(call, message).ambiguous()
    return None


@rule("client-subclass", calls=("getattr",))
def delegate_to_client(call: ast.Call) -> Fix | None:
    """A wrapper that passes on whatever it lacks is still called by the old names."""
    if getattr(function_of(call), "name", None) != "__getattr__" or not call.args:
        return None
    if sdk_names(type_of(client := call.args[0])) != {"Client"}:
        return None
    edit = put(client, "v03_methods($client)", client=client)
    return fix(call, "some methods of this client have other names and results on 1.x", edit).ambiguous()
