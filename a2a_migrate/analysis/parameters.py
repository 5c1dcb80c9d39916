"""The type of a parameter: its annotation, or else what the SDK, pytest and the callers pass."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.annotations import annotated_type
from a2a_migrate.analysis.calls import (
    callers,
    decorated_by,
    named_arguments,
    passed_for,
    passed_to_stand_in,
    receiving_parameters,
    sdk_callee,
)
from a2a_migrate.analysis.classes import overridden
from a2a_migrate.analysis.containers import RUNS_CALLBACK, element_type, item_type
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.relevance import is_test_file
from a2a_migrate.analysis.syntax import (
    Def,
    access_path,
    argument,
    call_of,
    decorated,
    default_of,
    function_of,
    is_method,
    last_name,
    parameters,
    parent,
    receiving_call,
    string,
    strings_in,
)
from a2a_migrate.analysis.types import (
    ANY,
    FOREIGN,
    MOCK,
    NONE,
    NOTHING,
    STR,
    Atom,
    Class,
    Fixed,
    Function,
    Infer,
    Instance,
    Many,
    Map,
    Type,
    holds_sdk,
    is_vague,
    only,
    union,
)


def parameter_type(parameter: ast.arg, infer: Infer) -> Type:
    function = parent(parent(parameter))
    assert isinstance(function, Def | ast.Lambda)
    declared = declared_type(parameter.annotation, infer)
    if parameter is function.args.vararg:
        return only(Many(_gathered(function, infer) if is_vague(declared) else declared))
    if parameter is function.args.kwarg:
        return only(Map(STR, declared))
    if is_method(function) and parameters(function)[:1] == [parameter]:
        owner = parent(function)
        assert isinstance(function, Def) and isinstance(owner, ast.ClassDef)
        return only(Class(owner) if decorated(function, "classmethod") else Instance(owner))
    default = default_of(parameter)
    if not _leaves_room(declared):
        return declared | (NONE & infer(default) if default else NOTHING)
    passed = union(_passed_types(parameter, function, infer)) - MOCK
    if not is_vague(declared):
        return declared | passed - ANY if holds_sdk(passed) else declared
    # `Any`, or probing with `hasattr`, says that other callers pass other things.
    probes = (call for call in module_of(function).project.calls_named("hasattr") if function_of(call) is function)
    if parameter.annotation or any(call.args and access_path(call.args[0]) == parameter.arg for call in probes):
        passed |= ANY
    return (passed or ANY) | (infer(default) if default else NOTHING)


def _gathered(function: Def | ast.Lambda, infer: Infer) -> Type:
    """What the callers pass to `*args`."""
    named = len(parameters(function)) - is_method(function)
    return union(infer(value) for call in callers(function, infer) for value in call.args[named:]) or ANY


def declared_type(annotation: ast.expr | None, infer: Infer) -> Type:
    return sdk.expand_aliases(annotated_type(annotation, infer)) if annotation else ANY


def _leaves_room(declared: Type) -> bool:
    """Whether an annotation such as `Any` or `list` does not say that the value holds nothing of the SDK."""
    return all(map(_may_hide_sdk, declared))


def _may_hide_sdk(atom: Atom) -> bool:
    if isinstance(atom, Fixed):
        return any(item >= ANY for item in atom.items)
    return is_vague(atom.item if isinstance(atom, Many) else atom.value if isinstance(atom, Map) else only(atom))


def result_type(function: Def, infer: Infer) -> Type:
    """What calling the function, and awaiting or entering the result, gives."""
    result = declared_type(function.returns, infer)
    if _leaves_room(result) and result != NONE:
        results = module_of(function).results.get(function, [])
        if yielded := [node for node in results if not isinstance(node, ast.Return)]:
            given = [(node, infer(node.value)) for node in yielded if node.value]
            items = (element_type(value, infer) if isinstance(node, ast.YieldFrom) else value for node, value in given)
            result = only(Many(union(items) or ANY))
        elif results:
            result = union(infer(node.value) if node.value else NONE for node in results)
        else:
            result = ANY
    is_entered = decorated(function, "contextmanager", "asynccontextmanager")
    is_fixture = decorated(function, "fixture") and any(
        isinstance(node, ast.Yield) for node in module_of(function).results.get(function, [])
    )
    return element_type(result, infer) if is_entered or is_fixture else result


def _passed_types(parameter: ast.arg, function: Def | ast.Lambda, infer: Infer) -> Iterator[Type]:
    positional = parameters(function)[is_method(function) :]
    position = positional.index(parameter) if parameter in positional else None
    if position is not None:
        yield from (_callback_argument(use, position, infer) for use in _passed_on(function))
    for call in callers(function, infer):
        if value := passed_for(parameter, call):
            # What a test builds of other classes stands in for the real thing.
            yield infer(value) - FOREIGN or ANY if is_test_file(module_of(call).path) else infer(value)
    if isinstance(function, ast.Lambda):
        return
    if position == 0:
        yield frozenset(Function(target) for target in decorated_by(function, infer))
    if found := overridden(function, infer):
        takes = found[1].takes
        if position is not None and position < len(takes):
            yield sdk.described(takes.get(parameter.arg) or list(takes.values())[position])
    if function.name.startswith("test") or decorated(function, "fixture"):
        yield _pytest_argument(parameter, function, infer)


def _passed_on(function: Def | ast.Lambda) -> list[ast.expr]:
    """The places where the function is mentioned without being called."""
    if isinstance(function, ast.Lambda):
        return [function]
    module = module_of(function)
    uses = (module.attributes if is_method(function) else module.names).get(function.name, [])
    return [use for use in uses if isinstance(use.ctx, ast.Load) and not call_of(use)]


def _callback_argument(callback: ast.expr, position: int, infer: Infer) -> Type:
    listed = above if isinstance(above := parent(callback), ast.List) else callback
    if (passed := passed_to_stand_in(callback, position, infer)) or not (call := receiving_call(listed)):
        return passed
    if isinstance(call.func, ast.Attribute) and call.func.attr == "sort":
        return element_type(infer(call.func.value), infer)
    if last_name(call) in ("sorted", "min", "max", "map", "filter", "groupby", "takewhile", "dropwhile") and call.args:
        return element_type(infer(call.args[-1] if callback is call.args[0] else call.args[0]), infer)
    slots = [declared_type(parameter.annotation, infer) for parameter in receiving_parameters(listed, infer)]
    if entry := sdk.api().get(sdk_callee(call, infer) or ""):
        names = (name for name, given in named_arguments(call, entry).items() if given is listed)
        slots += [sdk.described(entry.takes[name]) for name in names]
    taken = union(slots) | union(atom.item for atom in union(slots) if isinstance(atom, Many))
    if signatures := [atom for atom in taken if isinstance(atom, Fixed) and position < len(atom.items)]:
        return union(atom.items[position] for atom in signatures)
    following = call.args[call.args.index(callback) + 1 :] if callback in call.args else []
    return infer(following[position]) if position < len(following) and last_name(call) in RUNS_CALLBACK else NOTHING


def _pytest_argument(parameter: ast.arg, function: Def, infer: Infer) -> Type:
    for decorator in function.decorator_list:
        if isinstance(decorator, ast.Call) and last_name(decorator) == "parametrize" and decorator.args:
            listed, cases = decorator.args[0], argument(decorator, 1, "argvalues")
            names = (string(listed) or "").replace(",", " ").split() or strings_in(listed) or []
            if parameter.arg in names and cases:
                case = element_type(infer(cases), infer)
                return case if len(names) == 1 else item_type(case, names.index(parameter.arg), infer)
    fixture = fixture_for(parameter)
    return infer(fixture) if fixture else NOTHING


def fixture_for(parameter: ast.arg) -> Def | None:
    module = module_of(parameter)
    for fixture in module.project.memo(_fixtures).get(parameter.arg, ()):
        home = module_of(fixture)
        is_shared = home.path.stem == "conftest" and module.path.is_relative_to(home.path.parent)
        if (home is module or is_shared) and fixture.args is not parent(parameter):
            return fixture
    return None


def _fixtures(project: Project) -> dict[str, list[Def]]:
    """By name, those of test files first, and then from the innermost `conftest.py` outwards."""
    found = defaultdict(list)
    for path in sorted(project.modules, key=lambda path: (path.stem == "conftest", -len(path.parts))):
        for function in project.modules[path].functions:
            if decorated(function, "fixture"):
                found[function.name].append(function)
    return found
