"""`to_v1`, `to_v03` and `detect`."""

from collections.abc import Callable
from datetime import tzinfo
from typing import Any, Literal, NamedTuple, get_args

from a2a_migrate.wire import cards
from a2a_migrate.wire.faults import Json, TranslationError
from a2a_migrate.wire.run import FORM_BITS, KIND, REST, V1, Form, Note, Options, Unmapped, Version
from a2a_migrate.wire.scalars import zone_named
from a2a_migrate.wire.shapes import PayloadType
from a2a_migrate.wire.translation import Subject

_POLICIES = get_args(Unmapped)


def to_v1(
    payload: Json,
    *,
    type: PayloadType | None = None,
    method: str | None = None,
    unmapped: Unmapped = "carry",
    on_note: Callable[[Note], object] | None = None,
    restore: bool = True,
    source: Form | None = None,
    rest_bytes: Literal["once", "twice"] | None = None,
    zone: tzinfo | str | None = None,
    hybrid: bool = False,
    http_status: int | None = None,
) -> Json:
    """Return `payload` in A2A 1.0. The input is never changed, but opaque values are shared with it, not copied.

    Args:
        type: What the payload is; detected when omitted.
        method: The JSON-RPC method, in either spelling, that a response answers or that a bare HTTP body calls.
        unmapped: What happens to a value that has no counterpart: "carry" it in metadata, "drop" it, or raise an
            "error". "carry-known" carries the protocol's own values and refuses unknown fields.
        on_note: Called with each `Note` of a translation that succeeds.
        restore: Whether to restore the values that the payload carries. Turn it off for a peer that is not trusted.
        source: The form of the input, for the few payloads that do not show it.
        rest_bytes: Whether the REST form's `fileWithBytes` is base64 "once" or "twice".
        zone: The zone of timestamps that name none; UTC when omitted.
        hybrid: Give the card that clients of both versions read.
        http_status: The status that came with a 0.3 HTTP error body.

    Raises:
        TranslationError: The payload is faulty, could be two things, or has a value with nowhere to go.
    """
    zone = zone_named(zone) if isinstance(zone, str) else zone
    options = Options(unmapped, restore, source, rest_bytes, zone, hybrid, http_status)
    return _translate(payload, "1.0", options, type, method, on_note)


def to_v03(
    payload: Json,
    *,
    type: PayloadType | None = None,
    method: str | None = None,
    unmapped: Unmapped = "carry",
    on_note: Callable[[Note], object] | None = None,
    restore: bool = True,
    source: Form | None = None,
    rest_bytes: Literal["once", "twice"] | None = None,
    dialect: Literal["kind", "rest"] | None = None,
    problem_details: bool = False,
) -> Json:
    """Return `payload` in A2A 0.3. It takes the keywords of `to_v1` down to `rest_bytes`, which defaults to "twice".

    Args:
        dialect: "kind" is the form of JSON-RPC, webhooks and stores; "rest" is that of HTTP+JSON bodies. When
            omitted, 1.0 becomes "kind", and 0.3 stays in the dialect that it has.
        problem_details: Write an HTTP error as RFC 9457 problem details, not as {"message": ...}.
    """
    options = Options(unmapped, restore, source, rest_bytes, None, False, None, dialect, problem_details)
    return _translate(payload, "0.3", options, type, method, on_note)


def _translate(
    payload: Json,
    to: Version,
    options: Options,
    type: PayloadType | None,
    method: str | None,
    on_note: Callable[[Note], object] | None,
) -> Json:
    if options.unmapped not in _POLICIES:
        raise ValueError(f"unmapped must be one of {', '.join(_POLICIES)}")
    if options.source is not None and options.source not in FORM_BITS:
        raise ValueError(f"source must be one of {', '.join(FORM_BITS)}")
    if options.dialect not in (None, "kind", "rest") or options.rest_bytes not in (None, "once", "twice"):
        raise ValueError("dialect must be kind or rest, and rest_bytes once or twice")
    try:
        result, notes = Subject(payload, type, method).translate(to, options)
    except RecursionError:
        raise TranslationError("is nested too deeply") from None
    if on_note:
        for note in notes:
            on_note(note)
    return dict(result) if result is payload else result


class Detection(NamedTuple):
    """What a payload is. For one that is not A2A, all is None or False.

    A payload that reads the same in both versions is 1.0, and so is a hybrid card. One that mixes the versions, or
    follows a guide's mistakes, is 0.3: it needs translating.
    """

    version: Version | None = None
    type: PayloadType | None = None
    form: Form | Literal["hybrid", "mixed"] | None = None
    certain: bool = False  # False where JSON that has nothing to do with A2A often looks the same


def detect(payload: Any) -> Detection:
    """Say what any JSON value is. It does not check the values, and never raises."""
    try:
        subject = Subject(payload, None, None)
        forms = subject.forms(Options())
    except (RecursionError, TranslationError):
        return Detection()
    if subject.type == "card" and cards.is_hybrid(payload):
        return Detection("1.0", subject.type, "hybrid", subject.certain)
    form: Form | Literal["mixed"] = (
        "1.0" if forms & V1 else "0.3" if forms & KIND else "0.3-rest" if forms & REST else "mixed"
    )
    return Detection("1.0" if form == "1.0" else "0.3", subject.type, form, subject.certain)
