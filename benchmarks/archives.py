"""`convert` beside a loop over the SDK's converter, and its memory: `python -m benchmarks.archives [GIGABYTES]`.

Both sides are whole processes, from start to exit, reading a file and writing one.
"""

import os
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import msgspec

from benchmarks import sample_tasks
from benchmarks.processes import PROGRAM, best_of, measure

TASKS = 60_000
CONVERT = [*PROGRAM, "convert", "--force"]
SDK_LOOP = """
import sys
from benchmarks.payloads import sdk_down, sdk_up
convert = sdk_up if sys.argv[1] == "1.0" else sdk_down
with open(sys.argv[2], "rb") as lines, open(sys.argv[3], "wb") as output:
    output.writelines(convert(line) + b"\\n" for line in lines)
"""


def write_tasks(path, count):
    tasks = islice(cycle([msgspec.json.encode(sample_tasks.task(3_000, seed)) for seed in range(2_000)]), count)
    with path.open("wb") as file:
        if path.suffix == ".jsonl":
            file.writelines(task + b"\n" for task in tasks)
        else:  # One line, which is the harder case
            file.writelines((b"," if index else b"[") + task for index, task in enumerate(tasks))
            file.write(b"]")


def speed(folder):
    old, new, scratch = folder / "old.jsonl", folder / "new.jsonl", folder / "scratch.jsonl"
    write_tasks(old, TASKS)
    print(f"{TASKS:,} tasks of 3 KB, {os.cpu_count()} cores; seconds of clock and of CPU")
    print(f"{'to':<5}{'jobs':<6}{'SDK':>6}{'CPU':>6}{'ours':>7}{'CPU':>6}{'ratio':>8}{'by CPU':>8}")
    for to, source, target in (("1.0", old, new), ("0.3", new, scratch)):
        clock, cpu, _ = measure(sys.executable, "-c", SDK_LOOP, to, source, scratch)
        for jobs, flags in (("all", []), ("1", ["--jobs", "1"])):
            ours, our_cpu, _ = best_of(3, *CONVERT, source, "--to", to, "-o", target, *flags)
            print(f"{to:<5}{jobs:<6}{clock:>6.1f}{cpu:>6.1f}{ours:>7.2f}{our_cpu:>6.2f}", end="")
            print(f"{clock / ours:>7.1f}x{cpu / our_cpu:>7.1f}x")


def memory(folder, gigabytes):
    print(f"\n{gigabytes:g} GB{'seconds':>14}{'CPU':>6}{'peak MB of a process':>22}")
    for name, suffix in (("JSON Lines", ".jsonl"), ("array", ".json")):
        write_tasks(source := folder / f"large{suffix}", int(gigabytes * 1e9 / 3_000))
        clock, cpu, peak = measure(*CONVERT, source, "--to", "1.0", "-o", os.devnull)
        print(f"{name:<12}{clock:>6.1f}{cpu:>6.1f}{peak:>22.0f}")
        source.unlink()


def main(gigabytes=2.0):
    with tempfile.TemporaryDirectory() as folder:
        speed(Path(folder))
        memory(Path(folder), gigabytes)


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
