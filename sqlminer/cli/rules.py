"""`sqlminer rules`."""

from typing import Annotated

import typer

from sqlminer.analysis.rule_baskets import RuleBaskets
from sqlminer.api.rules import rule_baskets, rule_list
from sqlminer.cli.parameters import Db, Into, Json, Segment
from sqlminer.cli.rule_table import show_rules
from sqlminer.cli.terminal import counted, show, show_json, show_table, warn
from sqlminer.options import DEFAULT_SCHEMA

_LISTED = 20


def rules(
    db: Db,
    item: Annotated[
        list[str] | None,
        typer.Option("--item", metavar="ITEM", help="Rules with this key or label; repeatable."),
    ] = None,
    sort: Annotated[
        str | None,
        typer.Option("--sort", metavar="COL", help="Any measure. Default: the strongest for each item."),
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option("--limit", metavar="N", min=0, help="Default: 20 rules, or all baskets. 0 for all."),
    ] = None,
    where: Annotated[
        str | None, typer.Option("--where", metavar="EXPR", help="A condition on rules and rule_measures.")
    ] = None,
    all: Annotated[bool, typer.Option("--all", help="List redundant rules too.")] = False,
    baskets: Annotated[
        int | None, typer.Option("--baskets", metavar="RULE_ID", help="List the baskets behind this rule.")
    ] = None,
    segment: Segment = None,
    into: Into = DEFAULT_SCHEMA,
    json: Json = False,
) -> None:
    """List stored rules.

    \b
    Examples:
      sqlminer rules --db shop.duckdb --item Pesto
      sqlminer rules --db shop.duckdb --sort confidence --where "count >= 50"
      sqlminer rules --db shop.duckdb --baskets 17
    """
    if baskets is not None:
        _show_baskets(rule_baskets(db, baskets, into=into), limit, json)
        return
    found = rule_list(db, into, item or (), sort, _LISTED if limit is None else limit, where, all, segment)
    warn(found.warnings)
    if json:
        show_json(found.rules)
        return
    show_rules(found.rules, also=sort)
    parts = [f"{counted(len(found.rules), 'rule')} shown"]
    if more := found.matching - len(found.rules):
        parts.append(f"{more:,} more with --limit 0")
    if hidden := found.total - found.matching:
        reasons = ["filtered out"] * bool(item or where or segment) + ["redundant (see --all)"] * (not all)
        parts.append(f"{hidden:,} {' or '.join(reasons)}")
    show(*[""] * bool(found.rules), "; ".join(parts) + ".")


def _show_baskets(found: RuleBaskets, limit: int | None, json: bool) -> None:
    warn(found.warnings)
    listed = found.baskets[: limit or None]
    if json:
        show_json(listed)
        return
    show(f"{counted(len(found.baskets), 'basket')} behind {found.rule}", "")
    show_table(listed, [("basket", "basket", ""), ("value", "value", ",.2f")])
