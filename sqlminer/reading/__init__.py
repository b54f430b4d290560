"""Turns what the user has into lines in transaction format."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any

from sqlminer.options import ReadingOptions
from sqlminer.reading.articles import fact_options
from sqlminer.reading.files import absolute, is_file, open_files
from sqlminer.reading.layouts import to_transactions
from sqlminer.reading.line_options import LineOptions
from sqlminer.reading.lines import Lines
from sqlminer.reading.order_lines import order_lines
from sqlminer.reading.plan import Plan
from sqlminer.reading.source import Reading, Source
from sqlminer.reading.tables import open_default, open_frame, open_query, open_table
from sqlminer.session import Session
from sqlminer.steps.relations import Relation

__all__ = ["Lines", "Plan", "is_outside_database", "read_again", "read_lines", "unchanging"]


def is_outside_database(options: ReadingOptions) -> bool:
    """Whether the source lies outside the database, which therefore may be a new file."""
    return options.source is not None and (not isinstance(options.source, str) or is_file(options.source))


def unchanging(session: Session, options: ReadingOptions) -> AbstractContextManager[None]:
    """While this is open, the source does not change. A file or frame is copied, and needs no snapshot."""
    return nullcontext() if is_outside_database(options) else session.engine.snapshot()


def read_lines(session: Session, options: ReadingOptions, into: str) -> Lines:
    asked = LineOptions(session.engine, options)
    with opened(session, options, into) as (reading, source):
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


def read_again(
    session: Session, plan: Plan, given: Mapping[str, Any], into: str, keep_filters: bool
) -> Lines:
    """Read a run's source, or the one that `given` names, as the run did. `given` options come first."""
    other, stored = ReadingOptions.checked(given), plan.options.as_dict()
    name = absolute(other.source) if is_file(other.source) else other.source
    is_same = isinstance(name, str) and name.lower() == stored.get("source", "").lower()
    if not is_same and (name is not None or other.query):
        with opened(session, other, into) as (_, source):
            stored = plan.carried_over(source.columns, keep_filters)
    return read_lines(session, ReadingOptions.checked(stored | dict(given)), into)


@contextmanager
def opened(session: Session, options: ReadingOptions, into: str) -> Iterator[tuple[Reading, Source]]:
    """The source as it is. Copies of its files last until this closes."""
    with ExitStack() as cleanup:
        reading = Reading(session, options, into, cleanup)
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
