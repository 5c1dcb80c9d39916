"""Constructors of the SDK's data classes: their keywords, and the classes that 1.x merged."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.flow import changes_in_place, reads_of
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.models import Field, Model, held_by, models, new_field_names
from a2a_migrate.analysis.syntax import argument, expects, is_constant, keyword, last_name, string, unpacks
from a2a_migrate.analysis.types import literals
from a2a_migrate.codemods.access import built_model, calls_library
from a2a_migrate.codemods.coercion import coerced, is_protobuf_value, may_be_dictionary, wrapped_scheme
from a2a_migrate.codemods.edits import Append, Code, Edit, Fix, Ref, Remove, Value, code, fix, manual, put
from a2a_migrate.codemods.registry import SdkCall, rule
from a2a_migrate.codemods.rules.cards import card_edits


@rule("constructor", SdkCall)
def construct(call: ast.Call) -> Iterator[Fix]:
    if not (model := _model_meant(call)):
        return
    is_checked = not call.args and bool(call.keywords) and expects(call, "ValidationError", by_name=True)
    if is_checked or (unpacks(call) and not _unpacks_plain_fields(call, model)):
        yield _validated(call, model)
    elif "root" in model.fields:
        yield from _unwrapped(call, model)
    else:
        yield from _with_new_keywords(call, model)
        for named in call.keywords:
            field = model.field(named.arg or "")
            if field and field.name == "history_length":
                yield from _unlimited_history(named.value)
            elif field and field.new and not field.reshaped:
                yield from coerced(named.value, sdk.slot_type(field))


def _unlimited_history(length: ast.expr) -> Iterator[Fix]:
    message = "a history length of 0 meant all of it, and means none on 1.x"
    if not isinstance(length, ast.Constant):
        yield fix(length, message, put(length, "$length or None", length=length)).ambiguous()
    elif length.value == 0:
        yield fix(length, message, put(length, "None")).ambiguous()


def _model_meant(call: ast.Call) -> Model | None:
    """`Part(text=...)` built a `TextPart`."""
    model = built_model(call)
    if model and model.name == "Part" and not call.args and not keyword(call, "root"):
        variants = (models()[name] for name in held_by(model.fields["root"]))
        named = (variant for variant in variants if variant.kind and keyword(call, variant.kind))
        return next(named, model if unpacks(call) else None)
    return model


def _unpacks_plain_fields(call: ast.Call, model: Model) -> bool:
    """Whether each `**` is a known literal of strings under names that 1.x has too."""
    for value in [named.value for named in call.keywords if not named.arg]:
        found = literals(type_of(value))
        if len(found) != len(type_of(value)) or (
            isinstance(value, ast.Name) and any(map(changes_in_place, reads_of(value, anywhere=True)))
        ):
            return False
        for key in (key for dictionary in found for key in getattr(dictionary, "keys", [None])):
            field = model.fields.get(string(key) or "")
            if not field or field.new != field.name or field.type != "string" or field.reshaped:
                return False
    return not call.args


def _validated(call: ast.Call, model: Model) -> Fix:
    """Leave to run time what cannot be seen in the source."""
    data: Value = call.keywords[0].value if call.keywords else code("{}")
    if call.args:
        return manual(call, f"unpacked arguments hide what this `{model.name}` is made of: pass its 1.x fields by name")
    if keyword(call, "root"):
        data = argument(call, None, "root") or data
    elif len(call.keywords) > 1 or call.keywords[0].arg:
        data = code("dict($fields)", fields=call.keywords)
    edit = put(call, parsed(model, data))
    message = f"`{model.name}` takes neither the names nor the shapes of 0.3 on 1.x"
    return fix(call, message, edit).under("parse").ambiguous(model.name == model.new)


def parsed(model: Model, data: Value) -> Code:
    if model.name.startswith("FileWith"):
        data = code('{"file": $data}', data=data)
    return code("from_v03($cls, $data)", cls=Ref(model.new), data=data)


def _unwrapped(call: ast.Call, model: Model) -> Iterator[Fix]:
    if inner := argument(call, 0, "root"):
        new: Value = inner if model.name == "Part" else wrapped_scheme(inner)
        new = parsed(model, inner) if may_be_dictionary(type_of(inner)) else new
        yield fix(call, f"`{model.name}` has no `root` on 1.x", put(call, new)).under(_rule_for(model))
    elif keyword(call, "type"):
        yield _validated(call, model)


def _rule_for(model: Model) -> str:
    is_of_card = model.name.startswith("Agent") or model.name.endswith(("Scheme", "Flow", "Flows"))
    return "part" if model.new == "Part" else "card" if is_of_card else "constructor"


def _with_new_keywords(call: ast.Call, model: Model) -> Iterator[Fix]:
    fields = {named: model.field(named.arg or "") for named in call.keywords if named.arg}
    inline = next((named for named, field in fields.items() if field and field.inline), None)
    if inline:
        yield _merged(call, model, inline)
    elif model.name == "DataPart" and (data := keyword(call, "data")):
        yield from () if is_protobuf_value(data.value) else [_data_part(call, data)]
    else:
        yield from _conflicts(call, model)
        edits = [edit for named, field in fields.items() for edit in _keyword_edits(named, field, model)]
        edits = card_edits(call, model, edits)
        if model.contents and built_model(call) is model:
            edits.append(put(call.func, "Part"))
        if edits:
            changed = [f"`{named.arg}`" for named in call.keywords if any(edit.node is named for edit in edits)]
            what = f"takes no {', '.join(changed)}" if changed else f"is `{model.new}`"
            yield fix(call, f"`{model.name}` {what} on 1.x", *edits).under(_rule_for(model))


def _conflicts(call: ast.Call, model: Model) -> Iterator[Fix]:
    given = {
        field.name: named
        for named in call.keywords
        if (field := model.field(named.arg or "")) and not is_constant(named.value, None)
    }
    if model.name == "OAuthFlows" and len(given) > 1:
        message = "1.x keeps only the last of these flows: declare one scheme for each, and list them as alternatives"
        yield manual(call, message).under("card").ambiguous()
    schemes = given.get("schemes")
    if schemes and isinstance(schemes.value, ast.List) and len(schemes.value.elts) > 1:
        yield manual(schemes, "1.x has room for one authentication scheme, so only the first is kept")
    if "metadata" in given and not model.fields["metadata"].new:
        yield manual(given["metadata"], f"`{model.new}` has no metadata on 1.x: send this in a header")


def _keyword_edits(named: ast.keyword, field: Field | None, model: Model) -> Iterator[Edit]:
    if field is None:
        # 0.3 ignored keywords that it did not know; those of 1.x are there on purpose.
        if named.arg not in new_field_names(model.new):
            yield Remove(named)
    elif not field.new or (field.reshaped and is_constant(named.value, None)):
        yield Remove(named)
    elif named.arg != field.new:
        value = new_value(named.value, field)
        yield put(named, "$name=$value", name=field.new, value=value)


def new_value(value: ast.expr, field: Field) -> Value:
    """The value for the 1.x field, where that is more than a new name."""
    if field.type == "bytes":
        return decoded(value)
    if field.name == "blocking":
        return code(str(not value.value)) if isinstance(value, ast.Constant) else code("$value is False", value=value)
    if field.name == "schemes":
        return (
            value.elts[0] if isinstance(value, ast.List) and value.elts else code("next(iter($all), None)", all=value)
        )
    if field.name == "security":
        return _requirements(value)
    return value


def decoded(text: ast.expr) -> Value:
    encoding = (
        text.func.value
        if isinstance(text, ast.Call) and isinstance(text.func, ast.Attribute) and text.func.attr == "decode"
        else text
    )
    if isinstance(encoding, ast.Call) and calls_library(encoding, "base64.b64encode") and len(encoding.args) == 1:
        return encoding.args[0]
    return code("base64.b64decode($text)", text=text)


def _requirements(security: ast.expr) -> Value:
    alternatives = security.elts if isinstance(security, ast.List) else [security]
    dictionaries = [item for item in alternatives if isinstance(item, ast.Dict) and all(item.keys)]
    if not isinstance(security, ast.List) or len(dictionaries) < len(alternatives):
        return code("security_requirements($security)", security=security)

    def requirement(schemes: ast.Dict) -> Code:
        holes = {
            f"{role}{n}": node
            for role, nodes in (("name", schemes.keys), ("scopes", schemes.values))
            for n, node in enumerate(nodes)
            if node
        }
        items = ", ".join(f"$name{n}: StringList(list=$scopes{n})" for n in range(len(schemes.keys)))
        return code(f"SecurityRequirement(schemes={{{items}}})", **holes)

    return code("[$all]", all=list(map(requirement, dictionaries)))


def _data_part(call: ast.Call, data: ast.keyword) -> Fix:
    metadata = keyword(call, "metadata")
    new = code("new_data_part($data)", data=data.value)
    if metadata and not is_constant(metadata.value, None):
        new = code('Part(data={"struct_value": $data}, $metadata)', data=data.value, metadata=metadata)
    is_new = last_name(call) == "Part" and not keyword(call, "kind")
    return fix(call, "the data of a part is a protobuf `Value` on 1.x", put(call, new)).under("part").ambiguous(is_new)


def _merged(call: ast.Call, model: Model, inline: ast.keyword) -> Fix:
    """`FilePart(file=f, metadata=m)` is `f` with that metadata."""
    inner = inline.value
    own = [(field.new, named.value) for named in call.keywords if (field := model.field(named.arg or "")) and field.new]
    extra = [code("$name=$value", name=name, value=value) for name, value in own if not is_constant(value, None)]
    edits: list[Edit] = [put(call, inner)]
    if may_be_dictionary(type_of(inner)):
        edits = [put(call, parsed(model, code("dict($fields)", fields=call.keywords)))]
    elif extra and isinstance(inner, ast.Call) and built_model(inner) and not unpacks(inner):
        edits += [Append(inner, named) for named in extra]
    elif extra:
        edits = [put(call, "with_fields($inner, $extra)", inner=inner, extra=extra)]
    return fix(call, f"on 1.x the fields of `{inline.arg}` belong to `{model.new}` itself", *edits).under(
        _rule_for(model)
    )
