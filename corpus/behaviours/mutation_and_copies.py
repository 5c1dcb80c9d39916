from a2a.types import AgentSkill, Artifact, Message, Part, Role, Task, TaskState, TaskStatus, TextPart
from a2a.utils import get_message_text, new_agent_text_message, new_task


def text(value):
    return Part(root=TextPart(text=value))


def label(message: Message, task_id: str | None) -> None:
    message.task_id = task_id


class Ledger:
    def __init__(self, task: Task):
        self.task = task
        self.past = []

    def move(self, state):
        self.past.append(self.task.status)
        self.task.status = TaskStatus(state=state)

    def add(self, artifact):
        if self.task.artifacts is None:
            self.task.artifacts = []
        self.task.artifacts.append(artifact)


task = new_task(Message(role=Role.user, message_id="m1", task_id="t", context_id="c", parts=[text("one")]))
ledger = Ledger(task)
ledger.move(TaskState.working)
ledger.move("completed")
print([status.state.value for status in ledger.past], task.status.state.value)

reply = new_agent_text_message("two")
task.history.append(reply)
reply.parts.append(text("and a half"))
label(reply, "t")
print(repr(get_message_text(task.history[-1])), task.history[-1].task_id)
label(reply, None)
print(task.history[-1].task_id)

draft = Artifact(artifact_id="a", parts=[])
other = Task(id="o", context_id="c", status=TaskStatus(state=TaskState.working), artifacts=[draft])
draft.parts.append(text("late"))
draft.name = "named"
print(other.artifacts[0].name, len(other.artifacts[0].parts))

ledger.add(Artifact(artifact_id="b", parts=[text("x")]))
task.artifacts += [Artifact(artifact_id="c", parts=[text("y")])]
task.artifacts = [artifact for artifact in task.artifacts if artifact.artifact_id != "b"]
task.history = task.history[-1:]
history = task.history
history += [new_agent_text_message("three")]
print([a.artifact_id for a in task.artifacts], len(task.history), isinstance(history, list), len(history.copy()))
task.history.insert(0, new_agent_text_message("zero"))
task.history.sort(key=get_message_text)
print([get_message_text(m)[:3] for m in task.history], task.history.index(task.history[1]))
task.history.clear()
task.artifacts = None
print(task.artifacts is None, len(task.history))

pending = new_agent_text_message("wait") if task.id == "t" else None
task.status.message = pending
question = task.status.message
task.status.message = new_agent_text_message("go")
print(get_message_text(question), get_message_text(task.status.message))
task.status.state, task.context_id = TaskState.failed, "d"
print(task.status.state.value, task.context_id)

skill = AgentSkill(id="s", name="S", description="", tags=["b"])
skill.tags = ["a", *skill.tags]
skill.tags.append("c")
skill.examples = (skill.examples or []) + ["try"]
print(skill.tags, skill.examples, skill.input_modes, {"tags": skill.tags, "modes": skill.output_modes})
variant = skill.model_copy(update={"tags": ["z"], "examples": None})
print(variant.tags, variant.examples, skill.tags == ["a", "b", "c"])
