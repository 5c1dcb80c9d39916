import os

import pytest
from sqlalchemy import URL

from tests.database import postgres
from tests.database.rig import Database, old_stores


@pytest.fixture(scope="session")
def old_store():
    with old_stores() as call:
        yield call


@pytest.fixture(scope="session")
def postgres_url():
    if postgres.programs() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    with postgres.running("fsync=off") as url:
        yield url


@pytest.fixture
def postgresql(postgres_url, old_store):
    database = Database(postgres_url, old_store)
    database.sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return database


@pytest.fixture
def sqlite(tmp_path, old_store):
    return Database(URL.create("sqlite+aiosqlite", database=str(tmp_path / "tasks.db")), old_store)


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    return request.getfixturevalue(request.param)
