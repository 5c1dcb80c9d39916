"""What the SDK's types had from pydantic: dumping, parsing, copying and printing."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import field_names, models, part_kinds
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.spread import sdk_values
from a2a_migrate.analysis.syntax import (
    Sequence,
    alternatives,
    builtin_call,
    call_of,
    is_constant,
    keyword,
    last_name,
    parent,
    probed_attribute,
    receiving_call,
    string,
)
from a2a_migrate.analysis.types import Many, Map, Type, is_mixed, sdk_names, union
from a2a_migrate.codemods.access import calls_library, is_certain, is_model_class, models_of, sdk_name
from a2a_migrate.codemods.edits import Code, Fix, Ref, Value, code, fix, manual, put
from a2a_migrate.codemods.idioms import placeholder
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.constructors import parsed
from a2a_migrate.codemods.sinks import is_diagnostic, is_encoded, is_packed, is_shown, is_shown_in_literal, reaches_json

_INTROSPECTION = ("model_fields", "model_json_schema", "model_config", "model_fields_set", "model_extra", "__dict__")


def as_old_model(value: ast.expr) -> Code:
    is_file = {model.name for model in models_of(type_of(value))} & {"FileWithBytes", "FileWithUri"}
    return code("as_v03($value).root.file" if is_file else "as_v03($value)", value=value)


@rule("dump", ast.Attribute, attributes=lambda: sdk.PYDANTIC_DUMPS + _INTROSPECTION)
def dump(node: ast.Attribute) -> Fix | None:
    if not isinstance(node.ctx, ast.Load):
        return None
    if model := models().get(sdk_name(node.value) or ""):
        edit = put(node.value, "v03_model($cls)", cls=Ref(model.new))
        return fix(node, f"`{model.new}` is no pydantic model on 1.x", edit)
    known = type_of(node.value)
    if not models_of(known) or (node.attr in ("dict", "json") and not call_of(node)):
        return None
    if node.attr == "json" and is_mixed(known):  # More likely an HTTP response
        return None
    message = f"1.x has no `{node.attr}`, and `MessageToDict` would give another shape"
    return fix(node, message, put(node.value, as_old_model(node.value))).ambiguous(is_mixed(known))


@rule("dump", calls=["getattr"])
def dump_by_getattr(call: ast.Call) -> Fix | None:
    if not (probe := probed_attribute(call)) or probe[1] not in sdk.PYDANTIC_DUMPS:
        return None
    owner = probe[0]
    return (
        fix(call, f"1.x has no `{probe[1]}`", put(owner, as_old_model(owner))).ambiguous()
        if models_of(type_of(owner))
        else None
    )


@rule("parse", ast.Attribute, attributes=lambda: sdk.PYDANTIC_COPIES)
def parse(node: ast.Attribute) -> Fix | None:
    if not isinstance(node.ctx, ast.Load) or not is_model_class(node.value):
        return None
    model = models().get(sdk_name(node.value) or "")
    cls: Value | Ref = Ref(model.new) if model else node.value
    message = f"1.x has no `{node.attr}`, and `ParseDict` cannot read the JSON of 0.3"
    call = call_of(node)
    data: Value = call.args[0] if call and call.args else code("data")
    if call and node.attr == "model_construct":
        return manual(node, "1.x has no `model_construct`: call the class, which validates nothing")
    if call and not call.args and call.keywords:
        data = call.keywords[0].value
    is_text = node.attr in ("model_validate_json", "parse_raw")
    new = code("from_v03_json($cls, $data)" if is_text else "from_v03($cls, $data)", cls=cls, data=data)
    new = parsed(model, data) if model and not is_text else new
    return fix(node, message, put(call, new) if call else put(node, "lambda data: $new", new=new))


@rule("copy", ast.Attribute, attributes=lambda: ("model_copy", "copy"))
def copy_model(node: ast.Attribute) -> Fix | None:
    known = type_of(node.value)
    if not models_of(known) or not (call := call_of(node)):
        return None
    if is_mixed(known) and node.attr == "model_copy":
        edit = put(call, "model_copy($arguments)", arguments=[node.value, *call.keywords])
        return fix(node, "1.x has no `model_copy`", edit).ambiguous()
    if is_mixed(known):
        return manual(node, "if this is an SDK object, 1.x copies it with `copy.deepcopy`").ambiguous()
    update = keyword(call, "update")
    new = code("copy.deepcopy($original)", original=node.value)
    if update and not is_constant(update.value, None):
        new = code("with_fields($original, $fields)", original=node.value, fields=_as_keywords(update.value))
    return fix(node, f"1.x has no `{node.attr}`", put(call, new))


@rule("dump", calls=["isinstance"])
def test_for_pydantic(call: ast.Call) -> Fix | None:
    if len(call.args) != 2 or {"BaseModel", "A2ABaseModel"}.isdisjoint(map(last_name, alternatives(call.args[1]))):
        return None
    if not models_of(type_of(call.args[0])):
        return None
    return fix(
        call, "the objects of 1.x are no pydantic models", put(call.args[0], as_old_model(call.args[0]))
    ).ambiguous()


def _as_keywords(update: ast.expr) -> list[Code]:
    if isinstance(update, ast.Dict) and update.keys:
        names = [string(key) or "" for key in update.keys]
        if all(name in field_names() for name in names):
            return [code("$name=$value", name=n, value=v) for n, v in zip(names, update.values, strict=True)]
    return [code("**$update", update=update)]


def _holds_models(value: Type) -> bool:
    held = (atom.item if isinstance(atom, Many) else atom.value for atom in value if isinstance(atom, Many | Map))
    return not is_mixed(value) and bool(models_of(value | union(held)))


@rule("dump", ast.Module)
def show_or_encode(tree: ast.Module) -> Iterator[Fix]:
    """Logs may show the text format of protobuf; what the program prints, returns or stores keeps its form."""
    for node in sdk_values(module_of(tree)):
        if _holds_models(type_of(node)) and _shows_as_model(node):
            message = "on 1.x this is a protobuf message, which prints and encodes in another way"
            is_content = is_certain(type_of(node)) and sdk_names(type_of(node)) <= part_kinds()
            old = code("as_v03($part).root", part=node) if is_content else as_old_model(node)
            yield fix(node, message, put(node, old)).ambiguous()


def _shows_as_model(node: ast.expr) -> bool:
    call = receiving_call(node)
    if builtin_call(call, "dict", "vars") and call and call.args == [node] and models_of(type_of(node)):
        return True
    holder = parent(node)
    if is_packed(node) and isinstance(holder, Sequence | ast.ListComp) and is_encoded(holder):
        return True
    if is_shown(node) or is_shown_in_literal(node):
        return not is_diagnostic(node)
    return is_encoded(node) or (is_packed(node) and isinstance(holder, ast.Dict | ast.DictComp) and reaches_json(node))


@rule("not-a-model", calls=["dump", "dumps", "ref"])
def pickle_or_refer(call: ast.Call) -> Fix | None:
    if not call.args or not calls_library(call, "pickle.dumps", "pickle.dump", "weakref.ref"):
        return None
    if not _holds_models(type_of(call.args[0])):
        return None
    if last_name(call) == "ref":
        return manual(call, "the objects of 1.x cannot be weakly referenced: keep the object itself, or its id")
    message = "1.x pickles its objects only through this helper, and cannot load pickles of 0.3: discard stored ones"
    return manual(call, message, put(call.args[0], "picklable($value)", value=call.args[0]))


@rule("not-a-model", ast.ClassDef)
def subclass(definition: ast.ClassDef) -> Iterator[Fix]:
    for base in definition.bases:
        if model := models().get(sdk_name(base) or ""):
            message = f"`{model.new}` cannot be subclassed on 1.x: hold one in an attribute, or build it in a function"
            yield manual(base, message, put(base, placeholder(f"subclass of {model.new}", "not-a-model")))
