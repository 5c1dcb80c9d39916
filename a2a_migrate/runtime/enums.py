"""The labels that states and roles had as string enums. On 1.x they are integers."""

from typing import Any

from a2a.compat.v0_3 import types as v03
from a2a.types import Role, TaskState

_STATE_LABELS = {
    TaskState.TASK_STATE_SUBMITTED: "submitted",
    TaskState.TASK_STATE_WORKING: "working",
    TaskState.TASK_STATE_INPUT_REQUIRED: "input-required",
    TaskState.TASK_STATE_COMPLETED: "completed",
    TaskState.TASK_STATE_CANCELED: "canceled",
    TaskState.TASK_STATE_FAILED: "failed",
    TaskState.TASK_STATE_REJECTED: "rejected",
    TaskState.TASK_STATE_AUTH_REQUIRED: "auth-required",
    TaskState.TASK_STATE_UNSPECIFIED: "unknown",
}
_ROLE_LABELS = {Role.ROLE_AGENT: "agent", Role.ROLE_USER: "user"}
STATES = list(_STATE_LABELS)
ROLES = list(_ROLE_LABELS)


def _label(labels: dict[Any, str], member: Any) -> Any:
    return labels.get(member, "unknown") if type(member) is int else getattr(member, "value", member)


def _member(labels: dict[Any, str], label: Any, enum: str) -> Any:
    if label is None or isinstance(label, int):
        return label
    for member, known in labels.items():
        if known == label:
            return member
    raise ValueError(f"{label!r} is not a valid {enum}")


def state_label(state: Any) -> Any:
    """The 0.3 value of a state, such as "input-required". A string or None comes back as it is."""
    return _label(_STATE_LABELS, state)


def state_name(state: Any) -> str:
    """The 0.3 member name of a state, such as "input_required"."""
    return str(getattr(state, "name", None) or state_label(state).replace("-", "_"))


def state_text(state: Any) -> Any:
    """A state in a form that prints as it did on 0.3, such as "TaskState.input_required"."""
    return v03.TaskState(state_label(state)) if type(state) is int else state


def parse_state(label: Any) -> Any:
    """The state with this 0.3 value. A state or None comes back as it is."""
    return _member(_STATE_LABELS, label, "TaskState")


def state_named(name: str) -> TaskState:
    """The state with this 0.3 member name."""
    return {state_name(state): state for state in _STATE_LABELS}[name]


def role_label(role: Any) -> Any:
    """The 0.3 value of a role: "user" or "agent". A string or None comes back as it is."""
    return _label(_ROLE_LABELS, role)


def role_text(role: Any) -> Any:
    """A role in a form that prints as it did on 0.3, such as "Role.user"."""
    return v03.Role(role_label(role)) if type(role) is int else role


def parse_role(label: Any) -> Any:
    """The role with this 0.3 value. A role or None comes back as it is."""
    return _member(_ROLE_LABELS, label, "Role")


def role_named(name: str) -> Role:
    """The role with this 0.3 member name."""
    return {label: role for role, label in _ROLE_LABELS.items()}[name]
