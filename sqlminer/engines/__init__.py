"""Opens the engine behind a path, a URL or the caller's connection."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from duckdb import DuckDBPyConnection, connect

from sqlminer.engines.base import Engine
from sqlminer.engines.duckdb.engine import DuckDBEngine
from sqlminer.errors import InputError

Access = Literal["read", "write", "create"]

_POSTGRES = re.compile(r"postgres(ql)?://|(\w+=\S+ +)*(host|hostaddr|dbname|service|user|password)=")
# A URL, also one that has lost a slash or its scheme. A drive letter is none.
_ANY_URL = re.compile(r"://|^\W*\w[\w+:]+:/|^(?![A-Za-z]:[\\/]).*:.*@|(password|token)=", re.IGNORECASE)


def open_engine(db: Any, access: Access) -> Engine:
    """Only `create` makes a DuckDB file that does not exist yet. None is a database in memory."""
    if isinstance(db, DuckDBPyConnection):
        return DuckDBEngine(db)
    url = db if isinstance(db, str) else ""
    if _POSTGRES.match(url) or _is_a(db, "psycopg", "Connection"):
        with _driver("PostgreSQL", "postgres"):
            from sqlminer.engines.postgres.engine import PostgresEngine
        return PostgresEngine(db)
    if url.startswith("sc://") or _is_a(db, "pyspark", "SparkSession"):
        with _driver("Spark", "spark"):
            from sqlminer.engines.spark.engine import SparkEngine

            return SparkEngine(db)
    if db is not None and not isinstance(db, str | os.PathLike):
        raise InputError(
            "db must be a path, a URL, an open DuckDB or psycopg 3 connection, or a SparkSession, "
            f"not a {type(db).__name__}."
        )
    if db is not None and _ANY_URL.search(os.fspath(db)) and not os.path.lexists(db):
        # It is not repeated, because it may hold a password.
        raise InputError(
            "--db looks like a URL, but starts with neither postgresql:// nor sc://. Correct it."
        )
    return DuckDBEngine.open(db, read_only=access == "read", create=access == "create")


def is_database(db: Any) -> bool:
    """As opposed to data, such as a frame or a list."""
    return (
        db is None
        or isinstance(db, str | os.PathLike)
        or hasattr(type(db), "cursor")
        or _is_a(db, "pyspark", "SparkSession")
    )


def unwrapped(db: Any) -> Any:
    """The DuckDB connection behind a wrapper, such as the session that dbt hands a Python model."""
    # Its own connection comes first, since that has the model's transaction.
    forwarded = getattr(getattr(db, "interrupt", None), "__self__", None)
    if isinstance(forwarded, DuckDBPyConnection):
        return forwarded
    is_other = _is_a(db, "psycopg", "Connection") or not callable(getattr(db, "cursor", None))
    return db if is_other or not isinstance(cursor := db.cursor(), DuckDBPyConnection) else cursor


def connect_in_memory() -> DuckDBPyConnection:
    """A database that lasts as long as something holds this connection."""
    connection = connect()
    connection.execute("SET enable_progress_bar = false")
    return connection


def _is_a(db: object, package: str, name: str) -> bool:
    """`isinstance`, without importing a driver that may not be there."""
    return any(c.__name__ == name and c.__module__.split(".")[0] == package for c in type(db).__mro__)


@contextmanager
def _driver(engine: str, extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"{engine} needs a driver that is not installed. "
            f'In the sqlminer folder, run: pip install ".[{extra}]"'
        ) from error
