"""--antecedent and --consequent, pushed down into the search."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlminer.items import require_items
from sqlminer.mining.baskets import Totals, count_totals
from sqlminer.mining.lattice import Lattice
from sqlminer.mining.levels import Search
from sqlminer.mining.recount import recount
from sqlminer.options import MiningOptions, flag
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table

# Past this share of the baskets, mining them apart and recounting costs more than it saves.
_WORTH_PUSHING = 0.6


@dataclass(frozen=True)
class Constraint:
    """One side of every rule holds one of the `wanted` items, which have these `counts` and `lines`."""

    side: str
    wanted: Table
    counts: Table
    lines: int

    def is_selective(self, totals: Totals) -> bool:
        return self.lines <= _WORTH_PUSHING * totals.baskets

    def holding(self, session: Session, itemsets: Relation) -> Relation:
        return session.subquery("mining/constraints:holding", itemsets=itemsets, wanted=self.wanted)


def read_constraints(
    session: Session, options: MiningOptions, labels: Table | None, totals: Totals
) -> list[Constraint]:
    """The run's constraints, the more selective one first."""
    constraints = []
    for side, names in (("consequent", options.consequent), ("antecedent", options.antecedent)):
        if names:
            items = session.subquery("items:labelled", counts=totals.item_counts, labels=labels)
            option = f"{flag(side)} on this sample" if options.sample else flag(side)
            wanted = require_items(session, items, names, option)
            counts = session.table("mining/constraints:counts", counts=totals.item_counts, wanted=wanted)
            lines = session.row("mining/constraints:lines", counts=counts)["lines"]
            constraints.append(Constraint(side, wanted, counts, lines))
    return sorted(constraints, key=lambda constraint: constraint.lines)


def find_holding(
    search: Search,
    constraint: Constraint,
    baskets: Table,
    totals: Totals,
    mine: Callable[[Table, Totals], Lattice],
) -> Lattice:
    """Mine only the baskets with a wanted item. That is exact for the itemsets that hold one.

    The other itemsets found there are the rules' other sides, and are counted again on all baskets.
    """
    session, highest_code = search.session, search.coded.highest_code
    chosen = session.table(
        "mining/constraints:baskets", baskets=baskets, wanted=constraint.counts, highest_code=highest_code
    )
    lattice = mine(chosen, count_totals(session, search.coded, chosen))
    holding = constraint.holding(session, lattice.itemsets)
    others = session.table("mining/constraints:others", itemsets=lattice.itemsets, holding=holding)
    counts = recount(session, others, baskets, totals, highest_code)
    lattice.levels = [
        session.table("mining/constraints:recounted", level=level, counts=counts) for level in lattice.levels
    ]
    return lattice
