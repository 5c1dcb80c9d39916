"""`convert-db` beside loading and saving each task through the SDK's own store. Takes the number of rows."""

import asyncio
import sys
import tempfile
import time
from pathlib import Path

from a2a.server.context import ServerCallContext
from a2a.server.tasks import DatabaseTaskStore
from sqlalchemy import URL
from sqlalchemy.ext.asyncio import create_async_engine

from benchmarks.processes import PROGRAM, measure
from benchmarks.sample_tasks import task
from tests.database import postgres
from tests.database.rig import UP, Database, old_stores

TASK_BYTES, SAMPLE = 2000, 2000


def fill(database, rows):
    database.sql("DROP TABLE IF EXISTS tasks")
    database.save_with_v03(*(task(TASK_BYTES, seed) for seed in range(100)))
    database.multiply(rows)


def time_command(database, rows):
    """Rows a second by the clock and by CPU time, and the peak memory in MiB."""
    fill(database, rows)
    clock, cpu, peak = measure(*PROGRAM, "convert-db", database.url, *UP, "--yes")
    assert database.sql("SELECT count(*) FROM tasks WHERE protocol_version = '1.0'") == [(rows,)]
    return rows / clock, rows / cpu, peak


async def time_store(database):
    """The store reads a 0.3 row and writes it as 1.0, once `a2a-db` has run and the row has an owner."""
    fill(database, SAMPLE)
    database.run_a2a_db()
    database.sql("UPDATE tasks SET owner = ''")
    ids = database.sql("SELECT id FROM tasks")
    engine = create_async_engine(database.url)
    store, context = DatabaseTaskStore(engine), ServerCallContext()
    await store.initialize()
    clock, cpu = time.perf_counter(), time.process_time()
    for (task_id,) in ids:
        await store.save(await store.get(task_id, context), context)
    clock, cpu = time.perf_counter() - clock, time.process_time() - cpu
    await engine.dispose()
    assert database.sql("SELECT count(*) FROM tasks WHERE protocol_version = '1.0'") == [(SAMPLE,)]
    return SAMPLE / clock, SAMPLE / cpu


def compare(database, rows):
    store_clock, store_cpu = asyncio.run(time_store(database))
    for size in (rows // 10, rows):
        clock, cpu, peak = time_command(database, size)
        print(
            f"{database.backend:<11}{size:>10,}{clock:>9,.0f}{store_clock:>13,.0f}"
            f"{clock / store_clock:>9.1f}x{cpu / store_cpu:>7.1f}x{peak:>10.0f}",
            flush=True,
        )


def main(rows=50_000):
    print(f"The SDK's store is timed on {SAMPLE:,} rows.")
    print(f"{'Database':<11}{'Rows':>10}{'Rows/s':>9}{'SDK rows/s':>13}{'By clock':>10}{'By CPU':>8}{'Peak MiB':>10}")
    with old_stores() as old_store:
        with tempfile.TemporaryDirectory() as folder:
            compare(Database(URL.create("sqlite+aiosqlite", database=str(Path(folder, "tasks.db"))), old_store), rows)
        if postgres.programs() is None:
            print("PostgreSQL is not installed.")
            return
        with postgres.running() as url:
            compare(Database(url, old_store), rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
