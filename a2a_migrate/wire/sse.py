"""Reads Server-Sent Events from chunks of bytes, with no I/O of its own and a bound on its memory."""

import re
from codecs import BOM_UTF8
from itertools import pairwise
from typing import NamedTuple

from a2a_migrate.wire.faults import TranslationError

MAX_FRAME = 32 * 2**20
# Two line endings in a row. The look-ahead keeps one CRLF from counting as two.
_FRAME_END = re.compile(rb"(?:\r\n|\n|\r(?!\n)){2}")


class FrameTooLarge(TranslationError):
    pass


def _field(line: bytes) -> tuple[bytes, bytes]:
    name, _, value = line.removeprefix(BOM_UTF8).rstrip(b"\r\n").partition(b":")
    return name, value.removeprefix(b" ")


class Frame(NamedTuple):
    """One event, or a comment. The `raw` of all frames, joined, is the stream."""

    raw: bytes

    def _values(self, wanted: bytes) -> list[bytes]:
        return [value for name, value in map(_field, self.raw.splitlines()) if name == wanted]

    @property
    def data(self) -> bytes | None:
        """The `data` lines, joined; None if there are none."""
        values = self._values(b"data")
        return b"\n".join(values) if values else None

    @property
    def event(self) -> bytes | None:
        return next(reversed(self._values(b"event")), None)

    def with_data(self, data: bytes) -> bytes:
        """The frame with other data, and with its other fields, its comments and its line endings."""
        lines = self.raw.splitlines(keepends=True)
        first, *others = [index for index, line in enumerate(lines) if _field(line)[0] == b"data"]
        ending = lines[first][len(lines[first].rstrip(b"\r\n")) :]
        lines[first] = (ending or b"\n").join(b"data: " + line for line in data.splitlines()) + ending
        replaced = set(others)
        return b"".join(line for index, line in enumerate(lines) if index not in replaced)


def encode_frame(data: bytes, event: bytes | None = None) -> bytes:
    named = b"event: %b\r\n" % event if event else b""
    return named + b"".join(b"data: %b\r\n" % line for line in data.splitlines()) + b"\r\n"


class FrameReader:
    """Feed it the chunks of one stream as they arrive, then close it."""

    def __init__(self, limit: int = MAX_FRAME) -> None:
        self._limit = limit
        self._buffer = bytearray()

    def feed(self, chunk: bytes) -> list[Frame]:
        """The frames that `chunk` completes. Raises FrameTooLarge once a frame has outgrown the limit."""
        searched = max(len(self._buffer) - 3, 0)
        self._buffer += chunk
        # A last CR ends its frame at once, so nothing waits; the LF that may follow opens the next as a blank line.
        bounds = [0, *(match.end() for match in _FRAME_END.finditer(self._buffer, searched))]
        if any(end - start > self._limit for start, end in pairwise([*bounds, len(self._buffer)])):
            raise FrameTooLarge(f"an event is larger than the limit of {self._limit} bytes")
        frames = [Frame(bytes(self._buffer[start:end])) for start, end in pairwise(bounds)]
        del self._buffer[: bounds[-1]]
        return frames

    def close(self) -> Frame | None:
        """What follows the last complete frame. A browser would discard it; a capture often ends so."""
        rest, self._buffer = bytes(self._buffer), bytearray()
        return Frame(rest) if rest else None
