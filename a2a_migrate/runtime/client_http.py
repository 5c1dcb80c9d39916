"""Headers, timeouts and extensions for a client's requests."""

from collections.abc import Mapping, Sequence
from typing import Any

import httpx
from a2a.client import ClientCallContext, ClientConfig

from a2a_migrate.runtime.errors import parse_error


def with_http_options(context: ClientCallContext, http_kwargs: Mapping[str, Any]) -> ClientCallContext:
    """A copy of the context that sends these headers with this timeout."""
    if unknown := http_kwargs.keys() - {"headers", "timeout"}:
        raise ValueError(
            f"a2a-sdk 1.x cannot set {', '.join(sorted(unknown))} for one call: set it on the httpx client"
        )
    headers = {**(context.service_parameters or {}), **dict(http_kwargs.get("headers") or {})}
    if "X-A2A-Extensions" in headers:
        headers["A2A-Extensions"] = headers["X-A2A-Extensions"]
    timeout = context.timeout
    if "timeout" in http_kwargs:
        timeout = httpx.Timeout(None) if http_kwargs["timeout"] is None else http_kwargs["timeout"]  # type: ignore[assignment]
    return context.model_copy(update={"service_parameters": headers, "timeout": timeout})


def call_context(context: Any = None, extensions: Sequence[str] | None = None) -> Any:
    """The context of a call, with the extensions to request and the `http_kwargs` of its state, which 1.x ignores."""
    if isinstance(context, ClientCallContext) and context.state.get("http_kwargs"):
        context = with_http_options(context, context.state["http_kwargs"])
    if extensions is not None:
        context = with_http_options(
            context or ClientCallContext(), {"headers": {"X-A2A-Extensions": ",".join(extensions)}}
        )
    return context


class _ScopedHttp:
    def __init__(self, http: httpx.AsyncClient) -> None:
        self._http = http
        self.headers = httpx.Headers()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._http, name)

    def __eq__(self, other: object) -> bool:
        return self is other or self._http is other

    def build_request(self, *args: Any, headers: Any = None, **kwargs: Any) -> httpx.Request:
        merged = self.headers.copy()
        merged.update(headers)
        return self._http.build_request(*args, headers=merged, **kwargs)

    async def send(self, request: httpx.Request, *, stream: bool = False) -> httpx.Response:
        response = await self._http.send(request, stream=stream)
        # The SDK's transport for 0.3 agents would drop the data of an error, and any code of the agent's own.
        is_old = request.headers.get("A2A-Version") == "0.3" and not stream
        if is_old and response.is_success and b'"error"' in response.content and response.json().get("error"):
            raise parse_error(response.json()["error"])
        return response


def scoped_http(http: httpx.AsyncClient | None, extensions: Sequence[str] | None = None) -> Any:
    """A view of an httpx client for A2A calls, whose version and extension headers stay off its other requests."""
    view = _ScopedHttp(http or httpx.AsyncClient())
    if extensions:
        view.headers.update(dict.fromkeys(("A2A-Extensions", "X-A2A-Extensions"), ",".join(extensions)))
    return view


def requested_extensions(config: ClientConfig) -> list[str]:
    """The extensions that `scoped_http` was given for this config."""
    http: Any = config.httpx_client
    return http.headers.get_list("A2A-Extensions", split_commas=True) if isinstance(http, _ScopedHttp) else []


def client_config(**options: Any) -> ClientConfig:
    """A `ClientConfig` from options under their 0.3 names."""
    if "supported_transports" in options:
        options["supported_protocol_bindings"] = options.pop("supported_transports")
    if configs := options.pop("push_notification_configs", None):
        options["push_notification_config"] = configs[0]
    if extensions := options.pop("extensions", None):
        options["httpx_client"] = scoped_http(options.get("httpx_client"), extensions)
    return ClientConfig(**options)
