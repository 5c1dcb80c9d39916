"""`convert` beside a loop over the SDK's converter, and its memory: `python -m benchmarks.archives [GIGABYTES]`.

Both sides are whole processes, from start to exit, reading a file and writing one.
"""

import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import msgspec

from benchmarks import sample_tasks

TASKS = 60_000
CONVERT = [sys.executable, "-m", "a2a_migrate", "convert", "--force"]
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


def measure(*command):
    """Seconds on the clock, seconds of CPU in all its processes, and the peak megabytes of the largest."""
    start = time.perf_counter()
    # A fresh parent, because a child's peak memory starts at that of the process that forked it.
    relay = "import os, sys; _, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)"
    report = "; print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024); sys.exit(status != 0)"
    done = subprocess.run([sys.executable, "-c", relay + report, *command], capture_output=True, check=True)
    return (time.perf_counter() - start, *map(float, done.stdout.split()))


def speed(folder):
    old, new, scratch = folder / "old.jsonl", folder / "new.jsonl", folder / "scratch.jsonl"
    write_tasks(old, TASKS)
    print(f"{TASKS:,} tasks of 3 KB, {os.cpu_count()} cores; seconds of clock and of CPU")
    print(f"{'to':<5}{'jobs':<6}{'SDK':>6}{'CPU':>6}{'ours':>7}{'CPU':>6}{'ratio':>8}{'by CPU':>8}")
    for to, source, target in (("1.0", old, new), ("0.3", new, scratch)):
        clock, cpu, _ = measure(sys.executable, "-c", SDK_LOOP, to, source, scratch)
        for jobs, flags in (("all", []), ("1", ["--jobs", "1"])):
            runs = [measure(*CONVERT, source, "--to", to, "-o", target, *flags) for _ in range(3)]
            ours, our_cpu, _ = map(min, zip(*runs, strict=True))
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
