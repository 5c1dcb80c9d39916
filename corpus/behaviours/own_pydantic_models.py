from typing import Optional

from a2a.types import AgentSkill, Message, Part, Role, Task, TaskState, TaskStatus, TextPart
from fastapi import FastAPI
from fastapi.testclient import TestClient
from pydantic import BaseModel, Field


class Record(BaseModel):
    task: Task
    state: TaskState = TaskState.submitted
    last: Optional[Message] = None
    skills: list[AgentSkill] = Field(default_factory=list)


def say(text: str) -> Message:
    return Message(role=Role.agent, message_id="m", parts=[Part(root=TextPart(text=text))])


task = Task(id="t", context_id="c", status=TaskStatus(state=TaskState.working))
record = Record(task=task, state="working", last=say("hi"))
print(record.model_dump_json(exclude_none=True))
again = Record.model_validate_json(record.model_dump_json())
print(again == record, again.state == TaskState.working, again.state.value, again.last.parts[0].root.text)

app = FastAPI()


@app.post("/echo")
def echo(message: Message) -> Message:
    return say(message.parts[0].root.text.upper())


@app.get("/task")
async def get_task():
    return task


@app.get("/board", response_model=list[Task])
def board():
    return [task]


@app.get("/status")
def status(wanted: TaskState = TaskState.working):
    return {"task": task, "state": task.status.state, "same": wanted == task.status.state}


client = TestClient(app)
print(client.post("/echo", json=say("hi").model_dump(mode="json")).json())
print(client.post("/echo", json={"role": "user"}).status_code, client.get("/openapi.json").status_code)
print(client.get("/task").json(), client.get("/board").json(), client.get("/status?wanted=failed").json())
