"""Stops a job that is too large, as early as that is certain."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import comb

from sqlminer.errors import LimitError
from sqlminer.mining.lattice import Lattice
from sqlminer.session import Session
from sqlminer.steps.relations import Table


@dataclass(frozen=True)
class Forecast:
    """What joining some itemsets would give."""

    candidates: int
    prefixes: dict[int, int]
    """For each number of items that are frequent with a prefix in every combination: how many prefixes."""

    @classmethod
    def of(cls, session: Session, itemsets: Table, lattice: Lattice, is_thorough: bool) -> "Forecast":
        rows = session.rows(
            "mining/limits:forecast",
            level=itemsets,
            min_counts=lattice.min_counts.table,
            is_thorough=is_thorough,
        )
        candidates = sum(row["candidates"] for row in rows)
        return cls(candidates, {row["certain"]: row["prefixes"] for row in rows})

    def exceeds(self, limit: int, further_levels: int | None) -> bool:
        """Whether more itemsets than this are bound to follow, within that many levels."""
        most_added = max(self.prefixes, default=0)
        if further_levels is not None:
            most_added = min(most_added, further_levels + 1)
        per_level = (
            sum(prefixes * comb(items, added) for items, prefixes in self.prefixes.items())
            for added in range(2, most_added + 1)
        )
        return any(total > limit for total in accumulate(per_level))


def too_many_itemsets(
    session: Session, lattice: Lattice, segment_names: Table | None, limit: int
) -> LimitError:
    where = f"at a minimum count of {lattice.min_counts.lowest:,}"
    filled = [level for level in lattice.levels if level.rows]
    if segment_names and filled:
        fullest = session.row(
            "mining/limits:fullest_segment",
            level=filled[-1],
            segment_names=segment_names,
            min_counts=lattice.min_counts.table,
        )
        where = (
            f"most of the longest in the segment {fullest['segment']}, "
            f"at a minimum count of {fullest['min_count']:,}"
        )
    fitting_size = sum(total <= limit for total in accumulate(level.rows for level in lattice.levels))
    shorter = f", or give --max-length {fitting_size}" if fitting_size >= 2 else ""
    return LimitError(
        f"There are more than {limit:,} frequent itemsets, {where}. Raise --min-support or --min-count"
        f"{shorter}. --max-itemsets lifts the limit."
    )


def too_many_rules(limit: int) -> LimitError:
    return LimitError(
        f"There are more than {limit:,} rules. Give --max-consequent 1 or a --max-length, or raise "
        "--min-confidence or --min-support. --max-rules lifts the limit."
    )


def require_few_enough_rules(session: Session, lattice: Lattice, confidence: Fraction, limit: int) -> None:
    """Refuses before making any rule, if those that are sure to meet the confidence pass the limit."""
    if sum(level.rows * 2**size for size, level in enumerate(lattice.levels, 1)) <= limit:
        return
    certain = session.row(
        "mining/limits:certain_rules",
        itemsets=lattice.itemsets,
        links=lattice.all_links,
        items=lattice.levels[0],
        confidence=confidence.as_integer_ratio(),
    )
    if certain["rules"] > limit:
        raise too_many_rules(limit)
