"""`sqlminer substitutes`."""

from typing import Any

from sqlminer.commands.answers import Column, Listing
from sqlminer.commands.declaration import Db, Into, Items, Limit, Segment, command
from sqlminer.commands.questions import OPTIONS, asking
from sqlminer.options import DEFAULT_SCHEMA
from sqlminer.questions.substitutes import find_substitutes

EXAMPLES = """
sqlminer substitutes --db shop.duckdb
sqlminer substitutes --db shop.duckdb --item Rioja
"""
_COLUMNS: list[Column] = [
    ("customers", "customers", ",d"),
    ("together", "count", ",d"),
    ("expected", "expected", ",.0f"),
    ("pair", "pair", ""),
]
_NOTHING = (
    "No substitutes. That takes some ten customers or more who buy each of two items, in different baskets."
)


@command(options=OPTIONS)
def substitutes(
    db: Db,
    *,
    item: Items = (),
    segment: Segment = None,
    limit: Limit = 20,
    into: Into = DEFAULT_SCHEMA,
    **options: Any,
) -> Listing:
    """Store and list the pairs that replace each other.

    The same customers buy both, but in one basket at most half as often as their habits would give.
    """
    with asking(db, into, "substitutes", item, segment, options) as question:
        lines, history = question.history()
        table = find_substitutes(question.stored.session, history)
        page = question.answer(table, ("item", "substitute"), limit)
    shown = [row | {"pair": f"{row['label']} or {row['substitute_label']}"} for row in page.rows]
    return question.listing(lines, page, shown, _COLUMNS, _NOTHING)
