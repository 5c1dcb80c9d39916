"""Move a project from the A2A protocol v0.3 to v1.0."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from a2a_migrate.wire.api import Detection, detect, to_v03, to_v1
    from a2a_migrate.wire.faults import TranslationError
    from a2a_migrate.wire.run import Note

__all__ = ["Detection", "Note", "TranslationError", "detect", "to_v03", "to_v1"]


def __getattr__(name: str) -> Any:
    """Load the translators on first use, so that commands that need none start quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module("a2a_migrate.wire.api"), name))
