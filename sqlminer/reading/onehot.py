"""The onehot layout: a column for each item, marked in the baskets that hold it."""

import os
import re

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.reading.columns import UNNAMED, require_scalar
from sqlminer.reading.rows import Rows, given_columns, named_id
from sqlminer.reading.shapes import ABSENT, PRESENT, are_flags, are_unique
from sqlminer.reading.source import Needed, Reading, Source, Transactions


def spread(reading: Reading, source: Source, needed: Needed) -> Transactions:
    session, sample = reading.session, reading.sample(source, source.columns)
    basket, given = given_columns(reading, source)
    first = next(iter(source.columns))
    if not basket and first not in (*given, *needed.apart):
        # The ids 0 and 1 look like marks, and a ticket may be an item.
        unmarked = [name for name in source.columns if not are_flags(sample[name]) or len(sample[name]) < 3]
        basket = named_id(source, sample, [name for name in unmarked if name not in given])
        if not basket and not are_flags(sample[first]) and are_unique(sample[first]):
            basket = [first]
    cells = given or [name for name in source.columns if name not in (*basket, *needed.apart)]
    if not given and (left := [name for name in cells if _describes(sample[name])]):
        reading.warnings.append(f"Not read as items, since they hold no marks: {listing(left)}.")
        cells = [name for name in cells if name not in left]
    require_scalar(source, cells, "--item")
    # Where blank means no and there is no id, a row of blanks is an empty basket.
    is_ticked = all(cell is None or cell.lower() in PRESENT for name in cells for cell in sample[name])
    if source.with_blanks and is_ticked and not basket:
        source = source.with_blanks()
        reading.notes.append("A row of empty cells counts as an empty basket.")
    rows = Rows.store(reading, source, basket, cells, needed)
    marks = session.table(
        "reading/marks",
        rows=rows.source.relation,
        number=rows.number,
        basket=basket,
        cells=cells,
        present=PRESENT,
        absent=ABSENT,
    )
    for is_count, number, place, mark in session.tuples("reading/odd_marks", marks=marks):
        found = f"The column {cells[place - 1]} holds {mark!r} in data row {number:,}"
        if not is_count:
            raise InputError(
                f"{found}, which says neither yes nor no. Correct it, or name the columns with --item. "
                "For columns of values, give --layout attributes."
            )
        reading.warnings.append(f"{found}. Every number above 0 counts as yes; check that it is not a total.")
    named = [name for name in cells if not UNNAMED.fullmatch(name)]
    prefix = re.sub(r"[^.=]*\Z", "", os.path.commonprefix(named))  # noqa: RUF071
    if len(named) > 1 and prefix and prefix not in cells:
        reading.notes.append(f"The prefix {prefix} is dropped from the items' names.")
        cells = [name.removeprefix(prefix).strip() for name in cells]
    return rows.lines(reading, session.subquery("reading/marked", marks=marks, names=cells))


def _describes(cells: list[str | None]) -> bool:
    """Whether a column has neither marks nor counts, as a day or a store has."""
    filled = [cell.strip() for cell in cells if cell and cell.strip()]
    is_amount = all(re.fullmatch(r"\d+([.,]\d+)?", cell) for cell in filled)
    marks = sum(are_flags([cell]) for cell in filled)
    return bool(filled) and not marks and (not is_amount or len(filled) == len(cells) > 3)
