"""The kinds of client error that 0.3 had a class for. 1.x tells them apart by their cause."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import httpx
from a2a.client import A2AClientError, A2AClientTimeoutError, AgentCardResolutionError
from a2a.utils.errors import A2AError

from a2a_migrate.runtime.errors import CodedError, error_code, error_model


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


class ClientArgumentsError(A2AClientError):
    """A client was given something that it cannot use."""

    def __init__(self, message: str) -> None:
        super().__init__(f"Invalid arguments error: {message}")
        self.message = message


class ClientStateError(A2AClientError):
    """Events came in an order that makes no task."""

    def __init__(self, message: str) -> None:
        super().__init__(f"Invalid state error: {message}")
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
    is_other = isinstance(error, A2AClientTimeoutError | ClientArgumentsError | ClientStateError)
    return isinstance(error, A2AError) and not (is_other or is_http_error(error) or is_json_error(error))


def caught_if(test: Callable[[object], bool]) -> type[A2AError]:
    """For an `except` clause: matches the exception in flight only if it passes the test."""
    return A2AError if test(sys.exc_info()[1]) else type("NeverRaised", (A2AError,), {})


@contextmanager
def raising(test: Callable[[object], bool], expectation: Any) -> Iterator[Any]:
    """Narrows a test's `raises` or `assertRaises` to the errors that pass the test."""
    with expectation as caught:
        try:
            yield caught
        except A2AError as error:
            assert test(error), f"{error!r} does not pass {test.__name__}"
            raise


def agent_error(error: Any) -> Any:
    """The error that an agent sent. 1.x raises it as it is, but keeps a code of the agent's own only in the text."""
    own = re.fullmatch(r"JSON-RPC Error (-?\d+): (.*)", str(error), re.DOTALL)
    return CodedError(code=int(own[1]), message=own[2]) if own else error


def as_coded(error: Any) -> CodedError:
    """Anything with the fields of an error as a `CodedError`: 0.3 read each error off the wire into that one class."""
    return CodedError(code=error_code(error), message=error.message, data=getattr(error, "data", None))


def as_v03_error(error: Any) -> Any:
    """A client's error with the class name, the text and the `message` that it had on 0.3, to show them."""
    text = getattr(error, "message", "")
    if isinstance(error, A2AClientTimeoutError):
        name, prefix = "A2AClientTimeoutError", "Timeout Error: "
    elif is_http_error(error):
        name, prefix = "A2AClientHTTPError", f"HTTP Error {http_status(error)}: "
        is_refused_call = isinstance(error.__cause__, httpx.HTTPStatusError) and not hasattr(error, "status_code")
        text = str(error.__cause__) if is_refused_call else re.sub(r" \(HTTP \d+\)", "", text, count=1)
    elif is_json_error(error):
        name, prefix, text = "A2AClientJSONError", "JSON Error: ", text.removeprefix("JSON Decode Error: ")
    elif is_rpc_error(error) and not isinstance(agent_error(error), A2AClientError):
        name, prefix, text = "A2AClientJSONRPCError", "JSON-RPC Error ", str(error_model(agent_error(error)))
    else:
        return error
    is_own = type(error) not in (ClientHTTPError, ClientJSONError, CodedError)
    if is_own and not type(error).__module__.startswith("a2a."):
        return error
    return type(name, (Exception,), {"message": text})(prefix + text)


def with_details(error: Any) -> Any:
    """Any exception; one from a client gets the `error` or the `status_code` that it had on 0.3."""
    if is_http_error(error):
        error.status_code = http_status(error)
    elif is_rpc_error(error) and not hasattr(error, "error"):
        error.error = error_model(agent_error(error))
    return error


def is_grpc_error(error: object) -> bool:
    return isinstance(error, A2AError) and hasattr(error.__cause__, "trailing_metadata")


def grpc_cause(error: BaseException) -> Any:
    """The `AioRpcError` behind a client's error."""
    return error.__cause__ if is_grpc_error(error) else error
