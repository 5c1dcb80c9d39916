"""Bytes that make a file worth parsing although it imports nothing of the SDK."""

import re
from functools import cache

from a2a_migrate.tables import load_table


@cache
def _hints() -> list[tuple[bytes, re.Pattern[bytes]]]:
    return [(word.encode(), re.compile(pattern.encode())) for word, pattern in load_table("rules/hints").items()]


def has_hint(data: bytes) -> bool:
    return any(word in data and pattern.search(data) for word, pattern in _hints())
