from a2a.types import (
    AgentCapabilities,
    AgentCard,
    AgentInterface,
    Artifact,
    Message,
    Role,
    Task,
    TaskState,
    TaskStatus,
    TextPart,
)

card = AgentCard(
    name="n",
    description="d",
    url="http://main/",
    version="1",
    default_input_modes=[],
    default_output_modes=[],
    skills=[],
    capabilities=AgentCapabilities(),
    security=[{"token": []}],
    additional_interfaces=[],
)
card.security.append({"key": ["read"]})
card.additional_interfaces.extend([AgentInterface(url="grpc:1", transport="GRPC")])
print(card.security, [interface.url for interface in card.additional_interfaces])


def or_dash(value):
    return "-" if value is None else value


message = Message(role=Role.user, message_id="m", parts=[TextPart(text="a")])
references = message.reference_task_ids
listing = {"extensions": [one.extensions for one in [message]]}
print(listing)
print(references, or_dash(message.extensions), or_dash(0))

reply = Message(role=Role.agent, message_id="r", task_id="t", parts=[])
reply.task_id = message.task_id
print(reply.task_id)

status = TaskStatus(state=TaskState.working)
task = Task(id="t", context_id="c", status=status, artifacts=[Artifact(artifact_id="old", parts=[])])
task.status.state = TaskState.failed
before = task.artifacts[0]
task.artifacts[0] = Artifact(artifact_id="new", parts=[])
print(status.state.value, before.artifact_id, task.artifacts[0].artifact_id)
print(sorted(task.model_dump(exclude_unset=True)))
