"""Builds LibCST nodes from `Code`."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from string import Template
from textwrap import dedent
from typing import cast

import libcst as cst

from a2a_migrate.codemods.bundle import is_helper
from a2a_migrate.codemods.edits import Code, Piece, Ref
from a2a_migrate.codemods.rewriter.parentheses import bare, fitted
from a2a_migrate.codemods.symbols import sdk_homes

_STRING = r"""(?:"{3}[\s\S]*?"{3}|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
_WORD_OR_STRING = re.compile(rf"{_STRING}|#.*|(?<![\w.$])(?<!def )[A-Za-z_]\w*\b(?!=[^=])")
_ARGUMENT = re.compile(r"\*|\$?\w+=(?!=)")
HOLE = "_hole_"


@cache
def _with_names_as_holes(template: str) -> tuple[Template, frozenset[str]]:
    names = set()

    def mark(match: re.Match[str]) -> str:
        word = match[0]
        if template.lstrip().startswith(("from ", "import ")) or not (word in sdk_homes() or is_helper(word)):
            return word
        names.add(word)
        return f"${{{HOLE}{word}}}"

    return Template(_WORD_OR_STRING.sub(mark, dedent(template))), frozenset(names)


def names_in(code: Code) -> Iterator[str]:
    """The names that must be imported for `code`."""
    for piece in code.walk():
        if isinstance(piece, Code):
            yield from sorted(_with_names_as_holes(piece.template)[1])
        elif isinstance(piece, Ref):
            yield piece.name


def is_argument(piece: Piece) -> bool:
    """Whether this is a keyword or unpacked argument, which is no expression."""
    if isinstance(piece, Code):
        return _ARGUMENT.match(piece.template) is not None
    return isinstance(piece, ast.keyword)


@dataclass
class Builder:
    """Fills templates for one place in a file."""

    captured: Callable[[ast.AST], cst.CSTNode]
    spell: Callable[[str], str]
    quote: str

    def expression(self, code: Code) -> cst.BaseExpression:
        return cast(cst.BaseExpression, self._inside(code, "{}", lambda line: line.body[0].value))

    def argument(self, code: Code) -> cst.Arg:
        return cst.ensure_type(self._inside(code, "_({})", lambda line: line.body[0].value.args[0]), cst.Arg)

    def item(self, code: Code) -> cst.CSTNode:
        return self._inside(code, "{{{}}}", lambda line: line.body[0].value.elements[0])

    def parameter(self, code: Code) -> cst.CSTNode:
        return self._inside(code, "def _({}): pass", lambda function: function.params.params[0])

    def pattern(self, code: Code) -> cst.CSTNode:
        return self._inside(code, "match _:\n case {}: pass", lambda statement: statement.cases[0].pattern)

    def statements(self, code: Code) -> list[cst.BaseStatement]:
        return list(self._module(code, "{}").body)

    def _inside(self, code: Code, frame: str, pick: Callable[..., cst.CSTNode]) -> cst.CSTNode:
        return pick(self._module(code, frame).body[0])

    def _module(self, code: Code, frame: str) -> cst.Module:
        template, names = _with_names_as_holes(code.template)
        pieces: dict[str, Piece] = {}

        def text(piece: Piece) -> str:
            if isinstance(piece, str | Ref):
                return piece if isinstance(piece, str) else self.spell(piece.name)
            if isinstance(piece, ast.Starred):
                return "*" + text(piece.value)
            pieces[name := f"{HOLE}{len(pieces)}"] = piece
            if not is_argument(piece):
                return name
            return ("*" if re.match(r"\*(?!\*)", getattr(piece, "template", "")) else "**") + name

        fillings = {HOLE + name: self.spell(name) for name in names}
        for name, capture in code.holes.items():
            fillings[name] = text(capture) if isinstance(capture, Piece) else ", ".join(map(text, capture))
        source = (
            re.sub(r", (?=[,)])|(?<=\(), ", "", template.substitute(fillings)) if [] in code.holes.values() else None
        )
        parsed = _parsed(frame.format(source or template.substitute(fillings)))
        return parsed.visit(_Filler(self, pieces))

    def node(self, piece: Piece) -> cst.CSTNode:
        if isinstance(piece, Code):
            return self.argument(piece) if is_argument(piece) else self.expression(piece)
        assert isinstance(piece, ast.AST)
        return self.captured(piece)


@cache
def _parsed(source: str) -> cst.Module:
    return cst.parse_module(source.strip("\n") + "\n")


class _Filler(cst.CSTTransformer):
    def __init__(self, builder: Builder, pieces: dict[str, Piece]) -> None:
        super().__init__()
        self._builder, self._pieces = builder, pieces
        self._above: list[cst.CSTNode] = []

    def on_visit(self, node: cst.CSTNode) -> bool:
        self._above.append(node)
        return not isinstance(node, cst.Name | cst.BaseParenthesizableWhitespace | cst.TrailingWhitespace | cst.Comma)

    def on_visit_attribute(self, node: cst.CSTNode, attribute: str) -> None:
        pass

    def on_leave_attribute(self, original_node: cst.CSTNode, attribute: str) -> None:
        pass

    def on_leave(self, original_node: cst.CSTNodeT, updated_node: cst.CSTNodeT) -> cst.CSTNodeT:
        self._above.pop()
        return self._filled(original_node, updated_node)  # type: ignore[return-value]

    def _filled(self, original: cst.CSTNode, updated: cst.CSTNode) -> cst.CSTNode:
        match original:
            case cst.Name(value=name) if name in self._pieces and not is_argument(self._pieces[name]):
                value = self._builder.node(self._pieces[name])
                if not isinstance(value, cst.BaseExpression):
                    return value
                above = self._above[-1]
                is_whole = isinstance(above, cst.Expr)
                value = bare(value)
                value = value.with_changes(lpar=original.lpar, rpar=original.rpar) if original.lpar else value
                return value if is_whole else fitted(value, above, original)
            case cst.Arg(value=cst.Name(value=name)) if name in self._pieces and is_argument(self._pieces[name]):
                argument = self._builder.node(self._pieces[name])
                return argument.with_changes(comma=original.comma, whitespace_after_arg=original.whitespace_after_arg)
            case cst.StarredElement(value=cst.Name(value=name)) if is_argument(self._pieces.get(name, "")):
                unpacked = cst.ensure_type(self._builder.node(self._pieces[name]), cst.Arg).value
                return original.with_changes(value=fitted(bare(unpacked), original, original.value))
            case cst.SimpleString(value=text, quote="'" | '"' as quote) if self._builder.quote not in text:
                prefix, _, rest = text.partition(quote)
                return original.with_changes(value=f"{prefix}{self._builder.quote}{rest[:-1]}{self._builder.quote}")
        return updated
