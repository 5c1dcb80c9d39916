"""SDK types where pydantic reads the annotation: fields of the user's models, and FastAPI signatures."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis.classes import declared_fields, hierarchy
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import enum_members, models
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.syntax import Def, default_of, keyword, last_name, parent
from a2a_migrate.analysis.types import Unread
from a2a_migrate.codemods.access import calls_library, sdk_name
from a2a_migrate.codemods.edits import Fix, Ref, fix, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.sinks import is_route

_PYDANTIC_BASES = ("BaseModel", "BaseSettings", "RootModel", "SQLModel", "A2ABaseModel")


def _is_pydantic(definition: ast.ClassDef) -> bool:
    bases = [
        getattr(base, "value", base) if isinstance(base, ast.Subscript) else base
        for owner in hierarchy(definition, type_of)
        for base in owner.bases
    ]
    sources = module_of(definition).project.sources
    unread = (atom.path for base in bases for atom in type_of(base) if isinstance(atom, Unread))
    return any(last_name(base) in _PYDANTIC_BASES for base in bases) or any(
        b"BaseModel" in sources[path] for path in unread
    )


def _annotated(annotation: ast.expr | None, marker: str = "") -> Iterator[Fix]:
    for node in ast.walk(annotation) if annotation else ():
        name = sdk_name(node) if isinstance(node, ast.expr) and not isinstance(parent(node), ast.Attribute) else None
        if name is None or _is_done(node) or not (name in models() or name in enum_members()):
            continue
        if last_name(getattr(parent(node), "value", None)) in ("type", "Type"):
            continue
        cls = Ref(models()[name].new if name in models() else name)
        held = "$cls" if name in models() else "int"
        template = f"Annotated[{held}, V03Json($cls){', $body()' if marker and node is annotation else ''}]"
        edit = put(node, template, cls=cls, **({"body": Ref(marker)} if "$body" in template else {}))
        yield fix(node, f"pydantic cannot hold, read or write the `{cls.name}` of 1.x by itself", edit).ambiguous()


def _is_done(node: ast.AST) -> bool:
    around = parent(node) if not isinstance(parent(node), ast.Call) else parent(parent(node))
    return isinstance(around, ast.Tuple) and any(last_name(item) == "V03Json" for item in around.elts)


@rule("pydantic-field", ast.ClassDef)
def field_of_own_model(definition: ast.ClassDef) -> Iterator[Fix]:
    fields = declared_fields(definition)
    found = [
        one
        for field in fields
        if not (last_name(field.target) or "").startswith("_")
        for one in _annotated(field.annotation)
    ]
    if found and _is_pydantic(definition):
        yield from found


@rule("pydantic-field", ast.FunctionDef, ast.AsyncFunctionDef)
def signature_of_route(function: Def) -> Iterator[Fix]:
    if not is_route(function):
        return
    for parameter in (*function.args.args, *function.args.kwonlyargs):
        if parameter.annotation and last_name(default_of(parameter)) != "Depends":
            is_body = default_of(parameter) is None and sdk_name(parameter.annotation) in models()
            yield from _annotated(parameter.annotation, "fastapi.Body" if is_body else "")
    yield from _annotated(function.returns)
    for decorator in function.decorator_list:
        if isinstance(decorator, ast.Call) and (model := keyword(decorator, "response_model")):
            yield from _annotated(model.value)


@rule("pydantic-field", calls=["TypeAdapter"])
def type_adapter(call: ast.Call) -> Iterator[Fix]:
    if call.args and calls_library(call, "pydantic.TypeAdapter"):
        yield from _annotated(call.args[0])
