"""Where no type can be traced, the way a value is used is evidence. `rules/shapes.yaml` lists what counts."""

import ast
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache
from itertools import takewhile

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.models import part_kinds
from a2a_migrate.analysis.module import Module, guarded_value, module_of
from a2a_migrate.analysis.relevance import imports_sdk
from a2a_migrate.analysis.syntax import (
    access_path,
    alternatives,
    builtin_call,
    compared_with,
    function_of,
    last_name,
    lineage,
    parent,
    probed_attribute,
    strings_in,
)
from a2a_migrate.analysis.types import (
    ANY,
    FOREIGN,
    GUESSED,
    JSON,
    MOCK,
    NONE,
    NOTHING,
    Class,
    Instance,
    Type,
    holds_sdk,
    is_mixed,
    sdk_names,
    union,
)
from a2a_migrate.tables import load_table

Signs = frozenset[str]
_STRENGTHS = ("proof", "likely", "hint", "faint")
_LONGEST_CHAIN = 3


@cache
def _rows(strength: str) -> list[tuple[Signs, str]]:
    table = load_table("rules/shapes")
    return [(frozenset(signs.split(" + ")), row["type"]) for row in table for signs in row.get(strength, ())]


@cache
def _last_words() -> frozenset[str]:
    signs = (sign for strength in _STRENGTHS for row, _ in _rows(strength) for sign in row)
    return frozenset(sign.partition("=")[0].partition(":")[0].rpartition(".")[2] for sign in signs)


def shaped(node: ast.expr, traced: Type) -> Type:
    """`traced`, with what the uses of `node` add to it."""
    module = module_of(node)
    by_subject = _signs_by_subject(module)
    signs = by_subject.get(_subject(node)) if function_of(node) in by_subject else None
    if signs and "root" in signs and traced >= ANY and sdk_names(traced) & part_kinds():
        return traced | sdk.described("Part")  # Code that unwraps parts is also handed wrapped ones.
    if not signs or holds_sdk(traced) or traced & (MOCK | JSON) or any(isinstance(a, Instance | Class) for a in traced):
        return traced

    def matches(strength: str) -> Type:
        return union(sdk.described(name) for needed, name in _rows(strength) if needed <= signs)

    tested = union(sdk.described(sign[1:]) for sign in signs if sign.startswith(":"))
    if is_mixed(traced - GUESSED):  # It was traced to something else, so only the code's own word counts.
        found = matches("proof") | tested
        return found | traced | GUESSED if found and not traced <= FOREIGN | NONE else traced
    if found := matches("proof"):
        return found | ANY
    if not module.project.near_sdk:
        return traced
    is_near = module.path in module.project.near_sdk
    if found := matches("likely"):
        return found | ANY | (NOTHING if is_near else GUESSED)
    found = matches("hint") | tested if is_near else tested
    if (faint := matches("faint")) and imports_sdk(module.data):
        found |= faint
    return found | traced | GUESSED if found else traced


def subjects(module: Module) -> Iterator[ast.expr]:
    """The expressions that may get a type from their shape."""
    by_subject = _signs_by_subject(module)
    for key, signs in by_subject.items():
        if isinstance(key, tuple) and _may_match(signs):
            function, path = key
            roots = module.names.get(re.split(r"\W", path)[0], ())
            for node in (root for root in roots if function_of(root) is function):
                chain = takewhile(access_path, (child for child, _ in lineage(node)))
                yield from (link for link in chain if isinstance(link, ast.expr) and access_path(link) == path)
        elif isinstance(key, ast.expr):
            yield key


def _may_match(signs: set[str]) -> bool:
    rows = (needed for strength in _STRENGTHS for needed, _ in _rows(strength))
    return any(sign.startswith(":") for sign in signs) or any(needed <= signs for needed in rows)


def _subject(node: ast.expr) -> Hashable:
    path = access_path(node)
    return (function_of(node), path) if path else node


def _signs_by_subject(module: Module) -> dict[Hashable, set[str]]:
    if "signs" not in module.tree.__dict__:
        found: dict[Hashable, set[str]] = defaultdict(set)
        for node, sign in _uses(module):
            for subject, chain in _receivers(node, sign):
                found.setdefault(function_of(subject), set())  # Most functions have no subject, and are told at once.
                signs = found[_subject(subject)]
                signs.update(_provenance(subject) if not signs else (), [chain])
        module.tree.__dict__["signs"] = dict(found)
    result: dict[Hashable, set[str]] = module.tree.__dict__["signs"]
    return result


def _uses(module: Module) -> Iterator[tuple[ast.expr, str]]:
    """Each telling expression, with the literal or class that it is tested against, if any."""
    probes: list[ast.expr] = [node for word in _last_words() for node in module.attributes.get(word, ())]
    for call in module.calls_named("getattr", "hasattr", "isinstance"):
        if (probe := probed_attribute(call)) and probe[1] in _last_words():
            probes.append(call)
            yield call, "=?"
        elif builtin_call(call, "isinstance") and len(call.args) == 2:
            names = (_sdk_class(option, module) for option in alternatives(call.args[1]))
            yield from ((call.args[0], f":{name}") for name in names if name)
    for node in probes:
        yield node, ""
        yield from ((node, f"={label}") for label in _labels(node))


def _sdk_class(node: ast.expr, module: Module) -> str | None:
    """The SDK class that `node` names through an import; shapes come before types, so this cannot ask for one."""
    root = (access_path(node) or "").partition(".")[0]
    for alias in module.bindings(root, node):
        if isinstance(alias, ast.alias) and str(getattr(parent(alias), "module", alias.name)).startswith("a2a"):
            name = alias.name if isinstance(node, ast.Name) else last_name(node)
            is_old = not sdk.is_new_module(str(getattr(parent(alias), "module", "")))
            return name if is_old and name in sdk.known_names() else None
    return None


def _labels(node: ast.expr) -> list[str]:
    if comparison := compared_with(node):
        return strings_in(comparison[1]) or []
    match above := parent(node):
        case ast.Match():
            values = (inner for case in above.cases for inner in ast.walk(case.pattern))
            return [label for value in values if isinstance(value, ast.Constant) for label in strings_in(value) or ()]
        case ast.Assign(targets=[ast.Name() as target]):
            reads = module_of(node).reads(target.id, target)
            return [label for read in reads if compared_with(read) for label in _labels(read)]
    return []


def _receivers(node: ast.expr, sign: str) -> Iterator[tuple[ast.expr, str]]:
    """For `a.b.c`: (a.b, "c") and (a, "b.c"), looking through variables that are assigned once."""
    if sign.startswith(":"):
        yield node, sign
    for depth in range(_LONGEST_CHAIN):
        if not (probe := probed_attribute(guarded_value(node))):
            return
        node, name = probe
        sign = f"{name}.{sign}" if depth else name + sign
        yield node, sign


def _provenance(subject: ast.expr) -> Iterator[str]:
    """What the value is called, and what it is an element of."""
    yield "@" + (last_name(subject) or "").lower().rpartition("_")[2]
    sources = [subject.value] if isinstance(subject, ast.Subscript) else []
    if isinstance(subject, ast.Name):
        loops = map(parent, module_of(subject).bindings(subject.id, subject))
        sources = [loop.iter for loop in loops if isinstance(loop, ast.For | ast.AsyncFor | ast.comprehension)]
    for source in sources:
        source = source.values[0] if isinstance(source, ast.BoolOp) else source
        probe = probed_attribute(source)
        yield "in " + (probe[1] if probe else last_name(source) or "").rpartition("_")[2]
