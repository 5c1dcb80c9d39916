"""1.0 wraps the result of a send, and each event, under a key that says what it is.

Code that branches on `kind` keeps the wrapper and tests its key. Any other code has it taken off at once.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from a2a_migrate.analysis.syntax import (
    Sequence,
    access_path,
    block_of,
    compared_with,
    is_negative,
    is_repeatable,
    lineage,
    parent,
    statement_of,
    strings_in,
)
from a2a_migrate.codemods.edits import Edit, literal, put
from a2a_migrate.codemods.rules.wire.exchange import Read, Site, fields_read, read_of
from a2a_migrate.codemods.rules.wire.trail import Held
from a2a_migrate.codemods.rules.wire.vocabulary import WRAPPERS, kind_keys, wrapped_objects

_MESSAGE = "1.0 wraps this result under a key such as `task`"


def compared_kinds(read: Read, shape: str) -> tuple[ast.Compare, list[str]] | None:
    """The comparison of a `kind` with literals, and the 1.0 keys that stand for those."""
    if read.how == "in" or not (found := compared_with(read.node)) or not (kinds := strings_in(found[1])):
        return None
    if isinstance(found[0].ops[0], ast.In | ast.NotIn) != isinstance(found[1], Sequence):
        return None
    keys = [key for kind in kinds for key in kind_keys(shape).get(kind, ())]
    is_known = all(kind in kind_keys(shape) for kind in kinds)
    return (found[0], keys) if is_known and (len(keys) == 1 or is_repeatable(read.owner)) else None


class Results:
    def __init__(self, reads: dict[Read, set[Held]]) -> None:
        self._all = reads
        self._reads = {read: held for read, held in reads.items() if any(one.shape in WRAPPERS for one in held)}
        kinds = [read for read in self._reads if read.name == "kind"]
        self._keeps_wrapper = (
            bool(kinds)
            and all(compared_kinds(read, "StreamResponse") for read in kinds)
            and all(one.shape in WRAPPERS for held in self._reads.values() for one in held)
            and not any(read.name in wrapped_objects("StreamResponse") for read in self._reads)
        )

    def is_wrapped(self, read: Read) -> bool:
        return self._keeps_wrapper and read in self._reads

    def sites(self) -> Iterator[Site]:
        if self._keeps_wrapper:
            edits = ((read, self._opened(read, held)) for read, held in self._reads.items())
            yield from (Site(read.node, (edit,), rule="raw-reply") for read, edit in edits if edit)
            return
        by_source: dict[ast.expr, list[tuple[Read, Held]]] = defaultdict(list)
        for read, held in self._all.items():
            for one in held:
                if one.source:
                    by_source[one.source].append((read, one))
        for source, reads in by_source.items():
            if any(held.shape in WRAPPERS and read.name not in ("kind", "final") for read, held in reads):
                yield Site(source, (_taken_off(source, reads),), _MESSAGE, "raw-reply")

    def _opened(self, read: Read, held: set[Held]) -> Edit | None:
        keys = {key for one in held for key in fields_read(read.name, one.shape, False)}
        if not keys or read.name == "final":
            return None
        if (known := _tested_key(read)) or (len(keys) == 1 and read.how == "item"):
            return put(read.owner, "$x[$key]", x=read.owner, key=literal(known or keys.pop()))
        if len(keys) == 1:
            return put(read.owner, "$x.get($key, {})", x=read.owner, key=literal(keys.pop()))
        return put(read.owner, "unwrapped($x)", x=read.owner)


def _taken_off(source: ast.expr, reads: list[tuple[Read, Held]]) -> Edit:
    """Name the key only where the code would have failed at once on anything else."""
    taken = read_of(source)
    if taken and taken.how == "item" and all(held.shape == "SendMessageResponse" for _, held in reads):
        for read, held in reads:
            keys = list(fields_read(read.name, held.shape, False))
            if read.how == "item" and len(keys) == 1 and _always_follows(read.node, source):
                return put(source, "$x[$key]", x=source, key=literal(keys[0]))
    return put(source, "unwrapped($x)", x=source)


def _always_follows(node: ast.expr, source: ast.expr) -> bool:
    """Whether the node is applied to the source itself, or without any condition in the next statement."""
    if parent(source) is node:
        return True
    first, second = statement_of(source), statement_of(node)
    conditions = (ast.IfExp, ast.BoolOp, ast.Lambda)
    is_plain = not any(isinstance(above, conditions) for _, above in lineage(node))
    return is_plain and (first, second) in pairwise(block_of(first))


def _tested_key(read: Read) -> str | None:
    """The wrapper key that the conditions around a read have established."""
    for child, above in lineage(read.node):
        match above:
            case ast.If(test=test, body=body) if child in body:
                tests = [test]
            case ast.IfExp(test=test) if child is above.body:
                tests = [test]
            case ast.BoolOp(op=ast.And(), values=values):
                tests = values[: [value is child for value in values].index(True)]
            case ast.ListComp() | ast.GeneratorExp() if child is above.elt:
                tests = [test for loop in above.generators for test in loop.ifs]
            case _:
                continue
        if key := next(filter(None, (_established(test, read) for test in tests)), None):
            return key
    return None


def _established(test: ast.expr, subject: Read) -> str | None:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return next(filter(None, (_established(value, subject) for value in test.values)), None)
    read = read_of(test.left if isinstance(test, ast.Compare) else test)
    path = access_path(subject.owner)
    if not read or path is None or access_path(read.owner) != path:
        return None
    if read.name == "final" and read.node is test:
        return "statusUpdate"
    compared = compared_kinds(read, "StreamResponse") if read.name == "kind" else None
    return compared[1][0] if compared and len(compared[1]) == 1 and not is_negative(compared[0]) else None
