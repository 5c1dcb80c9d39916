"""The strings that name what a test patches, which tests often put together from constants."""

import ast
import copy

from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.syntax import string
from a2a_migrate.analysis.types import OwnModule, literals
from a2a_migrate.codemods.edits import Code, code, literal


def text_of(node: ast.expr | None) -> str | None:
    """The one string that the expression can be."""
    match node:
        case None | ast.Constant():
            return string(node)
        case ast.FormattedValue(value=value, conversion=-1, format_spec=None):
            return text_of(value)
        case ast.JoinedStr(values=pieces):
            return _joined(*pieces)
        case ast.BinOp(op=ast.Add()):
            return _joined(node.left, node.right)
        case ast.Name(id="__name__"):
            return module_of(node).path.stem
        case ast.Attribute(value=module, attr="__name__"):
            return _module_name(module)
    known = type_of(node)
    return string(literals(known)[0]) if len(known) == 1 and literals(known) else None


def _joined(*pieces: ast.expr) -> str | None:
    texts = [text_of(piece) for piece in pieces]
    return None if None in texts else "".join(filter(None, texts))


def _module_name(module: ast.expr) -> str | None:
    paths = [atom.path for atom in type_of(module) if isinstance(atom, OwnModule)]
    if len(paths) != 1:
        return None
    words, modules = [paths[0].stem], module_of(module).project.modules
    for folder in paths[0].parents:
        if folder / "__init__.py" not in modules:
            break
        words.insert(0, folder.name)
    return ".".join(words).removesuffix(".__init__")


def respelled(node: ast.expr, text: str) -> Code:
    """An expression for another text, which keeps the constants of this one if only its end differs."""
    last = node.right if isinstance(node, ast.BinOp) else node.values[-1] if isinstance(node, ast.JoinedStr) else None
    ending = string(last)
    if ending is None or not text.startswith(kept := (text_of(node) or "").removesuffix(ending)):
        return literal(text)
    if isinstance(node, ast.BinOp):
        return code("$start + $end", start=node.left, end=literal(text.removeprefix(kept)))
    changed = copy.copy(node)
    assert isinstance(changed, ast.JoinedStr)
    changed.values = [*changed.values[:-1], ast.Constant(text.removeprefix(kept))]
    return code(ast.unparse(changed).replace("$", "$$").replace("'", '"'))
