"""JSON-RPC envelopes, which 1.x keeps to itself. These hold 1.x objects, and read and write the JSON of 0.3."""

from typing import Any, Literal

from a2a.types import (
    AgentCard,
    CancelTaskRequest,
    DeleteTaskPushNotificationConfigRequest,
    GetTaskPushNotificationConfigRequest,
    GetTaskRequest,
    ListTaskPushNotificationConfigsRequest,
    Message,
    SendMessageRequest,
    SubscribeToTaskRequest,
    Task,
    TaskArtifactUpdateEvent,
    TaskPushNotificationConfig,
    TaskStatusUpdateEvent,
)
from pydantic import BaseModel, TypeAdapter, create_model, field_serializer, field_validator, model_validator

from a2a_migrate.runtime.conversion import as_v03, from_v03
from a2a_migrate.runtime.errors import error_model, parse_error


class _Envelope(BaseModel):
    @property
    def root(self) -> Any:
        """0.3 wrapped each envelope once more."""
        return self


class RpcRequest(_Envelope):
    """An A2A request with its JSON-RPC id and its 0.3 method name."""

    id: str | int
    jsonrpc: Literal["2.0"] = "2.0"
    method: str
    params: Any = None

    @model_validator(mode="after")
    def _read_params(self) -> "RpcRequest":
        classes: dict[str, Any] = {
            "message/send": SendMessageRequest,
            "message/stream": SendMessageRequest,
            "tasks/get": GetTaskRequest,
            "tasks/cancel": CancelTaskRequest,
            "tasks/resubscribe": SubscribeToTaskRequest,
            "tasks/pushNotificationConfig/set": TaskPushNotificationConfig,
            "tasks/pushNotificationConfig/get": GetTaskPushNotificationConfigRequest,
            "tasks/pushNotificationConfig/list": ListTaskPushNotificationConfigsRequest,
            "tasks/pushNotificationConfig/delete": DeleteTaskPushNotificationConfigRequest,
        }
        if self.method not in classes and self.method != "agent/getAuthenticatedExtendedCard":
            raise ValueError(f"{self.method!r} is no A2A method")
        if self.method in classes and isinstance(self.params, dict | None):
            self.params = from_v03(classes[self.method], self.params or {})
        return self

    @field_serializer("params")
    def _write_params(self, params: Any) -> Any:
        return as_v03(params)


def rpc_request_for(method: str) -> Any:
    """The class of the requests for one method, to declare the body of a route."""
    expected: Any = Literal[method]
    return create_model("RpcRequest", __base__=RpcRequest, method=(expected, method))


def parse_rpc_request(data: Any, method: str) -> RpcRequest:
    """A request for one method, from JSON data or text."""
    fields = TypeAdapter(dict).validate_json(data) if isinstance(data, str | bytes) else dict(data)
    expected: Any = Literal[method]
    TypeAdapter(expected).validate_python(fields.setdefault("method", method))
    return RpcRequest.model_validate(fields)


class RpcResult(_Envelope):
    """Any JSON-RPC result."""

    id: str | int | None = None
    jsonrpc: Literal["2.0"] = "2.0"
    result: Any

    @field_serializer("result")
    def _write_result(self, result: Any) -> Any:
        return as_v03(result)


class RpcSuccess(RpcResult):
    """The answer to an A2A request that succeeded."""

    @field_validator("result")
    @classmethod
    def _read_result(cls, result: Any) -> Any:
        if isinstance(result, list):
            return [cls._read_result(item) for item in result]
        if not isinstance(result, dict):
            return result
        telling_keys: dict[str, Any] = {
            "parts": Message,
            "artifact": TaskArtifactUpdateEvent,
            "final": TaskStatusUpdateEvent,
            "skills": AgentCard,
            "pushNotificationConfig": TaskPushNotificationConfig,
            "push_notification_config": TaskPushNotificationConfig,
        }
        return from_v03(next((held for key, held in telling_keys.items() if key in result), Task), result)


class RpcFailure(_Envelope):
    """The answer to a request that failed; `error` is the exception that 1.x would raise."""

    error: Any
    id: str | int | None = None
    jsonrpc: Literal["2.0"] = "2.0"

    @field_validator("error")
    @classmethod
    def _read_error(cls, error: Any) -> Any:
        return error if isinstance(error, Exception) else parse_error(error)

    @field_serializer("error")
    def _write_error(self, error: Any) -> Any:
        return error_model(error)


RpcResponse = RpcSuccess | RpcFailure


def parse_rpc_response(data: Any) -> RpcResponse:
    """A response from JSON data or text."""
    fields = TypeAdapter(dict).validate_json(data) if isinstance(data, str | bytes) else dict(data)
    return (RpcFailure if fields.get("error") else RpcSuccess).model_validate(fields)
