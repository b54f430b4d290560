"""Counts given itemsets on given baskets, in one pass and however rare they are."""

from sqlminer.mining.baskets import Totals
from sqlminer.mining.bitmaps import pair_bitmaps, words_per_row
from sqlminer.mining.pairs import reduce_baskets
from sqlminer.session import Session
from sqlminer.steps.relations import Table


def recount(session: Session, itemsets: Table, baskets: Table, totals: Totals, highest_code: int) -> Table:
    """`id, count` for itemsets given as `id, segment_no, items`."""
    members = session.table("mining/recount:members", itemsets=itemsets, counts=totals.item_counts)
    counted = []
    if by_size := session.rows("mining/recount:sizes", members=members):
        sizes = [row["size"] for row in by_size]
        words = words_per_row(
            sum(row["baskets"] for row in by_size) / sum(row["itemsets"] for row in by_size)
        )
        pairs = session.table(
            "mining/recount:pairs", members=members, counts=totals.item_counts, baskets=totals.baskets
        )
        needed = session.subquery("mining/recount:codes", members=members)
        reduced = reduce_baskets(session, baskets, needed, highest_code)
        bitmaps = pair_bitmaps(session, reduced, pairs, highest_code, min(sizes) - 1, words)
        inputs = {"members": members, "pairs": pairs, "bitmaps": bitmaps, "words": words}
        counted = [session.table("mining/recount:count", size=size, **inputs) for size in sizes]
        session.drop(reduced, bitmaps, pairs)
    counts = session.table("mining/recount:all_counts", itemsets=itemsets, members=members, counted=counted)
    session.drop(members, *counted)
    return counts
