"""The headers that differ between the versions, or that a new body makes wrong. All others are left alone."""

import re
from functools import lru_cache
from typing import Final
from urllib.parse import parse_qs

from a2a_migrate.shim.steps import Headers, Request

V03: Final = "0.3"
V1: Final = "1.0"
UNSUPPORTED = "unsupported"

JSON = b"application/json"
A2A_JSON = b"application/a2a+json"
EVENT_STREAM = b"text/event-stream"

_VERSION = b"a2a-version"
_VERSION_NUMBER = re.compile(rb"(0\.3(?:\.\d+)?)|1(?:\.\d+){0,2}")
_EXTENSIONS = {V03: b"x-a2a-extensions", V1: b"a2a-extensions"}
_EITHER_EXTENSIONS = frozenset(_EXTENSIONS.values())
_OF_THE_BODY = frozenset(
    b"content-length transfer-encoding expect etag content-md5 content-digest repr-digest digest".split()
)


def header(headers: Headers, name: bytes) -> bytes:
    for key, value in headers:
        if key == name:
            return value
    return b""


def media_type(headers: Headers) -> bytes:
    return header(headers, b"content-type").partition(b";")[0].strip().lower()


def declared_version(request: Request) -> str | None:
    """V03, V1 or UNSUPPORTED, if the request names a version. Like the SDK, this takes any 1.x for 1.0."""
    text = header(request.headers, _VERSION)
    if not text and request.query:
        text = parse_qs(request.query.lower()).get(_VERSION.decode(), [""])[0].encode()
    return _version_named(text) if text else None


@lru_cache(maxsize=16)
def _version_named(text: bytes) -> str:
    if number := _VERSION_NUMBER.fullmatch(text.strip()):
        return V03 if number[1] else V1
    return UNSUPPORTED


def replaced(headers: Headers, values: dict[bytes, bytes | None]) -> Headers:
    """The headers with these values set, and without those whose value is None."""
    kept = [pair for pair in headers if pair[0] not in values]
    return kept + [(name, value) for name, value in values.items() if value is not None]


def for_body(headers: Headers, version: str, body: bytes | None, values: dict[bytes, bytes | None]) -> Headers:
    """The headers for a translated body, as a peer of this version reads them, with these values set."""
    result, extensions = [], []
    for pair in headers:
        if pair[0] in _EITHER_EXTENSIONS:
            extensions.append(pair[1])
        elif pair[0] not in _OF_THE_BODY and pair[0] not in values:
            result.append(pair)
    if extensions:
        result.append((_EXTENSIONS[version], b", ".join(dict.fromkeys(extensions))))
    if body is not None:
        result.append((b"content-length", b"%d" % len(body)))
    return result + [(name, value) for name, value in values.items() if value is not None]


def for_agent(headers: Headers, version: str, body: bytes | None) -> Headers:
    values = {_VERSION: b"1.0" if version == V1 else None, b"accept-encoding": b"identity"}
    # Any other type stays, so that a guard against cross-site posts sees what the caller sent.
    if (media := media_type(headers)) == A2A_JSON or (body and not media):
        values[b"content-type"] = JSON
    if header(headers, b"accept") == A2A_JSON:
        values[b"accept"] = JSON
    return for_body(headers, version, body, values)
