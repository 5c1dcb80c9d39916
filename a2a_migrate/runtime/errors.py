"""The codes and the JSON form that errors had on 0.3."""

import json
from typing import Any, Literal

from a2a.compat.v0_3 import types as v03
from a2a.types import (
    ContentTypeNotSupportedError,
    ExtendedAgentCardNotConfiguredError,
    InternalError,
    InvalidAgentResponseError,
    InvalidParamsError,
    InvalidRequestError,
    MethodNotFoundError,
    PushNotificationNotSupportedError,
    TaskNotCancelableError,
    TaskNotFoundError,
    UnsupportedOperationError,
)
from a2a.utils.errors import JSON_RPC_ERROR_CODE_MAP, A2AError, JSONParseError
from pydantic import BaseModel

V03_HTTP_STATUS: dict[type[Exception], int] = {
    ContentTypeNotSupportedError: 415,
    ExtendedAgentCardNotConfiguredError: 404,
    InternalError: 500,
    InvalidAgentResponseError: 502,
    InvalidParamsError: 422,
    InvalidRequestError: 400,
    JSONParseError: 400,
    MethodNotFoundError: 404,
    PushNotificationNotSupportedError: 501,
    TaskNotCancelableError: 409,
    TaskNotFoundError: 404,
    UnsupportedOperationError: 501,
}


def error_code(error: Any) -> Any:
    """The JSON-RPC code of an error, or of an error class."""
    ancestors = (error if isinstance(error, type) else type(error)).__mro__
    standard = (JSON_RPC_ERROR_CODE_MAP[cls] for cls in ancestors if cls in JSON_RPC_ERROR_CODE_MAP)
    return getattr(error, "code", next(standard, -32603))


class CodedError(A2AError):
    """An error with a JSON-RPC code of its own. The applications in this file send it; the SDK alone sends -32603."""

    code = -32603

    def __init__(self, *, code: int | None = None, message: str | None = None, data: Any = None) -> None:
        super().__init__(message, data)
        if code is not None:
            self.code = code


class WrappedError(A2AError):
    """A base for exceptions that reach the caller as the error they are given."""

    def __init__(self, error: A2AError | None) -> None:
        self.error = error or InternalError()
        self.code = error_code(self.error)
        super().__init__(self.error.message, self.error.data)


def error_model(error: Any) -> v03.JSONRPCError:
    """An error as a model with `code`, `message` and `data`, to dump it."""
    return v03.JSONRPCError(code=error_code(error), message=error.message, data=error.data)


def parse_error(data: Any, cls: type[A2AError] | None = None) -> A2AError:
    """The exception for the `error` member of a JSON-RPC response, as a dictionary or as JSON text."""
    fields = json.loads(data) if isinstance(data, str | bytes) else dict(data)
    cls = cls or next((known for known, code in JSON_RPC_ERROR_CODE_MAP.items() if code == fields.get("code")), None)
    if cls:
        return cls(fields.get("message"), fields.get("data"))
    return CodedError(**v03.JSONRPCError.model_validate(fields).model_dump())


class JsonRpcCall(BaseModel):
    """Any JSON-RPC 2.0 request."""

    id: str | int | None = None
    jsonrpc: Literal["2.0"] = "2.0"
    method: str
    params: dict[str, Any] | None = None
