"""Brings a file's imports in line with its rewritten code: where the old ones stood, and in their style."""

import ast
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import libcst as cst

from a2a_migrate.analysis.module import Module, bound_name, scope_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.relevance import imported_module, is_sdk_import, is_test_file
from a2a_migrate.analysis.syntax import (
    Def,
    block_of,
    contains,
    function_of,
    in_annotation,
    last_name,
    lineage,
    parent,
    start,
    string,
)
from a2a_migrate.codemods.bundle import import_order, is_helper
from a2a_migrate.codemods.edits import Edit, Import, InsertAfter, InsertBefore, Remove, code
from a2a_migrate.codemods.overlap import Survivors
from a2a_migrate.codemods.rewriter.lists import relisted
from a2a_migrate.codemods.rewriter.templates import names_in
from a2a_migrate.codemods.symbols import sdk_homes
from a2a_migrate.codemods.usage import is_exported, uses_of

Statement = ast.Import | ast.ImportFrom


@dataclass(frozen=True)
class Names(Edit):
    """Drops names from an import statement, by position, and adds others."""

    dropped: frozenset[int] = frozenset()
    added: tuple[str, ...] = ()

    def applied(self, statement: cst.Import | cst.ImportFrom) -> cst.CSTNode:
        assert not isinstance(statement.names, cst.ImportStar)
        kept = [alias for position, alias in enumerate(statement.names) if position not in self.dropped]
        for text in self.added:
            name, _, local = text.partition(" as ")
            later = (n for n, alias in enumerate(kept) if import_order(alias.evaluated_name) > import_order(name))
            new = cst.ImportAlias(cst.Name(name), cst.AsName(cst.Name(local)) if local else None)
            kept.insert(next(later, len(kept)), new)
        return relisted(statement, kept)


@dataclass(frozen=True)
class _Binding:
    """A name that an import, old or new, provides."""

    module: str  # "" for a plain `import`
    name: str
    local: str
    at: ast.stmt


def _is_sdk_optional(project: Project) -> bool:
    """Whether the project's code imports the SDK, but never as soon as it loads."""
    modules = (module for path, module in project.modules.items() if not is_test_file(path))
    statements = [_statement(alias) for module in modules for alias in module.nodes(ast.alias) if is_sdk_import(alias)]
    return bool(statements) and not any(isinstance(parent(statement), ast.Module) for statement in statements)


class Importer:
    def __init__(self, module: Module, edits: list[Edit], compat: str) -> None:
        self._module, self._compat = module, compat
        self._survivors = Survivors(edit for edit in edits if not isinstance(edit, Import))
        self._aliases = sorted(module.nodes(ast.alias), key=start)
        self._dropped: set[ast.alias] = set()
        self._needed: set[tuple[ast.stmt, str]] = set()
        self._added: list[_Binding] = []
        self._spellings: dict[tuple[str, ast.AST], str] = {}
        self._placeholders: list[Edit] = []
        self.helpers: set[str] = set()
        for edit in edits:
            if isinstance(edit, Import):
                self._move(edit)
        others = [edit for edit in edits if not isinstance(edit, Import)] + self._placeholders
        # Outer scopes first, so that functions can share what the module imports anyway.
        for edit in sorted(others, key=lambda edit: (function_of(edit.node) is not None, start(edit.node))):
            for name in names_in(edit.code) if edit.code and edit.is_code else ():
                self.spell(name, edit.node)

    def _move(self, edit: Import) -> None:
        alias = edit.node
        assert isinstance(alias, ast.alias)
        self._dropped.add(alias)
        statement, local = _statement(alias), bound_name(alias)
        is_used = self._is_used(alias) or is_exported(alias)
        if edit.to and (is_used or not uses_of(alias)):
            module, name = self._home(edit.to)
            self._added.append(_Binding(module, name, local if is_used or alias.asname else name, statement))
        elif edit.code and is_used:
            self._placeholders.append(InsertAfter(_run_around(statement)[-1], edit.code))

    def _is_used(self, alias: ast.alias) -> bool:
        return any(map(self._survivors.is_kept, uses_of(alias)))

    def _home(self, name: str) -> tuple[str, str]:
        if "." in name:
            module, _, name = name.rpartition(".")
            return module, name
        if is_helper(name):
            self.helpers.add(name)
            return self._compat, name
        return sdk_homes()[name], name

    def spell(self, symbol: str, at: ast.AST) -> str:
        """How the file refers to `symbol` at that node, importing it if need be."""
        if (symbol, at) not in self._spellings:
            module, name = self._home(symbol)
            self._spellings[symbol, at] = self._existing(module, name, at) or self._add(module, name, at)
        return self._spellings[symbol, at]

    def _bindings(self) -> Iterator[_Binding]:
        for alias in self._aliases:
            if alias not in self._dropped:
                statement = _statement(alias)
                source = imported_module(alias) if isinstance(statement, ast.ImportFrom) else ""
                yield _Binding(source, alias.name, alias.asname or alias.name, statement)
        yield from self._added

    def _existing(self, module: str, name: str, at: ast.AST) -> str | None:
        by_module = None
        for binding in self._bindings():
            # The SDK offers many names at more than one path.
            in_sdk = (
                binding.module.startswith("a2a.")
                and module.startswith("a2a.")
                and not binding.module.startswith(("a2a.compat", "a2a.grpc"))
            )
            is_name = binding.name == name and (binding.module == module or in_sdk)
            is_module = f"{binding.module}.{binding.name}".lstrip(".") == module
            if (is_name or is_module) and self._is_visible(binding, at):
                self._needed.add((binding.at, binding.local)) if is_name or not by_module else None
                if is_name:
                    return binding.local
                by_module = by_module or f"{binding.local}.{name}"
        return by_module

    def _is_visible(self, binding: _Binding, at: ast.AST) -> bool:
        owner = self._module.owner(binding.local, at)
        is_shadowed = owner is not None and not contains(owner, binding.at)
        return not is_shadowed and _reaches(binding.at, at)

    def _add(self, module: str, name: str, at: ast.AST) -> str:
        anchor = self._anchor(at)
        local = name
        while self._is_taken(local, anchor, at):
            local = ("A2A" if local[0].isupper() else "a2a_" if module else "_") + local
        self._added.append(_Binding(module, name, local, anchor))
        return local

    def _is_taken(self, name: str, anchor: ast.stmt, at: ast.AST) -> bool:
        binders = (binder for place in (anchor, at) for binder in self._module.bindings(name, place))
        for binder in binders:
            if isinstance(binder, ast.alias):
                is_same = is_sdk_import(binder) and (binder not in self._dropped or not self._is_used(binder))
                is_same = (
                    is_same
                    or (binder in self._dropped and not self._is_used(binder))
                    or imported_module(binder) == name
                )
                if not is_same:
                    return True
            elif not any(isinstance(above, ast.ExceptHandler) for _, above in lineage(binder)):
                return True
        return any(binding.local == name != binding.name for binding in self._added)

    def _anchor(self, at: ast.AST) -> ast.stmt:
        """The statement beside which to import: where the SDK is optional, it must stay so."""
        of_sdk = [_statement(alias) for alias in self._aliases if is_sdk_import(alias) or alias in self._dropped]
        if reaching := [statement for statement in of_sdk if _reaches(statement, at)]:
            runs = [statement for statement in reaching if not _is_for_checkers(statement)] or reaching
            return max(runs, key=lambda statement: (function_of(statement) is not None, -statement.lineno))
        scope = scope_of(at)
        function = scope if isinstance(scope, Def) else function_of(scope)
        is_optional = bool(of_sdk) or self._module.project.memo(_is_sdk_optional)
        body = function.body if is_optional and function else self._module.tree.body
        first = body[string(getattr(body[0], "value", None)) is not None and len(body) > 1 :][0]
        return _run_around(first)[-1] if isinstance(first, Statement) and start(first) < start(at) else first

    def edits(self) -> Iterator[Edit]:
        unused = {alias for alias in self._aliases if self._became_unused(alias)}
        dropped: dict[Statement, set[int]] = defaultdict(set)
        for alias in self._dropped | unused:
            dropped[_statement(alias)].add(_statement(alias).names.index(alias))
        joined: dict[Statement, list[str]] = defaultdict(list)
        fresh: dict[tuple[str, str, ast.stmt], list[str]] = defaultdict(list)
        for binding in dict.fromkeys(self._added):
            text = binding.name + (f" as {binding.local}" if binding.local != binding.name else "")
            run = _run_around(binding.at)
            if same := next((s for s in run if _source(s) == binding.module and s.names[0].name != "*"), None):  # type: ignore[attr-defined]
                joined[same].append(text)  # type: ignore[index]
            else:
                fresh[binding.module, "" if binding.module else text, run[0]].append(text)
        for statement in sorted({*dropped, *joined}, key=start):
            kept = {ast.unparse(alias) for n, alias in enumerate(statement.names) if n not in dropped[statement]}
            added = tuple(sorted(set(joined[statement]) - kept, key=import_order))
            yield Names(statement, None, frozenset(dropped[statement]), added) if kept or added else Remove(statement)
        for (module, _, first), names in sorted(fresh.items(), key=lambda item: self._order(*item[0][:2])):
            listed = ", ".join(sorted(set(names), key=import_order))
            yield self._placed(
                f"from {module} import {listed}" if module else f"import {listed}", module, listed, first
            )
        yield from self._placeholders

    def _became_unused(self, alias: ast.alias) -> bool:
        if (_statement(alias), alias.asname or alias.name) in self._needed or not uses_of(alias):
            return False
        return not self._is_used(alias) and not is_exported(alias, by_others=True)

    def _order(self, module: str, name: str) -> tuple[int, bool, str]:
        """Where isort would put it: the standard library, other libraries, the project, relative imports."""
        dotted = module or name
        is_own = dotted == self._compat or self._module.project.resolve(self._module.path, dotted) is not None
        group = (
            3 if dotted.startswith(".") else 0 if dotted.partition(".")[0] in sys.stdlib_module_names else 1 + is_own
        )
        return -1 if dotted == "__future__" else group, bool(module), dotted

    def _keeps_any(self, statements: list[Statement]) -> bool:
        gone = self._dropped | {alias for alias in self._aliases if self._became_unused(alias)}
        added = any(binding.at in statements and binding.module != self._compat for binding in self._added)
        return added or any(alias not in gone for statement in statements for alias in statement.names)

    def _placed(self, text: str, module: str, name: str, first: ast.stmt) -> Edit:
        if not isinstance(first, Statement):
            return InsertBefore(first, code(text))
        key = self._order(module, name)
        run = [
            (self._order(_source(s) or "", s.names[0].name), s) for s in _run_around(first) if isinstance(s, Statement)
        ]
        peers = [(order, statement) for order, statement in run if order[0] == key[0]]
        if earlier := [statement for order, statement in peers if order <= key]:
            return InsertAfter(earlier[-1], code(text))
        if peers:
            return InsertBefore(peers[0][1], code(text))
        if earlier := [statement for order, statement in run if order <= key]:
            return InsertAfter(
                earlier[-1], code("\n" * (function_of(first) is None and self._keeps_any(earlier)) + text)
            )
        return InsertBefore(first, code(text))


def _statement(alias: ast.alias) -> Statement:
    statement = parent(alias)
    assert isinstance(statement, Statement)
    return statement


def _source(statement: ast.stmt) -> str | None:
    return imported_module(statement.names[0]) if isinstance(statement, ast.ImportFrom) else None


def _run_around(statement: ast.stmt) -> list[ast.stmt]:
    """The unbroken run of imports to which the statement belongs."""
    block = block_of(statement)
    first = last = block.index(statement)
    while isinstance(statement, Statement) and first and isinstance(block[first - 1], Statement):
        first -= 1
    while isinstance(statement, Statement) and last + 1 < len(block) and isinstance(block[last + 1], Statement):
        last += 1
    return block[first : last + 1]


def _is_for_checkers(statement: ast.stmt) -> bool:
    return any(
        isinstance(a, ast.If) and last_name(a.test) == "TYPE_CHECKING" and c in a.body for c, a in lineage(statement)
    )


def _reaches(statement: ast.stmt, at: ast.AST) -> bool:
    """Whether what is imported at `statement` is there by the time `at` runs."""
    scope = scope_of(statement)
    if not contains(scope, at) or (
        isinstance(scope, Def | ast.ClassDef) and not any(contains(s, at) for s in scope.body)
    ):
        return False
    if _is_for_checkers(statement):
        return in_annotation(at) or contains(parent(statement), at)
    if scope is not scope_of(at) and not isinstance(scope_of(at), ast.ClassDef) and isinstance(scope, ast.Module):
        return not any(isinstance(above, ast.If) for _, above in lineage(statement)) or contains(parent(statement), at)
    branches = (
        child
        for child, above in lineage(statement)
        if isinstance(above, ast.If | ast.ExceptHandler) and contains(scope, above)
    )
    in_branch = all(
        any(contains(other, at) for other in block_of(child)) for child in branches if isinstance(child, ast.stmt)
    )
    return in_branch and start(statement) <= start(at)
