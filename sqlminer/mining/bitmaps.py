"""Builds the bitmaps of pairs. Those of every longer itemset are ANDs of these."""

from typing import NamedTuple

from sqlminer.mining.baskets import slices_for
from sqlminer.session import Session
from sqlminer.steps.relations import Table, union

_SHORTEST_BLOCK = 64
# Most bitmaps then fit one block. A longer block would waste memory, since each is built at full length.
_BLOCK_OVER_MEAN_LENGTH = 2
_BITS_OF_ALL_SIEVES = 2**28
# The lists of baskets under the prefixes cannot spill to disk.
_BYTES_PER_LINE, _BYTES_PER_BIT = 100, 20


class Bitmaps(NamedTuple):
    table: Table
    block_bits: int


def pair_bitmaps(
    session: Session, reduced: Table, pairs: Table, highest_code: int, fewest_partners: int
) -> Bitmaps:
    """A basket with fewer partners of a prefix than this is in no itemset to be counted, and gets no bit."""
    cost = session.row("apriori/tuned/pair_bitmaps:cost", pairs=pairs)
    wanted = min(cost["longest"], int(_BLOCK_OVER_MEAN_LENGTH * cost["mean_length"]))
    block_bits = min(max(_SHORTEST_BLOCK, _power_of_two(wanted)), session.engine.longest_block)
    sieve_bits = _power_of_two(min(cost["highest_partner"] + 1, _BITS_OF_ALL_SIEVES // cost["prefixes"]))
    blocks = pairs.rows * (1 + cost["mean_length"] // block_bits)
    slices = slices_for(
        session, cost["lines"] * _BYTES_PER_LINE + cost["bits"] * _BYTES_PER_BIT + blocks * block_bits / 4
    )
    shared = {"pairs": pairs, "fewest_partners": fewest_partners}
    baskets = session.table(
        "apriori/tuned/pair_bitmaps:baskets", baskets=reduced, highest_code=highest_code, **shared
    )
    shared |= {"baskets": baskets, "block_bits": block_bits, "sieve_bits": sieve_bits, "slices": slices}
    built = [session.table("apriori/tuned/pair_bitmaps:bitmaps", slice=n, **shared) for n in range(slices)]
    session.drop(baskets)
    return Bitmaps(union(built), block_bits)


def _power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()
