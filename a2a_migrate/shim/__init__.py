"""Let peers of A2A 0.3 and 1.0 talk to each other: a core with no I/O, and adapters for ASGI and httpx."""

from a2a_migrate.shim.asgi import CompatMiddleware
from a2a_migrate.shim.core import Shim
from a2a_migrate.shim.steps import BrokenReplyError, Exchange, Head, Read, Request, advance
from a2a_migrate.shim.transport import CompatTransport

__all__ = [
    "BrokenReplyError",
    "CompatMiddleware",
    "CompatTransport",
    "Exchange",
    "Head",
    "Read",
    "Request",
    "Shim",
    "advance",
]
