"""Sizes a job before it is run."""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import ceil

from sqlminer.mining.baskets import Census, Threshold, all_baskets, encode, minimums_for, take_census
from sqlminer.mining.counting import BasketCounter
from sqlminer.results.stored import Record
from sqlminer.results.summary import everywhere
from sqlminer.session import Session
from sqlminer.sources import Lines
from sqlminer.steps.relations import Table

_SUPPORTS = [Fraction(step, 10**digits) for digits in range(1, 7) for step in (5, 2, 1)]
_LOWEST_SUPPORT = Fraction(1, 2000)


@dataclass(frozen=True)
class Profile:
    source: str
    baskets: int
    items: int
    audit: dict[str, int]
    basket_lengths: dict[str, float]
    near_universal: dict[str, float]
    thresholds: list[Record]
    """`support, min_count, items, pairs`: what is frequent at each threshold."""
    notes: list[str]
    warnings: list[str]


def profile_lines(session: Session, lines: Lines) -> Profile:
    coded = encode(session, lines)
    baskets = all_baskets(session, coded)
    census = take_census(session, coded, baskets)
    return Profile(
        source=lines.source,
        baskets=census.baskets,
        items=coded.codes.rows,
        audit=lines.audited(session),
        basket_lengths=_lengths(session, baskets) if census.baskets else {},
        near_universal=everywhere(session, lines, census),
        thresholds=_thresholds(session, baskets, census, coded.codes.rows, lines.options.min_support),
        notes=lines.notes,
        warnings=lines.warnings,
    )


def _lengths(session: Session, baskets: Table) -> dict[str, float]:
    histogram = session.tuples("profile/lengths", baskets=baskets)
    up_to = list(accumulate(count for _, count in histogram))
    shares = {"median": 50, "p90": 90, "p99": 99, "longest": 100}
    mean = sum(length * count for length, count in histogram) / baskets.rows
    return {"mean": mean} | {
        name: histogram[bisect_left(up_to, baskets.rows * share / 100)][0] for name, share in shares.items()
    }


def _thresholds(
    session: Session, baskets: Table, census: Census, highest: int, asked: Fraction | None
) -> list[Record]:
    lowest = asked or _LOWEST_SUPPORT
    supports = [s for s in _SUPPORTS if s > lowest and s * census.baskets > 1]
    supports += [lowest] if asked or lowest * census.baskets > 1 else []
    if not supports or not census.baskets:
        return []
    minimums = minimums_for(session, census.sizes, census.baskets, Threshold(1, supports[-1]))
    items = session.table("itemsets/items", counts=census.counts, minimums=minimums.table)
    pairs = BasketCounter(session, baskets, highest).pairs(items, minimums.lowest)
    min_counts = [ceil(support * census.baskets) for support in supports]
    frequent = (
        session.first("profile/frequent", counts=counts, min_counts=min_counts) for counts in (items, pairs)
    )
    return [
        {"support": float(support), "min_count": min_count, "items": items, "pairs": pairs}
        for support, min_count, items, pairs in zip(supports, min_counts, *frequent, strict=True)
    ]
