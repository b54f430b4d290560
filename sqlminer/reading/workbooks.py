"""Writes a workbook's sheet as text, so that it is read like any other delimited file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import fastexcel
import pyarrow
import pyarrow.csv
from xlsxwriter.utility import xl_rowcol_to_cell

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.reading.columns import find
from sqlminer.reading.context import Reading
from sqlminer.reading.source import Source
from sqlminer.reading.text_files import open_text, read_head

_ERRORS = {
    "NA": "#N/A",
    "Div0": "#DIV/0!",
    "Name": "#NAME?",
    "Ref": "#REF!",
    "Num": "#NUM!",
    "Null": "#NULL!",
}


def open_workbooks(reading: Reading, name: str, paths: Sequence[Path]) -> Source:
    reading = replace(reading, options=replace(reading.options, separator=",", encoding="utf-8"))
    return open_text(reading, name, {_chosen_sheet(reading, path): path.name for path in paths})


def _chosen_sheet(reading: Reading, path: Path) -> Path:
    """The sheet that --sheet names, else the only one with rows, else the only one with the right header."""
    given = reading.options.sheet
    try:
        book = fastexcel.read_excel(path)
        names = [name for name in book.sheet_names if not given or name == find(given, book.sheet_names)]
        sheets = [book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in names]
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
    visible = [sheet for sheet in filled if sheet.visible == "visible"] or filled
    copies = {sheet.name: _as_text(sheet, reading.scratch_file("sheet.csv")) for sheet in visible}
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


def _as_text(sheet: fastexcel.ExcelSheet, path: Path) -> Path:
    """An error cell says where it stands, for the message about a number that cannot be read."""
    rows, errors = sheet.to_arrow_with_errors()
    by_column: dict[int, dict[int, str]] = defaultdict(dict)
    for error in errors.errors if errors else ():
        row, column = error.offset_position
        shown = _ERRORS.get("".join(re.findall(r"Error\((\w+)", error.detail)), "#VALUE!")
        place = xl_rowcol_to_cell(row, sheet.selected_columns[column].absolute_index)
        by_column[column][row] = f"{shown} in the cell {place}"
    for column, texts in by_column.items():
        cells = [texts.get(row, cell) for row, cell in enumerate(rows[column].to_pylist())]
        rows = rows.set_column(column, rows.field(column), pyarrow.array(cells, rows.field(column).type))
    pyarrow.csv.write_csv(rows, path, pyarrow.csv.WriteOptions(include_header=False))
    return path


def _fits(reading: Reading, copy: Path) -> bool:
    try:
        head = read_head(reading, copy, copy.name)
    except InputError:
        return False
    return head.has_known_names and all(find(name, head.names) for name in reading.options.item)
