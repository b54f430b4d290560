import secrets
import shutil
from importlib.util import find_spec

import duckdb
import pytest
from databases import DuckDB, Postgres, Spark, shop_tables
from servers import free_port, postgres_programs, postgres_server, require, spark_session
from support import store


def with_shop(database):
    shop = shop_tables()
    for table in ("order_lines", "catalog"):
        database.put(table, shop.table(table))
    return database


@pytest.fixture(scope="session")
def postgres():
    require("PostgreSQL", postgres_programs(), find_spec("psycopg"))
    import psycopg

    with (
        postgres_server("fsync=off") as server,
        psycopg.connect(f"{server}/postgres", autocommit=True) as admin,
    ):
        yield with_shop(Postgres(f"{server}/postgres", admin))


@pytest.fixture
def own_database(postgres):
    """A PostgreSQL database for one test, with a table of transactions."""
    import psycopg

    name = f"shop_{secrets.token_hex(4)}"
    postgres.sql(f"CREATE DATABASE {name}")
    url = postgres.db.removesuffix("postgres") + name
    with psycopg.connect(url, autocommit=True) as connection:
        database = Postgres(url, connection)
        database.put("transactions", store(duckdb.connect(), ["ab", "ab", "abc", "c"]).table("transactions"))
        yield database


@pytest.fixture(scope="session")
def spark():
    require("Spark", shutil.which("java"), find_spec("pyspark"))
    port = free_port()
    with spark_session(connect_port=port) as session:
        yield with_shop(Spark(session, f"sc://127.0.0.1:{port}"))


@pytest.fixture
def duck():
    return with_shop(DuckDB())


@pytest.fixture
def reference():
    """DuckDB, whose results the other tests hold against plain enumeration."""
    return with_shop(DuckDB())


@pytest.fixture(
    params=[
        "duck",
        pytest.param("postgres", marks=pytest.mark.postgres),
        pytest.param("spark", marks=pytest.mark.spark),
    ]
)
def database(request):
    return request.getfixturevalue(request.param)
