"""JSON text in and out, with every number kept exact."""

from typing import Any

import msgspec


class _LongFloat(float):
    """A float to its readers, which `dumps` writes with all the digits that it was read with."""

    literal: str


def _float(literal: str) -> float:
    if repr(number := float(literal)) == literal:
        return number
    long = _LongFloat(literal)
    long.literal = literal
    return long


def _encode_subclass(value: object) -> object:
    if isinstance(value, _LongFloat):
        return msgspec.Raw(value.literal)
    for plain in (str, int, float):
        if isinstance(value, plain):
            return plain(value)
    raise TypeError(f"{type(value).__name__} is not a JSON value")


loads = msgspec.json.Decoder(float_hook=_float).decode
# For values that are only passed on to `dumps`: a float stays its literal, which is much quicker.
loads_to_pass_on = msgspec.json.Decoder(float_hook=msgspec.Raw).decode
dumps = msgspec.json.Encoder(enc_hook=_encode_subclass).encode


def text_of(value: Any) -> str:
    return dumps(value).decode()
