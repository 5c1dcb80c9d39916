"""Writes `_a2a_compat.py`: the definitions in `a2a_migrate.runtime` that a project uses, and nothing else."""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.util import decode_source
from itertools import pairwise
from pathlib import Path

from a2a_migrate.analysis.module import bound_name
from a2a_migrate.analysis.syntax import Def

_RUNTIME = Path(__file__).parent.parent / "runtime"
_HEADER = '''"""Keeps behaviour that a2a-sdk 0.3 had and 1.x has no short form for.

Written by a2a-migrate, and yours to edit: a later run only adds what is missing.
"""
'''
_LINE_LENGTH = 120


class RewriteError(Exception):
    """A file could not be rewritten, and was left as it is."""


@dataclass(frozen=True)
class _Definition:
    text: str
    uses: frozenset[str]


@dataclass(frozen=True, order=True)
class _Import:
    module: str  # "" for a plain `import`
    name: str
    alias: str


def _defined_name(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return statement.name if isinstance(statement, Def | ast.ClassDef) else None


def _imports(tree: ast.Module) -> Iterator[tuple[str, _Import]]:
    for statement in tree.body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            module = getattr(statement, "module", "")
            yield from ((bound_name(a), _Import(module, a.name, a.asname or "")) for a in statement.names)


@cache
def _runtime() -> tuple[dict[str, _Definition], dict[str, _Import]]:
    """All definitions, each after those of the files that it imports, and all imports from outside the runtime."""
    definitions: dict[str, _Definition] = {}
    imports: dict[str, _Import] = {}

    @cache
    def read(stem: str) -> None:
        text = (_RUNTIME / f"{stem}.py").read_text(encoding="utf-8")
        tree, lines = ast.parse(text), text.split("\n")
        for name, source in _imports(tree):
            if source.module.startswith("a2a_migrate."):
                read(source.module.rpartition(".")[2])
            else:
                known = imports.setdefault(name, source)
                is_same = known.name == source.name and known.module.split(".")[0] == source.module.split(".")[0]
                assert is_same, f"the runtime imports two things as {name}"
        for previous, statement in pairwise(tree.body):
            if defined := _defined_name(statement):
                assert defined not in definitions, f"the runtime defines {defined} twice"
                source_text = "\n".join(lines[previous.end_lineno : statement.end_lineno]).strip("\n")
                uses = frozenset(node.id for node in ast.walk(statement) if isinstance(node, ast.Name))
                definitions[defined] = _Definition(source_text, uses)

    for path in sorted(_RUNTIME.glob("*.py")):
        read(path.stem)
    return definitions, imports


def is_helper(name: str) -> bool:
    return name in _runtime()[0]


def bundle(names: set[str], existing: bytes | None) -> bytes:
    """A module that defines `names`. What an existing one holds stays, as its owner may have edited it."""
    try:
        text = decode_source(existing) if existing else _HEADER
        tree = ast.parse(text)
    except (SyntaxError, ValueError) as error:
        raise RewriteError(f"cannot add to this file, so nothing was rewritten: {error}") from error
    definitions, imports = _runtime()
    present = {_defined_name(statement) for statement in tree.body} | {name for name, _ in _imports(tree)}
    needed = [name for name in names if name not in present]
    for name in needed:
        needed += definitions[name].uses.difference(needed, present) if name in definitions else ()
    if existing and not needed:
        return existing
    lines = text.rstrip("\n").split("\n")
    heading = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)] or tree.body[:1]
    cut = heading[-1].end_lineno if heading else 0
    added = _import_block(imports[name] for name in needed if name in imports)
    head = "\n".join([*lines[:cut], *([""] if added and not existing else []), *added, *lines[cut:]])
    body = [definition.text for name, definition in definitions.items() if name in needed]
    content = "\n\n\n".join([head, *body]) + "\n"
    return (content.replace("\n", "\r\n") if existing and b"\r\n" in existing else content).encode()


def pruned(content: bytes, users: Iterable[bytes]) -> bytes | None:
    """The module without the definitions of ours that nothing mentions any more; None if nothing is left."""
    text = decode_source(content)
    tree, lines = ast.parse(text), text.split("\n")
    ours = {name: node for node in tree.body if (name := _defined_name(node)) and is_helper(name)}
    heading = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    needed = set(re.findall(r"\w+", b" ".join(users).decode(errors="ignore"))).intersection(ours)
    pending = [node for node in tree.body[1:] if node not in heading and node not in ours.values()]
    pending += [ours[name] for name in needed]
    if not pending:
        return None
    for node in pending:
        used = {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)} - needed
        needed |= used
        pending += [ours[name] for name in used.intersection(ours)]
    if needed.issuperset(ours):
        return content
    kept = [(before, node) for before, node in pairwise(tree.body) if node in pending]
    imports = _import_block(source for name, source in _imports(tree) if name in needed)
    head = "\n".join([*lines[: tree.body[0].end_lineno], "", *imports]).rstrip()
    body = ["\n".join(lines[before.end_lineno : node.end_lineno]).strip("\n") for before, node in kept]
    return ("\n\n\n".join([head, *body]) + "\n").encode()


def _import_block(imports: Iterable[_Import]) -> list[str]:
    """Import lines as isort orders them."""
    grouped: dict[tuple[bool, bool, str], list[str]] = defaultdict(list)
    for item in imports:
        module = item.module or item.name
        is_library = module.partition(".")[0] not in sys.stdlib_module_names
        grouped[is_library, bool(item.module), module].append(item.name + (item.alias and f" as {item.alias}"))
    lines: list[str] = []
    was_library = None
    for (is_library, is_from, module), names in sorted(grouped.items()):
        lines += [""] if was_library is False and is_library else []
        was_library = is_library
        names.sort(key=import_order)
        line = f"from {module} import {', '.join(names)}" if is_from else f"import {names[0]}"
        too_long = len(line) > _LINE_LENGTH
        lines += [f"from {module} import (", *(f"    {name}," for name in names), ")"] if too_long else [line]
    return lines


def import_order(name: str) -> tuple[int, str]:
    """Constants, then classes, then the rest."""
    word = name.split()[0]
    return (0 if word.isupper() and len(word) > 1 else 1 if word[0].isupper() else 2), word.lower()


def imported_packages(content: bytes) -> set[str]:
    return {(item.module or item.name).partition(".")[0] for _, item in _imports(ast.parse(content))}
