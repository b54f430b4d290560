"""`sqlminer export`."""

from dataclasses import asdict
from typing import Annotated

import typer

from sqlminer.api import export as api
from sqlminer.cli.parameters import Db, Into, Json, Segment
from sqlminer.cli.terminal import counted, show, show_json, warn
from sqlminer.options import DEFAULT_SCHEMA


def export(
    db: Db,
    out: Annotated[str, typer.Option("--out", metavar="FILE", help=".csv, .parquet, .json, .xlsx or .pmml.")],
    table: Annotated[str, typer.Option("--table", metavar="NAME", help="Any result table.")] = "rules",
    segment: Segment = None,
    limit: Annotated[
        int | None,
        typer.Option("--limit", metavar="N", min=1, help="A shortlist: the first N of sqlminer rules."),
    ] = None,
    excel: Annotated[
        str | None,
        typer.Option(
            "--excel", metavar="en|de", help="CSV for Excel: a BOM; in German, semicolon and decimal comma."
        ),
    ] = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="CSV with no guard on texts that look like formulas.")
    ] = False,
    into: Into = DEFAULT_SCHEMA,
    json: Json = False,
) -> None:
    """Write a result table to a file that other systems read.

    \b
    Examples:
      sqlminer export --db shop.duckdb --out shortlist.xlsx --limit 50
      sqlminer export --db shop.duckdb --table cross_sell --out cross_sell.csv --exact
      sqlminer export --db shop.duckdb --out regeln.csv --excel de
    """
    done = api.export(db, out, table=table, into=into, segment=segment, limit=limit, excel=excel, exact=exact)
    warn(done.warnings)
    if json:
        show_json(asdict(done))
    else:
        show(f"Wrote {counted(done.rows, 'row')} of {done.table} to {done.out}.")
