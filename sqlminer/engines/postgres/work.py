"""Work tables on PostgreSQL. Their form depends on what the role may create."""

from collections.abc import Sequence
from typing import Any, Protocol

from psycopg import Cursor

from sqlminer.engines.constants import with_constants
from sqlminer.engines.postgres.dialect import PostgresTranslator
from sqlminer.names import quote
from sqlminer.steps.relations import Query, lineage

TEMPORARY_SCHEMA = "pg_temp"


class WorkTables(Protocol):
    def translated(self, query: Query) -> str:
        """The query in PostgreSQL's dialect, with the work tables that it reads in place."""

    def store(self, cursor: Cursor[Any], name: str, query: Query) -> int: ...

    def drop(self, cursor: Cursor[Any], names: Sequence[str]) -> None: ...


class StoredTables:
    """Temporary tables, or unlogged ones in any other schema."""

    def __init__(self, translator: PostgresTranslator, schema: str) -> None:
        self._translator, self._schema = translator, schema

    def translated(self, query: Query) -> str:
        names = {table.sql: quote(self._schema, table.sql) for table in query.work_tables}
        return self._translator.translate(with_constants(query), names)

    def store(self, cursor: Cursor[Any], name: str, query: Query) -> int:
        kind, table = "TEMP" if self._schema == TEMPORARY_SCHEMA else "UNLOGGED", quote(self._schema, name)
        # Binary results need the extended protocol, which runs one statement and no more.
        rows = cursor.execute(
            f"CREATE {kind} TABLE {table} AS\n{self.translated(query)}", binary=True
        ).rowcount
        cursor.execute(f"ANALYZE {table}")
        return rows

    def drop(self, cursor: Cursor[Any], names: Sequence[str]) -> None:
        if names:
            cursor.execute(f"DROP TABLE IF EXISTS {', '.join(quote(self._schema, name) for name in names)}")


class RecomputedTables:
    """For a reader who may create nothing: each query works out its work tables again, in a WITH."""

    def __init__(self, translator: PostgresTranslator) -> None:
        self._translator = translator
        self._selects: dict[str, str] = {}

    def translated(self, query: Query) -> str:
        select = self._translator.translate(with_constants(query), {})
        earlier = [f"{table} AS MATERIALIZED (\n{self._selects[table.sql]}\n)" for table in lineage([query])]
        return f"WITH {', '.join(earlier)} SELECT * FROM (\n{select}\n) AS step" if earlier else select

    def store(self, cursor: Cursor[Any], name: str, query: Query) -> int:
        self._selects[name] = self._translator.translate(with_constants(query), {})
        ((rows,),) = cursor.execute(
            f"SELECT count(*) FROM (\n{self.translated(query)}\n) AS step", binary=True
        )
        return int(rows)

    def drop(self, cursor: Cursor[Any], names: Sequence[str]) -> None:
        """Nothing is stored."""
