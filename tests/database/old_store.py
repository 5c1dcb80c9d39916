"""The SQL stores of a2a-sdk 0.3.26. Runs in that SDK's interpreter, and answers each line of JSON with one."""

import asyncio
import json
import sys

from a2a.server.tasks import DatabasePushNotificationConfigStore, DatabaseTaskStore
from a2a.types import PushNotificationConfig, Task
from sqlalchemy.ext.asyncio import create_async_engine


def dump(model):
    return model.model_dump(mode="json", exclude_none=True)


async def answer(url, tasks=(), configs=(), load=(), key=None, prefix=""):
    engine = create_async_engine(url)
    task_store = DatabaseTaskStore(engine, table_name=f"{prefix}tasks")
    push_store = DatabasePushNotificationConfigStore(
        engine, table_name=f"{prefix}push_notification_configs", encryption_key=key
    )
    try:
        await task_store.initialize()
        await push_store.initialize()
        for task in tasks:
            await task_store.save(Task.model_validate(task))
        for task_id, config in configs:
            await push_store.set_info(task_id, PushNotificationConfig.model_validate(config))
        return {
            task_id: {
                "task": dump(await task_store.get(task_id)),
                "configs": sorted(map(dump, await push_store.get_info(task_id)), key=lambda config: config["id"]),
            }
            for task_id in load
        }
    finally:
        await engine.dispose()


for line in sys.stdin:
    try:
        reply = {"result": asyncio.run(answer(**json.loads(line)))}
    except Exception as error:
        reply = {"error": repr(error)}
    print(json.dumps(reply), flush=True)
