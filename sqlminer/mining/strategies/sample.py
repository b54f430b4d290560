"""Sampling (Toivonen): guess the result on a sample, then check it and its negative border on everything."""

from sqlminer.errors import LimitError
from sqlminer.mining.baskets import Totals, count_totals, gather
from sqlminer.mining.counting import counter_for
from sqlminer.mining.levels import Search, find_itemsets, frequent_items
from sqlminer.mining.recount import recount
from sqlminer.mining.strategies.known import Outcome, from_known_counts, to_count
from sqlminer.mining.thresholds import MinCounts
from sqlminer.session import Progress
from sqlminer.steps.relations import Relation, Table, union

# The sample is sized to have about this minimum count, but is between a half and a twentieth of the baskets.
_SAMPLE_COUNT = 100


def sample(search: Search, baskets: Table, totals: Totals, min_counts: MinCounts) -> Outcome:
    session, highest_code = search.session, search.coded.highest_code
    items = frequent_items(session, totals, min_counts)
    try:
        uncounted = _guess(search, min_counts)
    except LimitError:
        uncounted = [items]  # the lowered threshold was too low; without a guess, each level takes a pass

    # The border among pairs is every pair of frequent items, so these are counted directly.
    counter = counter_for(session, baskets, highest_code)
    pairs = session.store(counter.pairs(items, min_counts.lowest))
    counter.finish()
    known: list[Table] = []
    candidates = to_count(session, uncounted)
    while True:
        session.report(Progress(f"pass {len(known) + 1}: counting {candidates.rows:,} itemsets"))
        counts = recount(session, candidates, baskets, totals, highest_code)
        known.append(session.table("mining/strategies:known", itemsets=candidates, counts=counts))
        lattice, uncounted = from_known_counts(search, totals, min_counts, pairs, union(known))
        if not uncounted or not (candidates := to_count(session, uncounted)).rows:
            return Outcome(totals, lattice, passes=len(known))


def _guess(search: Search, min_counts: MinCounts) -> list[Relation]:
    """The sample's frequent itemsets, and the candidates that failed there."""
    session, coded = search.session, search.coded
    parts = min(max(min_counts.lowest // _SAMPLE_COUNT, 2), 20)
    session.report(Progress(f"mining a sample of 1 in {parts} baskets"))
    baskets = gather(session, coded, 0, parts)
    totals = count_totals(session, coded, baskets)
    lowered = MinCounts.of(
        session,
        session.table("mining/strategies:sample_min_counts", min_counts=min_counts.table, parts=parts),
    )
    guess = find_itemsets(search, totals, lowered, counter_for(session, baskets, coded.highest_code))
    _, border = from_known_counts(search, totals, lowered, guess.levels[1], guess.itemsets)
    return [guess.itemsets, *border]
