"""An agent, a client and a webhook check on the real a2a-sdk 0.3.26. `new.py` is the same on 1.4.1."""

import asyncio
import base64
import uuid

from a2a import types
from a2a.client import ClientConfig, ClientFactory
from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2ARESTFastAPIApplication, A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import (
    BasePushNotificationSender,
    InMemoryPushNotificationConfigStore,
    InMemoryTaskStore,
    TaskUpdater,
)
from a2a.utils import new_agent_text_message, new_task
from a2a.utils.errors import ServerError
from starlette.applications import Starlette
from starlette.routing import Mount

VERSION = "0.3"


class Agent(AgentExecutor):
    """Echoes the parts of a message, unless its first part is a command."""

    async def execute(self, context, event_queue):
        command = getattr(context.message.parts[0].root, "text", "")
        if command == "refuse":
            raise ServerError(types.ContentTypeNotSupportedError())
        if command == "extensions":
            await event_queue.enqueue_event(new_agent_text_message(",".join(sorted(context.requested_extensions))))
            return
        if not context.current_task:
            await event_queue.enqueue_event(new_task(context.message))
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        await updater.start_work()
        if command == "ask":
            await updater.requires_input(new_agent_text_message("which?"), final=True)
        elif command == "log in":
            await updater.requires_auth(final=True)
        elif command == "wait":
            await asyncio.Event().wait()
        else:
            await updater.add_artifact(context.message.parts)
            await updater.complete()

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


def build_app(url, push_client, agent=None):
    card = types.AgentCard(
        name="public",
        description="Echoes",
        version="1",
        url=f"{url}/",
        additional_interfaces=[types.AgentInterface(url=f"{url}/rest", transport="HTTP+JSON")],
        capabilities=types.AgentCapabilities(streaming=True, push_notifications=True),
        supports_authenticated_extended_card=True,
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[types.AgentSkill(id="echo", name="Echo", description="Echoes", tags=["echo"])],
    )
    extended = card.model_copy(update={"name": "extended"})
    configs = InMemoryPushNotificationConfigStore()
    sender = BasePushNotificationSender(push_client, configs)
    handler = DefaultRequestHandler(
        agent or Agent(), InMemoryTaskStore(), push_config_store=configs, push_sender=sender
    )
    rest = A2ARESTFastAPIApplication(card, handler, extended).build()
    return Starlette(routes=[*A2AStarletteApplication(card, handler, extended).routes(), Mount("/rest", rest)])


def read_notification(body):
    return describe(types.Task.model_validate_json(body))


def describe_error(error):
    return error.error.code if hasattr(error, "error") else getattr(error, "status_code", repr(error))


def build_part(part):
    if isinstance(part, str):
        return types.TextPart(text=part)
    if "hex" in part:
        encoded = base64.b64encode(bytes.fromhex(part["hex"])).decode()
        return types.FilePart(file=types.FileWithBytes(bytes=encoded, mime_type=part["type"]))
    if "link" in part:
        return types.FilePart(file=types.FileWithUri(uri=part["link"], mime_type=part["type"]))
    return types.DataPart(data=part)


def describe_part(part):
    match part.root:
        case types.FilePart(file=types.FileWithBytes() as file):
            return {"hex": base64.b64decode(file.bytes).hex(), "type": file.mime_type}
        case types.FilePart(file=file):
            return {"link": file.uri, "type": file.mime_type}
        case types.DataPart(data=data):
            return data
    return part.root.text


def describe(event):
    match event:
        case (task, update):
            return describe(update or task)
        case types.Task():
            parts = [describe_part(part) for artifact in event.artifacts or () for part in artifact.parts]
            history = len(event.history or ())
            return {"is": "task", "id": event.id, "state": event.status.state.name, "parts": parts, "history": history}
        case types.TaskStatusUpdateEvent():
            return {"is": "status", "state": event.status.state.name, "final": event.final}
        case types.TaskArtifactUpdateEvent():
            return {"is": "artifact", "parts": [describe_part(part) for part in event.artifact.parts]}
    return {"is": "message", "parts": [describe_part(part) for part in event.parts]}


def describe_config(config):
    return config.push_notification_config.model_dump(include={"id", "url", "token"})


class Client:
    @classmethod
    async def connect(cls, http, url, binding, *, stream=False, wait=True, hook=None):
        self = cls()
        config = ClientConfig(
            httpx_client=http,
            supported_transports=[binding],
            streaming=stream,
            polling=not wait,
            push_notification_configs=[types.PushNotificationConfig(**hook)] if hook else [],
        )
        self.sdk = await ClientFactory.connect(url, config)
        return self

    async def send(self, parts, task=None, extensions=None):
        parts = [build_part(part) for part in parts]
        message = types.Message(message_id=str(uuid.uuid4()), role="user", parts=parts, task_id=task)
        return [describe(event) async for event in self.sdk.send_message(message, extensions=extensions)]

    async def get(self, task, history=None):
        return describe(await self.sdk.get_task(types.TaskQueryParams(id=task, history_length=history)))

    async def cancel(self, task):
        return describe(await self.sdk.cancel_task(types.TaskIdParams(id=task)))

    async def subscribe(self, task):
        async for event in self.sdk.resubscribe(types.TaskIdParams(id=task)):
            yield describe(event)

    async def set_config(self, task, **config):
        request = types.TaskPushNotificationConfig(task_id=task, push_notification_config=config)
        return describe_config(await self.sdk.set_task_callback(request))

    async def get_config(self, task, id=None):
        request = types.GetTaskPushNotificationConfigParams(id=task, push_notification_config_id=id)
        return describe_config(await self.sdk.get_task_callback(request))

    async def extended_card(self):
        return (await self.sdk.get_card()).name
