"""The streaming operations, translated event by event. What a stream remembers does not grow as it runs."""

from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any

from a2a_migrate.shim.agent import Agent
from a2a_migrate.shim.caller import Caller
from a2a_migrate.shim.dialect import member, parse
from a2a_migrate.shim.failures import OtherReplyError, ProtocolError, refusal
from a2a_migrate.shim.headers import EVENT_STREAM, V1, media_type
from a2a_migrate.shim.operations import is_terminal, wants_no_history, without_history
from a2a_migrate.shim.steps import BrokenReplyError, Exchange, Head, Read, Steps, discard_body
from a2a_migrate.wire.faults import Json
from a2a_migrate.wire.sse import Frame, FrameReader, encode_frame


def stream(caller: Caller, agent: Agent, params: Json) -> Exchange:
    return (_ForNewCaller if caller.dialect.version == V1 else _ForOldCaller)(caller, agent, params).run()


class _Stream(ABC):
    def __init__(self, caller: Caller, agent: Agent, params: Json) -> None:
        self.caller, self.agent, self.params, self.method = caller, agent, params, caller.method
        self.subscribes = self.method.name == "SubscribeToTask"
        self.ended = False  # The caller's stream is complete, whatever else the agent sends.
        self.events = 0

    @abstractmethod
    def run(self) -> Exchange: ...

    @abstractmethod
    def translate(self, event: Any) -> Json | None:
        """The agent's event in the caller's dialect, or None to leave it out."""

    def relay(self, head: Head) -> Exchange:
        if not _is_stream(head):
            event = self.translate((yield from self.agent.read(self.method, head)))
            yield from self.emit(event)
            return
        reader = FrameReader(self.agent.max_body)
        while chunk := (yield Read()):
            for frame in reader.feed(chunk):
                yield from self._relay_frame(frame)
                if self.ended:
                    return
        if last := reader.close():
            yield from self._relay_frame(Frame(last.raw.rstrip(b"\r\n") + b"\n\n"))

    def _relay_frame(self, frame: Frame) -> Exchange:
        output = frame.raw
        if data := frame.data:
            event = self.translate(self.agent.unwrap(self.method, parse(data), failed=frame.event == b"error"))
            self.events += 1
            if event is None:
                return
            output = frame.with_data(self.caller.wrap("result", event))
        yield from self.caller.start_stream(self.agent.headers)
        yield output

    def emit(self, event: Json | None) -> Exchange:
        yield from self.caller.start_stream(self.agent.headers)
        if event is not None:
            yield encode_frame(self.caller.wrap("result", event))


class _ForOldCaller(_Stream):
    """1.0 ends a stream by closing it. 0.3 ends it with a status that says `final`."""

    closing: Json | None = None
    said_final = False

    def run(self) -> Exchange:
        head = yield from self.agent.send(self.method, self.params)
        if _is_stream(head):
            yield from self.caller.start_stream(head.headers)
        yield from self.relay(head)
        if self.closing and not self.said_final:
            event = self.caller.dialect.write_result({"statusUpdate": self.closing}, self.method)
            _unwrapped(event)["final"] = True
            yield from self.emit(event)

    def translate(self, event: Any) -> Json:
        event = self.agent.dialect.read_result(event, self.method)
        translated: Json = self.caller.dialect.write_result(event, self.method)
        if task := event.get("task"):
            self._remember(task.get("id"), task)
        elif update := member(event, "statusUpdate"):
            self._remember(member(update, "taskId"), update)
        elif event.get("message"):
            self.closing = None
        self.said_final = bool(_unwrapped(translated).get("final"))
        # A 1.0 subscription stays open while the task waits for input.
        self.ended = self.said_final and self.subscribes
        return translated

    def _remember(self, task_id: str, source: Json) -> None:
        self.closing = {"taskId": task_id, "contextId": member(source, "contextId"), "status": source.get("status")}


class _ForNewCaller(_Stream):
    """1.0 refuses a stream with a plain error, and opens a subscription with the task. 0.3 does neither."""

    snapshot: Json | None = None
    strips_history = False

    def run(self) -> Exchange:
        self.strips_history = wants_no_history(self.params)
        if self.subscribes:
            self.snapshot = yield from self._unfinished_task(self.params)
        head = yield from self.agent.send(self.method, self.params)
        if self.snapshot and _is_stream(head):
            yield from self.emit({"task": self.snapshot})
        try:
            yield from self.relay(head)
        except BrokenReplyError:
            # On HTTP+JSON, breaking off is the only way in which SDK 0.3 reports an error in a stream.
            if not self.agent.dialect.rest:
                raise
            if not (yield from self._consult_task()):
                raise refusal("InternalError", "The agent broke off the stream") from None
        except ProtocolError as error:
            # SDK 0.3 can only be subscribed to while the agent is at work on the task.
            idle = error.means("TaskNotFoundError", "UnsupportedOperationError") and not self.events
            if not (idle and self.caller.streaming and self.snapshot):
                raise
            yield from discard_body()
            if not (yield from self._consult_task()):
                raise
        else:
            # SDK 0.3 closes a subscription with no last event when the task is canceled.
            if not self.ended:
                yield from self._consult_task()
            if not self.caller.streaming:
                raise refusal("InvalidAgentResponseError", "The agent's stream had no events")

    def translate(self, event: Any) -> Json | None:
        translated = self.agent.dialect.read_result(event, self.method)
        self.ended = _unwrapped(event).get("final") is True
        if self.snapshot and (news := translated.get("statusUpdate") or translated.get("task")):
            if not self.events and self.caller.streaming and news == self.snapshot:
                return None
            self.snapshot = self.snapshot | {"status": news.get("status", {})}
        return without_history(translated) if self.strips_history else translated

    def _unfinished_task(self, params: Json) -> Steps[Json | None]:
        """The task as it stands, or None if the agent has no way to say."""
        try:
            task = yield from self.agent.call("GetTask", params)
        except ProtocolError as error:
            if error.means("MethodNotFoundError", "UnsupportedOperationError"):
                return None
            raise
        if is_terminal(task):
            raise refusal("UnsupportedOperationError", "The task is in a terminal state")
        return task

    def _consult_task(self) -> Steps[bool]:
        """Learn from the task why its stream stopped short. True if that leaves nothing wrong."""
        with suppress(OtherReplyError):
            if self.snapshot:
                return (yield from self._catch_up(self.snapshot))
            if not self.events and (task_id := member(self.params.get("message") or {}, "taskId")):
                yield from self._unfinished_task({"id": task_id})
        return False

    def _catch_up(self, known: Json) -> Steps[bool]:
        """Send what the caller has missed. False if the task is still at work, so that more is to come."""
        task_id = self.params.get("id")
        task = yield from self.agent.call("GetTask", {"id": task_id})
        ids = {"taskId": task_id, "contextId": task.get("contextId", "")}
        for artifact in () if self.events else task.get("artifacts", ()):
            if artifact not in known.get("artifacts", ()):
                yield from self.emit({"artifactUpdate": ids | {"artifact": artifact}})
        status = task.get("status", {})
        at_work = status.get("state") in ("TASK_STATE_SUBMITTED", "TASK_STATE_WORKING")
        if not at_work and status.get("state") != known.get("status", {}).get("state"):
            yield from self.emit({"statusUpdate": ids | {"status": status}})
        return not at_work


def _is_stream(head: Head) -> bool:
    return head.status == 200 and media_type(head.headers) == EVENT_STREAM


def _unwrapped(old_event: Json) -> Json:
    """The REST form wraps a status update, and the kind form does not."""
    update: Json = member(old_event, "statusUpdate") or old_event
    return update
