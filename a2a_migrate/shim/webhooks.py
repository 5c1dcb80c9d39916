"""Push notifications: 0.3 posts the whole task each time, and 1.0 posts one event."""

import logging
import re
from collections import OrderedDict
from dataclasses import replace
from hashlib import sha256
from threading import Lock

from a2a_migrate.shim.dialect import Dialect, member, parse
from a2a_migrate.shim.headers import JSON, V03, V1, for_agent, header
from a2a_migrate.shim.operations import is_terminal
from a2a_migrate.shim.steps import Exchange, Head, Request, Steps, relay
from a2a_migrate.wire import jsontext
from a2a_migrate.wire.api import detect
from a2a_migrate.wire.events import wrapper_key
from a2a_migrate.wire.faults import Json, TranslationError

log = logging.getLogger(__package__)

_OLD = Dialect(V03)
_TOKEN = b"x-a2a-notification-token"
_WRAPPER_START = re.compile(rb'\s*\{\s*"(task|message|statusUpdate|artifactUpdate)"')
_ENTRY_OVERHEAD = 256  # Bytes that an entry takes beyond its task


def version_of(payload: Json) -> str | None:
    """The version of a notification. None for other JSON, which may well have a `task` or a `message` too."""
    key, found = wrapper_key(payload), detect(payload)
    event = payload[key] if key else payload
    is_update = isinstance(event.get("status"), dict) or isinstance(event.get("artifact"), dict)
    is_reply = event.get("role") in ("agent", "ROLE_AGENT") and member(event, "messageId")
    if not (found.certain and (is_reply or (is_update and (event.get("id") or member(event, "taskId"))))):
        return None
    # 1.0 wraps its event, and 0.3 does not.
    return found.version if found.version == (V1 if key else V03) else None


def version_of_start(request: Request) -> str | None:
    """The version of a notification of which only the start has been read."""
    wrapper = _WRAPPER_START.match(request.body)
    if wrapper and (wrapper[1].endswith(b"Update") or b"TASK_STATE_" in request.body):
        return V1
    return (V1 if wrapper else V03) if header(request.headers, _TOKEN) else None


class Webhooks:
    """Translates notifications for a receiver that `speaks` one version, and keeps the tasks that this takes."""

    def __init__(self, speaks: str, max_body: int, max_state: int) -> None:
        self._speaks, self._max_task, self._max_state = speaks, min(max_body, max_state), max_state
        self._tasks: OrderedDict[bytes, bytes] = OrderedDict()  # As 1.0 JSON, least recently updated first
        self._size = 0
        self._lock = Lock()

    def deliver(self, request: Request, payload: Json) -> Exchange:
        try:
            if self._speaks == V1:
                yield from relay((yield from self._post(request, _OLD.read(payload, "event"))))
            else:
                yield from self._deliver_as_task(request, payload)
        except TranslationError as error:
            yield from refuse(400, f"The notification cannot be translated: {error}")

    def _deliver_as_task(self, request: Request, payload: Json) -> Exchange:
        # The way down and up again checks the event, and leaves one spelling for each field.
        old_event = _OLD.write(payload, "event")
        ((kind, event),) = _OLD.read(old_event, "event").items()
        task_id = event.get("id" if kind == "task" else "taskId")
        if not task_id:
            yield from relay((yield from self._post(request, old_event)))
            return
        key = _key(request, task_id)
        task = _applied(self._recall(key, task_id), kind, event)
        if len(jsontext.dumps(task)) > self._max_task:
            yield from refuse(413, f"The task has outgrown the limit of {self._max_task} bytes")
            return
        head = yield from self._post(request, _OLD.write(task, "task"))
        # Only the receiver can tell whether the sender is genuine, so what it refuses is not kept.
        if 200 <= head.status < 300:
            self._keep(key, task_id, kind, event)
        yield from relay(head)

    def _post(self, request: Request, payload: Json) -> Steps[Head]:
        body = jsontext.dumps(payload)
        head: Head = yield replace(request, headers=for_agent(request.headers, self._speaks, body), body=body)
        return head

    def _recall(self, key: bytes, task_id: str) -> Json:
        kept = self._tasks.get(key)
        task: Json = parse(kept) if kept else {"id": task_id, "status": {"state": "TASK_STATE_WORKING"}}
        return task

    def _keep(self, key: bytes, task_id: str, kind: str, event: Json) -> None:
        with self._lock:
            # Applied afresh, since another notification may have been accepted while the receiver had this one.
            task = _applied(self._recall(key, task_id), kind, event)
            self._forget(key)
            if is_terminal(task):
                return
            self._tasks[key] = jsontext.dumps(task)
            self._size += len(self._tasks[key]) + _ENTRY_OVERHEAD
            while self._size > self._max_state:
                self._forget(next(iter(self._tasks)))
                log.warning("Unfinished tasks have outgrown max_state, so the least recently updated was forgotten")

    def _forget(self, key: bytes) -> None:
        if kept := self._tasks.pop(key, None):
            self._size -= len(kept) + _ENTRY_OVERHEAD


def refuse(status: int, message: str) -> Exchange:
    body = jsontext.dumps({"message": message})
    yield Head(status, [(b"content-type", JSON), (b"content-length", b"%d" % len(body))])
    yield body


def _key(request: Request, task_id: str) -> bytes:
    """Whoever posts to another address, or with another token, can neither see a task nor change it."""
    host, token = header(request.headers, b"host"), header(request.headers, _TOKEN)
    return sha256(repr((host, request.path, request.query, token, task_id)).encode()).digest()


def _applied(task: Json, kind: str, event: Json) -> Json:
    """The task after an event, as a 0.3 server keeps it."""
    if kind == "task":
        return event
    if event.get("contextId"):
        task["contextId"] = event["contextId"]
    if kind == "message":
        task.setdefault("history", []).append(event)
    elif kind == "statusUpdate":
        if earlier := task["status"].get("message"):
            task.setdefault("history", []).append(earlier)
        if event.get("metadata"):
            task["metadata"] = task.get("metadata", {}) | event["metadata"]
        task["status"] = event["status"]
    else:
        artifacts = {artifact["artifactId"]: artifact for artifact in task.get("artifacts", ())}
        artifact = event["artifact"]
        if event.get("append") and (start := artifacts.get(artifact["artifactId"])):
            artifact = artifact | start | {"parts": start["parts"] + artifact["parts"]}
        task["artifacts"] = list((artifacts | {artifact["artifactId"]: artifact}).values())
    return task
