"""Detects the separator and the header in the first lines of a text file. All of it is pure."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from sqlminer.options import ReadingOptions
from sqlminer.reading.cells import MISSING, are_marks, are_unique, character, is_bracketed, is_total
from sqlminer.reading.columns import (
    BASKET,
    ITEM,
    ITEMS,
    NUMBERED_ITEM,
    POSITION,
    ROW_ID,
    find,
    key_candidates,
    matching,
    unused,
)

_FIRST_LINES, _FEWEST_LINES, _FIRST_CHARACTERS = 500, 30, 300_000
_MOST_TITLES = 50
# An item may start with one of these signs, unless all other items are numbers.
_COMMENT, _COMMENT_AMONG_NUMBERS = re.compile(r"[#%](\s|$)|@[A-Z_]+(=|\s*$)|```"), re.compile("[#%@]")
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
    comment: re.Pattern[str] = _COMMENT


def first_lines(text: Iterable[str]) -> list[str]:
    """As many as detection needs, not counting comments."""
    lines, count, characters = [], 0, 0
    for line in text:
        lines.append(line)
        if not _COMMENT.match(line):
            count, characters = count + 1, characters + len(line)
        if count >= _FIRST_LINES or (characters > _FIRST_CHARACTERS and count >= _FEWEST_LINES):
            break
    return lines


def detect_head(
    lines: Sequence[str], options: ReadingOptions, is_dat: bool = False, is_catalog: bool = False
) -> Head:
    are_numbers = all(re.fullmatch(r"[#%@].*|[\d\s]*", line.strip()) for line in lines)
    comment = _COMMENT_AMONG_NUMBERS if are_numbers else _COMMENT
    head = _detect_head(lines, options, is_dat, is_catalog)
    if not head.has_known_names and any(map(comment.match, lines)):
        head = _detect_head(
            ["\n" if comment.match(line) else line for line in lines], options, is_dat, is_catalog
        )
        head = replace(head, titles=head.titles + sum(map(bool, map(comment.match, lines[: head.skip]))))
    return replace(head, comment=comment)


def _detect_head(lines: Sequence[str], options: ReadingOptions, is_dat: bool, is_catalog: bool) -> Head:
    first = next((line for line in lines if line.strip()), "")
    is_fimi = is_dat and not any(sign in first for sign in _SEPARATORS)
    separator = character(options.separator, "--separator") or (" " if is_fimi else "")
    is_list = options.layout == "list" or (is_fimi and not options.layout)
    # Such a line stays one cell, because it may have thousands of items.
    has_spaced_items = separator == " " and is_list and not options.basket
    header = options.header or ("no" if has_spaced_items else None)
    start, separators = _separators(lines, _WHOLE_LINE if has_spaced_items else separator)
    present = [choice for choice in separators if any(choice in line for line in lines)] or separators[:1]
    splits = {choice: _split(lines, start, choice) for choice in present}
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
    if _are_positions(names) and any(not row[-1] or row[-1] in MISSING for row in rows):
        return not all(are_marks(row[1:]) for row in rows)
    item_names = set(matching(NUMBERED_ITEM, names))
    numbered = [place for place, name in enumerate(names) if name in item_names]
    cells = [row[place] for row in rows for place in numbered if place < len(row)]
    return len(numbered) > 1 and not (options.item or matching(ITEM, names[1:]) or are_marks(cells))


def column_names(header: Sequence[str], width: int = 0) -> Row:
    """Distinct names for at least `width` columns. One without a name is called after its place."""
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
            cells = [
                unicodedata.normalize("NFC", cell.replace("\0", "").replace("\xa0", " ").strip())
                for cell in row
            ]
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
    given, first = [*options.basket, *options.item], rows[:_MOST_TITLES]
    if is_catalog:
        return [
            place
            for place, row in list(enumerate(first))[_first_full_row(first) :]
            if sum(map(bool, row)) > 1 and (any(find(name, row) for name in given) or matching(ITEM, row))
        ]
    # A basket may hold an item that is named like a column. Then the rows above it are baskets too.
    first = first[: _first_baskets(rows)]
    places = [place for place, row in enumerate(first) if all(key_candidates(row, options))]
    if places or options.layout not in (None, "list"):
        return places
    return [
        place
        for place, row in enumerate(first)
        if (given and all(find(name, row) for name in given))
        or (len(matching(NUMBERED_ITEM, row)) > 1 and not _recurs(row, rows[place + 1 :]))
        or (place == 0 and _numbers_the_columns(rows))
        or (matching(ITEMS, row) and (place == 0 or len(row) > 1) and _heads_lists(row, rows[place + 1 :]))
    ]


def _first_baskets(rows: Sequence[Row]) -> int:
    """The place after the first row of several cells that all come back further down, in other rows."""
    seen = Counter(cell for row in {frozenset(row) for row in rows} for cell in row)
    for place, row in enumerate(rows[:_MOST_TITLES]):
        if sum(map(bool, row)) > 1 and all(seen[cell] > 1 for cell in row if cell):
            return place + 1
    return len(rows)


def _heads_lists(row: Row, later: Sequence[Row]) -> bool:
    """A list has no fewer cells than the columns before it, and a column's name is no item."""
    before = row.index(matching(ITEMS, row)[0])
    is_first_shorter = any(len(other) <= before and not is_total(other[0]) for other in later)
    return not is_first_shorter and not any(
        cell in other for other in later if other != row for cell in row if cell
    )


def _are_positions(names: Row) -> bool:
    """Whether these are 0, 1, 2 or V1, V2, V3, perhaps after the empty name of the row numbers."""
    names = names[1:] if names and not names[0] else names
    numbers = [
        int(name.lstrip("VX")) for name in names if POSITION.fullmatch(name.lower()) and name[0] not in "vx"
    ]
    start = 0 if names and names[0].isdigit() else 1
    return len(names) > 1 and numbers == list(range(start, start + len(names)))


def _numbers_the_columns(rows: Sequence[Row]) -> bool:
    """A frame's rows all have as many cells as its header. A basket 0, 1, 2 is among other numbers."""
    if not _are_positions(rows[0]) or len(set(map(len, rows))) > 1:
        return False
    cells = {cell for row in rows[1:] for cell in row if cell}
    return not rows[0][0].isdigit() or not all(map(str.isdigit, cells)) or not cells >= set(rows[0])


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
