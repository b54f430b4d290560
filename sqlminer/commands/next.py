"""`sqlminer next`."""

from typing import Annotated, Any

from sqlminer import checks
from sqlminer.commands.answers import Column, Listing, counted
from sqlminer.commands.declaration import Db, Into, Items, Limit, Parameter, Segment, command
from sqlminer.commands.questions import OPTIONS, asking
from sqlminer.options import DEFAULT_SCHEMA, Span
from sqlminer.questions.next_purchases import find_next_purchases
from sqlminer.session import Row

EXAMPLES = """
sqlminer next --db shop.duckdb --within 30d
sqlminer next --db shop.duckdb --within 6w --item Espresso
"""
_COLUMNS: list[Column] = [
    ("customers", "customers", ",d"),
    ("share", "confidence", ".0%"),
    ("lift", "adjusted_lift", ",.1f"),
    ("days", "median_days", ",.0f"),
    ("purchase", "purchase", ""),
]
_NOTHING = "Nothing follows a purchase more often than seasons and the customers' own buying explain."


@command(options=OPTIONS)
def next_purchases(
    db: Db,
    *,
    within: Annotated[
        str, Parameter("SPAN", "How long after a purchase: 10d, 4w, 6m or 1y.", checks.span)
    ] = "30d",
    item: Items = (),
    segment: Segment = None,
    limit: Limit = 20,
    into: Into = DEFAULT_SCHEMA,
    **options: Any,
) -> Listing:
    """Store and list what customers buy next, and when they buy again."""
    with asking(db, into, "next_purchases", item, segment, options) as question:
        lines, history = question.history(needs_times=True)
        days = Span.of(within).in_days
        table = find_next_purchases(question.stored.session, history, days)
        lines.notes.append(f"Bought in a later basket, within {counted(days, 'day')}:")
        page = question.answer(table, ("item", "next_item"), limit)
    shown = [row | {"purchase": _in_words(row)} for row in page.rows]
    return question.listing(lines, page, shown, _COLUMNS, _NOTHING)


def _in_words(row: Row) -> str:
    then = "again" if row["item"] == row["next_item"] else f"then {row['next_label']}"
    return f"{row['label']}, {then}"
