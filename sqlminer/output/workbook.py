"""Writes rows as an Excel workbook in which text stays text."""

import json
import math
from decimal import Decimal
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from sqlminer.engines.base import Fetched
from sqlminer.errors import InputError

_LONGEST_TEXT = 32_767
_MOST_DIGITS = 15


def write_workbook(table: Fetched, name: str, path: Path) -> None:
    options = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
    try:
        with Workbook(str(path), options) as book:
            _fill(book, book.add_worksheet(name), table)
    except FileCreateError as error:
        raise error.args[0] from error  # the OSError that it wraps


def _fill(book: Any, sheet: Any, table: Fetched) -> None:
    as_text, as_digits = (book.add_format({"num_format": code}) for code in ("@", "0"))
    for column, heading in enumerate(table.columns):
        widest = max(len(str(cell)) for cell in (heading, *(row[column] for row in table.rows[:200])))
        sheet.set_column(column, column, min(widest + 3, 60))
    sheet.write_row(0, 0, table.columns, book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table.rows), len(table.columns) - 1)
    for number, row in enumerate(table.rows, 1):
        for column, cell in enumerate(row):
            if isinstance(cell, bool):
                sheet.write_boolean(number, column, cell)
            elif isinstance(cell, float | Decimal):
                if math.isfinite(cell):
                    sheet.write_number(number, column, cell)
                else:
                    sheet.write_string(number, column, json.dumps(cell))
            elif isinstance(cell, int) and abs(cell) < 10**_MOST_DIGITS:
                sheet.write_number(number, column, cell, as_digits)
            elif cell is not None:
                _write_text(sheet, number, column, str(cell), as_text)


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if len(text) > _LONGEST_TEXT:
        raise InputError(
            f"Row {row:,} has a text of {len(text):,} characters, and a cell of Excel holds "
            f"{_LONGEST_TEXT:,}. Write .csv or .parquet."
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own markup, unless it comes in pieces.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)
