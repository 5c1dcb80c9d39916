"""The types that come out of lists, tuples and dictionaries."""

import ast

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.annotations import annotated_type
from a2a_migrate.analysis.classes import hierarchy, is_typed_dict, member_binders, tuple_fields
from a2a_migrate.analysis.module import guarded_value
from a2a_migrate.analysis.syntax import Def, argument, last_name, string
from a2a_migrate.analysis.types import (
    ANY,
    GUESSED,
    JSON,
    NONE,
    NOTHING,
    NUMBER,
    STR,
    Atom,
    External,
    Fixed,
    Function,
    Infer,
    Instance,
    Many,
    Map,
    Method,
    Partial,
    Sdk,
    Symbol,
    Type,
    Unread,
    Written,
    holds_sdk,
    only,
    union,
)

# These call their argument with the arguments that follow it.
RUNS_CALLBACK = ("to_thread", "run_in_executor", "submit", "partial", "call_soon", "add_task", "start_soon")
ADDERS = ("append", "appendleft", "insert", "add", "put", "put_nowait", "set", "extend", "update")


def _untracked(atom: Atom) -> Type:
    return NOTHING if atom in NONE else only(atom) if atom in JSON | GUESSED or isinstance(atom, Unread) else ANY


def _special_method(owner: Instance, infer: Infer, *names: str) -> Type:
    """The result of a method by which one of the project's classes acts as a container."""
    methods = (node for cls in hierarchy(owner.node, infer) for name in names for node in member_binders(cls, name))
    return next((infer(method) for method in methods if isinstance(method, Def)), NOTHING)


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
            case Instance():
                return element_type(_special_method(atom, infer, "__iter__", "__aiter__") - {atom}, infer) or ANY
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
            case Instance(owner) if isinstance(position, str) and is_typed_dict(owner, infer):
                keys = (key for cls in hierarchy(owner, infer) for key in member_binders(cls, position))
                return union(map(infer, keys)) | ANY  # Nothing checks what such a dictionary holds.
            case Instance(owner) if isinstance(position, int) and (fields := tuple_fields(owner)[position:]):
                return sdk.expand_aliases(annotated_type(fields[0].annotation, infer))
            case Instance():
                return _special_method(atom, infer, "__getitem__") or ANY
            case Written(ast.Dict(keys=keys, values=values)) if isinstance(position, str):
                found = (value for key, value in zip(keys, values, strict=True) if string(key) == position)
                return union(map(infer, found)) or ANY
        mapping = as_map(atom, infer)
        return (mapping.value or ANY) if mapping else _untracked(atom)

    return union(map(of, container))


def method_result(container: Type, call: ast.Call, name: str, infer: Infer) -> Type | None:
    """The result of a method of a built-in container; None for any other call."""
    if name in ("to_thread", "run_in_executor") and (
        result := union(callback_result(arg, infer) for arg in call.args[:2]) - ANY
    ):
        return result
    if name == "map" and len(call.args) > 1 and holds_sdk(result := callback_result(call.args[0], infer)):
        return only(Many(result))
    if name == "result" and isinstance(call.func, ast.Attribute) and not call.args:
        started = guarded_value(call.func.value)
        if isinstance(started, ast.Call) and started.args and last_name(started) in ("submit", "create_task"):
            return callback_result(started.args[0], infer) if last_name(started) == "submit" else container
    maps = [mapping for atom in container if (mapping := as_map(atom, infer))]
    maps += [Map(STR, JSON)] if container >= JSON else []
    records = (atom for atom in container if isinstance(atom, Instance) and is_typed_dict(atom.node, infer))
    if name in ("get", "pop", "setdefault") and call.args and (maps or any(records)):
        default = infer(call.args[1]) if len(call.args) > 1 else NONE
        return item_type(container, call.args[0], infer) | default
    if name in ("keys", "values", "items", "most_common", "popitem") and maps:
        keys, values = union(mapping.key for mapping in maps), union(mapping.value for mapping in maps)
        pair = only(Fixed((keys, values)))
        return pair if name == "popitem" else only(Many({"keys": keys, "values": values}.get(name, pair)))
    if any(isinstance(atom, Many) for atom in container):
        if name in ("pop", "popleft", "get", "get_nowait", "__anext__"):
            return element_type(container, infer)
        if name == "copy":
            return only(Many(element_type(container, infer)))
    return container if name == "copy" and maps else None


def callback_result(callback: ast.expr, infer: Infer) -> Type:
    """What a function that is passed as a value returns."""
    found = infer(callback)
    own = (atom.node for atom in found if isinstance(atom, Function))
    results = [infer(node.body if isinstance(node, ast.Lambda) else node) for node in own]
    results += [atom.gives for atom in found if isinstance(atom, Partial)]
    return union([*results, *(sdk.result_type(atom) for atom in found if isinstance(atom, Symbol | Method))]) or ANY


def _copies(call: ast.Call) -> bool:
    return bool(call.args) and last_name(call) != "defaultdict"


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
        case "pydantic.Field" | "pydantic.PrivateAttr" | "fastapi.Depends" | "fastapi.Body":
            return ANY  # These stand for a value of the annotated type.
        case "collections.namedtuple" | "typing.NamedTuple" | "enum.Enum":
            return only(External("Record"))
        case "collections.defaultdict" | "collections.OrderedDict" | "dict" if not call.keywords and not _copies(call):
            return only(Map(NOTHING, NOTHING))
        case "list" | "set" | "collections.deque" if first is None:
            return only(Many(NOTHING))
        case name if name.startswith(("asyncio.", "queue.", "contextvars.")) and name.endswith(("Queue", "ContextVar")):
            return only(Many(NOTHING))
        case _ if first is None:
            return None
        case "dict" if call.keywords:
            return only(Map(STR, ANY))
        case "functools.partial":
            return only(Partial(callback_result(first, infer)))
        case "map":
            return only(Many(callback_result(first, infer)))
        case "collections.Counter":
            return only(Map(element_type(infer(first), infer), NUMBER))
        case "itertools.groupby":
            items, key = element_type(infer(first), infer), argument(call, 1, "key")
            return only(Many(only(Fixed((callback_result(key, infer) if key else items, only(Many(items)))))))
        case "asyncio.sleep":
            return union(map(infer, call.args[1:]))
        case "itertools.chain":
            return only(Many(union(element_type(infer(arg), infer) for arg in call.args)))
        case "itertools.chain.from_iterable":
            return only(Many(element_type(element_type(infer(first), infer), infer)))
        case "itertools.pairwise":
            return only(Many(only(Fixed((element_type(infer(first), infer),) * 2))))
        case "heapq.heappop" | "random.choice":
            return element_type(infer(first), infer)
        case "random.sample" | "itertools.islice" | "itertools.cycle" | "asyncio.as_completed":
            return only(Many(element_type(infer(first), infer)))
        case "list" | "tuple" | "set" | "frozenset" | "sorted" | "reversed" | "iter" | "aiter" | "collections.deque":
            return only(Many(element_type(infer(first), infer)))
        case "next" | "anext":
            return element_type(infer(first), infer) | union(map(infer, call.args[1:]))
        case "min" | "max":
            return element_type(infer(first), infer) if len(call.args) == 1 else union(map(infer, call.args))
        case "filter" | "itertools.takewhile" | "itertools.dropwhile" | "heapq.nlargest" | "heapq.nsmallest":
            return only(Many(element_type(infer(call.args[-1]), infer)))
        case "enumerate":
            return only(Many(only(Fixed((NUMBER, element_type(infer(first), infer))))))
        case "zip" | "itertools.zip_longest":
            return only(Many(only(Fixed(tuple(element_type(infer(arg), infer) for arg in call.args)))))
        case "asyncio.gather":
            return only(Many(union(map(infer, call.args))))
        case "dict" if pairs := [a for a in element_type(infer(first), infer) if isinstance(a, Fixed) and a.items]:
            is_list = all(isinstance(atom, Many) for atom in infer(first))
            return frozenset(Map(pair.items[0], pair.items[-1]) for pair in pairs) if is_list else infer(first)
        case "dict" | "copy.copy" | "copy.deepcopy" | "dataclasses.replace" | "contextlib.aclosing":
            return infer(first)
        case "asyncio.run" | "asyncio.wait_for" | "asyncio.shield" | "asyncio.create_task":
            return infer(first)
    return None
