"""Writes a workbook's sheet as text, so that it is read like any other delimited file."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import fastexcel

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.reading.columns import find
from sqlminer.reading.context import Reading
from sqlminer.reading.header import FIRST_LINES, detect_head
from sqlminer.reading.source import Source
from sqlminer.reading.text_files import open_text
from sqlminer.steps.relations import select_all


def open_workbooks(reading: Reading, name: str, paths: Sequence[Path]) -> Source:
    reading = replace(reading, options=replace(reading.options, separator=",", encoding="utf-8"))
    return open_text(reading, name, {_sheet_as_text(reading, path): path.name for path in paths})


def _sheet_as_text(reading: Reading, path: Path) -> Path:
    """The sheet that --sheet names, else the only one with rows, else the only one with the right header."""
    session, given = reading.session, reading.options.sheet
    try:
        book = fastexcel.read_excel(path)
        names = [name for name in book.sheet_names if not given or name == find(given, book.sheet_names)]
        sheets = [book.load_sheet(name, header_row=None, dtypes="string") for name in names]
    except fastexcel.FastExcelError as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"{path.name} cannot be read as a workbook. Save it again. {reason}") from error
    if given and not sheets:
        raise InputError(
            f"{path.name} has no sheet {given}. Give --sheet with one of: {listing(book.sheet_names)}."
        )
    filled = [sheet for sheet in sheets if sheet.height and sheet.width]
    if not filled:
        raise InputError(f"{path.name} is empty. Export it again.")
    copies = {}
    for sheet in [sheet for sheet in filled if sheet.visible == "visible"] or filled:
        copies[sheet.name] = copy = reading.scratch_file("sheet.csv")
        session.write_file(select_all(session.register(sheet)), copy, "FORMAT csv, HEADER false")
    fitting = [name for name, copy in copies.items() if len(copies) == 1 or _fits(reading, copy)]
    if len(fitting) != 1:
        advice = (
            "Save the catalog as a file of its own. Sheets"
            if reading.is_catalog
            else "Give --sheet with one of"
        )
        raise InputError(f"It is not clear which sheet of {path.name} to read. {advice}: {listing(copies)}.")
    if len(sheets) > 1:
        reading.notes.append(f"Read the sheet {fitting[0]} of {path.name}.")
    return copies[fitting[0]]


def _fits(reading: Reading, copy: Path) -> bool:
    with copy.open(encoding="utf-8", newline="") as text:
        head = detect_head(list(islice(text, FIRST_LINES)), reading.options, is_catalog=reading.is_catalog)
    return head.has_known_names and all(find(name, head.names) for name in reading.options.item)
