"""Spreads work over the cores, in order and with one item a worker in flight.

Each worker has a pipe of its own, so the death of either side ends the other's wait. The standard pools share one, and
wait for ever on a worker that is killed while it sends a large result.
"""

import gc
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from a2a_migrate.archives.settings import ArchiveError

Item = TypeVar("Item")
Result = TypeVar("Result")
# One process reads and writes for all, and it cannot feed more than this.
_MOST_WORKERS = 16
_WORTH_A_POOL = 4


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


def _serve(work: Callable[[Any], Any], pipe: Connection, parents_ends: list[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C for all.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Unwinding removes a draft.
    for inherited in parents_ends:
        inherited.close()
    gc.freeze()
    with suppress(EOFError, OSError, KeyboardInterrupt):
        while True:
            item = pipe.recv()
            try:
                result = work(item)
            except Exception as error:
                result = error
            pipe.send(result)


@contextmanager
def _talking() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        raise ArchiveError("a worker process died, perhaps for lack of memory; try --jobs 1") from None


def _receive(pipe: Connection) -> Any:
    with _talking():
        result = pipe.recv()
    if isinstance(result, Exception):
        raise result
    return result


def spread(jobs: int, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[tuple[Item, Result]]:
    """Each item beside its result. A short job is done here, without starting a process."""
    rest = iter(items)
    first = list(islice(rest, _WORTH_A_POOL))
    if jobs == 1 or len(first) < _WORTH_A_POOL:
        yield from ((item, work(item)) for item in chain(first, rest))
        return
    workers: list[multiprocessing.Process] = []
    pipes: list[Connection] = []
    busy: deque[tuple[Item, Connection]] = deque()
    try:
        for item in chain(first, rest):
            finished = []
            if len(workers) < jobs:
                pipe, workers_end = multiprocessing.Pipe()
                pipes.append(pipe)
                worker = multiprocessing.Process(target=_serve, args=(work, workers_end, pipes), daemon=True)
                worker.start()
                workers.append(worker)
                workers_end.close()
            else:
                oldest, pipe = busy.popleft()
                finished.append((oldest, _receive(pipe)))
            with _talking():
                pipe.send(item)
            busy.append((item, pipe))
            yield from finished
        yield from ((item, _receive(pipe)) for item, pipe in busy)
    finally:
        for pipe in pipes:
            pipe.close()
        for worker in workers:
            worker.join()
