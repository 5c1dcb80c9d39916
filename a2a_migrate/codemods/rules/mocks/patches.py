"""Patches, which name what they replace in a string."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import Module, assigned_value, module_of
from a2a_migrate.analysis.syntax import argument, keyword, last_name
from a2a_migrate.analysis.types import External, OwnModule, Symbol
from a2a_migrate.analysis.variables import binder_type, resolve
from a2a_migrate.codemods.access import sdk_classes, sdk_name
from a2a_migrate.codemods.bundle import is_helper
from a2a_migrate.codemods.edits import Append, Fix, Ref, code, fix, manual, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.client.configs import hides_options
from a2a_migrate.codemods.rules.client.factories import CONNECTIONS, factory_is_replaced
from a2a_migrate.codemods.rules.mocks.targets import respelled, text_of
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
    dotted, attribute = text_of(target), argument(call, 1, "attribute")
    path = dotted or f"{last_name(target)}.{text_of(attribute)}"
    if f".{path}".endswith(".ClientFactory.connect"):
        return _creating(call, "raising=False" if is_monkeypatch else "create=True")
    if dotted:
        return (
            _by_path(assigned_value(target), dotted.split("."))
            if all(map(str.isidentifier, dotted.split(".")))
            else None
        )
    return _on_object(target, attribute) if attribute and text_of(attribute) and name != "patch" else None


@rule("patch-target", calls=("multiple",))
def patch_new_targets(call: ast.Call) -> Iterator[Fix]:
    if last_name(getattr(call.func, "value", None)) != "patch" or not (target := argument(call, 0, "target")):
        return
    path = resolve(module_of(call), dotted) if (dotted := text_of(target)) else None
    module = module_of(call).project.modules.get(path) if path else _own_module(target)
    for named in call.keywords:
        if not module or not named.arg or not (new := _name_afterwards(module, named.arg)):
            continue
        message = f"`{named.arg}` is `{new}` once the code is on 1.x"
        if last_name(named.value) == "DEFAULT":
            yield manual(named, f"{message}: rename it here, and where the test receives its mock").ambiguous()
        else:
            yield fix(named, message, put(named, "$name=$value", name=new, value=named.value)).ambiguous()


@rule("patch-target", ast.Attribute, attributes=sdk.known_names)
def assign_new_target(node: ast.Attribute) -> Fix | None:
    if not isinstance(node.ctx, ast.Store) or not (module := _own_module(node.value)):
        return None
    new = _name_afterwards(module, node.attr)
    return (
        manual(node, f"`{module.path.name}` calls `{new}` once it is on 1.x: replace that").ambiguous() if new else None
    )


def _own_module(node: ast.expr) -> Module | None:
    modules = module_of(node).project.modules
    return next((modules.get(atom.path) for atom in type_of(node) if isinstance(atom, OwnModule)), None)


def _imported(module: Module, name: str) -> Iterator[tuple[ast.alias, Symbol]]:
    for alias in module.variables(name).get(module.tree, []):
        if isinstance(alias, ast.alias):
            yield from ((alias, atom) for atom in binder_type(alias, type_of) if isinstance(atom, Symbol))


def _name_afterwards(module: Module, name: str) -> str | None:
    """What the migrated module calls in place of a name that it imports from the SDK, if that is another name."""
    for alias, symbol in _imported(module, name):
        to = None if alias.asname or is_exported(alias) else _successor(symbol)
        new = _called_instead(symbol.name, module) or (to or name).rpartition(".")[2]
        return new if new != name else None
    return None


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
    name, modules = text_of(text) or "", module_of(text).project.modules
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
    for _, symbol in _imported(module, name):
        helper = _called_instead(symbol.name, module)
        if not helper and not _successor(symbol):
            return _without_successor(text, symbol)
        new = _name_afterwards(module, name) or name
        found = _retargeted(text, [*home, name], [*home, new], helper or symbol.name, members)
        return found and found.ambiguous(bool(helper) or symbol.name in SUCCESSORS)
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
    return fix(text, f"`{before}` is `{after}` once the code is on 1.x", put(text, respelled(text, after)))
