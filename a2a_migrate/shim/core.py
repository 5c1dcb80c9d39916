"""Decides what a request is and which version it speaks, and gives the exchange that serves it."""

import logging
import re
from codecs import BOM_UTF8
from collections import Counter
from typing import Any

import msgspec

from a2a_migrate import schema
from a2a_migrate.shim import calls, cards, routes, webhooks
from a2a_migrate.shim.agent import Agent
from a2a_migrate.shim.caller import Caller
from a2a_migrate.shim.dialect import Dialect, RestBytes, parse
from a2a_migrate.shim.failures import ProtocolError, refusal
from a2a_migrate.shim.headers import UNSUPPORTED, V03, V1, declared_version, header
from a2a_migrate.shim.steps import Exchange, Request, Steps
from a2a_migrate.wire.faults import TranslationError

log = logging.getLogger(__package__)

MAX_BODY = 16 * 2**20
MAX_STATE = 32 * 2**20

# The SDKs take JSON under any content type, and these are the ones that careless clients give it.
_MAY_BE_JSON = re.compile(
    rb"(?i)|(?:application/(?:json(?:-rpc)?|x-www-form-urlencoded|[^;]*\+json)|text/plain)\s*(?:;.*)?"
)
_OBJECT_START = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,256}(?:\{|\Z)")
_ENVELOPE_START = re.compile(rb'[^"]*"(?:jsonrpc|id|method|params)"')
_METHOD_MEMBER = re.compile(rb'"method"\s*:\s*"([\w/]{1,60})"')
# Most clients name the method first, or after `jsonrpc` and `id`. Then the rest need not be looked at.
_OPENING_METHOD = re.compile(rb'\{\s*(?:"(?:jsonrpc|id)":\s*(?:"[\w.-]*"|\d+),\s*){0,2}' + _METHOD_MEMBER.pattern)
# Any web app may have these routes, so the path alone does not make a request A2A.
_COMMON_ROUTES = ("GetTask", "ListTasks")
# The members of a body, each still as text: enough to tell what it is, at a fraction of the cost of building it.
_members_of = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


class Shim:
    """Serves callers of both versions from an agent, or a webhook receiver, that `speaks` one. It does no I/O.

    Args:
        max_body: The size in bytes of the largest body, event or webhook task that is translated.
        max_state: How many bytes of unfinished tasks are kept for a 0.3 webhook receiver.
        rest_bytes: How often 0.3 HTTP+JSON peers base64-encode a file: "twice" in Python and Go, "once" in JavaScript.
    """

    def __init__(
        self, speaks: str, *, max_body: int = MAX_BODY, max_state: int = MAX_STATE, rest_bytes: RestBytes = "twice"
    ) -> None:
        if speaks not in (V03, V1):
            raise ValueError(f'speaks must be "{V03}" or "{V1}", not {speaks!r}')
        if rest_bytes not in ("once", "twice"):
            raise ValueError(f'rest_bytes must be "once" or "twice", not {rest_bytes!r}')
        self.counts: Counter[str] = Counter()
        self._speaks, self._other = speaks, V1 if speaks == V03 else V03
        self._max_body, self._rest_bytes = max_body, rest_bytes
        self._webhooks = webhooks.Webhooks(speaks, max_body, max_state)

    def needs_more(self, request: Request) -> bool:
        """Whether to read more of the body into `request` before asking for its exchange."""
        return _may_be_json(request) and len(request.body) <= self._max_body

    def exchange(self, request: Request) -> Exchange | None:
        """The steps that serve a request, or None if it should go to the agent untouched."""
        declared = declared_version(request)
        if request.verb == "GET" and request.path.endswith(cards.PATHS):
            return cards.serve(request, declared, self._speaks, self._max_body)
        if old := routes.match(request.verb, request.path, V03) if declared != V1 else None:
            return self._rest(request, declared, V03, old)
        if new := routes.match(request.verb, request.path, V1) if declared != V03 else None:
            return self._rest(request, declared, V1, new)
        return self._posted(request, declared) if request.body and _may_be_json(request) else None

    def _rest(self, request: Request, declared: str | None, version: str, route: routes.Match) -> Exchange | None:
        common = declared is None and route.method.name in _COMMON_ROUTES
        if version == self._speaks and declared != UNSUPPORTED:
            if not (common and version == V1):
                self._count(version, route.method.name)
            return None
        if route.method.v03 is None and declared in (None, V03):
            return None
        caller = Caller(request, Dialect(version, True, self._rest_bytes), route.method, route)
        error = self._objection(request, declared)
        if not error and request.verb == "POST" and not _may_be_json(request):
            name = "InvalidRequestError" if request.body else "ContentTypeNotSupportedError"
            error = refusal(name, "The body must be a JSON object")
        if not error and declared is None and (version == V03 or common):
            attempt = calls.translate_unless_own_route if version == V03 else calls.translate_if_unknown_route
            return self._count_if(attempt(caller, self._agent(caller)), caller)
        return self._serve(caller, declared, error)

    def _posted(self, request: Request, declared: str | None) -> Exchange | None:
        body = request.body
        if opening := _OPENING_METHOD.match(body):
            return self._jsonrpc(request, declared, opening[1].decode())
        try:
            members = _members_of(body[len(BOM_UTF8) :] if body.startswith(BOM_UTF8) else body)
            name = parse(bytes(members.get("method", b"null")))
        except (msgspec.DecodeError, ValueError, RecursionError):
            return self._unreadable(request, declared)
        if name is not None:
            return self._jsonrpc(request, declared, name)
        may_notify = len(members) == 1 or not members.keys().isdisjoint(("kind", "status"))
        return self._notification(request) if may_notify else None

    def _unreadable(self, request: Request, declared: str | None) -> Exchange | None:
        """A body that is faulty, or cut short at the limit. If it is A2A all the same, its sender should hear why."""
        if _ENVELOPE_START.match(request.body) and (found := _METHOD_MEMBER.search(request.body)):
            return self._jsonrpc(request, declared, found[1].decode())
        refused = len(request.body) > self._max_body and webhooks.version_of_start(request) == self._other
        return webhooks.refuse(413, self._too_large().message) if refused else None

    def _jsonrpc(self, request: Request, declared: str | None, name: Any) -> Exchange | None:
        method = schema.method_spellings().get(name) if isinstance(name, str) else None
        # MCP also has methods called tasks/get and tasks/cancel.
        if method is None or name in method.also or header(request.headers, b"mcp-protocol-version"):
            return None
        version = V1 if name == method.name else V03
        if version == self._speaks and declared != UNSUPPORTED:
            self._count(version, method.name)
            return None
        caller = Caller(request, Dialect(version), method, None)
        return self._serve(caller, declared, self._objection(request, declared))

    def _notification(self, request: Request) -> Exchange | None:
        try:
            payload = parse(request.body)
        except TranslationError:
            return None
        if version := webhooks.version_of(payload):
            self._count(version, "notification")
        if version != self._other:
            return None
        if len(request.body) > self._max_body:
            return webhooks.refuse(413, self._too_large().message)
        return self._webhooks.deliver(request, payload)

    def _objection(self, request: Request, declared: str | None) -> ProtocolError | None:
        if declared == UNSUPPORTED:
            return refusal("VersionNotSupportedError", f"This agent supports A2A versions {V03} and {V1}")
        return self._too_large() if len(request.body) > self._max_body else None

    def _too_large(self) -> ProtocolError:
        message = f"The body is larger than the limit of {self._max_body} bytes"
        return refusal("InvalidRequestError", message, status=413)

    def _serve(self, caller: Caller, declared: str | None, error: ProtocolError | None) -> Exchange:
        self._count(UNSUPPORTED if declared == UNSUPPORTED else caller.dialect.version, caller.method.name)
        return caller.refuse(error) if error else calls.translate(caller, self._agent(caller))

    def _agent(self, caller: Caller) -> Agent:
        return Agent(caller, Dialect(self._speaks, caller.dialect.rest, self._rest_bytes), self._max_body)

    def _count_if(self, was_a2a: Steps[bool], caller: Caller) -> Exchange:
        counts = True  # Also when the caller hangs up first
        try:
            counts = yield from was_a2a
        finally:
            if counts:
                self._count(caller.dialect.version, caller.method.name)

    def _count(self, version: str, operation: str) -> None:
        self.counts[version] += 1
        log.debug("%s in version %s", operation, version)


def _may_be_json(request: Request) -> bool:
    return (
        request.verb == "POST"
        and _MAY_BE_JSON.fullmatch(header(request.headers, b"content-type")) is not None
        and _OBJECT_START.match(request.body) is not None
    )
