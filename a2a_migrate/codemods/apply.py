"""Turns reviews into new file contents, checks the result, and writes the compatibility modules that it needs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

from a2a_migrate.codemods.bundle import bundle, imported_packages, pruned
from a2a_migrate.codemods.edits import Fix
from a2a_migrate.codemods.placement import CompatHomes
from a2a_migrate.codemods.review import Review, analyse, review
from a2a_migrate.codemods.rewriter import RewriteError, rewrite
from a2a_migrate.codemods.symbols import COMPAT_FILE, COMPAT_MODULE
from a2a_migrate.findings import Finding, Options, Outcome, Problem


class Application:
    """Up to three rounds over the files in memory: the move to 1.x, leaving 0.3 behind, and a check."""

    def __init__(self, sources: Mapping[Path, bytes], options: Options, outcome: Outcome) -> None:
        self._sources, self._options, self._outcome = sources, options, outcome
        self._current = dict(sources)
        self._old_lines: dict[Path, list[int]] = {}

    def run(self, reviews: list[Review]) -> None:
        try:
            self._rewrite(reviews)
            if self._options.v1_only:
                self._outcome.findings = [f for f in self._outcome.findings if f.level != "bridge"]
                self._rewrite(self._reported(self._review_again(v1_only=True)))
            self._mark_leftovers()
            if self._options.v1_only:
                self._prune()
        except RewriteError as error:
            self._outcome.problems.append(Problem(*error.args))  # The files that import from it could not run.
            return
        paths = self._sources.keys() | self._current.keys()
        self._outcome.changes = {p: self._current.get(p) for p in paths if self._current.get(p) != self._sources.get(p)}

    def _rewrite(self, reviews: list[Review]) -> None:
        helpers: dict[Path, set[str]] = defaultdict(set)
        failed = {problem.path for problem in self._outcome.problems}
        pending = [result for result in reviews if result.edits() and result.module.path not in failed]
        for result in pending:
            home = result.module.project.memo(CompatHomes).of(result.module)
            try:
                self._current[result.module.path], used = _rewrite_what_works(result, home.dotted)
                helpers[home.path] |= used
            except RewriteError as error:
                self._outcome.problems.append(Problem(result.module.path, str(error)))
        for path, names in helpers.items():
            if names:
                try:
                    self._current[path] = bundle(names, self._current.get(path))
                except RewriteError as error:
                    raise RewriteError(path, str(error)) from error
                self._outcome.imports |= imported_packages(self._current[path])
        self._old_lines.clear()

    def _review_again(self, *, v1_only: bool) -> list[Review]:
        options = Options(v1_only=v1_only, wanted=lambda finding: self._options.wanted(self._in_old_text(finding)))
        return review(analyse(self._current), options)

    def _reported(self, reviews: list[Review]) -> list[Review]:
        for result in reviews:
            self._outcome.findings += map(self._in_old_text, result.fixes)
            self._outcome.notices += (fix.notice for fix in result.fixes.values() if fix.notice)
        return reviews

    def _mark_leftovers(self) -> None:
        """What the rules still find in the result is pointed at, and so is never rewritten twice."""
        failed = {problem.path for problem in self._outcome.problems}
        # Sure signs of 0.3 go first: until they are marked, they make all that is ambiguous around them look like 0.3.
        for only_sure in (True, False):
            reviews = [r for r in self._review_again(v1_only=self._options.v1_only) if r.module.path not in failed]
            left = [fix for result in reviews for fix in result.fixes.values() if fix.level != "bridge"]
            is_last = not (only_sure and any(fix.only_03 for fix in left))
            for result in reviews:
                result.fixes = {
                    replace(finding, level="manual"): replace(fix, level="manual", edits=())
                    for finding, fix in result.fixes.items()
                    if finding.level != "bridge" and (fix.only_03 or is_last)
                }
            self._rewrite(self._reported(reviews))
            if is_last:
                break

    def _prune(self) -> None:
        for path in [path for path in self._current if path.name == COMPAT_FILE]:
            users = (data for other, data in self._current.items() if other != path and COMPAT_MODULE.encode() in data)
            if content := pruned(self._current[path], users):
                self._current[path] = content
            else:
                del self._current[path]

    def _in_old_text(self, finding: Finding) -> Finding:
        path = finding.path
        if self._current[path] is self._sources[path]:
            return finding
        if path not in self._old_lines:
            self._old_lines[path] = list(_old_lines(self._sources[path], self._current[path]))
        line = self._old_lines[path][finding.line - 1]
        return replace(finding, line=line, column=1, end_line=line, end_column=1)


def _rewrite_what_works(result: Review, compat: str) -> tuple[bytes, set[str]]:
    """A fix that cannot be written is left out, and the check of the result then points at its place."""

    def works(fixes: dict[Finding, Fix]) -> bool:
        try:
            rewrite(result.module, Review(result.module, fixes).edits(), compat)
        except RewriteError:
            return False
        return True

    try:
        return rewrite(result.module, result.edits(), compat)
    except RewriteError:
        if not works({}):
            raise
    working = {finding: fix for finding, fix in result.fixes.items() if works({finding: fix})}
    return rewrite(result.module, Review(result.module, working).edits(), compat)


def _old_lines(old: bytes, new: bytes) -> Iterable[int]:
    """For each line of the new text, the line that it came from."""
    for _, first, last, since, until in SequenceMatcher(None, old.splitlines(), new.splitlines()).get_opcodes():
        yield from (max(1, min(first + offset + 1, last)) for offset in range(until - since))
