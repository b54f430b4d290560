"""--antecedent and --consequent, pushed down into the search."""

from dataclasses import dataclass

from sqlminer.items import require_items
from sqlminer.mining.baskets import Census, Minimums, take_census
from sqlminer.mining.counting import BasketCounter
from sqlminer.mining.given import count_given
from sqlminer.mining.levels import Lattice, Search, find_itemsets
from sqlminer.options import flag
from sqlminer.session import Session
from sqlminer.sources import Lines
from sqlminer.steps.relations import Relation, Table

# Past this share of the baskets, mining them apart and recounting costs more than it saves.
_WORTH_PUSHING = 0.6


@dataclass(frozen=True)
class Constraint:
    """One side of every rule holds one of the `wanted` items."""

    side: str
    wanted: Table
    counts: Table
    lines: int

    def is_selective(self, census: Census) -> bool:
        return self.lines <= _WORTH_PUSHING * census.baskets

    def holding(self, session: Session, itemsets: Relation) -> Relation:
        return session.subquery("constraints/holding", itemsets=itemsets, wanted=self.wanted)


def read_constraints(session: Session, lines: Lines, census: Census) -> list[Constraint]:
    """The run's constraints, the more selective one first."""
    constraints = []
    for side in ("consequent", "antecedent"):
        if names := getattr(lines.options, side):
            items = session.subquery("items/labelled", counts=census.counts, labels=lines.labels)
            wanted = require_items(
                session, items, names, flag(side) + " on this sample" * bool(lines.options.sample)
            )
            counts = session.table("constraints/counts", counts=census.counts, wanted=wanted)
            constraints.append(
                Constraint(side, wanted, counts, session.first("constraints/lines", counts=counts)[0])
            )
    return sorted(constraints, key=lambda constraint: constraint.lines)


def find_holding(
    search: Search, constraint: Constraint, baskets: Table, census: Census, minimums: Minimums
) -> Lattice:
    """Mine only the baskets with a wanted item. That is exact for the itemsets that hold one.

    The other itemsets found there are the rules' other sides, and are counted again on all baskets.
    """
    session, highest = search.session, search.coded.codes.rows
    chosen = session.table("constraints/baskets", baskets=baskets, targets=constraint.counts, highest=highest)
    counter = BasketCounter(session, chosen, highest)
    lattice = find_itemsets(search, take_census(session, search.coded, chosen), minimums, counter)
    holding = constraint.holding(session, lattice.itemsets)
    others = session.table("constraints/others", itemsets=lattice.itemsets, holding=holding)
    counts = count_given(session, others, baskets, census, highest)
    lattice.levels = [
        session.table("constraints/recounted", level=level, counts=counts) for level in lattice.levels
    ]
    return lattice
