"""Recounts the stored rules on other data, and tries their recommendations there."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil

from sqlminer.analysis.recommend import mixed_keys, rank_offers
from sqlminer.errors import InputError
from sqlminer.mining.baskets import (
    Census,
    Coded,
    Threshold,
    all_baskets,
    encode,
    minimums_for,
    share,
    take_census,
)
from sqlminer.mining.given import count_given
from sqlminer.mining.job import asked_threshold
from sqlminer.options import Options
from sqlminer.results.schema import described
from sqlminer.results.stored import Record, Stored
from sqlminer.sources import Lines
from sqlminer.steps.relations import Table, select_all
from sqlminer.thresholds import simplified

OFFERS = 5
_MOST_TRIALS = 50_000
_CHANGES = 10
_NONE_FOUND = (
    "No rule occurs in this data. Check that its items and segments are written as the mined ones are."
)


@dataclass(frozen=True)
class HitRates:
    """One item of each basket is hidden, and five are offered for the rest."""

    trials: int
    served: int
    """The trials in which the rules had an offer at all."""
    hit_rate: float | None
    best_seller_hit_rate: float | None
    served_hit_rate: float | None
    served_best_seller_hit_rate: float | None


@dataclass(frozen=True)
class Evaluation:
    table: str
    source: str
    baskets: int
    rules: int
    statuses: dict[str, int]
    meet_thresholds: int
    recommendations: HitRates
    changes: list[Record]
    warnings: list[str]


def evaluate_rules(stored: Stored, lines: Lines) -> Evaluation:
    session, as_text = stored.session, mixed_keys(stored, lines.relation)
    with session.engine.joins_as_written():
        coded = encode(session, lines)
        baskets = all_baskets(session, coded)
        census = take_census(session, coded, baskets)
        if not census.baskets:
            raise InputError(
                f"No basket of {lines.source} passes the filters. Those of the run hold here too, "
                "unless you give others, such as --where true."
            )
        evaluation = _recount(stored, coded, baskets, census, as_text)
    hit_rates = _hit_rates(stored, lines, census, as_text)
    session.publish(stored.schema, [described("evaluation", select_all(evaluation))])
    statuses = session.tuples("evaluate/statuses", evaluation=evaluation)
    is_foreign = {status for status, *_ in statuses} in ({"gone"}, {"untested"})
    return Evaluation(
        table=f"{stored.schema}.evaluation",
        source=lines.source,
        baskets=census.baskets,
        rules=evaluation.rows,
        statuses=dict.fromkeys(("held", "rose", "fell", "gone"), 0)
        | {status: n for status, n, _ in statuses},
        meet_thresholds=sum(meeting for *_, meeting in statuses),
        recommendations=hit_rates,
        changes=session.rows(
            "evaluate/changes",
            evaluation=evaluation,
            rules=stored.table("rules"),
            stored_rules=stored.table("stored_rules"),
            segmented=stored.segmented,
            most=_CHANGES,
        ),
        warnings=[*stored.warnings, *lines.warnings, *[_NONE_FOUND] * is_foreign],
    )


def _recount(stored: Stored, coded: Coded, baskets: Table, census: Census, as_text: list[str]) -> Table:
    session, itemsets = stored.session, stored.table("itemsets")
    given = session.table(
        "evaluate/itemsets", itemsets=itemsets, segment_names=coded.segment_names, as_text=as_text
    )
    comparable = replace(
        census, counts=session.table("evaluate/item_counts", counts=census.counts, as_text=as_text)
    )
    min_lift = Fraction(stored.options.get("min_lift", 0))
    return session.table(
        "evaluate/evaluation",
        rules=stored.table("rules"),
        itemsets=itemsets,
        given=given,
        counts=count_given(session, given, baskets, comparable, coded.codes.rows),
        minimums=minimums_for(session, census.sizes, census.baskets, _threshold(stored)).table,
        min_confidence=simplified(
            Fraction(stored.options["min_confidence"]), census.baskets
        ).as_integer_ratio(),
        min_lift=min_lift.as_integer_ratio() if min_lift else None,
        segmented=stored.segmented,
    )


def _threshold(stored: Stored) -> Threshold:
    """The run's threshold as a support, so that it carries over to data of another size."""
    options = Options.read(stored.options)
    asked = options.min_support or Fraction(0)
    if stored.segmented:
        found = stored.session.tuples("evaluate/lowest_support", segments=stored.table("segments"))
        support = min(Fraction(*found[0]), Fraction(1)) if options.wanted_rules and found else asked
        return replace(asked_threshold(options), support=support)
    if asked and ceil(asked * stored.run["baskets"]) == stored.run["min_count"]:
        return Threshold(1, asked)
    return Threshold(1, min(Fraction(stored.run["min_count"], max(stored.run["baskets"], 1)), Fraction(1)))


def _hit_rates(stored: Stored, lines: Lines, census: Census, as_text: list[str]) -> HitRates:
    session, segmented = stored.session, stored.segmented
    some = share(session, lines.relation, 0, ceil(census.baskets / _MOST_TRIALS))
    trials = session.table("evaluate/trials", lines=some, segmented=segmented)
    ranking = rank_offers(
        stored, session.subquery("evaluate/carts", trials=trials, segmented=segmented), OFFERS
    )
    tried, served, hits, best_sellers, served_best_sellers = session.first(
        "evaluate/hits",
        trials=trials,
        ranking=ranking.table,
        items=stored.table("items"),
        segmented=segmented,
        offers=OFFERS,
        as_text=as_text,
    )
    rates = [(hits, tried), (best_sellers, tried), (hits, served), (served_best_sellers, served)]
    return HitRates(tried, served, *(found / of if of else None for found, of in rates))
