"""Where the counts of candidates come from."""

from typing import Protocol

from sqlminer.mining.bitmaps import pair_bitmaps
from sqlminer.mining.lattice import Lattice
from sqlminer.mining.pairs import count_pairs, reduce_baskets
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table

# On an input as small as a textbook's, setting up bitmaps takes longer than the plain count.
_FEW_BASKETS, _FEW_ITEMS = 20, 10


class Counter(Protocol):
    """Both kinds of count have the columns `prefix, sibling, count`."""

    def pairs(self, items: Table, min_count: int) -> Relation: ...

    def prepare(self, lattice: Lattice) -> None:
        """Called once for each level from 3 on, before its first candidates are counted."""

    def count(self, lattice: Lattice, candidates: Table) -> Relation:
        """The candidates were joined from the lattice's last level."""

    def finish(self) -> None:
        """Free what the counting has stored."""


def counter_for(session: Session, baskets: Table, highest_code: int) -> Counter:
    if baskets.rows <= _FEW_BASKETS and highest_code <= _FEW_ITEMS:
        return PlainCounter(session, baskets)
    return BitmapCounter(session, baskets, highest_code)


class PlainCounter:
    """Joins the candidates with the lines, as a textbook would."""

    _lines: Table

    def __init__(self, session: Session, baskets: Table) -> None:
        self._session, self._baskets = session, baskets

    def pairs(self, items: Table, min_count: int) -> Relation:
        self._lines = self._session.table("mining/baskets:lines", baskets=self._baskets, frequent=items)
        return self._session.subquery("apriori/level_2", lines=self._lines, min_count=min_count)

    def prepare(self, lattice: Lattice) -> None:
        """The lines serve every level."""

    def count(self, lattice: Lattice, candidates: Table) -> Relation:
        size = len(lattice.levels) + 1
        return self._session.subquery(
            "apriori/count",
            candidates=candidates,
            level=lattice.levels[-1],
            links=lattice.links[size - 1],
            lines=self._lines,
            size=size,
            min_count=lattice.min_counts.lowest,
        )

    def finish(self) -> None:
        """The few lines can stay until the session ends."""


class BitmapCounter:
    """Counts pairs on the baskets, and larger itemsets on bitmaps."""

    _reduced: Table
    _bitmaps: Table
    _block_bits: int

    def __init__(self, session: Session, baskets: Table, highest_code: int) -> None:
        self._session, self._baskets, self._highest_code = session, baskets, highest_code
        self._stored: list[Table] = []

    def pairs(self, items: Table, min_count: int) -> Relation:
        if items.rows < 2:
            return self._session.subquery("apriori/level:no_pairs")
        self.reduce(items)
        return count_pairs(self._session, self._reduced, items, min_count)

    def reduce(self, items: Table) -> None:
        """Keep only these items for the bitmaps. `pairs` does this too."""
        self._reduced = self._replace(reduce_baskets(self._session, self._baskets, items, self._highest_code))

    def prepare(self, lattice: Lattice) -> None:
        session, level = self._session, lattice.levels[-1]
        if len(lattice.levels) == 2:
            pairs = session.table("apriori/tuned/pair_bitmaps:joinable_pairs", level=level)
            bitmaps, self._block_bits = pair_bitmaps(session, self._reduced, pairs, self._highest_code, 2)
        else:
            bitmaps = session.table(
                "apriori/tuned/count:next_bitmaps",
                level=level,
                bitmaps=self._bitmaps,
                block_bits=self._block_bits,
            )
        self._bitmaps = self._replace(bitmaps)

    def count(self, lattice: Lattice, candidates: Table) -> Relation:
        return self._session.subquery(
            "apriori/tuned/count:candidates",
            candidates=candidates,
            bitmaps=self._bitmaps,
            block_bits=self._block_bits,
            has_whole_bitmaps=self._session.engine.has_whole_bitmaps,
            min_count=lattice.min_counts.lowest,
        )

    def finish(self) -> None:
        self._session.drop(*self._stored)

    def _replace(self, table: Table) -> Table:
        """Each table is made from the one before, which is then of no more use."""
        self.finish()
        self._stored = [table]
        return table
