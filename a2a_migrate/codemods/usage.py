"""Who uses a name that a file imports."""

import ast
import re

from a2a_migrate.analysis.module import bound_name, module_of
from a2a_migrate.analysis.relevance import imported_module, module_path
from a2a_migrate.analysis.syntax import in_annotation, last_name, parent, statement_of, string
from a2a_migrate.analysis.variables import resolve
from a2a_migrate.codemods.symbols import COMPAT_MODULE


def uses_of(alias: ast.alias) -> list[ast.expr]:
    """The reads of the name, and the quoted annotations that mention it."""
    if "uses" not in alias.__dict__:
        module, name = module_of(alias), bound_name(alias)
        quoted = [
            node
            for text, nodes in module.strings.items()
            if name in text and re.search(rf"\b{re.escape(name)}\b", text)
            for node in nodes
            if in_annotation(node) or last_name(parent(node)) == "cast"
        ]
        alias.__dict__["uses"] = [*module.reads(name, alias), *quoted]
    result: list[ast.expr] = alias.__dict__["uses"]
    return result


def is_exported(alias: ast.alias, *, by_others: bool = False) -> bool:
    """Whether `__all__` lists the name; with `by_others`, also whether another file imports or patches it."""
    module, name = module_of(alias), bound_name(alias)
    listings = (ast.walk(statement_of(node)) for node in module.names.get("__all__", ()))
    if any(string(node) == name for listing in listings for node in listing):
        return True
    patched = f"{module_path(module.path).name}.{name}"
    return by_others and any(
        patched in other.text
        or any(
            isinstance(binder, ast.alias) and resolve(other, imported_module(binder)) == module.path
            for binder in (*other.binders.get(name, ()), *other.binders.get("*", ()))
        )
        for other in module.project.modules.values()
        if other is not module
    )


def helper_called(node: ast.AST) -> str | None:
    """The function or class of `_a2a_compat.py` that this node calls."""
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Name):
        return None
    aliases = (binder for binder in module_of(node).bindings(node.func.id, node) if isinstance(binder, ast.alias))
    return next((alias.name for alias in aliases if imported_module(alias).endswith(COMPAT_MODULE)), None)
