"""`sqlminer evaluate`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from sqlminer.analysis.evaluate import OFFERS
from sqlminer.api import evaluate as api
from sqlminer.cli.parameters import Db, Into, Json, with_options
from sqlminer.cli.terminal import Column, counted, show, show_json, show_table, warn
from sqlminer.options import DEFAULT_SCHEMA

_COLUMNS: Sequence[Column] = (
    ("id", "rule_id", "d"),
    ("segment", "segment", ""),
    ("status", "status", ""),
    ("baskets", "count", ",d"),
    ("was", "mined_confidence", ".0%"),
    ("now", "confidence", ".0%"),
    ("rule", "rule", ""),
)


@with_options(names=api.EVALUATE_OPTIONS)
def evaluate(db: Db, into: Into = DEFAULT_SCHEMA, json: Json = False, **given: Any) -> None:
    """Recount the stored rules on another period or store.

    \b
    Examples:
      sqlminer evaluate --db shop.duckdb --source orders_2027
      sqlminer evaluate --db shop.duckdb --where "day >= '2026-07-01'"
    """
    found = api.evaluate(db, into=into, **given)
    warn(found.warnings)
    if json:
        show_json(asdict(found))
        return
    statuses = ", ".join(f"{rules:,} {status}" for status, rules in found.statuses.items())
    show(
        f"{counted(found.rules, 'rule')} on {counted(found.baskets, 'basket')} of {found.source}: "
        f"{statuses}.",
        f"{found.meet_thresholds:,} meet the run's thresholds there too. Stored in {found.table}.",
    )
    rates = found.recommendations
    if rates.trials:
        show(
            "",
            f"With one item hidden in each of {counted(rates.trials, 'basket')}, "
            f"up to {OFFERS} recommendations found it in {rates.hit_rate:.1%}, "
            f"and {OFFERS} best sellers in {rates.best_seller_hit_rate:.1%}.",
        )
    if 0 < rates.served < rates.trials:
        show(
            f"In the {rates.served:,} where a rule applied: {rates.served_hit_rate:.1%} against "
            f"{rates.served_best_seller_hit_rate:.1%}."
        )
    if found.changes:
        show("", "The largest changes in confidence:")
        show_table(found.changes, _COLUMNS)
