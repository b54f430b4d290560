"""Writes a workbook's sheet as text, so that it is read like any other delimited file."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import duckdb

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.reading.columns import find
from sqlminer.reading.delimited import TextFile
from sqlminer.reading.header import HEAD_LINES, find_head
from sqlminer.reading.source import Reading


def sheet_as_text(reading: Reading, path: Path, wanted: Sequence[str] | None) -> TextFile:
    """The sheet that --sheet names, else the only one with rows, else the only one with the right header."""
    import fastexcel

    given = reading.options.sheet if wanted is None else None
    try:
        book = fastexcel.read_excel(path)
        names = book.sheet_names
        if given:
            if not (name := find(given, names)):
                raise InputError(
                    f"{path.name} has no sheet {given}. Give --sheet with one of: {listing(names)}."
                )
            names = [name]
        sheets = [book.load_sheet(name, header_row=None, dtypes="string") for name in names]
    except fastexcel.FastExcelError as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"{path.name} cannot be read as a workbook. Save it again. {reason}") from error
    filled = [sheet for sheet in sheets if sheet.height and sheet.width]
    visible = [sheet for sheet in filled if sheet.visible == "visible"] or filled
    copies = {sheet.name: _written(reading, sheet) for sheet in visible}
    if not copies:
        raise InputError(f"{path.name} is empty. Export it again.")
    fitting = [name for name, copy in copies.items() if len(copies) == 1 or _fits(reading, copy, wanted)]
    if len(fitting) != 1:
        step = (
            "Give --sheet with one of" if wanted is None else "Save the catalog as a file of its own. Sheets"
        )
        raise InputError(f"It is not clear which sheet of {path.name} to read. {step}: {listing(copies)}.")
    if len(sheets) > 1:
        reading.notes.append(f"Read the sheet {fitting[0]} of {path.name}.")
    return TextFile(copies[fitting[0]], path.name, separator=",")


def _written(reading: Reading, sheet: Any) -> Path:
    path = reading.scratch_file("sheet.csv")
    with duckdb.connect() as connection:
        connection.execute("SET enable_progress_bar = false")
        connection.register("sheet", sheet)
        connection.execute("COPY sheet TO $1 (FORMAT csv, HEADER false)", [str(path)])
    return path


def _fits(reading: Reading, copy: Path, wanted: Sequence[str] | None) -> bool:
    with copy.open(encoding="utf-8", newline="") as text:
        head = find_head(list(islice(text, HEAD_LINES)), ",", reading.options, wanted)
    return head.is_certain and all(find(name, head.names or ()) for name in wanted or ())
