import copy
import json
import uuid
from datetime import datetime, timezone
from decimal import Decimal

from a2a.types import AgentExtension, Artifact, DataPart, Message, Part, Role, Task, TaskState, TaskStatus, TextPart


def note(text, **metadata):
    return Message(role=Role.user, message_id="m", parts=[Part(root=TextPart(text=text))], metadata=metadata or None)


def stamp(metadata, step):
    metadata.setdefault("steps", []).append(step)
    metadata["count"] = metadata.get("count", 0) + 1


def show(value):
    print(json.dumps(value, sort_keys=True))


message = note("hi", retries=2, route={"hops": ["a"], "weight": 0.5})
message.metadata["route"]["hops"].append("b")
message.metadata["route"]["last"] = "b"
message.metadata["retries"] += 1
stamp(message.metadata, "one")
alias = message.metadata
alias["seen"] = True
stamp(alias, "two")
message.metadata.update(owner="me")
message.metadata |= {"extra": None}
show(message.metadata)
print(message.metadata.pop("owner"), message.metadata.pop("missing", "none"), len(message.metadata))
del message.metadata["extra"]
print(isinstance(message.metadata, dict), sorted(message.metadata), message.metadata["route"]["hops"][-1])
print(list(range(message.metadata["retries"])), message.metadata == dict(message.metadata), alias is not None)
show({**message.metadata, "more": 1})
for key, value in sorted(message.metadata.items()):
    print(key, type(value).__name__)
try:
    message.metadata["absent"]
except KeyError as error:
    print("no", error)
match message.metadata:
    case {"retries": int(retries)}:
        print("retries", retries)

snapshot = copy.deepcopy(message.metadata)
snapshot["retries"] = 0
forwarded = Message(role=Role.agent, message_id="f", parts=message.parts, metadata=message.metadata)
print(forwarded.metadata["retries"], forwarded.metadata.copy()["count"])

bare = note("bare")
print(bare.metadata, bool(bare.metadata), (bare.metadata or {}).get("x"), bare.metadata and bare.metadata.get("x"))
print(Message(role=Role.agent, message_id="g", parts=[], metadata=bare.metadata).metadata is None)
bare.metadata = bare.metadata or {}
bare.metadata["first"] = 1
bare.metadata = {**bare.metadata, "second": 2}
show(bare.metadata)
bare.metadata = None
print(bare.metadata is None)

task = Task(id="t", context_id="c", status=TaskStatus(state=TaskState.working))
facts = {"state": task.status.state}
task.metadata = facts
facts["later"] = "added"
show(task.model_dump(mode="json")["metadata"])

rich = {"at": datetime(2031, 3, 9, tzinfo=timezone.utc), "id": uuid.UUID(int=1), "cost": Decimal("1.5"), "pair": (1, 2)}
artifact = Artifact(artifact_id="a", parts=[Part(root=DataPart(data=rich))], metadata={"tags": {"x"}, "ids": {1: "a"}})
show(artifact.model_dump(mode="json", exclude_none=True))
print(AgentExtension(uri="urn:x", params={"limit": 3}).params["limit"], AgentExtension(uri="urn:y").params)
