"""Small payloads for tests to vary."""

DOMAIN = "a2a-protocol.org"
OLD_MESSAGE = {"kind": "message", "messageId": "m", "role": "user", "parts": [{"kind": "text", "text": "hi"}]}
NEW_MESSAGE = {"messageId": "m", "role": "ROLE_USER", "parts": [{"text": "hi"}]}
IDS = {"taskId": "t", "contextId": "c"}
_CARD = {
    "name": "Desk",
    "description": "Books",
    "version": "1",
    "capabilities": {},
    "defaultInputModes": ["text/plain"],
    "defaultOutputModes": ["text/plain"],
    "skills": [],
}
URL = "https://example.com/a2a"
OLD_CARD = _CARD | {"url": URL, "preferredTransport": "JSONRPC", "protocolVersion": "0.3.0"}
INTERFACE = {"url": URL, "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}
NEW_CARD = _CARD | {"supportedInterfaces": [INTERFACE]}


def old_task(**status):
    return {"kind": "task", "id": "t", "contextId": "c", "status": {"state": "working"} | status}


def new_task(**status):
    return {"id": "t", "contextId": "c", "status": {"state": "TASK_STATE_WORKING"} | status}


def call(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def reply(**members):
    return {"jsonrpc": "2.0", "id": 1, **members}


def info(reason, **more):
    return {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": reason, "domain": DOMAIN, **more}
