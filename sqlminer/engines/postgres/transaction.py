"""The one transaction in which a command does all of its work, so that it also works behind a pooler."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row

from sqlminer.engines.base import Fetched
from sqlminer.engines.postgres.connection import explain
from sqlminer.errors import InputError, SqlminerError


class Transaction:
    """Inside a transaction of the caller's it is a savepoint, which a failure therefore leaves usable."""

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        status = connection.info.transaction_status
        if status == TransactionStatus.INERROR:
            raise InputError("The connection's transaction has already failed. Roll it back first.")
        self.is_own = status == TransactionStatus.IDLE
        self._connection = connection
        self._settings_at_start: dict[str, str] = {}
        self._settings: dict[str, str] = {}
        self._ending = ExitStack()
        with self.cursor():
            self._block = self._ending.enter_context(connection.transaction())
        if self.is_own:
            self.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")

    def execute(self, sql: str, values: Sequence[Any] | None = None) -> list[tuple[Any, ...]]:
        return self.fetch(sql, values).rows

    def fetch(self, sql: str, values: Sequence[Any] | None = None, may_fail: bool = False) -> Fetched:
        with self.cursor(may_fail) as cursor:
            columns = cursor.execute(sql, values, prepare=False).description
            return Fetched([column.name for column in columns or ()], cursor.fetchall() if columns else [])

    @contextmanager
    def cursor(self, may_fail: bool = False) -> Iterator[psycopg.Cursor[tuple[Any, ...]]]:
        """After a failure the work can go on only with `may_fail`, which costs a subtransaction.

        On Ctrl-C, psycopg cancels the statement on the server.
        """
        connection = self._connection
        try:
            with (
                connection.transaction() if may_fail else nullcontext(),
                psycopg.Cursor(connection, row_factory=tuple_row) as cursor,
            ):
                yield cursor
            return
        except psycopg.Error as error:
            explained = explain(error, connection.closed, can_start_again=self.is_own)
        raise explained  # out here, since the driver's exception may hold the connection's settings

    def configure(self, settings: Mapping[str, str | None]) -> None:
        """Until the transaction ends. None stands for the value that it began with."""
        if new := [name for name in settings if settings[name] and name not in self._settings]:
            values = self.execute("SELECT name, current_setting(name) FROM unnest(%s::text[]) AS name", [new])
            self._settings_at_start |= dict(values)
            self._settings |= dict(values)
        wanted = {
            name: value or self._settings_at_start[name]
            for name, value in settings.items()
            if name in self._settings
        }
        if changed := {name: value for name, value in wanted.items() if value != self._settings[name]}:
            self.execute(
                "SELECT set_config(name, value, true) FROM unnest(%s::text[], %s::text[]) AS given (name, "
                "value)",
                [list(changed), list(changed.values())],
            )
            self._settings |= changed

    def end(self, failed: bool) -> None:
        if failed:
            self._block.force_rollback = True
            with suppress(SqlminerError, psycopg.Error):  # a lost connection has been reported
                self._ending.close()
            return
        with self.cursor(), self._ending:
            self.configure(dict.fromkeys(self._settings))
