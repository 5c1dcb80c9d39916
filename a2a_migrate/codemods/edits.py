"""What a rule returns: a finding with the edits that settle it. Only the rewriter turns edits into text."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from a2a_migrate.catalog import Level


@dataclass(frozen=True)
class Ref:
    """A 1.x or runtime name, or a dotted path, that the rewriter imports and spells as the file does."""

    name: str


@dataclass(frozen=True, eq=False)
class Code:
    """Python source with `$holes`. Names that `rules/modules.yaml` or the runtime define are imported as needed.

    A hole takes a node of the user's code (with the edits inside it), more `Code`, a `Ref`, a list of these
    (separated by commas), or a `str`, which is pasted as it is and so must not be text of the user's.
    """

    template: str
    holes: dict[str, "Capture"]

    def walk(self) -> Iterator["Piece"]:
        yield self
        for capture in self.holes.values():
            for piece in [capture] if isinstance(capture, Piece) else capture:
                yield from piece.walk() if isinstance(piece, Code) else [piece]


Piece = ast.AST | Code | Ref | str
Capture = Piece | Sequence[Piece]
Value = ast.expr | Code


def code(template: str, /, **holes: Capture) -> Code:
    return Code(template, holes)


def literal(text: str) -> Code:
    """A string literal of any text."""
    return code(repr(text).replace("$", "$$"))


def either(*tests: Value, operator: str = "or") -> Value:
    holes = {f"test{number}": test for number, test in enumerate(tests)}
    return tests[0] if len(tests) == 1 else code(f" {operator} ".join(f"${name}" for name in holes), **holes)


def both(*tests: Value) -> Value:
    return either(*tests, operator="and")


def negated(test: Value, when: bool = True) -> Value:
    if not when:
        return test
    if isinstance(test, Code) and test.template == "not $test":
        inner = test.holes["test"]
        assert isinstance(inner, Value)
        return inner
    return code("not $test", test=test)


@dataclass(frozen=True)
class Edit:
    node: ast.AST
    code: Code | None = None

    @property
    def is_code(self) -> bool:
        return not isinstance(self, Comment | Rename)


class Replace(Edit):
    """Puts code in place of an expression, argument, parameter, pattern or statement.

    Code that captures its own target wraps whatever other edits have made of it.
    """

    @property
    def wraps(self) -> bool:
        return self.code is not None and any(piece is self.node for piece in self.code.walk())


class Remove(Edit):
    """Drops a statement, argument, parameter, element, operand of `and` or `or`, or a dictionary item by its value."""


class Append(Edit):
    """Adds a last argument, element, item or parameter, or a last statement to a class."""


class InsertBefore(Edit):
    pass


class InsertAfter(Edit):
    pass


class Rename(Edit):
    """Renames a function or class to the template."""


class Guard(Edit):
    """Adds a condition to a `case`."""


class Comment(Edit):
    """Puts the template on a comment line above the statement or clause that holds the node."""


@dataclass(frozen=True)
class Import(Edit):
    """Ends the import of one name. If it is still used, it comes from `to` instead, or else the code defines it."""

    to: str | None = None


def put(node: ast.AST, new: Value | str, /, **holes: Capture) -> Replace:
    """`Replace`, from a template and its holes, ready code, or another node."""
    if isinstance(new, str):
        return Replace(node, code(new, **holes))
    return Replace(node, new if isinstance(new, Code) else code("$value", value=new))


@dataclass(frozen=True)
class Fix:
    """A finding and its edits, which apply whole or not at all."""

    node: ast.AST
    message: str
    level: Level
    edits: tuple[Edit, ...] = ()
    rule: str = ""  # Set by the registry, unless a rule reports under another's name.
    only_03: bool = True  # Whether this code cannot have been written for 1.x.
    eras: tuple[str, ...] = ()  # The versions of code in which it stands, where it is no evidence of 0.3 at all.
    group: object = field(default=None, compare=False)  # Fixes in one group, in any files, are made all or none.
    fallback: bool = False  # Yields to any other fix that replaces the node.
    notice: str | None = field(default=None, compare=False)  # A sentence for the summary.

    def ambiguous(self, when: bool = True) -> "Fix":
        """Mark code that is valid on both versions, so that the fix depends on evidence of its version."""
        return replace(self, only_03=self.only_03 and not when)

    def in_any_era(self) -> "Fix":
        return replace(self, only_03=False, eras=("0.3", "1.x", "unknown"))

    def only_on_1x(self) -> "Fix":
        return replace(self, only_03=False, eras=("1.x",))

    def under(self, rule: str) -> "Fix":
        return replace(self, rule=rule)


def fix(node: ast.AST, message: str, *edits: Edit) -> Fix:
    return Fix(node, message, "fix", edits)


def manual(node: ast.AST, message: str, *stopgaps: Edit) -> Fix:
    return Fix(node, message, "manual", stopgaps)


def bridge(node: ast.AST, message: str, *v1_only_edits: Edit) -> Fix:
    return Fix(node, message, "bridge", v1_only_edits)
