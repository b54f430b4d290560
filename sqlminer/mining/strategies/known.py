"""Runs Apriori's loop on counts that are already known, to find the result and what is left to count."""

from dataclasses import dataclass, replace

from sqlminer.mining.baskets import Census, Minimums
from sqlminer.mining.levels import Lattice, Search, find_itemsets
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table, union


@dataclass(frozen=True)
class Outcome:
    """What a strategy returns."""

    census: Census
    lattice: Lattice
    passes: float


class _KnownCounts:
    def __init__(self, session: Session, pairs: Relation, known: Relation) -> None:
        self._session, self._pairs, self._known = session, pairs, known
        self._size = 2
        self.looked_up: list[Table] = []

    def pairs(self, items: Table, min_count: int) -> Relation:
        return self._pairs

    def prepare(self, level: Table, baskets_per_candidate: float) -> None:
        self._size += 1

    def count(self, level: Table, candidates: Table, min_count: int) -> Relation:
        self.looked_up.append(
            self._session.table(
                "strategies/look_up", candidates=candidates, level=level, known=self._known, size=self._size
            )
        )
        return self.looked_up[-1]

    def finish(self) -> None:
        """The candidates stay, for the caller to find the uncounted ones."""


def rebuild(
    search: Search, census: Census, minimums: Minimums, pairs: Relation, known: Relation
) -> tuple[Lattice, list[Relation]]:
    """The itemsets that the known counts prove frequent, and the candidates that have no count yet.

    `pairs` has `prefix, sibling, count`, and `known` has `segment_no, items, count` of larger itemsets.
    """
    session = search.session
    counter = _KnownCounts(session, pairs, known)
    lattice = find_itemsets(replace(search, is_rebuilding=True), census, minimums, counter)
    if not counter.looked_up:
        return lattice, []
    return lattice, [session.subquery("strategies/uncounted", looked_up=union(counter.looked_up))]


def to_count(session: Session, tables: list[Relation], smallest: int = 3, last_id: int = 0) -> Table:
    return session.table("strategies/to_count", tables=tables, smallest=smallest, last_id=last_id)


def part_minimums(session: Session, minimums: Minimums, parts: int, lowered: bool) -> Minimums:
    table = session.table("strategies/part_minimums", minimums=minimums.table, parts=parts, lowered=lowered)
    return Minimums.of(session, table)
