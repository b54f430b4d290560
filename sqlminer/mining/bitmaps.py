"""Builds the bitmaps of pairs. Those of every longer itemset are ANDs of these."""

from math import ceil

from sqlminer.session import Session
from sqlminer.steps.relations import Table

# Transposing beats setting single bits where the masks are few and full, and repay its longer planning.
_MOST_MASKS = 6
_BITS_PER_MASK = 0.6
_FEWEST_BITS = 700_000


def pair_bitmaps(
    session: Session, reduced: Table, pairs: Table, highest_code: int, fewest_partners: int, words: int
) -> Table:
    """A basket with fewer partners of a prefix than this is in no itemset to be counted, and gets no bit."""
    cost = session.row("apriori/tuned/pair_bitmaps:cost", pairs=pairs)
    masks = ceil(cost["partners"] / 64)
    shared = {"pairs": pairs, "fewest_partners": fewest_partners}
    if masks <= _MOST_MASKS and cost["bits"] > max(_BITS_PER_MASK * masks * cost["lines"], _FEWEST_BITS):
        baskets = session.table("apriori/tuned/transposing:baskets", baskets=reduced, **shared)
        pair_words = session.subquery(
            "apriori/tuned/transposing:words", baskets=baskets, masks=masks, **shared
        )
    else:
        baskets = session.table(
            "apriori/tuned/pair_bitmaps:baskets", baskets=reduced, highest_code=highest_code, **shared
        )
        pair_words = session.subquery("apriori/tuned/pair_bitmaps:words", baskets=baskets, **shared)
    bitmaps = session.table("apriori/tuned/pair_bitmaps:blocks", pair_words=pair_words, words=words)
    session.drop(baskets)
    return bitmaps


def words_per_row(baskets_per_bitmap: float) -> int:
    """Wide rows save join work, until a bitmap's last row is mostly padding."""
    return next((words for words in (16, 8, 4, 2) if baskets_per_bitmap >= 10 * words**2), 1)
