"""Errors: the `error` of a JSON-RPC response, and the body of a failed HTTP+JSON call."""

from functools import cache
from typing import Any

from a2a_migrate import schema
from a2a_migrate.wire import carry, jsontext
from a2a_migrate.wire.faults import Json, Place, as_array, as_object, as_string, fault, inside, without
from a2a_migrate.wire.run import ABSENT, Run, Weight
from a2a_migrate.wire.scalars import int32

ERROR_INFO = "type.googleapis.com/google.rpc.ErrorInfo"
DOMAIN = "a2a-protocol.org"
PROBLEM_PREFIX = f"https://{DOMAIN}/errors/"
_VALUE = "type.googleapis.com/google.protobuf.Value"
_PROBLEM_MEMBERS = ("type", "title", "status", "detail", "instance")


def is_details(data: Any) -> bool:
    return isinstance(data, list) and bool(data) and all(isinstance(item, dict) and "@type" in item for item in data)


def is_a2a_code(code: Any) -> bool:
    """Whether A2A, not JSON-RPC, defines an error code."""
    return isinstance(code, int) and code in schema.errors() and code > -32100


@cache
def _by_reason() -> dict[str, schema.Error]:
    named = {error.reason: error for error in schema.errors().values() if error.reason}
    old_names = {schema.snake_case(str(error.v03_class)).strip("_").upper(): error for error in named.values()}
    return {name.removesuffix("_ERROR"): error for name, error in old_names.items() if error.v03_class} | named


def _info(details: list[Any]) -> Json:
    return next((item for item in details if isinstance(item, dict) and item.get("@type") == ERROR_INFO), {})


def _error_in(details: list[Any]) -> schema.Error | None:
    reason = _info(details).get("reason")
    return _by_reason().get(reason) if isinstance(reason, str) else None


def _details(reason: str | None, data: Any) -> list[Json]:
    """ErrorInfo holds only strings, so any other data is also given whole, as a detail of its own."""
    members = data if reason and isinstance(data, dict) else {}
    metadata = {key: item if isinstance(item, str) else jsontext.text_of(item) for key, item in members.items()}
    info = {"@type": ERROR_INFO, "reason": reason, "domain": DOMAIN} | ({"metadata": metadata} if metadata else {})
    whole = [] if data is None or (reason and metadata == data) else [{"@type": _VALUE, "value": data}]
    return [info, *whole] if reason else whole


def _data(reason: str | None, details: list[Json]) -> Any:
    """The inverse of `_details`, or ABSENT where there are details that it would not have written."""
    info = _info(details)
    data = next((item.get("value") for item in details if item.get("@type") == _VALUE), info.get("metadata") or None)
    plain = len(details) == 1 and without(info, "metadata") == {"@type": ERROR_INFO, "reason": reason, "domain": DOMAIN}
    return data if (plain and isinstance(data, dict | None)) or _details(reason, data) == details else ABSENT


def _read_rpc_error(error: Any, at: Place, run: Run) -> tuple[Json, str | None]:
    """The error, checked, and the reason that goes with its code."""
    code = int32(as_object(error, at).get("code"), inside(at, "code"), run)
    as_string(error.get("message", ""), inside(at, "message"))
    known = schema.errors().get(code)
    return error | {"code": code}, known.reason if known else None


def rpc_error_up(error: Any, at: Place, run: Run) -> Json:
    source, reason = _read_rpc_error(error, at, run)
    data = source.get("data")
    if is_details(data):
        return source
    details = _details(reason, data) if data is not None or is_a2a_code(source["code"]) else []
    return without(source, "data") | ({"data": details} if details else {})


def rpc_error_down(error: Any, at: Place, run: Run) -> Json:
    """0.3 allows any `data`, so details that it has no word for stay as they are."""
    source, reason = _read_rpc_error(error, at, run)
    data = _data(reason, source["data"]) if is_details(source.get("data")) else ABSENT
    if data is ABSENT:
        return source
    return without(source, "data") | ({} if data is None else {"data": data})


def _status_named(http: int) -> str:
    fitting = [status for status in schema.statuses() if status.http == http]
    return max(fitting, key=lambda status: status.usual).name if fitting else "UNKNOWN"


def _status(error: schema.Error | None, http: int, message: str, details: list[Json]) -> Json:
    code, name = (error.http, error.status) if error else (http, _status_named(http))
    return {"error": {"code": code, "status": name, "message": message} | ({"details": details} if details else {})}


def is_problem(body: Json) -> bool:
    return isinstance(body.get("type"), str) or "title" in body or ("detail" in body and "status" in body)


def http_error_up(body: Json, at: Place, run: Run) -> Json:
    if "error" in body:
        _read_status(body, at, run)
        return dict(body)
    if "code" in body:
        return _bare_status_up(body, at, run)
    if is_problem(body):
        return _problem_up(body, at, run)
    key = "message" if "message" in body else "detail"
    if key not in body:
        raise fault(at, "is not an error: it has no `error`, `code`, `message` or `detail`")
    message, data = body[key], without(body, key)
    if key == "detail" and not isinstance(message, str):
        message, data = "", body
    http = run.options.http_status
    error = _error_meant(as_string(message, inside(at, key)), http) if key == "message" else None
    if not (error or http):
        run.note(at, "the body does not say which error it is, so it became a 500; http_status would tell")
    return _status(error, http or 500, message, _details(error.reason if error else None, data or None))


def _error_meant(message: str, http: int | None) -> schema.Error | None:
    """A 0.3 REST error shows its type only in the HTTP status, which several share, and in its default text."""
    fitting = [error for error in schema.errors().values() if error.v03_http and http in (None, error.v03_http)]
    by_text = [error for error in fitting if message.lower().startswith(error.message.lower())]
    # With a text of its own, it is the most general of those that a handler raises.
    general = {404: -32001, 501: -32004, 400: -32600}
    by_status = [error for error in fitting if http and general.get(http, error.code) == error.code]
    return next(iter(by_text + by_status), None)


def _bare_status_up(body: Json, at: Place, run: Run) -> Json:
    """google.rpc.Status as gRPC has it: no wrapper, and its own numbers."""
    code, message = (
        int32(body["code"], inside(at, "code"), run),
        as_string(body.get("message", ""), inside(at, "message")),
    )
    if code in range(len(schema.statuses())):
        code, name = schema.statuses()[code].http, schema.statuses()[code].name
    else:
        name = as_string(body.get("status") or _status_named(code), inside(at, "status"))
    details = as_array(body.get("details") or [], inside(at, "details"))
    details = [*details, *_details(None, without(body, "code", "status", "message", "details") or None)]
    return {"error": {"code": code, "status": name, "message": message} | ({"details": details} if details else {})}


def _problem_up(problem: Json, at: Place, run: Run) -> Json:
    kind = as_string(problem.get("type") or "", inside(at, "type"))
    error = _by_reason().get(kind.rstrip("/").rpartition("/")[2].replace("-", "_").upper())
    http = int32(problem.get("status") or run.options.http_status or 500, inside(at, "status"), run)
    message = as_string(problem.get("detail") or problem.get("title") or "", inside(at, "detail"))
    details = _details(error.reason if error else _status_named(http), without(problem, *_PROBLEM_MEMBERS) or None)
    result = _status(error, http, message, details)
    derived = _problem(result["error"])
    for key in _PROBLEM_MEMBERS:
        if problem.get(key) != derived.get(key):
            run.lose(inside(at, key), problem.get(key, ABSENT), "a 1.0 error has no such member", Weight.SHAPE)
    carry.settle(details[0], at, run, carry.METADATA, lambda _: derived)
    return result


def _read_status(body: Json, at: Place, run: Run) -> Json:
    place = inside(at, "error")
    status = as_object(body["error"], place)
    return {
        "code": int32(status.get("code") or 500, inside(place, "code"), run),
        "message": as_string(status.get("message") or "", inside(place, "message")),
        "details": [
            as_object(item, inside(place, "details", index))
            for index, item in enumerate(as_array(status.get("details") or [], inside(place, "details")))
        ],
    }


def v03_http_status(status: Json) -> int:
    """The HTTP status with which a 0.3 server would send the `error` of a 1.0 HTTP body."""
    details = status.get("details")
    error = _error_in(details) if isinstance(details, list) else None
    code = status.get("code")
    return (error and error.v03_http) or (code if isinstance(code, int) else 500)


def _problem(status: Json) -> Json:
    error = _error_in(status["details"])
    kind = PROBLEM_PREFIX + str(error.reason).lower().replace("_", "-") if error else "about:blank"
    title = {"title": error.message} if error else {}
    return {"type": kind, **title, "status": v03_http_status(status), "detail": status["message"]}


def http_error_down(body: Json, at: Place, run: Run) -> Json:
    if "error" not in body:
        raise fault(at, "a 1.0 HTTP error is wrapped in `error`")
    status, place = _read_status(body, at, run), inside(at, "error")
    if not run.options.problem_details:
        run.note(place, "a 0.3 HTTP error has room for the message alone", "dropped")
        return {"message": status["message"]}
    info = _info(status["details"])
    metadata = as_object(info.get("metadata") or {}, place)
    bare = without(info, "metadata") | ({"metadata": kept} if (kept := without(metadata, carry.KEY)) else {})
    data = _data(info.get("reason"), [bare if item is info else item for item in status["details"]])
    if not isinstance(data, dict | None):
        run.note(inside(place, "details"), "problem details have no room for these", "dropped")
        data = kept
    problem = _problem(status)
    home = carry.Home(lambda _: metadata.get(carry.KEY, ABSENT), lambda _, text: None)
    carry.settle(problem, at, run, home, lambda _: {})
    return problem | without(data or {}, *_PROBLEM_MEMBERS)


def lone_error(payload: Json, run: Run) -> Json:
    """An error on its own: that of a JSON-RPC response, whose codes are negative, or an HTTP body."""
    code = payload.get("code")
    if isinstance(code, int) and code < 0:
        return (rpc_error_up if run.to == "1.0" else rpc_error_down)(payload, None, run)
    return (http_error_up if run.to == "1.0" else http_error_down)(payload, None, run)
