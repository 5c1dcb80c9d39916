"""One side's JSON. The shim works on 1.0 values: a dialect reads them from its side and writes them for it."""

from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import msgspec

from a2a_migrate import schema
from a2a_migrate.shim.headers import V1
from a2a_migrate.wire import jsontext
from a2a_migrate.wire.api import to_v03, to_v1
from a2a_migrate.wire.faults import Json, TranslationError, as_object
from a2a_migrate.wire.run import Form
from a2a_migrate.wire.shapes import PayloadType

RestBytes = Literal["once", "twice"]
_proto_name = cache(schema.snake_case)


def parse(text: bytes | bytearray) -> Any:
    try:
        return jsontext.loads(text.removeprefix(BOM_UTF8))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise TranslationError(f"is not valid JSON ({error})") from None


def member(value: Json, name: str) -> Any:
    """A field of a 1.0 object, which ProtoJSON also allows under its name in the proto."""
    found = value.get(name)
    return value.get(_proto_name(name)) if found is None else found


@dataclass(frozen=True, slots=True)
class Dialect:
    version: str
    rest: bool = False
    rest_bytes: RestBytes = "twice"

    def read(self, value: Any, type: PayloadType, method: str | None = None) -> Json:
        if self.version == V1:
            return as_object(value, None)
        if self.rest and self.rest_bytes == "twice":
            # With no encoding stated, this succeeds only if no file can have been encoded twice.
            with suppress(TranslationError):
                return self._up(value, type, method, None)
        return self._up(value, type, method, self.rest_bytes)

    def _up(self, value: Any, type: PayloadType, method: str | None, rest_bytes: RestBytes | None) -> Json:
        source: Form = "0.3-rest" if self.rest else "0.3"
        # Live calls get no carries, and a peer's are not believed.
        return to_v1(
            value, type=type, method=method, unmapped="drop", restore=False, source=source, rest_bytes=rest_bytes
        )

    def write(self, value: Json, type: PayloadType, method: str | None = None) -> Json:
        if self.version == V1:
            return value
        return to_v03(
            value,
            type=type,
            method=method,
            unmapped="drop",
            restore=False,
            source="1.0",
            rest_bytes=self.rest_bytes,
            dialect="rest" if self.rest else "kind",
        )

    def read_params(self, params: Any, method: schema.Method) -> Json:
        return self._read_member("params", params, "request", method)

    def read_result(self, result: Any, method: schema.Method) -> Json:
        return {} if method.result is None else self._read_member("result", result, "response", method)

    def write_params(self, params: Json, method: schema.Method) -> Any:
        return self._write_member("params", params, "request", method)

    def write_result(self, result: Json, method: schema.Method) -> Any:
        return self._write_member("result", result, "response", method)

    def _read_member(self, key: str, value: Any, type: PayloadType, method: schema.Method) -> Json:
        if self.rest:
            return self.read(value, type, method.name)
        return as_object(self.read({key: value}, type, method.name)[key], (None, key, key))

    def _write_member(self, key: str, value: Json, type: PayloadType, method: schema.Method) -> Any:
        if self.rest:
            return self.write(value, type, method.name)
        return self.write({key: value}, type, method.name).get(key)
