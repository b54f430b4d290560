"""Counts the pairs in the baskets, by the plan that suits their number."""

from typing import NamedTuple

from sqlminer.mining.baskets import slices_for
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table, union

_LONG_BASKET = 300
_BYTES_PER_PAIR = 100
_PAIRS_PER_SLICE = 1_000_000
_MOST_PARALLEL_SLICES = 8
_HIGHEST_SHORT_CODE = 65_000
# Buckets rule out most pairs if the minimum count is this many times what the mean bucket holds.
_BUCKETS, _OVER_MEAN_BUCKET = 253, 4


class _SetAside(NamedTuple):
    """The long baskets that are left out of the count, and only searched for the pairs that came close."""

    longer_than: int = 0
    baskets: int = 0
    pairs: int = 0


def reduce_baskets(session: Session, baskets: Table, items: Relation, highest_code: int) -> Table:
    return session.table(
        "apriori/tuned/level_2:reduce", baskets=baskets, frequent=items, highest_code=highest_code
    )


def count_pairs(
    session: Session, baskets: Table, items: Table, min_count: int, least_weight: int = 0
) -> Relation:
    """`prefix, sibling, count` of the pairs in at least `min_count` baskets, and perhaps of some in fewer.

    With a `least_weight`, they have a `weight` too, and those that reach it are included.
    """
    session = session.with_context(least_weight=least_weight)
    cost = session.row("apriori/tuned/level_2:cost", baskets=baskets, frequent=items, long=_LONG_BASKET)
    aside = _set_aside(session, baskets, cost, min_count)
    pairs = cost["pairs"] - aside.pairs
    shared: dict[str, object] = {
        "baskets": baskets,
        "longest": aside.longer_than,
        "min_count": min_count - aside.baskets,
    }
    highest, counted = cost["highest_code"], None
    if not least_weight:
        counted = _count_in_array(session, pairs, highest, highest, shared)
    if not counted:
        buckets, distinct_pairs = None, min(pairs, items.rows**2 // 2)
        if not least_weight and min_count - aside.baskets > _OVER_MEAN_BUCKET * pairs / (highest * _BUCKETS):
            buckets = _count_in_array(session, pairs, highest, _BUCKETS, shared)
        if buckets:
            distinct_pairs = min(distinct_pairs, buckets.rows * (1 + highest // _BUCKETS))
        shared |= {"buckets": buckets, "modulus": _BUCKETS}
        counted = _count_in_slices(session, pairs, distinct_pairs, shared)
    if not aside.baskets:
        return counted
    return session.subquery(
        "apriori/tuned/level_2:add_long_baskets", pairs=counted, baskets=baskets, longest=aside.longer_than
    )


def _set_aside(session: Session, baskets: Table, cost: dict[str, int], min_count: int) -> _SetAside:
    """Fewer baskets than the minimum count, so that they cannot make a pair frequent by themselves."""
    if cost["pairs_in_long_baskets"] <= cost["pairs"] / 4 or min_count == 1:
        return _SetAside()
    if cost["long_baskets"] < min_count:
        return _SetAside(_LONG_BASKET, cost["long_baskets"], cost["pairs_in_long_baskets"])
    longest = session.row("apriori/tuned/level_2:longest", baskets=baskets, baskets_taken=min_count)
    if longest["pairs"] <= cost["pairs"] / 4:
        return _SetAside()
    return _SetAside(longest["size"], min_count - 1)


def _count_in_array(
    session: Session, pairs: int, highest_code: int, modulus: int, shared: dict[str, object]
) -> Table | None:
    """None if the array would be too large to repay itself."""
    key_bits = (highest_code + 2).bit_length() + (modulus + 1).bit_length()
    if highest_code > _HIGHEST_SHORT_CODE or not session.engine.can_group_in_array(key_bits, pairs):
        return None
    with session.engine.grouping_in_array(key_bits):
        return session.table(
            "apriori/tuned/level_2:in_array", highest_code=highest_code, modulus=modulus, **shared
        )


def _count_in_slices(session: Session, pairs: int, distinct_pairs: int, shared: dict[str, object]) -> Table:
    """Slices in one statement keep each thread's hash table small. Several statements bound the memory."""
    statements, per_statement = slices_for(session, distinct_pairs * _BYTES_PER_PAIR), 1
    if session.engine.gains_from_parallel_slices and pairs >= _PAIRS_PER_SLICE:
        # Each slice reads all baskets, so more statements get fewer slices each.
        most = max(2, _MOST_PARALLEL_SLICES // statements)
        per_statement = min(most, 2 + distinct_pairs // _PAIRS_PER_SLICE)
    slices = per_statement * statements
    counts = [
        session.subquery("apriori/tuned/level_2:in_hash_table", slice=index, slices=slices, **shared)
        for index in range(slices)
    ]
    return union(
        [
            session.table("apriori/tuned/level_2:slices", slices=counts[first : first + per_statement])
            for first in range(0, slices, per_statement)
        ]
    )
