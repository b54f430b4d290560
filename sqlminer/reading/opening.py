"""Opens the source and the catalog, whatever they are."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from sqlminer.options import ReadingOptions
from sqlminer.reading.columns import property_options
from sqlminer.reading.context import Reading
from sqlminer.reading.detect import given_layout
from sqlminer.reading.files import is_file, open_files
from sqlminer.reading.frames import open_frame
from sqlminer.reading.source import Source
from sqlminer.reading.tables import EngineTables, open_default, open_table
from sqlminer.session import Session
from sqlminer.steps.relations import Relation


@contextmanager
def opened(session: Session, options: ReadingOptions, into: str) -> Iterator[tuple[Reading, Source]]:
    """The source as it is. Copies of its files last until this closes."""
    with ExitStack() as cleanup:
        reading = Reading(
            session.with_context(segmented=bool(options.by)),
            options,
            into,
            cleanup,
            EngineTables(session.engine),
        )
        if given_layout(options) not in (None, "transaction"):
            reading.require_files(f"The {given_layout(options)} layout")
        if options.from_:
            from sqlminer.reading.remote import Remote

            remote = Remote(reading, options.from_)
            reading = replace(
                reading, tables=remote, options=replace(options, from_=remote.database.address.shown)
            )
        if options.query:
            yield reading, reading.tables.open_query(reading, options.query)
        elif options.source is None:
            yield reading, open_default(reading)
        else:
            yield reading, _open(reading, options.source, "--source")


def open_catalog(reading: Reading) -> Source | None:
    given = reading.options
    if given.catalog is None:
        return None
    # Of the source's options, only the place and the encoding hold for it. The columns help to find its
    # header.
    columns = (*given.item, *(name for _, name in property_options(given)))
    options = ReadingOptions(
        from_=given.from_, encoding=given.encoding, layout="transaction", header="yes", item=columns
    )
    return _open(
        replace(reading, options=options, is_catalog=True, left_out=Counter()), given.catalog, "--catalog"
    )


def _open(reading: Reading, given: Any, option: str) -> Source:
    if isinstance(given, Relation):
        return reading.source("the cart", given, is_stored=True)
    if isinstance(given, str):
        return open_files(reading, given) if is_file(given) else open_table(reading, given, option)
    return open_frame(reading, given)
