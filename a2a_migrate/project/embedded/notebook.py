"""The code cells of a Jupyter notebook. An edit replaces one cell's `source` and no other byte."""

import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from a2a_migrate.document import Document, Edit, Unreadable, split_lines
from a2a_migrate.findings import Finding
from a2a_migrate.project.embedded.module import Module, Snippet
from a2a_migrate.traces.json_spans import Span, members, value_at
from a2a_migrate.traces.strings import find_installs

_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(?P<name>\w+)(?P<arguments>.*)")
_RUNS_PYTHON = ("capture", "prun", "time", "timeit")
_WRITES_FILE = ("file", "writefile")
_PYTHON_LINE = re.compile(r"(?m)(?<!\\\n)^[ \t]*[^\s%!#]")
_JSON_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u....|\\u....|\\.|.", re.DOTALL)


def modules(document: Document, code_cells: list[Snippet]) -> list[Module]:
    """The cells that the kernel runs, and each cell that is written to a Python file."""
    session, files = [], []
    for snippet in code_cells:
        magic = _CELL_MAGIC.match(snippet.code)
        if magic and magic["name"] in _WRITES_FILE and re.search(r"\.py\b", magic["arguments"]):
            files.append([_below_magic(snippet, magic.end() + 1)])
        elif magic and magic["name"] in _RUNS_PYTHON:
            session.append(_below_magic(snippet, magic.end() + 1))
        elif not magic:
            session.append(snippet)
    # New imports may go to the top of a module, where they must not precede a `%pip install`.
    while session and not _PYTHON_LINE.search(session[0].code):
        del session[0]
    return [Module(document, number, group) for number, group in enumerate([session, *files]) if group]


def installs(document: Document, code_cells: list[Snippet]) -> Iterator[Finding]:
    for cell in code_cells:
        for hit in find_installs(cell.code):
            start, end = cell.offset(0, hit.start), cell.offset(0, hit.end)
            yield document.finding(hit.rule, start, end, f"{cell.label}: {hit.message}")


def _below_magic(cell: Snippet, length: int) -> Snippet:
    head = cell.code[:length]
    return Snippet(
        cell.code[length:],
        lambda line, column: cell.offset(line + head.count("\n"), column),
        lambda code: cell.edit(head + code),
        cell.label,
    )


def cells(document: Document) -> Iterator[Snippet]:
    text = document.text
    try:
        notebook = dict(members(text, value_at(text, 0)))
        metadata = notebook["metadata"].value if "metadata" in notebook else {}
        if metadata.get("kernelspec", {}).get("language", "python").lower() not in ("python", "python3"):
            return
        for index, cell in members(text, notebook["cells"]):
            if cell.value["cell_type"] == "code" and cell.value["source"]:
                yield _snippet(document, dict(members(text, cell))["source"], f"cell {index + 1}")
    except json.JSONDecodeError as error:
        raise Unreadable(f"line {error.lineno}: not valid JSON: {error.msg}") from None
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
        raise Unreadable("not a notebook in format 4: it has no list of `cells` with their `source`") from None


def _snippet(document: Document, source: Span, label: str) -> Snippet:
    text, whole = document.text, "".join(source.value)
    strings = [span for _, span in members(text, source)] if isinstance(source.value, list) else [source]
    line_starts = [0, *accumulate(map(len, split_lines(whole)))]

    @cache
    def offsets() -> list[int]:
        """Where each character of the code stands in the file."""
        found = [c.start() for s in strings for c in _JSON_CHARACTER.finditer(text, s.start + 1, s.end - 1)]
        return [*found, strings[-1].end - 1]

    def offset(line: int, column: int) -> int:
        return offsets()[min(line_starts[line] + column, len(whole))]

    def edit(code: str) -> Edit:
        code = code.replace("\n", "\r\n") if "\r\n" in whole else code
        pieces = split_lines(code) if isinstance(source.value, list) else [code]
        written = [json.dumps(piece, ensure_ascii=text.isascii() and not whole.isascii()) for piece in pieces]
        comma = "," + text[source.start + 1 : strings[0].start]
        return Edit(strings[0].start, strings[-1].end, comma.join(written))

    return Snippet(re.sub(r"\r\n?", "\n", whole), offset, edit, label)
