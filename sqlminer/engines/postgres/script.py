"""PostgreSQL's DDL, for a run and for the script that replays it."""

import json
from collections.abc import Callable, Mapping, Sequence

from sqlminer.engines.base import DORMANT, FOREIGN_TABLES, OWNER_MARK, ResultTable, Script
from sqlminer.engines.constants import with_constants
from sqlminer.engines.postgres.dialect import PostgresTranslator
from sqlminer.steps.relations import Query, WorkTable
from sqlminer.steps.templates import render

UNFIT_POLICY = (
    "The policy %s on %s does not fit the columns of this run. Give the options that it was written for, "
    "such as --by, or choose another schema with --into."
)
SETTINGS = {
    "jit": "off",  # compiling a step takes longer than running it
    "extra_float_digits": "1",
    "DateStyle": "ISO",
    "default_statistics_target": "10",
    "work_mem": "256MB",
}
# For steps on work tables, whose joins are written in a good order and whose row counts are hard to guess.
# A user's query or view is read without them.
AS_WRITTEN = {"join_collapse_limit": "1", "enable_nestloop": "off", "enable_mergejoin": "off"}


def publication(
    translator: PostgresTranslator,
    translated: Callable[[Query], str],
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
        unfit_policy=UNFIT_POLICY,
        obsolete=list(obsolete),
        tables=[
            vars(table)
            | {
                "columns": json.dumps(dict(table.column_comments)),
                "query": _dollar_quoted(translated(table.query), "query"),
            }
            for table in tables
        ],
    )
    return f"DO {_dollar_quoted(body, 'publish')}"


def _dollar_quoted(text: str, tag: str) -> str:
    while f"${tag}$" in text:
        tag += "_"
    return f"${tag}$\n{text}\n${tag}$"


def _set(settings: dict[str, str]) -> str:
    return ";\n".join(f"SET LOCAL {name} = '{value}'" for name, value in settings.items())


class PostgresScript(Script):
    def __init__(self, translator: PostgresTranslator, schema: str) -> None:
        self._translator, self._schema = translator, schema
        self._joins_as_written = False

    def begin(self) -> list[str]:
        return ["BEGIN ISOLATION LEVEL REPEATABLE READ", _set(SETTINGS | {"client_encoding": "UTF8"})]

    def table(self, table: WorkTable) -> list[str]:
        statements = [f"CREATE TEMP TABLE {table} AS\n{self._translated(table.made_by)}", f"ANALYZE {table}"]
        if table.made_by.work_tables and not self._joins_as_written:
            self._joins_as_written = True
            statements.insert(0, _set(AS_WRITTEN))
        return statements

    def guard(self, query: Query, message: str) -> list[str]:
        body = (
            f"BEGIN IF EXISTS (\n{self._translated(query)}\n) THEN\n"
            f"RAISE USING MESSAGE = {self._translator.string(message)};\nEND IF; END"
        )
        return [f"DO {_dollar_quoted(body, 'guard')}"]

    def publish(self, tables: Sequence[ResultTable], replaced: Mapping[str, Sequence[str]]) -> list[str]:
        return [publication(self._translator, self._translated, self._schema, tables, list(replaced))]

    def end(self, work_tables: Sequence[WorkTable]) -> list[str]:
        return [*(f"DROP TABLE pg_temp.{table}" for table in work_tables), "COMMIT"]

    def _translated(self, query: Query) -> str:
        return self._translator.translate(with_constants(query), {}, pretty=True)
