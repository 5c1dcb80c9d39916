"""`scan` beside pyupgrade, and `apply` beside a LibCST pass that changes nothing: `python -m benchmarks.codemods`.

The input is the first five releases in `projects.json`, or the folders given. Each figure is the CPU time of a whole
process on a fresh copy, the best of three. The peers get every Python file; `scan` and `apply` get the folder, and so
also read its data files and documents.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from a2a_migrate.walk import walk
from benchmarks.processes import PROGRAM, measure
from benchmarks.projects import releases, unpack

RUNS = 3
NO_OP = """
import sys, libcst
for name in sys.argv[1:]:
    libcst.parse_module(open(name, "rb").read()).visit(libcst.CSTTransformer()).bytes
"""


def python_files(folder):
    return [path for path in walk([folder]).files if path.suffix == ".py"]


COMMANDS = (
    lambda folder: [sys.executable, "-m", "pyupgrade", "--py310-plus", *python_files(folder)],
    lambda folder: [*PROGRAM, "scan", folder],
    lambda folder: [sys.executable, "-c", NO_OP, *python_files(folder)],
    lambda folder: [*PROGRAM, "apply", folder],
)


def cpu_seconds(folder):
    """The commands take turns, so that a busy machine slows them alike."""

    def once(command):
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(folder, Path(scratch, folder.name), symlinks=True)
            return measure(*command(copy), statuses=(0, 1)).cpu

    return [min(times) for times in zip(*([once(command) for command in COMMANDS] for _ in range(RUNS)), strict=True)]


def print_row(name, lines, pyupgrade, scan, no_op, apply):
    print(f"{name:<24}{lines:>9,}{pyupgrade:>11.2f}{scan:>7.2f}{pyupgrade / scan:>6.1f}x", end="")
    print(f"{no_op:>8.2f}{apply:>7.2f}{no_op / apply:>6.1f}x", flush=True)


def compare(folders):
    print(f"{'project':<24}{'lines':>9}{'pyupgrade':>11}{'scan':>7}{'':>7}{'LibCST':>8}{'apply':>7}")
    rows = []
    for folder in folders:
        rows.append([sum(path.read_bytes().count(b"\n") for path in python_files(folder)), *cpu_seconds(folder)])
        print_row(folder.name, *rows[-1])
    print_row("all", *map(sum, zip(*rows, strict=True)))


def main(*folders):
    with tempfile.TemporaryDirectory() as scratch:
        compare([Path(name).resolve() for name in folders] or [unpack(one, Path(scratch)) for one in releases()[:5]])


if __name__ == "__main__":
    main(*sys.argv[1:])
