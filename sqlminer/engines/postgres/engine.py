"""PostgreSQL, on a connection that we open or on the caller's."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row

from sqlminer.engines.base import (
    OWNER_MARK,
    READ_ONLY,
    Engine,
    Fetched,
    InProcessEngine,
    ResultTable,
    UserTable,
)
from sqlminer.engines.postgres import transfer
from sqlminer.engines.postgres.connection import connect, explain
from sqlminer.engines.postgres.dialect import PostgresTranslator
from sqlminer.engines.postgres.script import AS_WRITTEN, DORMANT, SETTINGS, PostgresScript, publication
from sqlminer.engines.postgres.types import duckdb_type
from sqlminer.engines.postgres.work import TEMPORARY_SCHEMA, RecomputedTables, StoredTables, WorkTables
from sqlminer.errors import InputError, SqlminerError
from sqlminer.names import quote
from sqlminer.steps.relations import External, Query

_OLDEST_SERVER = 150000
_LONGEST_NAME = 63
_SNAPSHOT_ISOLATIONS = ("repeatable read", "serializable")
# How long publishing waits for a reader, while every later reader queues behind it.
_LOCK_TIMEOUT = "60s"
# A step has about this many sorts and hash tables at once, each of which may take work_mem or twice that.
_WORK_MEM_SHARES = 8

_RELATIONS = """(
SELECT pg_class.oid, nspname, relname, relkind, relispartition, relnamespace,
       coalesce(obj_description(pg_class.oid, 'pg_class'), '') AS comment
FROM pg_class JOIN pg_namespace ON relnamespace = pg_namespace.oid
WHERE relkind IN ('r', 'p', 'v', 'm', 'f')) AS relations"""


class PostgresEngine(Engine):
    dialect = "postgres"
    longest_block = 2**13  # a longer one would be stored apart from its row

    def __init__(self, db: str | psycopg.Connection[Any], writes: bool) -> None:
        self._translator = PostgresTranslator()
        with ExitStack() as stack:
            self.connection = connect(db) if isinstance(db, str) else db
            if isinstance(db, str):
                stack.callback(self.connection.close)
            ((version, self._read_only, may_create_temp, isolation),) = self._execute(
                """SELECT current_setting('server_version_num')::int,
                          current_setting('transaction_read_only')::bool,
                          has_database_privilege(current_database(), 'TEMP'),
                          current_setting('transaction_isolation')"""
            )
            if version < _OLDEST_SERVER:
                raise InputError(f"sqlminer needs PostgreSQL 15 or later, and this is {version // 10000}.")
            self._has_temporary_tables = may_create_temp and not self._read_only
            self._work: WorkTables = RecomputedTables(self._translator)
            if self._has_temporary_tables:
                self._work = StoredTables(self._translator, TEMPORARY_SCHEMA)
            self._has_snapshot = not self._in_transaction() or isolation in _SNAPSHOT_ISOLATIONS
            stack.enter_context(self._settings(SETTINGS))
            if not writes:  # or another run could publish between two of its statements
                stack.enter_context(self.snapshot())
            self._closing = stack.pop_all()

    def fetch(self, query: Query) -> Fetched:
        with self._planned(query):
            return self._fetch(self._work.translated(query))

    def materialize(self, name: str, query: Query) -> int:
        with self._planned(query), self._cursor() as cursor:
            return self._work.store(cursor, name, query)

    def drop(self, names: Sequence[str]) -> None:
        with self._cursor() as cursor:
            self._work.drop(cursor, names)

    def columns(self, query: Query) -> dict[str, str]:
        with self._cursor() as cursor:
            empty = f"SELECT * FROM (\n{self._work.translated(query)}\n) AS described LIMIT 0"
            described, result = cursor.execute(empty, prepare=False, binary=True).description, cursor.pgresult
            assert described is not None and result
            places = range(len(described))
            types = cursor.execute(
                "SELECT format_type(id, digits) FROM unnest(%s::oid[], %s::int[]) AS types (id, digits)",
                [[result.ftype(place) for place in places], [result.fmod(place) for place in places]],
                prepare=False,
            )
            return {column.name: duckdb_type(name) for column, (name,) in zip(described, types, strict=True)}

    def user_tables(self) -> list[UserTable]:
        found = self._execute(
            f"""SELECT nspname, relname, pg_table_is_visible(oid), relkind IN ('v', 'f') FROM {_RELATIONS}
                WHERE (nspname !~ '^(pg_|information_schema$)' OR relnamespace = pg_my_temp_schema())
                  AND has_schema_privilege(relnamespace, 'USAGE') AND has_any_column_privilege(oid, 'SELECT')
                  AND NOT starts_with(comment, %s) ORDER BY 1, 2""",
            [OWNER_MARK],
        )
        return [
            UserTable((name,) if is_on_path else (schema, name), is_stable=self._has_snapshot and not is_view)
            for schema, name, is_on_path, is_view in found
        ]

    def comments(self, schema: str) -> dict[str, str]:
        query = f"SELECT relname, comment FROM {_RELATIONS} WHERE nspname = %s AND comment <> %s"
        return dict(self._execute(query, [schema, DORMANT]))

    def prepare_to_publish(self, schema: str, names: Sequence[str]) -> list[str]:
        """A role without temporary tables gets its work tables in the schema, which is created if need be."""
        if len(schema.encode()) > _LONGEST_NAME or schema.startswith("pg_"):
            raise InputError(
                "PostgreSQL takes at most 63 bytes, not starting with pg_, for --into. Change it."
            )
        if self._read_only:
            raise InputError(READ_ONLY)
        ((exists, may_create),) = self._execute(
            """SELECT id IS NOT NULL, coalesce(has_schema_privilege(id, 'CREATE'),
                                               has_database_privilege(current_database(), 'CREATE'))
               FROM to_regnamespace(quote_ident(%s)) AS id""",
            [schema],
        )
        if not may_create:
            raise InputError(
                f"This role may not create {'tables in ' if exists else ''}the schema {schema}. Have it "
                "created with GRANT USAGE, CREATE ON SCHEMA for the role, or choose another with --into."
            )
        if not self._has_temporary_tables:
            if not exists:
                self._execute(f"CREATE SCHEMA {quote(schema)}")
            self._work = StoredTables(self._translator, schema)
        return super().prepare_to_publish(schema, names)

    def table(self, schema: str, name: str) -> External:
        return External(quote(schema, name))

    table_in_view = table

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        is_outermost = not self._in_transaction()
        with self._cursor() as cursor:
            if is_outermost:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield

    def publish(self, schema: str, tables: Sequence[ResultTable], obsolete: Sequence[str]) -> None:
        statement = publication(self._translator, self._work.translated, schema, tables, obsolete)
        is_outermost = not self._in_transaction()
        with self._cursor() as cursor:
            if is_outermost:  # to see what another run publishes while this one waits for its turn
                cursor.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
            with self._settings(AS_WRITTEN | {"lock_timeout": _LOCK_TIMEOUT}):
                cursor.execute(statement, binary=True)

    def script(self, schema: str) -> PostgresScript:
        return PostgresScript(self._translator, schema)

    @contextmanager
    def resources(self, threads: int | None, memory_limit: str | None) -> Iterator[None]:
        settings = {}
        if threads:
            settings["max_parallel_workers_per_gather"] = str(min(threads - 1, 1024))
        if memory_limit:
            kilobytes = _size_in_bytes(memory_limit) // _WORK_MEM_SHARES // 1024
            settings["work_mem"] = f"{min(max(kilobytes, 64), 2**21 - 1)}kB"
        with self._settings(settings):
            yield

    def copy_to(self, receiver: InProcessEngine, name: str, query: Query) -> None:
        types = self.columns(query)
        with TemporaryDirectory() as folder:
            file = Path(folder, "rows.csv")
            with (
                self._settings({"client_encoding": "UTF8", "bytea_output": "hex"}),
                self._cursor() as cursor,
                cursor.copy(transfer.copy_statement(self._work.translated(query), types)) as rows,
                file.open("wb") as out,
            ):
                out.writelines(rows)
            transfer.load(receiver, name, file, types)

    def verbatim(self, sql: str) -> str:
        return self._translator.verbatim(sql)

    def close(self, failed: bool) -> None:
        with suppress(SqlminerError):  # a lost connection has been reported, and has nothing to restore
            self._closing.close()

    def _planned(self, query: Query) -> AbstractContextManager[None]:
        return self._settings(AS_WRITTEN) if query.work_tables else nullcontext()

    def _execute(self, sql: str, values: Sequence[Any] | None = None) -> list[tuple[Any, ...]]:
        return self._fetch(sql, values).rows

    def _fetch(self, sql: str, values: Sequence[Any] | None = None) -> Fetched:
        with self._cursor() as cursor:
            columns = cursor.execute(sql, values, prepare=False).description
            return Fetched([column.name for column in columns or ()], cursor.fetchall() if columns else [])

    @contextmanager
    def _cursor(self) -> Iterator[psycopg.Cursor[tuple[Any, ...]]]:
        """In a transaction, or in a savepoint of the open one, which a failure therefore leaves usable.

        On Ctrl-C, psycopg cancels the statement on the server.
        """
        connection = self.connection
        try:
            if connection.info.transaction_status == TransactionStatus.INERROR:
                raise InputError("The connection's transaction has already failed. Roll it back first.")
            with connection.transaction(), psycopg.Cursor(connection, row_factory=tuple_row) as cursor:
                yield cursor
            return
        except psycopg.Error as error:
            explained = explain(error, connection.closed)
        raise explained  # out here, since the driver's exception may hold the connection's settings

    def _in_transaction(self) -> bool:
        return self.connection.info.transaction_status != TransactionStatus.IDLE

    @contextmanager
    def _settings(self, settings: Mapping[str, str]) -> Iterator[None]:
        names, is_local = list(settings), self._in_transaction()
        change = (
            "SELECT set_config(name, value, %s) FROM unnest(%s::text[], %s::text[]) AS given (name, value)"
        )
        earlier = self._execute("SELECT current_setting(name) FROM unnest(%s::text[]) AS name", [names])
        self._execute(change, [is_local, names, list(settings.values())])
        try:
            yield
        finally:
            with suppress(SqlminerError):
                self._execute(change, [is_local, names, [value for (value,) in earlier]])


def _size_in_bytes(size: str) -> int:
    """A checked --memory-limit, such as 2GB or 500 MiB."""
    number = size.upper().rstrip("KMGTIB ")
    unit = size.upper().removeprefix(number).strip()
    return int(float(number) * (1024 if "I" in unit else 1000) ** (1 + "KMGT".index(unit[0])))
