"""Lets the mocks and fakes of tests that were written for 0.3 stand in for the objects of 1.x."""

import base64
from collections.abc import Iterator, MutableSequence
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import Any, ClassVar
from unittest.mock import call

from a2a.types import (
    AgentCapabilities,
    AgentInterface,
    Message,
    Part,
    Task,
    TaskArtifactUpdateEvent,
    TaskStatus,
    TaskStatusUpdateEvent,
)
from pydantic import BaseModel

from a2a_migrate.runtime.cards import security_requirements
from a2a_migrate.runtime.conversion import as_v03, is_sdk_object, v03_model
from a2a_migrate.runtime.enums import parse_role, parse_state, state_text
from a2a_migrate.runtime.kinds import is_final


def _is_mock(value: Any) -> bool:
    return hasattr(type(value), "mock_add_spec")


class V1Double:
    """A mock or fake that is set up with the fields of 0.3, and also answers what 1.x code asks of a `cls`.

    Everything else reaches the double itself. Where a real object will do, build one in its place.
    """

    _FILE_FIELDS = (("raw", "bytes"), ("url", "uri"), ("filename", "name"), ("media_type", "mime_type"))
    _CLASSES: ClassVar[dict[str, type]] = {
        "message": Message,
        "task": Task,
        "status-update": TaskStatusUpdateEvent,
        "artifact-update": TaskArtifactUpdateEvent,
    }

    def __init__(self, cls: type, double: Any) -> None:
        vars(self).update(_usual_cls=cls, _double=double)

    @property
    def _cls(self) -> Any:
        """One function of a test may make doubles of several kinds."""
        kind = getattr(self._double, "kind", None)
        return self._CLASSES.get(kind, self._usual_cls) if isinstance(kind, str) else self._usual_cls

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

    def __eq__(self, other: object) -> bool:
        return bool(self._double == inner_double(other))

    def __hash__(self) -> int:
        return id(self._double)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if self._cls is Part and name != "root":
            return self._of_part(name)
        if not (field := self._cls.DESCRIPTOR.fields_by_name.get(name)):
            return getattr(self._double, name)
        if derive := getattr(V1Double, f"_derive_{name}", None):
            return derive(self)
        value = self._field(name)
        if field.message_type:
            return self._held(name, field.message_type._concrete_class, value)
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

    def _field(self, name: str) -> Any:
        """A fake may leave out what was optional, as the migrated code has dropped the default of its `getattr`."""
        old = v03_model(self._cls).model_fields.get(name)
        value = getattr(self._double, name) if not old or old.is_required() else getattr(self._double, name, None)
        if value is None and isinstance(getattr(self._cls(), name), MutableSequence):
            setattr(self._double, name, value := [])
        return value

    def _held(self, name: str, cls: Any, value: Any) -> Any:
        """The doubles in this one answer as it does."""
        if isinstance(value, list):
            value[:] = [self._answering(cls, item) for item in value]
        elif name in ("status", "message", "artifact"):
            value = self._answering(cls, value)
            if type(value) is V1Double:
                vars(value)["CopyFrom"] = partial(setattr, self._double, name)
        return value

    @staticmethod
    def _answering(cls: Any, value: Any) -> Any:
        is_double = _is_mock(value) or (hasattr(value, "__dict__") and not isinstance(value, BaseModel | str))
        is_new = type(value) is not V1Double and not is_sdk_object(value)
        return V1Double(cls, value) if is_double and is_new else value

    def _derive_supported_interfaces(self) -> list[AgentInterface]:
        version = self._given("protocol_version") or "0.3.0"
        others = self._given("additional_interfaces") or ()
        addresses = [(self._given("url"), self._given("preferred_transport") or "JSONRPC")]
        addresses += [(one.url, self._answering(AgentInterface, one).protocol_binding) for one in others]
        return [AgentInterface(url=url, protocol_binding=kind, protocol_version=version) for url, kind in addresses]

    def _derive_protocol_binding(self) -> Any:
        return self._given("transport") or self._double.protocol_binding

    def _derive_capabilities(self) -> Any:
        given = getattr(self._double, "capabilities", None)
        has_extended_card = getattr(self._double, "supports_authenticated_extended_card", None)
        if is_sdk_object(given) and not isinstance(has_extended_card, bool):
            return given
        capabilities = V1Double(AgentCapabilities, SimpleNamespace() if given is None else given)
        vars(capabilities)["extended_agent_card"] = has_extended_card
        return capabilities

    def _derive_security_requirements(self) -> Any:
        return security_requirements(self._given("security"))

    def _derive_return_immediately(self) -> bool:
        return self._given("blocking") is False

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


def inner_double(double: Any) -> Any:
    """The mock or fake in a `V1Double`."""
    return double._double if type(double) is V1Double else double


def config_option(config: Any, name: str) -> Any:
    """An option of a `ClientConfig` by its 0.3 name, or that attribute of anything else."""
    if not hasattr(config, "supported_protocol_bindings") or hasattr(config, name):
        return getattr(config, name)
    if name == "supported_transports":
        return config.supported_protocol_bindings
    return [config.push_notification_config] if config.push_notification_config else []


def is_final_state(state: Any) -> bool:
    """Whether an update to this state ends the stream, which on 0.3 its `final` said."""
    return is_final(TaskStatusUpdateEvent(status=TaskStatus(state=state)))


def was_final(update_status_call: Any) -> bool:
    """Whether a recorded call of `update_status` ended the stream."""
    return is_final_state(update_status_call.args[0] if update_status_call.args else update_status_call.kwargs["state"])


def v03_call(recorded: Any) -> Any:
    """A mock's recorded call, or a list of them, in a form that prints its state and SDK objects as 0.3 did."""
    if isinstance(recorded, list) or recorded is None:
        return recorded and [v03_call(one) for one in recorded]
    named = {name: state_text(value) if name == "state" else as_v03(value) for name, value in recorded.kwargs.items()}
    return call(*map(state_text, as_v03(recorded.args)), **named)
