"""Parts: three kinds of object in 0.3, one flat object in 1.0."""

import re
from base64 import b64decode
from functools import cache
from typing import Any

from a2a_migrate import schema
from a2a_migrate.wire.faults import Json, Place, as_object, fault, inside, quoted, without
from a2a_migrate.wire.run import ABSENT, REST, Run, Walk, Weight
from a2a_migrate.wire.scalars import base64_text, is_standard_base64
from a2a_migrate.wire.spellings import spellings

# How the Python, JavaScript and Go SDKs mark data that they had to wrap as {"value": ...} for 0.3.
WRAPPED = "data_part_compat"
_DATA_URI = re.compile(r"data:([^,]*);base64,")


@cache
def content_kinds() -> dict[str, str]:
    """The 0.3 kind of each 1.0 content."""
    return {key: field.kind for key, field in schema.objects()["Part"].fields.items() if field.kind}


def stated_kind(part: Json) -> Any:
    """The `kind` of a part, or the `type` that stood in its place before 0.2."""
    kind = part.get("kind")
    return part["type"] if kind is None and part.get("type") in tuple(content_kinds().values()) else kind


def is_rest_data(part: Json) -> bool:
    """Whether a part looks like the REST form's {"data": {"data": OBJECT}}, which the other forms allow too."""
    data = part.get("data")
    return isinstance(data, dict) and len(data) == 1 and isinstance(data.get("data"), dict) and not stated_kind(part)


def _is_wrapped(part: Json) -> bool:
    data = part["data"]
    flagged = part.get("metadata", {}).get(WRAPPED) is True
    return flagged and isinstance(data, dict) and list(data) == ["value"] and not isinstance(data["value"], dict)


def part_up(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    kind, members = stated_kind(source), source.copy()
    members.pop("kind", None)
    if kind is not None:
        if kind not in ("text", "file", "data"):
            raise fault(inside(at, "kind"), f"{quoted(kind)} is not a kind of part")
        if members.get("type") == kind:
            del members["type"]
        # 0.3 reads the member that the kind names, and ignores the others.
        for key in ("text", "data") if kind == "file" else ("text", "data", "file", "raw", "url"):
            if key != kind and members.get(key) is not None:
                run.lose_unknown(at, key, members.pop(key))
    elif is_rest_data(source):
        if run.forms == REST:
            members["data"] = source["data"]["data"]
        elif run.forms & REST or not run.forms:
            raise ambiguous_data(at)
    if members.get("file") is not None:
        members["file"] = _file_up(as_object(members["file"], inside(at, "file")), inside(at, "file"), run)
    result = walk(members, at, run)
    if "raw" in result and "url" in result and members.get("file"):
        run.lose(inside(at, "file", "uri"), result.pop("url"), "a 1.0 part has bytes or a URL, not both")
    if _content(source if kind is None else {}, result, at) == "data" and _is_wrapped(result):
        result["data"] = result["data"]["value"]
        if metadata := without(result.pop("metadata"), WRAPPED):
            result["metadata"] = metadata
    return result


def ambiguous_data(at: Place) -> ValueError:
    reason = 'could be data with a key "data", or the wrapper of the 0.3 REST form; say source=0.3, 0.3-rest or 1.0'
    return fault(inside(at, "data"), reason)


def _file_up(file: Json, at: Place, run: Run) -> Json:
    """Bring the bytes of a file to plain base64."""
    for key, value in file.items():
        spelling = spellings("Part", "file").get(key)
        if not (spelling and spelling.field.type == "bytes" and isinstance(value, str)):
            continue
        if spelling.forms == REST:
            return file | {key: _rest_bytes(value, inside(at, key), run)}
        if uri := _DATA_URI.match(value):
            typed = any(file.get(name) for name in ("mimeType", "mime_type")) or not uri[1]
            run.lose(inside(at, key), value, "bytes were a data: URI", Weight.SHAPE)
            if not typed:
                run.lose(inside(at, "mimeType"), ABSENT, "the type was in a data: URI", Weight.SHAPE)
            return file | {key: value[uri.end() :]} | ({} if typed else {"mimeType": uri[1]})
    return file


def _rest_bytes(value: str, at: Place, run: Run) -> str:
    """The Python and Go SDKs encode `fileWithBytes` twice, and the JavaScript SDK once."""
    if run.options.rest_bytes == "once" or not value:
        return value
    inner = b64decode(base64_text(value, at, run))
    if run.options.rest_bytes == "twice":
        return inner.decode("ascii", "replace")
    if is_standard_base64(inner):
        run.refuse(at, "could be base64 once (JavaScript) or twice (Python, Go); say rest_bytes=once or twice")
    return value


def _content(source: Json, result: Json, at: Place) -> str:
    """Which content a walked part has. A null is content only as `data`, and only when there is no other."""
    found = [key for key in ("text", "data", "raw", "url", "file.bytes", "file.uri") if key in result]
    if len(found) == 1:
        return found[0]
    if not found and "data" in source:
        result["data"] = None
        return "data"
    raise fault(at, f"a part needs exactly one of text, a file and data, and this has {len(found)}")


def part_down(source: Json, at: Place, run: Run, walk: Walk) -> Json:
    if stated_kind(source) is not None:
        raise fault(at, "a 1.0 part does not state its kind")
    if run.options.source is None and is_rest_data(source) and run.forms & REST:
        raise ambiguous_data(at)
    walked = walk(source, at, run)
    kind = _content(source, walked, at).partition(".")[0]
    result = {"kind": kind} | nest(walked)
    if kind != "file" and "file" in result:
        del result["file"]
        for key, field in schema.objects()["Part"].fields.items():
            if field.v03 != key and field.v03 in walked:
                run.lose(inside(at, key), walked[field.v03], "in 0.3, only a file has this")
    if kind == "data":
        _wrap_data(result, at, run)
    return result


def _wrap_data(part: Json, at: Place, run: Run) -> None:
    metadata, wraps = part.get("metadata", {}), not isinstance(part["data"], dict)
    if _is_wrapped(part):
        run.lose(inside(at, "data"), part["data"], "0.3 would take this for wrapped data", Weight.SHAPE)
        run.lose(inside(at, "metadata"), metadata, "0.3 would take this for wrapped data", Weight.SHAPE)
    elif wraps:
        if WRAPPED in metadata:
            run.lose(inside(at, "metadata"), metadata, f"0.3 needs `{WRAPPED}` to mark wrapped data", Weight.SHAPE)
        part.update(data={"value": part["data"]}, metadata=metadata | {WRAPPED: True})


def nest(walked: Json) -> Json:
    """Turn the dotted keys of a walk down into the groups that they name."""
    result: Json = {}
    for key, value in walked.items():
        if "." in key:
            group, _, inner = key.partition(".")
            result.setdefault(group, {})[inner] = value
        else:
            result[key] = value
    return result
