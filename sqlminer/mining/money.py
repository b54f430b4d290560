"""The revenue of each itemset, for --value."""

from itertools import count

from sqlminer.mining.baskets import Coded
from sqlminer.session import Session
from sqlminer.steps.relations import Table, union


def revenue(session: Session, coded: Coded, itemsets: Table) -> Table:
    """`itemset, value`: the money of each itemset's items in the baskets that hold them all."""
    items = holders = session.table(
        "money/item_holders", lines=coded.lines, itemsets=itemsets, segmented=coded.segmented
    )
    sums = []
    for size in count(2):
        sums.append(session.table("money/revenue", holders=holders))
        below = holders
        holders = session.table("money/holders", below=below, items=items, itemsets=itemsets, size=size)
        if below is not items:
            session.drop(below)
        if not holders.rows:
            break
    return union(sums)
