"""Checks of what users give. Each takes a value and its flag, and returns the value's normal form."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from sqlminer.errors import InputError

Check = Callable[[Any, str], Any]

_NUMBER = re.compile(r"[+-]?(\d{1,24}/\d{1,24}|(\d{1,24}\.?\d{0,24}|\.\d{1,24})([eE][+-]?\d{1,2})?)")


def text(value: Any, flag: str) -> str:
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if not isinstance(value, str) or not value or re.search("[\0\ud800-\udfff]", value):
        raise InputError(f"{flag} needs a non-empty text, not {value!r}.")
    return value


def secret_text(value: Any, flag: str) -> str:
    """A text that may hold a password, and so is never repeated."""
    try:
        return text(value, flag)
    except InputError:
        raise InputError(f"{flag} needs a non-empty text.") from None


def as_text(value: Any, flag: str) -> str:
    """An item or a segment, which may be given as a number or a date."""
    return text(str(value), flag)


def name_or_frame(value: Any, flag: str) -> Any:
    return text(value, flag) if isinstance(value, str | os.PathLike) else value


def whole_number(value: Any, flag: str) -> int:
    if not re.fullmatch(r"\d{1,18}", str(value).strip()) or int(value) < 1:
        raise InputError(f"{flag} must be a whole number of 1 or more, not {value!r}.")
    return int(value)


def limit(value: Any, flag: str) -> int | None:
    """0 lifts the limit."""
    return None if value in (0, "0") else whole_number(value, flag)


def one_of(choices: Sequence[str]) -> Check:
    def check(value: Any, flag: str) -> str:
        if value not in choices:
            raise InputError(f"{flag} must be one of {', '.join(choices)}, not {value!r}.")
        return str(value)

    return check


def each(check: Check, values: Any, flag: str) -> tuple[Any, ...]:
    """One value or several, without repeats."""
    is_several = isinstance(values, Iterable) and not isinstance(values, str)
    return tuple(dict.fromkeys(check(value, flag) for value in (values if is_several else [values])))


def fraction(value: Any, flag: str) -> Fraction:
    """`0.07`, `7%` or `7/100`, exactly. A float counts as the decimal that it prints as."""
    written = str(value).strip()
    number = written.removesuffix("%").strip()
    if not _NUMBER.fullmatch(number) or re.search(r"/0+$", number):
        raise InputError(f"{flag} must be a number such as 0.07, 7% or 7/100, not {written!r}.")
    return Fraction(number) / (100 if written.endswith("%") else 1)


def share(value: Any, flag: str, may_be_zero: bool = False, flag_for_counts: str | None = None) -> Fraction:
    found = fraction(value, flag)
    if 0 < found <= 1 or (may_be_zero and found == 0):
        return found
    meant = [f"{value}%"] if 1 < found <= 100 and "%" not in str(value) else []
    if flag_for_counts and found > 1 and found.denominator == 1:
        meant.append(f"{flag_for_counts} {found}")
    advice = f"Did you mean {' or '.join(meant)}?" if meant else "Give a share such as 0.05 or 5%."
    lowest = "at least 0" if may_be_zero else "above 0"
    raise InputError(f"{flag} must be {lowest} and at most 1, not {value}. {advice}")


def support(value: Any, flag: str) -> Fraction:
    return share(value, flag, flag_for_counts="--min-count")


def confidence(value: Any, flag: str) -> Fraction:
    return share(value, flag, may_be_zero=True)


def lift(value: Any, flag: str) -> Fraction:
    found = fraction(value, flag)
    if found < 0 or max(found.as_integer_ratio()) > 10**18:
        raise InputError(f"{flag} must be 0 or more, with at most 18 digits, not {value}. Try 1.2.")
    return found


def seconds(value: Any, flag: str) -> float:
    if not re.fullmatch(r"\d{1,9}(\.\d+)?", str(value).strip()):
        raise InputError(f"{flag} must be a number of seconds, such as 0 or 300, not {value!r}.")
    return float(value)


def switch(value: Any, flag: str) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{flag} must be true or false, not {value!r}.")
    return value


def span(value: Any, flag: str) -> str:
    if not re.fullmatch(r"[1-9]\d{0,4}[dwmy]", written := str(value).strip().lower()):
        raise InputError(
            f"{flag} must be days, weeks, months or years, such as 90d, 4w, 6m or 1y, not {value!r}."
        )
    return written


def memory_size(value: Any, flag: str) -> str:
    if not re.fullmatch(r"\d{1,9}(\.\d+)? ?[KMGT]i?B", str(value), re.IGNORECASE):
        raise InputError(f"{flag} must be a size such as 500MB or 2GB, not {value!r}.")
    return str(value)
