"""A progress bar on standard error, for a person at a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Literal

_QUIET_SECONDS, _REDRAW_SECONDS = 0.5, 0.1


@contextmanager
def progress_bar(total: int | None, unit: Literal["bytes", "rows"]) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with each amount done. A short run shows nothing."""
    if not sys.stderr.isatty():
        yield lambda amount: None
        return
    from rich import progress
    from rich.console import Console

    done = progress.DownloadColumn() if unit == "bytes" else progress.MofNCompleteColumn()
    columns = (progress.BarColumn(), progress.TaskProgressColumn(), done, progress.TimeRemainingColumn())
    # No thread redraws it, because worker processes are forked while it shows.
    bar = progress.Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
    )
    task, due = bar.add_task("", total=total), time.monotonic() + _QUIET_SECONDS

    def advance(amount: int) -> None:
        nonlocal due
        bar.advance(task, amount)
        if time.monotonic() >= due:
            if not bar.live.is_started:
                stack.enter_context(bar)
            bar.refresh()
            due = time.monotonic() + _REDRAW_SECONDS

    with ExitStack() as stack:
        yield advance
