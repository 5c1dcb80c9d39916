"""Where migrated code still writes or reads the JSON of 0.3 through the compatibility module."""

import ast

from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.sdk import PYDANTIC_DUMPS
from a2a_migrate.analysis.syntax import builtin_call, call_of, last_name, parent, receiving_call
from a2a_migrate.analysis.types import JSON
from a2a_migrate.codemods.edits import Fix, bridge
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.wire.conversations import conversations
from a2a_migrate.codemods.rules.wire.exchange import read_from
from a2a_migrate.codemods.rules.wire.origins import origins
from a2a_migrate.codemods.rules.wire.trail import AS_TEXT, Held, Steps, Trail, destination
from a2a_migrate.codemods.rules.wire.writing import dumped_object

_LOADERS = ("from_v03", "from_v03_json")


def _looked_into(node: ast.expr, held: Held) -> Steps | None:
    return [] if not held.inside and read_from(node) else None


@rule("old-dump", calls=["as_v03"])
def dump(call: ast.Call) -> Fix | None:
    """A dump that is only shown, or looked into on the spot, is nobody's data."""
    if not builtin_call(call, "as_v03"):
        return None
    value: ast.expr = call
    while isinstance(above := parent(value), ast.Attribute):
        value = call_of(above) or above
        if above.attr in PYDANTIC_DUMPS:
            break
    else:
        if value is not call:
            return None
    trail = Trail()
    trail.follow(value, Held("", (AS_TEXT,) * ("json" in (last_name(value) or ""))), _looked_into)
    if not trail.losses or value in conversations(call).covered:
        return None
    advice = "once its readers and stored copies are at 1.0, write it with `MessageToDict` or `MessageToJson`"
    is_read_back = builtin_call(receiving_call(trail.losses[0]), *_LOADERS)
    fate = "is kept and read back" if is_read_back else destination(trail.losses[0])
    return bridge(value, f"this 0.3 JSON {fate}; {advice}")


@rule("old-dump", calls=_LOADERS)
def load(call: ast.Call) -> Fix | None:
    """A dictionary that the program writes out is only another way to call the constructor."""
    if not builtin_call(call, *_LOADERS) or len(call.args) != 2:
        return None
    if call in conversations(call).covered:
        return None
    is_text, data = builtin_call(call, "from_v03_json"), call.args[1]
    if not (is_text or type_of(data) & JSON or any(dumped_object(node) for node, _ in origins(data))):
        return None
    return bridge(call, f"this reads 0.3 JSON; once its source is at 1.0, use `{'Parse' if is_text else 'ParseDict'}`")
