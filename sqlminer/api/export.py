"""`sqlminer.export`."""

import os
from typing import Any

from sqlminer.options import DEFAULT_SCHEMA, item_name, one_of, text, whole_number
from sqlminer.output.export import EXCEL_LANGUAGES, Exported, Target, export_table
from sqlminer.output.inputs import inputs_of
from sqlminer.results.stored import open_results
from sqlminer.session import log


def export(
    db: Any,
    out: str | os.PathLike[str],
    *,
    table: str = "rules",
    into: str = DEFAULT_SCHEMA,
    segment: object = None,
    limit: int | None = None,
    excel: str | None = None,
    exact: bool = False,
) -> Exported:
    """Write a result table as .csv, .parquet, .json or .xlsx, or the rules as .pmml.

    With `limit`, it writes the start of the list of `sqlminer.rules`.
    `excel` is "en" or "de" for a CSV file that Excel opens rightly in that language. With `exact`, a CSV
    file's texts are not guarded against being run as formulas.
    """
    language = None if excel is None else one_of(EXCEL_LANGUAGES)(excel, "--excel")
    most = whole_number(limit, "--limit") if limit else None
    name = None if segment is None else item_name(segment, "--segment")
    with open_results(db, into) as stored:
        target = Target(text(out, "--out"), inputs_of(stored), language, exact)
        exported = export_table(stored, text(table, "--table"), target, name, most)
    for warning in exported.warnings:
        log.warning(warning)
    return exported
