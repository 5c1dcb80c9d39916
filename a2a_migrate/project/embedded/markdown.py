"""The Python blocks of a Markdown file."""

import ast

from a2a_migrate.document import Document, Edit, split_lines
from a2a_migrate.project.embedded.module import Module, Snippet, parsed
from a2a_migrate.traces.fences import PYTHON_LANGUAGES, Fence, fences


def modules(document: Document) -> list[Module]:
    """A block joins the earlier ones whose names it uses. One that stands alone must keep its own imports."""
    blocks = [fence for fence in fences(document) if fence.language in PYTHON_LANGUAGES and fence.first < fence.last]
    snippets = [_snippet(document, fence) for fence in blocks]
    groups: list[frozenset[int]] = []  # For each block, all that belong with it.
    definers: dict[str, int] = {}
    for index, snippet in enumerate(snippets):
        defined, used = _names(snippet.code)
        group = frozenset({index}).union(*(groups[definers[name]] for name in (used - defined) & definers.keys()))
        groups.append(group)
        for member in group:
            groups[member] = group
        definers |= dict.fromkeys(defined, index)
    return [Module(document, min(group), [snippets[i] for i in sorted(group)]) for group in dict.fromkeys(groups)]


def _names(code: str) -> tuple[set[str], set[str]]:
    """The names that `code` defines, and those that it uses. Any code may use a star import."""
    defined, used = set(), {"*"}
    for node in ast.walk(tree) if (tree := parsed(code)) else ():
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                used.add(name)
            case (
                ast.Name(id=name)
                | ast.FunctionDef(name=name)
                | ast.AsyncFunctionDef(name=name)
                | ast.ClassDef(name=name)
            ):
                defined.add(name)
            case ast.alias():
                defined.add(node.asname or node.name.partition(".")[0])
    return defined, used


def _snippet(document: Document, fence: Fence) -> Snippet:
    lines = document.lines[fence.first : fence.last]
    start = document.line_starts[fence.first]

    def offset(line: int, column: int) -> int:
        return document.line_starts[fence.first + line] + fence.margin_of(lines[line]) + column

    def edit(code: str) -> Edit:
        indented = [(fence.margin if line.strip() else fence.margin.rstrip()) + line for line in split_lines(code)]
        return Edit(start, start + sum(map(len, lines)), "".join(indented).replace("\n", document.newline))

    return Snippet("".join(line[fence.margin_of(line) :].rstrip("\r\n") + "\n" for line in lines), offset, edit)
