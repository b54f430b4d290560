"""The script that replays a run on Spark."""

from collections.abc import Callable, Sequence

from sqlminer.engines.base import ResultTable
from sqlminer.engines.script import Script
from sqlminer.engines.spark.dialect import SparkTranslator
from sqlminer.engines.spark.publication import Generation, backticked

RAW_STRINGS = "spark.sql.parser.escapedStringLiterals"


class SparkScript(Script):
    """`columns` gives those of a published table, since a view's comments need them all listed."""

    def __init__(self, translator: SparkTranslator, schema: str, columns: Callable[[str], list[str]]) -> None:
        self._translator, self._schema, self._columns = translator, schema, columns
        self._work: dict[str, str] = {}

    def begin(self) -> list[str]:
        return [
            f"SET {RAW_STRINGS} = false",
            f"CREATE SCHEMA IF NOT EXISTS {backticked(self._schema)}",
        ]

    def table(self, name: str, select: str) -> list[str]:
        # Plain SQL has no checkpoints, and a temporary view would be worked out again at each use.
        self._work[name] = table = backticked(self._schema, name)
        return [
            f"DROP TABLE IF EXISTS {table}",
            f"CREATE TABLE {table} USING parquet AS\n{self._query(select)}",
        ]

    def guard(self, select: str, message: str) -> list[str]:
        stop = f"RAISE_ERROR({self._translator.string(message)})"
        return [f"SELECT {stop}\nFROM (\n{self._query(select)}\n) AS found"]

    def publish(self, tables: Sequence[ResultTable], replaced: Sequence[ResultTable]) -> list[str]:
        generation = Generation(self._translator, self._schema, tables)
        switches = {
            table.name: generation.switch(
                table, generation.definition(table, True), self._columns(table.name)
            )
            for table in tables
        }
        statements = []
        for table in tables:
            if not table.is_view:
                statements.append(f"DROP TABLE IF EXISTS {generation.rows[table.name]}")
                statements.append(generation.store(table, self._query(table.select)))
        for table in sorted(replaced, key=lambda table: table.name not in switches):
            statements += self._recognise(table, switches.get(table.name))
        return statements + list(switches.values())

    def end(self, work_tables: Sequence[str]) -> list[str]:
        return [f"DROP TABLE {self._work[name]}" for name in work_tables]

    def _recognise(self, table: ResultTable, switch: str | None) -> list[str]:
        """Spark's SQL cannot read a comment, so a view counts as ours if it has our columns."""
        view, columns = backticked(self._schema, table.name), list(map(backticked, table.column_comments))
        stand_in = f"CREATE VIEW IF NOT EXISTS {view} AS SELECT {', '.join(f'0 AS {c}' for c in columns)}"
        return [
            switch.replace("OR REPLACE VIEW", "VIEW IF NOT EXISTS", 1) if switch else stand_in,
            "-- These fail on a table, and on a view that sqlminer did not create.\n"
            f"ALTER VIEW {view} UNSET TBLPROPERTIES IF EXISTS ('sqlminer')",
            f"SELECT {', '.join(columns)} FROM {view} LIMIT 0",
            *([] if switch else [f"DROP VIEW {view}"]),
        ]

    def _query(self, select: str) -> str:
        return self._translator.translate(select, self._work, pretty=True)
