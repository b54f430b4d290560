"""Apriori's loop: join, prune and count, one level after another."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate
from math import ceil, comb, inf
from typing import Any, Protocol

from sqlminer.errors import LimitError
from sqlminer.mining.baskets import Census, Coded, Minimums
from sqlminer.session import Progress, Session
from sqlminer.steps.relations import Relation, Table, union

# A level is joined in slices of this many candidates, which bounds the memory and notices a limit early.
_CANDIDATES_PER_SLICE = 4_000_000


class Counter(Protocol):
    """Where the counts come from. Both kinds of count have the columns `prefix, sibling, count`."""

    def pairs(self, items: Table, min_count: int) -> Relation: ...

    def prepare(self, level: Table, baskets_per_candidate: float) -> None:
        """Called once per level, before the first candidates joined from it are counted."""

    def count(self, level: Table, candidates: Table, min_count: int) -> Relation: ...

    def finish(self) -> None: ...


@dataclass(frozen=True)
class Search:
    """What stays the same for every search of a run."""

    session: Session
    coded: Coded
    related: Table | None
    max_length: int | None
    max_itemsets: int
    is_rebuilding: bool = False
    """The counts are looked up, not counted, and may be partial."""


@dataclass(frozen=True)
class Work:
    """What a level cost. `candidates` were counted; `pruned` were ruled out before that."""

    size: int
    candidates: int
    pruned: int
    seconds: float


@dataclass
class Lattice:
    """The frequent itemsets. `levels[k - 1]` holds those of k items, and `links[k]` their subsets."""

    minimums: Minimums
    levels: list[Table] = field(default_factory=list)
    links: dict[int, Table] = field(default_factory=dict)
    work: list[Work] = field(default_factory=list)

    @property
    def itemsets(self) -> Table:
        return union(self.levels)

    @property
    def all_links(self) -> Table:
        return union(list(self.links.values()))


def too_many_itemsets(search: Search, lattice: Lattice, limit: int) -> LimitError:
    where = f"at a minimum count of {lattice.minimums.lowest:,}"
    if names := search.coded.segment_names:
        level = next((level for level in reversed(lattice.levels) if level.rows), None)
        if level:
            segment, min_count = search.session.first(
                "itemsets/fullest_segment", level=level, segment_names=names, minimums=lattice.minimums.table
            )
            where = f"most of the longest in the segment {segment}, at a minimum count of {min_count:,}"
    totals = accumulate(level.rows for level in lattice.levels)
    fitting_size = sum(total <= limit for total in totals)
    shorter = f", or give --max-length {fitting_size}" if fitting_size >= 2 else ""
    return LimitError(
        f"There are more than {limit:,} frequent itemsets, {where}. Raise --min-support or --min-count"
        f"{shorter}. --max-itemsets lifts the limit."
    )


def find_itemsets(
    search: Search,
    census: Census,
    minimums: Minimums,
    counter: Counter,
    after_level: Callable[[Lattice], None] | None = None,
) -> Lattice:
    """`after_level` may raise the lattice's minimums, and thin out its last level to match."""
    levels = _Levels(search, Lattice(minimums), counter)
    levels.add_items(census)
    levels.add_pairs()
    found = levels.lattice.levels
    while found[-1].rows and len(found) < (search.max_length or inf):
        if after_level:
            after_level(levels.lattice)
        if not levels.add_joined():
            break
    counter.finish()
    return levels.lattice


class _Levels:
    def __init__(self, search: Search, lattice: Lattice, counter: Counter) -> None:
        self.search, self.session, self.lattice, self.counter = search, search.session, lattice, counter
        self._last_id = search.coded.codes.rows
        self._found = 0
        self._started = time.perf_counter()

    def add_items(self, census: Census) -> None:
        items = self.session.table(
            "itemsets/items", counts=census.counts, minimums=self.lattice.minimums.table
        )
        self._admit(items)
        self._close([items], census.counts.rows, 0)

    def add_pairs(self) -> None:
        """Level 2 is always made, empty if need be, so that later steps have typed tables to read."""
        items, minimums = self.lattice.levels[0], self.lattice.minimums
        if items.rows < 2 or self.search.max_length == 1:
            self._close([self._frequent(self.session.subquery("itemsets/no_pairs"))], 0, 0)
            return
        candidates = comb(items.rows, 2)
        if self.search.coded.segmented:
            (candidates,) = self.session.first("itemsets/pair_candidates", items=items)
        self._close([self._frequent(self.counter.pairs(items, minimums.lowest))], candidates, 0)

    def add_joined(self) -> bool:
        session, levels = self.session, self.lattice.levels
        level, size = levels[-1], len(levels) + 1
        outlook = self._outlook(level, size - 1)
        joined = sum(row[2] for row in outlook)
        if not joined:
            return False

        slices = ceil(joined / _CANDIDATES_PER_SLICE)
        parts: list[Table] = []
        counted = 0
        for index in range(slices):
            candidates = session.table(
                "itemsets/prune",
                joined=session.subquery(
                    "itemsets/join", level=level, slice=index, slices=slices, large=joined > 100_000
                ),
                pairs=levels[1],
                level=level,
                links=self.lattice.links[size - 1],
                size=size,
            )
            if candidates.rows:
                if not counted:
                    self.counter.prepare(level, sum(row[3] for row in outlook) / joined)
                counted += candidates.rows
                parts.append(
                    self._frequent(self.counter.count(level, candidates, self.lattice.minimums.lowest))
                )
                if slices > 1:
                    self._outlook(parts[-1], size)
            if slices > 1:
                session.drop(candidates)
        self._close(parts, counted, joined - counted)
        return len(levels) == size

    def _frequent(self, counted: Relation) -> Table:
        lattice = self.lattice
        table = self.session.table(
            "itemsets/level",
            counted=counted,
            below=lattice.levels[-1],
            size=len(lattice.levels) + 1,
            last_id=self._last_id,
            minimums=lattice.minimums.table,
            min_count=lattice.minimums.lowest,
            segmented=self.search.coded.segmented,
            related=self.search.related,
            room=self.search.max_itemsets - self._found,
        )
        self._last_id += table.rows
        self._admit(table)
        return table

    def _admit(self, itemsets: Table) -> None:
        self._found += itemsets.rows
        if self._found > self.search.max_itemsets:
            raise too_many_itemsets(self.search, self.lattice, self.search.max_itemsets)

    def _close(self, parts: list[Table], candidates: int, pruned: int) -> None:
        lattice, size = self.lattice, len(self.lattice.levels) + 1
        frequent = sum(part.rows for part in parts)
        if frequent or size <= 2:
            level = union(parts)
            if size > 1:
                lattice.links[size] = self.session.table(
                    "itemsets/links",
                    level=level,
                    below=lattice.levels[-1],
                    links=lattice.links.get(size - 1),
                    size=size,
                )
            lattice.levels.append(level)
        if candidates or pruned or size == 1:
            now = time.perf_counter()
            lattice.work.append(Work(size, candidates, pruned, now - self._started))
            self._started = now
            if not self.search.is_rebuilding:
                self.session.report(Progress("level", size, candidates, frequent))

    def _outlook(self, itemsets: Table, size: int) -> list[tuple[Any, ...]]:
        """What joining these would give. Stops the run if the part that is sure already passes the limit."""
        search = self.search
        outlook = self.session.tuples(
            "itemsets/outlook",
            level=itemsets,
            minimums=self.lattice.minimums.table,
            thorough=itemsets.rows > search.max_itemsets / 100,
        )
        # Groups rule some combinations out, and partial counts prove nothing.
        if outlook and not search.related and not search.is_rebuilding:
            certain, most = self._found, max(sure for sure, *_ in outlook)
            for added in range(2, min(most, (search.max_length or size + most) - size + 1) + 1):
                certain += sum(prefixes * comb(sure, added) for sure, prefixes, *_ in outlook)
                if certain > search.max_itemsets:
                    raise too_many_itemsets(self.search, self.lattice, self.search.max_itemsets)
        return outlook
