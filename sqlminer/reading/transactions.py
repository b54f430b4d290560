"""Follows the plan from the rows of any layout to one line per item."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.reading.bins import measure_bins
from sqlminer.reading.cells import NO, TOTAL, TOTAL_PHRASE, YES
from sqlminer.reading.columns import unused
from sqlminer.reading.context import Reading
from sqlminer.reading.plan import Attributes, Lists, OneHot, OrderLines, Plan
from sqlminer.reading.planning import OtherColumns
from sqlminer.reading.source import Source
from sqlminer.reading.storing import store
from sqlminer.session import Session
from sqlminer.steps.relations import Relation


@dataclass(frozen=True)
class Transactions:
    """A source with one line per item, and its key columns."""

    source: Source
    basket: Sequence[str]
    item: Sequence[str]
    plan: Plan
    totals_rows: int


def read_transactions(reading: Reading, source: Source, plan: Plan, others: OtherColumns) -> Transactions:
    if not isinstance(plan.layout, OrderLines):
        return _unpivot(reading, source, plan, others)
    basket, item = plan.layout.basket, plan.layout.items
    source, totals_rows = _without_totals(reading, source, basket[0], item=item[0])
    return Transactions(source, basket, item, plan, totals_rows)


def _unpivot(reading: Reading, source: Source, plan: Plan, others: OtherColumns) -> Transactions:
    """Number the rows, list each number's items, and join those to the rows' other columns."""
    layout = plan.layout
    number, first, cells = unused("basket", source.columns), next(iter(source.columns)), set(layout.items)
    optional = [name for name in others.optional if name not in cells]
    kept = [*layout.basket, *plan.customer, *plan.time(reading.options), *others.required, *optional]
    keep_blank_rows = isinstance(layout, OneHot) and layout.keeps_blank_rows
    # Item cells are cleaned later, since most of them are empty or say no.
    rows = store(reading, source, [first, *kept, *layout.items], number, cells - set(kept), keep_blank_rows)
    if layout.basket:
        rows, totals_rows = _without_totals(reading, rows, layout.basket[0])
    else:
        rows, totals_rows = _without_totals(reading, rows, first, number=number)
    session = reading.session.with_context(number=number, cells=layout.items, layout=layout)
    if isinstance(layout, Lists):
        items = _list_items(session, rows, layout)
    elif isinstance(layout, OneHot):
        items = _marked_items(session, rows, layout, reading.warnings)
    else:
        items, plan = _attribute_items(replace(reading, session=session), source, rows.relation, plan)
    basket, item = layout.basket or (number,), layout.item_column if isinstance(layout, Lists) else ""
    kept = [name for name in dict.fromkeys([*basket, *kept]) if name != item]
    item = item or unused("item", kept)
    lines = session.table(
        "reading/layouts:lines", rows=rows.relation, items=items, basket=basket, item=item, kept=kept
    )
    untyped = [name for name in kept if name in source.untyped]
    rows = replace(rows, relation=lines, columns=session.columns(lines), untyped=untyped)
    return Transactions(rows, basket, (item,), plan, totals_rows)


def _list_items(session: Session, rows: Source, layout: Lists) -> Relation:
    types, separator = {rows.columns[name] for name in layout.items}, layout.separator
    return session.subquery(
        "reading/layouts:list_items",
        rows=rows.relation,
        cells=rows.kinds(layout.items),
        as_text=len(types) > 1,
        pattern=separator and (r"\s" if separator == " " else rf"\x{{{ord(separator):x}}}"),
        cleaned=rows.is_file and bool(types & {"VARCHAR", "VARCHAR[]"}),
    )


def _marked_items(session: Session, rows: Source, layout: OneHot, warnings: list[str]) -> Relation:
    marks, cells = session.table("reading/layouts:marks", rows=rows.relation, yes=YES, no=NO), layout.items
    for odd in session.rows("reading/layouts:odd_marks", marks=marks):
        found = f"The column {cells[odd['place'] - 1]} holds {odd['mark']!r} in data row {odd['number']:,}"
        if not odd["is_count"]:
            raise InputError(
                f"{found}, which says neither yes nor no. Correct it, or name the columns with --item. "
                "For columns of values, give --layout attributes."
            )
        warnings.append(f"{found}. Every number above 0 counts as yes; check that it is not a total.")
    return session.subquery("reading/layouts:marked_items", marks=marks)


def _attribute_items(reading: Reading, source: Source, rows: Relation, plan: Plan) -> tuple[Relation, Plan]:
    """The items, and the plan with the bins that were measured."""
    session, names = reading.session, plan.layout.items
    untyped = [name for name in names if name in source.untyped]
    cleaned = [name for name in names if source.is_file and source.columns[name] == "VARCHAR"]
    cells = session.subquery("reading/layouts:attribute_cells", rows=rows, untyped=untyped, cleaned=cleaned)
    plan = measure_bins(reading, replace(source, relation=cells), plan)
    assert isinstance(plan.layout, Attributes)
    bins = {name: list(pairwise(["-inf", *edges, "inf"])) for name, edges in plan.layout.edges.items()}
    columns = [(name, plan.layout.numbers.get(name), bins.get(name)) for name in names]
    return session.subquery("reading/layouts:attribute_items", rows=cells, cells=columns), plan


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
