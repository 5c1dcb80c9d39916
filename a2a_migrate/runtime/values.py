"""Plain Python values in and out of protobuf's `Struct` and `Timestamp`."""

import re
from collections.abc import Callable
from datetime import datetime, timezone
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message as ProtoMessage
from google.protobuf.struct_pb2 import ListValue, Struct, Value
from google.protobuf.timestamp_pb2 import Timestamp
from pydantic_core import to_jsonable_python


def whole_numbers(value: Any) -> Any:
    """JSON data with its whole numbers as integers again, and its keys sorted: protobuf keeps neither."""
    if isinstance(value, dict):
        return {key: whole_numbers(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return [whole_numbers(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53 else value


def to_dict(data: Any) -> Any:
    """A plain copy of `metadata`, `params` or a part's `data`."""
    if isinstance(data, Value) and not data.WhichOneof("kind"):
        return {}
    return whole_numbers(MessageToDict(data)) if isinstance(data, Struct | Value | ListValue) else data


def json_ready(data: Any) -> Any:
    """`data` as protobuf accepts it, with dates, UUIDs, sets, enums and models in the JSON form that 0.3 sent."""

    def other(value: Any) -> Any:
        if isinstance(value, Struct | Value | ListValue):
            return to_dict(value)
        if isinstance(value, ProtoMessage):
            raise TypeError(f"dump this {type(value).__name__} before putting it in data or metadata")
        return list(value)

    return to_jsonable_python(data, inf_nan_mode="null", fallback=other)


def _saving(method: Any) -> Any:
    def change(self: Any, *args: Any, **kwargs: Any) -> Any:
        result = method(self, *args, **kwargs)
        for key in list(self) if isinstance(self, dict) else range(len(self)):
            if type(self[key]) in (dict, list):
                method.__objclass__.__setitem__(self, key, _live(self[key], self.save))
        self.save()
        return self[args[0]] if method is dict.setdefault else result

    return change


class _LiveDict(dict[str, Any]):
    save: Callable[[], None]
    __setitem__, __delitem__, __ior__ = map(_saving, (dict.__setitem__, dict.__delitem__, dict.__ior__))
    update, setdefault, clear = map(_saving, (dict.update, dict.setdefault, dict.clear))
    pop, popitem = map(_saving, (dict.pop, dict.popitem))

    def __reduce__(self) -> Any:
        return dict, (dict(self),)


class _LiveList(list[Any]):
    save: Callable[[], None]
    __setitem__, __delitem__, __iadd__ = map(_saving, (list.__setitem__, list.__delitem__, list.__iadd__))
    append, extend, insert, remove = map(_saving, (list.append, list.extend, list.insert, list.remove))
    pop, clear, sort, reverse = map(_saving, (list.pop, list.clear, list.sort, list.reverse))

    def __reduce__(self) -> Any:
        return list, (list(self),)


def _live(value: Any, save: Callable[[], None]) -> Any:
    live: _LiveDict | _LiveList
    if isinstance(value, dict):
        live = _LiveDict({key: _live(item, save) for key, item in value.items()})
    elif isinstance(value, list):
        live = _LiveList(_live(item, save) for item in value)
    else:
        return value
    live.save = save
    return live


def live_dict(data: Any) -> Any:
    """`metadata`, `params` or a part's `data` as a dictionary whose changes, at any depth, reach the message."""
    if not isinstance(data, Struct | Value):
        return data
    struct = data.struct_value if isinstance(data, Value) else data

    def save() -> None:
        content = json_ready(live)
        struct.Clear()
        struct.update(content)

    live = _live(to_dict(data), save)
    return live


def parse_timestamp(text: Any) -> Any:
    """The moment that an ISO 8601 string names, in UTC if it names no zone. Anything else comes back as it is."""
    if not isinstance(text, str):
        return text
    # Python 3.10 reads neither "Z" nor every number of digits.
    padded = re.sub(r"\.(\d+)", lambda digits: f".{digits[1]:0<6.6}", text.replace("Z", "+00:00"))
    moment = datetime.fromisoformat(padded)
    return moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)


def iso_timestamp(timestamp: Any) -> Any:
    """A status timestamp as the ISO 8601 string that it was on 0.3, in UTC."""
    return timestamp.ToDatetime(timezone.utc).isoformat() if isinstance(timestamp, Timestamp) else timestamp
