"""The state of one translation: its options, what it has to say, and the values that still need a place."""

from collections.abc import Callable, Mapping, Sequence
from datetime import tzinfo
from enum import Enum, auto
from typing import Any, Literal, NamedTuple, TypeAlias

from a2a_migrate.wire.faults import Json, Key, Place, fault, json_path

Version: TypeAlias = Literal["0.3", "1.0"]
Form: TypeAlias = Literal["0.3", "0.3-rest", "1.0"]
Unmapped: TypeAlias = Literal["carry", "carry-known", "drop", "error"]
Convert: TypeAlias = Callable[[Any, Place, "Run"], Any]
Walk: TypeAlias = Callable[[Any, Place, "Run"], Json]
# A structural change of one object. It is given the table-driven walk, to call on whatever needs no more than that.
Reshape: TypeAlias = Callable[[Json, Place, "Run", Walk], Json]

# The three JSON forms as bits, so that "could be either" is a union.
KIND, REST, V1 = 1, 2, 4
V03, ANY = KIND | REST, KIND | REST | V1
FORM_BITS: dict[Form, int] = {"0.3": KIND, "0.3-rest": REST, "1.0": V1}
ABSENT: Any = object()


class Options(NamedTuple):
    """The keywords of `to_v1` and `to_v03`, which explain them."""

    unmapped: Unmapped = "carry"
    restore: bool = True
    source: Form | None = None
    rest_bytes: Literal["once", "twice"] | None = None
    zone: tzinfo | None = None
    hybrid: bool = False
    http_status: int | None = None
    dialect: Literal["kind", "rest"] | None = None
    problem_details: bool = False
    guard_cards: bool = False  # Cards are public, so on them "carry" means "carry-known".


class Note(NamedTuple):
    """Something that a translation did beyond renaming. It never quotes a user's value."""

    path: str
    action: Literal["carried", "dropped", "notice"]
    message: str

    @property
    def summary(self) -> str:
        return self.message if self.action == "notice" else f"{self.message} ({self.action})"

    def __str__(self) -> str:
        return f"{self.path}: {self.summary}"


class Weight(Enum):
    """How much it matters that a value has no counterpart."""

    SHAPE = auto()  # Its meaning was translated; it is carried only to make the round trip exact.
    VALUE = auto()
    UNKNOWN = auto()  # A field that neither version defines


class Loss(NamedTuple):
    at: Place
    value: Any
    why: str
    weight: Weight
    # The other places that must be unchanged for the value to come back; None if it never does.
    depends_on: Sequence[Place] | None


class Run:
    __slots__ = ("_find_forms", "_forms", "converters", "in_request", "losses", "notes", "options", "quiet", "to")

    def __init__(
        self,
        converters: Mapping[Version, Mapping[str, Convert]],
        to: Version,
        options: Options,
        find_forms: Callable[[], int],
        quiet: bool = False,
    ) -> None:
        self.converters = converters
        self.to = to
        self.options = options
        self.quiet = quiet  # A trial, whose result nobody is given: it carries and refuses nothing.
        self.in_request = False
        self.losses: list[Loss] = []
        self.notes: list[Note] = []
        self._find_forms = find_forms
        self._forms: int | None = None

    @property
    def forms(self) -> int:
        """The forms that the whole input could be in. Finding out takes a pass over it, which few payloads need."""
        if self._forms is None:
            self._forms = self._find_forms()
        return self._forms

    @forms.setter
    def forms(self, known: int) -> None:
        self._forms = known

    def convert(self, name: str, value: Any, at: Place) -> Json:
        result: Json = self.converters[self.to][name](value, at, self)
        return result

    def trial(self, to: Version, forms: int) -> "Run":
        trial = Run(self.converters, to, Options(restore=False), lambda: forms, quiet=True)
        trial.in_request = self.in_request
        return trial

    def way_back(self) -> "Run":
        """A trial that reads this run's output."""
        return self.trial("0.3", V1) if self.to == "1.0" else self.trial("1.0", KIND)

    def note(self, at: Place, message: str, action: Literal["carried", "dropped", "notice"] = "notice") -> None:
        self.notes.append(Note(json_path(at), action, message))

    def refuse(self, at: Place, reason: str) -> None:
        """Give up on a valid payload that cannot be translated faithfully."""
        if not self.quiet:
            raise fault(at, reason)

    def lose(
        self, at: Place, value: Any, why: str, weight: Weight = Weight.VALUE, depends_on: Sequence[Place] | None = ()
    ) -> None:
        """Hand over a value that has no counterpart, to be carried, dropped or refused."""
        policy = self.options.unmapped
        if self.quiet or (weight is Weight.SHAPE and policy in ("drop", "error")):
            return
        if policy == "error":
            raise fault(at, why)
        if policy == "drop":
            self.note(at, why, "dropped")
        else:
            self.losses.append(Loss(at, value, why, weight, depends_on))

    def lose_unknown(self, at: Place, key: Key, value: Any) -> None:
        self.lose((at, key, key), value, "unknown field", Weight.UNKNOWN)

    def finish(self) -> None:
        for loss in self.losses:
            if loss.weight is not Weight.SHAPE:
                raise fault(loss.at, f"{loss.why}, and no metadata here could carry it; unmapped=drop leaves it out")
