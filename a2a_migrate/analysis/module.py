"""One parsed file: its nodes by type, and which definitions each name refers to."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property
from importlib.util import decode_source
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from a2a_migrate.analysis.syntax import Comprehension, Def, N, function_of, last_name, lineage, parent, start

if TYPE_CHECKING:
    from a2a_migrate.analysis.project import Project

# LibCST's parser overflows the machine stack, and so ends the process, not far beyond ten times this.
MAX_DEPTH = 900
_NOT_OWN_NODES = ("ctx", "op", "ops", "id", "attr", "arg", "type_comment", "conversion")
_SCOPE_MAY_DIFFER = (
    ast.Module | Def | ast.ClassDef | ast.Lambda | ast.arg | Comprehension | ast.comprehension | ast.NamedExpr
)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class TooDeep(ValueError):
    def __init__(self, line: int) -> None:
        super().__init__(f"line {line}: code is nested more than {MAX_DEPTH} levels deep")


def link(tree: ast.AST, module: "Module") -> dict[type, list[Any]]:
    """Give each node its parent, its module and its function, and return the nodes by type."""
    found: dict[type, list[Any]] = defaultdict(list)
    tree.__dict__.setdefault("function", None)
    level = [tree]
    for _ in range(MAX_DEPTH):
        below = []
        for node in level:
            kind: Any = type(node)
            own = node.__dict__
            found[kind].append(node)
            own["home"] = module
            function = node if kind in _FUNCTIONS else own["function"]
            for name in _child_fields(kind):
                value = own.get(name)
                for child in value if type(value) is list else (value,):
                    if isinstance(child, ast.AST):
                        known = child.__dict__
                        known["parent"], known["function"] = node, function
                        below.append(child)
        if not below:
            return found
        level = below
    raise TooDeep(max(start(node)[0] for node in level))


@cache
def _child_fields(kind: Any) -> tuple[str, ...]:
    return () if kind is ast.Constant else tuple(name for name in kind._fields if name not in _NOT_OWN_NODES)


def parse(text: str | bytes, *, compiled: bool = False) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Invalid escapes in the user's strings are not our business.
        return compile(text, "<file>", "exec", 0 if compiled else ast.PyCF_ONLY_AST, dont_inherit=True)


class Module:
    def __init__(self, path: Path, data: bytes, project: "Project") -> None:
        self.path = path
        self.data = data
        self.project = project
        self.text = decode_source(data)
        self.tree: ast.Module = parse(self.text)
        self._nodes = link(self.tree, self)
        for chain in self.nodes(ast.BoolOp):  # Flat here, but nested in LibCST
            if len(chain.values) > MAX_DEPTH:
                raise TooDeep(chain.lineno)
        self._reads: dict[str, dict[ast.AST | None, list[ast.Name]]] = {}
        self._variables: dict[str, dict[ast.AST, list[ast.AST]]] = {}

    def nodes(self, kind: type[N]) -> list[N]:
        return self._nodes.get(kind, [])

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def functions(self) -> list[Def]:
        return [*self.nodes(ast.FunctionDef), *self.nodes(ast.AsyncFunctionDef)]

    @cached_property
    def functions_named(self) -> dict[str | None, list[Def]]:
        found: dict[str | None, list[Def]] = defaultdict(list)
        for function in self.functions:
            found[function.name].append(function)
        return dict(found)

    @cached_property
    def results(self) -> dict[Def | None, list[ast.Return | ast.Yield | ast.YieldFrom]]:
        """The `return` and `yield` of each function."""
        found: dict[Def | None, list[Any]] = defaultdict(list)
        for node in (*self.nodes(ast.Return), *self.nodes(ast.Yield), *self.nodes(ast.YieldFrom)):
            found[function_of(node)].append(node)
        return dict(found)

    @cached_property
    def names(self) -> dict[str, list[ast.Name]]:
        found = defaultdict(list)
        for node in self.nodes(ast.Name):
            found[node.id].append(node)
        return dict(found)

    @cached_property
    def attributes(self) -> dict[str, list[ast.Attribute]]:
        found = defaultdict(list)
        for node in self.nodes(ast.Attribute):
            found[node.attr].append(node)
        return dict(found)

    @cached_property
    def calls(self) -> dict[str | None, list[ast.Call]]:
        """By the last name of what is called, as it was before any `import ... as`."""
        renamed: dict[str | None, str] = {alias.asname: alias.name for alias in self.nodes(ast.alias) if alias.asname}
        found = defaultdict(list)
        for node in self.nodes(ast.Call):
            name = last_name(node.func)
            found[renamed.get(name, name)].append(node)
        return dict(found)

    def calls_named(self, *names: str) -> list[ast.Call]:
        return [call for name in dict.fromkeys(names) for call in self.calls.get(name, ())]

    @cached_property
    def strings(self) -> dict[str, list[ast.Constant]]:
        found = defaultdict(list)
        for node in self.nodes(ast.Constant):
            if isinstance(node.value, str):
                found[node.value].append(node)
        return dict(found)

    @cached_property
    def binders(self) -> dict[str, list[ast.AST]]:
        """Every node that gives a name a value, by that name."""
        found: dict[str, list[ast.AST]] = defaultdict(list)
        for name in self.nodes(ast.Name):
            if isinstance(name.ctx, ast.Store):
                found[name.id].append(name)
        for parameter in self.nodes(ast.arg):
            found[parameter.arg].append(parameter)
        for alias in self.nodes(ast.alias):
            found[bound_name(alias)].append(alias)
        for kind in (
            ast.FunctionDef,
            ast.AsyncFunctionDef,
            ast.ClassDef,
            ast.ExceptHandler,
            ast.MatchAs,
            ast.MatchStar,
        ):
            for node in self._nodes.get(kind, ()):
                found[node.name].append(node)
        return dict(found)

    def variables(self, name: str) -> dict[ast.AST, list[ast.AST]]:
        """For each scope with a variable of this name, its binders in source order."""
        if name not in self._variables:
            declared = {
                scope_of(statement): statement
                for kind in (ast.Global, ast.Nonlocal)
                for statement in self._nodes.get(kind, ())
                if name in statement.names
            }
            found = defaultdict(list)
            for binder in sorted(self.binders.get(name, ()), key=start):
                scope = scope_of(binder)
                while isinstance(declared.get(scope), ast.Nonlocal):
                    scope = scope_of(scope)
                found[self.tree if scope in declared else scope].append(binder)
            self._variables[name] = dict(found)
        return self._variables[name]

    def owner(self, name: str, at: ast.AST) -> ast.AST | None:
        """The scope whose variable `name` means at that node."""
        variables = self.variables(name)
        if len(variables) < 2 and (not variables or self.tree in variables):
            return self.tree if variables else None
        scope = first = scope_of(at)
        while variables:
            if scope in variables and (scope is first or not isinstance(scope, ast.ClassDef)):
                return scope
            if scope is self.tree:
                break
            scope = scope_of(scope)
        return None

    def bindings(self, name: str, at: ast.AST) -> list[ast.AST]:
        scope = self.owner(name, at)
        return self.variables(name)[scope] if scope else []

    def reads(self, name: str, at: ast.AST) -> list[ast.Name]:
        """Every read of the variable that `name` means at that node."""
        if name not in self._reads:
            self._reads[name] = defaultdict(list)
            for node in self.names.get(name, ()):
                if isinstance(node.ctx, ast.Load):
                    self._reads[name][self.owner(name, node)].append(node)
        return self._reads[name][self.owner(name, at)]


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


module_of: Callable[[ast.AST], Module] = attrgetter("home")


def parameter_reads(parameter: ast.arg) -> list[ast.Name]:
    function = parent(parent(parameter))
    assert isinstance(function, Def | ast.Lambda)
    body = function.body
    return module_of(parameter).reads(parameter.arg, body[0] if isinstance(body, list) else body)


def assigned_value(node: ast.expr) -> ast.expr:
    """Look through a variable that is assigned once."""
    binders = module_of(node).bindings(node.id, node) if isinstance(node, ast.Name) else []
    assignment = parent(binders[0]) if len(binders) == 1 else None
    return assignment.value if isinstance(assignment, ast.Assign) else node


def guarded_value(node: ast.expr) -> ast.expr:
    """`assigned_value`, and through a condition that guards the variable's value."""
    value = assigned_value(node)
    return value.body if value is not node and isinstance(value, ast.IfExp) else value


def scope_of(node: ast.AST) -> ast.AST:
    """The module, class, function or comprehension in which `node` is evaluated."""
    if "scope" not in node.__dict__:
        node.__dict__["scope"] = _find_scope(node)
    result: ast.AST = node.__dict__["scope"]
    return result


def _find_scope(node: ast.AST) -> ast.AST:
    if isinstance(node, ast.arg):
        return parent(parent(node))
    above = node
    if isinstance(node, ast.expr) and not isinstance(parent(node), _SCOPE_MAY_DIFFER):
        return scope_of(parent(node))
    # The target of `:=` and the first iterable of a comprehension belong to the scope around it.
    escapes = isinstance(walrus := parent(node), ast.NamedExpr) and walrus.target is node
    first_iterable = None
    for child, above in lineage(node):
        if isinstance(above, ast.comprehension) and child is above.iter:
            first_iterable = above
        elif isinstance(above, Comprehension):
            if not escapes and above.generators[0] is not first_iterable:
                break
        elif isinstance(above, Def | ast.ClassDef):
            if isinstance(child, ast.stmt):
                break
        elif isinstance(above, ast.Lambda) and child is above.body:
            break
    return above
