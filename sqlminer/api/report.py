"""`sqlminer.report`."""

import os
from typing import Any

from sqlminer.errors import InputError
from sqlminer.options import DEFAULT_SCHEMA, text
from sqlminer.output.report import Reported, write_report
from sqlminer.results.stored import open_results

DEFAULT_TITLE = "What sells together"


def report(
    db: Any, out: str | os.PathLike[str], *, into: str = DEFAULT_SCHEMA, title: str = DEFAULT_TITLE
) -> Reported:
    """Write the results as one HTML page that needs no server and no network."""
    name = text(out, "--out")
    if not name.lower().endswith((".html", ".htm")):
        raise InputError(f"The report is a web page. End {name} with .html, or use sqlminer export.")
    with open_results(db, into) as stored:
        return write_report(stored, name, text(title, "--title"))
