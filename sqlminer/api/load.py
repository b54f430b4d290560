"""`sqlminer.load`."""

from dataclasses import dataclass, fields
from typing import Any

from sqlminer.engines import open_engine
from sqlminer.errors import InputError
from sqlminer.options import SOURCE, Options, require_known, text
from sqlminer.session import Session, log
from sqlminer.sources import creates_database, opened
from sqlminer.sources.loading import DEFAULT_TABLE, Target, as_table

LOAD_OPTIONS = (
    *(
        o.name
        for o in fields(Options)
        if o.metadata["section"] == SOURCE and o.name not in ("source", "query")
    ),
    "into",
)


@dataclass(frozen=True)
class Loaded:
    """What `load` stored. A catalog has no layout, basket or item."""

    table: str
    lines: int
    columns: dict[str, str]
    layout: str | None
    basket: list[str]
    item: list[str]
    notes: list[str]
    warnings: list[str]


def load(file: Any, db: Any, *, table: str = DEFAULT_TABLE, replace: bool = False, **options: Any) -> Loaded:
    """Store a file, glob or data frame in any layout as a table with one line per item.

    The options say how to read it, as they do for `mine`. An existing table is kept unless `replace` is set.
    """
    require_known(options, LOAD_OPTIONS, "load")
    checked, name = Options.read(options | {"source": file}), text(table, "--table")
    if not creates_database(checked):
        raise InputError(f"There is no file {file}. Check the path.")
    if db is None or db == ":memory:":
        raise InputError("load needs a database that keeps the table. Give a file with --db.")
    with open_engine(db, "create") as engine, Session(engine) as session:
        with opened(session, checked) as (reading, source):
            target = Target(reading, name, replace)
            lines, basket, item = as_table(reading, source, may_be_catalog=name != DEFAULT_TABLE)
        columns = session.columns(lines)
        count = target.write(lines)
    for warning in reading.warnings:
        log.warning(warning)
    layout = reading.options.layout
    return Loaded(name, count, columns, layout, basket, item, reading.notes, reading.warnings)
