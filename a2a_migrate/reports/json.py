"""Findings for scripts."""

import json
from collections import Counter

from a2a_migrate.catalog import LEVELS
from a2a_migrate.project.plan import Plan
from a2a_migrate.wording import shown


def render(plan: Plan) -> str:
    levels = Counter(finding.level for finding in plan.findings)
    report = {
        "version": 1,
        "findings": [vars(finding) | {"path": shown(finding.path)} for finding in plan.findings],
        "problems": [{"path": shown(problem.path), "message": problem.message} for problem in plan.problems],
        "summary": {"files": plan.checked} | {level: levels[level] for level in LEVELS},
    }
    return json.dumps(report, indent=2)
