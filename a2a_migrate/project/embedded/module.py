"""Joins the snippets of one file into a module, and takes its findings and its rewrite back to that file."""

import ast
import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from a2a_migrate.document import Document, Edit, Unreadable, split_lines
from a2a_migrate.findings import Finding

# Both are statements rather than comments, which a rewrite may move along with the code below them.
_BOUNDARY = "_snippet_boundary_\n"
_MASK = re.compile(r"_masked_line_(\d+)_")
_MAGIC = re.compile(
    r"(?P<lead>\s*(?:[\w.]+(?:\s*,\s*[\w.]+)*\s*=\s*)?)(?P<magic>(?:%[^\W\d]|!(?!=)|\?).*|[\w.]+\?\??\s*)"
)


@dataclass(frozen=True)
class Snippet:
    """A notebook cell or a fenced block."""

    code: str  # With LF for line ends.
    offset: Callable[[int, int], int]  # From a line and a column of the code, both from 0, to its place in the file.
    edit: Callable[[str], Edit]  # Puts other code in its place.
    label: str = ""


class Module:
    def __init__(self, document: Document, number: int, snippets: Sequence[Snippet]) -> None:
        self.document = document
        self.path: Path = document.path.with_stem(f"{document.path.stem}#{number}")
        self.unparsed: list[Snippet] = []
        self._magics: list[str] = []
        self._parsed: list[tuple[Snippet, str]] = []
        self._origins: list[tuple[Snippet, int]] = []  # For each line of the module.
        for snippet in snippets:
            code = snippet.code.removesuffix("\n") + "\n"
            if parsed(code) or parsed(code := self._masked(code)):
                self._parsed.append((snippet, code))
                last = len(split_lines(code)) - 1
                self._origins += [(snippet, min(line, last)) for line in range(last + 2)]
            else:
                self.unparsed.append(snippet)
        self.source = _BOUNDARY.join(code for _, code in self._parsed).encode(errors="replace")

    def _masked(self, code: str) -> str:
        """`code` with a name in the place of each IPython magic and shell command."""
        lines, masked = iter(split_lines(code)), ""
        for line in lines:
            found = _MAGIC.fullmatch(line.removesuffix("\n"))
            if not found:
                masked += line
                continue
            magic = found["magic"]
            while magic.endswith("\\"):
                magic += "\n" + next(lines, "").removesuffix("\n")
            # The name spans as many lines as the command, so that later lines keep their numbers.
            masked += f"{found['lead']}_masked_line_{len(self._magics)}_\n" + "#_masked_\n" * magic.count("\n")
            self._magics.append(magic)
        return masked

    def _position(self, line: int, column: int) -> tuple[int, int]:
        snippet, index = self._origins[min(line, len(self._origins)) - 1]
        return self.document.position(snippet.offset(index, column - 1))

    def suppressions(self, in_file: Mapping[int, tuple[str, ...]]) -> dict[int, tuple[str, ...]]:
        """The file's suppression comments, by the lines of the module."""
        lines = range(1, len(self._origins) + 1) if in_file else ()
        return {0: in_file.get(0, ())} | {line: in_file.get(self._position(line, 1)[0], ()) for line in lines}

    def placed(self, finding: Finding) -> Finding:
        line, column = self._position(finding.line, finding.column)
        end_line, end_column = self._position(finding.end_line, finding.end_column)
        label = self._origins[min(finding.line, len(self._origins)) - 1][0].label
        message = f"{label}: {finding.message}" if label else finding.message
        place = {"line": line, "column": column, "end_line": end_line, "end_column": end_column}
        return replace(finding, path=self.document.path, message=message, **place)  # type: ignore[arg-type]

    def edits(self, rewritten: bytes) -> Iterator[Edit]:
        pieces = re.split(f"(?m)^{_BOUNDARY}", rewritten.decode())
        if len(pieces) != len(self._parsed):
            raise Unreadable("its rewrite moves code between cells or blocks, so it was left as it is")
        for (snippet, before), after in zip(self._parsed, pieces, strict=True):
            if after != before:
                code = _MASK.sub(lambda mask: self._magics[int(mask[1])], after.replace("#_masked_\n", ""))
                code = code if before.startswith("\n") else code.lstrip("\n")  # What a removed import leaves.
                yield snippet.edit(code if snippet.code.endswith("\n") else code.removesuffix("\n"))


def parsed(code: str) -> ast.Module | None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(code)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None
