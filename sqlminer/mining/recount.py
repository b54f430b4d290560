"""Counts given itemsets on given baskets, in one pass and however rare they are."""

from sqlminer.mining.baskets import Totals
from sqlminer.mining.bitmaps import pair_bitmaps
from sqlminer.mining.pairs import reduce_baskets
from sqlminer.session import Session
from sqlminer.steps.relations import Table


def recount(session: Session, itemsets: Table, baskets: Table, totals: Totals, highest_code: int) -> Table:
    """`id, count` for itemsets given as `id, segment_no, items`."""
    members = session.table("mining/recount:members", itemsets=itemsets, counts=totals.item_counts)
    counted = []
    if sizes := [row["size"] for row in session.rows("mining/recount:sizes", members=members)]:
        pairs = session.table(
            "mining/recount:pairs", members=members, counts=totals.item_counts, baskets=totals.baskets
        )
        needed = session.subquery("mining/recount:codes", members=members)
        reduced = reduce_baskets(session, baskets, needed, highest_code)
        bitmaps, block_bits = pair_bitmaps(session, reduced, pairs, highest_code, min(sizes) - 1)
        for size in sizes:
            # Stored, so that the planner knows how many there are and copies no bitmap for each.
            as_pairs = session.table("mining/recount:as_pairs", members=members, pairs=pairs, size=size)
            counted.append(
                session.table(
                    "mining/recount:count",
                    itemsets=as_pairs,
                    bitmaps=bitmaps,
                    block_bits=block_bits,
                    size=size,
                )
            )
            session.drop(as_pairs)
        session.drop(reduced, bitmaps, pairs)
    counts = session.table("mining/recount:all_counts", itemsets=itemsets, members=members, counted=counted)
    session.drop(members, *counted)
    return counts
