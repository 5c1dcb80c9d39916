"""A bindery agent for the clients in this folder. It prints its loopback address, then serves until it is stopped."""

import asyncio
import socket

import uvicorn
from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryPushNotificationConfigStore, InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, DataPart, InvalidParamsError, JSONRPCError, Part, TaskState, TextPart
from a2a.utils import new_agent_text_message, new_task
from a2a.utils.errors import ServerError


class Bindery(AgentExecutor):
    async def execute(self, context, event_queue):
        order = context.get_user_input()
        if order == "who":
            headers = context.call_context.state["headers"]
            seen = [headers.get("x-shop", "-"), headers.get("x-clerk", "-"), *sorted(context.requested_extensions)]
            seen += [f"{key}={value}" for key, value in sorted(context.metadata.items())]
            await event_queue.enqueue_event(new_agent_text_message(" ".join(seen)))
            return
        if order == "vellum":
            raise ServerError(error=InvalidParamsError(message="no vellum", data={"try": "linen"}))
        if order == "gold":
            raise ServerError(error=JSONRPCError(code=-32050, message="ask the gilder"))
        task = context.current_task or new_task(context.message)
        if not context.current_task:
            await event_queue.enqueue_event(task)
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        if order == "bind":
            await updater.requires_input(updater.new_agent_message([Part(TextPart(text="which cloth?"))]), final=True)
            return
        folding = updater.new_agent_message([Part(TextPart(text="folding"))])
        await updater.update_status(TaskState.working, folding, metadata={"bench": 2})
        await asyncio.sleep(1.5 if order == "slowly" else 0)
        await updater.add_artifact([Part(TextPart(text=order))], artifact_id="book")
        await updater.add_artifact([Part(DataPart(data={"pages": 96}))], artifact_id="book", append=True)
        await updater.complete()

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


def bindery_card(name, url):
    return AgentCard(
        name=name,
        description="Binds books",
        url=url,
        version="1",
        default_input_modes=["text"],
        default_output_modes=["text"],
        capabilities=AgentCapabilities(streaming=True, push_notifications=True),
        supports_authenticated_extended_card=True,
        skills=[],
    )


listener = socket.create_server(("127.0.0.1", 0))
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
handler = DefaultRequestHandler(Bindery(), InMemoryTaskStore(), push_config_store=InMemoryPushNotificationConfigStore())
server = A2AStarletteApplication(
    bindery_card("Bindery", address), handler, extended_agent_card=bindery_card("Bindery, back room", address)
)
print(address, flush=True)
uvicorn.Server(uvicorn.Config(server.build(), log_level="critical")).run([listener])
