"""`sqlminer compare`."""

from dataclasses import replace
from typing import Annotated, Any

from sqlminer.commands.answers import Column, Listing, counted
from sqlminer.commands.declaration import Db, Into, Items, Limit, Parameter, Segment, command
from sqlminer.commands.questions import OPTIONS, asking
from sqlminer.options import DEFAULT_SCHEMA
from sqlminer.questions.changes import find_changes

EXAMPLES = """
sqlminer compare --db shop.duckdb --before "day < '2026-10-01'" --after "day >= '2026-10-01'"
sqlminer compare --db shop.duckdb --before "store = 'Harbour'" --after "store = 'Online'"
"""
_COLUMNS: list[Column] = [
    ("status", "status", ""),
    ("baskets before", "count_before", ",d"),
    ("after", "count_after", ",d"),
    ("lift before", "lift_before", ",.1f"),
    ("after", "lift_after", ",.1f"),
    ("money", "value_change", "+,.0f"),
    ("items", "shown", ""),
]
_NOTHING = "None of them differs beyond chance."


@command(options=[name for name in OPTIONS if name != "time"])
def compare(
    db: Db,
    before: Annotated[str, Parameter("EXPR", "The first baskets: those with a line where this holds.")],
    after: Annotated[str, Parameter("EXPR", "The baskets to hold against them.")],
    *,
    item: Items = (),
    segment: Segment = None,
    limit: Limit = 20,
    into: Into = DEFAULT_SCHEMA,
    **options: Any,
) -> Listing:
    """Store and list the findings that differ between two sets of baskets.

    The run's window does not apply, so that any two periods can be compared.
    """
    with asking(db, into, "comparison", item, segment, options) as question:
        stored = question.stored
        exact = replace(stored.options.mining, strategy=None, parts=None, sample=None)
        with question.lines({"before": before, "after": after}, window=None, time="none") as lines:
            table, baskets, findings = find_changes(
                stored.session, lines, replace(stored.options, mining=exact)
            )
        page = question.answer(table, (), limit)
    lines.notes.append(
        f"{counted(baskets['before'], 'basket')} before and {baskets['after']:,} after have "
        f"{counted(findings, 'finding')} between them."
    )
    if not exact.is_automatic:
        lines.notes.insert(
            0, "The run's threshold holds for each side. Mine without one to compare rarer sets too."
        )
    shown = [row | {"shown": " + ".join(row["labels"])} for row in page.rows]
    return question.listing(lines, page, shown, _COLUMNS, _NOTHING)
