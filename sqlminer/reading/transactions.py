"""Follows the plan from the rows of any layout to one line per item."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.reading.bins import attribute_items
from sqlminer.reading.cells import NO, TOTAL, TOTAL_PHRASE, YES
from sqlminer.reading.columns import unused
from sqlminer.reading.context import Reading
from sqlminer.reading.plan import Lists, OneHot, OrderLines, Plan
from sqlminer.reading.planning import OtherColumns
from sqlminer.reading.source import Source
from sqlminer.reading.storing import Rows, store
from sqlminer.steps.relations import Relation


@dataclass(frozen=True)
class Transactions:
    """A source with one line per item, and its key columns."""

    source: Source
    basket: Sequence[str]
    item: Sequence[str]
    plan: Plan


def read_transactions(reading: Reading, source: Source, plan: Plan, others: OtherColumns) -> Transactions:
    if not isinstance(plan.layout, OrderLines):
        return _unpivot(reading, source, plan, others)
    basket, item = plan.layout.basket, plan.layout.items
    return Transactions(_without_totals(reading, source, basket[0], item=item[0]), basket, item, plan)


def _unpivot(reading: Reading, source: Source, plan: Plan, others: OtherColumns) -> Transactions:
    """Number the rows, list each number's items, and join those to the rows' other columns."""
    layout = plan.layout
    number, first, cells = unused("basket", source.columns), next(iter(source.columns)), set(layout.items)
    optional = [name for name in others.optional if name not in cells]
    kept = [*layout.basket, *plan.customer, *plan.time(reading.options), *others.required, *optional]
    types = {source.columns[name] for name in layout.items}
    as_text = len(types) > 1 or (isinstance(layout, Lists) and layout.has_whole_numbers)
    form = Rows(number, layout.items, as_text, isinstance(layout, OneHot) and layout.keeps_blank_rows)
    rows = store(reading, source, [first, *kept], keys=layout.basket, rows=form)
    rows = _without_totals(reading, rows, *(layout.basket[:1] or (first, "", number)))
    session = reading.session.with_context(number=number, layout=layout)
    if isinstance(layout, Lists):
        separator = layout.separator
        items = session.subquery(
            "reading/layouts:list_items",
            rows=rows.relation,
            pattern=separator and (r"\s" if separator == " " else rf"\x{{{ord(separator):x}}}"),
            cleaned=source.is_file and bool(types & {"VARCHAR", "VARCHAR[]"}),
        )
    elif isinstance(layout, OneHot):
        items = _marked_items(reading, session.subquery("reading/layouts:cells", rows=rows.relation), layout)
    else:
        cells_of_rows = session.subquery("reading/layouts:cells", rows=rows.relation)
        items, plan = attribute_items(reading, source, cells_of_rows, plan)
    basket, item = layout.basket or (number,), layout.item_column if isinstance(layout, Lists) else ""
    kept = [name for name in dict.fromkeys([*basket, *kept]) if name != item]
    item = item or unused("item", kept)
    lines = session.table(
        "reading/layouts:lines",
        rows=rows.relation,
        items=session.store(items),
        basket=basket,
        item=item,
        kept=kept,
    )
    untyped = [name for name in kept if name in rows.untyped]
    rows = replace(rows, relation=lines, columns=session.columns(lines), untyped=untyped)
    return Transactions(rows, basket, (item,), plan)


def _marked_items(reading: Reading, cells: Relation, layout: OneHot) -> Relation:
    session = reading.session
    marks = session.table("reading/layouts:marks", cells=cells, yes=YES, no=NO)
    for odd in session.rows("reading/layouts:odd_marks", marks=marks):
        found = (
            f"The column {layout.items[odd['place'] - 1]} holds {odd['mark']!r} in data row {odd['number']:,}"
        )
        if not odd["is_count"]:
            raise InputError(
                f"{found}, which says neither yes nor no. Correct it, or name the columns with --item. "
                "For columns of values, give --layout attributes."
            )
        reading.warnings.append(f"{found}. Every number above 0 counts as yes; check that it is not a total.")
    return session.subquery("reading/layouts:marked_items", marks=marks, names=json.dumps(layout.item_names))


def _without_totals(
    reading: Reading, source: Source, column: str, item: str = "", number: str = ""
) -> Source:
    """Drop and count a spreadsheet's totals rows. `column` is the id, or the first one of numbered rows."""
    if not source.is_delimited:
        return source
    session = reading.session.with_context(column=column, word=TOTAL, phrase=TOTAL_PHRASE)
    totals = session.table("reading/layouts:totals", source=source.relation, item=item, number=number)
    if not totals.rows:
        return source
    counts = {row["name"]: row["rows"] for row in session.read(totals)}
    reading.left_out["totals"] += sum(counts.values())
    reading.warnings.append(f"Left out as totals or repeated headers: the rows {listing(sorted(counts), 5)}.")
    others = session.subquery("reading/layouts:without_totals", source=source.relation, totals=totals)
    return replace(source, relation=others)
