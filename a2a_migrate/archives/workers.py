"""Spreads work over the cores, in order and with a bounded backlog."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from typing import TypeVar

from a2a_migrate.archives.settings import ArchiveError

Item = TypeVar("Item")
Result = TypeVar("Result")
# One process reads and writes for all, and it cannot feed more than this.
_MOST_WORKERS = 16
_WORTH_A_POOL = 4


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C for all.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.freeze()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class Workers:
    def __init__(self, count: int) -> None:
        self._count = count

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[tuple[Item, Result]]:
        """Each item beside its result. A short job is done here, without starting a process."""
        rest = iter(items)
        first = list(islice(rest, _WORTH_A_POOL))
        if self._count == 1 or len(first) < _WORTH_A_POOL:
            yield from ((item, work(item)) for item in chain(first, rest))
            return
        pool = ProcessPoolExecutor(self._count, initializer=_start_worker)
        backlog: deque[tuple[Item, Future[Result]]] = deque()
        try:
            for item in chain(first, rest):
                backlog.append((item, pool.submit(work, item)))
                if len(backlog) > 2 * self._count:
                    done, future = backlog.popleft()
                    yield done, future.result()
            yield from ((done, future.result()) for done, future in backlog)
        except BrokenProcessPool:
            raise ArchiveError("a worker process died, perhaps for lack of memory; try --jobs 1") from None
        finally:
            pool.shutdown(cancel_futures=True)
