"""Requests and responses: in a JSON-RPC envelope, or bare, as HTTP+JSON bodies are."""

from typing import Any

from a2a_migrate import schema
from a2a_migrate.wire import failures, params
from a2a_migrate.wire.faults import Json, Place, as_object, fault, inside, quoted, without
from a2a_migrate.wire.run import KIND, V1, Run

CONFIG_LIST = "ListTaskPushNotificationConfigsResponse"
NEEDS_METHOD = "what this result becomes depends on the request that it answers; name its method"


def has_envelope(payload: Json) -> bool:
    return any(key in payload for key in ("jsonrpc", "method", "params", "result", "error"))


def find_method(name: Any) -> schema.Method | None:
    return schema.method_spellings().get(name) if isinstance(name, str) else None


def _check_exists(method: schema.Method, at: Place, run: Run) -> None:
    if run.to == "0.3" and method.v03 is None:
        raise fault(at, f"0.3 has no {method.name}")


def request(payload: Json, method: schema.Method | None, run: Run) -> Json:
    run.in_request = True
    stated, place = payload.get("method"), inside(None, "method")
    if stated is not None:
        method = find_method(stated)
    if method is None:
        raise fault(place, f"{quoted(stated)} is not an A2A method" if stated else "is missing; name the method")
    _check_exists(method, place, run)
    if not has_envelope(payload):
        return run.convert(method.params, payload, None)
    if stated is not None:
        # The method says what `historyLength` and a missing `blocking` mean, however the rest is spelled.
        run.forms = V1 if stated == method.name else KIND
        if run.to == "0.3" and stated != method.name:
            raise fault(place, "is not a 1.0 method")
    given = payload.get("params")
    if stated in method.also and method.params == "SendMessageRequest":
        given = params.from_first_send(as_object(given, inside(None, "params")))
    converted = run.convert(method.params, {} if given is None else given, inside(None, "params"))
    result = payload | {"method": method.name if run.to == "1.0" else method.v03, "params": converted}
    return result if converted or run.to == "1.0" else without(result, "params")


def response(payload: Json, method: schema.Method | None, run: Run) -> Json:
    enveloped = has_envelope(payload)
    if enveloped and payload.get("error") is not None:
        convert = failures.rpc_error_up if run.to == "1.0" else failures.rpc_error_down
        return payload | {"error": convert(payload["error"], inside(None, "error"), run)}
    at, value = (inside(None, "result"), payload.get("result")) if enveloped else (None, payload)
    if method is None:
        run.refuse(at, NEEDS_METHOD)
        return payload
    _check_exists(method, at, run)
    result: Any
    if method.result is None:
        if value not in (None, {}):
            raise fault(at, f"the result of {method.name} is empty")
        result = None if enveloped and run.to == "0.3" else {}
    else:
        result = run.convert(method.result, value, at)
        if method.result == CONFIG_LIST and enveloped and run.to == "0.3":
            result = result["configs"]
    return payload | {"result": result} if enveloped else result
