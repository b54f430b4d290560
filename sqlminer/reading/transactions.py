"""Detects, measures and reads: from a source in any layout to one line per item."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.reading.bins import measure_bins
from sqlminer.reading.cells import NO, TOTAL, TOTAL_PHRASE, YES
from sqlminer.reading.columns import unused
from sqlminer.reading.context import Reading
from sqlminer.reading.detect import detect, may_be_lists, needs_first_rows, with_unique_ids
from sqlminer.reading.plan import Attributes, Lists, OneHot, OrderLines, Plan
from sqlminer.reading.source import Source
from sqlminer.reading.storing import store, with_first_rows
from sqlminer.steps.relations import Relation


@dataclass(frozen=True)
class OtherColumns:
    """The columns to keep beside the basket and the item."""

    required: Sequence[str] = ()
    optional: Sequence[str] = ()
    """Kept unless they hold the items."""
    reserved: Sequence[str] = ()
    """Those of the required ones that cannot hold items."""


@dataclass(frozen=True)
class Transactions:
    """A source with one line per item, and its key columns."""

    source: Source
    basket: Sequence[str]
    item: Sequence[str]
    plan: Plan
    totals_rows: int


def read_transactions(reading: Reading, source: Source, others: OtherColumns) -> Transactions:
    source, plan = _plan(reading, source, others)
    reading.notes.extend(plan.notes)
    reading.warnings.extend(plan.warnings)
    if not isinstance(plan.layout, OrderLines):
        return _unpivot(reading, source, plan, others)
    basket, item = plan.layout.basket, plan.layout.items
    source, totals_rows = _without_totals(reading, source, basket[0], item=item[0])
    return Transactions(source, basket, item, plan, totals_rows)


def _plan(reading: Reading, source: Source, others: OtherColumns) -> tuple[Source, Plan]:
    """Order lines come back stored: they are measured too, and a view or query is read only once."""
    session, options = reading.session, reading.options
    if not session.reaches_files:
        options = replace(options, layout="transaction")
    if needs_first_rows(source, options):
        source = with_first_rows(reading, source, source.columns)
    plan = detect(source, options, others.reserved)
    if isinstance(plan.layout, OrderLines):
        basket, item = plan.layout.basket, plan.layout.items
        source = store(reading, source, [*basket, *item, *plan.customer, *others.required, *others.optional])
        if not options.layout and len(item) == 1 and source.kind(item[0]) == "text":
            source = with_first_rows(reading, source, [*basket, *item])
            if may_be_lists(source, plan) and not _ids_repeat(reading, source, basket):
                plan = with_unique_ids(source, options, plan)
    return source, plan


def _ids_repeat(reading: Reading, source: Source, basket: Sequence[str]) -> bool:
    return bool(reading.session.rows("reading/measure:repeated_id", source=source.relation, columns=basket))


def _unpivot(reading: Reading, source: Source, plan: Plan, others: OtherColumns) -> Transactions:
    """Number the rows, list each number's items, and join those to the rows' other columns."""
    session, layout = reading.session, plan.layout
    number, first, cells = unused("basket", source.columns), next(iter(source.columns)), set(layout.items)
    kept = [
        *layout.basket,
        *plan.customer,
        *others.required,
        *(name for name in others.optional if name not in cells),
    ]
    # Item cells are cleaned later, since most of them are empty or say no.
    keep_blank_rows = isinstance(layout, OneHot) and layout.keeps_blank_rows
    rows = store(reading, source, [first, *kept, *layout.items], number, cells - set(kept), keep_blank_rows)
    rows, totals_rows = _without_totals(
        reading, rows, (*layout.basket, first)[0], number="" if layout.basket else number
    )
    if isinstance(layout, Lists):
        items = _list_items(reading, rows, number, layout)
    elif isinstance(layout, OneHot):
        items = _marked_items(reading, rows, number, layout)
    else:
        items, plan = _attribute_items(reading, source, rows.relation, number, plan)
    basket, item = layout.basket or (number,), layout.item_column if isinstance(layout, Lists) else ""
    kept = [name for name in dict.fromkeys([*basket, *kept]) if name != item]
    item = item or unused("item", kept)
    lines = session.table(
        "reading/layouts:lines",
        rows=rows.relation,
        number=number,
        items=items,
        basket=basket,
        item=item,
        others=[name for name in kept if name not in basket],
    )
    untyped = [name for name in kept if name in source.untyped]
    rows = replace(rows, relation=lines, columns=session.columns(lines), untyped=untyped)
    return Transactions(rows, basket, (item,), plan, totals_rows)


def _list_items(reading: Reading, rows: Source, number: str, layout: Lists) -> Relation:
    types, separator = {rows.columns[name] for name in layout.items}, layout.separator
    return reading.session.subquery(
        "reading/layouts:list_items",
        rows=rows.relation,
        number=number,
        cells=rows.kinds(layout.items),
        as_text=len(types) > 1,
        separator=separator,
        pattern=separator and (r"\s" if separator == " " else rf"\x{{{ord(separator):x}}}"),
        cleaned=rows.is_file and bool(types & {"VARCHAR", "VARCHAR[]"}),
    )


def _marked_items(reading: Reading, rows: Source, number: str, layout: OneHot) -> Relation:
    session, cells = reading.session, layout.items
    marks = session.table(
        "reading/layouts:marks",
        rows=rows.relation,
        number=number,
        basket=layout.basket,
        cells=cells,
        yes=YES,
        no=NO,
    )
    for odd in session.rows("reading/layouts:odd_marks", marks=marks):
        found = f"The column {cells[odd['place'] - 1]} holds {odd['mark']!r} in data row {odd['number']:,}"
        if not odd["is_count"]:
            raise InputError(
                f"{found}, which says neither yes nor no. Correct it, or name the columns with --item. "
                "For columns of values, give --layout attributes."
            )
        reading.warnings.append(f"{found}. Every number above 0 counts as yes; check that it is not a total.")
    return session.subquery("reading/layouts:marked_items", marks=marks, names=layout.item_names)


def _attribute_items(
    reading: Reading, source: Source, rows: Relation, number: str, plan: Plan
) -> tuple[Relation, Plan]:
    """The items, and the plan with the bins that were measured."""
    session, names = reading.session, plan.layout.items
    cells = session.subquery(
        "reading/layouts:attribute_cells",
        rows=rows,
        number=number,
        cells=names,
        untyped=[name for name in names if name in source.untyped],
        cleaned=[name for name in names if source.is_file and source.columns[name] == "VARCHAR"],
    )
    plan = measure_bins(reading, replace(source, relation=cells), plan)
    assert isinstance(plan.layout, Attributes)
    bins = {name: list(pairwise(["-inf", *edges, "inf"])) for name, edges in plan.layout.edges.items()}
    columns = [(name, plan.layout.numbers.get(name), bins.get(name)) for name in names]
    return session.subquery("reading/layouts:attribute_items", rows=cells, number=number, cells=columns), plan


def _without_totals(
    reading: Reading, source: Source, column: str, item: str = "", number: str = ""
) -> tuple[Source, int]:
    """Drop and count a spreadsheet's totals rows. `column` is the id, or the first one of numbered rows."""
    if not source.is_delimited:
        return source, 0
    session = reading.session.with_context(column=column, word=TOTAL, phrase=TOTAL_PHRASE)
    totals = session.table("reading/layouts:totals", source=source.relation, item=item, number=number)
    if not totals.rows:
        return source, 0
    counts = {row["name"]: row["rows"] for row in session.read(totals)}
    reading.warnings.append(f"Left out as totals or repeated headers: the rows {listing(sorted(counts), 5)}.")
    others = session.subquery("reading/layouts:without_totals", source=source.relation, totals=totals)
    return replace(source, relation=others), sum(counts.values())
