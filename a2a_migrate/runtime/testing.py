"""Lets the mocks and fakes of tests that were written for 0.3 stand in for the objects of 1.x."""

import base64
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from a2a.types import AgentCard, AgentInterface, Part, TaskStatus, TaskStatusUpdateEvent

from a2a_migrate.runtime.enums import parse_role, parse_state
from a2a_migrate.runtime.kinds import is_final


def _is_mock(value: Any) -> bool:
    return hasattr(type(value), "mock_add_spec")


class V1Double:
    """A mock or fake that is set up with the fields of 0.3, and also answers what 1.x code asks of a `cls`.

    Everything else reaches the double itself. Where a real object will do, build one in its place.
    """

    _FILE_FIELDS = (("raw", "bytes"), ("url", "uri"), ("filename", "name"), ("media_type", "mime_type"))

    def __init__(self, cls: type, double: Any) -> None:
        vars(self).update(_cls=cls, _double=double)

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        # On 1.x the class says what `root` and `kind` said.
        is_tagged = self._cls is Part or isinstance(getattr(self._double, "kind", None), str)
        return self._cls if is_tagged else self._double.__class__

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._double, name, value)

    def __delattr__(self, name: str) -> None:
        delattr(self._double, name)

    def __str__(self) -> str:
        return str(self._double)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if self._cls is Part and name != "root":
            return self._of_part(name)
        if self._cls is AgentCard and name == "supported_interfaces":
            return self._interfaces()
        value = getattr(self._double, name)
        if value is None and name in ("artifacts", "history"):
            setattr(self._double, name, value := [])
        if name == "status" and type(value) not in (TaskStatus, V1Double, str, type(None)):
            return V1Double(TaskStatus, value)
        label = getattr(value, "value", value)
        if name in ("state", "role") and isinstance(label, str):
            with suppress(ValueError):
                return parse_state(label) if name == "state" else parse_role(label)
        return value

    def HasField(self, name: str) -> bool:
        if self._cls is Part and name != "metadata":
            return self.WhichOneof("content") == name
        return getattr(self, name, None) is not None

    def ClearField(self, name: str) -> None:
        setattr(self._double, name, None)

    def WhichOneof(self, _group: str) -> str | None:
        kind = self._given("kind")
        options = ["raw", "url"] if kind == "file" else [kind] if kind else ["text", "data", "raw", "url"]
        return next((name for name in options if self._given(name) is not None), options[-1] if kind else None)

    def _interfaces(self) -> list[AgentInterface]:
        url, transport = (self._given(name) for name in ("url", "preferred_transport"))
        return [AgentInterface(url=url, protocol_binding=transport or "JSONRPC", protocol_version="0.3.0")]

    def _layers(self) -> Iterator[Any]:
        """What 1.x merges into one part: the wrapper, its `root`, and that one's `file`."""
        yield (layer := self._double)
        for name in ("root", "file") if self._cls is Part else ():
            # A mock makes up any attribute that is asked for, so look only at those that it has already.
            if not _is_mock(layer) or name in dir(layer):
                yield (layer := getattr(layer, name, None) or layer)

    def _given(self, name: str) -> Any:
        """The value that the test gave a field, by its 1.x name; None if a mock would only make one up."""
        for layer in reversed(list(self._layers())):
            if type(layer) is Part:
                return getattr(layer, name) if name in (field.name for field, _ in layer.ListFields()) else None
            old_name = dict(self._FILE_FIELDS).get(name, name) if self._cls is Part else name
            value = getattr(layer, old_name, None)
            if value is not None and not _is_mock(value):
                return value
        return None

    def _of_part(self, name: str) -> Any:
        value = self._given(name)
        if value is not None:
            return base64.b64decode(value) if name == "raw" and isinstance(value, str) else value
        if name in dict(self._FILE_FIELDS):
            return b"" if name == "raw" else ""
        holders = (layer for layer in reversed(list(self._layers())) if hasattr(layer, name))
        return getattr(next(holders, self._double), name)


def is_final_state(state: Any) -> bool:
    """Whether an update to this state ends the stream, which on 0.3 its `final` said."""
    return is_final(TaskStatusUpdateEvent(status=TaskStatus(state=state)))


def was_final(update_status_call: Any) -> bool:
    """Whether a recorded call of `update_status` ended the stream."""
    return is_final_state(update_status_call.args[0] if update_status_call.args else update_status_call.kwargs["state"])
