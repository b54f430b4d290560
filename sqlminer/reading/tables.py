"""Finds a source among tables and views, or takes a query."""

import sys
from dataclasses import replace

from sqlminer.engines.base import Engine, UserTable
from sqlminer.errors import InputError, SqlminerError
from sqlminer.expressions import query
from sqlminer.names import listing, quote, suggestion
from sqlminer.reading.columns import key_candidates
from sqlminer.reading.context import Reading
from sqlminer.reading.source import Source
from sqlminer.steps.relations import External, select_all


class EngineTables:
    """The tables of the engine that mines."""

    most_to_try = sys.maxsize

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def user_tables(self) -> list[UserTable]:
        return self._engine.user_tables()

    def open_table(self, reading: Reading, table: UserTable) -> Source:
        return reading.source(".".join(table.name), External(quote(*table.name)), is_stored=table.is_stable)

    def open_query(self, reading: Reading, text: str) -> Source:
        return reading.source("the query", External(query(self._engine, text)))


def open_table(reading: Reading, name: str, option: str) -> Source:
    engine, tables = reading.session.engine, reading.tables.user_tables()
    # Carts or a catalog may be in --db, although the order lines are not.
    if reading.options.from_ and not _named(tables, name) and _named(engine.user_tables(), name):
        return open_table(replace(reading, tables=EngineTables(engine)), name, option)
    found = _named(tables, name) or _named(tables, name.replace('"', ""))
    if len(found) == 1:
        return reading.tables.open_table(reading, found[0])
    if found:
        raise InputError(f"Several tables are named {name}. Give {option} with one of: {_listing(found)}.")
    *qualifiers, last = name.replace('"', "").split(".")
    if qualifiers:
        if qualifiers[-1].lower() == reading.into.lower() and last.lower() in engine.result_tables(
            reading.into
        ):
            raise _reads_results(option, f"{reading.into}.{last}")
        # The engine lists the tables of the default schema without it.
        if found := _named([table for table in tables if len(table.name) == 1], last):
            return reading.tables.open_table(reading, found[0]._replace(name=(*qualifiers, *found[0].name)))
    names = [".".join(parts) for parts, _ in tables]
    raise InputError(
        f"There is no table or file {name} for {option}.{suggestion(name, names)} "
        f"Tables: {listing(names) or 'none'}."
    )


def open_default(reading: Reading) -> Source:
    """`transactions`, else the only table that has a basket and an item, else the only table."""
    tables = reading.tables.user_tables()
    if not tables:
        raise InputError(
            "The database has no tables of order lines. Give a file with --source, or store one with load."
        )
    found = _named(tables, "transactions") or tables
    if len(found) == 1:
        return reading.tables.open_table(reading, found[0])
    fitting = []
    for table in found if len(found) <= reading.tables.most_to_try else ():
        try:
            source = reading.tables.open_table(reading, table)
        except SqlminerError:
            continue  # a broken view is no reason to give up on the others
        if all(key_candidates(source.columns, reading.options)):
            fitting.append(source)
    if not fitting and (given := [*reading.options.basket, *reading.options.item]):
        raise InputError(
            f"No table has both a basket and an item column, given {listing(given)}. Check the spelling, "
            f"or give --source with one of: {_listing(found)}."
        )
    if len(fitting) != 1:
        raise InputError(
            "It is not clear which table holds the order lines. "
            f"Give --source with one of: {listing(source.name for source in fitting) or _listing(found)}."
        )
    return fitting[0]


def _named(tables: list[UserTable], name: str) -> list[UserTable]:
    """The best matches: a whole name before the end of one, the exact letters before another case."""
    for fold in (str, str.lower):
        if found := [table for table in tables if fold(".".join(table.name)) == fold(name)]:
            return found
    return [table for table in tables if ".".join(table.name).lower().endswith(f".{name.lower()}")]


def _listing(tables: list[UserTable]) -> str:
    return listing(".".join(parts) for parts, _ in tables)


def refuse_results(reading: Reading, *sources: Source | None) -> None:
    """A view or query on the result tables would change with each run."""
    for source in sources:
        if source and not (source.is_stored or source.is_file or source.is_frame or source.is_remote):
            read = reading.session.engine.result_tables_read(select_all(source.relation), reading.into)
            if read:
                raise _reads_results(
                    source.name.replace("the query", "--query"), f"{reading.into}.{min(read)}"
                )


def _reads_results(reader: str, table: str) -> InputError:
    return InputError(
        f"{reader} reads {table}, a result table that a run replaces. Copy it to a table of your own first, "
        "or choose another --into."
    )
