"""The list layout: a basket's items stand side by side, in a list, or together in one cell."""

import re
from collections.abc import Sequence

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.reading.columns import ITEM, ITEMS, NUMBERED_ITEM, UNNAMED, matching
from sqlminer.reading.delimited import character
from sqlminer.reading.rows import Rows, given_columns, named_id
from sqlminer.reading.shapes import are_lists, are_unique, is_bracketed, item_separator
from sqlminer.reading.source import Needed, Reading, Sample, Source, Transactions, kind_of


def spread(reading: Reading, source: Source, needed: Needed) -> Transactions:
    sample = reading.sample(source, source.columns)
    basket, cells = given_columns(reading, source)
    if not basket and len(source.columns) > 1:
        others = [name for name in source.columns if name not in cells and not _is_list(source, sample, name)]
        basket = named_id(source, sample, others)
    if cells:
        cells += _overflow(source, cells)
    else:
        free = [name for name in source.columns if name not in (*basket, *needed.apart)]
        cells = _item_columns(reading, source, sample, free)
        if not basket and len(cells) > 1 and _is_id(sample, cells):
            basket, cells = cells[:1], cells[1:]
            reading.notes.append("The first column is the basket's id.")
    if source.is_delimited:
        reading.recognise(header="yes" if source.has_header else "no")
    if not source.has_header and not reading.options.item_separator:
        _doubt_first_row(reading, sample, cells)
    rows = Rows.store(reading, source, basket, cells, needed)
    types = {source.columns[name] for name in cells}
    if any(kind_of(type_name.removesuffix("[]")) in ("nested", "list") for type_name in types):
        raise InputError(f"{listing(cells)} holds more than plain items. Take it apart with --query.")
    texts = [",".join(filter(None, row)) for row in zip(*(sample[name] for name in cells), strict=True)]
    texts = list(filter(None, texts))
    is_text = {kind_of(type_name) for type_name in types} <= {"text", "enum"}
    sign = character(reading.options.item_separator, "--item-separator")
    # Without quotes around it, {a, b} has been cut into several cells.
    is_cut = (
        source.is_delimited
        and all(map(is_bracketed, texts))
        and not all(map(is_bracketed, filter(None, sample[cells[0]])))
    )
    if is_text and (len(cells) == 1 or is_cut or sign):
        sign = sign or item_separator(texts)
        if not reading.options.item_separator:
            if any(sign in text for text in texts):
                reading.notes.append(f"The items in a cell are separated by {sign!r}.")
            else:
                reading.warnings.append(
                    "Each cell is one item. If it holds several, give --item-separator, such as space."
                )
            reading.recognise(item_separator=sign)
    items = reading.session.subquery(
        "reading/list_items",
        rows=rows.source.relation,
        number=rows.number,
        cells=source.kinds(cells),
        as_text=len(types) > 1,
        sign=sign if is_text else None,
        pattern=sign and (r"\s" if sign == " " else rf"\x{{{ord(sign):x}}}"),
        cleaned=source.is_file and bool(types & {"VARCHAR", "VARCHAR[]"}),
    )
    return rows.lines(reading, items, cells[0] if source.has_header and (len(cells) == 1 or is_cut) else None)


def _doubt_first_row(reading: Reading, sample: Sample, cells: Sequence[str]) -> None:
    first = [cell for name in cells for cell in sample[name][:1] if cell]
    later = [cell for name in cells for cell in sample[name][1:] if cell]
    if len(cells) > 1 and not {*first} & {*later} and 2 * len({*later}) < len(later):
        reading.warnings.append(
            f"The first row is read as a basket, though its items do not recur: {listing(first, 3)}. "
            "If it is a title or a header, give --header yes."
        )


def _is_list(source: Source, sample: Sample, name: str) -> bool:
    cells = list(filter(None, sample[name]))
    is_written_list = all(map(is_bracketed, cells)) and are_lists(cells)
    return kind_of(source.columns[name]) == "list" or (is_written_list and source.has_header)


def _item_columns(reading: Reading, source: Source, sample: Sample, free: list[str]) -> list[str]:
    lists = [name for name in free if _is_list(source, sample, name)]
    numbered = matching(NUMBERED_ITEM, free)
    named = matching(ITEMS, lists) or lists or numbered or matching(ITEMS, free) or matching(ITEM, free)
    if len(named) > 1 and named != numbered:
        raise InputError(
            f"It is not clear which column lists the items. Give --item with one of: {listing(named)}."
        )
    unnamed = free[1:] if not named and _is_count(sample, free) else free
    found = named + _overflow(source, named) if named else unnamed
    if left := [name for name in free if name not in found]:
        reading.notes.append(f"Not read as items: {listing(left)}.")
    return found


def _overflow(source: Source, cells: list[str]) -> list[str]:
    """The cells by which rows are longer than a header that ends in the items."""
    names = list(source.columns)
    later = names[max(map(names.index, cells)) + 1 :]
    is_unnamed = all(UNNAMED.fullmatch(name) for name in later)
    return later if source.is_delimited and source.has_header and is_unnamed else []


def _is_count(sample: Sample, columns: Sequence[str]) -> bool:
    """Whether the first column says how many of the others are filled."""
    rows = list(zip(*(sample[name] for name in columns), strict=True))
    counts = all(row[0] == str(sum(map(bool, row[1:]))) for row in rows)
    return counts and not all(cell.isdigit() for row in rows for cell in row[1:] if cell)


def _is_id(sample: Sample, columns: Sequence[str]) -> bool:
    """Whether the first column is numbered, like T1 and T2, and the items are not numbered that way."""
    ids = sample[columns[0]]
    forms = {re.sub(r"\d+", "0", cell or "") for cell in ids}
    others = {re.sub(r"\d+", "0", cell) for name in columns[1:] for cell in sample[name] if cell}
    return len(ids) > 1 and are_unique(ids) and len(forms) == 1 and "0" in min(forms) and not forms & others
