"""Adds and removes the items of comma-separated lists in the list's own layout."""

from collections.abc import Collection, Sequence
from typing import Any

import libcst as cst

_SPACE = cst.Comma(whitespace_after=cst.SimpleWhitespace(" "))
_NO_SPACE = cst.SimpleWhitespace("")


def items_field(container: cst.CSTNode) -> str:
    match container:
        case cst.Call():
            return "args"
        case cst.ImportFrom() | cst.Import():
            return "names"
        case cst.Parameters():
            return "kwonly_params" if container.kwonly_params else "params"
    return "elements"


def opening_of(container: Any) -> cst.CSTNode | None:
    """The whitespace after the opening bracket."""
    if isinstance(container, cst.Call):
        return container.whitespace_before_args
    brackets = (getattr(container, name, None) for name in ("lbracket", "lbrace", "lpar"))
    bracket = next(filter(None, brackets), None)
    return getattr(bracket[-1] if isinstance(bracket, Sequence) else bracket, "whitespace_after", None)


def _breaks(comma: object) -> bool:
    return isinstance(comma, cst.Comma) and isinstance(comma.whitespace_after, cst.ParenthesizedWhitespace)


def _separator(container: cst.CSTNode, items: Sequence[Any]) -> cst.Comma:
    between = [item.comma for item in items[:-1]]
    model = between[0].whitespace_after if between and _breaks(between[0]) else opening_of(container)
    has_last_comma = bool(items) and isinstance(items[-1].comma, cst.Comma)
    if isinstance(model, cst.ParenthesizedWhitespace) and all(map(_breaks, between)) and (between or has_last_comma):
        return cst.Comma(whitespace_after=model.with_changes(first_line=cst.TrailingWhitespace(), empty_lines=()))
    return _SPACE


def _tail_field(item: cst.CSTNode) -> str | None:
    return next((name for name in ("whitespace_after_arg", "whitespace_after_param") if hasattr(item, name)), None)


def relisted(container: cst.CSTNode, items: Sequence[Any], field: str | None = None) -> cst.CSTNode:
    """`container` with these items, some its own and some new."""
    field = field or items_field(container)
    old = list(getattr(container, field))
    if not items:
        emptied = {"whitespace_before_args": _NO_SPACE} if isinstance(container, cst.Call) else {}
        return container.with_changes(**{field: []}, **emptied)
    separator = _separator(container, old)
    result = [item.with_changes(comma=_comma_after(item, old, items, separator)) for item in items[:-1]]
    last = items[-1]
    if tail := _tail_field(last):
        result = [item.with_changes(**{tail: _NO_SPACE}) for item in result]
        last = last.with_changes(**{tail: getattr(old[-1], tail)}) if old else last
    if old and items[-1] is not old[-1]:
        return container.with_changes(**{field: [*result, _ending_like(old[-1], last)]})
    return container.with_changes(**{field: [*result, last]})


def _ending_like(model: Any, item: Any) -> Any:
    """`item` as the last of its list, in the way that `model` was, but with its own comment."""
    own = item.comma.whitespace_after.first_line if _breaks(item.comma) else cst.TrailingWhitespace()
    tail = _tail_field(item) or ""
    closing = model.comma.whitespace_after if _breaks(model.comma) else getattr(item, tail, None)
    if not isinstance(closing, cst.ParenthesizedWhitespace) or not (own.comment or _breaks(model.comma)):
        return item.with_changes(comma=model.comma)
    comma = cst.Comma(whitespace_after=closing.with_changes(first_line=own))
    return item.with_changes(comma=comma, **({tail: _NO_SPACE} if tail else {}))


def _comma_after(item: Any, old: list[Any], kept: Collection[Any], separator: cst.Comma) -> cst.Comma:
    if item not in old:
        return separator
    following = old[old.index(item) + 1 :]
    if not following:
        if _breaks(item.comma) and _breaks(separator):
            own = item.comma.whitespace_after.first_line
            return separator.with_changes(whitespace_after=separator.whitespace_after.with_changes(first_line=own))
        return separator
    comma: cst.Comma = item.comma
    for dropped in following[:-1]:
        if dropped in kept or _breaks(comma):
            break
        comma = dropped.comma  # If a dropped item ended the line, the line still ends there.
    return comma
