"""Recognises what an earlier run wrote."""

import ast

from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.relevance import imported_module
from a2a_migrate.codemods.symbols import COMPAT_MODULE


def helper_called(node: ast.AST) -> str | None:
    """The function or class of `_a2a_compat.py` that this node calls."""
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Name):
        return None
    aliases = (binder for binder in module_of(node).bindings(node.func.id, node) if isinstance(binder, ast.alias))
    return next((alias.name for alias in aliases if imported_module(alias).endswith(COMPAT_MODULE)), None)
