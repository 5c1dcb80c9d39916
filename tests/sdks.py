"""The two real SDKs: 1.4.1 is installed beside the tests, and 0.3.26 gets an environment of its own."""

import fcntl
import subprocess
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parent.parent
OLD_REQUIREMENTS = ["a2a-sdk[all]==0.3.26", "aiosqlite", "fastapi", "pytest", "uvicorn"]
NEW_PYTHON = Path(sys.executable)


@cache
def old_python():
    """The interpreter that has a2a-sdk 0.3.26, set up on first use."""
    folder = ROOT / ".sdk-envs" / f"0.3.26-py{sys.version_info.major}.{sys.version_info.minor}"
    folder.parent.mkdir(exist_ok=True)
    with (folder.parent / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "ready").exists():
            uv = [sys.executable, "-m", "uv", "--quiet"]
            subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, folder], check=True)
            install = ["pip", "install", "--compile-bytecode", "--python", folder, *OLD_REQUIREMENTS]
            subprocess.run([*uv, *install], check=True)
            (folder / "ready").touch()
    return folder / "bin" / "python"
