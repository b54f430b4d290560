"""DuckDB, on a file that we open or on the caller's connection."""

import json
import os
import re
import sys
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from sqlminer.engines.base import DORMANT, OWNER_MARK, Fetched, InProcessEngine, ResultTable, UserTable
from sqlminer.engines.duckdb.errors import explained
from sqlminer.engines.duckdb.files import open_file
from sqlminer.engines.duckdb.publication import index_creation, indexes_in, publication
from sqlminer.engines.duckdb.refusals import error_if_hidden, require_replaceable, require_users_schema
from sqlminer.engines.duckdb.script import RELATIONS, DuckDBScript
from sqlminer.engines.duckdb.settings import SessionSettings, limited
from sqlminer.engines.interrupt import Worker
from sqlminer.errors import InputError, SqlminerError
from sqlminer.names import literal, quote
from sqlminer.steps.relations import External, Query

_MOST_ARRAY_BITS, _BYTES_PER_CELL = 24, 9
# The steps leave out ASC and NULLS LAST, as standard SQL lets them, and divide with fractions.
_USUAL_SETTINGS = {
    "default_order": "ASCENDING",
    "default_null_order": "NULLS_LAST",
    "integer_division": "false",
}
# Only one process can write to a file, so this keeps all runs apart.
_PUBLISHING = threading.RLock()


class _Limits(NamedTuple):
    threads: int
    memory: int


class DuckDBEngine(InProcessEngine):
    dialect = "duckdb"
    gains_from_parallel_slices = True
    longest_block = 2**16

    def __init__(self, connection: DuckDBPyConnection, borrowed: bool = True, new_file: Path | None = None):
        self.connection = connection
        self._borrowed = borrowed
        self._new_file = new_file
        self._registered: list[str] = []
        self._worker = Worker(connection.interrupt)
        self._closing = ExitStack()
        self._closing.callback(self._worker.close)
        with explained():
            self._settings = SessionSettings(connection)
        self._closing.callback(self._settings.restore)
        for name, value in _USUAL_SETTINGS.items():
            self._settings.change(name, value)
        self._is_in_callers_transaction = borrowed and self.in_transaction()
        if not borrowed:
            self.execute("SET enable_progress_bar = false")

    @classmethod
    def open(cls, db: str | os.PathLike[str] | None, read_only: bool, create: bool) -> "DuckDBEngine":
        if db is None or db == ":memory:":
            return cls(duckdb.connect(), borrowed=False)
        connection, new_file = open_file(db, read_only, create)
        return cls(connection, borrowed=False, new_file=new_file)

    def fetch(self, query: Query) -> Fetched:
        return self._fetch(self._checked(query), query.values)

    def execute(self, sql: str, values: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        return self._fetch(sql, values).rows

    def materialize(self, name: str, query: Query) -> int:
        ((rows,),) = self.execute(f"CREATE TEMP TABLE {name} AS\n{self._checked(query)}", query.values)
        return int(rows)

    def drop(self, names: Sequence[str]) -> None:
        if names:
            self.execute(";".join(f"DROP TABLE IF EXISTS temp.main.{name}" for name in names))

    def register(self, name: str, frame: Any) -> None:
        try:
            self.connection.register(name, frame)
        except (duckdb.Error, TypeError) as error:
            if isinstance(frame, DuckDBPyRelation):  # of another database
                self.register(name, _ArrowStream(lambda: frame))
                return
            raise InputError(
                f"A {type(frame).__name__} cannot be read as a table. Pass a name, a path, or a pandas, "
                f"Polars or Arrow table. DuckDB said: {error}"
            ) from error
        self._registered.append(name)

    def create_table(self, schema: str, name: str, query: Query, replace: bool) -> int:
        create = "CREATE OR REPLACE" if replace else "CREATE"
        require_replaceable(self, self._database, schema, name)
        with self.snapshot():
            ((rows,),) = self.execute(
                f"CREATE SCHEMA IF NOT EXISTS {quote(self._database, schema)};"
                f"{create} TABLE {self.table(schema, name)} AS {self._checked(query)}"
            )
        return int(rows)

    def prepare_to_publish(self, schema: str, columns: Mapping[str, Collection[str]]) -> list[str]:
        require_users_schema(schema, "--into")
        return super().prepare_to_publish(schema, columns)

    def write_file(self, query: Query, path: Path, copy_options: str) -> None:
        self.execute(f"COPY (\n{query.sql}\n) TO {literal(str(path))} ({copy_options})")

    def lazy_relation(self, query: Query) -> DuckDBPyRelation:
        return self.connection.sql(query.sql)

    def columns(self, query: Query) -> dict[str, str]:
        return {name: type_name for name, type_name, *_ in self.execute(f"DESCRIBE {self._checked(query)}")}

    def user_tables(self) -> list[UserTable]:
        found = self.execute(
            f"""SELECT database_name, schema_name, name, is_view,
                       database_name = 'temp' OR (database_name = $1 AND schema_name = current_schema())
                FROM {RELATIONS} WHERE NOT starts_with(coalesce(comment, ''), $2) ORDER BY ALL""",
            [self._database, OWNER_MARK],
        )
        return [
            UserTable((name,) if is_on_path else (database, schema, name), is_stable=not is_view)
            for database, schema, name, is_view, is_on_path in found
        ]

    def files_in_use(self) -> tuple[list[str], list[str]]:
        paths = self.execute("SELECT path FROM duckdb_databases() WHERE path IS NOT NULL")
        views = self.execute("SELECT sql FROM duckdb_views() WHERE NOT internal")
        return [path for (path,) in paths], [sql for (sql,) in views]

    def comments(self, schema: str) -> dict[str, str]:
        return {name: comment or "" for name, comment, _ in self._in_schema(schema) if comment != DORMANT}

    def result_tables_read(self, query: Query, schema: str) -> set[str]:
        if not (names := self.result_tables(schema)):
            return set()
        # The optimizer would leave out a table whose statistics give the answer.
        with self._tuned("enable_optimizer", "false"):
            ((_, plan),) = self.execute(f"EXPLAIN (FORMAT json) {self._checked(query)}")
        scanned = {
            json.loads(found).replace('"', "").lower() for found in re.findall(r'"Table": (".*")', plan)
        }
        return {
            name for name in names if f"{self._database}.{schema}.{name}".replace('"', "").lower() in scanned
        }

    def table(self, schema: str, name: str) -> External:
        # Three parts, because a schema may be named like the file.
        return External(quote(self._database, schema, name))

    def table_in_view(self, schema: str, name: str) -> External:
        # Only a name without a schema works under any alias of the file. A temporary table could hide it.
        return External(f"(SELECT * FROM {quote(name)} WHERE ({error_if_hidden(name)}) IS NULL)")

    def require_unhidden(self, name: str) -> None:
        self.execute(error_if_hidden(name))

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        if self.in_transaction():
            yield  # a second BEGIN would abort the caller's transaction
            return
        try:
            # After a mistyped name, more statements are needed to say what could be meant.
            with self._tuned("default_transaction_invalidation_policy", "SYNTACTIC_ERRORS_DO_NOT_INVALIDATE"):
                self.execute("BEGIN")
            yield
            self.execute("COMMIT")
        except BaseException:
            with suppress(SqlminerError):
                self.execute("ROLLBACK")
            raise

    def has_snapshot(self) -> bool:
        return self.in_transaction()

    def publishing(self) -> AbstractContextManager[object]:
        return _PUBLISHING

    def publish(self, schema: str, tables: Sequence[ResultTable], obsolete: Sequence[str]) -> None:
        with self.snapshot():
            self._require_ours(schema, [table.name for table in tables])
            ours = {
                name: is_view
                for name, comment, is_view in self._in_schema(schema)
                if (comment or "").startswith(OWNER_MARK)
            }
            # One call, so that Ctrl-C cannot leave half of it in a transaction of the caller's.
            self.execute(";\n".join(publication(self, self._database, schema, ours, tables, obsolete)))

    def script(self, schema: str) -> DuckDBScript:
        indexes = indexes_in(self, self._database, schema)
        return DuckDBScript(self._database, schema, partial(index_creation, self, indexes))

    @contextmanager
    def resources(self, threads: int | None, memory_limit: str | None) -> Iterator[None]:
        limits = {"threads": threads, "memory_limit": memory_limit}
        with (
            limited(self.connection, {name: value for name, value in limits.items() if value}),
            self._tuned("preserve_insertion_order", "false"),
        ):
            yield

    def can_group_in_array(self, key_bits: int, rows: int) -> bool:
        if key_bits > _MOST_ARRAY_BITS or not self._can_tune("perfect_ht_threshold"):
            return False
        # Every thread fills an array of its own, outside the memory limit.
        cells = 2**key_bits * self._limits.threads
        return bool(rows >= 2 * cells and cells * _BYTES_PER_CELL <= self.memory_per_statement() / 3)

    def grouping_in_array(self, key_bits: int) -> AbstractContextManager[None]:
        return self._tuned("perfect_ht_threshold", str(key_bits))

    def memory_per_statement(self) -> int:
        return self._limits.memory

    def copy_to(self, receiver: InProcessEngine, name: str, query: Query) -> None:
        # Arrow has no UUID or 128-bit integer, so the types are put back on arrival.
        casts = ", ".join(
            f"CAST({quote(column)} AS {type_name}) AS {quote(column)}"
            for column, type_name in self.columns(query).items()
        )
        with self._changed("arrow_lossless_conversion", "true"):
            receiver.register("arriving", _ArrowStream(lambda: self.connection.sql(query.sql)))
            receiver.execute(f"CREATE TABLE {name} AS SELECT {casts} FROM arriving")

    def close(self, failed: bool) -> None:
        if self._borrowed:
            with self._closing, suppress(duckdb.Error, SqlminerError):
                for name in self._registered:
                    self.connection.unregister(name)
            return
        self._closing.close()
        self.connection.close()
        if failed and self._new_file:
            for leftover in (self._new_file, Path(f"{self._new_file}.wal")):
                leftover.unlink(missing_ok=True)

    def _fetch(self, sql: str, values: Sequence[Any]) -> Fetched:
        def call() -> Fetched:
            result = self.connection.execute(sql, list(values) or None)
            return Fetched([column[0] for column in result.description or ()], result.fetchall())

        with explained():
            return self._worker.run(call)

    def _checked(self, query: Query) -> str:
        """The query's SQL. In the caller's transaction it is bound first, where a failure aborts nothing.

        A query with values cannot be bound alone, and holds no SQL of the user's that was not checked before.
        """
        if self._is_in_callers_transaction and not query.values:
            with explained(), self.connection.cursor() as cursor:
                cursor.extract_statements(query.sql)
                self.connection.sql(query.sql)
        return query.sql

    def _can_tune(self, name: str) -> bool:
        """If the caller's transaction failed, the setting could not be put back."""
        return self._settings.can_change(name) and not self._is_in_callers_transaction

    def _tuned(self, name: str, value: str) -> AbstractContextManager[None]:
        return self._changed(name, value) if self._can_tune(name) else nullcontext()

    @contextmanager
    def _changed(self, name: str, value: str) -> Iterator[None]:
        self._settings.change(name, value)
        try:
            yield
        finally:
            self._settings.restore(name)

    @cached_property
    def _limits(self) -> _Limits:
        ((threads, memory),) = self.execute(
            "SELECT current_setting('threads'), try(parse_formatted_bytes(current_setting('memory_limit')))"
        )
        # No limit at all reads back in a unit that does not parse.
        return _Limits(threads, memory or sys.maxsize)

    @cached_property
    def _database(self) -> str:
        return str(self.execute("SELECT current_database()")[0][0])

    def _in_schema(self, schema: str) -> list[tuple[Any, ...]]:
        return self.execute(
            f"""SELECT name, comment, is_view FROM {RELATIONS}
                WHERE database_name = $1 AND schema_name = $2 COLLATE nocase""",
            [self._database, schema],
        )

    def in_transaction(self) -> bool:
        return self.execute("SELECT txid_current()") == self.execute("SELECT txid_current()")


class _ArrowStream:
    """A query's rows, for another DuckDB instance to read without pyarrow."""

    def __init__(self, rows: Callable[[], DuckDBPyRelation]) -> None:
        self._rows = rows

    def __arrow_c_stream__(self, requested_schema: object = None) -> Any:
        return self._rows().__arrow_c_stream__()
