"""The rules as users meet them: code, name, reason and examples, read from `rules/catalog/`."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, get_args

from a2a_migrate.tables import ROOT, load_table

Level = Literal["fix", "manual", "bridge"]
LEVELS: tuple[Level, ...] = get_args(Level)


@dataclass(frozen=True)
class Example:
    """Code that a rule rewrites (`after` is set), reports (`reported`) or must leave alone (neither)."""

    before: str
    after: str | None = None
    reported: bool = False
    file: str = "example.py"
    v1_only: bool = False


@dataclass(frozen=True)
class Rule:
    code: str
    name: str
    area: str
    level: Level  # The usual one: a `fix` rule reports the sites that it cannot rewrite as `manual`.
    why: str
    examples: tuple[Example, ...]

    @property
    def summary(self) -> str:
        return self.why.partition(". ")[0].rstrip(".") + "."


def _rule(area: str, entry: dict[str, Any]) -> Rule:
    examples = tuple(Example(**example) for example in entry["examples"])
    return Rule(entry["code"], entry["name"], area, entry["level"], entry["why"].strip(), examples)


@cache
def rules() -> dict[str, Rule]:
    """Every rule by name, in the order of the codes."""
    areas = [path.stem for path in (ROOT / "rules" / "catalog").glob("*.yaml")]
    found = [_rule(area, entry) for area in areas for entry in load_table(f"rules/catalog/{area}")]
    return {rule.name: rule for rule in sorted(found, key=lambda rule: rule.code)}
