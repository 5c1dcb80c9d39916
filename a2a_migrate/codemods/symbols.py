"""Where each name that a template may use is imported from."""

from functools import cache

from a2a_migrate import schema
from a2a_migrate.analysis import sdk
from a2a_migrate.tables import load_table

COMPAT_MODULE = "_a2a_compat"
COMPAT_FILE = f"{COMPAT_MODULE}.py"


@cache
def sdk_homes() -> dict[str, str]:
    """The module of each name of 1.x and of other libraries; "" for a name that is itself a module."""
    found = dict.fromkeys(
        [*schema.objects(), *schema.enums(), *(e.name for e in schema.errors().values())], "a2a.types"
    )
    for change in sdk.changes().values():
        module, _, name = (change.to or "").rpartition(".")
        if module:
            found[name] = module
    return found | {name: module for module, names in load_table("rules/modules")["homes"].items() for name in names}
