"""Recognises marks, ids, totals and lists by what the cells hold."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from sqlminer.errors import InputError

YES = ("1", "1.0", "1,0", "true", "t", "yes", "y", "ja", "j", "wahr", "x")
NO: tuple[str, ...] = ("", "0", "0.0", "0,0", "false", "f", "no", "n", "nein", "falsch", "-", "?")
# What R, pandas and SQL clients write for a missing value.
MISSING = ("NA", "N/A", "<NA>", "NaN", "nan", "None", "NULL", "null")
NO += tuple(dict.fromkeys(map(str.lower, MISSING)))
_MARKS = {*YES, *NO}
_TOTAL = "(((grand|sub)[ -]?)?totals?|sum|(gesamt|zwischen|end)?summe|(ins)?gesamt|(gesamt)?ergebnis)"
TOTAL = rf"(?i)^[ *]*{_TOTAL}[ *:]*$"
# These could be names too, so they count only in a row without an item.
TOTAL_PHRASE = rf"(?i)^[ *]*{_TOTAL}([ *:(].*)?$| {_TOTAL}:?$|^\*+$|^\(?\d+ (rows|records|zeilen|datensätze)"


def are_marks(cells: Iterable[str]) -> bool:
    return all(cell.strip().lower() in _MARKS for cell in set(cells))


def is_bracketed(cell: str) -> bool:
    return cell[:1] + cell[-1:] in ("{}", "[]")


def is_total(cell: str) -> bool:
    return bool(re.search(TOTAL_PHRASE, cell.strip()))


def are_unique(cells: Sequence[str]) -> bool:
    filled = list(filter(None, cells))
    return len(set(filled)) == len(filled) > len(cells) / 2


def are_mostly_empty(cells: Sequence[str]) -> bool:
    return 2 * sum(map(bool, cells)) < len(cells)


def are_counts(cells: Sequence[str], sizes: Sequence[int]) -> bool:
    """Whether nearly each cell says how many items its row has."""
    matches = sum(cell.removesuffix(".0") == str(size) for cell, size in zip(cells, sizes, strict=True))
    return matches > 0.9 * len(cells)


def forms(cells: Iterable[str]) -> set[str]:
    """The cells with each number as 0, so that T1 and T20 have one form."""
    return {re.sub(r"\d+(\.0$)?", "0", cell) for cell in cells if cell}


def padding(rows: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """The words that fill up these rows. One that stands before an item, or in short rows, is one."""
    is_ragged = len(set(map(len, rows))) > 1
    repeated = {word for row in rows for word in MISSING if row.count(word) > 1}
    inside = {cell for row in rows for cell, following in pairwise(row) if following not in MISSING}
    return tuple(word for word in MISSING if word in repeated or not (is_ragged or word in inside))


def item_separator(cells: Sequence[str]) -> str:
    """The sign between the items in a cell: the one that most cells have."""
    unquoted = [re.sub(r"""(^|(?<=[\[{,;| ]))("[^"]*"|'[^']*')""", "0", cell) for cell in cells]
    counts = {sign: sum(sign in cell for cell in unquoted) for sign in ";|,"}
    if any(counts.values()):
        return max(counts, key=lambda sign: counts[sign])
    return " " if cells and all(re.fullmatch(r"[\[{]?[\d\s]*[\]}]?", cell) for cell in unquoted) else ","


def character(given: str | None, option: str) -> str:
    """The separator that an option names. Empty if it is not given."""
    named = {"tab": "\t", "\\t": "\t", "space": " "}.get((given or "").lower(), given)
    if named is not None and (len(named) != 1 or named in '"\r\n'):
        raise InputError(f"{option} takes one character, or tab or space, and not {given!r}.")
    return named or ""


def are_bracketed_lists(cells: Sequence[str]) -> bool:
    return all(map(is_bracketed, cells)) and are_lists(cells)


def are_lists(cells: Sequence[str]) -> bool:
    """Whether the cells are lists of items, as opposed to names such as `Milk, 1 l`."""
    sign = item_separator(cells)
    if not any(sign in cell for cell in cells):
        return False
    if all(map(is_bracketed, cells)):
        return True
    # An item may stand anywhere in a list; the parts of a name keep their places.
    places = defaultdict(set)
    for cell in cells:
        for place, part in enumerate(cell.split(sign)):
            places[part.strip()].add(place)
    return 10 * sum(len(seen) > 1 for seen in places.values()) > len(places)
