"""Sampling (Toivonen): guess the result on a sample, then check it and its negative border on everything."""

from sqlminer.errors import LimitError
from sqlminer.mining.baskets import Census, Minimums, gather, take_census
from sqlminer.mining.counting import BasketCounter
from sqlminer.mining.given import count_given
from sqlminer.mining.levels import Search, find_itemsets
from sqlminer.mining.strategies.known import Outcome, part_minimums, rebuild, to_count
from sqlminer.session import Progress
from sqlminer.steps.relations import Relation, Table, union

# The sample is as small as leaves this minimum count in it, from a half to a twentieth of the baskets.
_SAMPLE_COUNT = 100


def sample(search: Search, baskets: Table, census: Census, minimums: Minimums) -> Outcome:
    session, highest = search.session, search.coded.codes.rows
    items = session.table("itemsets/items", counts=census.counts, minimums=minimums.table)
    try:
        uncounted = _guess(search, minimums)
    except LimitError:
        uncounted = [items]  # the lowered threshold was too low; without a guess, each level takes a pass

    # The border among pairs is every pair of frequent items, so these are counted directly.
    counter = BasketCounter(session, baskets, highest)
    pairs = session.store(counter.pairs(items, minimums.lowest))
    counter.finish()
    known: list[Table] = []
    candidates = to_count(session, uncounted)
    while True:
        session.report(Progress(f"pass {len(known) + 1}: counting {candidates.rows:,} itemsets"))
        counts = count_given(session, candidates, baskets, census, highest)
        known.append(session.table("strategies/known", itemsets=candidates, counts=counts))
        lattice, uncounted = rebuild(search, census, minimums, pairs, union(known))
        if not uncounted or not (candidates := to_count(session, uncounted)).rows:
            return Outcome(census, lattice, passes=len(known))


def _guess(search: Search, minimums: Minimums) -> list[Relation]:
    """The sample's frequent itemsets, and the candidates that failed there."""
    session, coded = search.session, search.coded
    parts = min(max(minimums.lowest // _SAMPLE_COUNT, 2), 20)
    session.report(Progress(f"mining a sample of 1 in {parts} baskets"))
    baskets = union(gather(session, coded, 0, parts))
    census, lowered = (
        take_census(session, coded, baskets),
        part_minimums(session, minimums, parts, lowered=True),
    )
    guess = find_itemsets(search, census, lowered, BasketCounter(session, baskets, coded.codes.rows))
    _, border = rebuild(search, census, lowered, guess.levels[1], guess.itemsets)
    return [guess.itemsets, *border]
