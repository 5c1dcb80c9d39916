"""Questions about `ast` nodes that need no names or types. `Module` gives every node its parent."""

import ast
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import TypeVar

Def = ast.FunctionDef | ast.AsyncFunctionDef
Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
Sequence = ast.List | ast.Tuple | ast.Set
INSTANCE_TESTS = ("isinstance", "assertIsInstance", "assertNotIsInstance")
N = TypeVar("N", bound=ast.AST)

parent: Callable[[ast.AST], ast.AST] = attrgetter("parent")
function_of: Callable[[ast.AST], Def | None] = attrgetter("function")


def lineage(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Each (child, parent) pair from `node` up to its module."""
    while not isinstance(node, ast.Module):
        above = parent(node)
        yield node, above
        node = above


def enclosing(node: ast.AST, kind: type[N]) -> N | None:
    return next((above for _, above in lineage(node) if isinstance(above, kind)), None)


def statement_of(node: ast.AST) -> ast.stmt:
    while not isinstance(node, ast.stmt):
        node = parent(node)
    return node


def block_of(statement: ast.stmt) -> list[ast.stmt]:
    owner = parent(statement)
    blocks = (getattr(owner, name, ()) for name in ("body", "orelse", "finalbody"))
    return next(block for block in blocks if isinstance(block, list) and statement in block)


def contains(outer: ast.AST, node: ast.AST) -> bool:
    return node is outer or any(above is outer for _, above in lineage(node))


def start(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def end(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)


def string(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def is_constant(node: ast.AST | None, value: bool | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is value


def last_name(node: ast.AST | None) -> str | None:
    """`c` for `c`, `a.b.c` and `a.b.c(...)`."""
    while type(node) is ast.Call:
        node = node.func
    return node.id if type(node) is ast.Name else node.attr if type(node) is ast.Attribute else None


def access_path(node: ast.AST) -> str | None:
    """The text of a chain of names, attributes and plain indexes, which can be evaluated twice; else None."""
    if type(node) is ast.Name:
        return node.id
    match node:
        case ast.NamedExpr(target=ast.Name(id=name)):
            return name
        case ast.Attribute(value=value, attr=attribute):
            base = access_path(value)
            return base and f"{base}.{attribute}"
        case ast.Subscript(value=value, slice=ast.Constant() | ast.Name() | ast.UnaryOp() as index):
            base = access_path(value)
            return base and f"{base}[{index.value if isinstance(index, ast.Constant) else ast.unparse(index)!r}]"
    return None


def is_repeatable(node: ast.AST) -> bool:
    """Whether evaluating `node` twice is the same as once."""
    if isinstance(node, ast.Constant):
        return True
    return access_path(node) is not None and not any(isinstance(inner, ast.NamedExpr) for inner in ast.walk(node))


def keyword(call: ast.Call, name: str) -> ast.keyword | None:
    return next((argument for argument in call.keywords if argument.arg == name), None)


def argument(call: ast.Call, position: int | None, name: str) -> ast.expr | None:
    """What a call passes for one parameter, by position or by name."""
    given = call.args[: position + 1] if position is not None else []
    if position is not None and len(given) > position and not any(isinstance(arg, ast.Starred) for arg in given):
        return given[position]
    named = keyword(call, name)
    return named.value if named else None


def unpacks(call: ast.Call) -> bool:
    return any(isinstance(arg, ast.Starred) for arg in call.args) or any(not named.arg for named in call.keywords)


def call_of(function: ast.AST) -> ast.Call | None:
    """The call that calls `function`, if it is called."""
    above = parent(function)
    return above if isinstance(above, ast.Call) and above.func is function else None


def receiving_call(value: ast.AST) -> ast.Call | None:
    """The call to which `value` is an argument."""
    above = parent(value)
    if isinstance(above, ast.keyword):
        above = parent(above)
    return above if isinstance(above, ast.Call) and above.func is not value else None


def builtin_call(node: ast.AST | None, *names: str) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in names


def probed_attribute(node: ast.AST) -> tuple[ast.expr, str] | None:
    """(x, "a") for `x.a`, `getattr(x, "a", ...)` and `hasattr(x, "a")`."""
    match node:
        case ast.Attribute(value=value, attr=name):
            return value, name
        case ast.Call(func=ast.Name(id="getattr" | "hasattr"), args=[value, ast.Constant(value=str(name)), *_]):
            return value, name
    return None


def alternatives(node: ast.expr) -> list[ast.expr]:
    """The classes in the second argument of `isinstance`, an `except` clause or a union."""
    match node:
        case ast.Tuple(elts=elements):
            return [found for element in elements for found in alternatives(element)]
        case ast.BinOp(op=ast.BitOr()):
            return alternatives(node.left) + alternatives(node.right)
    return [node]


def compared_with(node: ast.AST) -> tuple[ast.Compare, ast.expr] | None:
    """The two-sided comparison of which `node` is one side, and the other side."""
    above = parent(node)
    if not isinstance(above, ast.Compare) or len(above.ops) != 1:
        return None
    return above, above.comparators[0] if above.left is node else above.left


def is_negative(comparison: ast.Compare) -> bool:
    return isinstance(comparison.ops[0], ast.NotEq | ast.IsNot | ast.NotIn)


def strings_in(node: ast.expr) -> list[str] | None:
    """The values of a string literal or of a collection of them."""
    values = [string(element) for element in (node.elts if isinstance(node, Sequence) else [node])]
    return None if None in values else [value for value in values if value is not None]


def is_tested(node: ast.AST) -> bool:
    """Whether only the truth of `node` matters."""
    match above := parent(node):
        case ast.If() | ast.While() | ast.IfExp() | ast.Assert():
            return above.test is node
        case ast.UnaryOp(op=ast.Not()):
            return True
        case ast.comprehension():
            return node in above.ifs
        case ast.match_case():
            return above.guard is node
        case ast.BoolOp():
            return is_tested(above)
        case ast.Call():
            return builtin_call(above, "bool") and node in above.args
    return False


def in_annotation(node: ast.AST) -> bool:
    for child, above in lineage(node):
        if not isinstance(above, ast.expr | ast.keyword):
            return child is getattr(above, "annotation", None) or child is getattr(above, "returns", None)
    return False


def expects(node: ast.AST, *errors: str, by_name: bool = False) -> bool:
    """Whether code around `node` catches one of these errors by name; or else, any error of just this statement."""
    for child, above in lineage(node):
        if isinstance(above, ast.Try) and child in above.body:
            caught = [
                name for clause in above.handlers for name in (alternatives(clause.type) if clause.type else [None])
            ]
            is_alone = not by_name and above.body == [statement_of(node)] and not isinstance(child, ast.Expr)
            if any(
                last_name(name) in errors or (is_alone and last_name(name) in (None, "Exception")) for name in caught
            ):
                return True
        elif isinstance(above, ast.With):
            managers = (
                item.context_expr
                for item in above.items
                if last_name(item.context_expr) in ("suppress", "raises", "assertRaises")
            )
            if any(last_name(name) in errors for manager in managers for name in getattr(manager, "args", ())):
                return True
        elif isinstance(above, Def):
            break
    return False


def leaves_block(block: list[ast.stmt]) -> bool:
    """Whether control never falls off the end of `block`."""
    match block[-1] if block else None:
        case ast.Return() | ast.Raise() | ast.Continue() | ast.Break():
            return True
        case ast.If(body=body, orelse=orelse):
            return leaves_block(body) and leaves_block(orelse)
    return False


def decorated(definition: Def | ast.ClassDef, *names: str) -> bool:
    return any(last_name(decorator) in names for decorator in definition.decorator_list)


def parameters(function: Def | ast.Lambda) -> list[ast.arg]:
    """The parameters that take positional arguments."""
    return [*function.args.posonlyargs, *function.args.args]


def default_of(parameter: ast.arg) -> ast.expr | None:
    signature = parent(parameter)
    assert isinstance(signature, ast.arguments)
    positional = zip(reversed([*signature.posonlyargs, *signature.args]), reversed(signature.defaults), strict=False)
    return dict([*positional, *zip(signature.kwonlyargs, signature.kw_defaults, strict=True)]).get(parameter)


def is_method(function: ast.AST) -> bool:
    """Whether the first parameter is `self` or `cls`."""
    in_class = isinstance(function, Def) and isinstance(parent(function), ast.ClassDef)
    return in_class and isinstance(function, Def) and not decorated(function, "staticmethod")
