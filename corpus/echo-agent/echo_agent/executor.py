from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.tasks import TaskUpdater
from a2a.types import InvalidParamsError, Part, TaskState, TextPart
from a2a.utils import new_agent_text_message
from a2a.utils.errors import ServerError


def describe(part: Part) -> str:
    if part.root.kind == "text":
        return part.root.text
    if part.root.kind == "file":
        return f"a file called {part.root.file.name}"
    return f"data with {len(part.root.data)} keys"


class EchoExecutor(AgentExecutor):
    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        times = context.metadata.get("times", 1)
        if times not in range(1, 11):
            raise ServerError(error=InvalidParamsError(message="times must be from 1 to 10"))

        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        heard = " ".join(describe(part) for part in context.message.parts).strip()
        if not heard:
            question = new_agent_text_message("What should I repeat?", context.context_id, context.task_id)
            await updater.update_status(TaskState.input_required, question, final=True)
            return

        await updater.start_work()
        await updater.add_artifact([Part(root=TextPart(text=" ".join([heard] * times)))], name="echo")
        await updater.complete()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()
