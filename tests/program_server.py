"""Runs programs on the SDK of this interpreter, each in a fork, so that the SDK is imported only once."""

import importlib
import json
import os
import runpy
import signal
import sys
import tempfile
import traceback
from pathlib import Path

for preloaded in ("a2a.client", "a2a.server.request_handlers", "a2a.server.tasks", "fastapi", "httpx"):
    importlib.import_module(preloaded)


def run_in_child(script, out, err):
    os.dup2(out.fileno(), 1)
    os.dup2(err.fileno(), 2)
    os.chdir(script.parent)
    sys.path[0], sys.argv, sys.dont_write_bytecode = str(script.parent), [script.name], True
    signal.alarm(120)
    status = 0
    try:
        runpy.run_path(str(script), run_name="__main__")
    except SystemExit as stop:
        status = int(bool(stop.code))
    except BaseException:
        traceback.print_exc()
        status = 1
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


for line in sys.stdin:
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        if not (child := os.fork()):
            run_in_child(Path(json.loads(line)), out, err)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        out.seek(0)
        err.seek(0)
        print(json.dumps([status, out.read(), err.read()]), flush=True)
