"""What a layout looks like in a few rows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

PRESENT = ("1", "1.0", "1,0", "true", "t", "yes", "y", "ja", "j", "wahr", "x")
ABSENT = ("", "0", "0.0", "0,0", "false", "f", "no", "n", "nein", "falsch", "-", "?")
_FLAGS = {*PRESENT, *ABSENT}
_TOTAL = "(((grand|sub)[ -]?)?totals?|sum|(gesamt|zwischen|end)?summe|(ins)?gesamt|(gesamt)?ergebnis)"
TOTAL = rf"(?i)^[ *]*{_TOTAL}[ *:]*$"
# These could be names too, so they count only in a row without an item.
TOTAL_PHRASE = rf"(?i)^[ *]*{_TOTAL}([ *:(].*)?$| {_TOTAL}:?$|^\*+$|^\(?\d+ (rows|records|zeilen|datensätze)"


def are_flags(cells: Iterable[str | None]) -> bool:
    return all(cell is None or cell.strip().lower() in _FLAGS for cell in cells)


def is_bracketed(cell: str) -> bool:
    return cell[:1] + cell[-1:] in ("{}", "[]")


def is_total(cell: str | None) -> bool:
    return bool(cell and re.search(TOTAL_PHRASE, cell.strip()))


def are_unique(cells: Sequence[str | None]) -> bool:
    filled = list(filter(None, cells))
    return len(set(filled)) == len(filled) > len(cells) / 2


def item_separator(cells: Sequence[str]) -> str:
    """The sign between the items in a cell: the one that most cells have."""
    bare = [re.sub(r"""(^|(?<=[\[{,;| ]))("[^"]*"|'[^']*')""", "0", cell) for cell in cells]
    counts = {sign: sum(sign in cell for cell in bare) for sign in ";|,"}
    if any(counts.values()):
        return max(counts, key=lambda sign: counts[sign])
    return " " if cells and all(re.fullmatch(r"[\[{]?[\d\s]*[\]}]?", cell) for cell in bare) else ","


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
