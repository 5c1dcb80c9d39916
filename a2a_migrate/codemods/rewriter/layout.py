"""Wraps the lines that a rewrite made too long, at their brackets, and re-indents code that has moved."""

from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from typing import Any

import libcst as cst
from libcst.metadata import CodeRange, MetadataWrapper, PositionProvider

from a2a_migrate.codemods.rewriter.lists import items_field, opening_of

_COMMON_LIMITS = (88, 100, 120)
_BRACKETED = (cst.Call, cst.List, cst.Set, cst.Dict, cst.Tuple, cst.ImportFrom)
_COMPREHENSIONS = (cst.ListComp, cst.SetComp, cst.DictComp, cst.GeneratorExp)
_OPERATIONS = (cst.BooleanOperation, cst.IfExp, cst.Comparison)
_MOST_SPLITS = 24
_GENERATED = 2000  # Nobody typed so long a line, and wrapping it is slow.
_SHORTEST_SPLIT = 8
_PASS = cst.IndentedBlock([cst.SimpleStatementLine([cst.Pass()])])


def line_limit(lines: list[str]) -> int:
    """The usual limit that nearly all of a file's code keeps to."""
    widths = sorted(len(line) for line in lines if not line.lstrip().startswith("#"))
    width = widths[-1 - len(widths) // 100] if widths else 0
    return next((limit for limit in _COMMON_LIMITS if width <= limit), _COMMON_LIMITS[-1])


def _newline(indent: str) -> cst.ParenthesizedWhitespace:
    return cst.ParenthesizedWhitespace(indent=True, last_line=cst.SimpleWhitespace(indent))


class Shift(cst.CSTTransformer):
    """Moves continuation lines sideways."""

    def __init__(self, columns: int) -> None:
        super().__init__()
        self._columns = columns

    def _moved(self, whitespace: cst.SimpleWhitespace) -> cst.SimpleWhitespace:
        text = whitespace.value
        return cst.SimpleWhitespace(text[-self._columns :] if self._columns < 0 else text + " " * self._columns)

    def leave_ParenthesizedWhitespace(
        self, original_node: cst.ParenthesizedWhitespace, updated_node: cst.ParenthesizedWhitespace
    ) -> cst.ParenthesizedWhitespace:
        return updated_node.with_changes(last_line=self._moved(updated_node.last_line))

    def leave_EmptyLine(self, original_node: cst.EmptyLine, updated_node: cst.EmptyLine) -> cst.EmptyLine:
        has_comment = updated_node.comment is not None
        return (
            updated_node.with_changes(whitespace=self._moved(updated_node.whitespace)) if has_comment else updated_node
        )


class Wrapper:
    def __init__(self, tree: cst.Module, old_lines: list[str]) -> None:
        self._indent = tree.default_indent
        self._frame = cst.Module([], default_indent=tree.default_indent)
        self._limit = line_limit(old_lines)
        # A line that was too long before may stay so, if it has not grown much.
        self._old_lines: Collection[str] = {line.strip() for line in old_lines if len(line) > self._limit}

    def wrapped(self, statement: cst.CSTNode, depth: int) -> cst.CSTNode:
        """A simple statement, or the first clause of a compound one, within the limit where brackets allow."""
        if not isinstance(statement, cst.SimpleStatementLine | cst.If | cst.While | cst.For | cst.With):
            return statement
        detached: dict[str, Any] = {"leading_lines": ()}
        if not isinstance(statement, cst.SimpleStatementLine):
            detached |= {"body": _PASS} | ({"orelse": None} if hasattr(statement, "orelse") else {})
        else:
            detached["trailing_whitespace"] = cst.TrailingWhitespace()
        head = self._split_all(
            statement.with_changes(**detached), self._limit - depth * len(self._indent.expandtabs(4))
        )
        return head.with_changes(**{name: getattr(statement, name) for name in detached})

    def _split_all(self, statement: cst.CSTNode, room: int) -> cst.CSTNode:
        hopeless = set(self._old_lines)
        for _ in range(_MOST_SPLITS):
            lines = self._frame.code_for_node(statement).split("\n")
            long = (n for n, line in enumerate(lines) if room < len(line) < _GENERATED and line.strip() not in hopeless)
            if (index := next(long, None)) is None:
                break
            wrapper = MetadataWrapper(self._frame.with_changes(body=[statement]))
            statement, spans = wrapper.module.body[0], wrapper.resolve(PositionProvider)
            line = lines[index]
            indent = line[: len(line) - len(line.lstrip())]
            if found := _crowded_list(statement, spans, index + 1):
                statement = statement.deep_replace(*found)
            elif node := _hugging_call(statement, spans, index + 1, room):
                shifted = node.visit(Shift(len(self._indent)))
                statement = statement.deep_replace(node, self._split(shifted, indent, room=0, width=0))
            elif node := _best_split(statement, spans, index + 1, room):
                width = spans[node].end.column - spans[node].start.column
                statement = statement.deep_replace(node, self._split(node, indent, room, width))
            else:
                hopeless.add(line.strip())
        return statement

    def _split(self, node: Any, indent: str, room: int, width: int) -> cst.CSTNode:
        inner, outer = _newline(indent + self._indent), _newline(indent)
        fits = width + len(indent + self._indent) <= room
        if isinstance(node, _OPERATIONS):
            node = node if fits else _broken_operation(node, inner)
            return _with_brackets(node, inner, outer)
        if isinstance(node, _COMPREHENSIONS):
            return _with_brackets(
                node if fits else node.with_changes(for_in=_broken_loop(node.for_in, inner)), inner, outer
            )
        items = getattr(node, items_field(node))
        together = sum(len(self._frame.code_for_node(item)) for item in items) + len(indent + self._indent)
        if isinstance(node, cst.Call):
            is_bare_generator = isinstance(items[0].value, cst.GeneratorExp) and not items[0].value.lpar
            if together <= room or len(items) == 1:
                last = items[-1].with_changes(comma=cst.MaybeSentinel.DEFAULT, whitespace_after_arg=outer)
                if is_bare_generator and together > room:
                    last = last.with_deep_changes(last.value, for_in=_broken_loop(last.value.for_in, inner))
                return node.with_changes(whitespace_before_args=inner, args=[*items[:-1], last])
            commas = [inner] * (len(items) - 1) + [outer]
            args = [
                item.with_changes(comma=cst.Comma(whitespace_after=after))
                for item, after in zip(items, commas, strict=True)
            ]
            return node.with_changes(whitespace_before_args=inner, args=args)
        split = [item.with_changes(comma=cst.Comma(whitespace_after=inner)) for item in items[:-1]]
        node = node.with_changes(
            **{items_field(node): [*split, items[-1].with_changes(comma=cst.Comma())]}, **_parentheses_for(node)
        )
        return _with_brackets(node, inner, outer)


def _parentheses_for(node: cst.CSTNode) -> dict[str, Any]:
    return {"lpar": cst.LeftParen(), "rpar": cst.RightParen()} if isinstance(node, cst.ImportFrom) else {}


def _with_brackets(node: Any, inner: cst.ParenthesizedWhitespace, outer: cst.ParenthesizedWhitespace) -> cst.CSTNode:
    changes: dict[str, Any]
    if hasattr(node, "lbracket"):
        changes = {"lbracket": cst.LeftSquareBracket(inner), "rbracket": cst.RightSquareBracket(outer)}
    elif hasattr(node, "lbrace"):
        changes = {"lbrace": cst.LeftCurlyBrace(inner), "rbrace": cst.RightCurlyBrace(outer)}
    elif isinstance(node, cst.ImportFrom):
        changes = {"lpar": cst.LeftParen(inner), "rpar": cst.RightParen(outer)}
    else:
        changes = {"lpar": [cst.LeftParen(inner)], "rpar": [cst.RightParen(outer)]}
    result: cst.CSTNode = node.with_changes(**changes)
    return result


def _broken_operation(node: Any, newline: cst.ParenthesizedWhitespace) -> Any:
    if isinstance(node, cst.Comparison):
        targets = [target.with_deep_changes(target.operator, whitespace_before=newline) for target in node.comparisons]
        return node.with_changes(comparisons=targets)
    if isinstance(node, cst.IfExp):
        return node.with_changes(whitespace_before_if=newline, whitespace_before_else=newline)
    left: cst.CSTNode = node.left
    if isinstance(left, cst.BooleanOperation) and not left.lpar and type(left.operator) is type(node.operator):
        left = _broken_operation(left, newline)
    return node.with_changes(left=left, operator=node.operator.with_changes(whitespace_before=newline))


def _broken_loop(loop: cst.CompFor, newline: cst.ParenthesizedWhitespace) -> cst.CompFor:
    return loop.with_changes(
        whitespace_before=newline,
        ifs=[test.with_changes(whitespace_before=newline) for test in loop.ifs],
        inner_for_in=loop.inner_for_in and _broken_loop(loop.inner_for_in, newline),
    )


def _splittable(node: cst.CSTNode, above: cst.CSTNode | None = None) -> Iterator[cst.CSTNode]:
    if isinstance(node, cst.FormattedString | cst.BaseParenthesizableWhitespace):
        return
    is_bare = isinstance(node, cst.Tuple | cst.GeneratorExp) and not node.lpar and not isinstance(above, cst.Return)
    if isinstance(node, _BRACKETED) and not is_bare:
        items = getattr(node, items_field(node))
        yield from [node] if not isinstance(items, cst.ImportStar) and items else []
    elif (isinstance(node, _COMPREHENSIONS) and not is_bare) or (
        isinstance(node, _OPERATIONS) and type(above) is not type(node)
    ):
        yield node
    for child in node.children:
        yield from _splittable(child, node)


def _crowded_list(statement: cst.CSTNode, spans: Mapping[cst.CSTNode, CodeRange], line: int) -> tuple[Any, Any] | None:
    """A list that already takes several lines and has several items on this one, and the same with one on each."""
    for node in _splittable(statement):
        items = getattr(node, items_field(node)) if isinstance(node, _BRACKETED) else []
        gaps = [opening_of(node), *(item.comma.whitespace_after for item in items[:-1])]
        newline = next((gap for gap in gaps if isinstance(gap, cst.ParenthesizedWhitespace)), None)
        shared = [
            one for one, following in pairwise(items) if spans[one].start.line == line == spans[following].start.line
        ]
        if newline and shared:
            comma = cst.Comma(
                whitespace_after=newline.with_changes(first_line=cst.TrailingWhitespace(), empty_lines=())
            )
            spread = [item.with_changes(comma=comma) if item in shared else item for item in items]
            return node, node.with_changes(**{items_field(node): spread})
    return None


def _hugging_call(
    statement: cst.CSTNode, spans: Mapping[cst.CSTNode, CodeRange], line: int, room: int
) -> cst.CSTNode | None:
    """A call with several arguments on this line, and a later one that takes several lines."""
    calls = (node for node in _splittable(statement) if isinstance(node, cst.Call) and len(node.args) > 1)
    opening = (call for call in calls if spans[call.func].end.line == line and spans[call.func].end.column < room)
    return next((call for call in opening if spans[call.args[1]].start.line == line < spans[call].end.line), None)


def _best_split(
    statement: cst.CSTNode, spans: Mapping[cst.CSTNode, CodeRange], line: int, room: int
) -> cst.CSTNode | None:
    """The widest bracketed list or operation on the line that opens within the limit."""

    def opening(node: cst.CSTNode) -> int:
        return spans[node.func].end.column if isinstance(node, cst.Call) else spans[node].start.column

    def is_on_line(node: cst.CSTNode) -> bool:
        first = spans[node.func].end if isinstance(node, cst.Call) else spans[node].start
        was_split = any(isinstance(paren.whitespace_after, cst.ParenthesizedWhitespace) for paren in _own_parens(node))
        return first.line == line == spans[node].end.line and not was_split

    def helps(node: cst.CSTNode) -> bool:
        return opening(node) < room and spans[node].end.column - opening(node) > _SHORTEST_SPLIT

    options = [node for node in _splittable(statement) if is_on_line(node) and helps(node)]
    return max(options, key=lambda node: spans[node].end.column - opening(node), default=None)


def _own_parens(node: cst.CSTNode) -> list[cst.LeftParen]:
    return list(node.lpar) if isinstance(node, _OPERATIONS + _COMPREHENSIONS) else []
