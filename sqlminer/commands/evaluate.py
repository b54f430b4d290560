"""`sqlminer evaluate`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlminer.commands.answers import Answer, Block, Column, Grid, counted
from sqlminer.commands.declaration import Db, Into, command
from sqlminer.errors import InputError
from sqlminer.options import DEFAULT_SCHEMA, Options, ReadingOptions
from sqlminer.reading import Lines, read_again
from sqlminer.reading.window import shown_time
from sqlminer.results.evaluation import read_mined, recount_rules, split_by_time, without_baskets_of
from sqlminer.results.hit_rates import OFFERS, HitRates, Learned, cosine_pairs, hit_rates, learn
from sqlminer.results.offers import Recommender
from sqlminer.results.stored import Stored, open_results
from sqlminer.session import Row
from sqlminer.steps.relations import Table

EXAMPLES = """
sqlminer evaluate --db shop.duckdb
sqlminer evaluate --db shop.duckdb --source orders_2027
sqlminer evaluate --db shop.duckdb --where "day >= '2026-07-01'"
"""
# The run has settled what an item is, and money plays no part.
_NOT_FOR_EVALUATE = ("roll_up", "group", "label", "value", "shelf")
_CHANGES = 10
_MADE_ANEW = "The offers were made anew without them. The rules are the stored ones, which have seen them."
_COLUMNS: list[Column] = [
    ("id", "rule_id", "d"),
    ("segment", "segment", ""),
    ("status", "status", ""),
    ("baskets", "count", ",d"),
    ("was", "mined_confidence", ".0%"),
    ("now", "confidence", ".0%"),
    ("rule", "rule", ""),
]
_RATES: list[Column] = [
    ("offers by", "method", ""),
    ("for the cart", "cart", ".1%"),
    ("for one article", "article", ".1%"),
    ("slow sellers", "slow_seller", ".1%"),
    ("articles offered", "coverage", ".1%"),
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
        yield from self.notes
        yield f"{rules} on {baskets} of {self.source}: {statuses}."
        yield f"{self.meet_thresholds:,} meet the run's thresholds there too. Stored in {self.table}."
        rates = self.recommendations
        if rates.trials:
            yield ""
            trials = counted(rates.trials, "basket")
            yield f"With one item hidden in each of {trials}, how often {OFFERS} offers held it:"
            yield Grid(rates.methods, _RATES)
        if self.changes:
            yield ""
            yield "The largest changes in confidence:"
            yield Grid(self.changes, _COLUMNS)


@command(options=[name for name in ReadingOptions.declared() if name not in _NOT_FOR_EVALUATE])
def evaluate(db: Db, source: Any = None, *, into: Into = DEFAULT_SCHEMA, **options: Any) -> Evaluation:
    """Try the offers and recount the rules on the latest baskets, or on other data.

    Other data is another `source` or `query`, or other lines of the same one, chosen with `where` or
    `basket_where`. It is read as the run read its own, except for the options given here. The rows go into
    the table `evaluation`.
    """
    given = {name: value for name, value in (options | {"source": source}).items() if value is not None}
    has_other_data = given.keys() & {"source", "query", "where", "basket_where", "window"}
    Options.checked(given)
    with open_results(db, into, "write") as stored, stored.session.engine.resources(None, None):
        session = stored.session
        if "by" in given:
            stored.require_segments("--by")
        stored.prepare_to_add("evaluation")
        lines, learned, cosine = (_other_data if has_other_data else _latest_baskets)(stored, given)
        evaluation, baskets = recount_rules(stored, lines)
        rates = hit_rates(session, learned, cosine, lines, baskets)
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


class _Trial(NamedTuple):
    lines: Lines
    learned: Learned
    cosine: Table | None


def _latest_baskets(stored: Stored, given: dict[str, Any]) -> _Trial:
    """The stored offers have seen these baskets, so others are made from the earlier ones."""
    session, time = stored.session, given.get("time", stored.options.reading.time)
    if time in (None, "none"):
        raise InputError(
            "To hold out the latest baskets, name the column of their times with --time. Or name other data "
            "with --source or --query, or choose other lines with --where."
        )
    stored.require_source()
    lines = read_again(session, stored.plan, given | {"time": time}, stored.schema, keep_filters=True)
    earlier, later, cut = split_by_time(session, lines)
    day = shown_time(cut)
    later.notes.append(f"Held out: the baskets after {day}, by {time}. {_MADE_ANEW}")
    return _Trial(later, learn(session, earlier, stored.options), cosine_pairs(session, earlier))


def _other_data(stored: Stored, given: dict[str, Any]) -> _Trial:
    session, learned = stored.session, Learned(Recommender.of(stored), stored.table("items"))
    lines = read_again(session, stored.plan, given, stored.schema, keep_filters=True)
    mined = read_mined(stored)
    if not mined:
        lines.notes.append("The mined baskets are gone or have changed, so cosine is left out.")
        return _Trial(lines, learned, None)
    unseen, seen = without_baskets_of(session, mined, lines)
    if 2 * seen > stored.run["baskets"]:
        lines.notes.append(
            f"{seen:,} of these baskets were mined, which flatters every figure. Give no other data to hold "
            "out the latest baskets."
        )
        return _Trial(lines, learned, cosine_pairs(session, mined))
    if seen:
        lines.notes.append(f"{seen:,} of these baskets were mined. {_MADE_ANEW}")
        learned = learn(session, unseen, stored.options)
    return _Trial(lines, learned, cosine_pairs(session, unseen))
