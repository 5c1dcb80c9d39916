"""Stands where a name of 0.3 had no replacement, so that the rest of its module still loads."""

from typing import Any, NoReturn


def removed_in_v1(name: str, code: str) -> Any:
    """A class that can be named, subclassed and caught, and that raises as soon as it is really used."""

    def refuse(*_args: Any, **_kwargs: Any) -> NoReturn:
        raise NotImplementedError(f"{code}: a2a-sdk 1.x has no {name}; see the TODO(a2a-migrate) comments")

    def attribute(cls: type, wanted: str) -> NoReturn:
        if wanted.startswith("_"):
            raise AttributeError(wanted)
        refuse()

    refusing = type("Removed", (type,), {"__call__": refuse, "__getattr__": attribute, "__instancecheck__": refuse})
    return refusing(name, (Exception,), {})
