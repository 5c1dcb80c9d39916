"""Converts one stream of bytes, whatever its format, compression and encoding."""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from pathlib import PurePath
from typing import IO, TypeAlias

import msgspec

from a2a_migrate.archives import batches
from a2a_migrate.archives.batches import Batch
from a2a_migrate.archives.records import Recognised, Records, Search
from a2a_migrate.archives.settings import BATCH, MIB, ArchiveError, Settings
from a2a_migrate.archives.tally import Tally

Converted: TypeAlias = tuple[bytes, Tally]
# Like `map`, but it gives each batch beside its result, and may use other processes.
Mapper: TypeAlias = Callable[[Callable[[Batch], Converted], Iterable[Batch]], Iterator[tuple[Batch, Converted]]]

LINE_SUFFIXES, YAML_SUFFIXES = {".jsonl", ".ndjson"}, {".yaml", ".yml"}
SUFFIXES = {".json", ".sse", ".log", ".txt", *LINE_SUFFIXES, *YAML_SUFFIXES}
_MOST_EXPANSION = 600  # Deflate cannot pass 1,032, and one record repeated for ever gives about 300.
_REMEMBERED_CALLS = 10_000
# Every payload that can be recognised for certain has one of these,
_SIGNS = re.compile(
    rb"(?:context|session|message|artifact|task)_?id|_state_|skills|input_?modes|interfaces|jsonrpc|a2a|notification"
    rb"|kind\W+(?:task|message|text|file|data)",
    re.IGNORECASE,
)
# and hardly any other data has one of these.
_SURE_SIGNS = re.compile(rb"(?:context|artifact)(?:Id|_id)[\"']?\s*:|default_?[iI]nput_?[mM]odes")


def suffixes(name: str) -> set[str]:
    return {suffix.lower() for suffix in PurePath(name).suffixes}


class _Counted(io.RawIOBase):
    """A stream whose first bytes can be looked at, even on a pipe, and that knows how far it has been read."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.count = file, 0
        self.head = self._unread = file.read(4)

    def read(self, size: int = -1) -> bytes:
        data, self._unread = self._unread[:size], self._unread[size:]
        data += self._file.read(size - len(data))
        self.count += len(data)
        return data


class Source:
    """The content of a file as UTF-8."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._name, self._stored, self._expanded = name, _Counted(file), 0
        self.gzipped = self._stored.head.startswith(b"\x1f\x8b")
        self._read: Callable[[int], bytes] = (
            gzip.GzipFile(fileobj=self._stored).read if self.gzipped else self._stored.read
        )
        first = self._read_stored(BATCH)
        self._encoding = json.detect_encoding(first)
        self._decoder = codecs.getincrementaldecoder(self._encoding)()
        self._encoder = codecs.getincrementalencoder(self._encoding)()
        self.head = self._unread = self._as_utf8(first).removeprefix(codecs.BOM_UTF8)

    @property
    def position(self) -> int:
        return self._stored.count

    def _read_stored(self, size: int) -> bytes:
        try:
            data = self._read(size)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise ArchiveError(f"not valid gzip: {error}") from None
        self._expanded += len(data)
        if self._expanded > max(64 * MIB, _MOST_EXPANSION * self.position):
            raise ArchiveError(f"expands to over {_MOST_EXPANSION} times its size; if that is right, unpack it first")
        return data

    def _as_utf8(self, data: bytes) -> bytes:
        try:
            return data if self._encoding.startswith("utf-8") else self._decoder.decode(data, not data).encode()
        except UnicodeError:
            raise ArchiveError(f"not valid {self._encoding.upper()}") from None

    def read(self, size: int) -> bytes:
        data, self._unread = self._unread, b""
        return data or self._as_utf8(self._read_stored(size))

    def encode(self, data: bytes) -> bytes:
        """Converted bytes in the file's own encoding, with its byte order mark before the first."""
        if self._encoding.startswith("utf-8"):
            return self._encoder.encode("") + data
        return self._encoder.encode(data.decode())

    def cut(self, settings: Settings) -> Iterator[Batch]:
        return self._reader()(self.read, settings)

    def _reader(self) -> Callable[[batches.Read, Settings], Iterator[Batch]]:
        named, head = suffixes(self._name), self.head.lstrip()
        first_line, _, others = head.partition(b"\n")
        if named & YAML_SUFFIXES:
            return batches.yaml_documents
        if not head.startswith((b"{", b"[")):
            if ".sse" in named or re.search(rb"(?:^|[\r\n])data: ?\{", head):
                return batches.event_stream
            if named & LINE_SUFFIXES or (".json" not in named and (named & SUFFIXES or b'\n{"' in head)):
                return batches.json_lines
            return batches.json_values if ".json" in named else batches.yaml_documents
        is_array = re.match(rb"\[\s*[{\[]", head) and not (others.strip() and _is_json(first_line))
        if is_array or first_line.strip() in (b"{", b"["):
            return batches.json_values
        if named & LINE_SUFFIXES or (others.strip() and _is_json(first_line)) or re.search(rb'\}\r?\n\{"', head):
            return batches.json_lines
        return batches.json_values


def _is_json(line: bytes) -> bool:
    try:
        msgspec.json.decode(line, type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError):
        return False
    return True


def convert_batch(settings: Settings, batch: Batch, calls: Mapping[bytes, str] | None = None) -> Converted:
    records = Records(settings, calls)
    return batch.convert(batch, records), records.tally


def in_this_process(convert: Callable[[Batch], Converted], items: Iterable[Batch]) -> Iterator[tuple[Batch, Converted]]:
    return ((batch, convert(batch)) for batch in items)


def convert_stream(
    source: Source, settings: Settings, mapper: Mapper = in_this_process
) -> Generator[Converted, None, None]:
    """The converted content, batch by batch and in order."""
    calls: dict[bytes, str] = {}
    for batch, (data, tally) in mapper(partial(convert_batch, settings), source.cut(settings)):
        if tally.unanswered and calls:  # The request may be in an earlier batch.
            data, tally = convert_batch(settings, batch, calls)
        if tally.calls:
            kept = [item for item in calls.items() if item[0] not in tally.calls] + list(tally.calls.items())
            calls = dict(islice(kept, max(len(kept) - _REMEMBERED_CALLS, 0), None))
        yield source.encode(data), tally


def holds_payloads(source: Source, settings: Settings) -> bool:
    """Whether a file that nobody named is ours to convert. One that cannot be read is, if it looks it."""
    try:
        for batch in source.cut(settings):
            if settings.type or _SIGNS.search(batch.data):
                batch.convert(batch, Search(settings))
    except Recognised:
        return True
    except ArchiveError:
        return bool(_SURE_SIGNS.search(source.head))
    return False


def convert_bytes(data: bytes, name: str, settings: Settings) -> Converted:
    """Convert the content of a file called `name` in memory. The tally lists every refusal. Raises ArchiveError."""
    source, total, pieces = Source(io.BytesIO(data), name), Tally(), []
    for piece, tally in convert_stream(source, settings):
        pieces.append(piece)
        total.add(tally)
        total.refusals += tally.refusals
    if not total.converted:
        return data, total
    result = b"".join(pieces)
    return gzip.compress(result, mtime=0) if source.gzipped else result, total
