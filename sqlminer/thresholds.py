"""Thresholds as exact fractions, so that 7 of 100 baskets meets 0.07."""

import re
from fractions import Fraction

from sqlminer.errors import InputError

_NUMBER = re.compile(r"[+-]?(\d{1,24}/\d{1,24}|(\d{1,24}\.?\d{0,24}|\.\d{1,24})([eE][+-]?\d{1,2})?)")


def exact(value: object, option: str) -> Fraction:
    """Read `0.07`, `7%` or `7/100`. A float counts as the decimal that it prints as."""
    text = str(value).strip()
    number = text.removesuffix("%").strip()
    if not _NUMBER.fullmatch(number) or re.search(r"/0+$", number):
        raise InputError(f"{option} must be a number such as 0.07, 7% or 7/100, not {text!r}.")
    return Fraction(number) / (100 if text.endswith("%") else 1)


def simplified(threshold: Fraction, baskets: int) -> Fraction:
    """The lowest fraction at or above `threshold` whose denominator is at most `baskets`.

    No ratio of two counts lies between the two, so both pass the same rules, and this one keeps
    the cross-multiplied comparison inside 64 bits.
    """
    baskets = max(baskets, 1)
    near = threshold.limit_denominator(baskets)
    if near >= threshold:
        return near
    # Its right-hand neighbour c/d in the Farey sequence has b*c - a*d = 1.
    a, b = near.as_integer_ratio()
    d = baskets - (baskets + pow(a, -1, b)) % b
    return Fraction((1 + a * d) // b, d)
