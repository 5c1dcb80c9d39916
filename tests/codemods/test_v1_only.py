"""After `apply --v1-only`, the programs with a server do as before, serve the client of SDK 1.x, and refuse 0.3."""

import shutil

import pytest

from tests.programs import apply, check, run_on_1x
from tests.sdks import ROOT

PROGRAMS = sorted(main.parent for main in ROOT.glob("corpus/programs/*/main.py"))
SERVERS = [program for program in PROGRAMS if program.name.startswith(("server-", "raw-"))]

# Runs the program, and then calls the first endpoint that answered it well, with the same credentials and text.
VISITOR = """
import asyncio, json, runpy

import httpx
from a2a.client import ClientConfig, ClientFactory
from a2a.helpers import new_text_message
from a2a.types import AgentCard, AgentInterface, Role, SendMessageRequest

answered = []
handle = httpx.ASGITransport.handle_async_request


async def record(self, request):
    response = await handle(self, request)
    body = b"".join([chunk async for chunk in response.stream])
    if b'"result"' in body:
        answered.append((self.app, request))
    return response


async def visit(app, request):
    credentials = {name: value for name, value in request.headers.items() if name.startswith(("x-", "auth"))}
    text = json.loads(request.content)["params"]["message"]["parts"][0]["text"]
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app=app), headers=credentials) as http:
        interface = AgentInterface(url=str(request.url), protocol_binding="JSONRPC", protocol_version="1.0")
        client = ClientFactory(ClientConfig(httpx_client=http)).create(AgentCard(supported_interfaces=[interface]))
        send = SendMessageRequest(message=new_text_message(text, role=Role.ROLE_USER))
        print("served:", [event.WhichOneof("payload") async for event in client.send_message(send)] != [])
        old = {"jsonrpc": "2.0", "id": 1, "method": "tasks/get", "params": {"id": "t"}}
        print("0.3:", (await http.post(request.url, json=old)).json()["error"]["code"])


httpx.ASGITransport.handle_async_request = record
runpy.run_path("main.py", run_name="__main__")
asyncio.run(visit(*answered[0]))
"""


@pytest.mark.parametrize("program", SERVERS, ids=lambda program: program.name)
def test_server(program, tmp_path):
    folder = shutil.copytree(program, tmp_path / "program")
    apply(folder, v1_only=True)
    (folder / "visitor.py").write_text(VISITOR)
    run = run_on_1x(folder / "visitor.py")
    assert run.status == 0, run.err
    assert run.out == (program / "expected.txt").read_text() + "served: True\n0.3: -32601\n"


def test_most_programs_then_scan_clean(tmp_path):
    unclean = []
    for program in PROGRAMS:
        folder = shutil.copytree(program, tmp_path / program.name)
        apply(folder, v1_only=True)
        unclean += [program.name] if check(folder).findings else []
    assert len(unclean) <= 0.2 * len(PROGRAMS), unclean
