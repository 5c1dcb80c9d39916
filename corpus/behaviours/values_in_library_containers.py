import heapq
import itertools
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from a2a.types import Task, TaskState, TaskStatus


def make(number):
    return Task(id=str(number), context_id="c", status=TaskStatus(state=TaskState.working))


@dataclass
class Envelope:
    topic: str
    payload: Any


class Session:
    def __init__(self):
        self.current = None


def remember(value):
    global LAST
    LAST = value


LAST = None
remember(make(0))
session = Session()
session.current = make(1)
print(LAST.history, session.current.history, Envelope("news", make(2)).payload.history)

with ThreadPoolExecutor() as pool:
    print([made.history for made in pool.map(make, range(2))], pool.submit(make, 3).result().history)

heap, grown, front, table, held = [], [], deque(), {}, ContextVar("held")
heapq.heappush(heap, (1, make(4)))
grown += [make(5)]
front.appendleft(make(6))
table.update({"seven": make(7)})
held.set(make(8))
print(heapq.heappop(heap)[1].history, grown[0].history, front[0].history, table["seven"].history, held.get().history)
print([made.history for made in itertools.chain.from_iterable([grown])], dict(zip("a", grown))["a"].history)
