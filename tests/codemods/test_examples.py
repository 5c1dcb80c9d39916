"""The examples that `explain` and the rule reference show."""

import pytest

from a2a_migrate.catalog import rules
from tests.programs import apply, check, run_on_03, run_on_1x

PYTHON_RULES = [rule for rule in rules().values() if rule.code < "A2A800" and rule.name != "unchecked"]
EXAMPLES = [
    pytest.param(rule, example, id=f"{rule.name}-{number}")
    for rule in PYTHON_RULES
    for number, example in enumerate(rule.examples, 1)
]


@pytest.mark.parametrize("rule", PYTHON_RULES, ids=lambda rule: rule.name)
def test_rule_shows_what_it_finds_and_what_it_leaves(rule):
    assert {bool(example.after or example.reported) for example in rule.examples} == {True, False}


@pytest.mark.parametrize(("rule", "example"), EXAMPLES)
def test_example(rule, example, tmp_path):
    script = tmp_path / example.file
    script.write_text(example.before)
    levels = {
        finding.level for finding in check(tmp_path, v1_only=example.v1_only).findings if finding.name == rule.name
    }
    if example.reported:
        assert levels - {"fix"}
    elif example.after is None:
        assert not levels
    else:
        assert levels == {"fix"}
        before = run_on_03(script)
        apply(tmp_path, v1_only=example.v1_only)
        assert script.read_text() == example.after
        after = run_on_1x(script)
        assert (before.status, after.status) == (0, 0), before.err + after.err
        assert after.out == before.out or example.v1_only
