"""How levels, paths and numbers read in every report."""

import os
import re
from pathlib import Path

MEANINGS = {
    "fix": "breaks or changes on SDK 1.x, and `apply` rewrites it",
    "manual": "breaks or may change on SDK 1.x, and a person must decide",
    "bridge": "works on SDK 1.x, but still speaks or stores 0.3",
}
COLOURS = {"fix": "green", "manual": "red", "bridge": "yellow"}


def shown(path: Path) -> str:
    """The path from the current folder if it lies below it, with forward slashes."""
    return str(path).removeprefix(os.path.join(os.getcwd(), "")).replace(os.sep, "/")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def printable(text: str) -> str:
    """`text` at the same length, with nothing that a terminal would act on or could not encode."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda match: " " if match[0].isspace() else "?", text)
