"""The types that come out of lists, tuples and dictionaries."""

import ast

from a2a_migrate.analysis.syntax import string
from a2a_migrate.analysis.types import (
    ANY,
    JSON,
    NONE,
    NOTHING,
    NUMBER,
    STR,
    Atom,
    Fixed,
    Infer,
    Many,
    Map,
    Sdk,
    Symbol,
    Type,
    Written,
    only,
    union,
)


def _untracked(atom: Atom) -> Type:
    return NOTHING if atom in NONE else JSON if atom in JSON else ANY


def as_map(atom: Atom, infer: Infer) -> Map | None:
    if isinstance(atom, Written) and isinstance(atom.node, ast.Dict):
        keys = union(infer(key) if key else ANY for key in atom.node.keys)
        pairs = zip(atom.node.keys, atom.node.values, strict=True)
        return Map(keys, union(infer(value) if key else ANY for key, value in pairs))
    return atom if isinstance(atom, Map) else None


def element_type(container: Type, infer: Infer) -> Type:
    """What iterating gives."""

    def of(atom: Atom) -> Type:
        match atom:
            case Many(item):
                return item
            case Fixed(items):
                return union(items)
            case Symbol(name):
                return only(Sdk(name))
        mapping = as_map(atom, infer)
        return mapping.key if mapping else _untracked(atom)

    return union(map(of, container))


def item_type(container: Type, index: ast.expr | int, infer: Infer) -> Type:
    """What indexing gives."""
    position = index.value if isinstance(index, ast.Constant) else index

    def of(atom: Atom) -> Type:
        match atom:
            case Many(item):
                return only(Many(item)) if isinstance(index, ast.Slice) else item
            case Fixed(items):
                return items[position] if isinstance(position, int) and position < len(items) else union(items)
            case Symbol(name):
                return only(Sdk(name))
            case Written(ast.Dict(keys=keys, values=values)) if isinstance(position, str):
                found = (value for key, value in zip(keys, values, strict=True) if string(key) == position)
                return union(map(infer, found)) or ANY
        mapping = as_map(atom, infer)
        return (mapping.value or ANY) if mapping else _untracked(atom)

    return union(map(of, container))


def method_result(container: Type, call: ast.Call, name: str, infer: Infer) -> Type | None:
    """The result of a method of a built-in container; None for any other call."""
    maps = [mapping for atom in container if (mapping := as_map(atom, infer))]
    maps += [Map(STR, JSON)] if container >= JSON else []
    if name in ("get", "pop", "setdefault") and maps and call.args:
        default = infer(call.args[1]) if len(call.args) > 1 else NONE
        return item_type(container, call.args[0], infer) | default
    if name in ("keys", "values", "items") and maps:
        keys, values = union(mapping.key for mapping in maps), union(mapping.value for mapping in maps)
        return only(Many({"keys": keys, "values": values, "items": only(Fixed((keys, values)))}[name]))
    if any(isinstance(atom, Many) for atom in container):
        if name in ("pop", "popleft", "get", "get_nowait", "__anext__"):
            return element_type(container, infer)
        if name == "copy":
            return only(Many(element_type(container, infer)))
    return container if name == "copy" and maps else None


def library_result(function: str, call: ast.Call, infer: Infer) -> Type | None:
    """The result of a built-in or standard function that hands on what it is given; None for any other."""
    first = call.args[0] if call.args else None
    match function.removeprefix("builtins."):
        case "str" | "repr" | "json.dumps":
            return STR
        case "len" | "int" | "float" | "bool" | "round" | "isinstance" | "hasattr" | "any" | "all" | "time.time":
            return NUMBER
        case "json.loads" | "json.load":
            return JSON
        case _ if first is None:
            return None
        case "list" | "tuple" | "set" | "frozenset" | "sorted" | "reversed" | "iter" | "aiter" | "collections.deque":
            return only(Many(element_type(infer(first), infer)))
        case "next" | "anext":
            return element_type(infer(first), infer) | union(map(infer, call.args[1:]))
        case "min" | "max":
            return element_type(infer(first), infer) if len(call.args) == 1 else union(map(infer, call.args))
        case "filter":
            return only(Many(element_type(infer(call.args[-1]), infer)))
        case "enumerate":
            return only(Many(only(Fixed((NUMBER, element_type(infer(first), infer))))))
        case "zip":
            return only(Many(only(Fixed(tuple(element_type(infer(arg), infer) for arg in call.args)))))
        case "asyncio.gather":
            return only(Many(union(map(infer, call.args))))
        case "dict" if call.keywords:
            return only(Map(STR, ANY))
        case "dict" | "copy.copy" | "copy.deepcopy" | "dataclasses.replace" | "contextlib.aclosing":
            return infer(first)
        case "asyncio.run" | "asyncio.wait_for" | "asyncio.shield" | "asyncio.create_task":
            return infer(first)
    return None
