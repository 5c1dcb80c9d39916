"""Finds and loads the YAML tables in `rules/` and `translators/`."""

from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

_PACKAGE = Path(__file__).parent
# A wheel carries the tables inside the package; a checkout keeps them beside it.
ROOT = _PACKAGE / "_tables" if (_PACKAGE / "_tables").is_dir() else _PACKAGE.parent


@cache
def load_table(name: str) -> Any:
    """Return the table at `name`, such as "rules/names". The result is shared: do not change it."""
    return YAML(typ="safe").load(ROOT / f"{name}.yaml")
