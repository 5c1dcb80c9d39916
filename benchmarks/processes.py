"""Times whole processes, from start to exit."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

PROGRAM = [sys.executable, "-m", "a2a_migrate"]
# An installed package has its bytecode; a checkout may have been told not to write any.
_WITH_BYTECODE = {
    "PYTHONDONTWRITEBYTECODE": "",
    "PYTHONPYCACHEPREFIX": str(Path(tempfile.gettempdir(), "a2a-migrate-bytecode")),
}
# A fresh parent, because a child's peak memory starts at that of the process that forked it.
_RELAY = """
import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(os.waitstatus_to_exitcode(status), used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    clock: float
    cpu: float  # Seconds, in all its processes
    peak: float  # MiB, of the largest


def measure(*command, statuses=(0,)):
    start = time.perf_counter()
    relay = [sys.executable, "-c", _RELAY, *map(str, command)]
    done = subprocess.run(relay, env=os.environ | _WITH_BYTECODE, capture_output=True, text=True, check=True)
    status, cpu, peak = done.stdout.split()
    if int(status) not in statuses:
        sys.exit(f"{' '.join(relay[3:8])} ended with {status}: {done.stderr}")
    return Cost(time.perf_counter() - start, float(cpu), float(peak))


def best_of(runs, *command, statuses=(0,)):
    return Cost(*map(min, zip(*(measure(*command, statuses=statuses) for _ in range(runs)), strict=True)))
