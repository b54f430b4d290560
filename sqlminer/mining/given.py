"""Counts given itemsets on given baskets, in one pass and whatever their counts."""

from sqlminer.mining.baskets import Census
from sqlminer.mining.counting import pair_bitmaps, words_per_row
from sqlminer.session import Session
from sqlminer.steps.relations import Table


def count_given(session: Session, itemsets: Table, baskets: Table, census: Census, highest: int) -> Table:
    """`id, count` for itemsets given as `id, segment_no, items`. `highest` is the highest item code."""
    members = session.table("given/members", itemsets=itemsets, counts=census.counts)
    counted = []
    if sizes := session.tuples("given/sizes", members=members):
        pairs = session.table("given/pairs", members=members, counts=census.counts, baskets=census.baskets)
        needed = session.subquery("given/codes", members=members)
        reduced = session.table("baskets/reduce", baskets=baskets, frequent=needed, highest=highest)
        words = words_per_row(sum(mean * n for _, mean, n in sizes) / sum(n for *_, n in sizes))
        bitmaps = pair_bitmaps(session, reduced, pairs, highest, fewest=sizes[0][0] - 1, words=words)
        counted = [
            session.table(
                "given/count", members=members, pairs=pairs, bitmaps=bitmaps, size=size, words=words
            )
            for size, *_ in sizes
        ]
        session.drop(reduced, bitmaps, pairs)
    counts = session.table("given/counts", itemsets=itemsets, members=members, counted=counted)
    session.drop(members, *counted)
    return counts
