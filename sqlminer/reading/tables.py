"""Finds a source among tables and views, or takes a query."""

from sqlminer.engines.base import UserTable
from sqlminer.errors import InputError, SqlminerError
from sqlminer.expressions import query
from sqlminer.names import listing, quote, suggestion
from sqlminer.reading.columns import key_candidates
from sqlminer.reading.context import Reading
from sqlminer.reading.source import Source
from sqlminer.steps.relations import External


def open_query(reading: Reading, text: str) -> Source:
    relation, tables = query(reading.session.engine, text)
    for schema, name in tables:
        _refuse_result(reading, schema, name, "--query")
    return reading.source("the query", External(relation))


def open_table(reading: Reading, name: str, option: str) -> Source:
    tables = reading.session.engine.user_tables()
    found = _named(tables, name) or _named(tables, name.replace('"', ""))
    if len(found) == 1:
        return _opened(reading, found[0])
    if found:
        raise InputError(f"Several tables are named {name}. Give {option} with one of: {_listing(found)}.")
    *qualifiers, last = name.replace('"', "").split(".")
    if qualifiers:
        _refuse_result(reading, qualifiers[-1], last, option)
        # The engine lists the tables of the default schema without it.
        if found := _named([table for table in tables if len(table.name) == 1], last):
            return _opened(reading, found[0]._replace(name=(*qualifiers, *found[0].name)))
    names = [".".join(parts) for parts, _ in tables]
    raise InputError(
        f"There is no table or file {name} for {option}.{suggestion(name, names)} "
        f"Tables: {listing(names) or 'none'}."
    )


def open_default(reading: Reading) -> Source:
    """`transactions`, else the only table that has a basket and an item, else the only table."""
    tables = reading.session.engine.user_tables()
    if not tables:
        raise InputError(
            "The database has no tables of order lines. Give a file with --source, or store one with load."
        )
    found = _named(tables, "transactions") or tables
    if len(found) == 1:
        return _opened(reading, found[0])
    fitting = []
    for table in found:
        try:
            source = _opened(reading, table)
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


def _opened(reading: Reading, table: UserTable) -> Source:
    return reading.source(".".join(table.name), External(quote(*table.name)), is_stored=table.is_stable)


def _listing(tables: list[UserTable]) -> str:
    return listing(".".join(parts) for parts, _ in tables)


def _refuse_result(reading: Reading, schema: str, name: str, option: str) -> None:
    into = reading.into
    if schema.lower() == into.lower() and name.lower() in reading.session.engine.result_tables(into):
        raise InputError(
            f"{option} reads {schema}.{name}, a result table that a run replaces. Copy it to a table of "
            "your own first."
        )
