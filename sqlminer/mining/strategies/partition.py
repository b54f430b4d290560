"""Partition (Savasere, Omiecinski and Navathe): what is frequent in the whole is frequent in some part."""

from sqlminer.errors import LimitError
from sqlminer.mining.baskets import Totals, count_totals, gather, part_of, slices_to_gather
from sqlminer.mining.counting import counter_for
from sqlminer.mining.levels import Search, find_itemsets
from sqlminer.mining.recount import recount
from sqlminer.mining.strategies.known import Outcome, from_known_counts, to_count
from sqlminer.mining.thresholds import MinCounts, Threshold, min_counts_for
from sqlminer.session import Progress
from sqlminer.steps.relations import Table, union

# Below this count in a part, chance alone makes a flood of itemsets frequent there.
_SAFE_PART_COUNT = 20


def partition(search: Search, threshold: Threshold | MinCounts, parts: int | None) -> Outcome:
    session, coded = search.session, search.coded
    slices = slices_to_gather(session, coded)
    needs_sizes = isinstance(threshold, Threshold) and threshold.protects_tiny_segments
    segments = _segment_totals(search, slices, needs_sizes)
    basket_count = session.row("mining/baskets:grand_total", segments=segments)["baskets"]
    min_counts = min_counts_for(session, segments, basket_count, threshold)

    most_parts = min_counts.lowest - 1 if parts else min_counts.lowest // _SAFE_PART_COUNT
    parts = max(1, min(parts or max(slices, 2), most_parts))
    while True:
        try:
            found, part_totals = _mine_parts(search, min_counts, parts)
            break
        except LimitError:
            if parts == 1:
                raise
            parts //= 2  # fewer parts have higher thresholds

    candidates, counts = to_count(session, found, smallest=2), []
    for part in range(parts):
        session.report(Progress(f"counting part {part + 1} of {parts}"))
        baskets = gather(session, coded, part, parts)
        counts.append(recount(session, candidates, baskets, part_totals[part], coded.highest_code))
        session.drop(baskets)
    known = session.table("mining/strategies:known", itemsets=candidates, counts=union(counts))
    item_counts = session.table(
        "mining/strategies:summed_counts", counts=union([each.item_counts for each in part_totals])
    )
    segments = session.table(
        "mining/strategies:summed_totals", segments=union([each.segments for each in part_totals])
    )
    totals = Totals(basket_count, segments, item_counts)
    pairs = session.subquery("mining/strategies:known_pairs", known=known, codes=coded.codes)
    # A candidate that is left uncounted was frequent in no part.
    lattice, _ = from_known_counts(search, totals, min_counts, pairs, known)
    return Outcome(totals, lattice, passes=2)


def _segment_totals(search: Search, slices: int, needs_sizes: bool) -> Table:
    session = search.session
    sliced = (part_of(session, search.coded.relation, index, slices) for index in range(slices))
    totals = [
        session.table("mining/strategies:part_totals", lines=lines, needs_sizes=needs_sizes)
        for lines in sliced
    ]
    return session.table("mining/strategies:summed_totals", segments=union(totals))


def _mine_parts(search: Search, min_counts: MinCounts, parts: int) -> tuple[list[Table], list[Totals]]:
    session, coded = search.session, search.coded
    lowered = MinCounts.of(
        session, session.table("mining/strategies:part_min_counts", min_counts=min_counts.table, parts=parts)
    )
    found, totals = [], []
    for part in range(parts):
        session.report(Progress(f"mining part {part + 1} of {parts}"))
        baskets = gather(session, coded, part, parts)
        totals.append(count_totals(session, coded, baskets))
        counter = counter_for(session, baskets, coded.highest_code)
        found.append(find_itemsets(search, totals[-1], lowered, counter).itemsets)
        session.drop(baskets)
    return found, totals
