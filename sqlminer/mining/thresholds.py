"""What makes an itemset frequent. Thresholds are exact fractions, so that 7 of 100 baskets meets 0.07."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from sqlminer.options import MiningOptions
from sqlminer.session import Session
from sqlminer.steps.relations import Table

# Under --by, a segment with a basket longer than LONG_BASKET gets a minimum count of SAFE_COUNT or more.
LONG_BASKET, SAFE_COUNT = 10, 5


@dataclass(frozen=True)
class Threshold:
    """The stricter of the count and the support holds."""

    count: int
    support: Fraction = Fraction(0)
    max_length: int | None = None
    protects_tiny_segments: bool = False

    @classmethod
    def asked_for(cls, options: MiningOptions, is_segmented: bool) -> "Threshold":
        lowest = 2 if options.top or options.sample else 1
        return cls(
            count=max(ceil((options.min_count or 1) * (options.sample or 1)), lowest),
            support=options.min_support or Fraction(0),
            max_length=options.max_length,
            protects_tiny_segments=is_segmented and not options.min_count,
        )


@dataclass(frozen=True)
class MinCounts:
    """A threshold for each segment: `segment_no, baskets, min_count, max_length, is_raised`."""

    table: Table
    lowest: int
    max_length: int | None
    raised_segments: int

    @classmethod
    def of(cls, session: Session, table: Table) -> "MinCounts":
        return cls(table, **session.row("mining/thresholds:lowest", min_counts=table))


def min_counts_for(
    session: Session, segments: Table, baskets: int, threshold: Threshold | MinCounts
) -> MinCounts:
    if isinstance(threshold, MinCounts):
        return threshold
    table = session.table(
        "mining/thresholds:min_counts",
        segments=segments,
        count=threshold.count,
        support=simplified(threshold.support, baskets).as_integer_ratio(),
        max_length=threshold.max_length,
        long_basket=LONG_BASKET,
        safe_count=SAFE_COUNT if threshold.protects_tiny_segments else 1,
    )
    return MinCounts.of(session, table)


def simplified(threshold: Fraction, baskets: int) -> Fraction:
    """The lowest fraction at or above `threshold` whose denominator is at most `baskets`.

    No ratio of two counts lies between the two, so both pass the same rules, and this one keeps
    the cross-multiplied comparison inside 64 bits.
    """
    baskets = max(baskets, 1)
    near = threshold.limit_denominator(baskets)
    if near >= threshold:
        return near
    # Its right-hand neighbour c/d in the Farey sequence has b*c - a*d = 1.
    a, b = near.as_integer_ratio()
    d = baskets - (baskets + pow(a, -1, b)) % b
    return Fraction((1 + a * d) // b, d)
