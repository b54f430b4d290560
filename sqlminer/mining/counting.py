"""Counts candidates on the baskets: pairs directly, larger itemsets on bitmaps."""

from contextlib import nullcontext
from math import ceil

from sqlminer.mining.baskets import slices_for
from sqlminer.session import Session
from sqlminer.steps.relations import Relation, Table, union

# Baskets over this length are kept out of the pair count where that is possible and pays.
_LONG = 300
_BYTES_PER_PAIR = 100
_PAIRS_PER_SLICE = 1_000_000
# Transposing beats setting single bits where the masks are few and full, and repay its longer planning.
_MOST_MASKS = 6
_BITS_PER_MASK = 0.6
_FEWEST_BITS = 700_000


def count_pairs(session: Session, baskets: Table, items: Table, min_count: int) -> Relation:
    """The pairs of the given items with at least `min_count` of the baskets, which hold no other items."""
    pairs, long_pairs, long_baskets, highest = session.first(
        "baskets/pair_work", baskets=baskets, frequent=items, long=_LONG
    )
    longest, set_aside = 0, 0
    if long_pairs > pairs / 4 and min_count > 1:
        longest, set_aside = _LONG, min(long_baskets, min_count - 1)
        if long_baskets > set_aside:
            (longest,) = session.first("baskets/nth_longest", baskets=baskets, place=min_count)
        else:
            pairs -= long_pairs

    key_bits = 2 * (highest + 2).bit_length()
    in_array = session.engine.can_group_in_array(key_bits, pairs)
    distinct = min(pairs, items.rows**2 / 2)
    # Slices side by side keep each thread's hash table small. One after another, they bound the memory.
    abreast = 1 if in_array or pairs < _PAIRS_PER_SLICE else min(8, 2 + int(distinct // _PAIRS_PER_SLICE))
    if not session.engine.gains_from_parallel_slices:
        abreast = 1
    slices = abreast * (1 if in_array else slices_for(session, distinct * _BYTES_PER_PAIR))
    selects = [
        session.subquery(
            "itemsets/count_pairs",
            baskets=baskets,
            slice=index,
            slices=slices,
            highest=highest,
            array_sized=bool(in_array),
            longest=longest,
            min_count=min_count - set_aside,
        )
        for index in range(slices)
    ]
    with session.engine.grouping_in_array(key_bits) if in_array else nullcontext():
        counted = union(
            [
                session.table("itemsets/pairs", slices=selects[i : i + abreast])
                for i in range(0, slices, abreast)
            ]
        )
    if not longest:
        return counted
    return session.subquery("itemsets/count_long_baskets", pairs=counted, baskets=baskets, longest=longest)


def pair_bitmaps(
    session: Session, baskets: Table, pairs: Table, highest: int, fewest: int, words: int
) -> Table:
    """Bitmaps of the pairs, over the reduced baskets that hold at least `fewest` of their commoner items."""
    partners, bits, lines = session.first("itemsets/pair_shape", pairs=pairs)
    masks = ceil(partners / 64)
    if masks <= _MOST_MASKS and bits > max(_BITS_PER_MASK * masks * lines, _FEWEST_BITS):
        holders = session.table("baskets/numbered", baskets=baskets, fewest=fewest)
        step = "itemsets/pair_words_transposed"
    else:
        holders = session.table(
            "itemsets/pair_baskets", baskets=baskets, pairs=pairs, highest=highest, fewest=fewest
        )
        step = "itemsets/pair_words"
    pair_words = session.subquery(step, baskets=holders, pairs=pairs, masks=masks, fewest=fewest)
    bitmaps = session.table("itemsets/pair_bitmaps", pair_words=pair_words, words=words)
    session.drop(holders)
    return bitmaps


def words_per_row(baskets_per_bitmap: float) -> int:
    """Wide rows save join work, until a bitmap's last row is mostly padding."""
    return next((words for words in (16, 8, 4, 2) if baskets_per_bitmap >= 10 * words**2), 1)


class BasketCounter:
    """Counts each level on the baskets. `highest` is the highest item code in them."""

    def __init__(self, session: Session, baskets: Table, highest: int) -> None:
        self._session = session
        self._all_baskets = self._baskets = baskets
        self._highest = highest
        self._bitmaps: Table | None = None
        self._words = 1

    def pairs(self, items: Table, min_count: int) -> Relation:
        if items.rows < 2:
            return self._session.subquery("itemsets/no_pairs")
        self._baskets = self._session.table(
            "baskets/reduce", baskets=self._all_baskets, frequent=items, highest=self._highest
        )
        return count_pairs(self._session, self._baskets, items, min_count)

    def prepare(self, level: Table, baskets_per_candidate: float) -> None:
        session, below = self._session, self._bitmaps
        if below is None:
            self._words = words_per_row(baskets_per_candidate)
            pairs = session.table("itemsets/joinable_pairs", level=level)
            self._bitmaps = pair_bitmaps(session, self._baskets, pairs, self._highest, 2, self._words)
            session.drop(self._baskets)
        else:
            self._bitmaps = session.table("itemsets/bitmaps", level=level, bitmaps=below, words=self._words)
            session.drop(below)

    def count(self, level: Table, candidates: Table, min_count: int) -> Relation:
        return self._session.subquery(
            "itemsets/count",
            candidates=candidates,
            bitmaps=self._bitmaps,
            words=self._words,
            min_count=min_count,
        )

    def finish(self) -> None:
        held = [self._bitmaps, self._baskets]
        self._session.drop(*(table for table in held if table and table is not self._all_baskets))
