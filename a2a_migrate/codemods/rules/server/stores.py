"""The SDK's own stores, which copy, partition and read other columns on 1.x."""

import ast
from pathlib import Path

from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import Module, module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.relevance import imported_module, is_test_file
from a2a_migrate.analysis.syntax import argument, call_of, keyword, last_name, receiving_call, statement_of, string
from a2a_migrate.analysis.types import sdk_names
from a2a_migrate.analysis.variables import resolve
from a2a_migrate.codemods.access import sdk_classes, sdk_name
from a2a_migrate.codemods.edits import Append, Fix, InsertBefore, Ref, code, fix, manual, put
from a2a_migrate.codemods.registry import SdkCall, rule
from a2a_migrate.codemods.rules.wire.origins import origins


def _names_callers(module: Module) -> bool:
    """Whether this file tells the SDK who is calling."""
    assigned = (node.value for node in module.attributes.get("user", ()) if isinstance(node.ctx, ast.Store))
    built = filter(None, map(call_of, module.names.get("ServerCallContext", ())))
    return not is_test_file(module.path) and (
        "AuthenticationMiddleware" in module.names
        or any("ServerCallContext" in sdk_classes(context) for context in assigned)
        or any(keyword(call, "user") for call in built)
    )


def _imported_by(module: Module) -> set[Path | None]:
    sources = ((imported_module(alias), alias.name) for alias in module.nodes(ast.alias))
    return {resolve(module, dotted) for source, name in sources for dotted in (source, f"{source}.{name}")}


def _authenticating(project: Project) -> list[Module]:
    return list(filter(_names_callers, project.modules.values()))


def _has_named_callers(module: Module) -> bool:
    """Whether callers are named in this file or in one that is an import away, and not just in some other agent."""
    return not is_test_file(module.path) and any(
        other is module
        or not _imported_by(module).isdisjoint([other.path, other.path.with_name("__init__.py")])
        or module.path in _imported_by(other)
        for other in module.project.memo(_authenticating)
    )


@rule("task-store", SdkCall)
def keep_stored_objects(call: ast.Call) -> Fix | None:
    if call.args or call.keywords or sdk_name(call.func) != "InMemoryTaskStore":
        return None
    edit = Append(call, code("use_copying=False"))
    if _has_named_callers(module_of(call)):
        when = "if users share tasks, or are named only by a `RequestContextBuilder`"
        message = f"on 1.x each user sees only their own tasks: {when}, pass `owner_resolver=lambda _: ''`"
        return manual(call, message, edit).ambiguous()
    return fix(call, "on 1.x the store keeps copies, so later changes to a task do not reach it", edit).ambiguous()


@rule("task-store", ast.ClassDef)
def subclass_plain_store(definition: ast.ClassDef) -> Fix | None:
    if not (base := next((base for base in definition.bases if sdk_name(base) == "InMemoryTaskStore"), None)):
        return None
    message = "on 1.x `InMemoryTaskStore` keeps copies, apart for each user, and has no `tasks` or `lock`"
    return fix(base, message, put(base, "CompatTaskStore")).ambiguous()


@rule("task-store", ast.Attribute, attributes=lambda: ("tasks", "lock"))
def look_inside_store(node: ast.Attribute) -> Fix | None:
    if "InMemoryTaskStore" not in sdk_names(type_of(node.value)):
        return None  # The project's subclasses get both from `CompatTaskStore`.
    message = f"`InMemoryTaskStore` has no `{node.attr}` on 1.x"
    if node.attr == "lock":
        return manual(node, f"{message}: give your own code an `asyncio.Lock`")
    if not isinstance(node.ctx, ast.Load):
        return manual(node, f"{message}: fill it with `save`, or make a new store")
    return fix(node, message, put(node, "stored_tasks($store)", store=node.value))


def _starts_empty(store: ast.Call) -> bool:
    """Whether the database is SQLite in memory."""
    engine = argument(store, 0, "engine")
    engines = [node for node, _ in origins(engine)] if engine else []
    built = [node for node in engines if isinstance(node, ast.Call) and last_name(node) == "create_async_engine"]
    urls = [string(url) or "" for call in built for url, _ in origins(argument(call, 0, "url") or call)]
    return bool(built) and built == engines and all(url.endswith((":memory:", "sqlite://")) for url in urls)


@rule("database-store", SdkCall, ast.ClassDef)
def convert_rows_first(node: ast.Call | ast.ClassDef) -> Fix | None:
    for name in node.bases if isinstance(node, ast.ClassDef) else [node.func]:
        if sdk_name(name) in ("DatabaseTaskStore", "DatabasePushNotificationConfigStore"):
            if isinstance(node, ast.Call) and _starts_empty(node):
                return None
            message = "1.x cannot read the rows that 0.3 stored: run `a2a-migrate convert-db` before this server starts"
            return manual(name, message).ambiguous()
    return None


@rule("database-store", ast.Attribute, attributes=lambda: ("task_model",))
def use_table_directly(node: ast.Attribute) -> Fix | None:
    if "DatabaseTaskStore" not in sdk_classes(node.value):
        return None
    message = "on 1.x the JSON columns of this table take and give plain 1.0 dictionaries, and each row needs an owner"
    return manual(node, message).ambiguous()


@rule("task-store", ast.keyword)
def split_notifier(named: ast.keyword) -> Fix | None:
    """0.2 had one object that both kept the configs and sent the notifications."""
    notifier = named.value
    if named.arg != "push_notifier" or not isinstance(notifier, ast.Call) or not (handler := receiving_call(notifier)):
        return None
    http = argument(notifier, 0, "httpx_client")
    if sdk_name(notifier.func) != "InMemoryPushNotifier" or not http or "push_configs" in module_of(named).names:
        return None
    store = code("push_configs = $cls()", cls=Ref("a2a.server.tasks.InMemoryPushNotificationConfigStore"))
    return fix(
        named,
        "`InMemoryPushNotifier` is now a config store and a sender",
        InsertBefore(statement_of(handler), store),
        put(named, "push_config_store=push_configs"),
        Append(handler, code("push_sender=CompatPushSender($http, push_configs)", http=http)),
    )
