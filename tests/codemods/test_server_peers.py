"""Migrated servers on loopback, called by the real client of each SDK."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
import pytest

from tests.programs import apply, check, manual_findings, run_on_03, run_on_1x
from tests.sdks import NEW_PYTHON, ROOT

OLD_CLIENT = """
import asyncio, grpc
from a2a.client import ClientConfig, ClientFactory, create_text_message_object, minimal_agent_card

async def main():
    config = ClientConfig(supported_transports=[BINDING], grpc_channel_factory=grpc.aio.insecure_channel)
    card = minimal_agent_card(URL, ["GRPC"]) if BINDING == "GRPC" else URL
    if BINDING == "GRPC":
        card.supports_authenticated_extended_card = True
    client = await ClientFactory.connect(card, config)
    async for task, _ in client.send_message(create_text_message_object(content="hi")):
        pass
    print((await client.get_card()).name, task.status.state.value, task.artifacts[0].parts[0].root.text)

asyncio.run(main())
"""
NEW_CLIENT = """
import asyncio, grpc
from a2a.client import ClientConfig, create_client, minimal_agent_card
from a2a.helpers import new_text_message
from a2a.types import GetTaskRequest, ListTasksRequest, Role, SendMessageRequest, TaskState, UnsupportedOperationError

async def main():
    config = ClientConfig(supported_protocol_bindings=[BINDING], grpc_channel_factory=grpc.aio.insecure_channel)
    client = await create_client(minimal_agent_card(URL, ["GRPC"]) if BINDING == "GRPC" else URL, config)
    request = SendMessageRequest(message=new_text_message("hi", role=Role.ROLE_USER))
    async for event in client.send_message(request):
        task_id = event.task.id or event.status_update.task_id or event.artifact_update.task_id
    task = await client.get_task(GetTaskRequest(id=task_id))
    print(TaskState.Name(task.status.state), task.artifacts[0].parts[0].text)
    try:
        print(len((await client.list_tasks(ListTasksRequest())).tasks), "listed")
    except UnsupportedOperationError as error:  # The client's 0.3 transports raise another error.
        print(error.message)

asyncio.run(main())
"""
GRPC_MAIN = """
import asyncio, sys
import grpc
from a2a.grpc import a2a_pb2, a2a_pb2_grpc
from a2a.server.request_handlers import DefaultRequestHandler, GrpcHandler
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentCapabilities, AgentCard
from echo_agent.executor import EchoExecutor

async def main(address):
    card = AgentCard(name="Echo", description="Repeats", url=address, preferred_transport="GRPC", version="1",
                     default_input_modes=[], default_output_modes=[], capabilities=AgentCapabilities(), skills=[])
    handler = DefaultRequestHandler(EchoExecutor(), InMemoryTaskStore())
    server = grpc.aio.server()
    a2a_pb2_grpc.add_A2AServiceServicer_to_server(GrpcHandler(card, handler), server)
    print(a2a_pb2.DESCRIPTOR.services_by_name["A2AService"].full_name)
    server.add_insecure_port(address)
    await server.start()
    await server.wait_for_termination()

asyncio.run(main(f"127.0.0.1:{sys.argv[1]}"))
"""
SERVED = "TASK_STATE_COMPLETED hi\nListing tasks is not enabled on this agent\n"


def echo_agent(tmp_path, binding):
    folder = shutil.copytree(ROOT / "corpus" / "echo-agent", tmp_path / "agent")
    server = folder / "echo_agent" / "server.py"
    if binding == "HTTP+JSON":
        text = server.read_text().replace("A2AStarletteApplication", "A2ARESTFastAPIApplication")
        server.write_text(text.replace("url=url,", 'url=url, preferred_transport="HTTP+JSON",'))
    if binding == "GRPC":
        server.unlink()
        server.with_name("__main__.py").write_text(GRPC_MAIN)
    return folder


@contextmanager
def running(folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    process = subprocess.Popen([NEW_PYTHON, "-m", "echo_agent", str(port)], cwd=folder)
    try:
        while process.poll() is None:
            with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.05)
        yield f"127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def call(run, source, tmp_path, address, binding):
    script = tmp_path / "client.py"
    url = address if binding == "GRPC" else f"http://{address}"
    script.write_text(f"URL, BINDING = {url!r}, {binding!r}\n{source}")
    return run(script)


@pytest.mark.parametrize("binding", ["JSONRPC", "HTTP+JSON", "GRPC"])
def test_serves_both_versions_and_then_only_1_0(binding, tmp_path):
    folder = echo_agent(tmp_path, binding)
    assert manual_findings(apply(folder)) == []
    assert {finding.name for finding in check(folder).findings} == {"serves-v03", "legacy-engine"}
    with running(folder) as address:
        old = call(run_on_03, OLD_CLIENT, tmp_path, address, binding)
        new = call(run_on_1x, NEW_CLIENT, tmp_path, address, binding)
    assert (old.out, new.out) == ("Echo completed hi\n", SERVED), old.err + new.err

    assert manual_findings(apply(folder, v1_only=True)) == []
    assert check(folder).findings == []
    assert not any("a2a.compat" in path.read_text() for path in folder.rglob("*.py"))
    with running(folder) as address:
        old = call(run_on_03, OLD_CLIENT, tmp_path, address, binding)
        new = call(run_on_1x, NEW_CLIENT, tmp_path, address, binding)
        if binding != "GRPC":
            assert httpx.get(f"http://{address}/.well-known/agent.json", trust_env=False).status_code == 404
    assert old.status != 0
    assert new.out == SERVED, new.err


def test_one_switch_turns_listing_on(tmp_path):
    folder = echo_agent(tmp_path, "JSONRPC")
    apply(folder)
    helpers = folder / "echo_agent" / "_a2a_compat.py"
    helpers.write_text(helpers.read_text().replace("ALLOW_LIST_TASKS = False", "ALLOW_LIST_TASKS = True"))
    with running(folder) as address:
        assert call(run_on_1x, NEW_CLIENT, tmp_path, address, "JSONRPC").out.endswith("1 listed\n")
