"""The shortcut of `plain`, from JSON text to JSON text, for archives of tasks.

Building dictionaries is half the cost of a conversion. Here msgspec reads a task into slots that have room for the
fields of both versions, values move between the slots, and the empty ones are left out on the way back to text.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, Literal

import msgspec

from a2a_migrate import schema
from a2a_migrate.wire import carry, jsontext, parts
from a2a_migrate.wire.faults import Json
from a2a_migrate.wire.plain import FILE_KEYS_UP, LABELS_DOWN, LABELS_UP, NotPlain, check_file, field_type
from a2a_migrate.wire.run import Version
from a2a_migrate.wire.scalars import utc_timestamp


def _struct(fields: dict[str, tuple[Any, bool]]) -> Any:
    specs: list[Any] = [(key, of) if needed else (key, of | None, None) for key, (of, needed) in fields.items()]
    return msgspec.defstruct("Slots", specs, kw_only=True, forbid_unknown_fields=True, omit_defaults=True, gc=False)


@cache
def _slots(name: str, to: Version) -> Any:
    """A slot of type None is for the output: input that fills it is not plain."""
    entry, up = schema.objects()[name], to == "1.0"
    fields: dict[str, tuple[Any, bool]] = {}
    if entry.kind or name == "Part":
        fields["kind"] = (Literal[entry.kind] if entry.kind else str) if up else type(None), False
    for key, field in entry.fields.items():
        of = field_type(field, to, lambda name: _slots(name, to), dict, dict)
        fields[key] = of, field.required and not field.oneof
    if name == "Part":
        file = _struct({old: fields[new] for old, new in FILE_KEYS_UP.items()})
        fields = {"kind": fields["kind"], "file": (file if up else type(None), False)} | fields
        fields |= dict.fromkeys(FILE_KEYS_UP.values() if up else (), (type(None), False))
    return _struct(fields)


def _check_metadata(metadata: Json) -> None:
    if carry.KEY in metadata or parts.WRAPPED in metadata:
        raise NotPlain


def _parts_up(listed: list[Any]) -> None:
    for part in listed:
        if part.metadata:
            _check_metadata(part.metadata)
        kind, text, data, file = part.kind, part.text, part.data, part.file
        part.kind = None
        if kind == "text" and text is not None and data is file is None:
            continue
        if kind == "data" and data is not None and text is file is None:
            continue
        if kind != "file" or file is None or text is not None or data is not None:
            raise NotPlain
        part.file = None
        for old, new in FILE_KEYS_UP.items():
            setattr(part, new, getattr(file, old))
        check_file(part.raw, part.url)


def _parts_down(listed: list[Any]) -> None:
    for part in listed:
        if part.metadata:
            _check_metadata(part.metadata)
        text, data = part.text, part.data
        if text is None and data is None:
            check_file(part.raw, part.url)
            part.kind, part.file = "file", {}
            for old, new in FILE_KEYS_UP.items():
                if (value := getattr(part, new)) is not None:
                    part.file[old] = value
                    setattr(part, new, None)
        elif part.raw is part.url is part.filename is part.mediaType is None and (
            data is None or (text is None and "data" not in data)
        ):
            part.kind = "data" if text is None else "text"
        else:
            raise NotPlain


@cache
def task_translator(to: Version) -> Callable[[bytes], bytes | None]:
    """A function that gives a plain task in the version `to`, as compact JSON, and None for any other text."""
    up = to == "1.0"
    decode = msgspec.json.Decoder(_slots("Task", to), float_hook=msgspec.Raw).decode
    labels, move_parts = (LABELS_UP, _parts_up) if up else (LABELS_DOWN, _parts_down)
    task_kind, message_kind = (None if up else schema.objects()[name].kind for name in ("Task", "Message"))

    def translate(text: bytes) -> bytes | None:
        try:
            task = decode(text)
            status = task.status
            if status.timestamp is not None:
                if not (in_utc := utc_timestamp(status.timestamp)):
                    return None
                status.timestamp = in_utc if up else status.timestamp
            task.kind, status.state = task_kind, labels[status.state]
            messages = [*(task.history or ()), *filter(None, [status.message])]
            for message in messages:
                message.kind, message.role = message_kind, labels[message.role]
            for holder in (*messages, *(task.artifacts or ())):
                move_parts(holder.parts)
                if holder.metadata:
                    _check_metadata(holder.metadata)
            _check_metadata(task.metadata or {})
            return jsontext.dumps(task)
        except (msgspec.DecodeError, NotPlain, UnicodeError, RecursionError):
            return None

    return translate
