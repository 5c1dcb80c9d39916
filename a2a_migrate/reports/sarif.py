"""Findings in SARIF 2.1.0, for code-scanning services."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from a2a_migrate.catalog import Rule, rules
from a2a_migrate.findings import Finding
from a2a_migrate.project.plan import Plan
from a2a_migrate.wording import shown

_SEVERITIES = {"fix": "error", "manual": "error", "bridge": "warning"}


def render(plan: Plan) -> str:
    names = {finding.name for finding in plan.findings}
    used = [rule for rule in rules().values() if rule.name in names]
    notifications = [
        {"level": "error", "message": _message(problem.message), "locations": [_location(problem.path)]}
        for problem in plan.problems
    ]
    run = {
        "tool": {"driver": {"name": "a2a-migrate", "version": version("a2a-migrate"), "rules": [*map(_rule, used)]}},
        "invocations": [{"executionSuccessful": not plan.problems, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": [*map(_result, plan.findings)],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.code,
        "name": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.why},
        "help": {"text": rule.why, "markdown": rule.why},
        "defaultConfiguration": {"level": _SEVERITIES[rule.level]},
        "properties": {"tags": [rule.area]},
    }


def _result(finding: Finding) -> dict[str, Any]:
    region = {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.end_line,
        "endColumn": finding.end_column,
    }
    return {
        "ruleId": finding.code,
        "level": _SEVERITIES[finding.level],
        "message": _message(finding.message),
        "locations": [_location(finding.path, region=region)],
        "properties": {"level": finding.level},
    }


def _message(text: str) -> dict[str, str]:
    return {"text": text}


def _location(path: Path, **details: object) -> dict[str, Any]:
    name = shown(path)
    uri = path.as_uri() if Path(name).is_absolute() else quote(name, errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, **details}}
