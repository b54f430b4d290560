"""Publishing without transactions: the rows go into new tables, and then views are switched to them."""

import os
import re
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any

from sqlminer.engines.base import DORMANT, OWNER_MARK, ResultTable
from sqlminer.engines.spark.client import Client
from sqlminer.engines.spark.dialect import SparkTranslator
from sqlminer.errors import InputError, QueryError, SqlminerError
from sqlminer.steps.relations import Query

# A table of rows is named by the time and a random number, which together are its generation.
ROWS = re.compile(r"sqlminer_rows_(([0-9a-f]{8})[0-9a-f]{4})_\w+")
# Rows that no view reads may be those of a run that is about to publish, until they are this old.
_ABANDONED_SECONDS = 24 * 3600


def backticked(*parts: str) -> str:
    return ".".join("`" + part.replace("`", "``") + "`" for part in parts)


def tables_and_views(client: Client, schema: str) -> list[Any]:
    """Rows of the schema, the name and whether it is temporary. Some catalogs list their views apart."""
    listed = client.execute(f"SHOW TABLES IN {backticked(schema)}")
    with suppress(QueryError):  # a catalog without views
        listed += client.execute(f"SHOW VIEWS IN {backticked(schema)}")
    return listed


def comments_in(client: Client, schema: str) -> dict[str, str]:
    """The comments of the schema's tables and views by name, in ways that every kind of catalog answers."""
    if not client.call(lambda: client.spark.catalog.databaseExists(backticked(schema))):
        return {}
    names = sorted({name for _, name, is_temporary in tables_and_views(client, schema) if not is_temporary})
    # The tables of rows are many, and their names tell that they are ours.
    return {name: OWNER_MARK if ROWS.fullmatch(name) else _comment(client, schema, name) for name in names}


def _comment(client: Client, schema: str, name: str) -> str:
    try:
        return str(
            client.call(lambda: client.spark.catalog.getTable(backticked(schema, name))).description or ""
        )
    except QueryError:
        return ""  # a user's broken view


def definition_of(client: Client, schema: str, view: str) -> str:
    return str(client.execute(f"SHOW CREATE TABLE {backticked(schema, view)}")[0][0])


def require_publishable(client: Client, schema: str) -> None:
    """Makes, replaces and drops a table and a view, as publishing will."""
    place, name = backticked(schema), f"sqlminer_trial_{os.urandom(4).hex()}"
    table, view = backticked(schema, f"{name}_rows"), backticked(schema, name)
    exists = client.call(lambda: client.spark.catalog.databaseExists(place))
    trial = {
        "" if exists else f"CREATE SCHEMA {place}": f"DROP SCHEMA {place}",
        f"CREATE TABLE {table} (items ARRAY<STRING>) COMMENT '{OWNER_MARK}'": f"DROP TABLE {table}",
        f"CREATE VIEW {view} AS SELECT * FROM {table}": f"DROP VIEW {view}",
    }
    try:
        with ExitStack() as undoing:
            for making, dropping in trial.items():
                if making:
                    client.execute(making)
                    undoing.callback(client.execute, dropping)
            client.execute(definition_of(client, schema, name).replace("CREATE", "CREATE OR REPLACE", 1))
    except QueryError as error:
        raise InputError(
            f"Results need tables and views in {schema}, and this catalog refuses them. Use another "
            f"catalog or --into, or ask for the rights. {error}"
        ) from error


class Generation:
    """The statements that publish one run's tables."""

    def __init__(self, translator: SparkTranslator, schema: str, tables: Sequence[ResultTable]) -> None:
        self._translator, self.schema = translator, schema
        prefix = f"sqlminer_rows_{int(time.time()):08x}{os.urandom(2).hex()}"
        self.rows = {t.name: backticked(schema, f"{prefix}_{t.name}") for t in tables if not t.is_view}

    def store(self, table: ResultTable, query: str) -> str:
        comment = self._translator.string(f"{OWNER_MARK}the rows behind the view {table.name}")
        return f"CREATE TABLE {self.rows[table.name]} COMMENT {comment} AS\n{query}"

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
    earlier = {name: definition_of(client, schema, name) for name in replaced}
    client.execute(f"CREATE SCHEMA IF NOT EXISTS {backticked(schema)}")
    touched = []
    try:
        for table in tables:
            if not table.is_view:
                kept = f"SELECT * FROM {views[table.name]} UNION ALL " * (
                    table.keeps_rows and table.name in earlier
                )
                client.execute(generation.store(table, kept + plan(table.query)))
        switches = {}
        for table in tables:
            definition = generation.definition(table)
            switches[table.name] = generation.switch(table, definition, client.schema(definition).names)
        drops = {name: _retirement(client, schema, name) for name in replaced if name not in switches}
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
            _drop_unread(client, generation, " ".join(earlier.values()), replaced)


def _retirement(client: Client, schema: str, name: str) -> str:
    """Spark cannot tell what depends on a view, so one that a run lacks stays, without rows."""
    view = backticked(schema, name)
    columns = ", ".join(
        f"CAST(NULL AS {field.dataType.simpleString()}) AS {backticked(field.name)}"
        for field in client.schema(f"SELECT * FROM {view}")
    )
    return f"CREATE OR REPLACE VIEW {view} COMMENT '{DORMANT}' AS SELECT {columns} WHERE FALSE"


def _drop_unread(
    client: Client, generation: Generation, replaced_views: str, replaced: Sequence[str]
) -> None:
    schema = generation.schema
    ours = [name for name, comment in comments_in(client, schema).items() if comment.startswith(OWNER_MARK)]
    untouched = [name for name in ours if name not in replaced and not ROWS.fullmatch(name)]
    read = " ".join([*generation.rows.values(), *(definition_of(client, schema, name) for name in untouched)])
    for name in ours:
        rows = ROWS.fullmatch(name)
        if (
            rows
            and name not in read
            and (name in replaced_views or int(rows[2], 16) < time.time() - _ABANDONED_SECONDS)
        ):
            client.execute(f"DROP TABLE {backticked(schema, name)}")
