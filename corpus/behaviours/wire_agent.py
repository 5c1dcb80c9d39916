"""An agent on a loopback port, for callers that use no SDK. Run as a script, it is called with urllib."""

import json
import socket
import threading
import urllib.request

import uvicorn
from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2ARESTFastAPIApplication, A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, DataPart, FilePart, FileWithUri, Part, TextPart
from a2a.utils import new_agent_text_message, new_task


class Clerk(AgentExecutor):
    async def execute(self, context, event_queue):
        text = context.get_user_input()
        if text == "hello":
            await event_queue.enqueue_event(new_agent_text_message("good day"))
            return
        task = context.current_task or new_task(context.message)
        if not context.current_task:
            await event_queue.enqueue_event(task)
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        if text == "book":
            await updater.requires_input(updater.new_agent_message([Part(root=TextPart(text="when?"))]), final=True)
            return
        await updater.start_work()
        receipt = FilePart(file=FileWithUri(uri="https://example.com/r.pdf", name="r.pdf", mime_type="application/pdf"))
        extras = [Part(root=DataPart(data={"seats": 2})), Part(root=receipt)]
        await updater.add_artifact([*context.message.parts, *extras], name="echo", append=False, last_chunk=True)
        await updater.complete()

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


def serve(rest=False):
    """Start the agent, and return its address."""
    listener = socket.create_server(("127.0.0.1", 0))
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    card = AgentCard(
        name="Clerk",
        description="Books seats",
        url=address,
        preferred_transport="HTTP+JSON" if rest else "JSONRPC",
        version="1",
        default_input_modes=["text"],
        default_output_modes=["text"],
        capabilities=AgentCapabilities(streaming=True),
        skills=[],
    )
    handler = DefaultRequestHandler(Clerk(), InMemoryTaskStore())
    app = A2ARESTFastAPIApplication(card, handler).build() if rest else A2AStarletteApplication(card, handler).build()
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    threading.Thread(target=server.run, args=([listener],), daemon=True).start()
    return address


def main():
    message = {"messageId": "m1", "role": "user", "parts": [{"kind": "text", "text": "two seats"}]}
    body = {"jsonrpc": "2.0", "id": 1, "method": "message/send", "params": {"message": message}}
    request = urllib.request.Request(serve(), json.dumps(body).encode(), {"Content-Type": "application/json"})
    with urllib.request.urlopen(request, timeout=30) as response:
        task = json.loads(response.read().decode())["result"]
    print(task["status"]["state"], [part["kind"] for part in task["artifacts"][0]["parts"]])


if __name__ == "__main__":
    main()
