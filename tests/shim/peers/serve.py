"""One process for each SDK, on loopback: its agent, its webhook receiver, and its client under remote control.

Everything stands twice. Under /middleware the agent and the receiver are wrapped. Under /transport they are plain,
and the client and the agent's webhook sender are wrapped instead.
"""

import asyncio
import importlib
import socket
import ssl
import sys
from collections import defaultdict

import httpx
import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route, Router

from a2a_migrate.shim import CompatMiddleware, CompatTransport

sdk = importlib.import_module(f"tests.shim.peers.{sys.argv[1]}")
notifications = defaultdict(list)
no_certificates = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Loading them would cost more than the calls do.


def http_client(adapter):
    transport = httpx.AsyncHTTPTransport(verify=no_certificates)
    if adapter == "transport":
        transport = CompatTransport(transport, speaks="1.0" if sdk.VERSION == "0.3" else "0.3")
    return httpx.AsyncClient(transport=transport, timeout=30)


async def receive_notification(request):
    notifications[request.headers["x-a2a-notification-token"]].append(sdk.read_notification(await request.body()))
    return JSONResponse({})


async def list_notifications(request):
    return JSONResponse(notifications[request.path_params["token"]])


async def watch(client, task, then):
    """Subscribe, and run another operation once the first event is in."""
    events = []
    async for event in client.subscribe(task):
        events.append(event)
        if then and len(events) == 1:
            operation, arguments = then
            await getattr(client, operation)(task=task, **arguments)
    return events


async def drive(request):
    order = await request.json()
    async with http_client(order["adapter"]) as http:
        options = {"stream": order["operation"] == "watch"} | order["options"]
        client = await sdk.Client.connect(http, order["url"], order["binding"], **options)
        try:
            if order["operation"] == "watch":
                return JSONResponse(await watch(client, **order["arguments"]))
            return JSONResponse(await getattr(client, order["operation"])(**order["arguments"]))
        except Exception as error:
            return JSONResponse({"error": sdk.describe_error(error)})


def site(url, adapter):
    hook = Route("/hook", receive_notification, methods=["POST"])
    app = Router([hook, Mount("/agent", sdk.build_app(f"{url}/{adapter}/agent", http_client(adapter)))])
    return Mount(f"/{adapter}", CompatMiddleware(app, speaks=sdk.VERSION) if adapter == "middleware" else app)


async def main():
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    control = [Route("/drive", drive, methods=["POST"]), Route("/notifications/{token}", list_notifications)]
    app = Starlette(routes=[*control, site(url, "middleware"), site(url, "transport")])
    print(url, flush=True)
    await uvicorn.Server(uvicorn.Config(app, log_level="warning")).serve([listener])


asyncio.run(main())
