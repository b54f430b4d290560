"""`sqlminer bundles`."""

from typing import Annotated

from sqlminer.checks import one_of
from sqlminer.commands.answers import Column, Grid, Listing, how_many_shown
from sqlminer.commands.declaration import Db, Into, Items, Limit, Parameter, Segment, command
from sqlminer.options import DEFAULT_SCHEMA
from sqlminer.results.bundles import list_bundles
from sqlminer.results.stored import open_results

EXAMPLES = """
sqlminer bundles --db shop.duckdb
sqlminer bundles --db shop.duckdb --item Pesto --sort value --limit 5
"""
_SORTS = ("surplus", "lift", "count", "size", "value")
_COLUMNS: list[Column] = [
    ("segment", "segment", ""),
    ("rank", "rank", "d"),
    ("baskets", "count", ",d"),
    ("expected", "expected", ",.1f"),
    ("lift", "lift", ",.2f"),
    ("value", "value", ",.0f"),
    ("bundle", "bundle", ""),
]


@command()
def bundles(
    db: Db,
    *,
    item: Items = (),
    segment: Segment = None,
    sort: Annotated[
        str, Parameter("|".join(_SORTS), "surplus is baskets less those expected.", one_of(_SORTS))
    ] = "surplus",
    limit: Limit = 20,
    into: Into = DEFAULT_SCHEMA,
) -> Listing:
    """List the itemsets worth selling together.

    A bundle must hold every `item`. The `limit` counts per segment.
    """
    with open_results(db, into) as stored:
        if sort == "value":
            stored.require_money()
        found, matching = list_bundles(stored, limit, sort, item, stored.find_segment(segment))
    if not found:
        why = (
            f"No bundles. No stored itemset{' with these items' if item else ''} sells together clearly more "
            "than chance explains. More baskets or a lower --min-support may show some."
        )
        return Listing([], [why], stored.warnings)
    shown = how_many_shown(len(found), matching, "bundle")
    footer = f"{shown}. Expected is the most that two independent parts would give."
    return Listing(found, [Grid(found, _COLUMNS), "", footer], stored.warnings)
