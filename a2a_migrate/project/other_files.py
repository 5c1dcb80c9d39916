"""What the findings in files other than Python mean for a run, and what `--v1-only` does about them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from a2a_migrate.document import Document, Unreadable
from a2a_migrate.findings import Finding, Options, Outcome
from a2a_migrate.project.inventory import Inventory
from a2a_migrate.traces.check import Checked, check_content
from a2a_migrate.traces.fences import MARKDOWN_SUFFIXES

_CONVERTED = ("card-file", "payload-file")
_NEEDS_OLD_AGENT = ("wire-string", "other-sdk", "old-interface-file")
_SERVES = re.compile(rb"create_(?:jsonrpc|rest)_routes")
_SERVES_OLD = re.compile(rb"enable_v0_3_compat\s*=(?!\s*False)")


def check_other_files(files: Inventory, options: Options, outcome: Outcome) -> None:
    for checked in files.others:
        findings = checked.findings
        if checked.document.path.suffix in MARKDOWN_SUFFIXES:  # An old example stops nothing from running.
            findings = [replace(finding, level="bridge") for finding in findings]
        else:
            findings = [_with_level(finding, files.python.values(), options.v1_only) for finding in findings]
        wanted = list(filter(options.wanted, findings))
        payloads = [finding for finding in wanted if finding.name in _CONVERTED]
        if options.v1_only and payloads and checked.fixtures and not checked.fault:
            wanted = [finding for finding in wanted if finding not in payloads]
            wanted += _convert(checked, payloads, outcome)
        outcome.findings += wanted


def _with_level(finding: Finding, sources: Iterable[bytes], v1_only: bool) -> Finding:
    if finding.name == "old-interface-file":
        name = finding.path.name.encode(errors="replace")
        if any(name in code and _SERVES.search(code) and not _SERVES_OLD.search(code) for code in sources):
            return replace(finding, level="manual", message=f"{finding.message}, but its server has compatibility off")
    return replace(finding, level="manual") if v1_only and finding.name in _NEEDS_OLD_AGENT else finding


def _convert(checked: Checked, payloads: list[Finding], outcome: Outcome) -> Iterator[Finding]:
    """A file is converted whole or not at all, since a reply and its request belong together."""
    from a2a_migrate.traces.streamed import converted

    document = checked.document
    try:
        if len(payloads) < len(checked.fixtures):
            raise Unreadable("other payloads of this file are ignored")
        if any(finding.name == "signed-card-file" for finding in checked.findings):
            raise Unreadable("that would void its signatures")
        content, notes = converted(document, checked.fixtures)
        if check_content(Document(document.path, content)).fixtures:
            raise Unreadable("a payload is not where a JSONPath can reach it")
    except Unreadable as reason:
        for finding in payloads:
            message = f"{finding.message}, left for `a2a-migrate convert`: {reason}"
            yield replace(finding, level="manual", message=message)
        return
    outcome.changes[document.path] = content
    notes = ["code that reads the converted cards and fixtures as plain JSON must now expect 1.0", *notes]
    outcome.notices += [notice for note in notes if (notice := f"Data: {note}.") not in outcome.notices]
    yield from (replace(finding, level="fix") for finding in payloads)
