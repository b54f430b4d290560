"""The script that replays a run on Spark."""

from collections.abc import Callable, Sequence

from sqlminer.engines.base import FOREIGN_TABLES, ResultTable
from sqlminer.engines.script import Script
from sqlminer.engines.spark.dialect import SparkTranslator
from sqlminer.engines.spark.publication import Generation, backticked

SETTINGS = {"spark.sql.parser.escapedStringLiterals": "false"}


class SparkScript(Script):
    """`columns` gives those of a published table, since a view's comments need them all listed."""

    def __init__(self, translator: SparkTranslator, schema: str, columns: Callable[[str], list[str]]) -> None:
        self._translator, self._schema, self._columns = translator, schema, columns
        self._work: dict[str, str] = {}

    def begin(self) -> list[str]:
        return [
            *(f"SET {name} = {value}" for name, value in SETTINGS.items()),
            f"CREATE SCHEMA IF NOT EXISTS {backticked(self._schema)}",
        ]

    def table(self, name: str, select: str) -> list[str]:
        # Plain SQL has no checkpoints, and a temporary view would be worked out again at each use.
        self._work[name] = table = backticked(self._schema, name)
        return [f"DROP TABLE IF EXISTS {table}", f"CREATE TABLE {table} USING parquet AS\n{self._query(select)}"]

    def guard(self, select: str, message: str) -> list[str]:
        return [f"SELECT RAISE_ERROR({self._translator.string(message)})\nFROM (\n{self._query(select)}\n) AS found"]

    def publish(self, tables: Sequence[ResultTable], obsolete: Sequence[str]) -> list[str]:
        return []

    def end(self, work_tables: Sequence[str]) -> list[str]:
        return [f"DROP TABLE {self._work[name]}" for name in work_tables]

    def _query(self, select: str) -> str:
        return self._translator.translate(select, self._work, pretty=True)
