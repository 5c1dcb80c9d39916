"""A type is the set of things that a value may be. SDK classes go by their 0.3 names."""

import ast
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from a2a_migrate.analysis.syntax import Def


class Atom(Struct, frozen=True):
    """Types are compared and hashed all the time, which a `Struct` does in C."""


Type = frozenset[Atom]
Infer = Callable[[ast.AST], Type]  # Of an expression, of what a binder gives its name, or of a function's result


class Sdk(Atom, frozen=True):
    """An instance of an SDK class."""

    name: str


class Symbol(Atom, frozen=True):
    """A class, function or constant of the SDK, and the dotted path by which it was reached."""

    name: str
    origin: str = ""


class Method(Atom, frozen=True):
    owner: str
    name: str


class External(Atom, frozen=True):
    """A module or a name of another library."""

    dotted: str


class OwnModule(Atom, frozen=True):
    path: Path


class Unread(Atom, frozen=True):
    """Anything from a module of the project that has nothing to do with the SDK, and so was not parsed."""

    path: Path


class Class(Atom, frozen=True):
    node: ast.ClassDef


class Instance(Atom, frozen=True):
    node: ast.ClassDef


class Function(Atom, frozen=True):
    node: Def | ast.Lambda


class Partial(Atom, frozen=True):
    """A function with some of its arguments bound, of which only the result is known."""

    gives: Type


class Many(Atom, frozen=True):
    """A list, set or iterator. `field` marks what is a protobuf container on 1.x."""

    item: Type
    field: bool = False


class Map(Atom, frozen=True):
    key: Type
    value: Type
    field: bool = False


class Fixed(Atom, frozen=True):
    """A tuple, or the parameters of a callback."""

    items: tuple[Type, ...]


class Written(Atom, frozen=True):
    """A string or dictionary literal of the project."""

    node: ast.Constant | ast.Dict


class Plain(Atom, frozen=True):
    name: str


def only(atom: Atom) -> Type:
    return frozenset((atom,))


NOTHING: Type = frozenset()
ANY = only(Plain("any"))
NONE = only(Plain("None"))
STR = only(Plain("str"))
NUMBER = only(Plain("number"))  # Booleans too
JSON = only(Plain("json"))  # From metadata, data or a JSON parser
MOCK = only(Plain("mock"))
FOREIGN = only(Plain("foreign"))  # Known not to be from the SDK
GUESSED = only(Plain("guessed"))  # Marks SDK classes that rest on weak evidence


def union(types: Iterable[Type]) -> Type:
    return NOTHING.union(*types)


def sdk_names(value: Type) -> set[str]:
    return {atom.name for atom in value if isinstance(atom, Sdk)}


def literals(value: Type) -> list[ast.expr]:
    return sorted((atom.node for atom in value if isinstance(atom, Written)), key=lambda n: (n.lineno, n.col_offset))


def is_text(value: Type) -> bool:
    """Whether the value may be a string."""
    return value >= STR or any(isinstance(node, ast.Constant) for node in literals(value))


@lru_cache(4096)
def holds_sdk(value: Type) -> bool:
    return any(
        isinstance(atom, Sdk)
        or (isinstance(atom, Many) and (atom.field or holds_sdk(atom.item)))
        or (isinstance(atom, Map) and holds_sdk(atom.key | atom.value))
        or (isinstance(atom, Fixed) and any(map(holds_sdk, atom.items)))
        for atom in value
    )


def is_mixed(value: Type) -> bool:
    """Whether the value may well be an object that is not from the SDK."""
    return bool(value & (FOREIGN | GUESSED)) or any(isinstance(atom, Instance | Unread) for atom in value)


def is_vague(value: Type) -> bool:
    return value <= ANY | NONE
