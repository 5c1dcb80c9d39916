"""One translation from start to end: what the payload is, whether it needs any, and by which way."""

from typing import Any

from a2a_migrate import schema
from a2a_migrate.wire import cards, events, failures, rest, rpc, shapes
from a2a_migrate.wire.faults import Json, TranslationError, as_object, fault, quoted
from a2a_migrate.wire.forms import possible_forms
from a2a_migrate.wire.registry import CONVERTERS
from a2a_migrate.wire.run import FORM_BITS, KIND, REST, V03, V1, Note, Options, Run, Version
from a2a_migrate.wire.shapes import OBJECTS, PayloadType
from a2a_migrate.wire.spellings import markers, spellings

NOT_A2A = "is not an A2A payload that can be recognised; if it is one, name its type"


class Subject:
    """A payload, with what it is."""

    __slots__ = ("certain", "guessed", "method", "payload", "type")

    def __init__(self, payload: Any, type: PayloadType | None, method: str | None) -> None:
        self.payload, self.guessed, self.certain = as_object(payload, None), type is None, True
        self.method = None if method is None else rpc.find_method(method)
        if method is not None and self.method is None:
            raise fault(None, f"{quoted(method)} is not an A2A method")
        if type is None:
            shape = shapes.shape_of(payload) or (shapes.Shape("response") if method and "jsonrpc" in payload else None)
            if shape is None:
                raise fault(None, NOT_A2A)
            type, self.certain, self.method = shape.type, shape.certain, self.method or shape.method
        elif type not in shapes.TYPES:
            raise ValueError(f"type must be one of {', '.join(shapes.TYPES)}")
        elif type == "error" and "jsonrpc" in payload:
            type = "response"
        elif type in OBJECTS:
            self._check_is(type)
        elif self.method is None and not rpc.has_envelope(payload) and (shape := shapes.shape_of(payload)):
            self.method = shape.method or (schema.methods()["SendMessage"] if "message" in payload else None)
        self.type: PayloadType = type
        if type == "response" and self.method is None:
            self.method = shapes.answered_method(payload.get("result") if rpc.has_envelope(payload) else payload)

    def _check_is(self, type: PayloadType) -> None:
        """Unknown fields are carried, so without this any object would pass for an empty one of any type."""
        name = OBJECTS[type]
        if type == "event" or self.payload.get("kind") == type:
            return
        shape = shapes.shape_of(self.payload)
        if shape and shape.certain and shape.type != type:
            raise fault(None, f"is of type {shape.type}, not {type}")
        if not any(key in spellings(name) or key in markers(name) for key in self.payload if key != "metadata"):
            raise fault(None, f"has none of the fields of type {type}")

    def forms(self, options: Options, wanted: int = KIND | REST | V1) -> int:
        if options.source:
            return FORM_BITS[options.source]
        if (
            self.guessed
            and self.type == "event"
            and "kind" not in self.payload
            and not events.wrapper_key(self.payload)
        ):
            # Nobody said that this update is a stream item, so it needs no wrapper to be 1.0.
            return _update_forms(self.payload)
        return possible_forms(self.payload, self.type, self.method, wanted)

    def translate(self, to: Version, options: Options) -> tuple[Json, list[Note]]:
        """The payload in the version `to`, and the notes. One that is there already is returned itself."""
        return self._up(options) if to == "1.0" else self._down(options)

    def _up(self, options: Options) -> tuple[Json, list[Note]]:
        forms = KIND if self.payload.get("kind") and not options.source else self.forms(options, V1)
        if options.hybrid and self._card(self.payload) is not None:
            return self._hybrid(options)
        if forms & V1 and not forms & KIND:
            return self._checked(options)
        result, run = self._run("1.0", options)
        return result, run.notes

    def _down(self, options: Options) -> tuple[Json, list[Note]]:
        wanted = {None: V03, "kind": KIND, "rest": REST}[options.dialect]
        if wanted == REST and self.type in ("request", "response") and rpc.has_envelope(self.payload):
            raise fault(None, "the REST form has no JSON-RPC envelope")
        if options.source in (None, "1.0"):
            try:
                return self._down_from_v1(options)
            except TranslationError:
                if self.forms(options, V1) & V1:
                    raise
        if self.forms(options, wanted) & wanted:
            return self._checked(options)
        # The other 0.3 dialect, or a mixture: the way up reads them all.
        mended, run = self._run("1.0", options)
        subject = Subject(mended, self.type, self.method.name if self.method else None)
        result, notes = subject._down_from_v1(options._replace(source="1.0"))
        return result, [note for note in run.notes if note.action == "dropped"] + notes

    def _down_from_v1(self, options: Options) -> tuple[Json, list[Note]]:
        if self.guessed and self.type == "event" and shapes.could_be_send(self.payload):
            raise fault(None, "could be an event or the body of a send; name its type")
        # A caller who says what the payload is, and asks for 0.3, has said that it is 1.0.
        result, run = self._run("0.3", options, forms=None if self.guessed else V1)
        return result, run.notes

    def _checked(self, options: Options) -> tuple[Json, list[Note]]:
        """A payload in the target version is left as it is, but a faulty one is still refused."""
        self._run("1.0", options._replace(restore=False), quiet=True)
        return self.payload, []

    def _card(self, payload: Json) -> Json | None:
        answers_with_card = self.type == "response" and self.method is not None and self.method.result == "AgentCard"
        card = payload.get("result") if answers_with_card and rpc.has_envelope(payload) else payload
        return card if (self.type == "card" or answers_with_card) and isinstance(card, dict) else None

    def _hybrid(self, options: Options) -> tuple[Json, list[Note]]:
        if cards.is_hybrid(self._card(self.payload) or {}):
            return self._checked(options)
        result, run = self._run("1.0", options)
        card = self._card(result) or {}
        merged = cards.hybrid(card, run)
        return merged if card is result else result | {"result": merged}, run.notes

    def _run(self, to: Version, options: Options, forms: int | None = None, quiet: bool = False) -> tuple[Json, Run]:
        run = Run(CONVERTERS[options.dialect or "kind"], to, options, lambda: forms or self.forms(options), quiet)
        payload, method, name = self.payload, self.method, OBJECTS.get(self.type)
        if name:
            result = run.convert(name, payload, None)
        elif self.type == "request":
            result = rpc.request(payload, method, run)
        elif self.type == "response":
            result, name = rpc.response(payload, method, run), method.result if method else None
        else:
            result = failures.lone_error(payload, run)
        if to == "0.3" and options.dialect == "rest":
            if name:
                result = rest.to_rest(name, result, run)
            elif method and self.type == "request":
                result = rest.request_to_rest(method, result, run)
        run.finish()
        return result, run


def _update_forms(update: Json) -> int:
    key = "artifactUpdate" if "artifact" in update else "statusUpdate"
    return possible_forms({key: update}, "event", None) or possible_forms(update, "event", None)
