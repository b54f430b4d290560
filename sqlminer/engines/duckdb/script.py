"""DuckDB's DDL, for a run and for the script that replays it."""

from collections.abc import Callable, Mapping, Sequence

from sqlminer.engines.base import FOREIGN_TABLES, OWNER_MARK, ResultTable, Script
from sqlminer.engines.constants import with_constants
from sqlminer.names import literal, quote
from sqlminer.steps.relations import Query, WorkTable

RELATIONS = """(
SELECT database_name, schema_name, table_name AS name, comment, false AS is_view FROM duckdb_tables()
UNION ALL
SELECT database_name, schema_name, view_name, comment, true FROM duckdb_views() WHERE NOT internal)"""


def creation(schema: str, tables: Sequence[ResultTable]) -> list[str]:
    statements = [f"CREATE SCHEMA IF NOT EXISTS {schema}"]
    for table in tables:
        kind, name = "VIEW" if table.is_view else "TABLE", f"{schema}.{quote(table.name)}"
        statements.append(f"CREATE {kind} {name} AS\n{table.query.sql}\n")
        statements.append(f"COMMENT ON {kind} {name} IS {literal(OWNER_MARK + table.comment)}")
        statements += [
            f"COMMENT ON COLUMN {name}.{quote(column)} IS {literal(comment)}"
            for column, comment in table.column_comments.items()
        ]
    return statements


class DuckDBScript(Script):
    def __init__(
        self, database: str, schema: str, index_creation: Callable[[str, Sequence[ResultTable]], list[str]]
    ) -> None:
        self._schema, self._index_creation = schema, index_creation
        # The script may be played on a copy under another name, so the file is named only where it must be.
        self._quoted = quote(database, schema) if database.lower() == schema.lower() else quote(schema)

    def begin(self) -> list[str]:
        return ["BEGIN"]

    def table(self, table: WorkTable) -> list[str]:
        return [f"CREATE TEMP TABLE {table} AS\n{with_constants(table.made_by)}"]

    def guard(self, query: Query, message: str) -> list[str]:
        return [_failing_on_a_row(query.sql, message)]

    def publish(self, tables: Sequence[ResultTable], replaced: Mapping[str, Sequence[str]]) -> list[str]:
        views = [table.name for table in tables if table.is_view]
        names = list(replaced)
        foreign = (
            f"SELECT name FROM {RELATIONS}\n"
            f"WHERE database_name = current_database()\n"
            f"AND schema_name = {literal(self._schema)} COLLATE nocase\n"
            f"AND lower(name) IN ({', '.join(map(literal, names))})\n"
            f"AND NOT starts_with(coalesce(comment, ''), {literal(OWNER_MARK)})"
        )
        return [
            _failing_on_a_row(
                foreign, FOREIGN_TABLES.format(schema=self._schema, names="a table with the name of a result")
            ),
            *(f"DROP {'VIEW' if n in views else 'TABLE'} IF EXISTS {self._quoted}.{quote(n)}" for n in names),
            *creation(self._quoted, tables),
            *self._index_creation(self._quoted, tables),
        ]

    def end(self, work_tables: Sequence[WorkTable]) -> list[str]:
        return [*(f"DROP TABLE temp.main.{table}" for table in work_tables), "COMMIT"]


def _failing_on_a_row(select: str, message: str) -> str:
    return f"SELECT error({literal(message)})\nFROM (\n{select}\n) AS found"
