"""The exceptions of clients."""

import ast
from collections.abc import Iterator

from a2a_migrate.analysis import sdk
from a2a_migrate.analysis.flow import reads_of
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.module import module_of
from a2a_migrate.analysis.syntax import (
    alternatives,
    argument,
    builtin_call,
    call_of,
    in_annotation,
    is_repeatable,
    last_name,
    lineage,
    parent,
    probed_attribute,
)
from a2a_migrate.analysis.types import sdk_names
from a2a_migrate.analysis.variables import reaching
from a2a_migrate.codemods.access import callee, sdk_name
from a2a_migrate.codemods.edits import Edit, Fix, InsertBefore, Ref, Value, code, either, fix, manual, put
from a2a_migrate.codemods.idioms import new_variable
from a2a_migrate.codemods.registry import rule
from a2a_migrate.codemods.sinks import is_logged, is_shown
from a2a_migrate.codemods.usage import helper_called

_TESTS = {
    "A2AClientHTTPError": "is_http_error",
    "A2AClientJSONError": "is_json_error",
    "A2AClientJSONRPCError": "is_rpc_error",
}
_OWN_CLASSES = {"A2AClientHTTPError": "ClientHTTPError", "A2AClientJSONError": "ClientJSONError"}
_ANY_ERROR = Ref("a2a.utils.errors.A2AError")
_WIDER = "on 1.x an agent's errors are no `A2AClientError`; `A2AError` is the base of both"


def _uses(tree: ast.Module) -> Iterator[tuple[ast.expr, str]]:
    module = module_of(tree)
    renamed = {alias.asname for alias in module.nodes(ast.alias) if alias.name.startswith("A2AClient")}
    for index in (module.names, module.attributes):
        for word in (word for word in index if word.startswith("A2AClient") or word in renamed):
            for node in index[word]:
                if isinstance(node.ctx, ast.Load) and (name := sdk_name(node)) in (*_TESTS, "A2AClientError"):
                    yield node, name


@rule("client-error", ast.Module)
def use_error_class(tree: ast.Module) -> Iterator[Fix | None]:
    for node, name in _uses(tree):
        place, user = next(pair for pair in lineage(node) if not isinstance(pair[1], ast.Tuple | ast.BinOp))
        is_test = isinstance(user, ast.Call) and builtin_call(user, "isinstance") and user.args[1:] == [place]
        if name == "A2AClientError":
            if not call_of(node) and not isinstance(user, ast.ClassDef) and not in_annotation(node):
                yield fix(node, _WIDER, put(node, "$base", base=_ANY_ERROR)).ambiguous()
        elif isinstance(user, ast.ExceptHandler):
            yield fix(node, _gone(name), put(node, "caught_if($test)", test=Ref(_TESTS[name])))
        elif is_test and isinstance(user, ast.Call):
            yield fix(user, _gone(name), put(user, _instance_test(*user.args)))
        elif call_of(node) or isinstance(user, ast.ClassDef):
            yield _own_error(node, name)
        elif not in_annotation(node):
            yield _as_value(node, name, user)


def _gone(name: str) -> str:
    return f"1.x has no `{name}`, and tells such errors apart by their cause"


def _instance_test(value: ast.expr, classes: ast.expr) -> Value:
    options = alternatives(classes)
    others = [option for option in options if sdk_name(option) not in _TESTS]
    is_once = is_repeatable(value) or len(options) == 1
    subjects: list[Value] = [value] * len(options)
    if not is_once:
        name = new_variable("error", value)
        subjects = [code("($name := $value)", name=name, value=value), *[code(name)] * len(options)]
    helpers = [Ref(_TESTS[name]) for option in options if (name := sdk_name(option) or "") in _TESTS]
    tests = [code("$test($error)", test=test, error=error) for test, error in zip(helpers, subjects, strict=False)]
    if others:
        template = "isinstance($error, $others)" if len(others) == 1 else "isinstance($error, ($others))"
        tests.append(code(template, error=subjects[-1], others=others))
    return either(*tests)


def _own_error(node: ast.expr, name: str) -> Fix | None:
    if name in _OWN_CLASSES:
        return fix(node, _gone(name), put(node, _OWN_CLASSES[name]))
    if (call := call_of(node)) and (response := argument(call, 0, "error")):
        is_real = sdk_names(type_of(response)) == {"JSONRPCErrorResponse"}
        edit = put(call, "$response.error" if is_real else "as_coded($response.error)", response=response)
        return fix(call, "on 1.x an agent's error is raised as itself", edit)
    return None


def _as_value(node: ast.expr, name: str, user: ast.AST) -> Fix:
    """The class is handed to something that will catch it, and only a wider class is left for that."""
    edit = put(node, "$base", base=_ANY_ERROR if name == "A2AClientJSONRPCError" else Ref("a2a.client.A2AClientError"))
    is_expected = last_name(user) in ("raises", "assertRaises", "assertRaisesRegex") and parent(node) is user
    if is_expected and isinstance(parent(user), ast.withitem):
        narrowing = put(user, "raising($test, $expectation)", test=Ref(_TESTS[name]), expectation=user)
        return fix(node, _gone(name), put(node, "$base", base=_ANY_ERROR), narrowing)
    if isinstance(classes := parent(node), ast.Tuple) and (clauses := _catching(classes)):
        return fix(node, _gone(name), *_caught_in_place(classes, clauses))
    return manual(node, f"{_gone(name)}: this class is wider, so test `{_TESTS[name]}(error)` where it is caught", edit)


def _catching(classes: ast.Tuple) -> list[ast.expr]:
    """The reads of the variable that holds these classes, if each is that of an `except` in the same file."""
    match parent(classes):
        case ast.Assign(targets=[ast.Name() as target]) | ast.AnnAssign(target=ast.Name() as target):
            module, reads = module_of(classes), list(reads_of(target, anywhere=True))
            others = (other for other in module.project.modules.values() if other is not module)
            is_own = len(module.bindings(target.id, target)) == 1 and not any(target.id in one.text for one in others)
            return reads if is_own and all(isinstance(parent(read), ast.ExceptHandler) for read in reads) else []
    return []


def _caught_in_place(classes: ast.Tuple, clauses: list[ast.expr]) -> Iterator[Edit]:
    """`caught_if` looks at the exception in flight, so it cannot be kept in a variable."""
    kept = [one for one in classes.elts if sdk_name(one) not in _TESTS]
    tests = ", ".join(f"caught_if({_TESTS[name]})" for one in classes.elts if (name := sdk_name(one) or "") in _TESTS)
    yield put(classes, "($kept,)" if len(kept) == 1 else "($kept)", kept=kept)
    yield from (put(clause, f"(*$classes, {tests})", classes=ast.unparse(clause)) for clause in clauses)


@rule("client-error", ast.Attribute, attributes=lambda: ("error", "status_code"), calls=("getattr", "hasattr"))
def read_detail(node: ast.expr) -> Fix | None:
    if not (probe := probed_attribute(node)) or probe[1] not in ("error", "status_code"):
        return None
    error, name = probe
    kinds = sdk_names(type_of(error)) & {*_TESTS, "A2AClientError"}
    owner = "A2AClientJSONRPCError" if name == "error" else "A2AClientHTTPError"
    message = f"the client errors of 1.x have no `{name}`"
    if not isinstance(getattr(node, "ctx", None), ast.Load | None):
        return None
    if not kinds & {owner, "A2AClientError"}:
        edit = put(error, "with_details($error)", error=error)
        return fix(node, message, edit).ambiguous() if _may_be_any_error(error) else None
    value = code("agent_error($error)" if name == "error" else "http_status($error)", error=error)
    test = code("$test($error)", test=Ref(_TESTS[owner]), error=error)
    if builtin_call(node, "hasattr"):
        value = test
    elif isinstance(node, ast.Call) and node.args[2:] and type_of(error) != sdk.described(owner):
        value = code("$value if $test else $default", value=value, test=test, default=node.args[2])
    return fix(node, message, put(node, value)).ambiguous(owner not in kinds)


@rule("client-error", ast.ExceptHandler)
def show_as_before(handler: ast.ExceptHandler) -> Iterator[Fix]:
    """Outside logs, where the text of an error may be searched or passed on."""
    if not handler.name or "A2AClient" not in (module := module_of(handler)).text:
        return
    for error in module.reads(handler.name, handler.body[0]):
        if reaching(error) != [handler] or not (is_shown(error) or _names_or_quotes(error)):
            continue
        if not is_logged(error) and sdk.has_ancestor(type_of(error), "A2AClientError"):
            edit = put(error, "as_v03_error($error)", error=error)
            yield fix(error, "this error has another class name and text on 1.x", edit).ambiguous()


def _names_or_quotes(error: ast.expr) -> bool:
    """`error.message`, or the `__name__` of its class."""
    match above := parent(error):
        case ast.Attribute(attr="__class__") | ast.Call(func=ast.Name(id="type")):
            return last_name(parent(above)) == "__name__"
    return isinstance(above, ast.Attribute) and above.attr == "message" and isinstance(above.ctx, ast.Load)


def _may_be_any_error(error: ast.expr) -> bool:
    """Whether this is declared or caught as an `Exception`, in a file that uses clients."""
    if not isinstance(error, ast.Name) or sdk_names(type_of(error)) or "a2a.client" not in module_of(error).text:
        return False
    classes = (getattr(binder, "type", None) or getattr(binder, "annotation", None) for binder in reaching(error))
    return any(last_name(cls) in ("Exception", "BaseException") for cls in classes)


@rule("client-error", ast.ExceptHandler)
def catch_grpc_error(handler: ast.ExceptHandler) -> Fix | None:
    if not handler.type or not {"AioRpcError", "RpcError"} & set(map(last_name, alternatives(handler.type))):
        return None
    if any(map(helper_called, alternatives(handler.type))):
        return None
    body = (node for statement in getattr(parent(handler), "body", ()) for node in ast.walk(statement))
    if not any(
        isinstance(node, ast.Call) and (callee(node) or "").startswith(("Client.", "ClientTransport.")) for node in body
    ):
        return None
    message = "a 1.x client raises errors of the SDK for gRPC too, with the `AioRpcError` as their cause"
    classes: list[Value] = [*alternatives(handler.type), code("caught_if(is_grpc_error)")]
    edits: list[Edit] = [put(handler.type, "($classes)", classes=classes)]
    if handler.name:
        edits.append(InsertBefore(handler.body[0], code("$name = grpc_cause($name)", name=handler.name)))
    return fix(handler, message, *edits).ambiguous()
