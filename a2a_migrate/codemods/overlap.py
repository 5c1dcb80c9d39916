"""Settles which fixes stand when one rewrites code that holds another."""

import ast
from collections.abc import Iterable
from dataclasses import replace

from a2a_migrate.analysis.syntax import lineage
from a2a_migrate.codemods.edits import Edit, Fix, Remove, Replace


def discards(edit: Edit) -> bool:
    """Whether the edit does away with its node, apart from what it captures."""
    return isinstance(edit, Remove) or (isinstance(edit, Replace) and not edit.wraps)


class Survivors:
    """Tells which nodes of the old code are still there once the edits are made."""

    def __init__(self, edits: Iterable[Edit] = ()) -> None:
        self.discarded: dict[ast.AST, Edit] = {}
        self._captured: set[ast.AST] = set()
        for edit in edits:
            self.add(edit)

    def add(self, edit: Edit) -> None:
        if discards(edit):
            self.discarded[edit.node] = edit
        if edit.code:
            self._captured.update(p for p in edit.code.walk() if isinstance(p, ast.AST) and p is not edit.node)

    def is_reached(self, node: ast.AST) -> bool:
        """Whether no edit further out discards the node."""
        for child, above in lineage(node):
            if child in self._captured:
                return True
            if above in self.discarded:
                return False
        return True

    def is_kept(self, node: ast.AST) -> bool:
        return node not in self.discarded and self.is_reached(node)


def standing(fixes: Iterable[Fix]) -> list[Fix]:
    """The fixes, outermost first, without those that an outer or an earlier one makes moot."""
    survivors = Survivors()
    result = []
    for fix in sorted(fixes, key=_priority):
        rivals = [edit for edit in fix.edits if discards(edit) and edit.node in survivors.discarded]
        is_moot = not survivors.is_reached(fix.node) or isinstance(survivors.discarded.get(fix.node), Remove)
        if is_moot or (fix.fallback and fix.node in survivors.discarded):
            continue
        if rivals and not all(_same(edit, survivors.discarded[edit.node]) for edit in rivals):
            continue
        edits = tuple(edit for edit in fix.edits if edit not in rivals and survivors.is_reached(edit.node))
        for edit in edits:
            survivors.add(edit)
        result.append(replace(fix, edits=edits))
    return [fix for fix in result if fix.edits or survivors.is_reached(fix.node)]


def _priority(fix: Fix) -> tuple[bool, int]:
    nodes = [edit.node for edit in fix.edits if discards(edit)] or [fix.node]
    return fix.fallback, min(sum(1 for _ in lineage(node)) for node in nodes)


def _same(one: Edit, other: Edit) -> bool:
    def pieces(edit: Edit) -> list[object]:
        return [getattr(piece, "template", piece) for piece in edit.code.walk()] if edit.code else []

    return pieces(one) == pieces(other)
