"""One run of the Python rules over a set of files."""

import ast
import gc
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from a2a_migrate.analysis.relevance import imported_module, imports_sdk
from a2a_migrate.codemods.review import analyse, review
from a2a_migrate.findings import Options, Outcome

_FRAMES = 20_000


def migrate(sources: Mapping[Path, bytes], options: Options) -> Outcome:
    with _room_for_trees():
        project = analyse(sources)
        reviews = review(project, replace(options, v1_only=options.v1_only and not options.rewrite))
        outcome = Outcome(problems=list(project.problems.values()))
        for result in reviews:
            outcome.findings += [*result.fixes, *result.marked]
            outcome.notices += (fix.notice for fix in result.fixes.values() if fix.notice)
            if imports_sdk(result.module.data):
                outcome.imports |= {
                    imported_module(alias).partition(".")[0] for alias in result.module.nodes(ast.alias)
                }
        if options.rewrite and any(result.edits() or (options.v1_only and result.fixes) for result in reviews):
            from a2a_migrate.codemods.apply import Application  # LibCST loads slower than most scans run.

            Application(sources, options, outcome).run(reviews)
        outcome.notices = sorted(set(outcome.notices))
        return outcome


@contextmanager
def _room_for_trees() -> Iterator[None]:
    """Deep code needs deep recursion, and the collector would only walk the kept trees over and over."""
    limit, was_collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(limit, _FRAMES))
    gc.disable()
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        if was_collecting:
            gc.enable()
