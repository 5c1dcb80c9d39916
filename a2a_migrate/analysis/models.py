"""The data classes of SDK 0.3, field by field, with what each field is on 1.x."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from a2a_migrate import schema
from a2a_migrate.tables import load_table

OPAQUE = ("Struct", "Value")


@dataclass(frozen=True)
class Field:
    name: str
    new: str | None  # None if 1.x has no such field
    type: str  # A type of the schema, or a 0.3 class
    required: bool = False
    repeated: bool = False
    map: bool = False
    presence: bool = False  # `HasField` accepts it
    reshaped: bool = False
    inline: bool = False  # 1.x keeps this object's fields in its owner

    @property
    def is_message(self) -> bool:
        return self.type in models()


@dataclass(frozen=True)
class Model:
    name: str
    new: str
    fields: dict[str, Field]
    kind: str | None = None
    scheme_type: str | None = None
    contents: tuple[str, ...] = ()  # For a kind of part: the 1.x fields of which one is set

    def field(self, name: str) -> Field | None:
        """The field of this name, in the spelling of 0.3 or of 0.2."""
        return self.fields.get(name) or self.fields.get(schema.python_name(name))


def _field(source: schema.Field, exists: bool = True) -> Field:
    target = schema.objects().get(source.type)
    return Field(
        (source.v03_name or source.name).rpartition(".")[2],
        source.name if exists else None,
        (target and target.v03_class) or source.type,
        source.required,
        source.repeated,
        source.map,
        exists and source.has_presence,
        source.reshaped,
    )


def _model(source: schema.Object) -> Model:
    kept = [_field(field) for field in source.fields.values() if field.v03]
    fields = kept + [_field(field, exists=False) for field in source.removed.values()]
    name = source.v03_class or source.name
    return Model(name, source.name, {field.name: field for field in fields}, source.kind, source.scheme_type)


def _variant(name: str, entry: dict[str, Any]) -> Model:
    source = schema.objects()[entry.get("of", name)]
    own = [source.fields[key] for key in entry.get("fields", ())]
    fields = {(field := _field(item)).name: field for item in own}
    fields |= {alias.rpartition(".")[2]: _field(item) for item in own for alias in item.also}
    fields |= {key: Field(key, None, held, required=True, inline=True) for key, held in entry.get("wraps", {}).items()}
    content = [item for item in source.fields.values() if item.v03_class == name]
    names = [item.name for item in content or own if item.oneof]
    return Model(name, source.name, fields, content[0].kind if content else None, contents=tuple(names))


@cache
def models() -> dict[str, Model]:
    """Every data class, by its 0.3 name."""
    table = load_table("rules/models")
    found: dict[str, Model] = {}
    for source in schema.objects().values():
        if source.v03_class:
            found.setdefault(source.v03_class, _model(source))
    found |= {name: _variant(name, entry) for name, entry in table["variants"].items()}
    for path, kind in table["types"].items():
        owner, name = path.split(".")
        found[owner].fields[name] = replace(found[owner].fields[name], type=kind)
    return found


@cache
def field_names() -> frozenset[str]:
    """Each spelling of every field, with the discriminators."""
    names = {name for model in models().values() for name in model.fields} | {"kind", "type"}
    camel_case = {name.split("_")[0] + name.title().replace("_", "")[len(name.split("_")[0]) :] for name in names}
    return frozenset(names | camel_case)


@cache
def enum_members() -> dict[str, dict[str, str]]:
    """For each enum, the 1.x member for each 0.3 member."""
    return {
        enum: {member.v03_name: member.name for member in members if member.v03_name}
        for enum, members in schema.enums().items()
    }


def member_labelled(enum: str, label: str) -> str | None:
    """The 1.x member whose 0.3 value was `label`."""
    return next((member.name for member in schema.enums()[enum] if member.v03 == label), None)


@cache
def error_classes() -> dict[str, schema.Error]:
    return {error.v03_class: error for error in schema.errors().values() if error.v03_class}


def held_by(source: Field) -> list[str]:
    return source.type.split(" | ")


def part_kinds() -> set[str]:
    return set(held_by(models()["Part"].fields["root"]))


def with_inner(names: set[str]) -> set[str]:
    """Add the classes behind `.root`: guides, and 1.x, read their fields straight off the wrapper."""
    wrapped = (models()[name].fields.get("root") for name in names if name in models())
    return names | {inner for source in wrapped if source for inner in held_by(source)}


def new_field_names(cls: str) -> set[str]:
    return {field.name for field in schema.objects()[cls].fields.values()}
