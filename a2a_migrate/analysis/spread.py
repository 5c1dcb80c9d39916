"""Finds the expressions that hold values of the SDK by spreading out from where those come from.

Most code has nothing to do with the SDK, so this is much quicker than asking for the type of everything.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.calls import callers, own_callees, passed_for, receiving_parameters
from a2a_migrate.analysis.classes import base_types, declared_fields, hierarchy, is_typed_dict, sdk_bases, tuple_fields
from a2a_migrate.analysis.containers import ADDERS
from a2a_migrate.analysis.flow import places, reads_of
from a2a_migrate.analysis.inference import MOCK_RECORDS, type_of
from a2a_migrate.analysis.module import Module, bound_name, module_of, parameter_reads, scope_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.shapes import subjects
from a2a_migrate.analysis.syntax import (
    Def,
    call_of,
    decorated,
    function_of,
    in_annotation,
    last_name,
    lineage,
    parent,
    receiving_call,
    start,
    statement_of,
)
from a2a_migrate.analysis.types import (
    ANY,
    Atom,
    Class,
    External,
    Fixed,
    Instance,
    Method,
    Partial,
    Symbol,
    Type,
    Unread,
    holds_sdk,
    literals,
)

_VALUES = (ast.Name, ast.Attribute, ast.Call, ast.Subscript)


def sdk_values(module: Module) -> list[ast.expr]:
    """Each name, attribute, call and element that is read, and whose value is or holds an object of the SDK."""
    return module.project.memo(_sdk_values)[module]


def is_sdk_value(node: ast.expr) -> bool:
    """Whether `sdk_values` lists it. This spares a rule that sees much other code from asking for its types."""
    return node in module_of(node).project.memo(_all_sdk_values)


def _all_sdk_values(project: Project) -> set[ast.expr]:
    return {node for found in project.memo(_sdk_values).values() for node in found}


def include_callees(project: Project) -> None:
    """Also analyse the files that do not mention the SDK, but whose functions are handed its values."""
    while True:
        values = (value for found in project.memo(_sdk_values).values() for value in found)
        callees = (atom for call in filter(None, map(receiving_call, values)) for atom in _homes(call))
        reached = {atom.path for atom in callees if isinstance(atom, Unread)} - project.problems.keys()
        if not (reached := reached - project.templates):
            return
        project.near_sdk |= reached
        for path in sorted(reached):
            project.include(path)


def _homes(call: ast.Call) -> Iterable[Atom]:
    """What is called; for a method that is not found, the bases from which it may be inherited."""
    called = type_of(call.func)
    if called != ANY or not isinstance(call.func, ast.Attribute):
        return called
    classes = (atom.node for atom in type_of(call.func.value) if isinstance(atom, Instance))
    return [atom for cls in classes for owner in hierarchy(cls, type_of) for atom in base_types(owner, type_of)]


def _sdk_values(project: Project) -> dict[Module, list[ast.expr]]:
    found: dict[Module, list[ast.expr]] = defaultdict(list)
    spread = _Spread(project)
    for module in project.modules.values():
        spread.add(_sources(module))
    for node in spread.run():
        is_read = isinstance(node, _VALUES) and isinstance(getattr(node, "ctx", None), ast.Load | None)
        if is_read and (holds_sdk(type_of(node)) or _is_keyed_by_sdk(node)) and not in_annotation(node):
            found[module_of(node)].append(node)
    for values in found.values():
        values.sort(key=start)
    return found


def _is_keyed_by_sdk(node: ast.expr) -> bool:
    keys = (key for written in literals(type_of(node)) for key in getattr(written, "keys", ()))
    return any(key and holds_sdk(type_of(key)) for key in keys)


def _sources(module: Module) -> Iterator[ast.AST]:
    words = sdk.known_names().union(bound_name(alias) for alias in module.nodes(ast.alias) if alias.asname)
    for index in (module.names, module.attributes):
        yield from (node for word, nodes in index.items() if word in words for node in nodes)
    quoted = (getattr(node, "annotation", None) or getattr(node, "returns", None) for node in _annotated(module))
    yield from (node for annotation in filter(None, quoted) for node in _quoted_names(annotation))
    yield from subjects(module)
    yield from map(parent, (*module.attributes.get("validate_python", ()), *module.attributes.get("validate_json", ())))
    for definition in module.nodes(ast.ClassDef):
        if definition.bases and (bases := sdk_bases(definition, type_of)):
            yield from (arg for method in definition.body if isinstance(method, Def) for arg in _parameters(method))
            inherited = (key.partition(".") for key in sdk.api())
            yield from (
                node for owner, _, name in inherited if owner in bases for node in module.attributes.get(name, ())
            )
    records = (nodes for name, nodes in module.attributes.items() if name.startswith(MOCK_RECORDS))
    if tests := {function_of(node) for nodes in records for node in nodes}:
        yield from (
            node for node in (*module.nodes(ast.Subscript), *module.nodes(ast.Call)) if function_of(node) in tests
        )


def _annotated(module: Module) -> Iterable[ast.AST]:
    return (*module.nodes(ast.arg), *module.nodes(ast.AnnAssign), *module.functions)


def _quoted_names(annotation: ast.expr) -> Iterator[ast.expr]:
    inner = annotation.slice if isinstance(annotation, ast.Subscript) else annotation
    if isinstance(inner, ast.Constant) and isinstance(inner.value, str):
        yield annotation


def _parameters(function: Def | ast.Lambda) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]


def _is_of_sdk(value: Type) -> bool:
    is_named = any(isinstance(a, Symbol | Method) or (isinstance(a, External) and a.dotted in sdk.api()) for a in value)
    is_named |= any(isinstance(atom, Partial) and holds_sdk(atom.gives) for atom in value)
    written = (item for node in literals(value) if isinstance(node, ast.Dict) for item in (*node.keys, *node.values))
    return is_named or holds_sdk(value) or any(item and holds_sdk(type_of(item)) for item in written)


class _Spread:
    """Proposes where a value may go, generously, by spelling; `type_of` decides."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._pending: list[ast.AST] = []
        self._seen: set[ast.AST] = set()
        self._filled: set[ast.arg] = set()
        self._words: set[str] = set()

    def add(self, nodes: Iterable[ast.AST]) -> None:
        fresh = [node for node in nodes if node not in self._seen]
        self._seen.update(fresh)
        self._pending += fresh

    def run(self) -> Iterator[ast.expr]:
        while self._pending:
            node = self._pending.pop()
            if isinstance(node, ast.arg):
                self._bound(node)
            elif isinstance(node, ast.expr) and (in_annotation(node) or _is_of_sdk(type_of(node))):
                yield node
                self._follow(node)

    def _follow(self, node: ast.expr) -> None:
        if call := receiving_call(node) or (isinstance(parent(node), ast.List) and receiving_call(parent(node))):
            self.add(receiving_parameters(node, type_of))
            self.add(filter(None, (function.args.vararg for function in own_callees(call, type_of))))
            self._handed_over(call)
            self._stood_in_for(last_name(call) or "")
        if isinstance(above := parent(node), ast.Call) and above.func is node:
            self._handed_over(above)
        for child, above in lineage(node):
            if isinstance(above, ast.expr):
                self.add([above])
            if isinstance(above, ast.arg):
                return self._bound(above)
            if isinstance(above, ast.Lambda):
                self.add(callers(above, type_of))
            if isinstance(above, ast.arguments):
                return self.add((*above.posonlyargs, *above.args, *above.kwonlyargs))
            if isinstance(above, ast.withitem) and isinstance(info := above.optional_vars, ast.Name):
                self.add(map(parent, module_of(info).reads(info.id, info)))  # `pytest.raises(...) as info`
            if isinstance(above, ast.ExceptHandler):
                return self.add(module_of(above).reads(above.name or "", above))
            for target in _targets(above):
                self._stored(target)
            if isinstance(above, ast.Return | ast.Yield | ast.YieldFrom) or child is getattr(above, "returns", None):
                self._returned(above if isinstance(above, Def) else function_of(above))
            if isinstance(above, ast.stmt):
                return (
                    self.add(_parameters(above)) if isinstance(above, Def) and child in above.decorator_list else None
                )
        return None

    def _handed_over(self, call: ast.Call) -> None:
        """Containers take what they are given, and callbacks are called with it."""
        if isinstance(call.func, ast.Attribute) and call.func.attr in ADDERS:
            holder = call.func.value
            self._stored(
                holder.func.value if isinstance(holder, ast.Call) and isinstance(holder.func, ast.Attribute) else holder
            )
        if last_name(call) == "heappush" and call.args:
            self._stored(call.args[0])
        for cls in (atom.node for atom in type_of(call.func) if isinstance(atom, Class)):
            for field in declared_fields(cls):
                self._named(last_name(field.target) or "")
        self._called_back([*call.args, *(named.value for named in call.keywords)])

    def _called_back(self, given: Iterable[ast.AST]) -> None:
        for value in [item for argument in given for item in getattr(argument, "elts", [argument])]:
            if isinstance(value, ast.Lambda):
                self.add(_parameters(value))
            elif isinstance(value, ast.Attribute) and value.attr == "append":
                self._stored(value.value)
            elif isinstance(value, ast.Name | ast.Attribute):
                functions = module_of(value).functions_named.get(last_name(value), ())
                self.add(arg for function in functions for arg in _parameters(function))

    def _stood_in_for(self, method: str) -> None:
        """What is assigned in place of a method is called with its arguments."""
        if (key := f"{method}()") not in self._words:
            self._words.add(key)
            uses = (use for module in self._project.modules.values() for use in module.attributes.get(method, ()))
            for statement in (statement_of(use) for use in uses if not call_of(use)):
                self._called_back(ast.walk(statement.value) if isinstance(statement, ast.Assign) else ())

    def _returned(self, function: Def | None) -> None:
        if function and function.name.startswith("__") and isinstance(owner := parent(function), ast.ClassDef):
            self._used_as_container(owner)
        elif function:
            self._named(function.name)
            self.add(callers(function, type_of))
            for use in module_of(function).names.get(function.name, ()):
                if call := receiving_call(use):
                    self.add([call, *(parent(parent(place)) for place in places(call) if last_name(call) == "submit")])
            if decorated(function, "fixture"):
                modules = self._project.modules.values()
                self.add(binder for module in modules for binder in module.binders.get(function.name, ()))

    def _used_as_container(self, owner: ast.ClassDef) -> None:
        if owner in self._seen:
            return
        self._seen.add(owner)
        for call in self._project.calls_named(owner.name):
            for place in places(call):
                self._follow(place)

    def _bound(self, parameter: ast.arg) -> None:
        function = parent(parent(parameter))
        if isinstance(function, Def | ast.Lambda) and any(isinstance(atom, Fixed) for atom in type_of(parameter)):
            self._called_back(filter(None, (passed_for(parameter, call) for call in callers(function, type_of))))
        self.add(parameter_reads(parameter))

    def _stored(self, target: ast.AST) -> None:
        for node in ast.walk(target) if not isinstance(target, ast.Attribute | ast.Subscript) else [target]:
            while isinstance(node, ast.Subscript):
                node = node.value
            if isinstance(node, ast.Attribute):
                self._named(node.attr)
            elif name := getattr(node, "id", None) or getattr(node, "name", None):
                self.add(module_of(node).reads(name, node))
                if function_of(node) is None:
                    self._named(name, imported=True)
                if isinstance(owner := scope_of(node), ast.ClassDef):
                    self._kept_in_record(owner, name)
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                    self._filled_for_callers(node)

    def _kept_in_record(self, owner: ast.ClassDef, name: str) -> None:
        modules = self._project.modules.values()
        if is_typed_dict(owner, type_of):
            self.add(parent(key) for module in modules for key in module.strings.get(name, ()))
        elif size := len(tuple_fields(owner)):
            for names in (node for module in modules for node in module.nodes(ast.Tuple)):
                if isinstance(names.ctx, ast.Store) and len(names.elts) == size:
                    self.add(read for target in names.elts for read in reads_of(target))

    def _filled_for_callers(self, container: ast.Name) -> None:
        for binder in module_of(container).bindings(container.id, container):
            if isinstance(binder, ast.arg) and binder not in self._filled:
                self._filled.add(binder)
                function = parent(parent(binder))
                for call in callers(function, type_of) if isinstance(function, Def) else ():
                    if isinstance(given := passed_for(binder, call), ast.Name | ast.Attribute):
                        self._stored(given)

    def _named(self, word: str, *, imported: bool = False) -> None:
        """Each use of an attribute, or of a name of another module, that is spelled like this."""
        if (key := word + "." * imported) not in self._words:
            self._words.add(key)
            for module in self._project.modules.values():
                self.add(module.attributes.get(word, ()))
                aliases = (alias for alias in module.nodes(ast.alias) if alias.name in (word, "*")) if imported else ()
                self.add(node for alias in aliases for node in module.names.get(alias.asname or word, ()))


def _targets(node: ast.AST) -> list[ast.AST]:
    match node:
        case ast.Assign(targets=targets):
            return list(targets)
        case ast.AnnAssign() | ast.AugAssign() | ast.NamedExpr() | ast.For() | ast.AsyncFor() | ast.comprehension():
            return [node.target]
        case ast.withitem(optional_vars=ast.expr() as target):
            return [target]
        case ast.Match(cases=cases):
            return [case.pattern for case in cases]
    return []
