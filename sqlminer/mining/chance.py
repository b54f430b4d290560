"""The model of chance: how often each item sells in baskets of each size."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlminer.mining.baskets import Totals
from sqlminer.mining.copies import Copies, estimate_copies, sample_orders
from sqlminer.mining.levels import Search
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table, union

# Each class has baskets up to this many times the size of those in the class below.
_CLASS_WIDTH = 1.5


@dataclass(frozen=True)
class Chance:
    kits: Table
    """`code, head, family`: the items that add nothing to a basket's size."""
    rates: Table
    """Each frequent item's count and rate in each of the `classes`."""
    classes: int
    copies: Copies


def model_chance(
    search: Search, baskets: Iterable[Table], totals: Totals, items: Table, pairs: Relation
) -> Chance:
    """`baskets` may come in several tables, one at a time. `pairs` has `prefix, sibling, count`."""
    session, highest_code = search.session, search.coded.highest_code
    kits = find_kits(session, totals, items, pairs, search.related)
    counts, samples = [], []
    for some in baskets:
        counts.append(count_by_class(session, some, items, kits, highest_code))
        samples.append(sample_orders(session, search.coded, totals, some))
    return from_class_counts(session, kits, union(counts), estimate_copies(session, totals, union(samples)))


def count_by_class(session: Session, baskets: Table, items: Table, kits: Table, highest_code: int) -> Table:
    return session.table(
        "findings/chance:class_counts",
        baskets=baskets,
        items=items,
        kits=kits,
        highest_code=highest_code,
        class_width=_CLASS_WIDTH,
    )


def find_kits(
    session: Session, totals: Totals, items: Relation, pairs: Relation, related: Table | None = None
) -> Table:
    return session.table(
        "findings/chance:kits", items=items, pairs=pairs, segments=totals.segments, related=related
    )


def from_class_counts(session: Session, kits: Table, counts: Relation, copies: Copies) -> Chance:
    classes = session.row("findings/chance:classes", class_counts=counts)["classes"]
    rates = session.table("findings/chance:rates", class_counts=counts, classes=classes)
    return Chance(kits, rates, classes, copies)
