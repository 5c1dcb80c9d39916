"""Envelopes that a program builds, reads and dumps by itself."""

from a2a.types import (
    A2ARequest,
    GetTaskRequest,
    GetTaskResponse,
    GetTaskSuccessResponse,
    JSONRPCErrorResponse,
    JSONRPCSuccessResponse,
    Message,
    MessageSendParams,
    Part,
    Role,
    SendMessageRequest,
    SendMessageResponse,
    SendMessageSuccessResponse,
    SendStreamingMessageRequest,
    SendStreamingMessageResponse,
    Task,
    TaskNotFoundError,
    TaskQueryParams,
    TaskState,
    TaskStatus,
    TextPart,
)
from pydantic import ValidationError

message = Message(role=Role.user, message_id="m1", parts=[Part(root=TextPart(text="hello"))])
task = Task(id="t1", context_id="c1", status=TaskStatus(state=TaskState.working), metadata={"tries": 2})


def describe(request: SendMessageRequest | SendStreamingMessageRequest) -> str:
    streams = isinstance(request, SendStreamingMessageRequest)
    return f"{request.id} {streams} {request.params.message.parts[0].root.text}"


sent = SendMessageRequest(id="r1", params=MessageSendParams(message=message))
print(sent.model_dump_json(exclude_none=True))
print(GetTaskRequest(id=2, params=TaskQueryParams(id="t1", history_length=3)).model_dump(mode="json"))
print(describe(sent), describe(SendStreamingMessageRequest(id=3, params=sent.params)))

body = sent.model_dump(mode="json", exclude_none=True)
print(describe(SendMessageRequest.model_validate(body)), describe(SendMessageRequest(**body)))
parsed = A2ARequest.model_validate(body).root
print(isinstance(parsed, SendMessageRequest) and parsed.params.message.role.value, isinstance(parsed, GetTaskRequest))
for wrong in ({**body, "method": "tasks/get"}, {"id": 1, "params": {}}):
    try:
        SendMessageRequest.model_validate(wrong)
    except ValidationError:
        print("refused")

for response in (
    SendMessageResponse(root=SendMessageSuccessResponse(id="r1", result=message)),
    SendMessageResponse(SendMessageSuccessResponse(id="r1", result=task)),
    SendMessageResponse(root=JSONRPCErrorResponse(id="r1", error=TaskNotFoundError())),
):
    text = response.model_dump_json(exclude_none=True)
    again = SendMessageResponse.model_validate_json(text).root
    print(text, again.error.code if isinstance(again, JSONRPCErrorResponse) else again.result.kind)

found = GetTaskResponse(**GetTaskSuccessResponse(id=1, result=task).model_dump())
print(found.root.result.metadata, found.root.model_dump(by_alias=False, exclude_none=True))
update = {"kind": "status-update", "taskId": "t1", "contextId": "c1", "final": True, "status": {"state": "failed"}}
event = SendStreamingMessageResponse.model_validate({"id": 1, "jsonrpc": "2.0", "result": update}).root.result
print(event.status.state.value, event.final)
print(JSONRPCSuccessResponse(id=1, result={"pong": True}).model_dump())
