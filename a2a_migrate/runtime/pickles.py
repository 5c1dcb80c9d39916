"""Pickling, which the generated classes of 1.x do not support."""

from dataclasses import dataclass
from typing import Any

from a2a import types as sdk_types
from google.protobuf.message import Message as ProtoMessage


def _unpickled(name: str, data: bytes) -> Any:
    return getattr(sdk_types, name).FromString(data)


@dataclass
class _Pickled:
    message: ProtoMessage

    def __reduce__(self) -> Any:
        return _unpickled, (type(self.message).__name__, self.message.SerializeToString())


def picklable(value: Any) -> Any:
    """A stand-in for an SDK object, or for a list or dictionary of them, that unpickles as the value itself."""
    if isinstance(value, ProtoMessage):
        return _Pickled(value)
    if type(value) is dict:
        return {key: picklable(item) for key, item in value.items()}
    return type(value)(map(picklable, value)) if type(value) in (list, tuple) else value
