"""`sqlminer report`."""

from dataclasses import asdict
from typing import Annotated

import typer

from sqlminer.api import report as api
from sqlminer.cli.parameters import Db, Into, Json
from sqlminer.cli.terminal import counted, show, show_json
from sqlminer.options import DEFAULT_SCHEMA


def report(
    db: Db,
    out: Annotated[str, typer.Option("--out", metavar="FILE.html", help="The page.")] = "report.html",
    title: Annotated[str, typer.Option("--title", metavar="TEXT", help="Its heading.")] = api.DEFAULT_TITLE,
    into: Into = DEFAULT_SCHEMA,
    json: Json = False,
) -> None:
    """Write one self-contained page with the findings and a rule explorer.

    \b
    Examples:
      sqlminer report --db shop.duckdb --out report.html
      sqlminer report --db shop.duckdb --into spring --out spring.html --title "Spring range"
    """
    done = api.report(db, out, into=into, title=title)
    if json:
        show_json(asdict(done))
    else:
        rules = counted(done.stored_rules, "rule")
        show(f"Wrote {done.out} ({done.bytes / 1e6:.1f} MB) with {done.rules:,} of {rules}.")
