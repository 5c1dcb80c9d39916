"""Converts the payloads in one JSON text, and keeps every other byte of it."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from a2a_migrate.archives.records import UNREADABLE, Records, why_unreadable
from a2a_migrate.archives.selection import Keys, payloads
from a2a_migrate.wire import jsontext

_SKIP = msgspec.json.Decoder(msgspec.Raw).decode
_TRAILING = "JSON is malformed: trailing characters (byte "
_PUNCTUATION = re.compile(rb"[\s,:]*")
_INDENTS = re.compile(rb"(\r?\n)([ \t]*)(?=\S)")
_NOT_FINITE = re.compile(rb"[:,\[]\s*-?(?:NaN|Infinity)\s*[,}\]]")
_SPACED = re.compile(rb'\{\s*"[^"]*": ')
Span = tuple[int, int]


def skip_punctuation(data: bytes, start: int) -> int:
    match = _PUNCTUATION.match(data, start)
    return match.end() if match else start


def value_end(data: bytes, start: int) -> int:
    """Where the value that begins at `start` ends. Raises json.JSONDecodeError if it is faulty or cut short.

    No streaming parser gives offsets, and a refused record must keep its bytes. But msgspec, which skips a value many
    times faster than any parser builds it, says where it found something after one.
    """
    try:
        return start + len(_SKIP(memoryview(data)[start:]))
    except msgspec.DecodeError as error:
        if (message := str(error)).startswith(_TRAILING):
            end = start + int(message[len(_TRAILING) : -1]) - 1
            while data[end - 1] in b" \t\r\n":
                end -= 1
            return end
    # This parser also gets past NaN and lone surrogates, which cost only their own record.
    return start + json.JSONDecoder(strict=False, parse_int=str).raw_decode(data[start:].decode("latin-1"))[1]


def _members(data: bytes, span: Span) -> Iterator[tuple[str | int, Span]]:
    (position, end), index = span, 0
    is_object = data[position] == ord("{")
    position += 1
    while (position := skip_punctuation(data, position)) < end - 1:
        key: str | int = index
        if is_object:
            key_end = value_end(data, position)
            key, position = jsontext.loads(data[position:key_end]), skip_punctuation(data, key_end)
        yield key, (position, position := value_end(data, position))
        index += 1


class _Spans(dict[Keys, Span]):
    """The span of each value of a valid document, found on demand."""

    def __init__(self, data: bytes) -> None:
        super().__init__({(): (0, len(data))})
        self._data = data

    def __missing__(self, keys: Keys) -> Span:
        siblings = {(*keys[:-1], key): span for key, span in _members(self._data, self[keys[:-1]])}
        self.update(siblings)
        return siblings[keys]


class Lines:
    """The line of an offset, for offsets that never go back."""

    def __init__(self, data: bytes, first: int) -> None:
        self._data, self._offset, self._line = data, 0, first

    def at(self, offset: int, keys: Keys = ()) -> int:
        self._line += self._data.count(b"\n", self._offset, offset)
        self._offset = offset
        return self._line


def laid_out_like(original: bytes, compact: bytes) -> bytes:
    """Compact JSON with the indentation, spacing and line endings of `original`."""
    if b"\n" not in original or not (first := _INDENTS.search(original)):
        return msgspec.json.format(compact, indent=0) if _SPACED.match(original) else compact
    ending, last_line = first[1], original[original.rfind(b"\n") + 1 :]
    margin = last_line[: len(last_line) - len(last_line.lstrip())]
    step = first[2].removeprefix(margin) or b"  "
    if b"\t" not in step:
        return msgspec.json.format(compact, indent=len(step)).replace(b"\n", ending + margin)
    return _INDENTS.sub(lambda line: ending + margin + step * len(line[2]), msgspec.json.format(compact, indent=1))


def convert_document(data: bytes, records: Records, *, compact: bool = False, as_item: bool = False) -> bytes:
    """`data` has no space around it. `as_item` says that `--at` counts from the array that it is an item of."""
    tally, at = records.tally, records.settings.at
    converted_before = tally.converted
    try:
        # The shortcut sorts members, which only a record that people read would mind.
        if (compact or b"\n" not in data) and (task := records.convert_plain_task(data)):
            return task if compact or task is data else laid_out_like(data, task)
        document = jsontext.loads_to_pass_on(data)
        if as_item:
            return _splice(data, [(keys[1:], found) for keys, found in payloads([document], at) if keys], records)
        if at is not None or type(document) is not dict:
            return _splice(data, list(payloads(document, at)), records)
        if (result := records.convert(document)) is None:
            return data
        return jsontext.dumps(result) if compact else laid_out_like(data, jsontext.dumps(result))
    except UNREADABLE as error:
        tally.converted = converted_before  # A result can be one level too deep to write.
        written_by_python = "invalid character" in str(error) and _NOT_FINITE.search(data)
        records.refuse((), "has NaN or Infinity, which JSON lacks" if written_by_python else why_unreadable(error))
        return data


def _splice(data: bytes, found: list[tuple[Keys, Any]], records: Records) -> bytes:
    spans, lines, first_line = _Spans(data), Lines(data, 0), records.line
    records.line = lambda keys: first_line(()) + (lines.at(spans[keys][0]) if keys else 0)
    pieces, position = [], 0
    for keys, payload in sorted(found, key=lambda item: spans[item[0]]):
        start, end = spans[keys]
        if isinstance(payload, str):
            text = convert_embedded(payload, keys, records)
            new = None if text is None else jsontext.dumps(text)
        else:
            result = records.convert(payload, keys)
            new = None if result is None else laid_out_like(data[start:end], jsontext.dumps(result))
        if new is not None:
            pieces += [data[position:start], new]
            position = end
    records.line = first_line
    return b"".join([*pieces, data[position:]])


def convert_embedded(text: str, keys: Keys, records: Records) -> str | None:
    """A payload that is stored as a string of JSON."""
    try:
        original = text.strip().encode()
        payload = jsontext.loads_to_pass_on(original)
    except UNREADABLE as error:
        records.refuse(keys, f"is a string that {why_unreadable(error)}")
        return None
    result = records.convert(payload, keys)
    return (
        None
        if result is None
        else text.replace(text.strip(), laid_out_like(original, jsontext.dumps(result)).decode(), 1)
    )
