"""Finds the mocks, namespaces and fakes that tests build, and what they set on each."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from a2a_migrate.analysis.calls import callers
from a2a_migrate.analysis.classes import hierarchy, member_binders, sdk_bases
from a2a_migrate.analysis.flow import places, reads_of
from a2a_migrate.analysis.inference import MOCK_CLASSES, type_of
from a2a_migrate.analysis.models import field_names
from a2a_migrate.analysis.module import Module, assigned_value, module_of, scope_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.recorded import calls_mocked_alike
from a2a_migrate.analysis.relevance import imported_module, is_test_file
from a2a_migrate.analysis.syntax import (
    access_path,
    argument,
    builtin_call,
    call_of,
    end,
    function_of,
    last_name,
    parent,
    receiving_call,
    start,
    string,
    unpacks,
)
from a2a_migrate.analysis.types import Class, holds_sdk

Chain = tuple[str, ...]
UNSEEN: Chain = ("**",)  # Stands for whatever else is set in a way that a constructor could not repeat.
ANSWERS = ("return_value", "side_effect")
_MOCK_OPTIONS = ("spec", "spec_set", "name", "instance")


@dataclass(frozen=True)
class Setting:
    chain: Chain  # ("root", "text") for `double.root.text = value`
    value: ast.expr | None  # None if the attribute is deleted, or its value is not known
    statement: ast.stmt | None = None  # None for what the double is created with


@dataclass(eq=False)
class Double:
    call: ast.expr  # What creates it; for one that a mock makes up, its first mention
    places: list[ast.expr]  # The call, and each expression that later stands for its result
    settings: list[Setting] = field(default_factory=list)
    uses: list[ast.expr] = field(default_factory=list)  # The places in the tests that set nothing
    tested: list[ast.expr] = field(default_factory=list)  # The places in code that other rules move to 1.x
    is_fake: bool = False  # An instance of a class of the tests

    @property
    def is_implied(self) -> bool:
        return not isinstance(self.call, ast.Call)

    @property
    def is_mock(self) -> bool:
        return self.is_implied or last_name(self.call) in MOCK_CLASSES

    @property
    def rewritten_settings(self) -> list[Setting]:
        """Those of the test that other rules rewrite, as they take the double for a real object."""
        return [
            setting
            for place in self.tested
            if scope_of(place) is scope_of(self.call) and (setting := _setting_at(place))
        ]

    @property
    def spec(self) -> ast.expr | None:
        return spec_of(self.call) if isinstance(self.call, ast.Call) else None

    @property
    def words(self) -> list[str]:
        """Those in the names of the double's variable, keyword or class, and of a function that returns it."""
        names = [last_name(self.call), last_name(holder_of(self.call)), getattr(parent(self.call), "arg", None)]
        names += [last_name(self._owner)] if "return_value" in names else []
        names += [getattr(function_of(use), "name", None) for use in self.uses if isinstance(parent(use), ast.Return)]
        return _words(*names)

    @property
    def owner_words(self) -> list[str]:
        """Those in the name of the object of which the double is an attribute."""
        return _words(last_name(self._owner))

    @property
    def _owner(self) -> ast.expr | None:
        return getattr(self.call if self.is_implied else holder_of(self.call), "value", None)

    def values(self, *chain: str) -> list[ast.expr]:
        return [setting.value for setting in self.settings if setting.chain == chain and setting.value]


@dataclass(frozen=True)
class Doubles:
    all: list[Double]
    at: dict[ast.expr, list[Double]]  # The doubles for which an expression may stand

    def within(self, value: ast.expr) -> list[Double]:
        """The doubles that a value is, or that it lists."""
        return [double for item in elements(value) or [value] for double in self.at.get(item, ())]


def _words(*names: str | None) -> list[str]:
    return [word.lower() for name in names for word in re.findall(r"[A-Z]?[a-z]+", name or "")]


def is_test(module: Module) -> bool:
    return module in module.project.memo(_test_modules)


def _test_modules(project: Project) -> set[Module]:
    def uses_test_library(module: Module) -> bool:
        libraries = (imported_module(alias).partition(".")[0] for alias in module.nodes(ast.alias))
        return any(name in ("pytest", "unittest", "mock") for name in libraries)

    return {module for path, module in project.modules.items() if is_test_file(path) or uses_test_library(module)}


def spec_of(call: ast.Call) -> ast.expr | None:
    if last_name(call) not in MOCK_CLASSES:
        return None
    return argument(call, 0, "spec") or argument(call, None, "spec_set")


def holder_of(value: ast.expr) -> ast.expr | None:
    """The variable or attribute to which a value is assigned."""
    match parent(value):
        case ast.Assign(targets=[target]) | ast.AnnAssign(target=target) if access_path(target):
            return target
    return None


def elements(value: ast.expr) -> list[ast.expr] | None:
    match assigned_value(value):
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return items
        case ast.ListComp(elt=item):
            return [item]
    return None


def chain_above(place: ast.expr) -> tuple[Chain, ast.expr]:
    """The attributes that are taken from a place, one after the other, and the whole expression."""
    chain: Chain = ()
    while isinstance(above := parent(place), ast.Attribute):
        chain, place = (*chain, above.attr), above
    return chain, place


def find_doubles(project: Project) -> Doubles:
    modules = [module for module in project.modules.values() if project.near_sdk and is_test(module)]
    found = [double for module in modules for call in module.nodes(ast.Call) if (double := _double(call))]
    at = defaultdict(list)
    for double in found:
        for place in double.places:
            at[place].append(double)
    return Doubles([*found, *(double for module in modules for double in _implied(module, at))], dict(at))


def _implied(module: Module, at: dict[ast.expr, list[Double]]) -> Iterator[Double]:
    """The mocks that a mock makes up: `context.message` in `context.message.parts = []`, outermost first."""
    found: dict[tuple[ast.AST, str], Double] = {}
    assigned = set()
    for statement in module.nodes(ast.Assign):
        links = _links(statement.targets[0])
        assigned.add((scope_of(statement), access_path(statement.targets[0])))
        for link in links[1:-1] if len(links) > 2 and access_path(links[-1]) else ():
            if (setting := _setting_at(link)) and _is_made_up(link, at):
                key = (scope_of(statement), access_path(link) or "")
                double = found.setdefault(key, Double(link, []))
                double.places.append(link)
                double.settings.append(setting)
    return (double for key, double in found.items() if key not in assigned)


def _links(node: ast.expr) -> list[ast.expr]:
    """`a`, `a.b` and `a.b.c` for `a.b.c`."""
    return [*_links(node.value), node] if isinstance(node, ast.Attribute) else [node]


def _is_made_up(link: ast.expr, at: dict[ast.expr, list[Double]]) -> bool:
    links = _links(link)
    is_below_mock = any(double.is_mock for owner in links[:-1] for double in at.get(owner, ()))
    return link not in at and (is_below_mock or "return_value" in map(last_name, links))


def _double(call: ast.Call) -> Double | None:
    name = last_name(call)
    imported = (getattr(binder, "name", None) for binder in module_of(call).binders.get(name or "", ()))
    is_open = name in MOCK_CLASSES or "SimpleNamespace" in (name, *imported)
    settings = list(_arguments(call) if is_open else _members(call))
    if not (is_open or settings) or last_name(parent(call)) == "V1Double":
        return None
    found = [*places(call), *_same_attribute(call), *_unpacked(call)]
    found += [later for place in found for result in _as_result(place) for later in places(result)]
    double = Double(call, list(dict.fromkeys(found)), settings, is_fake=not is_open)
    for place in double.places:
        if not is_test(module_of(place)) or holds_sdk(type_of(place)):
            double.tested.append(place)
        elif setting := _setting_at(place):
            double.settings.append(setting)
        elif place is not call or not holder_of(call):
            double.uses.append(place)
            double.settings += _configured(place)
    double.settings.sort(key=lambda setting: start(setting.statement or call))
    return double


def _unpacked(call: ast.Call) -> list[ast.expr]:
    """The places of `b` after `a, b = Mock(), Mock()`."""
    match parent(parent(call)):
        case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)) if len(names) == len(values):
            return (
                [place for read in reads_of(names[values.index(call)]) for place in places(read)]
                if call in values
                else []
            )
    return []


def _as_result(place: ast.expr) -> list[ast.Call]:
    """The calls that give this `return_value`, if all that are named so give something of the SDK."""
    holder, above = holder_of(place), parent(place)
    if isinstance(holder, ast.Attribute) and holder.attr == "return_value":
        mock = holder.value
    elif isinstance(above, ast.keyword) and above.arg == "return_value" and (maker := receiving_call(place)):
        mock = holder_of(maker) or maker
    else:
        return []
    calls = [call for call in calls_mocked_alike(mock) if not is_test(module_of(call))]
    return calls if all(holds_sdk(type_of(call)) for call in calls) else []


def _arguments(call: ast.Call) -> Iterator[Setting]:
    options = _MOCK_OPTIONS if last_name(call) in MOCK_CLASSES else ()
    yield from (Setting((named.arg,), named.value) for named in call.keywords if named.arg and named.arg not in options)
    for unpacked in (named.value for named in call.keywords if not named.arg):
        yield from (Setting(tuple(dotted.split(".")), value) for dotted, value in _items(unpacked) if dotted)
    if unpacks(call):
        yield Setting(UNSEEN, None)


def _items(unpacked: ast.expr) -> Iterator[tuple[str | None, ast.expr]]:
    """Those of a dictionary that is written out, or all that callers pass for `**fields`."""
    function = function_of(unpacked)
    if isinstance(unpacked, ast.Dict):
        yield from zip(map(string, unpacked.keys), unpacked.values, strict=True)
    elif function and function.args.kwarg and function.args.kwarg.arg == access_path(unpacked):
        own = {parameter.arg for parameter in (*function.args.args, *function.args.kwonlyargs)}
        given = (named for call in callers(function, type_of) for named in call.keywords)
        yield from ((named.arg, named.value) for named in given if named.arg not in own)


def _configured(place: ast.expr) -> list[Setting]:
    """What is set by `configure_mock`, or by a property on the mock's class."""
    above = parent(place)
    if isinstance(above, ast.Attribute) and above.attr == "configure_mock" and (call := call_of(above)):
        return [*_arguments(call), Setting(UNSEEN, None)]
    if isinstance(above, ast.Call) and builtin_call(above, "type") and (setting := _setting_at(above)):
        given = argument(setting.value, None, "return_value") if isinstance(setting.value, ast.Call) else None
        return [Setting(setting.chain, given), Setting(UNSEEN, None)]
    return []


def _test_classes(project: Project) -> set[str]:
    modules = project.memo(_test_modules)
    aliases = {alias.asname for module in modules for alias in module.nodes(ast.alias) if alias.asname}
    return aliases.union(definition.name for module in modules for definition in module.nodes(ast.ClassDef))


def _members(call: ast.Call) -> Iterator[Setting]:
    """The attributes of a plain class of the tests that are named like fields of the SDK."""
    if last_name(call) not in module_of(call).project.memo(_test_classes):
        return
    classes = [atom.node for atom in type_of(call.func) if isinstance(atom, Class)]
    if len(classes) != 1 or not is_test(module_of(classes[0])) or sdk_bases(classes[0], type_of):
        return
    owners = hierarchy(classes[0], type_of)
    if sum(len(owner.bases) for owner in owners) >= len(owners):
        return
    spelled = (field_names() & {*module.binders, *module.attributes} for module in set(map(module_of, owners)))
    for name in sorted(set().union(*spelled)):
        for binder in (binder for owner in owners for binder in member_binders(owner, name)):
            yield Setting((name,), argument(call, None, name) or getattr(parent(binder), "value", None))


def _same_attribute(call: ast.Call) -> Iterator[ast.expr]:
    """After `event.status = Mock()`, each `event.status` until the next such assignment."""
    holder = holder_of(call)
    if not isinstance(holder, ast.Attribute):
        return
    for node in sorted(module_of(call).attributes[holder.attr], key=start):
        if start(node) > end(call) and scope_of(node) is scope_of(call) and access_path(node) == access_path(holder):
            if not isinstance(node.ctx, ast.Load):
                return
            yield node


def _setting_at(place: ast.expr) -> Setting | None:
    chain, whole = chain_above(place)
    match above := parent(whole):
        case ast.Assign(targets=[target], value=value) if chain and target is whole:
            return Setting(chain, value, above)
        case ast.Delete(targets=[_]) if chain:
            return Setting(chain, None, above)
        case ast.Call(args=[owner, name]) if builtin_call(above, "delattr") and owner is whole:
            statement = parent(above)
            return Setting((*chain, string(name) or ""), None, statement) if isinstance(statement, ast.Expr) else None
    return None
