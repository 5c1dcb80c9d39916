"""Cuts a stream into batches of whole records, which any process can convert. Joined, the batches are the stream."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeAlias

from a2a_migrate.archives.json_documents import Lines, Span, convert_document, skip_punctuation, value_end
from a2a_migrate.archives.records import Records
from a2a_migrate.archives.settings import BATCH, ArchiveError, Settings, too_large
from a2a_migrate.wire import sse

Read: TypeAlias = Callable[[int], bytes]
_YAML_DOCUMENT = re.compile(rb"^(?=---(?:\s|\Z))", re.MULTILINE)


class Piece(NamedTuple):
    span: Span
    item: int | None = None  # Its index in the top-level array


class Batch(NamedTuple):
    convert: Callable[["Batch", Records], bytes]
    data: bytes
    line: int
    pieces: tuple[Piece, ...] = ()


def _cut(read: Read, limit: int, last_end: Callable[[bytes], int]) -> Iterator[tuple[bytes, int]]:
    """Runs of whole records with their first line. `last_end` finds the end of the last one, or gives 0."""
    rest, line = b"", 1
    while chunk := read(max(BATCH, min(len(rest), limit + 1 - len(rest)))):
        data = rest + chunk
        end = last_end(data)
        if end:
            yield data[:end], line
            line += data.count(b"\n", 0, end)
        elif len(data) > limit:
            raise too_large(line, limit)
        rest = data[end:]
    if rest:
        yield rest, line


def json_lines(read: Read, settings: Settings) -> Iterator[Batch]:
    for data, line in _cut(read, settings.max_record, lambda data: data.rfind(b"\n") + 1):
        yield Batch(_convert_lines, data, line)


def _convert_lines(batch: Batch, records: Records) -> bytes:
    lines, index = batch.data.split(b"\n"), 0
    records.line = lambda keys: batch.line + index
    for index, line in enumerate(lines):
        if (document := line.strip()) and (new := convert_document(document, records, compact=True)) is not document:
            lines[index] = new if document is line else line.replace(document, new, 1)
    return b"\n".join(lines)


def json_values(read: Read, settings: Settings) -> Iterator[Batch]:
    """One document, several in a row, or the items of top-level arrays."""
    by_item = settings.at is None or not re.match(r"\$\.?\[(?!\*\])", settings.at)
    rest, line, index, ended = b"", 1, None, False
    while not ended:
        chunk = read(max(BATCH, min(len(rest), settings.max_record + 1 - len(rest))))
        data, ended, position, pieces = rest + chunk, not chunk, 0, []
        while (position := skip_punctuation(data, position)) < len(data):
            if by_item and data[position] == ord("[" if index is None else "]"):
                position, index = position + 1, 0 if index is None else None
                continue
            end = _whole_value_end(data, position, line, ended)
            if end is None:
                break
            pieces.append(Piece((position, end), index))
            position, index = end, None if index is None else index + 1
        if position:
            yield Batch(_convert_values, data[:position], line, tuple(pieces))
        rest, line = data[position:], line + data.count(b"\n", 0, position)
        if len(rest) > settings.max_record:
            raise too_large(line, settings.max_record)
    if index is not None:
        raise ArchiveError(f"line {line}: not valid JSON: the array is never closed")


def _whole_value_end(data: bytes, start: int, line: int, ended: bool) -> int | None:
    """None if the value may go on in the next chunk."""
    try:
        end = value_end(data, start)
    except RecursionError:
        place = line + data.count(b"\n", 0, start)
        raise ArchiveError(f"line {place}: a record is nested too deeply") from None
    except json.JSONDecodeError as error:
        cut_short = error.msg.startswith("Unterminated") or error.pos > len(error.doc) - 16
        if cut_short and not ended:
            return None
        place = line + data.count(b"\n", 0, start + error.pos)
        raise ArchiveError(f"line {place}: not valid JSON: {error.msg.removesuffix(' starting at')}") from None
    # A number may go on even after "1." or "1e".
    return end if ended or data[end - 1] in b'}]"' or end < len(data) - 2 else None


def _convert_values(batch: Batch, records: Records) -> bytes:
    lines, result, position = Lines(batch.data, batch.line), [], 0
    as_items = bool(re.match(r"\$\.?\[", records.settings.at or ""))
    for (start, end), index in batch.pieces:
        records.line, records.prefix = partial(lines.at, start), () if index is None else (index,)
        document = convert_document(batch.data[start:end], records, as_item=as_items and index is not None)
        result += [batch.data[position:start], document]
        position = end
    return b"".join([*result, batch.data[position:]])


def event_stream(read: Read, settings: Settings) -> Iterator[Batch]:
    reader, line = sse.FrameReader(settings.max_record), 1
    try:
        while chunk := read(BATCH):
            data = b"".join(frame.raw for frame in reader.feed(chunk))
            yield Batch(_convert_frames, data, line)
            line += data.count(b"\n")
    except sse.FrameTooLarge:
        raise too_large(line, settings.max_record) from None
    if last := reader.close():
        yield Batch(_convert_frames, last.raw, line)


def _convert_frames(batch: Batch, records: Records) -> bytes:
    reader, lines, result, offset = sse.FrameReader(len(batch.data)), Lines(batch.data, batch.line), [], 0
    records.streamed = True
    for frame in filter(None, [*reader.feed(batch.data), reader.close()]):
        records.line = partial(lines.at, offset + max(frame.raw.find(b"data:"), 0))
        offset += len(frame.raw)
        # Keep-alives and end marks such as [DONE] are not records.
        document = (frame.data or b"").strip()
        new = convert_document(document, records) if document.startswith(b"{") else document
        result.append(frame.raw if new is document else frame.with_data(new))
    return b"".join(result)


def yaml_documents(read: Read, settings: Settings) -> Iterator[Batch]:
    # A parsed YAML document takes about a hundred times its size.
    limit = settings.max_record // 16
    for data, line in _cut(read, limit, lambda data: data.rfind(b"\n---\n") + 1 or data.rfind(b"\n---\r\n") + 1):
        yield Batch(_convert_yaml, data, line)


def _convert_yaml(batch: Batch, records: Records) -> bytes:
    from a2a_migrate.archives.yaml_documents import convert_yaml

    result, line = [], batch.line
    for document in _YAML_DOCUMENT.split(batch.data):
        result.append(convert_yaml(document, line, records))
        line += document.count(b"\n")
    return b"".join(result)
