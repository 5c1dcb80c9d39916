"""The classes of parts as values: in tables, in variables, by name, and as what a function dispatches on."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis.calls import receiving_parameters
from a2a_migrate.analysis.flow import places
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import models, part_kinds
from a2a_migrate.analysis.syntax import (
    Def,
    Sequence,
    builtin_call,
    decorated,
    last_name,
    parameters,
    parent,
    receiving_call,
)
from a2a_migrate.analysis.types import sdk_names
from a2a_migrate.codemods.access import sdk_name
from a2a_migrate.codemods.edits import Code, Fix, Ref, code, fix, manual, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.sinks import is_diagnostic, is_shown


def kind_as_value(node: ast.expr) -> Code | None:
    """What takes the place of `TextPart` and its siblings where the project's own code is handed the class."""
    if (name := sdk_name(node) or "") not in part_kinds():
        return None
    holder = node
    while isinstance(above := parent(holder), Sequence | ast.Dict | ast.IfExp):
        holder = above
    is_kept = isinstance(above, ast.Assign | ast.AnnAssign | ast.Return | ast.For | ast.comprehension | ast.Compare)
    if not is_kept and not isinstance(above, ast.arguments) and not any(receiving_parameters(holder, type_of)):
        return None
    return code("$kind", kind=Ref(f"{models()[name].kind}_KIND".upper()))


def _classified(node: ast.AST) -> ast.expr | None:
    """`x` for `type(x)` and `x.__class__`, if it may be what a `Part` wrapped, or its file."""
    match node:
        case ast.Call(func=ast.Name(id="type"), args=[value]) | ast.Attribute(value=value, attr="__class__"):
            names = sdk_names(type_of(value)) & models().keys()
            return value if "Part" not in names and any(models()[name].new == "Part" for name in names) else None
    return None


@rule("part-test", ast.Attribute, attributes=lambda: ["__class__"], calls=["type"])
def read_class(node: ast.expr) -> Fix | None:
    if is_diagnostic(node) or not (value := _classified(node)):
        return None
    is_content, above = bool(sdk_names(type_of(value)) & part_kinds()), parent(node)
    if isinstance(above, ast.Attribute) and above.attr == "__name__":
        edit = put(above, "part_class_name($value)" if is_content else "file_class_name($value)", value=value)
    elif is_content and not is_shown(node) and any(map(_is_looked_up, places(node))):
        edit = put(node, "part_class($value)", value=value)
    else:
        return None
    return fix(node, "every part and file is a `Part` on 1.x", edit).ambiguous()


def _is_looked_up(cls: ast.expr) -> bool:
    call = receiving_call(cls)
    is_key = isinstance(parent(cls), ast.Subscript | ast.Compare) or last_name(call) in ("get", "setdefault")
    return is_key or builtin_call(call, "isinstance")


@rule("part-test", ast.FunctionDef, ast.AsyncFunctionDef)
def dispatch_on_class(function: Def) -> Iterator[Fix]:
    if not decorated(function, "register"):
        return
    annotations = [parameter.annotation for parameter in parameters(function) if parameter.annotation]
    if annotations and any(isinstance(node, ast.expr) and _is_variant(node) for node in ast.walk(annotations[0])):
        message = "every part is a `Part` on 1.x, so `singledispatch` cannot tell them apart: branch on `WhichOneof`"
        yield manual(function, message)


def _is_variant(node: ast.expr) -> bool:
    model = models().get(sdk_name(node) or "")
    return model is not None and bool(model.contents)
