"""Names that moved, were renamed or are gone."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.annotations import unquote
from a2a_migrate.analysis.calls import nicknames
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import bound_name, module_of
from a2a_migrate.analysis.relevance import imported_module, is_sdk_import
from a2a_migrate.analysis.syntax import alternatives, in_annotation, last_name, lineage, parent
from a2a_migrate.analysis.types import External, OwnModule, Symbol
from a2a_migrate.analysis.variables import binder_type
from a2a_migrate.codemods.access import symbol_of
from a2a_migrate.codemods.edits import Code, Fix, Import, Ref, code, either, fix, manual, put
from a2a_migrate.codemods.idioms import placeholder
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.part_classes import kind_as_value
from a2a_migrate.codemods.symbols import sdk_homes
from a2a_migrate.codemods.usage import is_exported, uses_of


@cache
def change_of(origin: str) -> sdk.Change | None:
    """What became of a dotted name, also when it was reached through a module that merely imported it."""
    if origin in sdk.changes():
        return sdk.changes()[origin]
    name = origin.rpartition(".")[2]
    if sdk.is_gone_module(origin):
        elsewhere = next((change for path, change in sdk.changes().items() if path.endswith(f".{name}")), None)
        home = sdk_homes().get(name) if not origin.startswith("a2a.grpc") else None
        return elsewhere or sdk.Change(home and f"{home}.{name}", advice="its module is gone")
    return sdk.changes().get(f"a2a.types.{name}") if name not in sdk_homes() else None


def _short(dotted: str) -> str:
    return dotted.rpartition(".")[2]


def _new_name(to: str) -> Code:
    return code(to) if to == "str" else code("$name", name=Ref(to))


def _describe(name: str, change: sdk.Change) -> str:
    if not change.to:
        return f"1.x has no `{name}`: {change.advice}"
    if "." not in change.to and not change.by_rule:
        return f"1.x has no `{name}` that behaves the same; `{change.to}` of `_a2a_compat.py` does"
    return f"`{name}` is `{change.to}` on 1.x"


def _origin(alias: ast.alias) -> str | None:
    if is_sdk_import(alias) and not module_of(alias).project.resolve(module_of(alias).path, imported_module(alias)):
        is_plain = isinstance(parent(alias), ast.Import)
        return alias.name if is_plain else f"{imported_module(alias)}.{alias.name}"
    if alias.name in sdk.known_names() or alias.name in module_of(alias).project.memo(nicknames):
        return next((atom.origin for atom in binder_type(alias, type_of) if isinstance(atom, Symbol)), None)
    return None


@rule("import", ast.alias)
def import_from_new_home(alias: ast.alias) -> Fix | None:
    origin = _origin(alias)
    if not origin or sdk.is_new_module(origin) or not (change := change_of(origin)):
        return None
    local, name = bound_name(alias), _short(origin)
    if isinstance(parent(alias), ast.Import) and not alias.asname:
        return fix(alias, f"1.x has no module `{origin}`", Import(alias, code("import a2a.types")))
    stand_in = (
        code("$local = $placeholder", local=local, placeholder=placeholder(name, "removed-name"))
        if name != "*"
        else None
    )
    to = None if change.by_rule else change.to
    if not to and is_exported(alias):
        return manual(alias, _describe(name, change) + ", but this module exports it", Import(alias, stand_in))
    return fix(alias, _describe(name, change), Import(alias, stand_in, to))


def _is_imported_by_name(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and any(isinstance(b, ast.alias) for b in module_of(node).bindings(node.id, node))


def _is_variable(node: ast.expr) -> bool:
    """Whether this merely holds an SDK name, which is rewritten where it was put there."""
    if isinstance(node, ast.Attribute):
        return not any(isinstance(atom, External) for atom in type_of(node.value)) and not any(
            isinstance(atom, OwnModule) for atom in type_of(node.value)
        )
    return (
        isinstance(node, ast.Name) and bool(module_of(node).bindings(node.id, node)) and not _is_imported_by_name(node)
    )


def _names_a_type(node: ast.expr) -> bool:
    for child, above in lineage(node):
        if isinstance(above, ast.Call):
            return last_name(above) in ("cast", "TypeVar") and child in above.args[:1]
        if isinstance(above, ast.Subscript) and child is above.slice and (last_name(above.value) or "x")[0].isupper():
            return True
        if isinstance(above, ast.stmt):
            return in_annotation(node) or _is_alias_for_types(above)
    return False


def _is_alias_for_types(statement: ast.stmt) -> bool:
    """A union, or a tuple that only this file's `isinstance` tests read: their rule spells it out."""
    match statement:
        case ast.Assign(targets=[ast.Name() as name], value=value) | ast.AnnAssign(ast.Name() as name, value=value):
            reads = module_of(name).reads(name.id, name)
            is_tested = bool(reads) and all(last_name(parent(read)) == "isinstance" for read in reads)
            return isinstance(value, ast.BinOp | ast.Subscript) or (isinstance(value, ast.Tuple) and is_tested)
    return False


def _changed_uses(tree: ast.Module) -> Iterator[tuple[ast.expr, str, sdk.Change]]:
    module = module_of(tree)
    aliases = [alias for alias in module.nodes(ast.alias) if _origin(alias)]
    words = sdk.known_names() | {bound_name(alias) for alias in aliases} | module.project.memo(nicknames)
    for index in (module.names, module.attributes):
        for node in (node for word, nodes in index.items() if word in words for node in nodes):
            if isinstance(node.ctx, ast.Load) and not _is_variable(node) and (found := _changed(node)):
                yield node, *found


def _changed(node: ast.expr) -> tuple[str, sdk.Change] | None:
    if symbol := symbol_of(node):
        change = change_of(symbol.origin)
        return (_short(symbol.origin), change) if change else None
    gone = [atom.dotted for atom in type_of(node) if isinstance(atom, External) and sdk.is_gone_module(atom.dotted)]
    above = parent(node)
    is_whole = not isinstance(above, ast.Attribute) or not symbol_of(above)
    if gone and is_whole and _is_imported_by_name(node) and (change := change_of(gone[0])):
        return _short(gone[0]), change
    return None


@rule("renamed", ast.Module)
def use_new_name(tree: ast.Module) -> Iterator[Fix]:
    for node, name, change in _changed_uses(tree):
        is_imported = _is_imported_by_name(node)
        if change.by_rule and not _names_a_type(node) and (kind := kind_as_value(node)):
            yield replace(fix(node, _describe(name, change), put(node, kind)).under("part-test"), fallback=True)
        elif not change.to or (change.by_rule and not _names_a_type(node)):
            message = _describe(name, change) + (", so say here which kind is meant" if change.to else "")
            stopgap = () if is_imported else (put(node, placeholder(name, "removed-name")),)
            yield replace(manual(node, message, *stopgap).under("removed-name"), fallback=True)
        elif change.by_rule or not is_imported or (last_name(node) == name != _short(change.to)):
            yield replace(fix(node, _describe(name, change), put(node, _new_name(change.to))), fallback=True)


@rule("renamed", ast.BinOp, ast.Tuple)
def merge_union(node: ast.BinOp | ast.Tuple) -> Fix | None:
    """`TextPart | DataPart` would become `Part | Part`."""
    above = parent(node)
    is_union = isinstance(above, ast.Subscript) and last_name(above.value) == "Union"
    if isinstance(node, ast.BinOp):
        is_union = isinstance(node.op, ast.BitOr) and not isinstance(above, ast.BinOp) and _names_a_type(node)
    if not is_union:
        return None
    members: dict[object, Code | ast.expr] = {}
    for option in (options := alternatives(node)):
        symbol = symbol_of(option)
        to = (found := _changed(option)) and found[1].to
        members.setdefault(_short(to or symbol.name) if symbol else option, _new_name(to) if to else option)
    if len(members) == len(options):
        return None
    target = above if isinstance(node, ast.Tuple) else node
    if isinstance(above, ast.Subscript) and isinstance(node, ast.Tuple) and len(members) > 1:
        merged = put(target, "$union[$members]", union=above.value, members=list(members.values()))
    else:
        merged = put(target, either(*members.values(), operator="|"))
    return fix(node, "these classes are one on 1.x", merged).ambiguous(not any(map(_changed, options)))


@rule("renamed", ast.alias)
def use_new_name_in_quotes(alias: ast.alias) -> Iterator[Fix]:
    for text in uses_of(alias) if _origin(alias) else ():
        if isinstance(text, ast.Constant) and (quoted := unquote(text)):
            names = (node for node in ast.walk(quoted) if isinstance(node, ast.Name | ast.Attribute))
            new = {ast.unparse(node): found[1].to for node in names if (found := _changed(node)) and found[1].to}
            if new and not re.search(r"""["'$\\\n]""", source := str(text.value)):
                holes = {f"name{n}": _new_name(to).holes.get("name", to) for n, to in enumerate(new.values()) if to}
                for hole, old in zip(holes, new, strict=True):
                    source = re.sub(rf"(?<![\w.]){re.escape(old)}\b", f"${{{hole}}}", source)
                yield fix(text, "a class in this annotation has another name on 1.x", put(text, f'"{source}"', **holes))


@rule("removed-name", calls=["removed_in_v1"])
def placeholder_remains(call: ast.Call) -> Fix | None:
    if not call.args:
        return None
    message = f"this stands in for {ast.unparse(call.args[0])}, and raises when used; delete it once nothing needs it"
    return manual(call, message).in_any_era()
