"""Opens the engine behind a path, a URL or the caller's connection."""

import os
from typing import Any, Literal

from duckdb import DuckDBPyConnection

from sqlminer.engines.base import Engine
from sqlminer.engines.duckdb import DuckDBEngine
from sqlminer.errors import InputError

Access = Literal["read", "write", "create"]


def open_engine(db: Any, access: Access) -> Engine:
    """Only `create` makes a DuckDB file that does not exist yet. None is a database in memory."""
    if isinstance(db, DuckDBPyConnection):
        return DuckDBEngine(db)
    if db is None or isinstance(db, str | os.PathLike):
        return DuckDBEngine.open(db, read_only=access == "read", create=access == "create")
    raise InputError(f"db must be a path, a URL or an open connection, not a {type(db).__name__}.")
