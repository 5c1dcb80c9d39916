"""Fields named at run time, and classes that are passed around as values."""

import ast

from a2a_migrate.analysis.containers import element_type
from a2a_migrate.analysis.inference import attribute_type, type_of
from a2a_migrate.analysis.models import OPAQUE, Field, models
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.syntax import builtin_call, last_name, parent, receiving_call, string, unpacks
from a2a_migrate.analysis.types import NOTHING, Type, union
from a2a_migrate.codemods.access import built_model, calls_library, is_model_class, models_of, sdk_name
from a2a_migrate.codemods.coercion import enum_helper
from a2a_migrate.codemods.edits import Fix, code, fix, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.constructors import parsed
from a2a_migrate.codemods.rules.enums import enum_of

_BY_NAME = {"getattr": "get_field", "hasattr": "has_field", "setattr": "set_field"}


@rule("field", calls=_BY_NAME)
def access_by_name(call: ast.Call) -> Fix | None:
    if not builtin_call(call, *_BY_NAME) or len(call.args) < 2 or not models_of(type_of(call.args[0])):
        return None
    builtin = last_name(call) or ""
    if builtin != "setattr" and string(call.args[1]) is not None:
        return None  # The rules for that very field see to it.
    return fix(
        call, f"`{builtin}` finds other fields and other values on 1.x", put(call.func, _BY_NAME[builtin])
    ).ambiguous()


def _items_given(getter: ast.Call) -> Type:
    """What `sorted`, `map` and the like hand to this function."""
    if not (call := receiving_call(getter)):
        return NOTHING
    sources = [call.func.value] if isinstance(call.func, ast.Attribute) and call.func.attr == "sort" else call.args
    return union(element_type(type_of(source), type_of) for source in sources if source is not getter)


def _reads_differently(field: Field) -> bool:
    return field.new != field.name or field.reshaped or not field.required or field.type in OPAQUE


@rule("field", calls=["attrgetter"])
def access_by_getter(call: ast.Call) -> Fix | None:
    if len(call.args) != 1 or not (path := string(call.args[0])):
        return None
    if module_of(call).path not in module_of(call).project.near_sdk:
        return None
    reached, is_changed = _items_given(call), path.endswith("card.url")
    for name in path.split("."):
        fields = [field for model in models_of(reached) if (field := model.field(name))]
        is_changed |= name in ("root", "kind", "final", "file") or any(map(_reads_differently, fields))
        reached = attribute_type(reached, name, call)
    enum = enum_of(reached) if getattr(parent(call), "arg", "") == "key" else None
    is_ordered = enum and last_name(receiving_call(call)) != "groupby"
    if not is_changed and not is_ordered:
        return None
    read = code("item")
    for name in path.split("."):
        read = code('get_field($owner, "$name")', owner=read, name=name)
    if enum and is_ordered:
        read = code("$label($read)", label=enum_helper(enum, "value"), read=read)
    is_name = path.replace(".", "_").isidentifier()
    return (
        fix(call, f"SDK objects have no `{path}` on 1.x", put(call, "lambda item: $read", read=read)).ambiguous()
        if is_name
        else None
    )


@rule("constructor", calls=["map", "partial"])
def construct_indirectly(call: ast.Call) -> Fix | None:
    if not call.args or not (model := models().get(sdk_name(call.args[0]) or "")):
        return None
    if model.name == "Part" and builtin_call(call, "map") and len(call.args) == 2:
        return fix(call, "`Part` wraps nothing on 1.x", put(call, "iter($parts)", parts=call.args[1])).under("part")
    if not calls_library(call, "functools.partial") or len(call.args) != 1:
        return None
    fields = code("{**dict($given), **fields}", given=call.keywords)
    edit = put(call, "lambda **fields: $new", new=parsed(model, fields))
    return fix(call, f"`{model.new}` takes other keywords on 1.x", edit).ambiguous()


@rule("parse", ast.Call)
def construct_chosen_class(call: ast.Call) -> Fix | None:
    if call.args or not isinstance(call.func, ast.Name | ast.Subscript) or not unpacks(call) or built_model(call):
        return None
    if not is_model_class(call.func):
        return None
    edit = put(call, "from_v03($cls, dict($fields))", cls=call.func, fields=call.keywords)
    return fix(call, "the classes of 1.x take neither the names nor the shapes of 0.3", edit).ambiguous()
