"""Chooses how a file that is not Python is searched."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from a2a_migrate.document import Document, Unreadable
from a2a_migrate.findings import Finding
from a2a_migrate.tables import load_table
from a2a_migrate.traces.data import Survey, archive_hit, may_hold_payloads, payload_hit
from a2a_migrate.traces.fences import MARKDOWN_SUFFIXES, PYTHON_LANGUAGES, fences
from a2a_migrate.traces.records import json_records, yaml_records
from a2a_migrate.traces.strings import Hit, find_strings

_LINE_SUFFIXES = (".jsonl", ".ndjson")
_READERS = dict.fromkeys((".json", ".jsonc", ".json5", ".har", *_LINE_SUFFIXES), json_records)
_READERS |= dict.fromkeys((".yaml", ".yml"), yaml_records)
# Templates and JSON with comments are not meant to parse as they stand.
_LOOSE_SYNTAX = re.compile(r"\{\{|\{%|\$\{|<%|(?:^|\s)(?://|/\*)|,\s*[}\]]")


def is_searched(path: Path) -> bool:
    facts = load_table("rules/traces")
    suffix = path.suffix.lower()
    if suffix in _READERS or suffix in MARKDOWN_SUFFIXES or suffix in facts["text_suffixes"]:
        return True
    return bool(re.fullmatch(facts["text_names"], path.name))


def check(document: Document) -> list[Finding]:
    suffix = document.path.suffix.lower()
    hits = _in_markdown(document) if suffix in MARKDOWN_SUFFIXES else _in_text(document.text, suffix)
    # Minified code repeats itself on one line.
    unique = {(document.position(hit.start)[0], hit.message): hit for hit in reversed([*hits])}
    return [document.finding(hit.rule, hit.start, hit.end, hit.message) for hit in unique.values()]


def _in_text(text: str, suffix: str) -> list[Hit]:
    if suffix not in _READERS or not may_hold_payloads(text):
        return find_strings(text)
    survey = Survey()
    try:
        survey.add(_READERS[suffix](text))
    except Unreadable:
        if _LOOSE_SYNTAX.search(text):
            return find_strings(text)
        raise
    if survey.is_large or (survey.count and suffix in _LINE_SUFFIXES):
        return [archive_hit(survey), *survey.faults]
    hits = [*(payload_hit(*found) for found in survey.old), *survey.faults]
    return hits + [hit for hit in find_strings(text) if not (hits and hit.is_in_payloads)]


def _in_markdown(document: Document) -> Iterator[Hit]:
    for fence in fences(document):
        if fence.language in (*PYTHON_LANGUAGES, "diff"):
            continue
        # Blanking the margin, rather than cutting it, keeps every offset.
        lines = document.lines[fence.first : fence.last]
        text = "".join(" " * fence.margin_of(line) + line[fence.margin_of(line) :] for line in lines)
        try:
            hits = _in_text(text, f".{fence.language}")
        except Unreadable:  # Examples leave things out.
            hits = find_strings(text)
        first_of_rule = {hit.rule: hit for hit in sorted(hits, key=lambda hit: -hit.start)}
        for hit in first_of_rule.values():
            start = document.line_starts[fence.first]
            yield replace(hit, start=start + hit.start, end=start + hit.end)
