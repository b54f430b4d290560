"""`sqlminer bundles`."""

from typing import Annotated

import typer

from sqlminer.analysis.bundles import SORTS
from sqlminer.api.bundles import bundle_list
from sqlminer.cli.parameters import Db, Into, Json, Limit, Segment
from sqlminer.cli.terminal import Column, counted, show, show_json, show_table, warn
from sqlminer.options import DEFAULT_SCHEMA

_COLUMNS: list[Column] = [
    ("segment", "segment", ""),
    ("rank", "rank", "d"),
    ("baskets", "count", ",d"),
    ("expected", "expected", ",.1f"),
    ("lift", "lift", ",.2f"),
    ("value", "value", ",.0f"),
    ("bundle", "bundle", ""),
]


def bundles(
    db: Db,
    item: Annotated[
        list[str] | None,
        typer.Option("--item", metavar="ITEM", help="Bundles with this key or label; repeatable."),
    ] = None,
    segment: Segment = None,
    sort: Annotated[
        str,
        typer.Option("--sort", metavar="|".join(SORTS), help="surplus is baskets less those expected."),
    ] = "surplus",
    limit: Limit = 20,
    into: Into = DEFAULT_SCHEMA,
    json: Json = False,
) -> None:
    """List the itemsets worth selling together.

    \b
    Examples:
      sqlminer bundles --db shop.duckdb
      sqlminer bundles --db shop.duckdb --item Pesto --sort value --limit 5
    """
    found, warnings = bundle_list(db, into, item or (), segment, sort, limit)
    warn(warnings)
    if json:
        show_json(found.bundles)
    elif not found.bundles:
        show(
            f"No bundles. No stored itemset{' with these items' if item else ''} sells together clearly more "
            "than chance explains. More baskets or a lower --min-support may show some."
        )
    else:
        show_table(found.bundles, _COLUMNS)
        more = f"; {more:,} more with --limit 0" if (more := found.matching - len(found.bundles)) else ""
        show(
            "",
            f"{counted(len(found.bundles), 'bundle')} shown{more}. "
            "Expected is the most that two independent parts would give.",
        )
