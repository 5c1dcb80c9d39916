"""The kinds of client error that 0.3 had a class for. 1.x tells them apart by their cause."""

import sys
from collections.abc import Callable
from typing import Any

import httpx
from a2a.client import A2AClientError, A2AClientTimeoutError, AgentCardResolutionError
from a2a.utils.errors import A2AError


class ClientHTTPError(A2AClientError):
    """An HTTP failure that this program raises itself."""

    def __init__(self, status_code: int, message: str) -> None:
        super().__init__(f"HTTP Error {status_code}: {message}")
        self.status_code, self.message = status_code, message


class ClientJSONError(A2AClientError):
    """An unreadable reply that this program reports itself."""

    def __init__(self, message: str) -> None:
        super().__init__(f"JSON Error: {message}")
        self.message = message


def http_status(error: object) -> Any:
    """The HTTP status behind a client error: 503 if the agent was not reached, None for any other failure."""
    if isinstance(error, A2AError) and not isinstance(error, A2AClientTimeoutError):
        if isinstance(error.__cause__, httpx.HTTPStatusError):
            return getattr(error, "status_code", None) or error.__cause__.response.status_code
        if isinstance(error.__cause__, httpx.RequestError):
            return getattr(error, "status_code", None) or 503
    return getattr(error, "status_code", None)


def is_http_error(error: object) -> bool:
    return isinstance(error, A2AError) and http_status(error) is not None


def is_json_error(error: object) -> bool:
    """Whether a reply or a card could not be read."""
    if isinstance(error, AgentCardResolutionError):
        return not is_http_error(error)
    return isinstance(error, ClientJSONError) or (isinstance(error, A2AClientError) and str(error).startswith("JSON D"))


def is_rpc_error(error: object) -> bool:
    """Whether the agent answered with an error, as opposed to not answering properly."""
    is_other = isinstance(error, A2AClientTimeoutError) or is_http_error(error) or is_json_error(error)
    return isinstance(error, A2AError) and not is_other


def caught_if(test: Callable[[object], bool]) -> type[A2AError]:
    """For an `except` clause: matches the exception in flight only if it passes the test."""
    return A2AError if test(sys.exc_info()[1]) else type("NeverRaised", (A2AError,), {})
