"""The one place where edits become text. It alone knows of parentheses, comments, quotes, line length and imports."""

import libcst as cst

from a2a_migrate.analysis.module import Module, parse
from a2a_migrate.codemods.bundle import RewriteError
from a2a_migrate.codemods.edits import Edit, Import
from a2a_migrate.codemods.rewriter.imports import Importer
from a2a_migrate.codemods.rewriter.templates import HOLE
from a2a_migrate.codemods.rewriter.transform import Rewriter

__all__ = ["RewriteError", "rewrite"]


def _check(content: bytes, original: bytes) -> None:
    """Some faults, such as a repeated keyword, show only on compiling. So does the top-level `await` of a notebook."""
    try:
        parse(content, compiled=True)
    except SyntaxError:
        parse(content)
        try:
            parse(original, compiled=True)
        except SyntaxError:
            return
        raise


def rewrite(module: Module, edits: list[Edit], compat: str) -> tuple[bytes, set[str]]:
    """The new content of the file, and the names that it imports from the module `compat`."""
    importer = Importer(module, edits, compat)
    in_code = [edit for edit in edits if not isinstance(edit, Import)]
    try:
        tree = cst.parse_module(module.data)
    except cst.ParserSyntaxError as error:
        raise RewriteError(f"line {error.raw_line}: LibCST cannot parse this, so the file was left as it is") from error
    try:
        content = Rewriter(module, tree, [*in_code, *importer.edits()], importer.spell).run().bytes
        _check(content, module.data)
    except (SyntaxError, UnicodeError, cst.ParserSyntaxError, cst.CSTValidationError) as error:
        raise RewriteError(f"the rewritten file would not be valid, so it was left as it is: {error}") from error
    except RecursionError:
        raise RewriteError("an expression is nested too deeply for LibCST, so the file was left as it is") from None
    if HOLE.encode() in content and HOLE not in module.text:
        raise RewriteError("a rewrite came out incomplete, so the file was left as it is")
    return content, importer.helpers
