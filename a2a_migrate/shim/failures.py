"""The ways in which a translated call can fail."""

from typing import Any

from a2a_migrate import schema
from a2a_migrate.shim.steps import Head
from a2a_migrate.wire.faults import Json

CODES = {error.name: error.code for error in schema.errors().values()}


class ProtocolError(Exception):
    """One of the protocol's errors, as a JSON-RPC error object in the agent's version, whatever the binding."""

    def __init__(self, code: int, message: str, data: Any = None, *, status: int | None = None) -> None:
        self.code, self.message, self.data = code, message, data
        self.status = status  # Overrides the HTTP status that goes with the code.

    def means(self, *names: str) -> bool:
        return any(self.code == CODES[name] for name in names)

    def as_json(self) -> Json:
        return {"code": self.code, "message": self.message} | ({} if self.data is None else {"data": self.data})


def refusal(name: str, message: str, *, status: int | None = None) -> ProtocolError:
    return ProtocolError(CODES[name], message, status=status)


class OtherReplyError(Exception):
    """The agent's reply is not A2A: a demand for credentials, a redirect, a router's 404. It is handed on as it is."""

    def __init__(self, head: Head, body: bytes | bytearray) -> None:
        self.head, self.body = head, body
