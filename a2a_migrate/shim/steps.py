"""What the core asks of an adapter. An exchange is a generator, and each value that it yields is a step:

    Request   send it to the agent, and answer with the Head of the reply
    Read      answer with the next bytes of that reply, b"" at its end; throw BrokenReplyError if it breaks off
    Head      start the reply to the caller
    bytes     write them to the caller now

The reply to the caller ends when the generator does.
"""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

Headers: TypeAlias = list[tuple[bytes, bytes]]  # Names are in lower case.


@dataclass(slots=True)
class Request:
    verb: str
    path: str  # Percent-encoded, as is the query.
    query: str
    headers: Headers
    body: bytes | bytearray = b""

    def extend(self, chunk: bytes) -> None:
        """Add to the body. One that arrives in a single chunk is not copied."""
        if self.body and isinstance(self.body, bytes):
            self.body = bytearray(self.body)
        self.body += chunk


@dataclass(slots=True)
class Head:
    status: int
    headers: Headers


class Read:
    pass


class BrokenReplyError(Exception):
    """The agent's reply stopped before its end."""


T = TypeVar("T")
Step: TypeAlias = Request | Read | Head | bytes
Steps: TypeAlias = Generator[Step, Any, T]
Exchange: TypeAlias = Steps[None]


def advance(exchange: Exchange, answer: Head | bytes | BrokenReplyError | None) -> Step | None:
    """The next step, or None at the end."""
    try:
        return exchange.throw(answer) if isinstance(answer, BrokenReplyError) else exchange.send(answer)
    except StopIteration:
        return None


def read_body(limit: int) -> Steps[bytearray]:
    """The body of the agent's reply. Reading stops once it is longer than the limit."""
    body = bytearray()
    while len(body) <= limit and (chunk := (yield Read())):
        body += chunk
    return body


def discard_body() -> Exchange:
    while (yield Read()):
        pass


def relay(head: Head, start: bytes | bytearray = b"") -> Exchange:
    """Hand the agent's reply to the caller as it is. `start` has been read from it already."""
    yield head
    if start:
        yield bytes(start)
    while chunk := (yield Read()):
        yield chunk
