"""Errors were models inside a `ServerError`, and are now raised as they are."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import error_classes
from a2a_migrate.analysis.syntax import (
    alternatives,
    argument,
    call_of,
    is_constant,
    is_repeatable,
    probed_attribute,
    unpacks,
)
from a2a_migrate.analysis.types import NONE, External, is_mixed, is_text, sdk_names
from a2a_migrate.codemods.access import callee, sdk_classes, sdk_name
from a2a_migrate.codemods.edits import Append, Fix, Remove, code, fix, literal, manual, put
from a2a_migrate.codemods.registry import SdkCall, rule

_WRAPPED = {"ServerError": "error", "A2AError": "root"}
_REWORDED = ("InvalidParamsError", "InvalidRequestError")


def _is_error(node: ast.expr) -> bool:
    return any("ProtocolError" in sdk.ancestry(name) for name in sdk_classes(node))


@rule("removed-name", calls=["build_error_response", "prepare_response_object"])
def build_response(call: ast.Call) -> Fix | None:
    """Both still exist, without the parameters for the classes of the envelope."""
    origins = [atom.dotted for atom in type_of(call.func) if isinstance(atom, External) and atom.dotted[:4] == "a2a."]
    if not origins or len(call.args) + len(call.keywords) <= (2 if origins[0].endswith("error_response") else 3):
        return None
    return manual(call, "on 1.x this takes no classes, and gives a 1.0 dictionary: build the 0.3 answer yourself")


@rule("server-error", SdkCall)
def unwrap_error(call: ast.Call) -> Fix | None:
    if (name := sdk_name(call.func)) not in _WRAPPED or name is None:
        return None
    message = f"1.x has no `{name}` around an error: the error is the exception"
    error = argument(call, 0, _WRAPPED[name])
    if error is None and unpacks(call):
        return fix(call, message, put(call.func, "WrappedError"))
    if error is None or is_constant(error, None):
        return fix(call, message, put(call, "InternalError()"))
    if is_text(type_of(error)):
        return fix(call, message, put(call, "InternalError(message=$text)", text=error))
    is_optional = bool(type_of(error) & NONE)
    return fix(call, message, put(call, "$error or InternalError()", error=error) if is_optional else put(call, error))


@rule("server-error", ast.ClassDef)
def subclass_wrapper(definition: ast.ClassDef) -> Iterator[Fix]:
    for base in definition.bases:
        if sdk_name(base) == "ServerError":
            yield fix(base, "1.x has no exception that holds an error", put(base, "WrappedError"))


@rule("server-error", ast.Attribute, attributes=_WRAPPED.values)
def read_wrapped_error(node: ast.Attribute) -> Fix | None:
    wrappers = [name for name in sdk_classes(node.value) if _WRAPPED.get(name) == node.attr]
    if not wrappers or not isinstance(node.ctx, ast.Load):
        return None
    message = f"the exception is the error on 1.x, and has no `{node.attr}`"
    if not is_mixed(held := type_of(node.value)):
        return fix(node, message, put(node, node.value))
    if not sdk_names(held):
        return None  # The project's own subclasses keep `error`.
    if not is_repeatable(node.value):
        return manual(node, f"{message}: read it only from your own exceptions")
    return fix(node, message, put(node, f'getattr($error, "{node.attr}", $error)', error=node.value))


@rule("server-error", calls=["getattr", "hasattr"])
def probe_wrapped_error(call: ast.Call) -> Fix | None:
    if (
        not (probe := probed_attribute(call))
        or probe[1] not in ("code", *_WRAPPED.values())
        or is_mixed(type_of(probe[0]))
    ):
        return None
    owner, name = probe
    is_getattr = isinstance(call.func, ast.Name) and call.func.id == "getattr"
    if any(_WRAPPED.get(wrapper) == name for wrapper in sdk_classes(owner)):
        return fix(
            call, f"the exception is the error on 1.x, and has no `{name}`", put(call, owner if is_getattr else "True")
        )
    if name == "code" and _is_error(owner):
        new = put(call, "error_code($error)", error=owner) if is_getattr else put(call, "True")
        return fix(call, "errors have no `code` on 1.x", new).under("error-model")
    return None


@rule("server-error", ast.Try)
def catches_remote_errors(statement: ast.Try) -> Iterator[Fix]:
    """`A2AError` is also the base of what a client raises."""
    for clause in statement.handlers:
        names = [sdk_name(option) or "" for option in alternatives(clause.type)] if clause.type else []
        if any(name.startswith("A2AClient") for name in names):
            return
        calls = (node for part in statement.body for node in ast.walk(part) if isinstance(node, ast.Call))
        if "ServerError" in names and any("Client." in (callee(call) or "") for call in calls):
            yield manual(
                clause, "on 1.x this also catches the errors of the client that is called above: separate them"
            )


@rule("error-model", ast.Attribute, attributes=lambda: ("code",))
def read_code(node: ast.Attribute) -> Fix | None:
    classes = sdk_classes(node.value)
    if not isinstance(node.ctx, ast.Load) or not _is_error(node.value) or classes == ["JSONRPCError"]:
        return None
    return fix(node, "errors have no `code` on 1.x", put(node, "error_code($error)", error=node.value)).ambiguous()


@rule("error-model", SdkCall)
def construct_error(call: ast.Call) -> Fix | None:
    if (name := sdk_name(call.func)) not in error_classes():
        return None
    if any(not named.arg for named in call.keywords) and len(call.keywords) == 1:
        edit = put(call, "parse_error($data, $cls)", data=call.keywords[0].value, cls=call.func)
        return fix(call, f"`{name}` takes only `message` and `data` on 1.x", edit).ambiguous()
    unknown = [named for named in call.keywords if named.arg not in ("message", "data", None)]
    return fix(call, f"`{name}` takes only `message` and `data` on 1.x", *map(Remove, unknown)) if unknown else None


@rule("error-model", SdkCall)
def keep_default_message(call: ast.Call) -> Fix | None:
    if (name := sdk_name(call.func) or "") not in _REWORDED or argument(call, 0, "message") or unpacks(call):
        return None
    edit = Append(call, code("message=$text", text=literal(error_classes()[name].message)))
    return fix(call, f"`{name}` has another default message on 1.x", edit).ambiguous()


@rule("error-model", ast.Attribute, attributes=lambda: (*sdk.PYDANTIC_DUMPS, *sdk.PYDANTIC_COPIES))
def use_as_model(node: ast.Attribute) -> Fix | None:
    if not (call := call_of(node)):
        return None
    message = f"errors are exceptions on 1.x, and have no `{node.attr}`"
    cls = sdk_name(node.value) or ""
    if cls == "A2AError" or "ProtocolError" in sdk.ancestry(cls):
        if not node.attr.startswith(("model_validate", "parse_")) or not call.args:
            return manual(call, f"{message}: call the class")
        template = "parse_error($data, $cls)" if cls in error_classes() else "parse_error($data)"
        holes = {"cls": node.value} if cls in error_classes() else {}
        return fix(call, message, put(call, template, data=call.args[0], **holes))
    if not _is_error(node.value) and "A2AError" not in sdk_classes(node.value):
        return None
    if node.attr in sdk.PYDANTIC_DUMPS:
        return fix(node, message, put(node.value, "error_model($error)", error=node.value))
    return fix(
        call,
        message,
        put(
            call,
            "parse_error(error_model($error).$method($rest))",
            error=node.value,
            method=node.attr,
            rest=[*call.args, *call.keywords],
        ),
    )
