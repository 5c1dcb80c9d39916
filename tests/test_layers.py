"""Imports run one way, as the table in the architecture page says."""

import re

from tests.sdks import ROOT

PACKAGE = ROOT / "a2a_migrate"


def test_each_package_imports_only_those_below_it():
    table = (ROOT / "docs/architecture.md").read_text().partition("## Packages")[2].partition("##")[0]
    rows = [re.findall(r"`(\w+)`", row) for row in re.findall(r"(?m)^\| (`[^|]+)\|", table)]
    level = {name: number for number, row in enumerate(rows) for name in row}
    upwards = set()
    for path in PACKAGE.glob("[a-z]*/**/*.py"):
        own = path.relative_to(PACKAGE).parts[0]
        imported = set(re.findall(r"(?m)^\s*from a2a_migrate\.(\w+)", path.read_text())) - {own}
        upwards |= {(own, other) for other in imported if level[other] <= level[own] or other == "runtime"}
    assert upwards == set()
