"""The SDK's own stores, which copy, partition and read other columns on 1.x."""

import ast

from a2a_migrate.analysis.classes import member_binders
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.relevance import is_test_file
from a2a_migrate.analysis.syntax import keyword
from a2a_migrate.codemods.access import callee, sdk_classes
from a2a_migrate.codemods.edits import Append, Fix, code, fix, manual, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.server.roles import own_classes


def _names_callers(project: Project) -> bool:
    """Whether the SDK is told who is calling."""
    for module in project.modules.values():
        if not is_test_file(module.path):
            assigned = (node.value for node in module.attributes.get("user", ()) if isinstance(node.ctx, ast.Store))
            if "AuthenticationMiddleware" in module.names or any(
                "ServerCallContext" in sdk_classes(c) for c in assigned
            ):
                return True
    contexts = project.calls_named("ServerCallContext")
    return any(keyword(call, "user") and not is_test_file(module_of(call).path) for call in contexts)


@rule("task-store", ast.Call)
def keep_stored_objects(call: ast.Call) -> Fix | None:
    if callee(call) != "InMemoryTaskStore" or call.args or call.keywords:
        return None
    module = module_of(call)
    edit = Append(call, code("use_copying=False"))
    if module.project.memo(_names_callers) and not is_test_file(module.path):
        message = "on 1.x each user sees only their own tasks: if users share tasks, pass `owner_resolver=lambda _: ''`"
        return manual(call, message, edit).ambiguous()
    return fix(call, "on 1.x the store keeps copies, so later changes to a task do not reach it", edit).ambiguous()


@rule("task-store", ast.Attribute, attributes=lambda: ("tasks",))
def read_stored_tasks(node: ast.Attribute) -> Fix | None:
    if "InMemoryTaskStore" not in sdk_classes(node.value) or not isinstance(node.ctx, ast.Load):
        return None
    if any(member_binders(definition, "tasks") for definition in own_classes(node.value)):
        return None
    return fix(node, "`InMemoryTaskStore` has no `tasks` on 1.x", put(node, "stored_tasks($store)", store=node.value))


@rule("database-store", ast.Call)
def convert_rows_first(call: ast.Call) -> Fix | None:
    if callee(call) not in ("DatabaseTaskStore", "DatabasePushNotificationConfigStore"):
        return None
    message = "1.x cannot read the rows that 0.3 stored: run `a2a-migrate convert-db` before this server starts"
    return manual(call, message).ambiguous()
