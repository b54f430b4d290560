"""The revenue of each itemset, for --value."""

from itertools import count

from sqlminer.mining.baskets import CodedLines
from sqlminer.session import Session
from sqlminer.steps.relations import Table, union


def revenue(session: Session, coded: CodedLines, itemsets: Table) -> Table:
    """`itemset, value`: the money of each itemset's items in the baskets that hold them all."""
    items = occurrences = session.table(
        "mining/money:item_occurrences", lines=coded.relation, itemsets=itemsets
    )
    sums = []
    for size in count(2):
        sums.append(session.table("mining/money:revenue", occurrences=occurrences))
        below = occurrences
        occurrences = session.table(
            "mining/money:occurrences", below=below, items=items, itemsets=itemsets, size=size
        )
        if below is not items:
            session.drop(below)
        if not occurrences.rows:
            break
    return union(sums)
