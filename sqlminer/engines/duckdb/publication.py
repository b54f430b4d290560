"""Replaces the result tables on DuckDB, and keeps what users have built on them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from sqlminer.engines.base import DORMANT, OWNER_MARK, InProcessEngine, ResultTable
from sqlminer.engines.duckdb.script import creation
from sqlminer.errors import InputError, QueryError
from sqlminer.names import literal, quote
from sqlminer.steps.relations import Query


def publication(
    engine: InProcessEngine,
    database: str,
    schema: str,
    ours: Mapping[str, bool],
    tables: Sequence[ResultTable],
    obsolete: Sequence[str],
) -> list[str]:
    """The statements. `ours` tells of each earlier result whether it is a view."""
    written, place = {table.name: table for table in tables}, quote(database, schema)
    if not ours:
        return creation(place, tables)
    indexes = indexes_in(engine, database, schema)
    views = engine.execute(
        "SELECT sql FROM duckdb_views() WHERE NOT internal AND NOT starts_with(coalesce(comment, ''), $1)",
        [OWNER_MARK],
    )
    needed = {name for name, *_ in indexes} | {
        word for (sql,) in views for word in re.findall(r"\w+", sql.lower())
    }
    statements = []
    for name, is_view in ours.items():
        target = f"{place}.{quote(name)}"
        if name in written and written[name].keeps_rows:
            statements.append(f"INSERT INTO {target} BY NAME\n{written.pop(name).query.sql}\n")
        elif name in obsolete and name not in written and name in needed and not is_view:
            statements += [f"DELETE FROM {target}", f"COMMENT ON TABLE {target} IS {literal(DORMANT)}"]
        elif name in written or name in obsolete:
            statements.append(f"DROP {'VIEW' if is_view else 'TABLE'} {target}")
    replaced = list(written.values())
    return statements + creation(place, replaced) + index_creation(engine, indexes, place, replaced)


def index_creation(
    engine: InProcessEngine, indexes: Sequence[tuple[Any, ...]], place: str, tables: Sequence[ResultTable]
) -> list[str]:
    """The statements that give the new tables in `place` those of the `indexes` that are theirs."""
    return [
        f"CREATE {'UNIQUE ' if is_unique else ''}INDEX {quote(index)} ON {place}.{quote(name)} "
        f"({_index_keys(engine, table, index, sql)})"
        for name, index, is_unique, sql in indexes
        for table in tables
        if table.name == name
    ]


def indexes_in(engine: InProcessEngine, database: str, schema: str) -> list[tuple[Any, ...]]:
    return engine.execute(
        """SELECT table_name, index_name, is_unique, sql FROM duckdb_indexes()
           WHERE database_name = $1 AND schema_name = $2 COLLATE nocase""",
        [database, schema],
    )


def _index_keys(engine: InProcessEngine, table: ResultTable, index: str, sql: str) -> str:
    keys = re.split(rf'[. ]"?{table.name}"? ?(?:USING \w+ ?)?\(', sql, maxsplit=1, flags=re.IGNORECASE)[1]
    keys = keys.rpartition(")")[0]
    try:
        engine.columns(Query("index", f"SELECT {keys} FROM (\n{table.query.sql}\n) AS {quote(table.name)}"))
    except QueryError as error:
        raise InputError(
            f"The index {index} needs a column of {table.name} that this run does not have. Drop it, or "
            "choose another schema with --into."
        ) from error
    return keys
