"""The calls of HTTP libraries: httpx, requests, aiohttp, urllib and the test clients built on them."""

import ast
import re

from a2a_migrate.analysis.calls import own_callees
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.syntax import argument, is_constant, last_name, parent, receiving_call, unpacks
from a2a_migrate.analysis.types import NONE
from a2a_migrate.codemods.edits import Append, Code, Edit, code, literal, put
from a2a_migrate.codemods.rules.wire.origins import items_of
from a2a_migrate.codemods.rules.wire.vocabulary import VERSION_HEADER

_SENDERS = {"get", "post", "delete", "request", "stream", "build_request", "Request", "urlopen"}
_SENDERS |= {"connect_sse", "aconnect_sse"}
_URLLIB = ("Request", "urlopen")
_VERSION = code('$name: "1.0"', name=literal(VERSION_HEADER))


def sending_call(value: ast.expr) -> ast.Call | None:
    """The HTTP call to which the value is an argument."""
    call = receiving_call(value)
    return call if call and last_name(call) in _SENDERS and not any(own_callees(call, type_of)) else None


def body_of(call: ast.Call) -> ast.expr | None:
    named = (argument(call, None, name) for name in ("json", "content", "body"))
    return next(filter(None, named), argument(call, 1 if last_name(call) in ("post", *_URLLIB) else None, "data"))


def headers_of(call: ast.Call) -> ast.expr | None:
    return argument(call, 2 if last_name(call) == "Request" else None, "headers")


def version_edits(call: ast.Call) -> list[Edit] | None:
    """What makes the call say that it speaks 1.0; None if it has no place for that."""
    headers = headers_of(call)
    options = [named.value for named in call.keywords if not named.arg]
    if headers is None and len(options) == 1 and last_name(call) not in _URLLIB:
        return [put(options[0], "with_version_header($options)", options=options[0])]
    if headers is None:
        is_closed = last_name(call) == "urlopen" or unpacks(call)
        return None if is_closed else [Append(call, code("headers=$all", all=_versioned()))]
    if is_constant(headers, None):
        return [put(headers, _versioned())]
    if isinstance(headers, ast.Dict):
        stated = [value for key, value in items_of(headers).items() if key.lower() == VERSION_HEADER.lower()]
        return [put(stated[0], '"1.0"')] if stated else [Append(headers, _VERSION)]
    return [put(headers, _versioned(headers))]


def _versioned(others: ast.expr | None = None) -> Code:
    unpacked = "" if others is None else "**($others or {}), " if type_of(others) >= NONE else "**$others, "
    return code("{" + unpacked + _VERSION.template + "}", **_VERSION.holes, **({"others": others} if others else {}))


def respelled(text: ast.expr, old: str, new: str) -> list[Edit] | None:
    """Edits that change a piece of a string, an f-string or a sum of them; None if it has more than plain holes."""
    match text:
        case ast.Constant(value=str(value)):
            return [put(text, literal(value.replace(old, new)))] if old in value else []
        case ast.BinOp():
            sides = respelled(text.left, old, new), respelled(text.right, old, new)
            return None if sides[0] is None or sides[1] is None else sides[0] + sides[1]
        case ast.JoinedStr():
            return _respelled_format(text, old, new)
    return []


def _respelled_format(text: ast.JoinedStr, old: str, new: str) -> list[Edit] | None:
    template, holes = "", dict[str, ast.expr]()
    for piece in text.values:
        match piece:
            case ast.Constant(value=str(value)) if re.fullmatch(r"[\w./:?&=%~-]*", value):
                template += value
            case ast.FormattedValue(conversion=-1, format_spec=None):
                holes[name := f"hole{len(holes)}"] = piece.value
                template += f"{{${name}}}"
            case _:
                return None
    # A hole keeps its own quotes, which before Python 3.12 must differ from those around it.
    quote = _closing_quote(text)
    return [put(text, f"f{quote}{template.replace(old, new)}{quote}", **holes)] if old in template else []


def _closing_quote(text: ast.JoinedStr) -> str:
    line = module_of(text).lines[(text.end_lineno or 1) - 1].encode()
    return chr(line[(text.end_col_offset or 1) - 1])


def whole_string(piece: ast.expr) -> ast.expr:
    """The f-string or sum of which a string literal is a piece."""
    while isinstance(above := parent(piece), ast.JoinedStr | ast.BinOp) and isinstance(
        getattr(above, "op", ast.Add()), ast.Add
    ):
        piece = above
    return piece
