"""What `scan` costs where there is little or nothing to find: `python -m benchmarks.scanning`.

Each figure is the CPU time of a whole process, the best of five runs.
"""

import json
import sys
import sysconfig
import tempfile
from pathlib import Path

from a2a_migrate.walk import walk
from benchmarks import sample_tasks
from benchmarks.processes import PROGRAM, best_of

TASKS = 10_000


def copy_standard_library(folder, lines):
    """Copy its modules, over again if need be, until `folder` has that many lines."""
    modules = [path for path in walk([Path(sysconfig.get_path("stdlib"))]).files if path.suffix == ".py"]
    number = 0
    while lines > 0:
        source = modules[number % len(modules)].read_bytes()
        target = folder / str(number // 50) / f"module_{number}.py"
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source)
        lines, number = lines - source.count(b"\n"), number + 1


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "one.py").write_text("x = 1\n")
        copy_standard_library(folder / "small", 100_000)
        copy_standard_library(folder / "large", 1_000_000)
        tasks = [json.dumps(sample_tasks.task(3_000, seed)) + "\n" for seed in range(100)]
        (folder / "tasks.jsonl").write_text("".join(tasks) * (TASKS // len(tasks)))
        runs = {
            "a bare interpreter": [sys.executable, "-c", "pass"],
            "--help": [*PROGRAM, "--help"],
            "scan, one line": [*PROGRAM, "scan", folder / "one.py"],
            "scan, 100,000 lines without A2A": [*PROGRAM, "scan", folder / "small"],
            "scan, 1,000,000 lines without A2A": [*PROGRAM, "scan", folder / "large"],
            f"scan, {TASKS:,} stored tasks of 3 KB": [*PROGRAM, "scan", folder / "tasks.jsonl"],
        }
        times = {name: best_of(5, *command, statuses=(0, 1)).cpu for name, command in runs.items()}
    for name, seconds in times.items():
        print(f"{name:36} {seconds:6.2f} s {seconds / times['a bare interpreter']:6.1f}x")


if __name__ == "__main__":
    main()
