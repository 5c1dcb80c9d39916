"""What a row holds, and what it must hold for the other SDK."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from sqlalchemy import Row

from a2a_migrate.archives.records import UNREADABLE, in_flags, why_unreadable
from a2a_migrate.database.batches import Outcome
from a2a_migrate.database.connection import DatabaseError
from a2a_migrate.database.layout import JSON_COLUMNS
from a2a_migrate.database.owners import Owner, OwnerInTask, is_real
from a2a_migrate.wire import jsontext
from a2a_migrate.wire.faults import Json, TranslationError, as_object
from a2a_migrate.wire.run import V1, Note, Options, Version
from a2a_migrate.wire.scalars import utc_timestamp
from a2a_migrate.wire.translation import Subject

# Past these, protobuf cannot hold a task, and SDK 1.x fails every page of ListTasks that has it.
MAX_DEPTH, MAX_NUMBER = 34, 10**308
_FERNET_START = b"gAAAA"
_INNER_CONFIG = "pushNotificationConfig"


@dataclass(frozen=True)
class Target:
    to: Version
    options: Options
    owner: Owner | None = None  # None on the way down, where owners stay as they are
    cipher: Fernet | None = None

    def is_label(self, protocol_version: str | None) -> bool:
        return (protocol_version or "0.3") == self.to


def cipher_for(key: str | None) -> Fernet | None:
    try:
        return Fernet(key.strip()) if key else None
    except ValueError:
        raise DatabaseError("the encryption key is not a Fernet key: 32 bytes in URL-safe base64") from None


def outcome_of(rewrite: Callable[[Target, Row[Any]], Outcome], target: Target, row: Row[Any]) -> Outcome:
    if row.protocol_version not in (None, "0.3", "1.0"):
        return Outcome(refusal=f"its protocol_version is {row.protocol_version}")
    try:
        return rewrite(target, row)
    except TranslationError as error:
        return Outcome(refusal=f"{error.path}: {in_flags(error.reason)}")


def rewrite_task(target: Target, row: Row[Any]) -> Outcome:
    """The JSON says which version a row has, not its label: a 0.3 server changes the one and not the other."""
    if target.to == "1.0" and _is_plainly_v1(row):
        return Outcome()
    stored = _task_in(row)
    task, notes = _translate_task(target, stored)
    values = {name: task.get(name) for name in JSON_COLUMNS}
    current = task == stored and target.is_label(row.protocol_version)
    if target.owner is None:
        notes += _fields_without_column(task, target.options)
    else:
        values["owner"] = row.owner if is_real(row.owner) else target.owner.of(stored)
        values["last_updated"] = _status_time(task)
        current &= values["owner"] == row.owner and bool(values["last_updated"]) == bool(row.last_updated)
        if not current:
            _check_fits_protobuf(task)
    return Outcome() if current else Outcome(values, notes=notes)


def _is_plainly_v1(row: Row[Any]) -> bool:
    """Lets a resumed run pass finished rows unparsed. SDK 0.3 writes "kind" into every message and part."""
    if not (row.protocol_version == "1.0" and is_real(row.owner) and row.last_updated):
        return False
    status, *lists = (text or "" for text in (row.status, row.artifacts, row.history))
    return '"TASK_STATE_' in status and not any('"kind"' in text for text in (status, *lists))


def _translate_task(target: Target, stored: Json) -> tuple[Json, list[Note]]:
    subject, options = Subject(stored, "task", None), target.options
    if target.to == "0.3":
        return subject.translate("0.3", options)
    # No store writes the 0.3 REST form, which the translator cannot always tell from the other two.
    if subject.forms(options, V1) & V1:
        return subject.translate("1.0", options._replace(source="1.0"))
    return Subject({"kind": "task", **stored}, "task", None).translate("1.0", options)


def _task_in(row: Row[Any]) -> Json:
    texts = {name: getattr(row, name) for name in JSON_COLUMNS}
    fields = {name: _parse(text, f"$.{name}") for name, text in texts.items() if text not in (None, "null")}
    return {"id": row.id, "contextId": row.context_id, **fields}


def _parse(text: str | bytes, path: str) -> Any:
    try:
        return jsontext.loads_to_pass_on(text)
    except UNREADABLE as error:
        raise TranslationError(why_unreadable(error), path) from None


def _fields_without_column(task: Json, options: Options) -> list[Note]:
    """A task that was imported from a converted archive can bring back fields that no version defines."""
    paths = [f"$.{name}" for name in task if name not in ("kind", "id", "contextId", *JSON_COLUMNS)]
    if paths and options.unmapped != "drop":
        raise TranslationError("has no column; unmapped=drop leaves it out", paths[0])
    return [Note(path, "dropped", "has no column") for path in paths]


def _status_time(task: Json) -> datetime | None:
    """In UTC and without a zone, as SDK 1.x compares it."""
    stamp = utc_timestamp(task.get("status", {}).get("timestamp") or "")
    return datetime.fromisoformat(f"{stamp[:19]}.{stamp[20:-1]:0<6.6}") if stamp else None


def _check_fits_protobuf(task: Json) -> None:
    values: list[Any] = [task]
    for _ in range(MAX_DEPTH + 1):
        inner: list[Any] = []
        for value in values:
            if type(value) is dict:
                inner += value.values()
            elif type(value) is list:
                inner += value
            elif type(value) is int and abs(value) > MAX_NUMBER:
                raise TranslationError("holds a number that is too large for SDK 1.x")
        if not inner:
            return
        values = inner
    raise TranslationError(f"is nested more than {MAX_DEPTH} levels deep, which is too much for SDK 1.x")


def rewrite_push_config(target: Target, row: Row[Any]) -> Outcome:
    data, notes = _rewrite_config_data(target, row)
    values: Json = {"config_data": data}
    current = data == row.config_data and target.is_label(row.protocol_version)
    if target.owner:
        values["owner"] = _config_owner(target.owner, row)
        current &= values["owner"] == row.owner
    return Outcome() if current else Outcome(values, notes=notes)


def _config_owner(owner: Owner, row: Row[Any]) -> str:
    """A config holds credentials for a task, so one without an owner goes to the owner of that task."""
    for name in (row.owner, row.task_owner):
        if is_real(name):
            return str(name)
    return owner.of(_task_in(row) if isinstance(owner, OwnerInTask) and row.id is not None else None)


def _rewrite_config_data(target: Target, row: Row[Any]) -> tuple[bytes, list[Note]]:
    """A row that was encrypted stays so, and so does one that was not."""
    data: bytes = row.config_data or b""
    cipher = target.cipher if data.startswith(_FERNET_START) else None
    if data.startswith(_FERNET_START) and cipher is None:
        if target.is_label(row.protocol_version):
            return data, []
        raise TranslationError("is encrypted; give the store's key with --encryption-key")
    try:
        stored = as_object(_parse(cipher.decrypt(data) if cipher else data, "$"), None)
    except InvalidToken:
        raise TranslationError("was encrypted with another key") from None
    config, notes = _translate_config(target, stored, row)
    if config == stored:
        return data, notes
    return cipher.encrypt(jsontext.dumps(config)) if cipher else jsontext.dumps(config), notes


def _translate_config(target: Target, stored: Json, row: Row[Any]) -> tuple[Json, list[Note]]:
    """SDK 0.3 stores only the inner config, and SDK 1.x the whole."""
    whole = stored if "taskId" in stored else {"taskId": row.task_id, _INNER_CONFIG: stored}
    config, notes = Subject(whole, "push-config", None).translate(target.to, target.options)
    if target.to == "0.3":
        return {"id": row.config_id} | config[_INNER_CONFIG], notes
    if not row.config_id:
        notes.append(Note("$.id", "notice", "an empty id: SDK 1.x lists and calls this config, but cannot delete it"))
    return config, notes
