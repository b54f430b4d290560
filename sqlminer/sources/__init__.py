"""Turns what the user has into lines in transaction format."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any

from sqlminer.options import Options
from sqlminer.session import Session
from sqlminer.sources.articles import fact_options
from sqlminer.sources.files import absolute, is_file, open_files
from sqlminer.sources.layouts import to_transactions
from sqlminer.sources.line_options import LineOptions
from sqlminer.sources.lines import Lines
from sqlminer.sources.order_lines import order_lines
from sqlminer.sources.source import Reading, Source
from sqlminer.sources.tables import open_default, open_frame, open_query, open_table
from sqlminer.steps.relations import Relation

__all__ = ["Lines", "creates_database", "held_still", "opened", "read_lines"]


def creates_database(options: Options) -> bool:
    """Whether the source lies outside the database, which therefore may be a new file."""
    return options.source is not None and (not isinstance(options.source, str) or is_file(options.source))


def held_still(session: Session, options: Options) -> AbstractContextManager[None]:
    """While this is open, the source does not change. A file or frame is copied, and needs no snapshot."""
    return nullcontext() if creates_database(options) else session.engine.snapshot()


def read_lines(session: Session, options: Options) -> Lines:
    asked = LineOptions(session.engine, options)
    with opened(session, options) as (reading, source):
        catalog = None
        if options.catalog is not None:
            wanted = [*options.item, *(name for _, name in fact_options(options))]
            catalog = _open(reading, options.catalog, "--catalog", wanted)
        reading.offered = [*source.columns, *(catalog.columns if catalog else ())]
        given = to_transactions(reading, source, asked.needed(source))
        for name in ("source", "catalog"):
            if is_file(path := getattr(options, name)):
                reading.recognise(**{name: absolute(path)})
        if options.source is None and options.query is None:
            reading.recognise(source=source.name)
        return order_lines(reading, given, asked, catalog)


@contextmanager
def opened(session: Session, options: Options) -> Iterator[tuple[Reading, Source]]:
    """The source as it is. Copies of its files last until this closes."""
    with ExitStack() as cleanup:
        reading = Reading(session, options, cleanup)
        if options.layout not in (None, "transaction"):
            reading.require_files(f"The {options.layout} layout")
        if options.query:
            yield reading, open_query(reading, options.query)
        elif options.source is None:
            yield reading, open_default(reading)
        else:
            yield reading, _open(reading, options.source, "--source", None)


def _open(reading: Reading, given: Any, option: str, wanted: list[str] | None) -> Source:
    if isinstance(given, Relation):
        return reading.described("the cart", given, is_stored=True)
    if not isinstance(given, str):
        return open_frame(reading, given)
    return open_files(reading, given, wanted) if is_file(given) else open_table(reading, given, option)
