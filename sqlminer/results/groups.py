"""Finds each mined item's value in a column of the catalog or the source."""

from sqlminer.errors import InputError
from sqlminer.expressions import quoted_column
from sqlminer.reading import read_again
from sqlminer.results.stored import Stored
from sqlminer.steps.relations import Table


def groups_of_items(stored: Stored, column: str) -> Table:
    """`item, value`, both as text. An item with several values gets that of most of its lines."""
    session = stored.session
    stored.require_source()
    # Read as a segment, the column comes with every line, under each name that the line is mined as.
    as_segment = {"by": quoted_column(session.engine, column), "value": None, "customer": "none"}
    try:
        lines = read_again(session, stored.plan, as_segment, stored.schema, keep_filters=True)
    except InputError as error:
        raise InputError(f"--across takes a column of the run's catalog or source. {error}") from error
    return session.table("commands/findings:groups", lines=lines.relation)
