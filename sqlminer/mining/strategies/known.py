"""Runs Apriori's loop on counts that are already known, to find the result and what is left to count."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlminer.mining.baskets import Totals
from sqlminer.mining.lattice import Lattice
from sqlminer.mining.levels import Search, find_itemsets
from sqlminer.mining.thresholds import MinCounts
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table, union


class Outcome(NamedTuple):
    """What a strategy returns."""

    totals: Totals
    lattice: Lattice
    passes: float


class _KnownCounts:
    """A `Counter` that looks the counts up."""

    def __init__(self, session: Session, pairs: Relation, known: Relation) -> None:
        self._session, self._pairs, self._known = session, pairs, known
        self.looked_up: list[Table] = []

    def pairs(self, items: Table, min_count: int) -> Relation:
        return self._pairs

    def prepare(self, lattice: Lattice) -> None:
        """There is nothing to build."""

    def count(self, lattice: Lattice, candidates: Table) -> Relation:
        found = self._session.table(
            "mining/strategies:look_up",
            candidates=candidates,
            level=lattice.levels[-1],
            known=self._known,
            size=len(lattice.levels) + 1,
        )
        self.looked_up.append(found)
        return found

    def finish(self) -> None:
        """The candidates stay, for the caller to find the uncounted ones."""


def from_known_counts(
    search: Search, totals: Totals, min_counts: MinCounts, pairs: Relation, known: Relation
) -> tuple[Lattice, list[Relation]]:
    """The itemsets that the known counts prove frequent, and the candidates that have no count yet.

    `pairs` has `prefix, sibling, count`, and `known` has `segment_no, items, count` of larger itemsets.
    """
    session = search.session
    counter = _KnownCounts(session, pairs, known)
    lattice = find_itemsets(replace(search, is_looking_up=True), totals, min_counts, counter)
    if not counter.looked_up:
        return lattice, []
    return lattice, [session.subquery("mining/strategies:uncounted", looked_up=union(counter.looked_up))]


def to_count(session: Session, tables: Sequence[Relation], smallest: int = 3, last_id: int = 0) -> Table:
    return session.table(
        "mining/strategies:to_count", tables=list(tables), smallest=smallest, last_id=last_id
    )
