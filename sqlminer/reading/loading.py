"""Makes a file into a table of the user's own."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from sqlminer.engines.base import OWNER_MARK
from sqlminer.errors import InputError
from sqlminer.names import quote
from sqlminer.options import ReadingOptions
from sqlminer.reading.cells import MISSING
from sqlminer.reading.columns import key_candidates, unused
from sqlminer.reading.context import Reading
from sqlminer.reading.detect import UnclearColumnError
from sqlminer.reading.formats import Holds, measure_formats
from sqlminer.reading.opening import opened
from sqlminer.reading.planning import OtherColumns, make_plan
from sqlminer.reading.source import Source
from sqlminer.reading.storing import store
from sqlminer.reading.transactions import read_transactions
from sqlminer.session import Session

DEFAULT_TABLE = "transactions"


@dataclass(frozen=True)
class LoadedTable:
    """What `load` stored. A catalog has no layout, basket or item."""

    source: str
    table: str
    lines: int
    columns: dict[str, str]
    layout: str | None
    basket: list[str]
    item: list[str]
    notes: Sequence[str]
    warnings: Sequence[str]


def load_table(
    session: Session, options: ReadingOptions, into: str, table: str, replace: bool
) -> LoadedTable:
    # The table keeps every column, and a run finds the customer there.
    with opened(session, dataclasses.replace(options, customer="none"), into) as (reading, source):
        schema, name = _target(reading, table, replace)
        # Cleaning takes as long as reading, and measuring will tell whether numbers need it.
        numbers = [
            name
            for name, cells in source.first_rows.items()
            if all(cell[-1:] in "0123456789" for cell in cells)
        ]
        texts = [
            name
            for name, cells in source.first_rows.items()
            if any(cell.isalpha() and cell not in MISSING for cell in cells)
        ]
        others = OtherColumns(optional=list(source.columns), raw=numbers)
        try:
            rows, plan = make_plan(reading, source, others)
        except UnclearColumnError:
            baskets, items = key_candidates(source.columns, options)
            if table == DEFAULT_TABLE or baskets or options.basket or options.layout:
                raise
            reading.notes.append("It has no basket column, and is stored as it is, for --catalog.")
            rows, layout, basket, item = store(reading, source, source.columns), None, [], []
            keys = [next(iter(source.columns)), *items]
        else:
            lines = read_transactions(reading, rows, plan, others)
            rows, layout = lines.source, lines.plan.options.layout
            basket, item = list(lines.basket), list(lines.item)
            keys = basket + item
    columns = list(source.columns if layout == "transaction" else rows.columns)
    # A run must find the keys without options.
    adds_keys = bool(layout) and key_candidates(columns, ReadingOptions()) != (basket, item)
    renamed = {
        name: unused(name, columns) for name in columns if adds_keys and name.lower() in ("basket", "item")
    }
    casts = _casts(
        reading, rows, [name for name in columns if name in rows.untyped and name not in (*keys, *texts)]
    )
    typed = session.subquery(
        "reading/load:table",
        source=rows.relation,
        keys=(rows.kinds(basket), rows.kinds(item)) if adds_keys else (),
        columns=[(casts.get(name, quote(name)), renamed.get(name, name)) for name in columns],
    )
    if adds_keys:
        basket, item = ["basket"], ["item"]
    types, count = session.columns(typed), session.create_table(schema, name, typed, replace)
    return LoadedTable(
        source.name, table, count, types, layout, basket, item, reading.notes, reading.warnings
    )


def _target(reading: Reading, given: str, replace: bool) -> tuple[str, str]:
    """The schema and the name of the table to write, if it may be written."""
    reading.require_files("A file")
    *schemas, table = parts = given.split(".")
    if len(schemas) > 1 or not all(parts):
        raise InputError(f"--table takes a name or SCHEMA.NAME, not {given}.")
    schema = schemas[0] if schemas else reading.session.row("reading/load:current_schema")["name"]
    comments = {name.lower(): comment for name, comment in reading.session.engine.comments(schema).items()}
    is_among_results = bool(schemas) and schema.lower() == reading.into.lower()
    if is_among_results or comments.get(table.lower(), "").startswith(OWNER_MARK):
        raise InputError(f"{given} is among the result tables, which a run replaces. Give another --table.")
    if table.lower() in comments and not replace:
        raise InputError(f"The table {given} exists. Give --replace to overwrite it, or another --table.")
    return schema, table


def _casts(reading: Reading, rows: Source, columns: Sequence[str]) -> dict[str, str]:
    """The SQL for each column: as numbers, as dates or as clean text."""
    formats = measure_formats(reading, rows, columns).items()
    reading.warnings.extend(
        f"{name} is stored as text. {found.problem}" for name, found in formats if found.is_ambiguous
    )
    cleaned = partial(reading.session.query, "reading/load:cleaned")
    return {
        name: found.sql if found.holds in (Holds.NUMBERS, Holds.DATES) else cleaned(column=name).sql
        for name, found in formats
    }
