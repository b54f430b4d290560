"""PostgreSQL's DDL, for a run and for the script that replays it."""

import json
from collections.abc import Callable, Sequence

from sqlminer.engines.base import FOREIGN_TABLES, OWNER_MARK, ResultTable
from sqlminer.engines.postgres.dialect import PostgresTranslator
from sqlminer.engines.script import Script
from sqlminer.templates import render

DORMANT = OWNER_MARK + "empty since the last run, and kept for its grants and views"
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


def _set(settings: dict[str, str]) -> str:
    return ";\n".join(f"SET LOCAL {name} = '{value}'" for name, value in settings.items())


class PostgresScript(Script):
    def __init__(self, translator: PostgresTranslator, schema: str) -> None:
        self._translator, self._schema = translator, schema
        self._made: list[str] = []
        self._is_mining = False

    def begin(self) -> list[str]:
        return ["BEGIN ISOLATION LEVEL REPEATABLE READ", _set(SETTINGS | {"client_encoding": "UTF8"})]

    def table(self, name: str, select: str) -> list[str]:
        statements = [f"CREATE TEMP TABLE {name} AS\n{self._query(select)}", f"ANALYZE {name}"]
        if not self._is_mining and any(earlier in select for earlier in self._made):
            self._is_mining = True
            statements.insert(0, _set(AS_WRITTEN))
        self._made.append(name)
        return statements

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
