"""Values with no counterpart travel in `metadata`, and come back while what took their place is unchanged.

A carry is the JSON text of {"format": 1, "from": VERSION, "values": [{"at": PATH, "was": VALUE, "while": CHECKS}]}.
Paths are relative to the object that holds the carry, in the version that it came from. Each check is a path and a
fingerprint of what the way back finds there. Without "was", the field was absent.
"""

import hashlib
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from a2a_migrate.wire import jsontext
from a2a_migrate.wire.faults import Json, Key, Place, fault, inside, without
from a2a_migrate.wire.run import ABSENT, Loss, Run, Weight

KEY = "a2a-migrate"
CARD_EXTENSION = "urn:a2a-migrate:carried"
_FORMAT = 1
# A value inside a list item or a status belongs to that one, wherever another has since taken its position.
_IDENTITY = ("id", "uri", "url", "state", "timestamp")
_TRAILING_ZEROS = re.compile(r"(:\d\d(?:\.\d*[1-9])?)\.?0*Z$")


class _Header(msgspec.Struct):
    format: int
    origin: str = msgspec.field(name="from")


class _Entry(msgspec.Struct):
    at: list[Key]
    checks: list[tuple[list[Key], Any]] | None = msgspec.field(name="while")
    was: msgspec.Raw = msgspec.Raw()


class _Carry(msgspec.Struct):
    values: list[_Entry]


class Home(NamedTuple):
    """Where an object keeps its carry. `write` replaces it, or removes it when given ABSENT."""

    read: Callable[[Json], Any]
    write: Callable[[Json, Any], None]
    public: bool = False


def _write_metadata(host: Json, text: Any) -> None:
    metadata = without(host.get("metadata", {}), KEY) | ({} if text is ABSENT else {KEY: text})
    if metadata:
        host["metadata"] = metadata
    else:
        host.pop("metadata", None)


def _carriers(card: Json) -> list[Json]:
    extensions = card.get("capabilities", {}).get("extensions", ())
    return [item for item in extensions if item.get("uri") == CARD_EXTENSION and KEY in item.get("params", ())]


def _write_extension(card: Json, text: Any) -> None:
    capabilities, replaced = card.setdefault("capabilities", {}), _carriers(card)[-1:]
    extensions = [item for item in capabilities.pop("extensions", ()) if not any(item is old for old in replaced)]
    if text is not ABSENT:
        extensions.append({"uri": CARD_EXTENSION, "params": {KEY: text}})
    if extensions:
        capabilities["extensions"] = extensions


METADATA = Home(lambda host: host.get("metadata", {}).get(KEY, ABSENT), _write_metadata)
EXTENSION = Home(
    lambda card: next((item["params"][KEY] for item in _carriers(card)[::-1]), ABSENT), _write_extension, True
)


def settle(host: Json, at: Place, run: Run, home: Home, way_back: Callable[[Json], Json]) -> bool:
    """Restore what the translated object `host` brought along, and make it carry what was lost inside it.

    Returns whether anything was restored.
    """
    carried = home.read(host)
    entries = _open(carried, at, run) if run.options.restore else None
    losses = _claim(at, run)
    if entries is not None:
        home.write(host, ABSENT)
        carried = ABSENT
    # What comes back may be anything, so the new carry is sealed and stored first.
    due = [] if entries is None else [entry for entry in entries if _is_due(entry, host, at, run)]
    if losses:
        home.write(host, _seal(losses, way_back(host), carried, at, run, home))
    elif entries is not None and (covered := jsontext.loads(_covered(entries))):
        home.write(host, covered[0])
    for entry in due:
        _put(host, entry.at, jsontext.loads(entry.was) if len(entry.was) else ABSENT)
    return bool(due)


def _covered(entries: list[_Entry]) -> bytes:
    """What stood under our key before the carry did, as a JSON array of one value or none."""
    return b"[%b]" % next((bytes(entry.was) for entry in entries if not entry.at), b"")


def _open(text: Any, at: Place, run: Run) -> list[_Entry] | None:
    """The entries of a carry that is on its way home. Anything else under our key is the user's metadata."""
    if not isinstance(text, str):
        return None
    try:
        header = msgspec.json.decode(text, type=_Header)
        if header.format > _FORMAT:
            raise fault(at, f"holds a carry of format {header.format}, which needs a newer a2a-migrate")
        return msgspec.json.decode(text, type=_Carry).values if header.origin == run.to else None
    except (msgspec.DecodeError, UnicodeError):
        return None


def _is_due(entry: _Entry, host: Json, at: Place, run: Run) -> bool:
    if not entry.at:
        return False
    if entry.checks is not None and all(_fingerprint(_get(host, path)) == then for path, then in entry.checks):
        return True
    run.note(inside(at, *entry.at), "a carried value no longer fits what stands here", "dropped")
    return False


def _claim(at: Place, run: Run) -> list[Loss]:
    """Take the losses inside `at`: they are the latest ones."""
    start = len(run.losses)
    while start and _relative(run.losses[start - 1].at, at) is not None:
        start -= 1
    claimed, run.losses[start:] = run.losses[start:], []
    return claimed


def _relative(place: Place, host: Place) -> list[Key] | None:
    path = []
    while place is not host:
        if place is None:
            return None
        place, _, name = place
        if name is not None:
            path.append(name)
    return path[::-1]


def _seal(losses: list[Loss], back: Json, covered: Any, at: Place, run: Run, home: Home) -> str:
    guarded = run.options.unmapped == "carry-known" or (home.public and run.options.guard_cards)
    values: list[Json] = [] if covered is ABSENT else [{"at": [], "was": covered, "while": []}]
    for loss in losses:
        if guarded and loss.weight is Weight.UNKNOWN:
            raise fault(
                loss.at, "unknown field, which clients would see if it were carried; choose unmapped=carry or drop"
            )
        path = _relative(loss.at, at) or []
        checks = (
            None if loss.depends_on is None else _checks(path, [_relative(p, at) or [] for p in loss.depends_on], back)
        )
        values.append({"at": path} | ({} if loss.value is ABSENT else {"was": loss.value}) | {"while": checks})
        run.note(loss.at, loss.why, "carried")
    values.sort(key=lambda entry: list(map(str, entry["at"])))
    try:
        return jsontext.text_of({"format": _FORMAT, "from": "0.3" if run.to == "1.0" else "1.0", "values": values})
    except (TypeError, ValueError) as error:
        raise fault(at, f"a value here cannot be carried: {error}") from None


def _checks(path: list[Key], others: list[list[Key]], back: Json) -> list[tuple[list[Key], Any]]:
    owners = [[*path[:depth], key] for depth in range(1, len(path)) for key in _IDENTITY]
    paths = [path, *others, *(owner for owner in owners if owner != path and isinstance(_get(back, owner), str))]
    return [(checked, _fingerprint(_get(back, checked))) for checked in paths]


def _fingerprint(value: Any) -> Any:
    """The same for all spellings that a trip through protobuf can give a value."""
    essence = _essence(value)
    if isinstance(essence, dict | list) or (isinstance(essence, str) and len(essence) > 64):
        return {"sha256": hashlib.sha256(ascii(essence).encode()).hexdigest()[:16]}
    return essence


def _essence(value: Any) -> Any:
    if isinstance(value, dict):
        items = sorted((str(key), _essence(item)) for key, item in value.items())
        return {key: item for key, item in items if item is not None} or None
    if isinstance(value, list):
        return [_essence(item) for item in value] or None
    if isinstance(value, str):
        return _TRAILING_ZEROS.sub(r"\1Z", "".join(value)) or None
    if isinstance(value, bool) or value is None:
        return value or None
    return repr(float(bytes(value) if isinstance(value, msgspec.Raw) else str(value)))


def _get(value: Any, path: list[Key]) -> Any:
    for key in path:
        if isinstance(value, list) and isinstance(key, int) and 0 <= key < len(value):
            value = value[key]
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


def _put(container: Any, path: list[Key], value: Any) -> None:
    """Set a value, copying the containers on the way: they may be the caller's."""
    key, *rest = path
    if rest:
        child = _get(container, [key])
        if isinstance(child, dict | list):
            container[key] = child = child.copy()
            _put(child, rest, value)
    elif isinstance(container, dict) and value is ABSENT:
        container.pop(key, None)
    elif isinstance(container, dict):
        container[key] = value
