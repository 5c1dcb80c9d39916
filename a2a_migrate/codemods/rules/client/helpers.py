"""Recognises what an earlier run wrote."""

import ast

from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.relevance import imported_module
from a2a_migrate.codemods.symbols import COMPAT_MODULE


def is_helper_use(node: ast.expr) -> bool:
    """Whether this is a name from `_a2a_compat.py`."""
    binders = module_of(node).bindings(node.id, node) if isinstance(node, ast.Name) else ()
    return any(isinstance(binder, ast.alias) and imported_module(binder).endswith(COMPAT_MODULE) for binder in binders)
