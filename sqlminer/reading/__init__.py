"""Turns what the user has into lines in transaction format.

- Open: `opening`, `tables`, `files`, `text_files`, `workbooks`, `frames` and `remote` give a source's
  columns and first rows.
- Detect: `header`, `detect` and `detect_items` are pure functions from those and the options to a `Plan`.
- Measure: `planning`, `formats` and `bins` find out what only all of the rows can tell.
- Read: `transactions`, `order_lines`, `catalog` and `articles` follow the plan.
"""

from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

from sqlminer.options import ReadingOptions
from sqlminer.reading.columns import find, named_column, shelf_column
from sqlminer.reading.files import absolute, is_file
from sqlminer.reading.line_options import LineOptions
from sqlminer.reading.lines import Lines
from sqlminer.reading.opening import open_catalog, opened
from sqlminer.reading.order_lines import order_lines
from sqlminer.reading.plan import Plan
from sqlminer.reading.planning import make_plan
from sqlminer.reading.tables import refuse_results
from sqlminer.reading.transactions import read_transactions
from sqlminer.session import Session

__all__ = ["Lines", "Plan", "is_outside_database", "read_again", "read_lines", "unchanging"]


def is_outside_database(options: ReadingOptions) -> bool:
    """Whether the source lies outside the database, which therefore may be a new file."""
    return bool(options.from_) or (
        options.source is not None and (not isinstance(options.source, str) or is_file(options.source))
    )


def unchanging(session: Session, options: ReadingOptions) -> AbstractContextManager[None]:
    """While this is open, the source does not change. A file or frame is copied, and needs no snapshot."""
    return nullcontext() if is_outside_database(options) else session.engine.snapshot()


def read_lines(session: Session, options: ReadingOptions, into: str, replaces_results: bool = False) -> Lines:
    return _read(session, options, into, (), replaces_results)


def read_again(
    session: Session,
    plan: Plan,
    given: Mapping[str, Any],
    into: str,
    keep_filters: bool,
    marks: Mapping[str, str] | None = None,
) -> Lines:
    """Read a run's source, or the one that `given` names, as the run did. `given` options come first."""
    # The time is read only where it is needed, and then the caller gives it.
    other = ReadingOptions.checked(given)
    inherited = replace(plan.options, time=plan.options.window and plan.options.time).as_dict()
    name = _full_name(other.source)
    is_same = isinstance(name, str) and name.lower() == inherited.get("source", "").lower()
    if not is_same and (name is not None or other.query):
        # The catalog's columns matter only for the label.
        catalog_name = (inherited | dict(given)).get("catalog") if plan.options.label else None
        probe = replace(
            other, from_=other.from_ or plan.options.from_, catalog=catalog_name, label=plan.options.label
        )
        with opened(session, probe, into) as (reading, source):
            catalog = open_catalog(reading)
            inherited = plan.carried_over(source.columns, keep_filters, catalog.columns if catalog else ())
    options = ReadingOptions.checked(inherited | dict(given))
    return _read(session, options, into, inherited.keys() - given.keys(), marks=marks)


def _read(
    session: Session,
    options: ReadingOptions,
    into: str,
    inherited: Collection[str],
    replaces_results: bool = False,
    marks: Mapping[str, str] | None = None,
) -> Lines:
    line_options = LineOptions(session.engine, options, marks or {})
    with opened(session, options, into) as (reading, source):
        catalog = open_catalog(reading)
        if replaces_results:
            refuse_results(reading, source, catalog)
        # Stored options must find the same data later, and from another folder.
        is_default = options.source is None and options.query is None
        name = source.name if is_default else _full_name(options.source)
        options = replace(reading.options, source=name, catalog=_full_name(options.catalog))
        if "customer" in inherited and not all(
            find(name, source.columns) for name in named_column(options.customer)
        ):
            options = replace(options, customer="none")  # the column has been dropped since the run
        if catalog and not options.shelf and not options.roll_up:
            options = replace(options, shelf=shelf_column(catalog, options))
        known = [*source.columns, *(catalog.columns if catalog else ())]
        reading = replace(reading, options=options, known_columns=known, inherited=inherited)
        others = line_options.other_columns(source)
        source, plan = make_plan(reading, source, others)
        transactions = read_transactions(reading, source, plan, others)
        return order_lines(reading, transactions, line_options, catalog)


def _full_name(source: Any) -> Any:
    return absolute(source) if is_file(source) else source
