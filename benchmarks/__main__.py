"""Every speed benchmark, one after the other: `python -m benchmarks`."""

import subprocess
import sys

for name in ("codemods", "scanning", "payloads", "archives", "shim", "database"):
    print(f"\n== python -m benchmarks.{name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
