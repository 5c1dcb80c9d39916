"""An agent, a client and a webhook check on the real a2a-sdk 1.4.1, with its own 0.3 compatibility off."""

import asyncio
import uuid

from a2a import types
from a2a.client import ClientCallContext, ClientConfig, create_client
from a2a.helpers import new_task_from_user_message, new_text_message
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import (
    BasePushNotificationSender,
    InMemoryPushNotificationConfigStore,
    InMemoryTaskStore,
    TaskUpdater,
)
from google.protobuf.json_format import MessageToDict, Parse, ParseDict
from starlette.applications import Starlette
from starlette.routing import Mount

VERSION = "1.0"


class Agent(AgentExecutor):
    """Echoes the parts of a message, unless its first part is a command."""

    async def execute(self, context, event_queue):
        command = context.message.parts[0].text
        if command == "refuse":
            raise types.ContentTypeNotSupportedError
        if command == "extensions":
            await event_queue.enqueue_event(new_text_message(",".join(sorted(context.requested_extensions))))
            return
        if not context.current_task:
            await event_queue.enqueue_event(new_task_from_user_message(context.message))
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        await updater.start_work()
        if command == "ask":
            await updater.requires_input(new_text_message("which?"))
        elif command == "log in":
            await updater.requires_auth()
        elif command == "wait":
            await asyncio.Event().wait()
        else:
            await updater.add_artifact(list(context.message.parts))
            await updater.complete()

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


def build_app(url, push_client, agent=None):
    def card(name):
        return types.AgentCard(
            name=name,
            description="Echoes",
            version="1",
            supported_interfaces=[
                types.AgentInterface(url=f"{url}/", protocol_binding="JSONRPC", protocol_version=VERSION),
                types.AgentInterface(url=f"{url}/rest", protocol_binding="HTTP+JSON", protocol_version=VERSION),
            ],
            capabilities=types.AgentCapabilities(streaming=True, push_notifications=True, extended_agent_card=True),
            default_input_modes=["text/plain"],
            default_output_modes=["text/plain"],
            skills=[types.AgentSkill(id="echo", name="Echo", description="Echoes", tags=["echo"])],
        )

    configs = InMemoryPushNotificationConfigStore()
    handler = DefaultRequestHandler(
        agent or Agent(),
        InMemoryTaskStore(),
        card("public"),
        push_config_store=configs,
        push_sender=BasePushNotificationSender(push_client, configs),
        extended_agent_card=card("extended"),
    )
    rest = Mount("/rest", routes=create_rest_routes(handler))
    return Starlette(routes=[*create_agent_card_routes(card("public")), *create_jsonrpc_routes(handler, "/"), rest])


def read_notification(body):
    return describe(Parse(body, types.StreamResponse()))


def describe_error(error):
    return type(error).__name__


def build_part(part):
    if isinstance(part, str):
        return types.Part(text=part)
    if "hex" in part:
        return types.Part(raw=bytes.fromhex(part["hex"]), media_type=part["type"])
    if "link" in part:
        return types.Part(url=part["link"], media_type=part["type"])
    return ParseDict({"data": part}, types.Part())


def describe_part(part):
    match part.WhichOneof("content"):
        case "raw":
            return {"hex": part.raw.hex(), "type": part.media_type}
        case "url":
            return {"link": part.url, "type": part.media_type}
        case "data":
            return MessageToDict(part.data)
    return part.text


def describe_state(event):
    return types.TaskState.Name(event.status.state).removeprefix("TASK_STATE_").lower()


def describe(event):
    match event:
        case types.StreamResponse():
            return describe(getattr(event, event.WhichOneof("payload")))
        case types.Task():
            parts = [describe_part(part) for artifact in event.artifacts for part in artifact.parts]
            history = len(event.history)
            return {"is": "task", "id": event.id, "state": describe_state(event), "parts": parts, "history": history}
        case types.TaskStatusUpdateEvent():
            return {"is": "status", "state": describe_state(event)}
        case types.TaskArtifactUpdateEvent():
            return {"is": "artifact", "parts": [describe_part(part) for part in event.artifact.parts]}
    return {"is": "message", "parts": [describe_part(part) for part in event.parts]}


def describe_config(config):
    return {"id": config.id, "url": config.url, "token": config.token}


class Client:
    @classmethod
    async def connect(cls, http, url, binding, *, stream=False, wait=True, hook=None):
        self = cls()
        config = ClientConfig(
            httpx_client=http,
            supported_protocol_bindings=[binding],
            streaming=stream,
            polling=not wait,
            push_notification_config=hook and types.TaskPushNotificationConfig(**hook),
        )
        self.sdk = await create_client(url, config)
        return self

    async def send(self, parts, task=None, extensions=None):
        parts = [build_part(part) for part in parts]
        message = types.Message(message_id=str(uuid.uuid4()), role="ROLE_USER", parts=parts, task_id=task)
        context = ClientCallContext(service_parameters=extensions and {"A2A-Extensions": ",".join(extensions)})
        events = self.sdk.send_message(types.SendMessageRequest(message=message), context=context)
        return [describe(event) async for event in events]

    async def get(self, task, history=None):
        return describe(await self.sdk.get_task(types.GetTaskRequest(id=task, history_length=history)))

    async def list_tasks(self):
        return len((await self.sdk.list_tasks(types.ListTasksRequest())).tasks)

    async def cancel(self, task):
        return describe(await self.sdk.cancel_task(types.CancelTaskRequest(id=task)))

    async def subscribe(self, task):
        async for event in self.sdk.subscribe(types.SubscribeToTaskRequest(id=task)):
            yield describe(event)

    async def set_config(self, task, **config):
        request = types.TaskPushNotificationConfig(task_id=task, **config)
        return describe_config(await self.sdk.create_task_push_notification_config(request))

    async def get_config(self, task, id):
        request = types.GetTaskPushNotificationConfigRequest(task_id=task, id=id)
        return describe_config(await self.sdk.get_task_push_notification_config(request))

    async def list_configs(self, task):
        request = types.ListTaskPushNotificationConfigsRequest(task_id=task)
        reply = await self.sdk.list_task_push_notification_configs(request)
        return [describe_config(config) for config in reply.configs]

    async def delete_config(self, task, id):
        request = types.DeleteTaskPushNotificationConfigRequest(task_id=task, id=id)
        await self.sdk.delete_task_push_notification_config(request)

    async def extended_card(self):
        return (await self.sdk.get_extended_agent_card(types.GetExtendedAgentCardRequest())).name
