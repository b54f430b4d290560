"""DuckDB, on a file that we open or on the caller's connection."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from sqlminer.engines.base import OWNER_MARK, Engine, Fetched, ResultTable, Row
from sqlminer.engines.duckdb_errors import explain, explain_opening
from sqlminer.engines.duckdb_script import RELATIONS, DuckDBScript, creation
from sqlminer.engines.duckdb_settings import changed, setting
from sqlminer.engines.interrupt import Worker
from sqlminer.errors import InputError, SqlminerError
from sqlminer.names import literal, quote

# New files stay readable for the older drivers inside BI tools.
_STORAGE = {"storage_compatibility_version": "v1.0.0"}
_MINING_SETTINGS = {"preserve_insertion_order": False}
# The mining steps put their joins in order themselves, and are too many to spend planning time on.
_NEEDLESS_OPTIMIZERS = (
    "join_order,build_side_probe_side,partial_aggregate_pushdown,join_filter_pushdown,"
    "compressed_materialization,common_subplan,window_self_join,late_materialization"
)
# The steps leave out ASC and NULLS LAST, as standard SQL lets them.
_USUAL_ORDER = {"default_order": "ASC", "default_null_order": "NULLS_LAST"}


class DuckDBEngine(Engine):
    dialect = "duckdb"

    def __init__(self, connection: DuckDBPyConnection, borrowed: bool = True, new_file: Path | None = None):
        self.connection = connection
        self._borrowed = borrowed
        self._new_file = new_file
        self._registered: list[str] = []
        self._worker = Worker(connection.interrupt)
        self._closing = ExitStack()
        self._closing.callback(self._worker.close)
        ((order, null_order, self._is_locked),) = self.execute(
            """SELECT current_setting('default_order'), current_setting('default_null_order'),
                      current_setting('lock_configuration')"""
        )
        if order.startswith("DESC") or null_order != "NULLS_LAST":
            self._closing.enter_context(changed(connection, _USUAL_ORDER))
        if not borrowed:
            self.execute("SET enable_progress_bar = false")
        elif self.in_transaction():
            # A mistyped column must not cost the caller their transaction.
            self._policy("SYNTACTIC_ERRORS_DO_NOT_INVALIDATE")

    @classmethod
    def open(cls, db: str | os.PathLike[str] | None, read_only: bool, create: bool) -> "DuckDBEngine":
        if db is None or db == ":memory:":
            return cls(duckdb.connect(), borrowed=False)
        # Absolute, so that DuckDB never reads a name such as `md:shop` as a remote database.
        path = Path(db).expanduser().absolute()
        is_new = not os.path.lexists(path)
        if is_new and not create:
            raise InputError(f"There is no database file {db}. Check --db, or create it with sqlminer load.")
        try:
            if is_new:
                duckdb.connect(str(path), config=dict(_STORAGE)).close()
            else:
                _require_duckdb_file(path)
            connection = _connect(path, read_only)
        except (duckdb.Error, OSError) as error:
            raise explain_opening(error, str(db)) from error
        return cls(connection, borrowed=False, new_file=path if is_new else None)

    def fetch(self, select: str, values: Sequence[Any] = ()) -> Fetched:
        def call() -> Fetched:
            result = self.connection.execute(select, list(values) or None)
            return Fetched([column[0] for column in result.description or ()], result.fetchall())

        try:
            return self._worker.run(call)
        except duckdb.Error as error:
            raise explain(error) from error

    def execute(self, sql: str, values: Sequence[Any] = ()) -> list[Row]:
        return self.fetch(sql, values).rows

    def materialize(self, name: str, select: str, values: Sequence[Any] = ()) -> int:
        return int(self.execute(f"CREATE TEMP TABLE {name} AS\n{select}", values)[0][0])

    def drop(self, names: Sequence[str]) -> None:
        if names:
            self.execute(";".join(f"DROP TABLE IF EXISTS temp.main.{name}" for name in names))

    def register(self, name: str, frame: Any) -> None:
        """Make a data frame readable under `name` until the engine closes."""
        try:
            self.connection.register(name, frame)
        except (duckdb.Error, TypeError) as error:
            raise InputError(
                f"A {type(frame).__name__} cannot be read as a table. Pass a name, a path, or a pandas, "
                f"Polars or Arrow table. DuckDB said: {error}"
            ) from error
        self._registered.append(name)

    def columns(self, relation: str) -> dict[str, str]:
        return {row[0]: row[1] for row in self.execute(f"DESCRIBE SELECT * FROM {relation} AS described")}

    def tables(self) -> list[tuple[tuple[str, ...], bool]]:
        found = self.execute(
            f"""SELECT database_name, schema_name, name, is_view,
                       database_name = 'temp' OR (database_name = $1 AND schema_name = current_schema())
                FROM {RELATIONS} WHERE NOT starts_with(coalesce(comment, ''), $2) ORDER BY ALL""",
            [self._database, OWNER_MARK],
        )
        return [((row[2],) if row[4] else row[:3], row[3]) for row in found]

    def comments(self, schema: str) -> dict[str, str]:
        return {name: comment or "" for name, comment, _ in self._in_schema(schema)}

    def reference(self, schema: str, name: str) -> str:
        # Three parts, because a schema may be named like the file.
        return quote(self._database, schema, name)

    def sibling(self, schema: str, name: str) -> str:
        # A view looks in its own schema first, under whatever name the file is attached.
        return quote(name)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        if self.in_transaction():
            yield  # a second BEGIN would abort the caller's transaction
            return
        try:
            self.execute("BEGIN")
            yield
            self.execute("COMMIT")
        except BaseException:
            with suppress(SqlminerError):
                self.execute("ROLLBACK")
            raise

    def publish(self, schema: str, tables: Sequence[ResultTable], obsolete: Sequence[str]) -> None:
        with self.snapshot():
            names = [table.name for table in tables]
            replaced = set(self.owned(schema, names)) & {*names, *obsolete}
            drops = [
                f"DROP {'VIEW' if is_view else 'TABLE'} {self.reference(schema, name)}"
                for name, _, is_view in self._in_schema(schema)
                if name in replaced
            ]
            # One call, so that Ctrl-C cannot leave half of it in a transaction of the caller's.
            self.execute(";\n".join(drops + creation(quote(self._database, schema), tables)))

    def script(self, schema: str) -> DuckDBScript:
        return DuckDBScript(self._database, schema)

    @contextmanager
    def resources(self, threads: int | None, memory_limit: str | None) -> Iterator[None]:
        limits = {"threads": threads, "memory_limit": memory_limit}
        given = {name: value for name, value in limits.items() if value}
        with changed(self.connection, _MINING_SETTINGS | given, needed=bool(given)):
            yield

    def array_grouping(self, key_bits: int, rows: int) -> AbstractContextManager[None] | None:
        # Every thread fills an array of its own, outside the memory limit.
        cells = 2**key_bits * self.execute("SELECT current_setting('threads')")[0][0]
        if key_bits > 24 or rows < 2 * cells or cells * 9 > self.memory_bytes() / 3:
            return None
        return changed(self.connection, {"perfect_ht_threshold": key_bits}, needed=False)

    def plans_as_written(self) -> AbstractContextManager[None]:
        return changed(self.connection, {"disabled_optimizers": _NEEDLESS_OPTIMIZERS}, needed=False)

    def memory_bytes(self) -> int:
        ((limit,),) = self.execute("SELECT try(parse_formatted_bytes(current_setting('memory_limit')))")
        return int(limit or sys.maxsize)  # no limit at all reads back in a unit that does not parse

    def copy_to(self, local: DuckDBPyConnection, name: str, select: str) -> None:
        # Arrow has no UUID or 128-bit integer, so the types are put back on arrival.
        types = self.columns(f"({select})")
        casts = ", ".join(
            f"CAST({quote(column)} AS {kind}) AS {quote(column)}" for column, kind in types.items()
        )
        receiver = DuckDBEngine(local)
        with changed(self.connection, {"arrow_lossless_conversion": True}), receiver:
            receiver.register("arriving", _ArrowStream(self.connection, select))
            receiver.execute(f"CREATE TABLE {quote(name)} AS SELECT {casts} FROM arriving")

    def close(self, failed: bool) -> None:
        if self._borrowed:
            with self._closing, suppress(duckdb.Error, SqlminerError):
                for name in self._registered:
                    self.connection.unregister(name)
                if self.in_transaction():
                    self._policy(setting(self.connection, "default_transaction_invalidation_policy"))
            return
        self._closing.close()
        self.connection.close()
        if failed and self._new_file:
            for leftover in (self._new_file, Path(f"{self._new_file}.wal")):
                leftover.unlink(missing_ok=True)

    @cached_property
    def _database(self) -> str:
        return str(self.execute("SELECT current_database()")[0][0])

    def _in_schema(self, schema: str) -> list[Row]:
        return self.execute(
            f"""SELECT name, comment, is_view FROM {RELATIONS}
                WHERE database_name = $1 AND schema_name = $2 COLLATE nocase""",
            [self._database, schema],
        )

    def in_transaction(self) -> bool:
        return self.execute("SELECT txid_current()") == self.execute("SELECT txid_current()")

    def _policy(self, policy: str) -> None:
        if not self._is_locked:
            self.execute(f"SET current_transaction_invalidation_policy = {literal(policy)}")


class _ArrowStream:
    """A query's rows, for another DuckDB instance to read without pyarrow."""

    def __init__(self, connection: DuckDBPyConnection, select: str) -> None:
        self._connection = connection
        self._select = select

    def __arrow_c_stream__(self, requested_schema: object = None) -> Any:
        return self._connection.sql(self._select).__arrow_c_stream__()


def _require_duckdb_file(path: Path) -> None:
    # DuckDB opens a data file as a database in memory, where the results would vanish, and
    # downloads an extension for SQLite. Reading the header would drop this process's file locks.
    data_files = {".csv", ".tsv", ".parquet", ".json", ".jsonl", ".ndjson", ".xlsx", ".gz", ".zst"}
    if path.suffix.lower() in data_files:
        raise InputError(f"{path.name} is not a DuckDB database. Give a data file with --source.")


def _connect(path: Path, read_only: bool) -> DuckDBPyConnection:
    try:
        return duckdb.connect(str(path), read_only=read_only)
    except duckdb.ConnectionException:
        if not read_only:
            raise
        return duckdb.connect(str(path))  # this process has the file open for writing already
