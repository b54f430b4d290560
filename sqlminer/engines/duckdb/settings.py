"""Changes the settings of a DuckDB instance for a while, and puts them back."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from sqlminer.engines.duckdb.errors import explain
from sqlminer.errors import InputError, SqlminerError

# Settings belong to a whole instance, so two runs at once would restore each other's.
_LOCK = threading.RLock()


def setting(connection: DuckDBPyConnection, name: str) -> Any:
    return connection.execute("SELECT current_setting($1)", [name]).fetchall()[0][0]


@contextmanager
def changed(
    connection: DuckDBPyConnection, settings: Mapping[str, object], needed: bool = True
) -> Iterator[None]:
    """Settings that are not `needed` only tune, and are left alone where the configuration is locked."""
    # A cursor works even when the connection's transaction is aborted, and cannot abort it.
    with _LOCK, connection.cursor() as cursor:
        if not needed and setting(cursor, "lock_configuration"):
            settings = {}
        earlier = {name: setting(cursor, name) for name in settings}
        try:
            for name, value in settings.items():
                try:
                    cursor.execute(f"SET GLOBAL {name} = $1", [value])
                except duckdb.Error as error:
                    raise _refusal(name, value, error) from error
            yield
        finally:
            for name, value in earlier.items():
                with suppress(duckdb.Error):
                    _restore(cursor, name, value)


def _refusal(name: str, value: object, error: duckdb.Error) -> SqlminerError:
    if isinstance(error, duckdb.OutOfMemoryException):
        return explain(error)
    return InputError(
        f"DuckDB cannot set {name} to {value}. Change that, or the connection's settings. {error}"
    )


def _restore(cursor: DuckDBPyConnection, name: str, value: Any) -> None:
    # A size reads back rounded down, so prefer the exact default, and else aim inside the same step.
    cursor.execute(f"RESET GLOBAL {name}")
    if setting(cursor, name) != value:
        if name == "memory_limit" and "." in value:
            value = "-1" if "PiB" in value else value.replace(" ", "1 ")
        cursor.execute(f"SET GLOBAL {name} = $1", [value])
