"""The type of a variable, from whatever gives it a value: imports, assignments, loops, patterns and callers."""

import ast
import builtins
from collections.abc import Iterable, Iterator
from pathlib import Path

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.annotations import annotated_type, instance_of
from a2a_migrate.analysis.calls import passed_to_stand_in, receiving_parameters
from a2a_migrate.analysis.containers import ADDERS, as_map, element_type, item_type
from a2a_migrate.analysis.module import Module, module_of, parameter_reads, scope_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.relevance import imported_module
from a2a_migrate.analysis.syntax import (
    alternatives,
    block_of,
    call_of,
    contains,
    end,
    last_name,
    lineage,
    parent,
    start,
    statement_of,
)
from a2a_migrate.analysis.types import (
    ANY,
    NOTHING,
    Class,
    External,
    Function,
    Infer,
    Many,
    Map,
    OwnModule,
    Symbol,
    Type,
    Unread,
    holds_sdk,
    is_vague,
    only,
    sdk_names,
    union,
)


def name_type(name: ast.Name, infer: Infer) -> Type:
    module = module_of(name)
    binders = module.bindings(name.id, name)
    if len(binders) == 1 and isinstance(binders[0], ast.alias):
        return infer(binders[0])
    if not binders:
        starred = _star_imported(module, name.id, infer, set())
        return starred or (only(External(f"builtins.{name.id}")) if hasattr(builtins, name.id) else ANY)
    value = variable_type(binders, infer, reaching(name))
    return value | stored_into(module.reads(name.id, name), infer) if may_be_filled(value) else value


def variable_type(binders: list[ast.AST], infer: Infer, current: list[ast.AST] | None = None) -> Type:
    """What `current`, of all the binders of a variable, give it."""
    current = binders if current is None else current
    # An import outweighs the fallback for when it fails.
    if imports := [binder for binder in current if isinstance(binder, ast.alias)]:
        return union(binder_type(binder, infer) for binder in imports)
    annotations = [above.annotation for binder in binders if isinstance(above := parent(binder), ast.AnnAssign)]
    if not annotations:
        return union([binder_type(binder, infer) for binder in current])
    declared = sdk.expand_aliases(union(annotated_type(annotation, infer) for annotation in annotations))
    if not is_vague(declared) and not holds_sdk(declared) and not may_be_filled(declared):
        return declared
    assigned = union(binder_type(binder, infer) for binder in current)
    if is_vague(declared):
        return assigned or declared
    return assigned if holds_sdk(assigned) and not assigned >= ANY else declared | (assigned - ANY)


def may_be_filled(value: Type) -> bool:
    """Whether the value is a container about whose contents nothing is known yet."""
    return any(
        (isinstance(atom, Many) and is_vague(atom.item)) or (isinstance(atom, Map) and is_vague(atom.value))
        for atom in value
    )


def stored_into(reads: Iterable[ast.expr], infer: Infer, depth: int = 2) -> Type:
    """The container that `x.append(...)` and `x[k] = ...` make `x`, among these reads and in the functions given it."""
    found = NOTHING
    for read in reads:
        match above := parent(read):
            case ast.Attribute(attr=name) if name in ADDERS and (call := call_of(above)) and call.args:
                given = infer(call.args[-1 if name == "insert" else 0])
                if name == "update" and (maps := frozenset(filter(None, (as_map(atom, infer) for atom in given)))):
                    found |= maps if holds_sdk(maps) else NOTHING
                elif name != "update":
                    found |= only(Many(element_type(given, infer) if name == "extend" else given))
            case ast.Call(args=[heap, item]) if heap is read and last_name(above) == "heappush":
                found |= only(Many(infer(item)))
            case ast.Attribute(attr="append") if passed := passed_to_stand_in(above, 0, infer):
                found |= only(Many(passed))
            case ast.Subscript(ctx=ast.Store()) if above.value is read:
                found |= only(Map(infer(above.slice), binder_type(above, infer)))
            case ast.Subscript(slice=key) if above.value is read and (inner := stored_into([above], infer)):
                found |= only(Map(infer(key), inner))
            case ast.Attribute(attr="setdefault") if (call := call_of(above)) and len(call.args) == 2:
                found |= only(Map(infer(call.args[0]), infer(call.args[1]) | stored_into([call], infer)))
            case ast.Call() | ast.keyword() if depth:
                for parameter in receiving_parameters(read, infer):
                    found |= stored_into(parameter_reads(parameter), infer, depth - 1)
    return found


def reaching(name: ast.Name) -> list[ast.AST]:
    """The binders whose value the variable may hold where it is read."""
    binders = module_of(name).bindings(name.id, name)
    if len(binders) < 2:
        return binders
    local = [binder for binder in binders if scope_of(binder) is _running_scope(name, scope_of(binder))]
    earlier = [binder for binder in local if _takes_effect(binder) <= start(name)]
    last = next((binder for binder in reversed(earlier) if _always_precedes(binder, name)), None)
    if last is None:
        return binders
    loops = [above for _, above in lineage(name) if isinstance(above, ast.For | ast.AsyncFor | ast.While)]
    again = [loop for loop in loops if not contains(loop, last)]
    since = [binder for binder in earlier[earlier.index(last) :] if not _in_other_branch(binder, name)]
    if module_of(name).owner(name.id, name) is scope_of(last):  # Any call may have run a `global` assignment.
        since += [binder for binder in binders if binder not in local]
    return since + [binder for binder in local if binder not in earlier and again and contains(again[-1], binder)]


def _running_scope(node: ast.AST, outer: ast.AST) -> ast.AST:
    """The scope that runs `node`: comprehensions run as part of what surrounds them, up to `outer`."""
    scope = scope_of(node)
    while scope is not outer and isinstance(scope, ast.expr) and not isinstance(scope, ast.Lambda):
        scope = scope_of(scope)
    return scope


def _takes_effect(binder: ast.AST) -> tuple[int, int]:
    for _, above in lineage(binder):
        if isinstance(above, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.NamedExpr):
            return end(above)
        if isinstance(above, ast.For | ast.AsyncFor) and contains(above.target, binder):
            return end(above.iter)
        if isinstance(above, ast.stmt):
            break
    return start(binder)


def _always_precedes(binder: ast.AST, node: ast.AST) -> bool:
    if isinstance(binder, ast.arg):
        return True
    if isinstance(binder, ast.ExceptHandler):
        return contains(binder, node)
    statement = statement_of(binder)
    if isinstance(statement, ast.For | ast.AsyncFor | ast.Match):
        region = next((above for _, above in lineage(binder) if isinstance(above, ast.match_case)), statement)
        return contains(region, node)
    if isinstance(statement, ast.AugAssign) or (isinstance(statement, ast.AnnAssign) and not statement.value):
        return False
    return any(child in block_of(statement) for child, above in lineage(node) if above is parent(statement))


def _in_other_branch(binder: ast.AST, node: ast.AST) -> bool:
    branches = {above: child in above.orelse for child, above in lineage(node) if isinstance(above, ast.If)}
    return any(
        branches.get(above) and child in above.body for child, above in lineage(binder) if isinstance(above, ast.If)
    )


def binder_type(binder: ast.AST, infer: Infer) -> Type:
    match binder:
        case ast.alias() | ast.arg():
            return infer(binder)
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return only(Function(binder))
        case ast.ClassDef():
            return only(Class(binder))
        case ast.ExceptHandler(type=ast.expr() as caught):
            return _instances(caught, infer)
        case ast.MatchAs():
            return subject_type(binder, infer)
    match above := parent(binder):
        case ast.Assign(targets=[_, _, *_] as targets, value=value) if isinstance(binder, ast.Name):
            fields = union(infer(target) for target in targets if isinstance(target, ast.Attribute))
            return frozenset(atom for atom in fields if isinstance(atom, Many) and atom.field) or infer(value)
        case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value) | ast.NamedExpr(value=value):
            return infer(value)
        case ast.For(iter=items) | ast.AsyncFor(iter=items) | ast.comprehension(iter=items):
            return element_type(infer(items), infer)
        case ast.withitem(context_expr=manager):
            return infer(manager)
        case ast.Tuple(elts=targets) | ast.List(elts=targets) if isinstance(binder, ast.expr):
            whole = binder_type(above, infer)
            return item_type(whole - frozenset(a for a in whole if sdk_names(only(a))), targets.index(binder), infer)
        case ast.Starred():
            return only(Many(element_type(binder_type(parent(above), infer), infer)))
        case ast.AugAssign(op=ast.Add(), value=ast.List() | ast.ListComp() as more):
            return infer(more)
        case ast.AugAssign() | ast.AnnAssign():
            return NOTHING
    return ANY


def raised_type(info: ast.Name, infer: Infer) -> Type:
    """What `with pytest.raises(...) as info` or `assertRaises` has caught."""
    managers = (above.context_expr for binder in reaching(info) if isinstance(above := parent(binder), ast.withitem))
    tests = (call for call in managers if isinstance(call, ast.Call) and call.args)
    return union(_instances(call.args[0], infer) for call in tests if "raises" in (last_name(call) or "").lower())


def _instances(classes: ast.expr, infer: Infer) -> Type:
    return union(instance_of(atom) for option in alternatives(classes) for atom in infer(option))


def subject_type(pattern: ast.pattern, infer: Infer) -> Type:
    """The type of the value against which a pattern is matched."""
    if isinstance(pattern, ast.MatchAs) and isinstance(pattern.pattern, ast.MatchClass):
        return _instances(pattern.pattern.cls, infer)
    match above := parent(pattern):
        case ast.match_case() if isinstance(statement := parent(above), ast.Match):
            return infer(statement.subject)
        case ast.MatchAs() | ast.MatchOr():
            return subject_type(above, infer)
        case ast.MatchSequence():
            return item_type(subject_type(above, infer), above.patterns.index(pattern), infer)
        case ast.MatchClass() if pattern in above.kwd_patterns:
            name = above.kwd_attrs[above.kwd_patterns.index(pattern)]
            return union(sdk.attribute_type(owner, name) for owner in sdk_names(_instances(above.cls, infer))) or ANY
    return ANY


def import_type(alias: ast.alias, infer: Infer, seen: set[tuple[Path, str]]) -> Type:
    module, source = module_of(alias), imported_module(alias)
    if isinstance(parent(alias), ast.Import):
        return _module_type(module, source if alias.asname else source.partition(".")[0])
    joined = source + alias.name if source.endswith(".") else f"{source}.{alias.name}"
    if (path := resolve(module, source)) and (found := exported_type(module.project, path, alias.name, infer, seen)):
        return found
    return _module_type(module, joined)


def resolve(module: Module, dotted: str) -> Path | None:
    name = dotted.lstrip(".")
    return module.project.resolve(module.path, name, len(dotted) - len(name))


def _module_type(module: Module, dotted: str) -> Type:
    if path := resolve(module, dotted):
        return only(OwnModule(path))
    return ANY if dotted.startswith(".") else only(sdk.external(dotted))


def exported_type(project: Project, path: Path, name: str, infer: Infer, seen: set[tuple[Path, str]]) -> Type:
    """The type of a name at the top of one of the project's modules."""
    is_defined = path in project.modules and name in project.modules[path].binders and (path, name) not in seen
    if path.stem == "__init__" and not is_defined and (submodule := project.resolve(path, name, 1)):
        return only(OwnModule(submodule))
    if path not in project.modules:
        return only(Unread(path))
    if (path, name) in seen:
        return NOTHING
    seen.add((path, name))
    module = project.modules[path]
    binders = module.variables(name).get(module.tree, [])
    if imports := [binder for binder in binders if isinstance(binder, ast.alias)]:
        return union(import_type(alias, infer, seen) for alias in imports)
    return variable_type(binders, infer) if binders else _star_imported(module, name, infer, seen)


def _star_imported(module: Module, name: str, infer: Infer, seen: set[tuple[Path, str]]) -> Type:
    return next(filter(None, _star_candidates(module, name, infer, seen)), NOTHING)


def _star_candidates(module: Module, name: str, infer: Infer, seen: set[tuple[Path, str]]) -> Iterator[Type]:
    for alias in module.binders.get("*", ()):
        assert isinstance(alias, ast.alias)
        source = imported_module(alias)
        if path := resolve(module, source):
            yield exported_type(module.project, path, name, infer, seen) - only(Unread(path))
        elif sdk.star_exports(source, name) and isinstance(symbol := sdk.external(f"{source}.{name}"), Symbol):
            yield only(symbol)
