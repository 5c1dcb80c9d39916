"""Unified diffs that `git apply` accepts."""

import re
from collections.abc import Iterator
from difflib import diff_bytes, unified_diff


def file_diff(name: str, before: bytes | None, after: bytes | None) -> Iterator[bytes]:
    """The lines of one file's diff; None stands for a file that does not exist."""
    old, new = _label("a", name, before), _label("b", name, after)
    for line in diff_bytes(unified_diff, _lines(before), _lines(after), old, new):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _label(side: str, name: str, content: bytes | None) -> bytes:
    if content is None:
        return b"/dev/null"
    label = f"{side}/{name}".encode(errors="surrogateescape")
    escaped = re.sub(rb'[\x00-\x1f"\\]', lambda match: b"\\%03o" % ord(match[0]), label)
    return b'"%b"' % escaped if escaped != label else label + b"\t" * (b" " in label)


def _lines(content: bytes | None) -> list[bytes]:
    # Git ends lines at LF alone.
    return re.findall(rb"[^\n]*\n|[^\n]+", content or b"")
