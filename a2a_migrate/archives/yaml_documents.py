"""Converts the payloads in one YAML document.

It edits the document's nodes, so whatever does not change keeps its place, its spelling and its comments.
"""

import io
import re
import warnings
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.anchor import Anchor
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from a2a_migrate.archives.json_documents import convert_embedded
from a2a_migrate.archives.records import Records
from a2a_migrate.archives.selection import Keys, payloads
from a2a_migrate.archives.settings import ArchiveError
from a2a_migrate.wire import jsontext

_TAG = "tag:yaml.org,2002:"
_MOST_REPEATED = 1_000_000  # Values that aliases may add to a document
_NEARBY = 64  # Nodes in which to look for a value that has moved
_COMMENT = re.compile(r"(?<!\S)#.*")
# The start marker and the end marker stay outside the edit.
_FRAME = re.compile(r"(---[ \t]*(?:#.*)?\n)?((?s:.*?))(^(?:\.\.\.(?!\S)|%)(?s:.*))?\Z", re.MULTILINE)


def convert_yaml(data: bytes, line: int, records: Records) -> bytes:
    try:
        text = data.decode()
        frame = _FRAME.match(text.replace("\r\n", "\n"))
        head, body, tail = frame.groups("") if frame else ("", text, "")
        line += head.count("\n")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Such as an anchor's name used twice, which YAML allows
            new = _Document(body).convert(line, records)
    except UnicodeError:
        raise ArchiveError(f"line {line}: not UTF-8") from None
    except RecursionError:
        raise ArchiveError(f"line {line}: the document is nested too deeply, or holds itself") from None
    except (YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise ArchiveError(f"line {line + (mark.line if mark else 0)}: not valid YAML: {cause}") from None
    if new is None:
        return data
    return (head + new + tail).replace("\n", "\r\n" if "\r\n" in text else "\n").encode()


def _children(node: Node) -> list[Node]:
    if isinstance(node, MappingNode):
        return [child for pair in node.value for child in pair]
    return list(node.value) if isinstance(node, SequenceNode) else []


def _nodes(root: Node) -> Iterator[Node]:
    """Each node once, in the order of the text."""
    seen, pending = set(), [root]
    while pending:
        if id(node := pending.pop()) not in seen:
            seen.add(id(node))
            yield node
            pending += reversed(_children(node))


def _pairs(node: MappingNode) -> dict[str, tuple[Node, Node]]:
    """The members of a mapping, with those that `<<` merges into it."""
    pairs: dict[str, tuple[Node, Node]] = {}
    for key, value in node.value:
        if not isinstance(key, ScalarNode):
            raise ValueError("a key is not a scalar")
        if key.tag != f"{_TAG}merge":
            pairs[key.value] = key, value
            continue
        for merged in value.value if isinstance(value, SequenceNode) else [value]:
            pairs = (_pairs(merged) if isinstance(merged, MappingNode) else {}) | pairs
    return pairs


class _Document:
    def __init__(self, text: str) -> None:
        self.text, self.yaml = text, YAML()
        self.root: Node | None = self.yaml.compose(text)
        self._values: dict[int, Any] = {}
        self._sizes: dict[int, int] = {}
        self._moved: set[int] = set()
        if self.root and self._size(self.root) > len(self._sizes) + _MOST_REPEATED:
            raise ValueError(f"its aliases repeat more than {_MOST_REPEATED:,} values")

    def _size(self, node: Node) -> int:
        if id(node) not in self._sizes:
            self._sizes[id(node)] = 1 + sum(map(self._size, _children(node)))
        return self._sizes[id(node)]

    def value(self, node: Node) -> Any:
        """The JSON value of a node. A timestamp, or a scalar with a tag of the user's, is its text."""
        if id(node) not in self._values:
            value: Any = node.value
            if isinstance(node, MappingNode):
                value = {key: self.value(item) for key, (_, item) in _pairs(node).items()}
            elif isinstance(node, SequenceNode):
                value = [self.value(item) for item in node.value]
            elif node.tag in (f"{_TAG}null", f"{_TAG}bool", f"{_TAG}int", f"{_TAG}float"):
                value = self._constant(node)
            elif isinstance(node, ScalarNode) and node.style == ">":
                value = value.replace("\a", "")  # The parser's mark of where a line was folded
            self._values[id(node)] = value
        return self._values[id(node)]

    def _constant(self, node: Node) -> Any:
        try:
            return jsontext.loads(node.value)
        except ValueError:  # Spellings that only YAML has: ~, True, 0x1f, .5
            value = self.yaml.constructor.construct_object(node)
            plain = {"bool": bool, "int": int, "float": float}.get(str(node.tag).removeprefix(_TAG))
            return plain(value) if plain else None

    def node_at(self, keys: Keys) -> Node:
        node: Any = self.root
        for key in keys:
            node = _pairs(node)[str(key)][1] if isinstance(node, MappingNode) else node.value[key]
        found: Node = node
        return found

    def convert(self, line: int, records: Records) -> str | None:
        if self.root is None or (document := self.value(self.root)) is None:
            return None
        records.line = lambda keys: line + self.node_at(keys).start_mark.line
        changes: dict[Keys, Any] = {}
        for keys, payload in payloads(document, records.settings.at):
            embedded = isinstance(payload, str) and records.settings.at
            new = convert_embedded(payload, keys, records) if embedded else records.convert(payload, keys)
            if new is not None:
                changes[keys] = new
        if not changes:
            return None
        wanted = _replaced(document, changes)
        root = self._graft(wanted, self.root, [])
        text = self._with_lost_comments(self._serialize(root), root)
        check = _Document(text)
        if check.root is None or check.value(check.root) != wanted:
            raise ArchiveError(f"line {line}: this YAML document cannot be rewritten without changing it")
        return text

    def _graft(self, value: Any, old: Node | None, spare: list[Node]) -> Node:
        """A node for `value`, made of `old` as far as it fits and of the `spare` nodes that have lost their place."""
        if old is not None and type(self.value(old)) is type(value) and self.value(old) == value:
            return old
        node: Node
        if isinstance(value, dict):
            node = MappingNode(f"{_TAG}map", self._graft_members(value, old, spare), flow_style=not value)
        elif isinstance(value, list):
            olds = old.value if isinstance(old, SequenceNode) else []
            items = [self._graft(item, olds[i] if i < len(olds) else None, spare) for i, item in enumerate(value)]
            node = SequenceNode(f"{_TAG}seq", items, flow_style=not value)
        elif isinstance(value, float):
            node = ScalarNode(f"{_TAG}float", jsontext.text_of(value))
        else:
            node = self.yaml.representer.represent_data(value)
        if type(old) is type(node) and old is not None:
            node.start_mark = old.start_mark
            if isinstance(old, ScalarNode) and isinstance(node, ScalarNode):
                node.comment, node.style = old.comment, old.style if node.tag == old.tag else None
            elif getattr(old, "flow_style", False):
                node.flow_style = True  # type: ignore[attr-defined]
        return node

    def _graft_members(self, value: dict[str, Any], old: Node | None, spare: list[Node]) -> list[tuple[Node, Node]]:
        pairs = _pairs(old) if isinstance(old, MappingNode) else {}
        if len(pairs) == 1 and pairs.keys().isdisjoint(value):
            [(_, inner)] = pairs.values()
            if isinstance(inner, MappingNode) and not _pairs(inner).keys().isdisjoint(value):
                pairs = _pairs(inner)  # It has lost its wrapper.
        gone = {key: item for key, (_, item) in pairs.items() if key not in value}
        spare = [*(node for item in gone.values() for node in islice(_nodes(item), _NEARBY)), *spare][:_NEARBY]
        members = []
        for key, item in value.items():
            key_node, former = pairs.get(key) or (self._graft(key, None, []), None)
            if former is None and isinstance(item, dict) and not gone.keys().isdisjoint(item):
                former = old  # It has gained a wrapper.
            elif former is None and item:
                former = next(
                    (node for node in spare if id(node) not in self._moved and self.value(node) == item), None
                )
                self._moved.add(id(former))
            members.append((key_node, self._graft(item, former, spare)))
        return members

    def _serialize(self, root: Node) -> str:
        for node in _nodes(root):
            if isinstance(name := node.anchor, str):  # The writer keeps only names that are given to it so.
                node.anchor = Anchor()
                node.anchor.value, node.anchor.always_dump = name, True
        writer, stream = YAML(), io.StringIO()
        indent, offset = self._indents()
        writer.indent(mapping=indent, sequence=offset + 2, offset=offset)
        writer.width = 2**31
        writer.serialize(root, stream)
        text = stream.getvalue()
        margin = " " * offset if isinstance(root, SequenceNode) and not root.flow_style else ""
        return re.sub(f"^{margin}", "", text, flags=re.MULTILINE)

    def _indents(self) -> tuple[int, int]:
        """How far the document indents a mapping, and the dashes of a sequence, below their key."""
        found: dict[type, int] = {}
        for node in _nodes(self.node_at(())):
            for key, item in node.value if isinstance(node, MappingNode) else ():
                if _children(item) and not item.flow_style and item.start_mark.line > key.start_mark.line:
                    found.setdefault(type(item), max(item.start_mark.column - key.start_mark.column, 0))
        return found.get(MappingNode) or 2, found.get(SequenceNode, 2)

    def comments(self) -> list[tuple[int, str]]:
        text = list(self.text)
        for node in _nodes(self.node_at(())):
            if isinstance(node, ScalarNode) and "#" in node.value:
                start, end = node.start_mark.index, node.end_mark.index
                text[start:end] = re.sub(r"\S", "x", self.text[start:end])
        return [(match.start(), match[0].rstrip()) for match in _COMMENT.finditer("".join(text))]

    def _with_lost_comments(self, text: str, root: Node) -> str:
        """A comment whose member is gone moves above whatever came next."""
        written = _Document(text)
        missing = Counter(comment for _, comment in self.comments()) - Counter(c for _, c in written.comments())
        nodes = zip(_nodes(root), _nodes(written.node_at(())), strict=False)
        places = sorted((old.start_mark.index, new.start_mark.line) for old, new in nodes if old.start_mark)
        lines = [*text.split("\n")]
        above: dict[int, list[str]] = {}
        for index, comment in self.comments() if missing else ():
            if missing[comment] > 0:
                missing[comment] -= 1
                following = bisect_left(places, (index, 0))
                above.setdefault(places[following][1] if following < len(places) else len(lines) - 1, []).append(
                    comment
                )
        for number, moved in above.items():
            margin = " " * (len(lines[number]) - len(lines[number].lstrip(" ")))
            lines[number] = "".join(f"{margin}{comment}\n" for comment in moved) + lines[number]
        return "\n".join(lines)


def _replaced(value: Any, changes: dict[Keys, Any]) -> Any:
    if () in changes:
        return changes[()]
    below: dict[str | int, dict[Keys, Any]] = {}
    for keys, new in changes.items():
        below.setdefault(keys[0], {})[keys[1:]] = new
    result = value.copy()
    for key, inner in below.items():
        result[key] = _replaced(value[key], inner)
    return result
