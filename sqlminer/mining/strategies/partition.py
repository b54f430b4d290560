"""Partition (Savasere, Omiecinski and Navathe): what is frequent in the whole is frequent in some part."""

from sqlminer.errors import LimitError
from sqlminer.mining.baskets import (
    Census,
    Minimums,
    Threshold,
    gather,
    minimums_for,
    share,
    slices_to_gather,
    take_census,
)
from sqlminer.mining.counting import BasketCounter
from sqlminer.mining.given import count_given
from sqlminer.mining.levels import Search, find_itemsets
from sqlminer.mining.strategies.known import Outcome, part_minimums, rebuild, to_count
from sqlminer.session import Progress
from sqlminer.steps.relations import Relation, Table, union

# Below this count in a part, chance alone makes a flood of itemsets frequent there.
_SAFE_PART_COUNT = 20


def partition(search: Search, threshold: Threshold, parts: int | None) -> Outcome:
    session, coded = search.session, search.coded
    needed = slices_to_gather(session, coded)
    part_sizes = [
        session.table(
            "strategies/part_sizes",
            lines=share(session, coded.lines, part, needed),
            segmented=coded.segmented,
        )
        for part in range(needed)
    ]
    sizes = session.table("strategies/summed_sizes", sizes=union(part_sizes))
    total, _ = session.first("baskets/totals", sizes=sizes)
    minimums = minimums_for(session, sizes, total, threshold)

    most = minimums.lowest - 1 if parts else minimums.lowest // _SAFE_PART_COUNT
    parts = max(1, min(parts or max(needed, 2), most))
    while True:
        try:
            found, part_censuses = _mine_parts(search, minimums, parts)
            break
        except LimitError:
            if parts == 1:
                raise
            parts //= 2  # fewer parts have higher thresholds

    candidates, counts = to_count(session, found, smallest=2), []
    for part, part_census in enumerate(part_censuses):
        session.report(Progress(f"counting part {part + 1} of {parts}"))
        slices = gather(session, coded, part, parts)
        counts.append(count_given(session, candidates, union(slices), part_census, coded.codes.rows))
        session.drop(*slices)
    known = session.table("strategies/known", itemsets=candidates, counts=union(counts))
    item_counts = session.table("strategies/summed_counts", counts=union([c.counts for c in part_censuses]))
    census = Census(sizes, item_counts, total)
    pairs = session.subquery("strategies/known_pairs", known=known, codes=coded.codes)
    # A candidate that no part found frequent needs no count.
    return Outcome(census, rebuild(search, census, minimums, pairs, known)[0], passes=2)


def _mine_parts(search: Search, minimums: Minimums, parts: int) -> tuple[list[Relation], list[Census]]:
    session, coded = search.session, search.coded
    local = part_minimums(session, minimums, parts, lowered=False)
    found: list[Relation] = []
    censuses = []
    for part in range(parts):
        session.report(Progress(f"mining part {part + 1} of {parts}"))
        slices: list[Table] = gather(session, coded, part, parts)
        censuses.append(take_census(session, coded, union(slices)))
        counter = BasketCounter(session, union(slices), coded.codes.rows)
        found.append(find_itemsets(search, censuses[-1], local, counter).itemsets)
        session.drop(*slices)
    return found, censuses
