"""Places in a payload, and the error that names one."""

import json
from collections.abc import Mapping
from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]
Key: TypeAlias = str | int
# A place is (its parent, the key as written, the key as its version spells it or None for a wrapper that the version
# lacks); the root is None. A chain of tuples costs next to nothing until something has to be reported.
Place: TypeAlias = "tuple[Place, Key, Key | None] | None"


def inside(at: Place, *keys: Key) -> Place:
    for key in keys:
        at = (at, key, key)
    return at


def json_path(at: Place) -> str:
    if at is None:
        return "$"
    parent, key, _ = at
    step = f".{key}" if isinstance(key, str) and key.isidentifier() else f"[{json.dumps(key, default=str)}]"
    return json_path(parent) + step


class TranslationError(ValueError):
    """A payload cannot be translated. `path` is the JSONPath of the fault, and `reason` its cause."""

    def __init__(self, reason: str, path: str = "$") -> None:
        super().__init__(reason, path)
        self.reason = reason
        self.path = path

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


def fault(at: Place, reason: str) -> TranslationError:
    return TranslationError(reason, json_path(at))


def quoted(label: object) -> str:
    """Enough of an unknown label to recognise it, on one line."""
    return json.dumps(label[:60]) if isinstance(label, str) else _kind_of(label)


def _kind_of(value: object) -> str:
    kinds = {str: "a string", bool: "a boolean", list: "an array", Mapping: "an object", type(None): "null"}
    other = "a number" if type(value).__name__ in ("int", "float", "Raw") else f"a Python {type(value).__name__}"
    return next((name for kind, name in kinds.items() if isinstance(value, kind)), other)


def mistyped(at: Place, expected: str, value: object) -> TranslationError:
    return fault(at, f"expected {expected}, found {_kind_of(value)}")


def as_object(value: object, at: Place) -> Json:
    if isinstance(value, dict):
        return value
    raise mistyped(at, "an object", value)


def as_array(value: object, at: Place) -> list[Any]:
    if isinstance(value, list):
        return value
    raise mistyped(at, "an array", value)


def as_string(value: object, at: Place) -> str:
    if isinstance(value, str):
        return value
    raise mistyped(at, "a string", value)


def renamed(source: Json, old: str, new: str, value: Any) -> Json:
    """`source` with a member replaced by another, in its place."""
    return {new if key == old else key: item for key, item in source.items()} | {new: value}


def without(source: Json, *keys: str) -> Json:
    return {key: value for key, value in source.items() if key not in keys}
