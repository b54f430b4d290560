"""Publishing without transactions: the rows go into new tables, and then views are switched to them."""

import os
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from sqlminer.engines.base import OWNER_MARK, ResultTable
from sqlminer.engines.spark.client import Client
from sqlminer.engines.spark.dialect import SparkTranslator
from sqlminer.errors import SqlminerError
from sqlminer.steps.relations import Query

# A table of rows is named by the time and a random number, which together are its generation.
ROWS = re.compile(r"sqlminer_rows_(([0-9a-f]{8})[0-9a-f]{4})_\w+")
# Rows that no view reads may be those of a run that is about to publish, until they are this old.
_ABANDONED_SECONDS = 24 * 3600


def backticked(*parts: str) -> str:
    return ".".join("`" + part.replace("`", "``") + "`" for part in parts)


class Entry(NamedTuple):
    comment: str
    reads: dict[str, str]
    """The tables of rows behind a view, each with its generation."""


def entries(client: Client, schema: str) -> dict[str, Entry]:
    """The schema's tables and views by name."""
    if schema.lower() not in (name.lower() for (name,) in client.execute("SHOW SCHEMAS")):
        return {}
    found = {}
    for _, name, is_temporary, details in client.execute(
        f"SHOW TABLE EXTENDED IN {backticked(schema)} LIKE '*'"
    ):
        if not is_temporary:
            comment = re.search("^Comment: (.*)", details, re.MULTILINE)
            reads = {rows[0]: rows[1] for rows in ROWS.finditer(details.partition("\nView Text:")[2])}
            found[name] = Entry(comment[1] if comment else "", reads)
    return found


class Generation:
    """The statements that publish one run's tables."""

    def __init__(self, translator: SparkTranslator, schema: str, tables: Sequence[ResultTable]) -> None:
        self._translator, self.schema = translator, schema
        prefix = f"sqlminer_rows_{int(time.time()):08x}{os.urandom(2).hex()}"
        self.rows = {t.name: backticked(schema, f"{prefix}_{t.name}") for t in tables if not t.is_view}

    def store(self, table: ResultTable, query: str) -> str:
        comment = self._translator.string(f"{OWNER_MARK}the rows behind the view {table.name}")
        return f"CREATE TABLE {self.rows[table.name]} USING parquet COMMENT {comment} AS\n{query}"

    def definition(self, table: ResultTable, pretty: bool = False) -> str:
        """A view reads its own run's rows, so it is whole whichever other views have been switched."""
        if table.is_view:
            return self._translator.translate(table.query.sql, self.rows, pretty)
        return f"SELECT * FROM {self.rows[table.name]}"

    def switch(self, table: ResultTable, definition: str, columns: Sequence[str]) -> str:
        text, comments = self._translator.string, table.column_comments
        listed = ",\n".join(
            f"  {backticked(name)}" + (f" COMMENT {text(comments[name])}" if name in comments else "")
            for name in columns
        )
        return (
            f"CREATE OR REPLACE VIEW {backticked(self.schema, table.name)} (\n{listed}\n) "
            f"COMMENT {text(OWNER_MARK + table.comment)} AS\n{definition}"
        )


def publish(
    client: Client,
    generation: Generation,
    tables: Sequence[ResultTable],
    replaced: Sequence[str],
    plan: Callable[[Query], str],
) -> None:
    """`replaced` are our earlier views that go. A failure puts them back."""
    schema = generation.schema
    views = {name: backticked(schema, name) for name in [*replaced, *(table.name for table in tables)]}
    earlier = {name: client.execute(f"SHOW CREATE TABLE {views[name]}")[0][0] for name in replaced}
    client.execute(f"CREATE SCHEMA IF NOT EXISTS {backticked(schema)}")
    touched = []
    try:
        for table in tables:
            if not table.is_view:
                client.execute(generation.store(table, plan(table.query)))
        switches = {}
        for table in tables:
            definition = generation.definition(table)
            switches[table.name] = generation.switch(table, definition, client.schema(definition).names)
        drops = {name: f"DROP VIEW {views[name]}" for name in replaced if name not in switches}
        for name, statement in (drops | switches).items():
            touched.append(name)
            client.execute(statement)
    except BaseException:
        with suppress(SqlminerError):
            for name in reversed(touched):
                restore = earlier.get(name, "").replace("CREATE", "CREATE OR REPLACE", 1)
                client.execute(restore or f"DROP VIEW IF EXISTS {views[name]}")
            for rows in generation.rows.values():
                client.execute(f"DROP TABLE IF EXISTS {rows}")
        raise
    if earlier:
        with suppress(SqlminerError):  # the results stand, and a later run tidies up
            _drop_unread(client, schema, " ".join(earlier.values()))


def _drop_unread(client: Client, schema: str, replaced_views: str) -> None:
    found = entries(client, schema)
    read = {rows for entry in found.values() for rows in entry.reads}
    for name, entry in found.items():
        rows = ROWS.fullmatch(name)
        if not rows or name in read or not entry.comment.startswith(OWNER_MARK):
            continue
        if name in replaced_views or int(rows[2], 16) < time.time() - _ABANDONED_SECONDS:
            client.execute(f"DROP TABLE {backticked(schema, name)}")
