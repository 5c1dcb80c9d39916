"""Values that stand for the kinds of part, for code that keeps their classes in variables and tables."""

from typing import Any

from a2a.types import Part

from a2a_migrate.runtime.conversion import from_v03
from a2a_migrate.runtime.kinds import kind_of


class PartKind(type):
    """Works in `isinstance`, and builds a `Part` of its kind when it is called."""

    kind: str

    def __instancecheck__(cls, value: Any) -> bool:
        return isinstance(value, Part) and kind_of(value) == cls.kind

    def __call__(cls, **fields: Any) -> Part:
        if isinstance(file := fields.get("file"), Part):
            return Part(**{field.name: value for field, value in file.ListFields()}, metadata=fields.get("metadata"))
        return from_v03(Part, {**fields, "kind": cls.kind})


TEXT_KIND = PartKind("TextPart", (), {"kind": "text"})
DATA_KIND = PartKind("DataPart", (), {"kind": "data"})
FILE_KIND = PartKind("FilePart", (), {"kind": "file"})


def part_class(value: Any) -> type:
    """`type(value)`, with the kinds of part told apart."""
    return next((kind for kind in (TEXT_KIND, DATA_KIND, FILE_KIND) if isinstance(value, kind)), type(value))
