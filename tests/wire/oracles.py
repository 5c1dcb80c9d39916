"""Judges of a translation that do not rest on the translator: the two real SDKs, and a comparison up to defaults."""

import json
import subprocess

from a2a.types import a2a_pb2
from google.protobuf import json_format
from google.rpc import error_details_pb2, status_pb2  # noqa: F401  (the first registers the types of details)

from a2a_migrate import schema
from tests.sdks import old_python

CLASSES = {
    "part": "Part",
    "message": "Message",
    "task": "Task",
    "artifact": "Artifact",
    "event": "StreamResponse",
    "card": "AgentCard",
    "push-config": "TaskPushNotificationConfig",
}
CONTENT = {"text", "raw", "bytes", "result", "mtlsSecurityScheme", "historyLength"}
USER_KEYED = {"securitySchemes", "security", "schemes", "scopes"}
READ_WITH_OLD_SDK = """
import json, sys
from a2a import types
from a2a.grpc import a2a_pb2
from google.protobuf import json_format
from pydantic import TypeAdapter

event = types.Task | types.Message | types.TaskStatusUpdateEvent | types.TaskArtifactUpdateEvent
models = {"event": event, "request": types.A2ARequest, "response": types.JSONRPCResponse}
adapters = {}
for name, payload, rest in json.load(sys.stdin):
    try:
        if rest:
            json_format.ParseDict(payload, getattr(a2a_pb2, name)())
        else:
            adapters.setdefault(name, None)
            adapters[name] = adapters[name] or TypeAdapter(models.get(name) or getattr(types, name))
            adapters[name].validate_python(payload)
    except Exception as error:
        print(json.dumps(payload), error)
"""


def exact(value, parent=None):
    """Text that is equal for payloads that differ only in the order of members and in the protocol's own defaults."""
    return json.dumps(_without_defaults(value, parent), sort_keys=True)


def _without_defaults(value, parent):
    if isinstance(value, list):
        return [_without_defaults(item, parent) for item in value]
    if not isinstance(value, dict):
        return value
    if parent in USER_KEYED:
        return {key: _without_defaults(item, None) for key, item in value.items()}
    result = {}
    for key, item in value.items():
        opaque = key in ("metadata", "data", "header", "x-trace", "createdAt", "a.b") or (
            key == "params" and "uri" in value
        )
        item = item if opaque else _without_defaults(item, key)
        if item or key in CONTENT or (opaque and key != "metadata") or (key == "id" and "jsonrpc" in value):
            result[key] = item
    return result


def through_protobuf(payload, kind, method=None):
    """Parse strictly with the classes of SDK 1.4.1, and give what they write."""
    if kind in CLASSES:
        return json_format.MessageToDict(json_format.ParseDict(payload, getattr(a2a_pb2, CLASSES[kind])()))
    if "error" in payload:
        details = payload["error"].get("data") or payload["error"].get("details") or []
        json_format.ParseDict({"details": details}, status_pb2.Status())
        return payload
    operation = schema.method_spellings()[method or payload["method"]]
    key, name = ("params", operation.params) if kind == "request" else ("result", operation.result)
    if name is None:
        return payload
    return payload | {key: json_format.MessageToDict(json_format.ParseDict(payload[key], getattr(a2a_pb2, name)()))}


def faults_in_old_sdk(named_payloads, rest=False):
    """What SDK 0.3.26 says against each (class or type, payload)."""
    given = json.dumps(
        [(name if rest or name == "event" else CLASSES.get(name, name), p, rest) for name, p in named_payloads]
    )
    done = subprocess.run(
        [old_python(), "-c", READ_WITH_OLD_SDK], input=given, capture_output=True, text=True, check=True
    )
    return done.stdout
