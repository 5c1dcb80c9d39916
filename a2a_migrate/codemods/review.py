"""Runs the rules over a project and decides which of their findings stand. `scan` and `apply` share this."""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from a2a_migrate.analysis.module import Module
from a2a_migrate.analysis.narrowing import is_probed
from a2a_migrate.analysis.project import Project
from a2a_migrate.analysis.spread import include_callees
from a2a_migrate.analysis.syntax import Def, end, receiving_call, start
from a2a_migrate.catalog import rules
from a2a_migrate.codemods.edits import Comment, Edit, Fix, code
from a2a_migrate.codemods.era import Era, Eras, is_kept_for_old_sdk, serves_both, shows_1x
from a2a_migrate.codemods.hints import has_hint
from a2a_migrate.codemods.markers import Marker, marked_line, marker_text, markers
from a2a_migrate.codemods.overlap import standing
from a2a_migrate.codemods.registry import run_rules
from a2a_migrate.codemods.symbols import COMPAT_FILE
from a2a_migrate.codemods.usage import helper_called
from a2a_migrate.findings import Finding, Options

_NO_EVIDENCE = "nothing here shows which SDK this was written for; if 0.3: "


@dataclass
class Review:
    """What stands in one file."""

    module: Module
    fixes: dict[Finding, Fix] = field(default_factory=dict)
    marked: list[Finding] = field(default_factory=list)  # Those that have their TODO comment
    groups: Counter[object] = field(default_factory=Counter)  # How many of each group's fixes stand here

    def edits(self) -> list[Edit]:
        """The edits of all fixes, and a TODO comment for each that needs a person."""
        edits = [edit for fix in self.fixes.values() if fix.level != "bridge" for edit in fix.edits]
        todo = {
            (marked_line(fix.node), marker_text(finding.code, finding.message)): fix.node
            for finding, fix in sorted(self.fixes.items(), key=lambda item: item[0])
            if finding.level == "manual"
        }
        return edits + [Comment(node, code(text)) for (_, text), node in todo.items()]


def analyse(sources: Mapping[Path, bytes]) -> Project:
    project = Project({path: data for path, data in sources.items() if path.name != COMPAT_FILE}, has_hint)
    include_callees(project)
    return project


def review(project: Project, options: Options) -> list[Review]:
    found = {path: _proposed(module) for path, module in project.modules.items()}
    marks = {path: markers(module) for path, module in project.modules.items()}
    probing = {path for path, fixes in found.items() if _doubt_probed(fixes)}
    signs = {path: [fix.rule for fix in fixes if _is_evidence(fix, marks[path])] for path, fixes in found.items()}
    eras = Eras(project, signs, probing)
    reviews = [
        _review(module, list(_for_era(found[path], eras.of(path), options)), marks[path], options)
        for path, module in sorted(project.modules.items())
    ]
    proposed = Counter(fix.group for fixes in found.values() for fix in fixes if fix.group is not None)
    _undo_broken_groups(reviews, proposed - sum((result.groups for result in reviews), Counter()))
    return reviews


def _proposed(module: Module) -> list[Fix]:
    if serves_both(module):
        return []
    fixes = list(run_rules(module))
    return [fix for fix in fixes if not is_kept_for_old_sdk(fix.node)] if fixes and shows_1x(module) else fixes


def _doubt_probed(fixes: list[Fix]) -> bool:
    """What is used only after `hasattr` has found it also runs on 1.x. Tells whether there is any."""
    probed = [index for index, fix in enumerate(fixes) if fix.only_03 and fix.level != "bridge" and is_probed(fix.node)]
    for index in probed:
        fixes[index] = fixes[index].ambiguous()
    return bool(probed)


def _undo_broken_groups(reviews: list[Review], broken: Counter[object]) -> None:
    for result in reviews if broken else ():
        for finding, fix in list(result.fixes.items()):
            if fix.group in broken and fix.level == "fix":
                del result.fixes[finding]
                result.fixes[replace(finding, level="manual")] = replace(fix, level="manual", edits=())


def _marker_of(fix: Fix, marks: list[Marker]) -> Marker | None:
    own = (mark for mark in marks if mark.above == marked_line(fix.node) and mark.code == rules()[fix.rule].code)
    return next(own, None)


def _is_evidence(fix: Fix, marks: list[Marker]) -> bool:
    is_marked = any(mark.above == marked_line(fix.node) for mark in marks)
    return fix.only_03 and fix.level != "bridge" and not is_marked


def _for_era(fixes: list[Fix], era: Era, options: Options) -> Iterator[Fix]:
    for fix in fixes:
        if fix.eras and era not in fix.eras:
            continue
        if fix.level == "bridge" and options.v1_only:
            yield replace(fix, level="fix" if fix.edits else "manual")
        elif fix.level == "bridge":
            yield replace(fix, edits=(), notice=None)
        elif fix.only_03 or fix.eras or (era == "0.3" and not _is_migrated(fix.node)):
            yield fix
        elif era == "unknown":
            yield replace(fix, level="manual", message=_NO_EVIDENCE + fix.message, edits=())


def _is_migrated(node: ast.AST) -> bool:
    """Whether an earlier, partial run has put a helper of `_a2a_compat.py` around this."""
    return any(helper_called(call) for call in (node, receiving_call(node)) if call)


def _review(module: Module, fixes: list[Fix], marks: list[Marker], options: Options) -> Review:
    result = Review(module)
    # A marked site is a person's to settle, whatever the rules now make of it.
    fixes = [replace(fix, level="manual", edits=()) if _marker_of(fix, marks) else fix for fix in fixes]
    silent = list(marks)
    for fix in standing(fix for fix in fixes if options.wanted(finding_of(fix, module))):
        finding = finding_of(fix, module)
        result.groups[fix.group] += not _marker_of(fix, marks)
        if mark := _marker_of(fix, marks):
            result.marked.append(finding)
            silent = [other for other in silent if (other.above, other.code) != (mark.above, mark.code)]
        elif finding in result.fixes:
            result.fixes[finding] = replace(fix, edits=result.fixes[finding].edits + fix.edits)
        else:
            result.fixes[finding] = fix
    result.marked += filter(options.wanted, (_marker_finding(mark, module) for mark in silent))
    return result


def finding_of(fix: Fix, module: Module) -> Finding:
    node = fix.node.pattern if isinstance(fix.node, ast.match_case) else fix.node
    (line, offset), (end_line, end_offset) = start(node), end(node)
    if isinstance(node, Def | ast.ClassDef | ast.ExceptHandler) or (
        hasattr(node, "orelse") and isinstance(node, ast.stmt)
    ):
        end_line, end_offset = line, len(module.lines[line - 1].encode())

    def column(number: int, byte_offset: int) -> int:
        return len(module.lines[number - 1].encode()[:byte_offset].decode(errors="ignore")) + 1

    entry = rules()[fix.rule]
    span = line, column(line, offset), entry.code, entry.name, fix.level, fix.message
    return Finding(module.path, *span, end_line, column(end_line, end_offset))


def _marker_finding(mark: Marker, module: Module) -> Finding:
    name = next((entry.name for entry in rules().values() if entry.code == mark.code), "todo")
    width = len(module.lines[mark.line - 1]) + 1
    return Finding(module.path, mark.line, mark.column, mark.code, name, "manual", mark.message, mark.line, width)
