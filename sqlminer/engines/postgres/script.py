"""PostgreSQL's DDL, for a run and for the script that replays it."""

import json
from collections.abc import Callable, Sequence

from sqlminer.engines.base import FOREIGN_TABLES, OWNER_MARK, ResultTable
from sqlminer.engines.postgres.dialect import PostgresTranslator
from sqlminer.engines.script import Script
from sqlminer.templates import render

DORMANT = OWNER_MARK + "empty since the last run, and kept for its grants and views"
READING_SETTINGS = {
    "jit": "off",  # compiling a step takes longer than running it
    "extra_float_digits": "1",
    "DateStyle": "ISO",
}
MINING_SETTINGS = READING_SETTINGS | {
    # Row counts after UNNEST are wild guesses, and a nested loop or a sort on a wrong one never ends.
    "enable_nestloop": "off",
    "enable_mergejoin": "off",
    "default_statistics_target": "10",
    "work_mem": "256MB",
}


def publication(
    translator: PostgresTranslator,
    query: Callable[[str], str],
    schema: str,
    tables: Sequence[ResultTable],
    obsolete: Sequence[str],
) -> str:
    """One statement, and therefore all or nothing."""
    body = render(
        "publish",
        translator.dialect,
        text=translator.string,
        schema=schema,
        mark=OWNER_MARK,
        dormant=DORMANT,
        foreign=FOREIGN_TABLES.format(schema="%s", names="%s"),
        obsolete=list(obsolete),
        tables=[
            vars(table)
            | {
                "columns": json.dumps(dict(table.column_comments)),
                "query": _block(query(table.select), "query"),
            }
            for table in tables
        ],
    )
    return f"DO {_block(body, 'publish')}"


def _block(text: str, tag: str) -> str:
    while f"${tag}$" in text:
        tag += "_"
    return f"${tag}$\n{text}\n${tag}$"


class PostgresScript(Script):
    def __init__(self, translator: PostgresTranslator, schema: str) -> None:
        self._translator, self._schema = translator, schema

    def begin(self) -> list[str]:
        settings = MINING_SETTINGS | {"client_encoding": "UTF8"}
        return [
            "BEGIN ISOLATION LEVEL REPEATABLE READ",
            *(f"SET LOCAL {name} = '{value}'" for name, value in settings.items()),
        ]

    def table(self, name: str, select: str) -> list[str]:
        return [f"CREATE TEMP TABLE {name} AS\n{self._query(select)}", f"ANALYZE {name}"]

    def guard(self, select: str, message: str) -> list[str]:
        body = (
            f"BEGIN IF EXISTS (\n{self._query(select)}\n) THEN\n"
            f"RAISE USING MESSAGE = {self._translator.string(message)};\nEND IF; END"
        )
        return [f"DO {_block(body, 'guard')}"]

    def publish(self, tables: Sequence[ResultTable], replaced: Sequence[ResultTable]) -> list[str]:
        obsolete = [table.name for table in replaced]
        return [publication(self._translator, self._query, self._schema, tables, obsolete)]

    def end(self, work_tables: Sequence[str]) -> list[str]:
        return [*(f"DROP TABLE pg_temp.{name}" for name in work_tables), "COMMIT"]

    def _query(self, select: str) -> str:
        return self._translator.translate(select, {}, pretty=True)
