"""Finds the separator and the header in the first lines of a text file."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from sqlminer.options import ReadingOptions
from sqlminer.reading import columns
from sqlminer.reading.shapes import are_flags, is_bracketed, is_total

SEPARATORS = (",", ";", "\t", "|")
# The separator of a file that has one cell in each line.
WHOLE_LINE = "\x1f"
HEAD_LINES, _MOST_TITLE_ROWS = 500, 50

Row = list[str]


@dataclass(frozen=True)
class Head:
    separator: str
    names: Row | None
    skip: int
    """The lines before the data."""
    titles: int
    """The rows with content above the header."""
    rows: list[Row]
    is_certain: bool
    """The header has the names that were looked for."""


def find_head(
    lines: Sequence[str], separator: str | None, options: ReadingOptions, wanted: Sequence[str] | None
) -> Head:
    """`wanted` makes the file a catalog, and names columns that its header may have."""
    start = 0
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?[,;\t]*', lines[0].rstrip("\r\n"), re.IGNORECASE)):
        start, separator = 1, separator or declared[1]
    filled = [line.strip() for line in lines[start:] if line.strip()]
    if not separator and filled[1:] and all(map(is_bracketed, filled[1:])):
        separator = WHOLE_LINE
    splits = {choice: _split(lines, start, choice) for choice in ([separator] if separator else SEPARATORS)}
    # The most regular split first, so that it wins where several would do.
    ranked = sorted(splits, key=lambda choice: _irregularity([row for _, row in splits[choice]]))
    may_lack_header = wanted is None and options.layout in (None, "list") and options.header != "yes"
    choice, place, is_certain = ranked[0], None, False
    if options.header != "no" or wanted is not None:
        named = [(c, p) for c in ranked if (p := _named_row(splits[c], options, wanted)) is not None]
        if named:
            (choice, place), is_certain = named[0], True
        else:
            rows = [row for _, row in splits[choice]]
            place = _first_full_row(rows)
            if may_lack_header and _is_list(rows, place, options):
                place = None
    split = splits[choice]
    if place is None or not split:
        titles = _titles(split)
        skip = split[titles - 1][0] if titles else start
        return Head(choice, None, skip, titles, [row for _, row in split[titles:]], False)
    # SQL clients underline the header.
    last = place + any(re.fullmatch("[-=+]+", "".join(row)) for _, row in split[place + 1 : place + 2])
    rows = [row for _, row in split[last + 1 :]]
    return Head(choice, split[place][1], split[last][0], place, rows, is_certain)


def column_names(header: Row, width: int) -> Row:
    """Distinct names for `width` columns. One without a name is called after its place."""
    names: dict[str, str] = {}
    for place, cell in enumerate(header + [""] * (width - len(header)), 1):
        name = cell or f"column{place}"
        if name.lower() in names:
            name = columns.unused(name, names)
        names[name.lower()] = name
    return list(names.values())


def filled_width(row: Row) -> int:
    return next((place for place in range(len(row), 0, -1) if row[place - 1].strip()), 0)


def _split(lines: Sequence[str], start: int, separator: str) -> list[tuple[int, Row]]:
    """The rows that are not blank, each with the number of its last line."""
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=separator != "\t")
    rows = []
    try:
        for row in reader:
            cells = [unicodedata.normalize("NFC", cell.replace("\0", "").strip()) for cell in row]
            if any(cells):
                rows.append((start + reader.line_num, cells))
    except csv.Error:
        pass  # with the right separator, reading the whole file reports it
    return rows


def _titles(split: Sequence[tuple[int, Row]]) -> int:
    """How many rows above a list without a header are titles: set off by a blank row, and without items."""
    gaps = [place for place in range(1, len(split)) if split[place][0] > split[place - 1][0] + 1]
    if len(gaps) != 1 or gaps[0] > 5:
        return 0
    above, below = (
        [cell for _, row in part for cell in row if cell] for part in (split[: gaps[0]], split[gaps[0] :])
    )
    is_prose = all(" " in row[0] or row[0].endswith(":") for _, row in split[: gaps[0]])
    return (
        gaps[0]
        if is_prose
        and not {*above} & {*below}
        and len({*below}) < len(below)
        and max(len(row) for _, row in split) > 1
        else 0
    )


def _irregularity(rows: Sequence[Row]) -> tuple[bool, int, int]:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    stray_quotes = any(cell.count('"') % 2 or ',"' in cell for row in rows for cell in row)
    return not widths, stray_quotes - widths.total(), len(widths)


def _named_row(
    split: Sequence[tuple[int, Row]], options: ReadingOptions, wanted: Sequence[str] | None
) -> int | None:
    rows = [row for _, row in islice(split, _MOST_TITLE_ROWS)]
    for place, row in enumerate(rows):
        if wanted is not None:
            is_named = any(columns.find(name, row) for name in wanted) or columns.matching(columns.ITEM, row)
            is_header = is_named and sum(map(bool, row)) > 1 and place >= _first_full_row(rows)
        else:
            is_header = all(columns.candidates(row, options))
        if is_header:
            return place
    if wanted is None and options.layout in (None, "list"):
        for place, row in enumerate(rows):
            given = [*options.basket, *options.item]
            if (
                (given and all(columns.find(name, row) for name in given))
                or (
                    len(columns.matching(columns.NUMBERED_ITEM, row)) > 1
                    and not _recurs(row, rows[place + 1 :])
                )
                or (columns.matching(columns.ITEMS, row) and (place == 0 or len(row) > 1))
            ):
                return place
    return None


def _first_full_row(rows: Sequence[Row]) -> int:
    """Titles and export details above a table fill fewer cells than its header, which may lack the id's."""
    widths = [filled_width(row) for row in rows]
    usual = Counter(widths).most_common(1)[0][0] if rows else 0
    for place, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        is_detail = row[0].endswith(":") or (sum(map(bool, row)) == 1 and len(rows[-1]) > 1)
        if not is_detail and sum(map(bool, row[1:])) + 1 >= usual:
            return place
    return 0


def _is_list(rows: Sequence[Row], header: int, options: ReadingOptions) -> bool:
    """Whether each row is a basket, the first one too."""
    if not rows or options.basket or options.item:
        return False
    first, body = rows[0], [row for row in rows[header + 1 :] if not is_total(row[0])]
    if columns.matching(columns.BASKET, first[:1]) or columns.matching(columns.ROW_ID, first[:1]):
        return _recurs(first[:1], rows[1:])
    if max(map(len, rows)) == 1:
        return not columns.matching(columns.ITEM, first)
    if options.layout or is_bracketed(first[0]):
        return True
    if all(are_flags(row[1:]) for row in body) and len(rows[header]) > 2:
        return False
    lengths = {filled_width(row) for row in rows}
    has_gaps = any(sum(map(bool, row)) < filled_width(row) for row in rows)
    return len(lengths) > 1 and not has_gaps and _recurs(rows[header], rows[header + 1 :])


def _recurs(row: Row, later: Sequence[Row]) -> bool:
    """Items come back in other baskets; column names do not."""
    seen = {cell.lower() for other in later if other != row for cell in other}
    cells = [cell.lower() for cell in row if cell]
    return 2 * sum(cell in seen for cell in cells) >= len(cells)
