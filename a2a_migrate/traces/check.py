"""Chooses how a file that is not Python is searched."""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from a2a_migrate.document import Document, Unreadable
from a2a_migrate.findings import Finding
from a2a_migrate.tables import load_table
from a2a_migrate.traces.data import Survey, may_hold_payloads
from a2a_migrate.traces.fences import MARKDOWN_SUFFIXES, PYTHON_LANGUAGES, fences
from a2a_migrate.traces.shapes import Keys
from a2a_migrate.traces.strings import Hit, find_strings

_HEAD = 4 * 2**20  # The bytes of a file that are searched. An archive that they reveal is then counted to its end.
_JSON = (".json", ".jsonc", ".json5", ".har")
_ARCHIVES = (".jsonl", ".ndjson", ".sse", ".json.gz", ".jsonl.gz", ".ndjson.gz")
_DATA = (*_JSON, *_ARCHIVES, ".yaml", ".yml")
# Templates and JSON with comments are not meant to parse as they stand.
_LOOSE_SYNTAX = re.compile(r"\{\{|\{%|\$\{|<%|(?:^|\s)(?://|/\*)|,\s*[}\]]")


@dataclass
class Checked:
    document: Document
    findings: list[Finding] = field(default_factory=list)
    fixtures: list[Keys] = field(default_factory=list)  # The payloads that `--v1-only` converts.
    fault: str | None = None  # Why a part of the file could not be read.


def is_searched(path: Path) -> bool:
    facts = load_table("rules/traces")
    name = path.name.lower()
    return name.endswith((*_DATA, *MARKDOWN_SUFFIXES, *facts["text_suffixes"])) or bool(
        re.fullmatch(facts["text_names"], path.name)
    )


def check(path: Path) -> Checked:
    with path.open("rb") as file:
        head = file.read() if path.suffix in MARKDOWN_SUFFIXES else file.read(_HEAD)
    return check_content(Document(path, _unpacked(head) if path.suffix == ".gz" else head))


def _unpacked(head: bytes) -> bytes:
    try:
        return zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(head, _HEAD)
    except zlib.error as error:
        raise Unreadable(f"not valid gzip: {error}") from None


def check_content(document: Document) -> Checked:
    checked, name = Checked(document), document.path.name.lower()
    if document.path.suffix in MARKDOWN_SUFFIXES:
        hits = list(_in_markdown(document))
    elif name.endswith(_DATA) and may_hold_payloads(document.text):
        hits = _in_data(checked, name)
    else:
        hits = find_strings(document.text)
    # Minified code repeats itself on one line, where payloads are each worth a finding.
    unique = {(document.position(h.start)[0], h.message, h.start * bool(checked.fixtures)): h for h in reversed(hits)}
    checked.findings = [document.finding(hit.rule, hit.start, hit.end, hit.message) for hit in unique.values()]
    return checked


def _in_data(checked: Checked, name: str) -> list[Hit]:
    document, survey = checked.document, Survey(checked.document.text)
    is_archive = name.endswith(_ARCHIVES) or len(document.data) == _HEAD
    try:
        if is_archive:
            with document.path.open("rb") as file:
                survey.read_stream(file, name)
        else:
            _read(survey, name)
    except Unreadable as error:
        if not is_archive and _LOOSE_SYNTAX.search(document.text):
            return find_strings(document.text) or list(_card_template(document.text))
        checked.fault = str(error)
    if survey.is_large or (is_archive and survey.count):
        return [survey.as_archive(), *survey.faults]
    checked.fixtures = [payload.keys for payload, _ in survey.old]
    return _with_strings(survey)


def _card_template(text: str) -> Iterator[Hit]:
    if (key := re.search(r"defaultInputModes\W{0,2}:", text)) and "supportedInterfaces" not in text:
        yield Hit("wire-string", *key.span(), "this card has no `supportedInterfaces`, where 1.0 keeps its `url`")


def _read(survey: Survey, name: str) -> None:
    if name.endswith(_JSON):
        survey.read_json()
    else:
        survey.read_stream(io.BytesIO(survey.text.encode(errors="replace")), name)


def _with_strings(survey: Survey) -> list[Hit]:
    hits = [*(hit for _, hit in survey.old), *survey.faults]
    return hits + [hit for hit in find_strings(survey.text) if not (hits and hit.is_in_payloads)]


def _in_markdown(document: Document) -> Iterator[Hit]:
    """The first hit of each rule in each block."""
    for fence in fences(document):
        if fence.language in (*PYTHON_LANGUAGES, "diff"):
            continue
        # Blanking the margin, rather than cutting it, keeps every offset.
        lines = document.lines[fence.first : fence.last]
        text = "".join(" " * fence.margin_of(line) + line[fence.margin_of(line) :] for line in lines)
        survey, name = Survey(text), f"block.{fence.language}"
        if name.endswith(_DATA) and may_hold_payloads(text):
            with suppress(Unreadable):  # Examples leave things out.
                _read(survey, name)
        for hit in {hit.rule: hit for hit in sorted(_with_strings(survey), key=lambda hit: -hit.start)}.values():
            start = document.line_starts[fence.first]
            yield replace(hit, start=start + hit.start, end=start + hit.end)
