"""Mocks of clients, of their configs and factories, and of the httpx client below them."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.recorded import calls_mocked_by, mocked_name, recorded_argument
from a2a_migrate.analysis.syntax import call_of, keyword, last_name, parent
from a2a_migrate.analysis.types import is_vague
from a2a_migrate.codemods.access import callee, sdk_name
from a2a_migrate.codemods.edits import Fix, Remove, fix, literal, manual, put
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.rules.client.configs import OLD_OPTIONS, hides_options, option_edits
from a2a_migrate.codemods.rules.client.doubles import faked_methods
from a2a_migrate.codemods.rules.mocks.calls import EXPECTING, expected_calls
from a2a_migrate.codemods.rules.mocks.doubles import ANSWERS, is_test, spec_of

_OTHER_OPTIONS = "the migrated code passes other options to `ClientConfig`"
_MOVED = {
    "ClientConfig": {"extensions": "in the headers of its `httpx_client`"},
    "ClientFactory.create": dict.fromkeys(("consumers", "extensions"), "inside one of its `interceptors`"),
}


@rule("mock-object", ast.Name, ast.Attribute, attributes=lambda: ("Client", "BaseClient"))
def mock_both_versions(cls: ast.expr) -> Fix | None:
    call = parent(parent(cls)) if isinstance(parent(cls), ast.keyword) else parent(cls)
    if not isinstance(call, ast.Call) or spec_of(call) is not cls or not sdk_name(cls):
        return None
    if last_name(call) != "create_autospec" and faked_methods(cls) <= {"send_message"}:
        return None
    message = "the migrated code calls a mock of a client as 0.3 did, which a 1.x `spec` refuses"
    return fix(cls, message, put(cls, "ClientSpec")).ambiguous()


def _mocked_maker(mock: ast.expr) -> str | None:
    """The maker of configs or of clients for which the mock stands, if its arguments are rewritten."""
    if mocked_name(mock) not in ("ClientConfig", "create"):
        return None
    return next(
        (name for call in calls_mocked_by(mock) if (name := callee(call)) in _MOVED and not hides_options(call)), None
    )


def _moved(node: ast.AST, maker: str, option: str) -> Fix:
    return manual(node, f"the migrated code passes `{option}` to `{maker}` {_MOVED[maker][option]}: assert on that")


@rule("call-assertion", ast.Attribute, attributes=lambda: EXPECTING)
def expect_new_options(assertion: ast.Attribute) -> Iterator[Fix]:
    if not (maker := _mocked_maker(assertion.value)):
        return
    for call in expected_calls(assertion):
        for named in filter(None, (keyword(call, option) for option in _MOVED[maker])):
            if ast.unparse(named.value) in ("[]", "None"):
                yield fix(named, f"the migrated code passes no empty `{named.arg}`", Remove(named))
            else:
                yield _moved(named, maker, str(named.arg))
        if edits := list(option_edits(call)):
            yield fix(call, _OTHER_OPTIONS, *edits)


@rule("call-assertion", ast.Subscript, calls=("get",))
def read_new_option(node: ast.Subscript | ast.Call) -> Fix | None:
    if not (read := recorded_argument(node)) or not (maker := _mocked_maker(read.record.mock)):
        return None
    if isinstance(read.key, str) and read.key in _MOVED[maker]:
        return _moved(node, maker, read.key)
    if read.key == "supported_transports":
        key = node.slice if isinstance(node, ast.Subscript) else node.args[0]
        return fix(node, _OTHER_OPTIONS, put(key, literal("supported_protocol_bindings")))
    if read.key == "push_notification_configs":
        template = 'list(filter(None, [$options["push_notification_config"]]))'
        return fix(node, _OTHER_OPTIONS, put(node, template, options=read.arguments))
    return None


@rule("call-assertion", ast.Attribute, attributes=lambda: (*OLD_OPTIONS[:2], "blocking"))
def read_captured_option(node: ast.Attribute) -> Fix | None:
    """A fake has kept what it was given where its class cannot be traced, and the helpers go by the real class."""
    if not isinstance(node.ctx, ast.Load) or not is_test(module_of(node)) or not is_vague(type_of(node.value)):
        return None
    maker = "MessageSendConfiguration" if node.attr == "blocking" else "ClientConfig"
    if "config" not in ast.unparse(node.value).lower() or not module_of(node).project.calls_named(maker):
        return None
    template = "get_field($owner, $name)" if node.attr == "blocking" else "config_option($owner, $name)"
    edit = put(node, template, owner=node.value, name=literal(node.attr))
    return fix(node, f"a `{maker}` has no `{node.attr}` on 1.x", edit).ambiguous()


@rule("patch-target", ast.Module)
def fake_the_transport(tree: ast.Module) -> Iterator[Fix]:
    """The SDK's client called `post` on 0.3, and tests answered it with JSON-RPC."""
    module = module_of(tree)
    if "jsonrpc" not in module.text or "post" not in module.text or not is_test(module):
        return
    set_up = (node for node in module.attributes.get("post", ()) if not call_of(node))
    faked = [node for node in set_up if isinstance(node.ctx, ast.Store) or last_name(parent(node)) in ANSWERS]
    patched = [node for text, nodes in module.strings.items() if text.endswith("AsyncClient.post") for node in nodes]
    if (faked or patched) and module.project.memo(_only_the_sdk_posts):
        advice = "a 1.x client no longer calls `post`: give its httpx client an `httpx.MockTransport` instead"
        yield from (manual(node, advice).ambiguous() for node in (*faked, *patched))


def _only_the_sdk_posts(project: Project) -> bool:
    has_client = any(callee(call) for name in ("A2AClient", "ClientFactory") for call in project.calls_named(name))
    return has_client and all(is_test(module_of(call)) for call in project.calls_named("post"))
