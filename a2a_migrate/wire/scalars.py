"""Checks and respellings of the values that have no fields: strings, numbers, enums, bytes and timestamps."""

import re
import string as alphabets
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from typing import Any

from a2a_migrate import schema
from a2a_migrate.wire.faults import Place, as_object, as_string, fault, mistyped, quoted
from a2a_migrate.wire.run import KIND, REST, V1, Convert, Run, Version

_BASE64 = (alphabets.ascii_letters + alphabets.digits + "+/").encode()
_TO_STANDARD = bytes.maketrans(b"-_", b"+/")
_INTEGER = re.compile(r"-?\d{1,10}(?:\.0+)?", re.ASCII)
_RFC_3339 = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d:[0-5]\d)", re.ASCII)
_ISO_8601 = re.compile(
    r"(\d{4})-?(\d\d)-?(\d\d)(?:[T ](\d\d):?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?)? ?(?:(Z|UTC)|([+-])(\d\d):?(\d\d)?)?",
    re.ASCII | re.IGNORECASE,
)


def boolean(value: Any, at: Place, run: Run) -> bool:
    if isinstance(value, bool):
        return value
    raise mistyped(at, "true or false", value)


def int32(value: Any, at: Place, run: Run) -> int:
    """ProtoJSON also writes integers as strings, and whatever has been through a double ends in ".0"."""
    literal = bytes(value).decode() if type(value).__name__ == "Raw" else value
    if isinstance(literal, str | float) and _INTEGER.fullmatch(str(literal)):
        value = int(float(literal))
    if not isinstance(value, int) or isinstance(value, bool):
        raise mistyped(at, "an integer", value)
    if not -(2**31) <= value < 2**31:
        raise fault(at, "does not fit in 32 bits")
    return value


def is_standard_base64(data: bytes) -> bool:
    padding = data.translate(None, _BASE64)
    return padding in (b"", b"=", b"==") and len(data) % 4 == 0 and data.endswith(padding)


def standard_base64(text: str) -> str | None:
    """Standard, padded base64, from any of the alphabets, paddings and line lengths in use."""
    data = text.encode("ascii", "replace")
    if is_standard_base64(data):
        return text
    data = data.translate(_TO_STANDARD, b" \t\r\n").rstrip(b"=")
    data += b"=" * (-len(data) % 4)
    return data.decode() if is_standard_base64(data) else None


def base64_text(value: Any, at: Place, run: Run) -> str:
    if (text := standard_base64(as_string(value, at))) is None:
        raise fault(at, "is not base64")
    return text


def zone_named(name: str) -> tzinfo:
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (KeyError, OSError, ValueError):
        raise ValueError(f"{name} is not a time zone such as Europe/Oslo") from None


def utc_timestamp(text: str) -> str | None:
    """An RFC 3339 timestamp in UTC, with its digits kept; None for any other text."""
    if not (match := _RFC_3339.fullmatch(text)):
        return None
    fraction, offset = match.groups("")
    try:
        moment = datetime.fromisoformat(text[:19])
        if offset in ("Z", "+00:00"):
            return f"{text[:19]}{fraction}Z"
        return _in_utc(datetime.fromisoformat(moment.isoformat() + offset), fraction)
    except (ValueError, OverflowError):
        return None


def _in_utc(moment: datetime, fraction: str) -> str:
    return f"{moment.astimezone(timezone.utc).replace(tzinfo=None).isoformat()}{fraction}Z"


def _timestamp_up(value: Any, at: Place, run: Run) -> str | None:
    if exact := utc_timestamp(as_string(value, at)):
        return exact
    result, why = None, "1.0 has no place for a timestamp that is not a date"
    if match := _ISO_8601.fullmatch(value.strip()):
        *numbers, digits, utc, sign, hours, minutes = match.groups("")
        try:
            zone = run.options.zone or timezone.utc
            if utc or sign:
                zone = timezone(timedelta(hours=int(sign + hours or 0), minutes=int(sign + (minutes or "0"))))
            year, month, day, hour, minute, second = (int(number or 0) for number in numbers)
            result = _in_utc(datetime(year, month, day, hour, minute, second, tzinfo=zone), digits and f".{digits[:9]}")
            why = "timestamp is not RFC 3339" if utc or sign else f"timestamp has no zone, and was read as {zone}"
        except (ValueError, OverflowError):
            pass
    if value:
        run.lose(at, value, why)
    return result


def _timestamp_down(value: Any, at: Place, run: Run) -> str:
    if not utc_timestamp(as_string(value, at)):
        raise fault(at, "is not an RFC 3339 timestamp")
    return str(value)


@cache
def enum_spellings(enum: str) -> dict[str | int, tuple[schema.Member, int]]:
    """Each way to write a member, with the forms that write it so."""
    spellings: dict[str | int, tuple[schema.Member, int]] = {}
    for member in schema.enums()[enum]:
        written: list[tuple[str | int | None, int]] = [(other, 0) for other in member.also]
        written += [(member.name, V1), (member.number, V1 | REST), (member.rest, REST), (member.v03, KIND)]
        for spelling, forms in written:
            if spelling is not None:
                spellings[spelling] = member, forms | spellings.get(spelling, (member, 0))[1]
    return spellings


def find_member(enum: str, value: Any) -> tuple[schema.Member, int] | None:
    return enum_spellings(enum).get(value) if isinstance(value, str | int) and not isinstance(value, bool) else None


def _enum(enum: str, to: Version) -> Convert:
    def convert(value: Any, at: Place, run: Run) -> str | None:
        found = find_member(enum, value)
        if not found or (to == "0.3" and not found[1] & V1):
            raise fault(at, f"{quoted(value)} is not a {enum}")
        return found[0].name if to == "1.0" else found[0].v03

    return convert


def converter(type_name: str, to: Version) -> Convert:
    """The converter of a type that is not an object. It returns None for a value that is to be left out."""
    if type_name in schema.enums():
        return _enum(type_name, to)
    converters: dict[str, Convert] = {
        "string": lambda value, at, run: as_string(value, at),
        "bool": boolean,
        "int32": int32,
        "bytes": base64_text,
        "Timestamp": _timestamp_up if to == "1.0" else _timestamp_down,
        "Struct": lambda value, at, run: as_object(value, at),
        "Value": lambda value, at, run: value,
    }
    return converters[type_name]
