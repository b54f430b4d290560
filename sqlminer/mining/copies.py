"""Estimates how many orders were loaded more than once, under new ids."""

from collections import Counter
from dataclasses import dataclass, field
from math import ceil

from sqlminer.mining.baskets import CodedLines, Totals
from sqlminer.session import Session
from sqlminer.steps.relations import Table

_SAMPLED_LINES = 20_000
# An order is telling if independent items would give it less often than this.
_COINCIDENCE = 0.00001
# An order that occurs more often than this has sold so often, unless most others occur exactly as often.
_MOST_COPIES = 4
# It takes a few telling orders to estimate a share, and many to say that none or most are copies.
_FEW, _MANY = 5, 100


@dataclass(frozen=True)
class Copies:
    shares: dict[int, float] = field(default_factory=dict)
    """For each number from 2 up: the share of the different orders that occur that many times."""
    clear_segments: list[int] = field(default_factory=list)

    @property
    def share(self) -> float:
        return sum(self.shares.values())

    @property
    def inflation(self) -> float:
        """By how much the copies raise the variance of a count."""
        shares = {1: 1 - self.share} | self.shares
        baskets = sum(times * share for times, share in shares.items())
        return sum(times**2 * share for times, share in shares.items()) / baskets


def sample_orders(session: Session, coded: CodedLines, totals: Totals, baskets: Table) -> Table:
    return session.table(
        "findings/copies:sample",
        baskets=baskets,
        every=1 + coded.line_count // _SAMPLED_LINES,
        usual_length=ceil(coded.line_count / max(totals.baskets, 1)),
    )


def estimate_copies(session: Session, totals: Totals, sample: Table) -> Copies:
    rows = session.rows(
        "findings/copies:repeats",
        sample=sample,
        counts=totals.item_counts,
        segments=totals.segments,
        coincidence=_COINCIDENCE,
    )
    clear = {row["segment_no"] for row in rows if row["orders"] >= _MANY}
    clear -= {row["segment_no"] for row in rows if row["times"] > 1}
    orders = Counter[int]()
    for row in rows:
        if row["segment_no"] not in clear:
            orders[row["times"]] += row["orders"]
    most = max(_MANY, orders.total() / 2)
    repeated = sorted(
        times for times in orders if times > 1 and orders[times] >= (_FEW if times <= _MOST_COPIES else most)
    )
    return Copies({times: orders[times] / orders.total() for times in repeated}, sorted(clear))
