"""Rewrites the dictionaries of a request for 1.0, wherever they are built or filled in."""

import ast

from a2a_migrate import schema
from a2a_migrate.analysis.inference import type_of
from a2a_migrate.analysis.syntax import Def, call_of, is_constant, last_name, parent, statement_of, string
from a2a_migrate.codemods.access import models_of
from a2a_migrate.codemods.edits import Append, Edit, Ref, Remove, code, literal, negated, put
from a2a_migrate.codemods.rules.wire.exchange import Exchange, Site, read_from
from a2a_migrate.codemods.rules.wire.http import body_of, sending_call
from a2a_migrate.codemods.rules.wire.origins import (
    ANY_CALL,
    Calls,
    call_sites,
    entered,
    extra_arguments,
    items_of,
    origins,
)
from a2a_migrate.codemods.rules.wire.trail import AS_TEXT, EACH, Held, Steps, place_name
from a2a_migrate.codemods.rules.wire.vocabulary import FILE, REQUEST, enum_names, old_fields

Key = ast.expr | ast.keyword

_WEBHOOK = "it configures a webhook, which 1.0 sends single events instead of whole tasks"


def dumped_object(node: ast.AST) -> ast.expr | None:
    """`x` in `as_v03(x).model_dump(...)`, and in the `x.model_dump(...)` that this was."""
    match node:
        case ast.Call(func=ast.Attribute(value=value, attr="model_dump" | "dict")):
            if isinstance(value, ast.Call) and last_name(value) == "as_v03":
                return value.args[0]
            return value if models_of(type_of(value)) else None
    return None


class Writer:
    """Adds to an exchange the edits that its request needs, or the reasons why it cannot have them."""

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._done: set[tuple[ast.AST, Calls]] = set()

    def envelope(self, request: ast.expr, calls: Calls) -> None:
        if params := items_of(request).get("params"):
            self.params(params, calls)
        self._exchange.request.follow(request, Held(REQUEST, calls=calls), self._use)

    def params(self, value: ast.expr, calls: Calls) -> None:
        assert self._exchange.method
        if "Push" in self._exchange.method.params:
            self._exchange.obstacles.append(_WEBHOOK)
        else:
            self.write(value, self._exchange.method.params, calls)

    def write(self, value: ast.expr, shape: str, calls: Calls, *, listed: bool = False) -> None:
        for origin, by in origins(value, calls):
            if (origin, by) in self._done or is_constant(origin, None):
                continue
            self._done.add((origin, by))
            if self._list(origin, shape, by) if listed else self._object(origin, shape, by):
                self._exchange.request.follow(origin, Held(shape, (EACH,) * listed), self._use)
            else:
                self._exchange.obstacles.append(f"not all that `{place_name(origin)}` puts in the request can be seen")

    def _list(self, node: ast.AST, shape: str, calls: Calls) -> bool:
        match node:
            case ast.List(elts=elements) | ast.Tuple(elts=elements):
                for one in elements:
                    self._element(one, shape, calls)
            case ast.arg():
                return self._extras(node, shape, calls)
            case ast.ListComp(elt=element):
                self.write(element, shape, calls)
            case ast.BinOp(op=ast.Add()):
                self.write(node.left, shape, calls, listed=True)
                self.write(node.right, shape, calls, listed=True)
            case ast.Call(func=ast.Name(id="list"), args=[others]):
                self.write(others, shape, calls, listed=True)
            case _:
                return False
        return True

    def _element(self, one: ast.expr | ast.keyword, shape: str, calls: Calls) -> None:
        match one:
            case ast.Starred():
                self.write(one.value, shape, calls, listed=True)
            case ast.keyword(arg=None):
                self.write(one.value, shape, calls)
            case ast.keyword():
                self._item(one, one.value, shape, calls)
            case _:
                self.write(one, shape, calls)

    def _extras(self, parameter: ast.arg, shape: str, calls: Calls) -> bool:
        """What the callers pass for `*args` or `**kwargs`."""
        function = parent(parent(parameter))
        if not isinstance(function, Def) or parameter not in (function.args.vararg, function.args.kwarg):
            return False
        sites, is_complete = call_sites(function, calls)
        for call in sites:
            for one, receiver in extra_arguments(call, function).items():
                if receiver is parameter:
                    self._element(one, shape, entered(calls, function, call))
        return is_complete

    def _object(self, node: ast.AST, shape: str, calls: Calls) -> bool:
        match node:
            case ast.arg():
                return self._extras(node, shape, calls)
            case ast.Call(func=ast.Name(id="dict")):
                given: list[Key] = [*node.args, *node.keywords]
                for one in given:
                    self._element(one, shape, calls)
            case ast.Dict():
                for key, value in zip(node.keys, node.values, strict=True):
                    if key is None:
                        self.write(value, shape, calls)
                    else:
                        self._item(key, value, shape, calls)
            case ast.Call(args=[value]) if last_name(node) in ("dumps", "deepcopy"):
                self.write(value, shape, calls)
            case ast.Call(func=ast.Attribute(value=value, attr="encode" | "copy")):
                self.write(value, shape, calls)
            case _ if dumped := dumped_object(node):
                edit = put(node, "$dump($x)", dump=Ref("google.protobuf.json_format.MessageToDict"), x=dumped)
                self._exchange.sites.append(Site(node, (edit,), "this sends an object as 0.3 JSON", "old-dump"))
            case _:
                return False
        return True

    def _item(self, key: Key, value: ast.expr, shape: str, calls: Calls) -> None:
        name, rest = _name(key), self._exchange.rest
        field = old_fields(shape, rest).get(name or "")
        if name is None:
            self._exchange.obstacles.append(f"`{place_name(key)}` computes a key of the request")
        elif (name == "kind" and shape in ("Part", "Message")) or (name, shape) == ("type", "Part"):
            self._changed(key, _dropped(key, value))
        elif (name, shape) == ("file", "Part"):
            self._file(key, value, calls)
        elif field:
            self._field(field, key, value, calls)

    def _field(self, field: schema.Field, key: Key, value: ast.expr, calls: Calls) -> None:
        rest = self._exchange.rest
        if field.type == "TaskPushNotificationConfig":
            self._exchange.obstacles.append(_WEBHOOK)
        elif not field.number:
            self._exchange.obstacles.append(f"this request has no `{field.json_name}` in 1.0")
        elif rest and field.json_name == "raw":
            self._exchange.obstacles.append("0.3 servers took `fileWithBytes` in base64 twice over, and `raw` is once")
        elif field.json_name == "returnImmediately":
            self._changed(key, *_not_waiting(key, value))
        elif field.json_name == "historyLength":
            self._changed(key, *_history_length(key, value))
        elif field.type == "Role" and not rest:
            self._changed(key, *_role(value))
        elif rest and field.json_name == "data":
            inner = items_of(value).get("data")
            self._changed(key, put(value, inner) if inner else put(value, '$x["data"]', x=value))
        else:
            if _name(key) not in (field.json_name, field.name) and not _is_written_out(parent(key)):
                self._changed(key, _renamed(key, field.json_name))
            if field.type in schema.objects():
                self.write(value, field.type, calls, listed=field.repeated)

    def _file(self, key: Key, value: ast.expr, calls: Calls) -> None:
        part = parent(key)
        if isinstance(part, ast.Subscript):
            self._changed(key, put(statement_of(key), "$part.update($file)", part=part.value, file=value))
            self.write(value, FILE, calls)
        elif isinstance(value, ast.Dict) and _is_written_out(value):
            self._object(value, FILE, calls)
            fields = old_fields(FILE, self._exchange.rest)
            moved = ((fields[name].json_name, item) for name, item in items_of(value).items() if name in fields)
            appended = (Append(part, code("$key: $item", key=literal(name), item=item)) for name, item in moved)
            self._changed(key, Remove(value), *appended)
        else:
            self._changed(key, _dropped(key, value), Append(part, code("**$file", file=value)))
            self.write(value, FILE, calls)

    def _changed(self, key: Key, *edits: Edit) -> None:
        """Report the edits at the outermost literal below the envelope, so that one message is one finding."""
        whole = parent(key)
        while isinstance(above := parent(whole), ast.Dict | ast.List | ast.ListComp):
            if "method" in items_of(above):
                break
            whole = above
        if edits:
            self._exchange.sites.append(Site(whole, edits, "this builds a piece of a request in the form of 0.3"))

    def _use(self, node: ast.expr, held: Held) -> Steps | None:
        if (call := sending_call(node)) and body_of(call) is node:
            self._exchange.carriers.append(call)
            if held.shape == REQUEST and held.inside in ((), (AS_TEXT,)):
                self._exchange.sent_by(call, held.calls)
            return []
        above = parent(node)
        if isinstance(above, ast.Call) and last_name(above) == "update" and not held.inside:
            return [] if getattr(above.func, "value", None) in self._exchange.request.reached else None
        if isinstance(above, ast.Attribute) and (call := call_of(above)) and len(call.args) in (1, 2):
            if held.inside == (EACH,) and above.attr in ("append", "insert", "extend") and held.shape != REQUEST:
                self.write(call.args[-1], held.shape, ANY_CALL, listed=above.attr == "extend")
            elif not held.inside and above.attr == "update" and held.shape != REQUEST:
                self.write(call.args[0], held.shape, ANY_CALL)
                return []
        if held.inside:
            return None
        if (
            isinstance(above, ast.Subscript)
            and isinstance(store := parent(above), ast.Assign)
            and above in store.targets
        ):
            return self._store(above.slice, store.value, held)
        return self._envelope_use(node, held) if held.shape == REQUEST else self._exchange.use(node, held)

    def _store(self, key: Key, value: ast.expr, held: Held) -> Steps | None:
        if held.shape != REQUEST:
            self._item(key, value, held.shape, held.calls)
        elif _name(key) == "params":
            self.params(value, held.calls)
        elif _name(key) != "id":
            return None
        return []

    def _envelope_use(self, node: ast.expr, held: Held) -> Steps | None:
        assert self._exchange.method
        if not (read := read_from(node)):
            return None
        if read.name == "params" and read.how != "in":
            return [(read.node, held._replace(shape=self._exchange.method.params))]
        return [(read.node, held.within(AS_TEXT))] if read.name == "method" else []


def _name(key: Key) -> str | None:
    return key.arg if isinstance(key, ast.keyword) else string(key)


def _renamed(key: Key, name: str) -> Edit:
    if isinstance(key, ast.keyword):
        return put(key, "$name=$value", name=name, value=key.value)
    return put(key, literal(name))


def _dropped(key: Key, value: ast.expr) -> Edit:
    if isinstance(key, ast.keyword):
        return Remove(key)
    return Remove(value if isinstance(parent(key), ast.Dict) else statement_of(key))


def _is_written_out(file: ast.AST) -> bool:
    """Whether this is the file of a part as a plain literal, whose items can move into the part."""
    is_file = isinstance(part := parent(file), ast.Dict) and items_of(part).get("file") is file
    return is_file and isinstance(file, ast.Dict) and len(items_of(file)) == len(file.keys)


def _role(label: ast.expr) -> list[Edit]:
    if not isinstance(label, ast.Constant):
        return [put(label, '"ROLE_" + $label.upper()', label=label)]
    name = enum_names("Role").get(string(label) or "")
    return [put(label, literal(name))] if name else []


def _not_waiting(key: Key, blocking: ast.expr) -> list[Edit]:
    opposite = code(str(blocking.value is False)) if isinstance(blocking, ast.Constant) else negated(blocking)
    return [_renamed(key, "returnImmediately"), put(blocking, opposite)]


def _history_length(key: Key, length: ast.expr) -> list[Edit]:
    """Zero meant all of the history, and now means none."""
    if isinstance(length, ast.Constant):
        return [_dropped(key, length)] if length.value == 0 else []
    return [put(length, "$length or None", length=length)]
