"""What the tables in `rules/` say about the names, signatures and result types of SDK 0.3."""

import ast
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from a2a_migrate.analysis.annotations import annotated_type
from a2a_migrate.analysis.models import OPAQUE, Field, enum_members, error_classes, models
from a2a_migrate.analysis.syntax import last_name
from a2a_migrate.analysis.types import (
    ANY,
    JSON,
    NONE,
    NOTHING,
    NUMBER,
    STR,
    Atom,
    External,
    Fixed,
    Infer,
    Many,
    Map,
    Method,
    Sdk,
    Symbol,
    Type,
    only,
    sdk_names,
    union,
)
from a2a_migrate.tables import ROOT, load_table

PYDANTIC_COPIES: tuple[str, ...] = ("model_copy", "copy", "model_validate", "model_validate_json", "model_construct")
PYDANTIC_COPIES += ("parse_obj", "parse_raw", "model_validate_strings")
PYDANTIC_DUMPS = ("model_dump", "model_dump_json", "dict", "json")


@dataclass(frozen=True)
class Entry:
    """A function, class, method or attribute. `rules/README.md` explains each key."""

    takes: dict[str, str] = field(default_factory=dict)
    gives: str | None = None
    holds: str | None = None
    means: str | None = None
    bases: tuple[str, ...] = ()
    becomes: str | None = None
    positional: int | None = None
    rename: dict[str, str] = field(default_factory=dict)
    drop: tuple[str, ...] = ()
    add: dict[str, str] = field(default_factory=dict)
    awaited: bool = False
    told_by_argument: bool = False
    gone: str | None = None


@dataclass(frozen=True)
class Change:
    """What became of a name that 1.x no longer offers at its old path."""

    to: str | None = None  # The dotted path that takes its place,
    by_rule: bool = False  # once a rule has rewritten each use.
    advice: str | None = None


def _area_tables() -> list[dict[str, Any]]:
    return [load_table(f"rules/api/{path.stem}") for path in sorted((ROOT / "rules" / "api").glob("*.yaml"))]


@cache
def api() -> dict[str, Entry]:
    """Entries by "name" or "Class.member"."""
    found = {}
    for table in _area_tables():
        for name, entry in table["api"].items():
            found[name] = Entry(**{key: value for key, value in entry.items() if key != "members"})
            for member, value in entry.get("members", {}).items():
                found[f"{name}.{member}"] = Entry(holds=value) if isinstance(value, str) else Entry(**value)
    return found


@cache
def changes() -> dict[str, Change]:
    """Changes by the old dotted path."""
    found: dict[str, Change] = {}
    for group in (group for table in _area_tables() for group in table["names"]):
        listed = {name: Change(to) for name, to in group.get("replaced", {}).items()}
        listed |= {name: Change(to, by_rule=True) for name, to in group.get("rewritten", {}).items()}
        listed |= {name: Change(advice=advice) for advice, names in group.get("removed", {}).items() for name in names}
        found |= {f"{module}.{name}": change for module in group["from"] for name, change in listed.items()}
    return found


def _under(dotted: str, modules: list[str]) -> bool:
    return f"{dotted}.".startswith(tuple(f"{module}." for module in modules))


def is_gone_module(dotted: str) -> bool:
    return _under(dotted, load_table("rules/modules")["gone"])


def is_new_module(dotted: str) -> bool:
    return _under(dotted, load_table("rules/modules")["new"])


@cache
def known_names() -> frozenset[str]:
    changed = (path.rpartition(".")[2] for path in changes())
    return frozenset({*api(), *models(), *enum_members(), *error_classes(), *changed})


@cache
def known_words() -> frozenset[str]:
    """The names of the SDK, and those of their members."""
    members = (name.rpartition(".")[2] for name in api())
    return known_names().union(members, PYDANTIC_COPIES, PYDANTIC_DUMPS, ["__init__"])


@cache
def external(dotted: str) -> Atom:
    """A name from outside the project, which is a `Symbol` if SDK 0.3 had it."""
    module, _, name = dotted.rpartition(".")
    if not dotted.startswith("a2a.") or is_new_module(dotted) or name not in known_names():
        return External(dotted)
    if module.startswith("a2a.grpc."):
        return External(dotted)
    return Symbol(load_table("rules/modules")["homonyms"].get(dotted, name), dotted)


@cache
def described(annotation: str) -> Type:
    """The type that a table writes as `annotation`."""

    def resolve(node: ast.AST) -> Type:
        name = last_name(node) or ""
        return only(Symbol(name) if name[0].isupper() and name != "Any" else External(name))

    return expand_aliases(annotated_type(ast.parse(annotation, mode="eval").body, resolve))


def expand_aliases(value: Type) -> Type:
    def expand(atom: Atom) -> Type:
        if isinstance(atom, Many):
            return only(Many(expand_aliases(atom.item), atom.field))
        if isinstance(atom, Map):
            return only(Map(atom.key, expand_aliases(atom.value), atom.field))
        if isinstance(atom, Fixed):
            return only(Fixed(tuple(map(expand_aliases, atom.items))))
        if atom == Sdk("Json"):
            return JSON
        meaning = isinstance(atom, Sdk) and atom.name in api() and api()[atom.name].means
        return described(meaning) if meaning else only(atom)

    return union(map(expand, value))


@cache
def ancestry(name: str) -> tuple[str, ...]:
    bases = api()[name].bases if name in api() else ("ProtocolError",) if name in error_classes() else ()
    return (name, *(ancestor for base in bases for ancestor in ancestry(base)))


def member(owner: str, name: str) -> tuple[str, Entry] | None:
    """A class's own or inherited member, with the class that has it."""
    return next(((base, api()[f"{base}.{name}"]) for base in ancestry(owner) if f"{base}.{name}" in api()), None)


def slot_type(source: Field) -> Type:
    """What a field takes, with `Struct` and `Timestamp` still told apart from other dictionaries and strings."""
    scalars = {"string": STR, "bytes": STR, "bool": NUMBER, "int32": NUMBER}
    item = scalars.get(source.type) or described(source.type)
    if source.map:
        return only(Map(STR, item, field=True))
    return only(Many(item, field=source.new is not None and not source.reshaped)) if source.repeated else item


@cache
def attribute_type(owner: str, name: str) -> Type:
    """The type of `owner.name`; empty if the class has no such attribute."""
    if found := member(owner, name):
        base, entry = found
        return described(entry.holds) if entry.holds else only(Method(base, name))
    if owner in enum_members() or owner == "In":
        return STR if name in ("value", "name") else NOTHING
    if owner not in models():
        return NOTHING
    model = models()[owner]
    if source := model.field(name):
        value = JSON if source.type in OPAQUE else STR if source.type == "Timestamp" else slot_type(source)
        if source.type == "SecurityRequirement":
            value = described("list[dict[str, list[str]]]")
        return value if source.required else value | NONE
    if (name == "kind" and model.kind) or (name == "type" and model.scheme_type):
        return STR
    return only(Method(owner, name)) if name in PYDANTIC_COPIES + PYDANTIC_DUMPS else NOTHING


def result_type(callee: Symbol | Method) -> Type:
    key = callee.name if isinstance(callee, Symbol) else f"{callee.owner}.{callee.name}"
    if key in api() and (gives := api()[key].gives):
        return described(gives)
    if isinstance(callee, Symbol):
        return only(Sdk(callee.name)) if callee.name[0].isupper() else ANY
    if callee.name in PYDANTIC_COPIES:
        return only(Sdk(callee.owner))
    return ANY if callee.name not in PYDANTIC_DUMPS else STR if callee.name.endswith("json") else JSON


def told_by_argument(method: str, first: ast.expr, infer: Infer) -> Type:
    """The result of a method of an untraced object, where the first argument shows which class the object has."""
    entries = (found[1] for owner in _told_classes() if (found := member(owner, method)))
    taking = (entry for entry in entries if entry.takes and described(next(iter(entry.takes.values()))) & infer(first))
    return next((described(entry.gives) for entry in taking if entry.gives), NOTHING)


@cache
def _told_classes() -> list[str]:
    return [name for name, entry in api().items() if entry.told_by_argument]


def has_ancestor(value: Type, *bases: str) -> bool:
    return any(base in ancestry(name) for name in sdk_names(value) for base in bases)


def star_exports(module: str, name: str) -> bool:
    """Whether `from module import *` gave this name."""
    if f"{module}.{name}" in changes():
        return True
    if module == "a2a.types":
        is_envelope = name.endswith(("Request", "Response"))
        return name in models() or name in enum_members() or name in error_classes() or is_envelope
    return name in api() and not any(path.endswith(f".{name}") for path in changes())
