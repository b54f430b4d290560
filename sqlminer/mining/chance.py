"""The model of chance: how often each item sells in baskets of each size."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlminer.mining.baskets import Totals
from sqlminer.mining.levels import Search
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table, union

# Each class has baskets up to this many times the size of those in the class below.
_CLASS_WIDTH = 1.5
# Orders count as loaded more than once if this many, and this share, of the unlikely ones in a sample are.
_FEWEST_COPIED, _SHARE_COPIED, _SAMPLED_LINES = 10, 0.015, 20_000
# An order is unlikely if independent items would give it less often than this.
_COINCIDENCE = 0.00001
# An order that occurs more often than this is a bundle that sells.
_MOST_COPIES = 4


@dataclass(frozen=True)
class Chance:
    kits: Table
    """`code, head, family`: the items that add nothing to a basket's size."""
    rates: Table
    """Each frequent item's count and rate in each of the `classes`."""
    classes: int
    copies: int
    """How often some of the orders seem to have been loaded. So many baskets are one piece of evidence."""


def model_chance(
    search: Search, baskets: Iterable[Table], totals: Totals, items: Table, pairs: Relation
) -> Chance:
    """`baskets` may come in several tables, one at a time. `pairs` has `prefix, sibling, count`."""
    session, highest_code = search.session, search.coded.highest_code
    kits = find_kits(session, totals, items, pairs, search.related)
    counts, samples, every = [], [], 1 + search.coded.line_count // _SAMPLED_LINES
    for some in baskets:
        counts.append(count_by_class(session, some, items, kits, highest_code))
        samples.append(session.table("findings/chance:sample", baskets=some, every=every))
    return from_class_counts(session, kits, union(counts), _copies(session, union(samples), totals))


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


def from_class_counts(session: Session, kits: Table, counts: Relation, copies: int = 1) -> Chance:
    classes = session.row("findings/chance:classes", class_counts=counts)["classes"]
    rates = session.table("findings/chance:rates", class_counts=counts, classes=classes)
    return Chance(kits, rates, classes, copies)


def _copies(session: Session, sample: Table, totals: Totals) -> int:
    rows = session.rows(
        "findings/chance:copies",
        sample=sample,
        counts=totals.item_counts,
        segments=totals.segments,
        coincidence=_COINCIDENCE,
    )
    orders = {row["copies"]: row["orders"] for row in rows}
    needed, copied = max(_FEWEST_COPIED, _SHARE_COPIED * sum(orders.values())), 0
    for copies in range(_MOST_COPIES, 1, -1):
        copied += orders.get(copies, 0)
        if copied >= needed:
            return copies
    return 1
