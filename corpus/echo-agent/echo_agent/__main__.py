"""Run with `python -m echo_agent [PORT]`."""

import sys

import uvicorn

from echo_agent.server import create_app

port = int(sys.argv[1]) if len(sys.argv) > 1 else 9999
uvicorn.run(create_app(f"http://127.0.0.1:{port}/"), host="127.0.0.1", port=port)
