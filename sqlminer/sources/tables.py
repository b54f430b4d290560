"""Finds the source among tables, views, a query or a data frame."""

from dataclasses import dataclass

from sqlminer.engines.duckdb import DuckDBEngine
from sqlminer.errors import InputError, QueryError
from sqlminer.names import listing, quote, suggestion
from sqlminer.options import Options
from sqlminer.session import Session
from sqlminer.sources.columns import BASKET, ITEM, matching


@dataclass(frozen=True)
class Source:
    name: str
    relation: str
    columns: dict[str, str]
    is_stored: bool
    """A plain table, which is cheap to read twice and gives the same rows each time."""


def open_source(session: Session, options: Options) -> Source:
    engine = session.engine
    if options.query:
        return _described(session, "the query", f"({engine.verbatim(options.query)}\n)", False)
    if options.source is not None and not isinstance(options.source, str):
        if not isinstance(engine, DuckDBEngine):
            raise InputError("A data frame can be a source on DuckDB only. Store it as a table first.")
        name = session.work_name("frame")
        engine.register(name, options.source)
        return _described(session, f"a {type(options.source).__name__}", name, False)
    tables = engine.tables()
    wanted = (options.source or "transactions").lower()
    found = [t for t in tables if wanted in (".".join(t[0][i:]).lower() for i in range(len(t[0])))]
    found = [t for t in found if len(t[0]) == 1] or found
    names = [".".join(parts) for parts, _ in tables]
    if not found and options.source:
        raise InputError(
            f"There is no table {options.source}.{suggestion(wanted, names)} Tables: {listing(names)}."
        )
    sources = [_described(session, ".".join(p), quote(*p), not is_view) for p, is_view in found or tables]
    if not found:
        sources = [s for s in sources if matching(BASKET, s.columns) and matching(ITEM, s.columns)]
    if len(sources) != 1:
        raise InputError(
            "It is not clear which table holds the order lines. "
            f"Give --source with one of: {listing([s.name for s in sources] or names)}."
        )
    return sources[0]


def _described(session: Session, name: str, relation: str, is_stored: bool) -> Source:
    try:
        return Source(name, relation, session.engine.columns(relation), is_stored)
    except QueryError as error:
        raise InputError(f"The database cannot read {name}. {error}") from error
