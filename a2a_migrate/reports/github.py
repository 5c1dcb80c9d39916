"""Findings as GitHub Actions annotations."""

import re

from a2a_migrate.project.plan import Plan
from a2a_migrate.wording import printable, shown


def render(plan: Plan) -> str:
    lines = []
    for finding in plan.findings:
        place: dict[str, object] = {"file": shown(finding.path), "line": finding.line, "endLine": finding.end_line}
        if finding.line == finding.end_line:  # GitHub takes columns only within one line.
            place |= {"col": finding.column, "endColumn": finding.end_column}
        title = f"{finding.code} {finding.name} [{finding.level}]"
        lines.append(
            _command("warning" if finding.level == "bridge" else "error", finding.message, title=title, **place)
        )
    lines += [_command("error", problem.message, file=shown(problem.path)) for problem in plan.problems]
    return "\n".join(lines)


def _command(severity: str, message: str, **properties: object) -> str:
    listed = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in properties.items())
    return f"::{severity} {listed}::{_escaped(message)}"


def _escaped(text: str, also: str = "") -> str:
    return printable(re.sub(f"[%\r\n{also}]", lambda match: f"%{ord(match[0]):02X}", text))
