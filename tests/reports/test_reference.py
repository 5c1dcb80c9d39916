from pathlib import Path

import pytest

from a2a_migrate.catalog import rules
from a2a_migrate.reports.reference import page
from tests.project.harness import Project

EXAMPLES = [
    pytest.param(rule, example, id=f"{rule.name}-{number}")
    for rule in rules().values()
    if rule.area in ("dependencies", "files")
    for number, example in enumerate(rule.examples)
]


@pytest.mark.parametrize(("rule", "example"), EXAMPLES)
def test_example(tmp_path, rule, example):
    project = Project(tmp_path, {example.file: example.before})
    names = {finding["name"] for finding in project.findings()}
    assert rule.name in names if example.reported or example.after else not names
    project.run("apply", *["--v1-only"] * example.v1_only)
    assert project[example.file] == (example.after or example.before)


def test_the_page_is_current():
    stored = (Path(__file__).parents[2] / "docs" / "rules.md").read_text("utf-8")
    assert stored == page() + "\n", "run: python -m a2a_migrate.reports.reference > docs/rules.md"


def test_codes_are_unique():
    assert len({rule.code for rule in rules().values()}) == len(rules())


def test_explain_lists_every_rule(tmp_path):
    listing = Project(tmp_path).run("explain").stdout
    assert all(rule.code in listing and rule.name in listing for rule in rules().values())


@pytest.mark.parametrize("word", ["A2A801", "a2a801", "sdk-requirement"])
def test_explain_shows_the_reason_and_both_sides(tmp_path, word):
    text = Project(tmp_path).run("explain", word).stdout
    assert text.startswith("A2A801 sdk-requirement [fix]\n\nThe migrated code needs")
    assert "Before, in `requirements.txt`:\n    a2a-sdk[sqlite]==0.3.26" in text
    assert "After `apply`:\n    a2a-sdk[sqlite]>=1.4.1,<2" in text


def test_explain_refuses_an_unknown_rule(tmp_path):
    assert Project(tmp_path).run("explain", "A2A000x").exit_code == 2
