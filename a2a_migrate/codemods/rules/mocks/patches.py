"""Patches and stubs, which name what they replace in a string."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import Module, module_of
from a2a_migrate.analysis.syntax import argument, is_constant, keyword, last_name, parent, string
from a2a_migrate.analysis.types import External, OwnModule, Symbol, literals
from a2a_migrate.analysis.variables import binder_type, resolve
from a2a_migrate.codemods.access import sdk_classes, sdk_name
from a2a_migrate.codemods.bundle import is_helper
from a2a_migrate.codemods.edits import Append, Fix, Ref, code, fix, literal, manual, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.client.configs import hides_options
from a2a_migrate.codemods.rules.client.factories import CONNECTIONS, factory_is_replaced
from a2a_migrate.codemods.rules.names import change_of
from a2a_migrate.codemods.rules.server.classes import SUCCESSORS
from a2a_migrate.codemods.usage import is_exported

_ALWAYS_REPLACED = {**CONNECTIONS, "apply_history_length": "with_last_messages"}


@rule("patch-target", calls=("patch", "object", "setattr", "delattr"))
def patch_new_target(call: ast.Call) -> Fix | None:
    name = last_name(call)
    is_monkeypatch = name in ("setattr", "delattr") and isinstance(call.func, ast.Attribute)
    is_patch_object = name == "object" and last_name(getattr(call.func, "value", None)) == "patch"
    if not (name == "patch" or is_monkeypatch or is_patch_object) or not (target := argument(call, 0, "target")):
        return None
    dotted, attribute = string(target), argument(call, 1, "attribute")
    path = dotted or f"{last_name(target)}.{string(attribute)}"
    if f".{path}".endswith(".ClientFactory.connect"):
        return _creating(call, "raising=False" if is_monkeypatch else "create=True")
    if dotted:
        return _by_path(target, dotted.split(".")) if all(map(str.isidentifier, dotted.split("."))) else None
    return _on_object(target, attribute) if attribute and string(attribute) and name != "patch" else None


def _creating(patch: ast.Call, option: str) -> Fix | None:
    """The migrated code calls this method where a patch provides it."""
    if keyword(patch, option.partition("=")[0]):
        return None
    return fix(patch, "1.x has no `ClientFactory.connect`, so the patch must create it", Append(patch, code(option)))


def _by_path(text: ast.expr, words: list[str]) -> Fix | None:
    """The path is a module, a name in it, and perhaps a member of that."""
    here = module_of(text)
    for cut in (len(words) - 1, len(words) - 2):
        home, name, members = words[: max(cut, 0)], words[cut], words[cut + 1 :]
        path = resolve(here, ".".join(home)) if home else None
        if path in here.project.modules:
            module = here.project.modules[path]
            return _in_module(text, module, home, name, members)
        if home[:1] == ["a2a"] and not path and isinstance(symbol := sdk.external(".".join([*home, name])), Symbol):
            return _in_sdk(text, symbol, members)
    if words[0] == "a2a" and sdk.is_gone_module(".".join(words)) and not resolve(here, "a2a"):
        return manual(text, f"1.x has no `{'.'.join(words)}`: patch what the migrated code calls")
    return None


def _on_object(owner: ast.expr, text: ast.expr) -> Fix | None:
    name, modules = string(text) or "", module_of(text).project.modules
    for atom in type_of(owner):
        if isinstance(atom, OwnModule) and atom.path in modules:
            return _in_module(text, modules[atom.path], [], name, [])
        if isinstance(atom, External) and isinstance(symbol := sdk.external(f"{atom.dotted}.{name}"), Symbol):
            if _is_bypassed(symbol, text):
                return _bypassed(text, symbol)
            return _without_successor(text, symbol) if change_of(symbol.origin) else None
    classes = [named] if (named := sdk_name(owner)) else sdk_classes(owner)
    return next(filter(None, (_retargeted(text, [], [], cls, [name]) for cls in classes)), None)


def _in_module(text: ast.expr, module: Module, home: list[str], name: str, members: list[str]) -> Fix | None:
    """A name that the project's module imports from the SDK."""
    binders = module.variables(name).get(module.tree, [])
    if not binders and _is_migrated_name(name) and "*" not in module.binders and "__getattr__" not in module.binders:
        advice = f"`{module.path.name}` no longer uses `{name}`: patch what it calls instead"
        return manual(text, advice).in_any_era()
    for alias in (binder for binder in binders if isinstance(binder, ast.alias)):
        for symbol in (atom for atom in binder_type(alias, type_of) if isinstance(atom, Symbol)):
            if helper := _called_instead(symbol.name, module):
                found = _retargeted(text, [*home, name], [*home, helper], helper, members)
                return found and found.ambiguous()
            if not (to := _successor(symbol)):
                return _without_successor(text, symbol)
            new = name if alias.asname or is_exported(alias) else to.rpartition(".")[2]
            found = _retargeted(text, [*home, name], [*home, new], symbol.name, members)
            return found and found.ambiguous(symbol.name in SUCCESSORS)
    return None


def _called_instead(name: str, module: Module) -> str | None:
    """The helper that the migrated module calls in place of a name that 1.x still has."""
    if name not in ("ClientFactory", "ClientConfig", *_ALWAYS_REPLACED):
        return None
    calls = [call for call in module.nodes(ast.Call) if sdk_name(call.func) == name]
    if name == "ClientFactory" and factory_is_replaced(module):
        return "ConsumingFactory"
    if name == "ClientConfig" and calls and all(map(hides_options, calls)):
        return "client_config"
    return _ALWAYS_REPLACED.get(name) if calls else None


def _is_bypassed(symbol: Symbol, text: ast.expr) -> bool:
    return any(
        _called_instead(symbol.name, module_of(call)) for call in module_of(text).project.calls_named(symbol.name)
    )


def _bypassed(text: ast.expr, symbol: Symbol) -> Fix:
    advice = f"the migrated code calls a helper in place of `{symbol.name}`: patch that, in the module that calls it"
    return manual(text, advice).ambiguous()


def _is_migrated_name(name: str) -> bool:
    changed = (path for old, change in sdk.changes().items() for path in (old, change.to or ""))
    return name in sdk.known_names() or is_helper(name) or any(path.endswith(f".{name}") for path in changed)


def _successor(symbol: Symbol) -> str | None:
    """The dotted path or the helper that migrated code uses in place of a name."""
    if symbol.name in SUCCESSORS:
        return SUCCESSORS[symbol.name][0]
    change = change_of(symbol.origin)
    return symbol.origin if not change else None if change.by_rule else change.to


def _without_successor(text: ast.expr, symbol: Symbol) -> Fix:
    return manual(text, f"1.x has no `{symbol.origin}` to patch: patch what the migrated code calls")


def _in_sdk(text: ast.expr, symbol: Symbol, members: list[str]) -> Fix | None:
    if not members and _is_bypassed(symbol, text):
        return _bypassed(text, symbol)
    if not (to := _successor(symbol)):
        return _without_successor(text, symbol)
    if "." in to:
        return _retargeted(text, symbol.origin.split("."), to.split("."), symbol.name, members)
    # Only the imported helper knows the package in which its module lies.
    rest = ".".join([to, *(_new_member(symbol.name, member) for member in members)])
    path = code('$helper.__module__ + ".$rest"', helper=Ref(to), rest=rest)
    found = fix(text, f"the migrated code calls `{to}` in place of `{symbol.name}`", put(text, path))
    return found.ambiguous(symbol.name in SUCCESSORS)


def _new_member(owner: str, name: str) -> str:
    found = sdk.member(owner, name)
    return (found and found[1].becomes) or name


def _retargeted(text: ast.expr, old: list[str], new: list[str], owner: str, members: list[str]) -> Fix | None:
    if members and (found := sdk.member(owner, members[0])) and found[1].gone:
        return manual(text, f"1.x has no `{owner}.{members[0]}` to patch: {found[1].gone}")
    before, after = ".".join(old + members), ".".join(new + [_new_member(owner, name) for name in members])
    if before == after:
        return None
    return fix(text, f"`{before}` is `{after}` once the code is on 1.x", put(text, literal(after)))


@rule("stubbed-sdk", ast.Attribute, attributes=lambda: ("modules",))
def stub_new_modules(modules: ast.Attribute) -> Fix | None:
    if last_name(modules.value) != "sys":
        return None
    stubs = {
        name: stub
        for key, stub in _stubs(modules)
        for name in _module_names(key)
        if name.partition(".")[0] == "a2a" and not resolve(module_of(modules), "a2a")
    }
    # None makes an import fail, which still tests what it did while the module exists.
    gone = [name for name in stubs if sdk.is_gone_module(name)]
    if gone and not any(name not in gone and is_constant(stub, None) for name, stub in stubs.items()):
        return manual(modules, f"1.x has no `{gone[0]}`: stub what the migrated code imports, or use the real SDK")
    if any(not is_constant(stub, None) for name, stub in stubs.items() if name in ("a2a.types", "a2a.utils")):
        advice = "this stubs SDK 0.3: stub what the migrated code imports, or use the real SDK"
        return manual(modules, advice).ambiguous()
    return None


def _stubs(modules: ast.expr) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each key that is put in `sys.modules` here, with its value."""
    above = parent(modules)
    call = parent(above) if isinstance(above, ast.Attribute) else above
    if isinstance(above, ast.Subscript) and isinstance(statement := parent(above), ast.Assign):
        yield from [(above.slice, statement.value)] if above in statement.targets else ()
    elif isinstance(call, ast.Call) and last_name(call) in ("setitem", "setdefault") and len(call.args) > 1:
        yield call.args[-2], call.args[-1]
    elif isinstance(call, ast.Call) and last_name(call) in ("dict", "update") and call.args:
        for written in literals(type_of(call.args[-1])):
            pairs = zip(written.keys, written.values, strict=True) if isinstance(written, ast.Dict) else ()
            yield from ((key, value) for key, value in pairs if key)


def _module_names(key: ast.expr) -> list[str]:
    return [name for name in map(string, literals(type_of(key))) if name]
