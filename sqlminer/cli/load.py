"""`sqlminer load`."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from sqlminer.api import load as api
from sqlminer.cli.parameters import Json, with_options
from sqlminer.cli.terminal import counted, show_facts, show_json, warn
from sqlminer.names import listing
from sqlminer.sources.loading import DEFAULT_TABLE


@with_options(names=api.LOAD_OPTIONS)
def load(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A file, or a glob in quotes.")],
    db: Annotated[str, typer.Option("--db", metavar="FILE", help="A DuckDB file; created if it is new.")],
    table: Annotated[
        str, typer.Option("--table", metavar="NAME", help="The table to write.")
    ] = DEFAULT_TABLE,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the table if it exists.")] = False,
    json: Json = False,
    **given: Any,
) -> None:
    """Store a file in any layout as a table with one line per item.

    \b
    Examples:
      sqlminer load orders.csv --db shop.duckdb
      sqlminer load 'exports/*.csv' --db shop.duckdb --replace
      sqlminer load articles.xlsx --db shop.duckdb --table catalog
    """
    loaded = api.load(file, db, table=table, replace=replace, **given)
    warn(loaded.warnings)
    if json:
        show_json(asdict(loaded))
        return
    keys = f", basket {loaded.basket[0]}, item {loaded.item[0]}" if loaded.layout else ""
    show_facts(
        ("Source", file),
        *(("", note) for note in loaded.notes),
        ("Stored", f"{counted(loaded.lines, 'line')} in the table {loaded.table}{keys}"),
        ("Columns", listing(f"{name} {type_name}" for name, type_name in loaded.columns.items())),
    )
