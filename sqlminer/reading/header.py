"""Detects the separator and the header in the first lines of a text file. All of it is pure."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from sqlminer.options import ReadingOptions
from sqlminer.reading.cells import are_marks, are_unique, character, is_bracketed, is_total
from sqlminer.reading.columns import (
    BASKET,
    ITEM,
    ITEMS,
    NUMBERED_ITEM,
    ROW_ID,
    find,
    key_candidates,
    matching,
    unused,
)

FIRST_LINES, _MOST_TITLES = 500, 50
_SEPARATORS = ",;\t|"
# A sign that no file holds. As the separator, it makes each line one cell.
_WHOLE_LINE = "\x1f"

Row = list[str]


@dataclass(frozen=True)
class Head:
    separator: str
    names: Row
    """Empty if there is no header."""
    skip: int
    """The lines before the data."""
    titles: int
    """How many of those are titles."""
    rows: list[Row]
    has_known_names: bool
    has_spaced_items: bool
    is_regular: bool
    """DuckDB splits it into the same cells."""


def detect_head(
    lines: Sequence[str], options: ReadingOptions, is_dat: bool = False, is_catalog: bool = False
) -> Head:
    is_fimi = is_dat and not any(sign in lines[0] for sign in _SEPARATORS)
    separator = character(options.separator, "--separator") or (" " if is_fimi else "")
    is_list = options.layout == "list" or (is_fimi and not options.layout)
    # Such a line stays one cell, because it may have thousands of items.
    has_spaced_items = separator == " " and is_list and not options.basket
    header = options.header or ("no" if has_spaced_items else None)
    start, separators = _separators(lines, _WHOLE_LINE if has_spaced_items else separator)
    splits = {choice: _split(lines, start, choice) for choice in separators}
    ranked = sorted(splits, key=lambda choice: _irregularity(list(splits[choice].values())))
    known = [
        (choice, place)
        for choice in (ranked if header != "no" else ())
        for place in _known_headers(list(splits[choice].values()), options, is_catalog)
    ]
    separator, place = known[0] if known else (ranked[0], _first_full_row(list(splits[ranked[0]].values())))
    line_numbers, rows = list(splits[separator]), list(splits[separator].values())
    may_lack_header = not known and not header and options.layout in (None, "list")
    if header == "no" or not rows or (may_lack_header and _starts_with_basket(rows, place, options)):
        names, titles = [], _titles_above_list(line_numbers, rows)
        data_start = titles
    else:
        names, titles = rows[place], place
        # SQL clients underline the header.
        is_underlined = any(re.fullmatch("[-=+]+", "".join(row)) for row in rows[place + 1 : place + 2])
        data_start = place + (2 if is_underlined else 1)
    skip = line_numbers[data_start - 1] if data_start else start
    is_regular = _is_regular(lines, separator, skip)
    return Head(separator, names, skip, titles, rows[data_start:], bool(known), has_spaced_items, is_regular)


def has_long_rows(head: Head, options: ReadingOptions) -> bool:
    """Whether the header allows rows of any length: it numbers the items, or ends in an unquoted list."""
    names, rows = head.names, head.rows
    tails = filter(None, (",".join(row[len(names) - 1 :]) for row in rows))
    ends_in_items = matching(ITEMS, names[-1:]) and are_unique([row[0] for row in rows])
    if any(filled_width(row) > len(names) for row in rows) and (
        ends_in_items or all(map(is_bracketed, tails))
    ):
        return True
    numbered = [names.index(name) for name in matching(NUMBERED_ITEM, names)]
    cells = [row[place] for row in rows for place in numbered if place < len(row)]
    return len(numbered) > 1 and not (options.item or matching(ITEM, names[1:]) or are_marks(cells))


def column_names(header: Sequence[str], width: int) -> Row:
    """Distinct names for `width` columns. One without a name is called after its place."""
    names: dict[str, str] = {}
    for place, cell in enumerate([*header, *[""] * (width - len(header))], 1):
        name = cell or f"column{place}"
        if name.lower() in names:
            name = unused(name, names)
        names[name.lower()] = name
    return list(names.values())


def filled_width(row: Sequence[str]) -> int:
    return next((place for place in range(len(row), 0, -1) if row[place - 1].strip()), 0)


def _separators(lines: Sequence[str], given: str) -> tuple[int, str]:
    """The number of `sep=` lines, and the separators to try."""
    declared = re.fullmatch(r'"?sep=(.)"?[,;\t]*', "".join(lines[:1]).rstrip("\r\n"), re.IGNORECASE)
    if declared:
        return 1, given or declared[1]
    body = [line.strip() for line in lines if line.strip()][1:]
    return 0, given or (_WHOLE_LINE if body and all(map(is_bracketed, body)) else _SEPARATORS)


def _split(lines: Sequence[str], start: int, separator: str) -> dict[int, Row]:
    """The rows that are not blank, by the number of their last line."""
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=separator != "\t")
    rows = {}
    with suppress(csv.Error):  # if this is the right separator, reading the whole file reports it
        for row in reader:
            cells = [unicodedata.normalize("NFC", cell.replace("\0", "").strip()) for cell in row]
            if any(cells):
                rows[start + reader.line_num] = cells
    return rows


def _irregularity(rows: Sequence[Row]) -> tuple[bool, int, int]:
    """Least for the separator that splits the most rows, into the fewest different widths."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    has_stray_quotes = any(cell.count('"') % 2 or ',"' in cell for row in rows for cell in row)
    return not widths, (1 if has_stray_quotes else 0) - widths.total(), len(widths)


def _is_regular(lines: Sequence[str], separator: str, skip: int) -> bool:
    """DuckDB has its own way with quotes in titles, spaces before a quote, and mixed line ends."""
    has_open_quote = any(line.count('"') % 2 for line in lines[:skip])
    has_padded_quote = any(f'{separator} "' in line or '  "' in line for line in lines)
    line_ends = {line[len(line.rstrip("\r\n")) :] for line in lines} - {""}
    return separator != " " and not has_open_quote and not has_padded_quote and len(line_ends) <= 1


def _known_headers(rows: Sequence[Row], options: ReadingOptions, is_catalog: bool) -> list[int]:
    """The places of the rows that hold the names of key columns, the best first."""
    rows, given = rows[:_MOST_TITLES], [*options.basket, *options.item]
    if is_catalog:
        return [
            place
            for place, row in list(enumerate(rows))[_first_full_row(rows) :]
            if sum(map(bool, row)) > 1 and (any(find(name, row) for name in given) or matching(ITEM, row))
        ]
    places = [place for place, row in enumerate(rows) if all(key_candidates(row, options))]
    if places or options.layout not in (None, "list"):
        return places
    return [
        place
        for place, row in enumerate(rows)
        if (given and all(find(name, row) for name in given))
        or (len(matching(NUMBERED_ITEM, row)) > 1 and not _recurs(row, rows[place + 1 :]))
        or (matching(ITEMS, row) and (place == 0 or len(row) > 1))
    ]


def _first_full_row(rows: Sequence[Row]) -> int:
    """Titles fill fewer cells than the header. Its first cell may be empty, as above row numbers."""
    usual_width = Counter(map(filled_width, rows)).most_common(1)[0][0] if rows else 0
    for place, row in enumerate(rows[:_MOST_TITLES]):
        is_title = row[0].endswith(":") or (sum(map(bool, row)) == 1 and len(rows[-1]) > 1)
        if not is_title and sum(map(bool, row[1:])) + 1 >= usual_width:
            return place
    return 0


def _starts_with_basket(rows: Sequence[Row], header: int, options: ReadingOptions) -> bool:
    """Whether this is a list without a header. `header` is the place that one would have."""
    if options.basket or options.item:
        return False
    first, body = rows[0], [row for row in rows[header + 1 :] if not is_total(row[0])]
    if matching(BASKET, first[:1]) or matching(ROW_ID, first[:1]):
        return _recurs(first[:1], rows[1:])
    if max(map(len, rows)) == 1:
        return not matching(ITEM, first)
    if options.layout or is_bracketed(first[0]):
        return True
    if all(are_marks(row[1:]) for row in body) and len(rows[header]) > 2:
        return False
    has_gaps = any(sum(map(bool, row)) < filled_width(row) for row in rows)
    return (
        len(set(map(filled_width, rows))) > 1 and not has_gaps and _recurs(rows[header], rows[header + 1 :])
    )


def _titles_above_list(line_numbers: Sequence[int], rows: Sequence[Row]) -> int:
    """Titles are a few rows of prose above the only blank line, and share no cell with the baskets."""
    gaps = [place for place, (one, other) in enumerate(pairwise(line_numbers), 1) if other > one + 1]
    if len(gaps) != 1 or gaps[0] > 5 or max(map(len, rows)) == 1:
        return 0
    titles, items = rows[: gaps[0]], [cell for row in rows[gaps[0] :] for cell in row if cell]
    is_prose = all((" " in row[0] or row[0].endswith(":")) and set(row).isdisjoint(items) for row in titles)
    return len(titles) if is_prose and len(set(items)) < len(items) else 0


def _recurs(row: Row, later: Sequence[Row]) -> bool:
    """Items come back in other baskets; column names do not."""
    seen = {cell.lower() for other in later if other != row for cell in other}
    cells = [cell.lower() for cell in row if cell]
    return 2 * sum(cell in seen for cell in cells) >= len(cells)
