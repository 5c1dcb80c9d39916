"""Tasks and push configs in the 0.3 form."""

from cryptography.fernet import Fernet

KEY = Fernet.generate_key().decode()
CONFIG = {
    "id": "hook",
    "url": "https://example.com/hook",
    "token": "secret-token",
    "authentication": {"schemes": ["Bearer"], "credentials": "secret-credentials"},
}


def message(text, role="user", **fields):
    return {"kind": "message", "messageId": text, "role": role, "parts": [{"kind": "text", "text": text}], **fields}


def task(task_id, state="completed", timestamp="2026-03-04T05:06:07.123456+00:00", **fields):
    status = {"state": state, "timestamp": timestamp} if timestamp else {"state": state}
    return {"kind": "task", "id": task_id, "contextId": "trip", "status": status, **fields}


def full_task(task_id, **fields):
    parts = [
        {"kind": "text", "text": "Fähre 🚢 'quoted' \\ %s :name"},
        {"kind": "file", "file": {"bytes": "aGVsbG8=", "mimeType": "text/plain", "name": "ticket.txt"}},
        {"kind": "file", "file": {"uri": "https://example.com/map.png", "mimeType": "image/png"}},
        {"kind": "data", "data": {"seats": 2, "booking": 9007199254740993, "kind": "text", "rate": 1.5}},
    ]
    history = [message("Two seats"), message("Which day?", "agent", metadata={"turn": 2})]
    return task(task_id, history=history, artifacts=[{"artifactId": "ticket", "parts": parts}], **fields)
