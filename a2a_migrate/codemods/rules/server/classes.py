"""Classes that 1.x still exports under their old names, but with other behaviour."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.relevance import imported_module
from a2a_migrate.analysis.syntax import call_of, keyword, unpacks
from a2a_migrate.codemods.access import sdk_name
from a2a_migrate.codemods.edits import Fix, Import, Ref, fix, put
from a2a_migrate.codemods.registry import rule

SUCCESSORS = {
    "BasePushNotificationSender": ("CompatPushSender", "posts single events in 1.0 JSON, even to 0.3 subscribers"),
    "DefaultRequestHandler": ("CompatRequestHandler", "is a stricter engine that needs a card and lists all tasks"),
    "EventConsumer": ("CompatEventConsumer", "ends a stream by its state, not by `final`"),
    "ResultAggregator": ("CompatResultAggregator", "ends a stream by its state, and calls back for every event"),
    "GrpcHandler": ("GrpcAgent", "takes no card and lists all tasks"),
}


def _is_old_call(use: ast.expr, name: str) -> bool:
    if not (call := call_of(use)) or unpacks(call):
        return False
    if name == "GrpcHandler":
        return bool(keyword(call, "agent_card"))
    return name == "DefaultRequestHandler" and len(call.args) < 3 and not keyword(call, "agent_card")


@rule("server-class", ast.Module)
def keep_old_behaviour(tree: ast.Module) -> Iterator[Fix]:
    module = module_of(tree)
    for name, (successor, change) in SUCCESSORS.items():
        aliases = [a for a in module.nodes(ast.alias) if a.name == name and imported_module(a).startswith("a2a.")]
        words = {name, *(alias.asname for alias in aliases if alias.asname)}
        nodes = [node for word in words for node in (*module.names.get(word, ()), *module.attributes.get(word, ()))]
        uses = [node for node in nodes if isinstance(node.ctx, ast.Load) and sdk_name(node) == name]
        if any((call := call_of(use)) and keyword(call, "agent_card") for use in uses) and name != "GrpcHandler":
            continue
        message = f"on 1.x `{name}` {change}; `{successor}` of `_a2a_compat.py` behaves as before"
        is_old = any(_is_old_call(use, name) for use in uses)
        for alias in aliases:
            yield fix(alias, message, Import(alias, None, successor)).ambiguous(not is_old)
        for use in uses:
            if getattr(use, "id", name) == name:
                yield fix(use, message, put(use, "$name", name=Ref(successor))).ambiguous(not is_old)
