"""Tells the user about a conversion while it runs, and sums it up."""

import json
import sys
from collections.abc import Callable
from typing import Any

from a2a_migrate.archives.files import STANDARD_STREAM
from a2a_migrate.archives.job import Progress
from a2a_migrate.archives.tally import Sample, Tally
from a2a_migrate.findings import Problem
from a2a_migrate.wording import counted, printable, shown

PREVIEWED = 10  # Records of a dry run whose changes are shown
_CHANGES_SHOWN, _VALUE_WIDTH = 40, 100


def _say(line: str) -> None:
    print(printable(line), file=sys.stderr)


class Report:
    def __init__(self, advance: Callable[[int], None]) -> None:
        self.total, self.failed, self.left_alone = Tally(), 0, 0
        self._advance, self._file, self._position, self._previewed = advance, Tally(), 0, 0

    def __call__(self, step: Progress) -> None:
        name = "<stdin>" if step.task.source == STANDARD_STREAM else shown(step.task.source)
        if step.tally.refusals:
            lines = (f"{name}:{line}: refused: {path}: {reason}" for line, path, reason in step.tally.refusals)
            print("\n".join(map(printable, lines)), file=sys.stderr)
        for sample in step.tally.samples[: PREVIEWED - self._previewed]:
            self._preview(name, sample)
        self._file.add(step.tally)
        self._advance(max(step.position - self._position, 0))
        self._position = step.position
        if step.outcome is None:
            return
        if isinstance(step.outcome, Problem):
            self.failed += 1
            _say(f"error: {name}: {step.outcome.message}")
        else:
            self.total.add(self._file)
            self.left_alone += not step.outcome
        self._file, self._position = Tally(), 0

    def _preview(self, name: str, sample: Sample) -> None:
        from a2a_migrate.archives.differences import differences

        self._previewed += 1
        lines = [f"{name}:{sample.line}"]
        try:
            found = list(differences(json.loads(sample.before), json.loads(sample.after)))
        except (RecursionError, ValueError):
            found, lines = [], [*lines, "  changes that are too deep to show"]
        for path, action, before, after in found[:_CHANGES_SHOWN]:
            change = {"removed": "- {0}: {1}", "added": "+ {0}: {2}", "changed": "~ {0}: {1} -> {2}"}[action]
            lines.append("  " + change.format(sample.path + path[1:], _brief(before), _brief(after)))
        if len(found) > _CHANGES_SHOWN:
            lines.append(f"  and {counted(len(found) - _CHANGES_SHOWN, 'more change')}")
        print("\n".join(map(printable, lines)))

    def sum_up(self, dry_run: bool) -> None:
        files = [f"{counted(self.left_alone, 'file')} not A2A"] * bool(self.left_alone)
        files += [f"{counted(self.failed, 'file')} failed"] * bool(self.failed)
        print("; ".join([self.total.summary(dry_run), *files]), file=sys.stderr)


def _brief(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _VALUE_WIDTH else f"{text[: _VALUE_WIDTH - 3]}..."
