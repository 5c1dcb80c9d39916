"""Turns an annotation, the user's or one in `rules/api`, into a type."""

import ast

from a2a_migrate.analysis.module import link, module_of
from a2a_migrate.analysis.syntax import function_of, last_name, parent
from a2a_migrate.analysis.types import (
    ANY,
    FOREIGN,
    NONE,
    NUMBER,
    STR,
    Atom,
    Class,
    External,
    Fixed,
    Infer,
    Instance,
    Many,
    Map,
    Sdk,
    Symbol,
    Type,
    Unread,
    only,
    union,
)

_MANY = {"list", "set", "frozenset", "sequence", "mutablesequence", "collection", "deque", "queue", "contextvar"}
_MANY |= {f"{prefix}{name}" for prefix in ("", "async") for name in ("iterable", "iterator", "generator")}
_MAPS = {"dict", "mapping", "mutablemapping", "defaultdict", "ordereddict"}
_WRAPPERS = {"annotated", "final", "classvar", "awaitable", "future", "required", "notrequired", "asynccontextmanager"}
_PLAIN = {"any": ANY, "object": ANY, "self": ANY, "str": STR, "int": NUMBER, "float": NUMBER, "bool": NUMBER}


def annotated_type(node: ast.expr, infer: Infer) -> Type:
    match node:
        case ast.Constant(value=None):
            return NONE
        case ast.Constant(value=str()):
            quoted = unquote(node)
            return annotated_type(quoted, infer) if quoted else ANY
        case ast.BinOp(op=ast.BitOr()):
            return annotated_type(node.left, infer) | annotated_type(node.right, infer)
        case ast.Subscript():
            return _generic(node, infer)
        case ast.Name() | ast.Attribute():
            return union(instance_of(atom) for atom in infer(node))
    return ANY


def unquote(node: ast.Constant) -> ast.expr | None:
    """The expression in a quoted annotation, placed in the tree where the string stands."""
    if "unquoted" not in node.__dict__:
        try:
            expression = ast.parse(str(node.value).strip(), mode="eval").body
        except (SyntaxError, ValueError):
            return None
        expression.__dict__["function"] = function_of(node)
        link(expression, module_of(node))
        for inner in ast.walk(expression):
            ast.copy_location(inner, node)
        expression.__dict__["parent"] = parent(node)
        node.__dict__["unquoted"] = expression
    result: ast.expr = node.__dict__["unquoted"]
    return result


def instance_of(atom: Atom) -> Type:
    match atom:
        case Symbol(name):
            return only(Sdk(name))
        case Class(node):
            return only(Instance(node))
        case External(dotted):
            name = dotted.rpartition(".")[2].lower()
            if name in _MANY or name == "tuple":
                return only(Many(ANY))
            return only(Map(ANY, ANY)) if name in _MAPS else _PLAIN.get(name, FOREIGN)
        case Sdk() | Many() | Map() | Fixed() | Instance() | Unread():
            return only(atom)  # A type alias, whose value is read as an annotation.
    return ANY


def _generic(node: ast.Subscript, infer: Infer) -> Type:
    name = (last_name(node.value) or "").lower()
    written = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    if name == "literal" or not written:
        return STR
    if name == "callable":
        taken = written[0].elts if isinstance(written[0], ast.List) else []
        return only(Fixed(tuple(annotated_type(item, infer) for item in taken)))
    arguments = [annotated_type(item, infer) for item in written]
    if name in ("optional", "union"):
        return union(arguments) | (NONE if name == "optional" else frozenset())
    if name == "tuple" and not (isinstance(written[-1], ast.Constant) and written[-1].value is ...):
        return only(Fixed(tuple(arguments)))
    if name in _MANY or name == "tuple":
        return only(Many(arguments[0]))
    if name in _MAPS:
        return only(Map(arguments[0], arguments[-1]))
    if name == "type":
        return frozenset(Symbol(atom.name) for atom in arguments[0] if isinstance(atom, Sdk)) or ANY
    if name == "coroutine":
        return arguments[-1]
    return arguments[0] if name in _WRAPPERS else annotated_type(node.value, infer)
