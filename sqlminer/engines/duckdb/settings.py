"""Changes DuckDB's settings for a while, and puts them back."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from sqlminer.engines.duckdb.errors import explain
from sqlminer.errors import InputError, SqlminerError

# Limits belong to a whole instance, so two runs at once would restore each other's.
_LIMITS_LOCK = threading.RLock()


def setting(connection: DuckDBPyConnection, name: str) -> Any:
    return connection.execute("SELECT current_setting($1)", [name]).fetchall()[0][0]


class SessionSettings:
    """Those of one connection. No other connection notices a change."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self._connection = connection
        self._changed: set[str] = set()
        self.at_start: dict[str, str] = dict(
            connection.execute("SELECT name, value FROM duckdb_settings()").fetchall()
        )

    def can_change(self, name: str) -> bool:
        return name in self.at_start and self.at_start["lock_configuration"] == "false"

    def change(self, name: str, value: str) -> None:
        if self.at_start.get(name, value) != value:
            _set(self._connection, "SESSION", name, value)
            self._changed.add(name)

    def restore(self, *names: str) -> None:
        """The named settings, or all. What a failed transaction prevents, a later call makes up for."""
        for name in self._changed.intersection(names or self._changed):
            with suppress(duckdb.Error):
                _restore(self._connection, "SESSION", name, self.at_start[name])
                self._changed.remove(name)


@contextmanager
def limited(connection: DuckDBPyConnection, limits: Mapping[str, object]) -> Iterator[None]:
    """Changes settings of the whole instance."""
    if not limits:
        yield
        return
    # A cursor works even when the connection's transaction is aborted, and cannot abort it.
    with _LIMITS_LOCK, connection.cursor() as cursor:
        earlier = {name: str(setting(cursor, name)) for name in limits}
        try:
            for name, value in limits.items():
                _set(cursor, "GLOBAL", name, value)
            yield
        finally:
            for name, value in earlier.items():
                with suppress(duckdb.Error):
                    _restore(cursor, "GLOBAL", name, value)


def _set(connection: DuckDBPyConnection, scope: str, name: str, value: object) -> None:
    try:
        connection.execute(f"SET {scope} {name} = $1", [value])
    except duckdb.Error as error:
        raise _refusal(name, value, error) from error


def _refusal(name: str, value: object, error: duckdb.Error) -> SqlminerError:
    if isinstance(error, duckdb.OutOfMemoryException):
        return explain(error)
    return InputError(
        f"DuckDB cannot set {name} to {value}. Change that, or the connection's settings. {error}"
    )


def _restore(connection: DuckDBPyConnection, scope: str, name: str, value: str) -> None:
    # A size reads back rounded down, so prefer the exact default, and else aim inside the same step.
    connection.execute(f"RESET {scope} {name}")
    if str(setting(connection, name)).lower() != value.lower():
        if name == "memory_limit" and "." in value:
            value = "-1" if "PiB" in value else value.replace(" ", "1 ")
        connection.execute(f"SET {scope} {name} = $1", [value])
