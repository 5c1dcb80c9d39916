"""Which files declare dependencies, and where in each the SDK stands."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from a2a_migrate.document import Document, Unreadable
from a2a_migrate.manifests.declaration import SDK_NAME, Declaration, end_of_line, requirement_at

_TOML_NAMES = ("pyproject.toml", "Pipfile")
_REQUIREMENTS_NAME = re.compile(r"(?i)requirements|constraints|(?<![a-z])(reqs|deps)(?![a-z])")
_SCRIPT_METADATA = re.compile(r"(?m)^# /// script\r?\n(?P<content>(?:#(?! ///)(?: .*)?\r?\n)+)# ///\r?$")
_REQUIREMENT_END = re.compile(r"(?<!\s)(\s+(#|--|\\$)|\s*$)")
_CONFIG_KEY = re.compile(r"(?m)^(?:\[(?P<section>[^\]\n]*)\]|(?P<key>[\w.-]+)[ \t]*[=:])")


def is_requirements_file(path: Path) -> bool:
    return path.suffix.lower() in (".txt", ".in", ".pip") and bool(
        _REQUIREMENTS_NAME.search(path.stem) or _REQUIREMENTS_NAME.fullmatch(path.parent.name)
    )


def is_manifest(path: Path) -> bool:
    return path.name in (*_TOML_NAMES, "setup.py", "setup.cfg") or is_requirements_file(path)


def declarations(document: Document) -> list[Declaration]:
    """The SDK's entries in a manifest, or in the inline metadata of a script."""
    found: list[Declaration] = []
    if document.path.name in _TOML_NAMES:
        from a2a_migrate.manifests.toml import in_toml  # The TOML parser is slow to import.

        found += in_toml(document)
    elif document.path.name == "setup.cfg":
        found += _in_setup_cfg(document)
    elif is_requirements_file(document.path):
        found += _in_requirements(document)
    elif document.path.name == "setup.py":
        found += _in_setup_py(document)
    elif block := _SCRIPT_METADATA.search(document.text):
        from a2a_migrate.manifests.toml import in_script

        found += in_script(document, block)
    return sorted(found, key=lambda declaration: declaration.start)


def _line_at(document: Document, start: int, limit: int, *, constraint: bool = False) -> Declaration:
    """The requirement that starts at `start`, without a comment or pip's options."""
    ending = _REQUIREMENT_END.search(document.text, start, min(limit, end_of_line(document, start)))
    assert ending, "the pattern matches at the end"
    return requirement_at(document, start, ending.start(), constraint=constraint)


def _in_requirements(document: Document) -> Iterator[Declaration]:
    constraint = "constraints" in document.path.name.lower() or document.path.parent.name == "constraints"
    for name in SDK_NAME.finditer(document.text):
        lead = document.line_before(name.start())
        if not lead.strip():
            yield _line_at(document, name.start(), len(document.text), constraint=constraint)
        elif lead.endswith("#egg=") and not lead.lstrip().startswith("#"):
            yield Declaration(name.start() - len(lead), name.end(), lead)


def _in_setup_cfg(document: Document) -> Iterator[Declaration]:
    for name in SDK_NAME.finditer(document.text):
        if not re.fullmatch(r"\s+|[\w.-]+\s*[=:]\s*", document.line_before(name.start())):
            continue
        above = list(_CONFIG_KEY.finditer(document.text, 0, name.start()))
        section = next((match["section"] for match in reversed(above) if match["section"]), "")
        if section == "options.extras_require" or (section == "options" and "require" in (above[-1]["key"] or "")):
            yield _line_at(document, name.start(), len(document.text))


def _in_setup_py(document: Document) -> Iterator[Declaration]:
    try:
        tree = ast.parse(document.data)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Unreadable(f"not valid Python: {error}") from None
    for node, is_whole in _requirement_strings(tree):
        start = _offset(document, node.lineno, node.col_offset)
        end = _offset(document, node.end_lineno or node.lineno, node.end_col_offset or 0)
        source = document.text[start:end]
        for name in SDK_NAME.finditer(document.text, start, end):
            if not re.search(r"""(^|["'])\s*$""", document.line_before(name.start())):
                continue
            if is_whole:
                closing = 3 if source.endswith(('"""', "'''")) else 1
                yield _line_at(document, name.start(), end - closing)
            else:
                yield Declaration(start, end, source)


def _offset(document: Document, line: int, utf8_column: int) -> int:
    before = document.lines[line - 1].encode(errors="surrogateescape")[:utf8_column]
    return document.line_starts[line - 1] + len(before.decode(errors="surrogateescape"))


def _requirement_strings(tree: ast.Module) -> Iterator[tuple[ast.expr, bool]]:
    """The strings that may be requirements, each with whether it is a plain literal rather than computed."""
    pending: list[tuple[ast.AST, bool]] = [(tree, False)]
    while pending:
        node, listed = pending.pop()
        match node:
            case ast.keyword(arg=str(name)):
                if "require" in name or isinstance(node.value, ast.Call):
                    pending.append((node.value, True))
            case ast.Constant(value=str(text)):
                if listed or re.match(r"\s*[\w.-]+\s*(\[|[<>=~]=|<|\n\s*[\w.-]+\s*[\[<>=~\n])", text):
                    yield node, "\\n" not in repr(text) or node.lineno != node.end_lineno
            case ast.JoinedStr() | ast.BinOp(left=ast.Constant()):
                if listed:
                    yield node, False
            case _:
                is_list = isinstance(node, ast.List | ast.Tuple | ast.Set)
                inside = is_list or (listed and not isinstance(node, ast.Call))
                pending += [(child, inside) for child in ast.iter_child_nodes(node)]
