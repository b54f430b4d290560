"""`sqlminer findings`."""

from collections.abc import Sequence
from typing import Annotated, Unpack

from sqlminer.checks import one_of
from sqlminer.commands.answers import Grid, Listing, how_many_shown
from sqlminer.commands.declaration import Db, Into, Items, Limit, Parameter, Segment, Shared, command
from sqlminer.options import DEFAULT_SCHEMA
from sqlminer.results.finding_list import list_findings
from sqlminer.results.groups import groups_of_items
from sqlminer.results.stored import open_results
from sqlminer.results.tested import tested_tables
from sqlminer.session import Row

EXAMPLES = """
sqlminer findings --db shop.duckdb
sqlminer findings --db shop.duckdb --item Pesto --sort adjusted_lift
sqlminer findings --db shop.duckdb --across department
"""
_SORTS = ("rank", "count", "customers", "expected", "adjusted_lift", "adjusted_p", "surplus_value")


@command()
def findings(
    db: Db,
    *,
    item: Items = (),
    across: Annotated[
        str | None, Parameter("COL", "Only those whose items differ in this catalog column.")
    ] = None,
    segment: Segment = None,
    sort: Annotated[str, Parameter("COL", f"One of {', '.join(_SORTS)}.", one_of(_SORTS))] = "rank",
    limit: Limit = 20,
    into: Into = DEFAULT_SCHEMA,
    **_: Unpack[Shared],
) -> Listing:
    """List what sells together beyond chance.

    Strong findings come first, and the variants of each after all of those. A finding must hold every `item`.
    """
    with open_results(db, into) as stored:
        if sort == "surplus_value":
            stored.require_money()
        tested = tested_tables(stored)
        chosen = stored.in_segment(tested.findings, stored.find_segment(segment))
        groups = groups_of_items(stored, across) if across else None
        found, matching = list_findings(stored, chosen, limit, sort, item, groups)
    if not found:
        why = (
            "No finding fits this choice."
            if item or across or segment
            else f"No findings. {stored.why_no_findings}"
        )
        return Listing([], [why], tested.warnings)
    return Listing(
        found,
        [finding_grid(found), "", f"{how_many_shown(len(found), matching, 'finding')}."],
        tested.warnings,
    )


def finding_grid(found: Sequence[Row]) -> Grid:
    return Grid(found, [("segment", "segment", ""), ("rank", "rank", "d"), ("finding", "finding", "")])
