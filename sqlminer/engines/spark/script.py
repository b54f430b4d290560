"""The script that replays a run on Spark."""

from collections.abc import Callable, Mapping, Sequence

from sqlminer.engines.base import ResultTable, Script
from sqlminer.engines.constants import with_constants
from sqlminer.engines.spark.dialect import SparkTranslator
from sqlminer.engines.spark.publication import Generation, backticked
from sqlminer.steps.relations import Query, WorkTable

RAW_STRINGS = "spark.sql.parser.escapedStringLiterals"


class SparkScript(Script):
    """`columns` gives those of a published table, since a view's comments need them all listed."""

    def __init__(self, translator: SparkTranslator, schema: str, columns: Callable[[str], list[str]]) -> None:
        self._translator, self._schema, self._columns = translator, schema, columns

    def begin(self) -> list[str]:
        return [
            f"SET {RAW_STRINGS} = false",
            f"CREATE SCHEMA IF NOT EXISTS {backticked(self._schema)}",
        ]

    def table(self, table: WorkTable) -> list[str]:
        # Plain SQL has no checkpoints, and a temporary view would be worked out again at each use.
        return [
            f"DROP TABLE IF EXISTS {self._name(table)}",
            f"CREATE TABLE {self._name(table)} AS\n{self._translated(table.made_by)}",
        ]

    def guard(self, query: Query, message: str) -> list[str]:
        stop = f"RAISE_ERROR({self._translator.string(message)})"
        return [f"SELECT {stop}\nFROM (\n{self._translated(query)}\n) AS found"]

    def publish(self, tables: Sequence[ResultTable], replaced: Mapping[str, Sequence[str]]) -> list[str]:
        generation = Generation(self._translator, self._schema, tables)
        switches = {
            table.name: generation.switch(
                table, generation.definition(table, pretty=True), self._columns(table.name)
            )
            for table in tables
        }
        statements = []
        for table in tables:
            if not table.is_view:
                statements.append(f"DROP TABLE IF EXISTS {generation.rows[table.name]}")
                statements.append(generation.store(table, self._translated(table.query)))
        for name in sorted(replaced, key=lambda name: name not in switches):
            statements += self._require_ours(name, replaced[name], switches.get(name))
        return statements + list(switches.values())

    def end(self, work_tables: Sequence[WorkTable]) -> list[str]:
        return [f"DROP TABLE {self._name(table)}" for table in work_tables]

    def _require_ours(self, name: str, our_columns: Sequence[str], switch: str | None) -> list[str]:
        """Spark's SQL cannot read a comment, so a view counts as ours if it has our columns.

        A missing view is created first, so that the checks pass. One that has no `switch` is then dropped.
        """
        view, columns = backticked(self._schema, name), list(map(backticked, our_columns))
        stand_in = f"CREATE VIEW IF NOT EXISTS {view} AS SELECT {', '.join(f'0 AS {c}' for c in columns)}"
        return [
            switch.replace("OR REPLACE VIEW", "VIEW IF NOT EXISTS", 1) if switch else stand_in,
            "-- These fail on a table, and on a view that sqlminer did not create.\n"
            f"ALTER VIEW {view} UNSET TBLPROPERTIES IF EXISTS ('sqlminer')",
            f"SELECT {', '.join(columns)} FROM {view} LIMIT 0",
            *([] if switch else [f"DROP VIEW {view}"]),
        ]

    def _name(self, table: WorkTable) -> str:
        return backticked(self._schema, table.sql)

    def _translated(self, query: Query) -> str:
        names = {table.sql: self._name(table) for table in query.work_tables}
        return self._translator.translate(with_constants(query), names, pretty=True)
