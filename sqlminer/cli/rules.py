"""`sqlminer rules`."""

from typing import Annotated

import typer

from sqlminer.api.rules import rule_list
from sqlminer.cli.parameters import Db, Into, Json, Limit
from sqlminer.cli.rule_table import show_rules
from sqlminer.cli.terminal import counted, show, show_json
from sqlminer.options import DEFAULT_SCHEMA


def rules(
    db: Db,
    item: Annotated[
        list[str] | None,
        typer.Option("--item", metavar="ITEM", help="Rules with this key or label; repeatable."),
    ] = None,
    sort: Annotated[
        str | None,
        typer.Option("--sort", metavar="COL", help="Any measure. Default: significant, then lift."),
    ] = None,
    limit: Limit = 20,
    where: Annotated[
        str | None, typer.Option("--where", metavar="EXPR", help="A condition on rules and rule_measures.")
    ] = None,
    all: Annotated[bool, typer.Option("--all", help="List redundant rules too.")] = False,
    into: Into = DEFAULT_SCHEMA,
    json: Json = False,
) -> None:
    """List stored rules.

    \b
    Examples:
      sqlminer rules --db shop.duckdb --item Pesto
      sqlminer rules --db shop.duckdb --sort confidence --where "count >= 50"
    """
    found, run = rule_list(db, into, item or (), sort, limit, where, all)
    if json:
        show_json(found.rules)
        return
    show_rules(found.rules, also=sort)
    more = f"; {more:,} more with --limit 0" if (more := found.matching - len(found.rules)) else ""
    hidden = run["rules"] - found.matching
    why = (
        "filtered out"
        if all
        else "redundant or filtered out"
        if item or where
        else "redundant (--all lists them)"
    )
    show(
        *[""] * bool(found.rules),
        f"{counted(len(found.rules), 'rule')} shown{more}" + (f"; {hidden:,} {why}." if hidden else "."),
    )
