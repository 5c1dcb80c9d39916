"""The library beside the SDK's converter, bytes to bytes, on one core: `python -m benchmarks.payloads`."""

import json
import sys
import time

import msgspec
from a2a.compat.v0_3 import conversions
from a2a.compat.v0_3 import types as old_types
from a2a.types import Task
from google.protobuf import json_format

from a2a_migrate import to_v03, to_v1
from benchmarks import sample_tasks
from benchmarks.processes import best_of


def sdk_up(data):
    task = conversions.to_core_task(old_types.Task.model_validate_json(data))
    return json.dumps(json_format.MessageToDict(task)).encode()


def sdk_down(data):
    task = conversions.to_compat_task(json_format.Parse(data, Task()))
    return task.model_dump_json(by_alias=True, exclude_none=True).encode()


def our_up(data):
    return msgspec.json.encode(to_v1(msgspec.json.decode(data)))


def our_down(data):
    return msgspec.json.encode(to_v03(msgspec.json.decode(data)))


def with_nulls(task):
    """As `model_dump` writes it."""
    return old_types.Task.model_validate(task).model_dump(mode="json", by_alias=True)


def best_of_turns(functions, items, turns=9):
    """CPU microseconds per item. The functions take turns, so that a busy machine slows them alike."""
    best = [float("inf")] * len(functions)
    for _ in range(turns):
        for index, function in enumerate(functions):
            start = time.process_time()
            for item in items:
                function(item)
            best[index] = min(best[index], (time.process_time() - start) / len(items) * 1e6)
    return best


def start_up(code):
    return best_of(10, sys.executable, "-c", code).cpu


def main():
    samples = {
        "3 KB task": [sample_tasks.task(3_000, seed) for seed in range(200)],
        "3 KB, with nulls": [with_nulls(sample_tasks.task(3_000, seed)) for seed in range(200)],
        "200 KB task": [sample_tasks.task(200_000, seed) for seed in range(4)],
        "200 KB inline file": [sample_tasks.with_inline_file(200_000, seed) for seed in range(40)],
    }
    print(f"{'payload':<20}{'to':<5}{'SDK µs':>9}{'ours µs':>9}{'ratio':>8}")
    for name, tasks in samples.items():
        old = [msgspec.json.encode(task) for task in tasks]
        for to, functions, items in (
            ("1.0", (sdk_up, our_up), old),
            ("0.3", (sdk_down, our_down), [*map(our_up, old)]),
        ):
            theirs, ours = best_of_turns(functions, items)
            print(f"{name:<20}{to:<5}{theirs:>9.0f}{ours:>9.1f}{theirs / ours:>7.1f}x")
    first_call = start_up(f"from a2a_migrate import to_v1; to_v1({sample_tasks.task(3_000, 0)})")
    print(f"import and first call: {first_call / start_up('pass'):.1f}x a bare interpreter start")


if __name__ == "__main__":
    main()
