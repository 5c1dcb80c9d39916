"""A throwaway PostgreSQL server on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL

PASSWORD = "hunter2/%@:?x"


def programs():
    """The folder of the newest PostgreSQL that Debian's packages installed, if any."""
    found = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    return max((path.parent for path in found), key=lambda folder: float(folder.parent.name), default=None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(*settings):
    """Yields the URL of the server's own database."""
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [programs() / program, "--pgdata=data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        Path(folder, "password").write_text(PASSWORD)
        Path(folder, "password").chmod(0o644)
        run("initdb", "--username=agent", "--pwfile=password", "--auth=password", "-EUTF8", "--no-locale", "--no-sync")
        port = free_port()
        settings = (f"port={port}", "listen_addresses=127.0.0.1", "unix_socket_directories=", *settings)
        run("pg_ctl", "start", "--log=log", "--options=" + " ".join(f"-c {setting}" for setting in settings))
        try:
            yield URL.create("postgresql+asyncpg", "agent", PASSWORD, "127.0.0.1", port, "postgres")
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
