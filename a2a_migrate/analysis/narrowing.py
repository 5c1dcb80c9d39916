"""Narrows a type by the `isinstance`, `kind` and `hasattr` tests that must have passed or failed on the way to it."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.annotations import instance_of
from a2a_migrate.analysis.models import models, with_inner
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.syntax import (
    Comprehension,
    Def,
    access_path,
    alternatives,
    block_of,
    end,
    function_of,
    is_negative,
    last_name,
    leaves_block,
    lineage,
    probed_attribute,
    start,
    strings_in,
)
from a2a_migrate.analysis.types import (
    ANY,
    FOREIGN,
    GUESSED,
    JSON,
    NONE,
    Atom,
    Fixed,
    Infer,
    Many,
    Map,
    Sdk,
    Type,
    Written,
    only,
    sdk_names,
    union,
)

Guard = tuple[ast.expr, bool]


def guards(node: ast.AST) -> Iterator[Guard]:
    """Each condition known to be true or false at `node`, innermost first."""
    for child, above in lineage(node):
        match above:
            case ast.If() | ast.While() if child is not above.test:
                yield above.test, child in above.body
            case ast.IfExp() if child is not above.test:
                yield above.test, child is above.body
            case ast.BoolOp(values=values) if isinstance(child, ast.expr):
                yield from ((earlier, isinstance(above.op, ast.And)) for earlier in values[: values.index(child)])
            case ast.comprehension(ifs=tests) if child in tests and isinstance(child, ast.expr):
                yield from ((earlier, True) for earlier in tests[: tests.index(child)])
            case _ if isinstance(above, Comprehension):
                loops = above.generators
                done = loops[: loops.index(child)] if isinstance(child, ast.comprehension) else loops
                yield from ((test, True) for loop in done for test in loop.ifs)
            case ast.Match() if isinstance(child, ast.match_case) and (test := _as_test(child.pattern, above.subject)):
                yield test, True
        if isinstance(child, ast.stmt):
            yield from _settled_before(child)
        if isinstance(above, Def):
            return


def _settled_before(statement: ast.stmt) -> tuple[Guard, ...]:
    """What the earlier statements of its block have settled, the latest first."""
    if "settled" not in statement.__dict__:
        so_far: tuple[Guard, ...] = ()
        for one in block_of(statement):
            one.__dict__["settled"] = so_far
            so_far = (guard, *so_far) if (guard := _settled_by(one)) else so_far
    result: tuple[Guard, ...] = statement.__dict__["settled"]
    return result


def _settled_by(statement: ast.stmt) -> Guard | None:
    if isinstance(statement, ast.If) and leaves_block(statement.body):
        return statement.test, False
    if isinstance(statement, ast.If) and leaves_block(statement.orelse):
        return statement.test, True
    return (statement.test, True) if isinstance(statement, ast.Assert) else None


def _as_test(pattern: ast.pattern, subject: ast.expr) -> ast.expr | None:
    """The plain test that a `case` amounts to."""
    test: ast.expr
    match pattern:
        case ast.MatchAs(pattern=ast.pattern() as inner):
            return _as_test(inner, subject)
        case ast.MatchClass(cls=cls):
            test = ast.Call(ast.Name("isinstance", ast.Load()), [subject, cls], [])
        case ast.MatchValue(value=value):
            test = ast.Compare(subject, [ast.Eq()], [value])
        case _:
            return None
    return ast.copy_location(test, pattern)


def facts(node: ast.expr, subject: str) -> Iterator[Guard]:
    """The guards at `node`, split into single tests, that no assignment to `subject`'s variable has outdated."""
    variable = subject.partition(".")[0].partition("[")[0]
    assigned = [start(binder) for binder in module_of(node).binders.get(variable, ())]
    pending = [guard for guard in guards(node) if not any(end(guard[0]) < at < (start(node)[0], 0) for at in assigned)]
    for test, outcome in pending:
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            pending.append((test.operand, not outcome))
        elif isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) == outcome:
            pending += [(value, outcome) for value in test.values]
        else:
            yield test, outcome


def is_known_present(node: ast.expr) -> bool:
    """Whether a test on the way to `node` has shown that it is not None."""
    path = access_path(node)
    for test, outcome in facts(node, path) if path else ():
        match test:
            case ast.Call(func=ast.Attribute(value=owner, attr="HasField"), args=[ast.Constant(value=name)]):
                if outcome and f"{access_path(owner)}.{name!s}" == path:
                    return True
        if outcome and access_path(test) == path:
            return True
        if isinstance(test, ast.Compare) and access_path(test.left) == path:
            against = test.comparators[0]
            if isinstance(against, ast.Constant) and against.value is None and is_negative(test) == outcome:
                return True
    return False


def _unconverted(subject: ast.expr) -> ast.expr:
    """A test that was rewritten to look at the 0.3 model still tells what the value is."""
    return subject.args[0] if isinstance(subject, ast.Call) and last_name(subject) == "as_v03" else subject


def is_probed(node: ast.AST) -> bool:
    """Whether this attribute is reached only if `hasattr` finds it."""
    if not isinstance(node, ast.Attribute) or not module_of(node).calls_named("hasattr"):
        return False
    passed = (test for test, outcome in facts(node, access_path(node.value) or "") if outcome)
    probes = filter(None, (probed_attribute(test) for test in passed if last_name(test) == "hasattr"))
    return any(name == node.attr for _, name in probes)


def tested_paths(tree: ast.Module) -> frozenset[str | None]:
    """Every expression that some test in the module could narrow."""
    if "tested" not in tree.__dict__:
        module = module_of(tree)
        subjects = [_unconverted(call.args[0]) for call in module.calls_named("isinstance", "hasattr") if call.args]
        subjects += [node.value for name in ("kind", "type") for node in module.attributes.get(name, ())]
        subjects += [statement.subject for statement in module.nodes(ast.Match)]
        tree.__dict__["tested"] = frozenset(map(access_path, subjects))
    result: frozenset[str | None] = tree.__dict__["tested"]
    return result


def narrowed(node: ast.expr, value: Type, infer: Infer) -> Type:
    path = access_path(node)
    if path is None or path not in tested_paths(module_of(node).tree):
        return value
    if sdk_names(value) and (function_of(node), path) in _tested_for_plain_data(module_of(node).tree):
        value |= ANY
    for test, outcome in reversed(list(facts(node, path))):
        narrower = _narrow(value, path, test, outcome, infer)
        # Code after a test for each kind still has to be migrated, though it never runs.
        value = narrower if sdk_names(narrower) or not isinstance(test, ast.Compare) else value
    return value


def _tested_for_plain_data(tree: ast.Module) -> set[tuple[Def | None, str | None]]:
    """What the code also expects to be a dictionary or a string, whatever its annotation says."""
    if "plain" not in tree.__dict__:
        tests = (call for call in module_of(tree).calls_named("isinstance") if call.args)
        plain = (
            call
            for call in tests
            if {"dict", "Mapping", "str"}.intersection(map(last_name, alternatives(call.args[-1])))
        )
        tree.__dict__["plain"] = {(function_of(call), access_path(call.args[0])) for call in plain}
    result: set[tuple[Def | None, str | None]] = tree.__dict__["plain"]
    return result


def _narrow(value: Type, path: str, test: ast.expr, outcome: bool, infer: Infer) -> Type:
    match test:
        case ast.BoolOp(values=options):
            return union(_narrow(value, path, option, outcome, infer) for option in options)
        case ast.Call(func=ast.Name(id="isinstance"), args=[subject, classes]) if (
            access_path(_unconverted(subject)) == path
        ):
            wanted = tested_classes(classes, infer)
            if any(last_name(option) == "BaseModel" for option in alternatives(classes)):
                wanted |= frozenset(Sdk(name) for name in sdk_names(value) if name in models()) | (value & GUESSED)
            matching = frozenset(atom for atom in value if any(_is_a(atom, option) for option in wanted))
            if not outcome:
                return value - (matching - JSON)
            unmatched = frozenset(option for option in wanted if not any(_is_a(atom, option) for atom in value))
            return matching if matching and not value & (ANY | GUESSED) else matching | unmatched
        case ast.Call(func=ast.Name(id="hasattr")) if probe := probed_attribute(test):
            if access_path(_unconverted(probe[0])) == path:
                having = {
                    name
                    for name in sdk_names(value)
                    if any(sdk.attribute_type(n, probe[1]) for n in with_inner({name}))
                }
                return value - frozenset(
                    Sdk(name) for name in (sdk_names(value) - having if outcome else having - {"Part"})
                )
        case ast.Compare(left=ast.Attribute(attr="kind" | "type") as tag) if access_path(tag.value) == path:
            labels = strings_in(test.comparators[0])
            tagged = {name: models()[name] for name in sdk_names(value) if name in models()}
            tags = {name: label for name, model in tagged.items() if (label := model.kind or model.scheme_type)}
            keep = outcome != is_negative(test)
            if labels:
                return value - frozenset(Sdk(name) for name, label in tags.items() if (label in labels) != keep)
    return value


def tested_classes(classes: ast.expr, infer: Infer) -> Type:
    """The instances that pass `isinstance(..., classes)`."""
    found: set[Atom] = set()
    for option in alternatives(classes):
        for atom in infer(option):
            listed = union(atom.items) if isinstance(atom, Fixed) else only(atom)
            found.update(*map(instance_of, listed))
    return frozenset(found)


def _is_a(atom: Atom, wanted: Atom) -> bool:
    match wanted:
        case Sdk(name):
            return isinstance(atom, Sdk) and name in sdk.ancestry(atom.name)
        case Many():
            return isinstance(atom, Many | Fixed) or atom in JSON
        case Map():
            is_literal = isinstance(atom, Written) and isinstance(atom.node, ast.Dict)
            return isinstance(atom, Map) or is_literal or atom in JSON
    return atom == wanted and atom not in FOREIGN | NONE
