"""The webhooks of 0.3."""

import asyncio
import logging
from typing import Any

import httpx
from a2a.server.tasks import PushNotificationConfigStore, PushNotificationSender
from a2a.types import Task, TaskPushNotificationConfig, TaskState
from google.protobuf.json_format import MessageToDict

from a2a_migrate.runtime.conversion import as_v03
from a2a_migrate.runtime.kinds import is_final


class CompatPushSender(PushNotificationSender):
    """Posts the whole task in 0.3 JSON. For those who subscribed in 1.0, the body also holds its 1.0 form, `task`."""

    def __init__(self, httpx_client: httpx.AsyncClient, config_store: PushNotificationConfigStore) -> None:
        self._client = httpx_client
        self._config_store = config_store
        self.v1_subscribers: set[tuple[str, str]] = set()  # Task id and URL, as `CompatRequestHandler` notes them

    async def send_notification(self, task_id: str, task: Any) -> None:
        configs = await self._config_store.get_info_for_dispatch(task_id)
        await asyncio.gather(*(self._dispatch_notification(task, config) for config in configs or ()))
        if is_final(task) and task.status.state != TaskState.TASK_STATE_INPUT_REQUIRED:
            self.v1_subscribers -= {(task_id, config.url) for config in configs or ()}

    async def _dispatch_notification(self, task: Task, push_info: TaskPushNotificationConfig) -> bool:
        body = as_v03(task).model_dump(mode="json", exclude_none=True)
        headers = {"X-A2A-Notification-Token": push_info.token} if push_info.token else {}
        if (task.id, push_info.url) in self.v1_subscribers:
            body["task"] = MessageToDict(task)
            if push_info.authentication.credentials:
                headers["Authorization"] = f"{push_info.authentication.scheme} {push_info.authentication.credentials}"
        try:
            response = await self._client.post(push_info.url, json=body, headers=headers or None)
            response.raise_for_status()
        except Exception:
            logging.getLogger(__name__).exception("Could not notify %s of task %s", push_info.url, task.id)
            return False
        return True
