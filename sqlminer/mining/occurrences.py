"""Finds the baskets that hold each itemset, to add up their money or count their customers."""

from collections.abc import Iterator
from itertools import count

from sqlminer.mining.baskets import CodedLines
from sqlminer.session import Session
from sqlminer.steps.relations import Table, union


def occurrences(
    session: Session, coded: CodedLines, itemsets: Table, kits: Table | None = None
) -> Iterator[Table]:
    """`itemset, basket, value`, a level at a time. The itemsets include their prefixes and last items."""
    items = level = session.table(
        "mining/occurrences:of_items", lines=coded.relation, itemsets=itemsets, kits=kits, codes=coded.codes
    )
    for size in count(2):
        yield level
        below = level
        level = session.table(
            "mining/occurrences:of_level", below=below, items=items, itemsets=itemsets, size=size
        )
        if below is not items:
            session.drop(below)
        if not level.rows:
            break
    session.drop(items)


def revenue_of(session: Session, level: Table) -> Table:
    """`itemset, value`: the money of each itemset's items in the baskets that hold them all."""
    return session.table("mining/occurrences:revenue", occurrences=level)


def revenue(session: Session, coded: CodedLines, itemsets: Table) -> Table:
    return union([revenue_of(session, level) for level in occurrences(session, coded, itemsets)])
