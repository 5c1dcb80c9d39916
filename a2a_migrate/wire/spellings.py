"""Every key under which a field may arrive, and the forms in which that key is right."""

from functools import cache
from typing import NamedTuple

from a2a_migrate import schema
from a2a_migrate.wire.run import KIND, REST, V03, V1


class Spelling(NamedTuple):
    field: schema.Field
    forms: int  # None of them, for a spelling that only guides and older versions have


@cache
def _paths(name: str) -> dict[str, Spelling]:
    entry = schema.objects()[name]
    found: dict[str, Spelling] = {}

    def add(path: str | None, field: schema.Field, forms: int) -> None:
        for key in {path, schema.snake_case(path), schema.python_name(path)} if path else ():
            # Where one key means a different field in each version, the later, 0.3, meaning stands.
            found[key] = Spelling(field, forms | (found[key].forms if key in found else 0))

    fields = [*entry.fields.values(), *entry.removed.values()]
    for field in entry.fields.values():
        add(field.json_name, field, V1)
    for field in fields:
        add(field.v03, field, KIND)
        add(field.rest, field, REST)
        for other in field.also:
            add(other, field, 0)
    return found


@cache
def spellings(name: str, group: str = "") -> dict[str, Spelling]:
    """The keys of the object `name`, or of one of the groups in which 0.3 nested its fields."""
    paths = ((*path.rpartition("."), spelling) for path, spelling in _paths(name).items())
    return {key: spelling for parent, _, key, spelling in paths if parent == group}


@cache
def groups(name: str) -> dict[str, str]:
    """The keys under which 0.3 nested fields that 1.0 has side by side, each with its proper spelling."""
    proper = {
        path.partition(".")[0] for field in schema.objects()[name].fields.values() if "." in (path := field.v03 or "")
    }
    return {key: group for group in proper for key in (group, schema.snake_case(group))}


@cache
def discriminator(name: str) -> tuple[str, str] | None:
    """The key and the value by which a 0.3 object says what it is."""
    entry = schema.objects()[name]
    if entry.kind:
        return "kind", entry.kind
    return ("type", entry.scheme_type) if entry.scheme_type else None


@cache
def markers(name: str) -> dict[str, int]:
    """Keys of the object `name` that are not fields, with the forms that have them."""
    structural = {
        "Part": {"kind": KIND},
        "SecurityScheme": {"type": V03},
        "TaskStatusUpdateEvent": {"state": 0},
        "TaskPushNotificationConfig": dict.fromkeys(("name", "parent", "config", "configId", "config_id"), REST),
    }
    own = {"kind": KIND} if schema.objects()[name].kind else {}
    return structural.get(name, {}) | own | dict.fromkeys(groups(name), V03)


def find_key(source: dict[str, object], name: str, json_name: str) -> str | None:
    """The key, in any spelling, under which `source` has a value for a field of the object `name`."""
    keys = spellings(name)
    return next((key for key in keys if keys[key].field.json_name == json_name and source.get(key) is not None), None)
