"""`sqlminer evaluate`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlminer.commands.answers import Answer, Block, Column, Grid, counted
from sqlminer.commands.declaration import Db, Into, command
from sqlminer.errors import InputError
from sqlminer.options import DEFAULT_SCHEMA, Options, ReadingOptions
from sqlminer.reading import read_again
from sqlminer.results.evaluation import OFFERS, HitRates, hit_rates, recount_rules
from sqlminer.results.stored import open_results
from sqlminer.session import Row

EXAMPLES = """
sqlminer evaluate --db shop.duckdb --source orders_2027
sqlminer evaluate --db shop.duckdb --where "day >= '2026-07-01'"
"""
# The run has settled what an item is, and money plays no part.
_NOT_FOR_EVALUATE = ("roll_up", "group", "label", "value")
_CHANGES = 10
_COLUMNS: list[Column] = [
    ("id", "rule_id", "d"),
    ("segment", "segment", ""),
    ("status", "status", ""),
    ("baskets", "count", ",d"),
    ("was", "mined_confidence", ".0%"),
    ("now", "confidence", ".0%"),
    ("rule", "rule", ""),
]


@dataclass(frozen=True, kw_only=True)
class Evaluation(Answer):
    table: str
    source: str
    baskets: int
    rules: int
    statuses: dict[str, int]
    meet_thresholds: int
    recommendations: HitRates
    changes: list[Row]
    notes: list[str]
    warnings: list[str]

    def display(self) -> Iterator[Block]:
        statuses = ", ".join(f"{rules:,} {status}" for status, rules in self.statuses.items())
        rules, baskets = counted(self.rules, "rule"), counted(self.baskets, "basket")
        yield f"{rules} on {baskets} of {self.source}: {statuses}."
        yield f"{self.meet_thresholds:,} meet the run's thresholds there too. Stored in {self.table}."
        rates = self.recommendations
        if rates.trials:
            yield ""
            yield (
                f"With one item hidden in each of {counted(rates.trials, 'basket')}, "
                f"up to {OFFERS} recommendations found it in {rates.hit_rate:.1%}, "
                f"and {OFFERS} best sellers in {rates.best_seller_hit_rate:.1%}."
            )
        if 0 < rates.served < rates.trials:
            yield (
                f"In the {rates.served:,} where a rule applied: {rates.served_hit_rate:.1%} against "
                f"{rates.served_best_seller_hit_rate:.1%}."
            )
        if self.changes:
            yield ""
            yield "The largest changes in confidence:"
            yield Grid(self.changes, _COLUMNS)


@command(options=[name for name in ReadingOptions.declared() if name not in _NOT_FOR_EVALUATE])
def evaluate(db: Db, source: Any = None, *, into: Into = DEFAULT_SCHEMA, **options: Any) -> Evaluation:
    """Recount the stored rules on another period or store.

    The data is another `source` or `query`, or other lines of the same one, chosen with `where` or
    `basket_where`. It is read as the run read its own, except for the options given here. The rows go into
    the table `evaluation`.
    """
    given = {name: value for name, value in (options | {"source": source}).items() if value is not None}
    if not given.keys() & {"source", "query", "where", "basket_where"}:
        raise InputError("Name the other data with --source or --query, or choose other lines with --where.")
    Options.checked(given)
    with open_results(db, into, "write") as stored, stored.session.engine.resources(None, None):
        session = stored.session
        if "by" in given:
            stored.require_segments("--by")
        stored.prepare_to_add("evaluation")
        lines = read_again(session, stored.plan, given, into, keep_filters=True)
        evaluation, baskets = recount_rules(stored, lines)
        rates = hit_rates(stored, lines, baskets)
        stored.add("evaluation", evaluation)
        by_status = session.rows("commands/evaluate:statuses", evaluation=evaluation)
        changes = session.rows(
            "commands/evaluate:changes",
            evaluation=evaluation,
            rules=stored.table("rules"),
            stored_rules=stored.table("stored_rules"),
            limit=_CHANGES,
        )
    statuses = {row["status"]: row["rules"] for row in by_status}
    warnings = stored.warnings + lines.warnings
    if list(statuses) in (["gone"], ["untested"]):
        warnings.append(
            "No rule occurs in this data. Check that it spells items and segments as the mined data does."
        )
    return Evaluation(
        table=f"{into}.evaluation",
        source=lines.source,
        baskets=baskets,
        rules=evaluation.rows,
        statuses=dict.fromkeys(("held", "rose", "fell", "gone"), 0) | statuses,
        meet_thresholds=sum(row["meet_thresholds"] for row in by_status),
        recommendations=rates,
        changes=changes,
        notes=lines.notes,
        warnings=warnings,
    )
