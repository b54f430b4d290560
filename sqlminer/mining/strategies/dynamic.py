"""Dynamic itemset counting (Brin, Motwani, Ullman and Tsur): start counting as soon as it can pay."""

from collections import deque
from itertools import count

from sqlminer.mining.baskets import Threshold, gather, minimums_for, take_census
from sqlminer.mining.counting import BasketCounter
from sqlminer.mining.given import count_given
from sqlminer.mining.levels import Search
from sqlminer.mining.strategies.known import Outcome, rebuild, to_count
from sqlminer.session import Progress
from sqlminer.steps.relations import Table, union

_BLOCKS = 4


def dynamic(search: Search, threshold: Threshold, parts: int | None) -> Outcome:
    session, coded, parts = search.session, search.coded, parts or _BLOCKS
    blocks = [union(gather(session, coded, block, parts)) for block in range(parts)]
    block_censuses = [take_census(session, coded, block) for block in blocks]
    census = take_census(session, coded, union(blocks))
    minimums = minimums_for(session, census.sizes, census.baskets, threshold)
    items = session.table("itemsets/items", counts=census.counts, minimums=minimums.table)

    pairs = session.table("itemsets/no_pairs")
    started = [to_count(session, [items])]  # none, but typed
    # The itemsets that started at each of the last stops. They drop out after exactly one round.
    active = deque(started, maxlen=parts)
    counts: list[Table] = []
    for stop in count(1):
        session.report(Progress(f"block {stop}: counting {union(active).rows:,} larger itemsets"))
        block, block_census = blocks[(stop - 1) % parts], block_censuses[(stop - 1) % parts]
        if stop <= parts:
            counter = BasketCounter(session, block, coded.codes.rows)
            earlier, new = pairs, session.store(counter.pairs(items, min_count=1))
            pairs = session.table("strategies/summed_pairs", pairs=union([earlier, new]))
            counter.finish()
            session.drop(earlier, new)
        counts.append(count_given(session, union(active), block, block_census, coded.codes.rows))
        known = session.table("strategies/known", itemsets=union(started), counts=union(counts))
        lattice, uncounted = rebuild(search, census, minimums, pairs, known)
        started.append(to_count(session, uncounted or [items], last_id=union(started).rows))
        active.append(started[-1])
        if stop >= parts and not union(active).rows:
            break
    return Outcome(census, lattice, passes=stop / parts)
