"""Converts one payload after another, and keeps the tally."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from a2a_migrate.archives.selection import Keys
from a2a_migrate.archives.settings import Settings
from a2a_migrate.archives.tally import Refusal, Sample, Tally
from a2a_migrate.wire import jsontext, rpc, shapes
from a2a_migrate.wire.faults import Json, TranslationError, inside, json_path
from a2a_migrate.wire.plain_json import task_translator
from a2a_migrate.wire.translation import Subject

UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)
_STREAMING = "SendStreamingMessage"


class Recognised(Exception):
    """Ends a search for a record that is surely A2A."""


def why_unreadable(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "is nested too deeply"
    if isinstance(error, UnicodeError):
        return "is not UTF-8"
    cause = re.sub(r"^JSON is malformed: | \(byte \d+\)$", "", str(error))
    return f"is not valid JSON: {cause.replace('Input data was truncated', 'it ends too soon')}"


def in_flags(reason: str) -> str:
    """The library's hints name its keywords."""
    reason = re.sub(r"name (?:its|the) (type|method)$", r"name it with --\1", reason)
    return re.sub(r"\b(unmapped|source|rest_bytes)=", lambda word: f"--{word[1].replace('_', '-')} ", reason)


class Records:
    """A reader sets `line` and `prefix` before it hands over a document."""

    def __init__(self, settings: Settings, calls: Mapping[bytes, str] | None = None) -> None:
        self.settings = settings
        self.tally = Tally()
        self.line: Callable[[Keys], int] = lambda keys: 1  # Counting lines is slow, and seldom needed.
        self.prefix: Keys = ()
        self.streamed = False
        self._earlier_calls = calls or {}
        self._takes_shortcut = settings.takes_shortcut

    def convert_plain_task(self, text: bytes) -> bytes | None:
        """The text of a plain task in the target version, which is `text` itself if it is there already."""
        if not self._takes_shortcut or self.streamed or len(self.tally.samples) < self.settings.samples:
            return None
        if result := task_translator(self.settings.to)(text):
            self.tally.converted += 1
            return result
        if task_translator("0.3" if self.settings.to == "1.0" else "1.0")(text):
            self.tally.current += 1
            return text
        return None

    def refuse(self, keys: Keys, reason: str, path: str = "$") -> None:
        self.tally.refused += 1
        self.tally.refusals.append(Refusal(self.line(keys), self._path(keys) + path[1:], in_flags(reason)))

    def convert(self, payload: Any, keys: Keys = ()) -> Json | None:
        """The converted payload, or None for one that stays as it is."""
        settings, tally = self.settings, self.tally
        try:
            subject = self._subject(payload)
            result, notes = subject.translate(settings.to, settings.options)
            changed = result is not payload and result != payload
            if changed and not subject.certain:
                self._check_guess(subject)
            if settings.verify:
                from a2a_migrate.archives.verification import verify

                verify(subject, result, notes, settings)
        except TranslationError as error:
            tally.unanswered |= error.reason == rpc.NEEDS_METHOD
            self.refuse(keys, error.reason, error.path)
            return None
        except RecursionError as error:
            self.refuse(keys, why_unreadable(error))
            return None
        if not changed:
            tally.current += 1
            return None
        tally.converted += 1
        if notes:
            tally.count_notes(notes)
        if len(tally.samples) < settings.samples:
            tally.samples.append(
                Sample(self.line(keys), self._path(keys), jsontext.dumps(payload), jsontext.dumps(result))
            )
        return result

    def _subject(self, payload: Any) -> Subject:
        subject = Subject(payload, self.settings.type, self.settings.method)
        if self.streamed and subject.guessed and subject.type in ("task", "message", "event"):
            return Subject(payload, "event", None)
        if subject.type not in ("request", "response"):
            return subject
        call = jsontext.dumps(payload.get("id")).removesuffix(b".0")
        if subject.type == "request" and "method" in payload:
            self.tally.calls[call] = payload["method"]
        elif subject.type == "response" and subject.method is None:
            asked = self.tally.calls.get(call) or self._earlier_calls.get(call)
            subject.method = rpc.find_method(_STREAMING if self.streamed else asked)
        return subject

    def _check_guess(self, subject: Subject) -> None:
        """Logs and wrappers are full of {"message": ...} and {"data": ...}."""
        if subject.type == "error" or (subject.type == "part" and self.settings.to == "0.3"):
            raise TranslationError(f"may not be A2A at all; if it is, say --type {subject.type}")

    def _path(self, keys: Keys) -> str:
        return json_path(inside(None, *self.prefix, *keys))


class Search(Records):
    """Converts nothing, and raises Recognised at the first payload that is surely A2A, or of the type asked for."""

    def convert_plain_task(self, text: bytes) -> None:
        return None

    def convert(self, payload: Any, keys: Keys = ()) -> None:
        try:
            shape = shapes.shape_of(payload)
        except RecursionError:
            return
        if shape and (shape.certain or shape.type == self.settings.type):
            raise Recognised
