"""The files that results came from, which no output may replace."""

import re

from sqlminer.results.stored import Record, Stored
from sqlminer.session import Session

_FILE_IN_SQL = re.compile(r"""(?=(['"])([^'"\n]+\.\w+)\1)""")


def inputs_of(stored: Stored) -> list[object]:
    return inputs_named(stored.session, stored.options)


def inputs_named(session: Session, options: Record) -> list[object]:
    """The databases, the source and the catalog, and the files that the run's query or a view names."""
    databases, views = session.engine.files_in_use()
    queries = "\n".join([options.get("query") or "", *views])
    named = [found[2] for found in _FILE_IN_SQL.finditer(queries)]
    return [options.get("source"), options.get("catalog"), *databases, *named]
