import json

from a2a.types import (
    AgentCard,
    Artifact,
    Message,
    MessageSendConfiguration,
    MessageSendParams,
    PushNotificationAuthenticationInfo,
    PushNotificationConfig,
    Task,
    TaskArtifactUpdateEvent,
    TaskPushNotificationConfig,
    TaskQueryParams,
    TaskState,
    TaskStatus,
    TaskStatusUpdateEvent,
)
from pydantic import ValidationError

MESSAGE = {"role": "user", "messageId": "m1", "parts": [{"kind": "data", "data": {"n": 1, "x": 0.5}}]}
CARD = {
    "name": "A", "description": "B", "url": "https://a.example.com/", "version": "1", "protocolVersion": "0.3.0",
    "capabilities": {"streaming": True, "extensions": [{"uri": "urn:x", "params": {"n": 1}}]},
    "defaultInputModes": ["text"], "defaultOutputModes": ["text"],
    "skills": [{"id": "s", "name": "S", "description": "", "tags": [], "security": [{"key": []}]}],
    "securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "X-Key"}}, "security": [{"key": ["a"]}],
}


def dump(value):
    print(json.dumps(value.model_dump(mode="json", by_alias=True, exclude_none=True), sort_keys=True))


message = Message(**MESSAGE)
status = TaskStatus(state=TaskState.input_required, message=message, timestamp="2031-03-09T08:30:00.250000+00:00")
task = Task(id="t", contextId="c", status=status, history=[MESSAGE])
card = AgentCard.model_validate_json(json.dumps(CARD))
hook = PushNotificationConfig(url="https://hook.example.com/", token="t",
                              authentication=PushNotificationAuthenticationInfo(schemes=["Bearer"], credentials="c"))
config = MessageSendConfiguration(blocking=False, history_length=2, push_notification_config=hook)
fields = {"message": message, "configuration": config}
for value in (
    message, task, card, card.skills[0], card.capabilities, card.security_schemes["key"], hook, config,
    message.parts[0], message.parts[0].root, MessageSendParams(**fields, metadata={"a": 1}),
    TaskQueryParams(id="t", history_length=3), TaskPushNotificationConfig(task_id="t", push_notification_config=hook),
    TaskStatusUpdateEvent(task_id="t", context_id="c", status=status, final=True),
    TaskArtifactUpdateEvent(task_id="t", context_id="c", artifact=Artifact(artifact_id="a", parts=message.parts)),
):
    dump(value)

print(task.model_dump()["status"]["state"], task.model_dump(by_alias=False, include={"context_id"}))
print(status.model_dump_json(indent=1, exclude={"message"}), hook.authentication.schemes, config.blocking)
print([m.message_id for m in map(Message.model_validate, [MESSAGE])], Task.model_validate(task.model_dump()) == task)
print(TaskPushNotificationConfig(task_id="t", push_notification_config=hook).push_notification_config.url)
print(AgentCard(**{**CARD, "name": "Other"}).name, card.security, card.protocol_version, card.additional_interfaces)
print(status)
for broken in ({"role": "user"}, {**MESSAGE, "role": "robot"}):
    try:
        Message.model_validate(broken)
    except ValidationError as error:
        print("refused", error.error_count())
