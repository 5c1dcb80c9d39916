"""Lock files: they are read, never edited."""

import re
from collections.abc import Iterator

from a2a_migrate.document import Document
from a2a_migrate.manifests.formats import is_requirements_file

_RELOCK = {
    "uv.lock": "`uv lock`",
    "poetry.lock": "`poetry lock`",
    "pdm.lock": "`pdm lock`",
    "pixi.lock": "`pixi lock`",
    "Pipfile.lock": "`pipenv lock`",
}
_OTHER_LOCKS = re.compile(r"pylock\.(.+\.)?toml|.+\.py\.lock|requirements.*\.lock")
_GENERATED = re.compile(r"(?im)^#.*(auto-?generated|@generated)|--hash[= ]")
_LOCKED = re.compile(
    r"""(?imx)
      ^\ *name(?:\ =\ "|:\ )a2a[-_]sdk"?\s+version(?:\ =\ "|:\ )(?P<in_table>[\w.]+)"?
    | "a2a[-_]sdk":\s*\{[^{}]*"version":\s*"==(?P<in_json>[\w.]+)"
    | ^a2a[-_]sdk(?:\[[^\]\n]*\])?==(?P<in_line>[\w.]+)
    """
)


def is_lock_name(name: str) -> bool:
    return name in _RELOCK or bool(_OTHER_LOCKS.fullmatch(name))


def is_lock(document: Document) -> bool:
    """Compiled requirements count: their hashes and indirect pins would go stale with an edit."""
    path = document.path
    return is_lock_name(path.name) or (is_requirements_file(path) and bool(_GENERATED.search(document.text)))


def relock_command(document: Document) -> str:
    return _RELOCK.get(document.path.name, "the tool that wrote this file")


def locked_versions(document: Document) -> Iterator[tuple[int, int, str]]:
    """The start, the end and the version of each entry for the SDK."""
    for entry in _LOCKED.finditer(document.text):
        yield entry.start(), entry.end(), entry["in_table"] or entry["in_json"] or entry["in_line"]
