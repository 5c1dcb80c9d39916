"""The Python blocks of a Markdown file."""

from a2a_migrate.document import Document, Edit, split_lines
from a2a_migrate.project.embedded.module import Module, Snippet
from a2a_migrate.traces.fences import PYTHON_LANGUAGES, Fence, fences


def modules(document: Document) -> list[Module]:
    """One module, since a block often uses what an earlier one imported."""
    blocks = [fence for fence in fences(document) if fence.language in PYTHON_LANGUAGES and fence.first < fence.last]
    return [Module(document, 0, [_snippet(document, fence) for fence in blocks])] if blocks else []


def _snippet(document: Document, fence: Fence) -> Snippet:
    lines = document.lines[fence.first : fence.last]
    start = document.line_starts[fence.first]

    def offset(line: int, column: int) -> int:
        return document.line_starts[fence.first + line] + fence.margin_of(lines[line]) + column

    def edit(code: str) -> Edit:
        indented = [(fence.margin if line.strip() else fence.margin.rstrip()) + line for line in split_lines(code)]
        return Edit(start, start + sum(map(len, lines)), "".join(indented).replace("\n", document.newline))

    return Snippet("".join(line[fence.margin_of(line) :].rstrip("\r\n") + "\n" for line in lines), offset, edit)
