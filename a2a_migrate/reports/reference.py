"""The rules as a manual: for `explain`, and as `docs/rules.md`.

Write the page again with `python -m a2a_migrate.reports.reference > docs/rules.md`.
"""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import PurePath
from textwrap import fill, indent

from typer import style

from a2a_migrate.catalog import LEVELS, Example, Rule, rules
from a2a_migrate.wording import COLOURS, MEANINGS

_WIDTH = 100


def listing(listed: Iterable[Rule]) -> str:
    lines = []
    for area, group in groupby(listed, lambda rule: rule.area):
        lines += ["", style(area.capitalize(), bold=True)]
        lines += [f"  {rule.code}  {style(f'{rule.level:6}', fg=COLOURS[rule.level])}  {rule.name}" for rule in group]
    return "\n".join([*lines[1:], "", "`a2a-migrate explain RULE` gives the reason for one, with examples."])


def explanation(rule: Rule) -> str:
    level = style(f"[{rule.level}]", fg=COLOURS[rule.level])
    sections = [f"{style(f'{rule.code} {rule.name}', bold=True)} {level}", _wrapped(rule.why)]
    for example in rule.examples:
        shown = [(_caption(example, "Before"), example.before, "red" if example.after is not None else None)]
        if example.after is not None:
            shown.append(("After `apply --v1-only`" if example.v1_only else "After `apply`", example.after, "green"))
        sections += [f"{title}:\n{style(indent(code.rstrip(), '    '), fg=colour)}" for title, code, colour in shown]
    return "\n\n".join(sections)


def page() -> str:
    sections = [
        "# Rules",
        _wrapped(
            "This page is generated from `rules/catalog/`, and the tests run every example on it. "
            "`a2a-migrate explain RULE` prints one entry. A rule's level is its usual one: a site that cannot be "
            "rewritten safely is reported as `manual`."
        ),
        "\n".join(["| Level | Meaning |", "|---|---|", *(f"| `{level}` | {MEANINGS[level]} |" for level in LEVELS)]),
        "\n".join(["| Code | Name | Level |", "|---|---|---|", *map(_index_row, rules().values())]),
    ]
    for area, group in groupby(rules().values(), lambda rule: rule.area):
        sections.append(f"## {area.capitalize()}")
        for rule in group:
            sections += [f"### {rule.code} {rule.name}", f"Level: `{rule.level}`", _wrapped(rule.why)]
            sections += [part for example in rule.examples for part in _documented(example)]
    return "\n\n".join(sections)


def _wrapped(text: str) -> str:
    paragraphs = text.splitlines() if "\n\n" not in text else text.split("\n\n")
    return "\n\n".join(fill(part, _WIDTH, break_long_words=False, break_on_hyphens=False) for part in paragraphs)


def _index_row(rule: Rule) -> str:
    return f"| [{rule.code}](#{rule.code.lower()}-{rule.name}) | {rule.name} | `{rule.level}` |"


def _caption(example: Example, rewritten: str) -> str:
    verdict = rewritten if example.after is not None else "Reported" if example.reported else "Left alone"
    return verdict if PurePath(example.file).stem == "example" else f"{verdict}, in `{example.file}`"


def _documented(example: Example) -> Iterator[str]:
    yield _caption(example, "Rewritten by `apply --v1-only`" if example.v1_only else "Rewritten") + ":"
    language, code = ("text", example.before) if example.after is None else ("diff", _diff(example))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    yield f"{fence}{language}\n{code.rstrip()}\n{fence}"


def _diff(example: Example) -> str:
    old, new, lines = example.before.splitlines(), (example.after or "").splitlines(), []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        lines += [f"{' ' if tag == 'equal' else '-'}{line}".rstrip() for line in old[start:end]]
        lines += [f"+{line}" for line in new[new_start:new_end] if tag != "equal"]
    return "\n".join(lines)


if __name__ == "__main__":
    print(page())
