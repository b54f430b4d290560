"""Apriori's loop: join, prune and count, one level after another."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, comb, inf

from sqlminer.errors import LimitError
from sqlminer.mining.baskets import CodedLines, Totals
from sqlminer.mining.counting import Counter
from sqlminer.mining.lattice import Lattice, LevelCost
from sqlminer.mining.limits import Forecast, too_many_itemsets
from sqlminer.mining.thresholds import MinCounts
from sqlminer.session import Progress, Session
from sqlminer.steps.relations import Relation, Table, union

# Up to this many candidates, the plain join and prune are as fast as the tuned ones.
_FEW_CANDIDATES = 20
_CANDIDATES_WORTH_ALL_THREADS = 100_000
# A level is joined in slices of this many candidates, which bounds the memory and notices a limit early.
_CANDIDATES_PER_SLICE = 4_000_000

# Called with each new level from 2 on. It may raise the minimum counts, and thin out that level to match.
AfterLevel = Callable[[Lattice], None]


@dataclass(frozen=True)
class Search:
    """What stays the same for every search of a run."""

    session: Session
    coded: CodedLines
    related: Table | None
    max_length: int | None
    max_itemsets: int
    is_looking_up: bool = False
    """The counts come from earlier passes, and may be partial."""
    has_budget: bool = False
    """The search follows only some of the itemsets that it could."""

    def unrelated(self, pairs: Relation, items: Table) -> Relation:
        if not self.related:
            return pairs
        return self.session.subquery(
            "apriori/level:unrelated", pairs=pairs, items=items, related=self.related
        )


def find_itemsets(
    search: Search,
    totals: Totals,
    min_counts: MinCounts,
    counter: Counter,
    after_level: AfterLevel = lambda _: None,
) -> Lattice:
    builder = _LevelBuilder(search, Lattice(min_counts), counter)
    lattice = builder.lattice
    builder.add_items(totals)
    builder.add_pairs()
    while lattice.levels[-1].rows and len(lattice.levels) < (search.max_length or inf):
        after_level(lattice)
        if not builder.add_next_level():
            break
    counter.finish()
    return lattice


def frequent_items(session: Session, totals: Totals, min_counts: MinCounts) -> Table:
    return session.table("apriori/level_1", counts=totals.item_counts, min_counts=min_counts.table)


class _LevelBuilder:
    def __init__(self, search: Search, lattice: Lattice, counter: Counter) -> None:
        self.search, self.session, self.lattice, self.counter = search, search.session, lattice, counter
        self._last_id = search.coded.highest_code
        self._itemsets_left = search.max_itemsets
        self._started = time.perf_counter()

    def add_items(self, totals: Totals) -> None:
        items = frequent_items(self.session, totals, self.lattice.min_counts)
        self._count_towards_limit(items)
        self.lattice.add(self.session, items)
        self._record(1, totals.item_counts.rows, 0, items.rows)

    def add_pairs(self) -> None:
        """Level 2 is always made, empty if need be, so that later steps have typed tables to read."""
        session, items = self.session, self.lattice.levels[0]
        if items.rows < 2 or self.search.max_length == 1:
            self.lattice.add(session, self._frequent(session.subquery("apriori/level:no_pairs")))
            return
        candidates = comb(items.rows, 2)
        if self.lattice.min_counts.table.rows > 1:
            candidates = session.row("mining/limits:pair_candidates", level=items)["pairs"]
        counted = self.counter.pairs(items, self.lattice.min_counts.lowest)
        pairs = self._frequent(self.search.unrelated(counted, items))
        self.lattice.add(session, pairs)
        if candidates:
            self._record(2, candidates, 0, pairs.rows)

    def add_next_level(self) -> bool:
        """Returns whether any candidate was frequent."""
        lattice, size = self.lattice, len(self.lattice.levels) + 1
        forecast = self._forecast(lattice.levels[-1], size - 1)
        if not forecast.candidates:
            return False
        slices = ceil(forecast.candidates / _CANDIDATES_PER_SLICE)
        found: list[Table] = []
        counted = 0
        for index in range(slices):
            candidates = self._join_and_prune(forecast.candidates, index, slices)
            if candidates.rows:
                if not counted:
                    self.counter.prepare(lattice)
                counted += candidates.rows
                found.append(self._frequent(self.counter.count(lattice, candidates)))
                if slices > 1:
                    self._forecast(found[-1], size)
            if slices > 1:
                self.session.drop(candidates)
        frequent = sum(table.rows for table in found)
        if frequent:
            lattice.add(self.session, union(found))
        self._record(size, counted, forecast.candidates - counted, frequent)
        return frequent > 0

    def _join_and_prune(self, joined_rows: int, index: int, slices: int) -> Table:
        session, levels = self.session, self.lattice.levels
        level, links = levels[-1], self.lattice.links[len(levels)]
        if joined_rows <= _FEW_CANDIDATES and slices == 1:
            joined = session.subquery("apriori/join", level=level)
            return session.table("apriori/prune", joined=joined, level=level, links=links)
        is_large = joined_rows > _CANDIDATES_WORTH_ALL_THREADS
        # The planner guesses far too few rows for the join, and would prune a large one the slow way round.
        joined = (session.table if is_large or len(levels) == 2 else session.subquery)(
            "apriori/tuned/join", level=level, pairs=levels[1], slice=index, slices=slices, is_large=is_large
        )
        if isinstance(joined, Table) and len(levels) == 2:  # a triple's other subset is that pair
            return joined
        return session.table("apriori/tuned/prune", joined=joined, level=level, links=links)

    def _frequent(self, counted: Relation) -> Table:
        lattice = self.lattice
        table = self.session.table(
            "apriori/level:itemsets",
            counted=counted,
            below=lattice.levels[-1],
            size=len(lattice.levels) + 1,
            last_id=self._last_id,
            min_counts=lattice.min_counts.table,
            min_count=lattice.min_counts.lowest,
            limit=self._itemsets_left,
        )
        self._last_id += table.rows
        self._count_towards_limit(table)
        return table

    def _count_towards_limit(self, itemsets: Table) -> None:
        self._itemsets_left -= itemsets.rows
        if self._itemsets_left < 0:
            raise self._too_many()

    def _forecast(self, itemsets: Table, size: int) -> Forecast:
        """Stops the run if the itemsets that are bound to follow from these already pass the limit."""
        search = self.search
        is_near_limit = itemsets.rows > search.max_itemsets / 100
        forecast = Forecast.of(self.session, itemsets, self.lattice, is_thorough=is_near_limit)
        # Groups and budgets rule some combinations out, and partial counts prove nothing.
        is_binding = not (search.related or search.has_budget or search.is_looking_up)
        further_levels = search.max_length - size if search.max_length else None
        if is_binding and forecast.exceeds(self._itemsets_left, further_levels):
            raise self._too_many()
        return forecast

    def _too_many(self) -> LimitError:
        search = self.search
        return too_many_itemsets(self.session, self.lattice, search.coded.segment_names, search.max_itemsets)

    def _record(self, size: int, candidates: int, pruned: int, frequent: int) -> None:
        now = time.perf_counter()
        self.lattice.costs.append(LevelCost(size, candidates, pruned, now - self._started))
        self._started = now
        if not self.search.is_looking_up:
            self.session.report(Progress("level", size, candidates, frequent))
