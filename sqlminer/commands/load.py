"""`sqlminer load`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from sqlminer.checks import name_or_frame
from sqlminer.commands.answers import Answer, Block, Facts, counted
from sqlminer.commands.declaration import Parameter, command, unchecked
from sqlminer.engines import open_engine
from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.options import SOURCE, Options, ReadingOptions
from sqlminer.reading import is_outside_database
from sqlminer.reading.loading import DEFAULT_TABLE, LoadedTable, load_table
from sqlminer.session import Session

EXAMPLES = """
sqlminer load orders.csv --db shop.duckdb
sqlminer load 'exports/*.csv' --db shop.duckdb --replace
sqlminer load articles.xlsx --db shop.duckdb --table catalog
"""
_OF_THE_FILE = [name for name, option in ReadingOptions.declared().items() if option.section == SOURCE]


@dataclass(frozen=True)
class Loaded(LoadedTable, Answer):
    def display(self) -> Iterator[Block]:
        keys = f", basket {self.basket[0]}, item {self.item[0]}" if self.layout else ""
        yield Facts(
            [
                ("Source", self.source),
                *(("", note) for note in self.notes),
                ("Stored", f"{counted(self.lines, 'line')} in the table {self.table}{keys}"),
                ("Columns", listing(f"{name} {type_name}" for name, type_name in self.columns.items())),
            ]
        )


@command(
    options=[*(name for name in _OF_THE_FILE if name not in ("source", "query", "from_")), "into"],
    is_job=True,
)
def load(
    file: Annotated[
        Any, Parameter("FILE", "A file, or a glob in quotes.", name_or_frame, is_positional=True)
    ],
    db: Annotated[Any, Parameter("FILE", "A DuckDB file; created if it is new.", unchecked)],
    *,
    table: Annotated[str, Parameter("NAME", "The table to write.")] = DEFAULT_TABLE,
    replace: Annotated[bool, Parameter("", "Overwrite the table if it exists.", unchecked)] = False,
    **options: Any,
) -> Loaded:
    """Store a file in any layout as a table with one line per item.

    `file` may also be a data frame. The options say how to read it, as they do for `mine`.
    """
    checked = Options.checked(options | {"source": file})
    if not is_outside_database(checked.reading):
        raise InputError(f"There is no file {file}. Check the path.")
    if db in (None, ":memory:"):
        raise InputError("load needs a database that keeps the table. Give a file with --db.")
    with open_engine(db, "create") as engine, Session(engine) as session:
        return Loaded(**vars(load_table(session, checked.reading, checked.output.into, table, replace)))
