"""The SDK in TOML: `pyproject.toml`, `Pipfile` and a script's inline metadata."""

import re
from collections.abc import Iterator
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from a2a_migrate.document import Document, Edit, Unreadable
from a2a_migrate.manifests.declaration import SDK_NAME, Change, Declaration, end_of_line, requirement_at

# Matched against the dotted path of a list or a table.
_REQUIREMENT_LISTS = re.compile(
    r"(.*\.)?((\w+-)?dependencies|deps)|build-system\.requires"
    r"|(project\.optional-dependencies|dependency-groups|tool\.pdm\.dev-dependencies)\..+"
)
_CONSTRAINT_LISTS = re.compile(r"tool\.uv\.(\w+-)?constraint-dependencies")
_VERSION_TABLES = re.compile(r"tool\.(poetry|pixi)\.(.+\.)?(\w+-)?dependencies|(dev-)?packages")
_SOURCE_TABLE = "tool.uv.sources"

_QUOTES = "\"'"
_TAGGED = re.compile(r"a2a-sdk-at-(\d+)")
_VALUE = re.compile(r"""\w+[-_.]?\w*["']?[ \t]*=[ \t]*(?P<value>"[^"\n]*"|'[^'\n]*'|\{[^{}]*\})""")
_TABLE_BODY = re.compile(r"""[\w.-]+["']?[ \t]*\][^\n]*\n(?P<value>(?:(?![ \t]*\[).*\n?)*)""")


def in_toml(document: Document) -> Iterator[Declaration]:
    return _declarations(document, _tagged(document.text, 0, len(document.text)))


def in_script(document: Document, block: re.Match[str]) -> Iterator[Declaration]:
    lines_above = "\n" * (document.position(block.start("content"))[0] - 1)  # So that errors name the right line.
    return _declarations(
        document, lines_above + re.sub(r"(?m)^# ?", "", _tagged(document.text, *block.span("content")))
    )


def _tagged(text: str, start: int, end: int) -> str:
    """The parser keeps no positions, so each mention of the SDK is given its offset as a part of its name."""
    return SDK_NAME.sub(lambda name: f"a2a-sdk-at-{start + name.start()}", text[start:end])


def _declarations(document: Document, tagged: str) -> Iterator[Declaration]:
    try:
        tables = [("", tomlkit.parse(tagged).unwrap())]
    except TOMLKitError as error:
        raise Unreadable(f"not valid TOML: {error}") from None
    for path, table in tables:
        for key, value in table.items():
            inner = f"{path}.{key}".lstrip(".")
            if tag := _TAGGED.fullmatch(key):
                yield from _keyed(document, int(tag[1]), path, value)
            elif isinstance(value, dict):
                tables.append((inner, value))
            elif isinstance(value, list):
                yield from _listed(document, inner, value)


def _listed(document: Document, path: str, items: list[Any]) -> Iterator[Declaration]:
    constraint = bool(_CONSTRAINT_LISTS.fullmatch(path))
    if not constraint and not _REQUIREMENT_LISTS.fullmatch(path):
        return
    for item in items:
        if isinstance(item, str) and (tag := _TAGGED.match(item.lstrip())):
            start = int(tag[1])
            quote = document.line_before(start).rstrip()[-1:]
            closing = re.compile(rf"\s*(?<!\\){quote}").search(document.text, start)
            assert closing, "the parser read a whole string"
            yield requirement_at(document, start, closing.start(), constraint=constraint)


def _keyed(document: Document, start: int, path: str, value: Any) -> Iterator[Declaration]:
    """`a2a-sdk = "^0.3"`, or the same as a table with `version` and `extras`."""
    line_end = end_of_line(document, start)
    if path == _SOURCE_TABLE and not (isinstance(value, dict) and "index" in value):
        yield Declaration(start, line_end, document.text[start:line_end])
    if not _VERSION_TABLES.fullmatch(path):
        return
    written = _VALUE.match(document.text, start) or _TABLE_BODY.match(document.text, start)
    for entry in value if isinstance(value, list) else [value]:
        fields = entry if isinstance(entry, dict) else {"version": entry}
        versions, extras = str(fields.get("version", document.text[start:line_end])), fields.get("extras", [])
        if not isinstance(extras, list) or not all(isinstance(extra, str) for extra in extras):
            raise Unreadable(f"line {document.position(start)[0]}: `extras` must be a list of strings")
        if written:
            yield Declaration(start, line_end, versions, extras, lambda change: _edits(document, written, change))
        else:
            yield Declaration(start, line_end, versions, extras)


def _edits(document: Document, written: re.Match[str], change: Change) -> list[Edit]:
    start, end = written.span("value")
    is_table_body = written.re is _TABLE_BODY
    value: Any = tomlkit.parse(written["value"]) if is_table_body else tomlkit.value(written["value"])
    if isinstance(value, str):
        quote = written["value"][0]
        text = f"{quote}{change.versions or value}{quote}"
        if change.extras:
            text = f"{{ version = {text}, extras = {tomlkit.item(list(change.extras)).as_string()} }}"
    else:
        value["version"] = change.versions or value["version"]
        if change.extras:
            value["extras"] = [*value.get("extras", []), *change.extras]
        text = value.as_string()
    edits = [Edit(start, end, text)]
    lead = document.line_before(written.start())
    for name, versions in change.companions:
        if is_table_body:
            header = f'{lead.rstrip(_QUOTES)}{name}]{document.newline}version = "{versions}"{document.newline * 2}'
            edits.append(Edit(written.start() - len(lead), written.start() - len(lead), header))
        else:
            line_end = end_of_line(document, end)
            edits.append(Edit(line_end, line_end, f'{document.newline}{name} = "{versions}"'))
    return edits
