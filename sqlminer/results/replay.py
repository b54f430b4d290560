"""Writes a run as a script that makes the same result tables in a plain SQL client."""

from collections.abc import Sequence

from sqlminer.engines.base import ResultTable
from sqlminer.errors import InputError
from sqlminer.options import Options
from sqlminer.results.schema import OPTIONAL_COLUMNS, TABLES, column_comments
from sqlminer.session import Session
from sqlminer.sources import Lines
from sqlminer.steps.relations import Query, Relation, WorkTable, lineage
from sqlminer.version import __version__

_HEADER = """\
-- Association rules by sqlminer {version}, as SQL for {dialect}.
-- Options: {options}
--
-- This script is unrolled for the data that it was written on: it has the levels, the slices and the
-- thresholds that this data needed. Other data may need more levels, so the script checks what it has
-- read, and stops with an error rather than give an incomplete result.
-- Have the client stop at the first error.
"""
_OTHER_DATA = (
    "This script was unrolled for other data, and its result could be incomplete. "
    "Write it again with sqlminer run --sql-out."
)


def refuse_frames(options: Options) -> None:
    if not all(given is None or isinstance(given, str) for given in (options.source, options.catalog)):
        raise InputError("--sql-out needs data that a SQL client can read, not a data frame. Store it first.")


class Replay:
    """Made once the source is read, and from the same snapshot."""

    def __init__(self, session: Session, lines: Lines) -> None:
        self._session, self._options = session, lines.options
        # What the mining decides on. Money is left out: a sum of floats differs from one run to the next.
        inputs = filter(None, (lines.relation, lines.labels, lines.related))
        self._guards = [self._guard(relation) for relation in inputs]
        queries = [*self._guards, *(table.made_by for table in lineage(self._guards))]
        if any(external.is_private for query in queries for external in query.externals):
            raise InputError(
                "--sql-out needs data that a SQL client can read, and this file is read through Python. "
                "Store it with sqlminer load first."
            )

    def script(self, tables: Sequence[ResultTable]) -> str:
        engine, into = self._session.engine, self._options.into
        script = engine.script(into)
        reading = lineage(self._guards)
        mining = [step for step in lineage(table.query for table in tables) if step not in reading]
        ours = engine.result_tables(into)
        theirs = [name.lower() for name in engine.comments(into) if name not in ours]
        replaced = {
            name: list(column_comments(name, OPTIONAL_COLUMNS)) for name in TABLES if name not in theirs
        }

        def made(steps: list[WorkTable]) -> list[str]:
            return [sql for step in steps for sql in script.table(step)]

        sections = {
            "Read the source": script.begin() + made(reading),
            "Stop on other data": [sql for guard in self._guards for sql in script.guard(guard, _OTHER_DATA)],
            "Mine": made(mining),
            "Publish": script.publish(tables, replaced),
            "Tidy up": script.end(reading + mining),
        }
        header = _HEADER.format(version=__version__, dialect=engine.dialect, options=self._options.to_json())
        return header + "".join(
            f"\n\n-- ===== {title} =====\n" + "".join(f"\n{_ended(sql)}\n" for sql in statements)
            for title, statements in sections.items()
        )

    def _guard(self, relation: Relation) -> Query:
        session = self._session
        columns = [name for name in session.columns(relation) if name != "value"]
        n, checksum = session.first("replay/fingerprint", relation=relation, columns=columns)
        fingerprint = session.subquery("replay/fingerprint", relation=relation, columns=columns)
        return session.query("replay/changed", fingerprint=fingerprint, n=n, checksum=checksum)


def _ended(sql: str) -> str:
    sql = sql.rstrip()
    return sql + ("\n;" if "--" in sql.rpartition("\n")[2] else ";")
