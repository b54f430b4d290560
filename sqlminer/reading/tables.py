"""Finds a source among tables and views, or takes a query or a data frame."""

from typing import Any

from sqlminer.engines.base import UserTable
from sqlminer.errors import InputError, SqlminerError
from sqlminer.expressions import query
from sqlminer.names import listing, quote, suggestion
from sqlminer.reading.columns import candidates
from sqlminer.reading.source import Reading, Source
from sqlminer.steps.relations import External


def open_query(reading: Reading, text: str) -> Source:
    relation, tables = query(reading.session.engine, text)
    for schema, name in tables:
        _refuse_result(reading, schema, name, "--query")
    return reading.described("the query", External(relation))


def open_frame(reading: Reading, frame: Any) -> Source:
    reading.require_files("A data frame")
    return reading.described(f"a {type(frame).__name__}", reading.session.register(frame))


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
        for parts, is_stable in _named([table for table in tables if len(table[0]) == 1], last):
            return _opened(reading, UserTable((*qualifiers, *parts), is_stable))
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
        if all(candidates(source.columns, reading.options)):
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
        if found := [table for table in tables if fold(".".join(table[0])) == fold(name)]:
            return found
    return [
        UserTable(parts, is_stable)
        for parts, is_stable in tables
        if name.lower() in (".".join(parts[start:]).lower() for start in range(len(parts)))
    ]


def _opened(reading: Reading, table: UserTable) -> Source:
    parts, is_stable = table
    return reading.described(".".join(parts), External(quote(*parts)), is_stored=is_stable)


def _listing(tables: list[UserTable]) -> str:
    return listing(".".join(parts) for parts, _ in tables)


def _refuse_result(reading: Reading, schema: str, name: str, option: str) -> None:
    into = reading.into
    if schema.lower() == into.lower() and name.lower() in reading.session.engine.result_tables(into):
        raise InputError(
            f"{option} reads {schema}.{name}, a result table that a run replaces. Copy it to a table of "
            "your own first."
        )
