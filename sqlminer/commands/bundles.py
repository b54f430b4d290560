"""`sqlminer bundles`."""

from typing import Annotated, Unpack

from sqlminer.checks import one_of
from sqlminer.commands.answers import Column, Grid, Listing, how_many_shown
from sqlminer.commands.declaration import Db, Into, Items, Limit, Parameter, Segment, Shared, command
from sqlminer.options import DEFAULT_SCHEMA
from sqlminer.results.finding_list import list_bundles
from sqlminer.results.stored import open_results
from sqlminer.results.tested import tested_tables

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
    **_: Unpack[Shared],
) -> Listing:
    """List the itemsets worth selling together.

    A bundle is a finding that no larger one covers, with every `item`. The `limit` counts per segment.
    """
    with open_results(db, into) as stored:
        if sort == "value":
            stored.require_money()
        tested = tested_tables(stored)
        findings = stored.in_segment(tested.stored_findings, stored.find_segment(segment))
        found, matching = list_bundles(stored, findings, limit, sort, item)
    if not found:
        why = "No bundle holds these items." if item else f"No bundles. {stored.why_no_findings}"
        return Listing([], [why], tested.warnings)
    shown = how_many_shown(len(found), matching, "bundle")
    footer = f"{shown}. Expected is what chance gives."
    return Listing(found, [Grid(found, _COLUMNS), "", footer], tested.warnings)
