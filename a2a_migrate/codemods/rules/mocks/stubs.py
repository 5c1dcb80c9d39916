"""Modules of the SDK that a test replaces in `sys.modules`."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.syntax import is_constant, last_name, parent, string
from a2a_migrate.analysis.types import literals
from a2a_migrate.analysis.variables import resolve
from a2a_migrate.codemods.edits import Fix, manual
from a2a_migrate.codemods.registry import rule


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
