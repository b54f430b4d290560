"""PostgreSQL, on a connection that we open or on the caller's."""

import json
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psycopg

from sqlminer.engines.base import (
    DORMANT,
    OWNER_MARK,
    READ_ONLY,
    Engine,
    Fetched,
    InProcessEngine,
    ResultTable,
    UserTable,
)
from sqlminer.engines.postgres import transfer
from sqlminer.engines.postgres.connection import connect
from sqlminer.engines.postgres.dialect import PostgresTranslator
from sqlminer.engines.postgres.rights import require_replaceable, require_schema_rights
from sqlminer.engines.postgres.script import AS_WRITTEN, SETTINGS, PostgresScript, publication
from sqlminer.engines.postgres.transaction import Transaction
from sqlminer.engines.postgres.types import duckdb_type
from sqlminer.engines.postgres.work import TEMPORARY_SCHEMA, RecomputedTables, StoredTables, WorkTables
from sqlminer.errors import InputError
from sqlminer.names import quote
from sqlminer.steps.relations import External, Query

_OLDEST_SERVER = 150000
_SNAPSHOT_ISOLATIONS = ("repeatable read", "serializable")
# A try gives up before a deadlock would be detected, and before readers have queued behind it for long.
_LOCK_TIMEOUT = "400ms"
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

    def __init__(self, db: str | psycopg.Connection[Any]) -> None:
        self._translator = PostgresTranslator()
        with ExitStack() as stack:
            connection = stack.enter_context(closing(connect(db))) if isinstance(db, str) else db
            self._transaction = transaction = Transaction(connection)
            stack.push(lambda error_type, *_: transaction.end(failed=error_type is not None))
            ((version, self._read_only, may_create_temp, self._isolation),) = transaction.execute(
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
            transaction.configure(SETTINGS | {"lock_timeout": _LOCK_TIMEOUT})
            self._closing = stack.pop_all()

    def fetch(self, query: Query) -> Fetched:
        self._plan(query)
        return self._transaction.fetch(self._work.translated(query), may_fail=bool(query.externals))

    def materialize(self, name: str, query: Query) -> int:
        self._plan(query)
        with self._transaction.cursor(may_fail=bool(query.externals)) as cursor:
            return self._work.store(cursor, name, query)

    def drop(self, names: Sequence[str]) -> None:
        with self._transaction.cursor() as cursor:
            self._work.drop(cursor, names)

    def columns(self, query: Query) -> dict[str, str]:
        with self._transaction.cursor(may_fail=True) as cursor:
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
        found = self._transaction.execute(
            f"""SELECT nspname, relname, pg_table_is_visible(oid), relkind IN ('v', 'f') FROM {_RELATIONS}
                WHERE (nspname !~ '^(pg_|information_schema$)' OR relnamespace = pg_my_temp_schema())
                  AND has_schema_privilege(relnamespace, 'USAGE') AND has_any_column_privilege(oid, 'SELECT')
                  AND NOT starts_with(comment, %s) ORDER BY 1, 2""",
            [OWNER_MARK],
        )
        return [
            UserTable(
                (name,) if is_on_path else (schema, name), is_stable=self.has_snapshot() and not is_view
            )
            for schema, name, is_on_path, is_view in found
        ]

    def comments(self, schema: str) -> dict[str, str]:
        query = f"SELECT relname, comment FROM {_RELATIONS} WHERE nspname = %s AND comment <> %s"
        return dict(self._transaction.execute(query, [schema, DORMANT]))

    def result_tables_read(self, query: Query, schema: str) -> set[str]:
        if not (names := self.result_tables(schema)):
            return set()
        ((plan,),) = self._transaction.execute(
            f"EXPLAIN (VERBOSE, FORMAT json) {self._work.translated(query)}"
        )
        scans = json.dumps(plan)
        return {
            name for name in names if json.dumps({"Relation Name": name, "Schema": schema})[1:-1] in scans
        }

    def prepare_to_publish(self, schema: str, columns: Mapping[str, Collection[str]]) -> list[str]:
        """A role without temporary tables gets its work tables in the schema, which is created if need be."""
        if self._read_only:
            raise InputError(READ_ONLY)
        exists = require_schema_rights(self._transaction, schema)
        require_replaceable(self._transaction, schema, columns)
        if not self._has_temporary_tables:
            if not exists:
                self._transaction.execute(f"CREATE SCHEMA {quote(schema)}")
            self._work = StoredTables(self._translator, schema)
        return super().prepare_to_publish(schema, columns)

    def table(self, schema: str, name: str) -> External:
        return External(quote(schema, name))

    table_in_view = table

    def snapshot(self) -> AbstractContextManager[None]:
        return nullcontext()  # the transaction is open already

    def has_snapshot(self) -> bool:
        return self._isolation in _SNAPSHOT_ISOLATIONS

    def publish(self, schema: str, tables: Sequence[ResultTable], obsolete: Sequence[str]) -> None:
        statement = publication(self._translator, self._work.translated, schema, tables, obsolete)
        self._transaction.configure(AS_WRITTEN)
        with self._transaction.cursor(may_fail=True) as cursor:
            cursor.execute(statement, prepare=False, binary=True)

    def script(self, schema: str) -> PostgresScript:
        return PostgresScript(self._translator, schema)

    def resources(self, threads: int | None, memory_limit: str | None) -> AbstractContextManager[None]:
        settings = {}
        if threads:
            settings["max_parallel_workers_per_gather"] = str(min(threads - 1, 1024))
        if memory_limit:
            kilobytes = _size_in_bytes(memory_limit) // _WORK_MEM_SHARES // 1024
            settings["work_mem"] = f"{min(max(kilobytes, 64), 2**21 - 1)}kB"
        self._transaction.configure(settings)
        return nullcontext()

    def copy_to(self, receiver: InProcessEngine, name: str, query: Query) -> None:
        types = self.columns(query)
        with TemporaryDirectory() as folder:
            file = Path(folder, "rows.csv")
            self._transaction.configure({"client_encoding": "UTF8", "bytea_output": "hex"})
            with (
                self._transaction.cursor() as cursor,
                cursor.copy(transfer.copy_statement(self._work.translated(query), types)) as rows,
                file.open("wb") as out,
            ):
                out.writelines(rows)
            transfer.load(receiver, name, file, types)

    def verbatim(self, sql: str) -> str:
        return self._translator.verbatim(sql)

    def close(self, failed: bool) -> None:
        self._closing.__exit__(Exception if failed else None, None, None)

    def _plan(self, query: Query) -> None:
        self._transaction.configure(AS_WRITTEN if query.work_tables else dict.fromkeys(AS_WRITTEN))


def _size_in_bytes(size: str) -> int:
    """A checked --memory-limit, such as 2GB or 500 MiB."""
    number = size.upper().rstrip("KMGTIB ")
    unit = size.upper().removeprefix(number).strip()
    return int(float(number) * (1024 if "I" in unit else 1000) ** (1 + "KMGT".index(unit[0])))
