"""Turns what the user has into lines in transaction format."""

from dataclasses import replace

from sqlminer.options import Options
from sqlminer.session import Session
from sqlminer.sources.columns import choose_keys
from sqlminer.sources.lines import Lines
from sqlminer.sources.tables import open_source

__all__ = ["Lines", "creates_database", "read_lines"]


def creates_database(options: Options) -> bool:
    """Whether the source lies outside the database, which therefore may be a new file."""
    return options.source is not None and not isinstance(options.source, str)


def read_lines(session: Session, options: Options) -> Lines:
    source = open_source(session, options)
    basket, item = choose_keys(source.name, source.columns, options)
    keyed = session.inline(
        "sources/keys",
        source=source.relation,
        basket=basket,
        item=item,
        basket_is_text=source.columns[basket] == "VARCHAR",
        item_is_text=source.columns[item] == "VARCHAR",
    )
    # A query may be costly or give other rows each time, and the lines are read more than once.
    if not source.is_stored:
        keyed = session.table("copy", relation=keyed).sql
    chosen = replace(options, basket=(basket,), item=(item,))
    if options.source is None and options.query is None:
        chosen = replace(chosen, source=source.name)
    return Lines(
        relation=session.inline("sources/lines", keyed=keyed),
        audit=session.table("sources/audit", keyed=keyed),
        source=source.name,
        options=chosen,
    )
