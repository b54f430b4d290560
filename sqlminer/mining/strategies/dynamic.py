"""Dynamic itemset counting (Brin, Motwani, Ullman and Tsur): start counting as soon as it can pay."""

from collections import deque
from itertools import count

from sqlminer.mining.baskets import count_totals, gather
from sqlminer.mining.counting import counter_for
from sqlminer.mining.levels import Search, frequent_items
from sqlminer.mining.recount import recount
from sqlminer.mining.strategies.known import Outcome, from_known_counts, to_count
from sqlminer.mining.thresholds import MinCounts, Threshold
from sqlminer.session import Progress
from sqlminer.steps.relations import Table, union

_DEFAULT_PARTS = 4


def dynamic(search: Search, threshold: Threshold | MinCounts, parts: int | None) -> Outcome:
    session, coded, parts = search.session, search.coded, parts or _DEFAULT_PARTS
    part_baskets = [gather(session, coded, part, parts) for part in range(parts)]
    part_totals = [count_totals(session, coded, baskets) for baskets in part_baskets]
    totals = count_totals(session, coded, union(part_baskets))
    min_counts = totals.min_counts(session, threshold)
    items = frequent_items(session, totals, min_counts)

    pairs = session.table("apriori/level:no_pairs")
    no_itemsets = to_count(session, [items])  # single items are too short to be taken
    started = [no_itemsets]
    # The itemsets that started at each of the last stops. They drop out after exactly one round.
    active = deque(started, maxlen=parts)
    counts: list[Table] = []
    for stop in count(1):
        session.report(Progress(f"stop {stop}: counting {union(active).rows:,} larger itemsets"))
        part = (stop - 1) % parts
        if stop <= parts:
            counter = counter_for(session, part_baskets[part], coded.highest_code)
            earlier, new = pairs, session.store(counter.pairs(items, min_count=1))
            pairs = session.table("mining/strategies:summed_pairs", pairs=union([earlier, new]))
            counter.finish()
            session.drop(earlier, new)
        counts.append(
            recount(session, union(active), part_baskets[part], part_totals[part], coded.highest_code)
        )
        known = session.table("mining/strategies:known", itemsets=union(started), counts=union(counts))
        lattice, uncounted = from_known_counts(search, totals, min_counts, pairs, known)
        started.append(
            to_count(session, uncounted, last_id=union(started).rows) if uncounted else no_itemsets
        )
        active.append(started[-1])
        if stop >= parts and not union(active).rows:
            break
    return Outcome(totals, lattice, passes=stop / parts)
