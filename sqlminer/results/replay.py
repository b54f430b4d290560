"""Writes a run as a script that makes the same result tables in a plain SQL client."""

from collections.abc import Sequence

from sqlminer.engines.base import ResultTable
from sqlminer.errors import InputError
from sqlminer.options import Options
from sqlminer.reading import Lines
from sqlminer.results.schema import TABLES, Extras, column_comments
from sqlminer.session import Session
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


class Replay:
    """Made once the source is read, and from the same snapshot."""

    def __init__(self, session: Session, lines: Lines, options: Options) -> None:
        self._session, self._options = session, options
        # What the mining decides on. Money is left out: a sum of floats differs from one run to the next.
        inputs = filter(None, (lines.relation, lines.labels, lines.related, lines.shelves))
        self._guards = [self._guard(relation) for relation in inputs]
        queries = [*self._guards, *(table.made_by for table in lineage(self._guards))]
        if any(external.is_private for query in queries for external in query.externals):
            raise InputError(
                "--sql-out needs data that a SQL client can read, not a data frame or a file that Python "
                "has to rewrite. Store it with sqlminer load first."
            )

    def script(self, tables: Sequence[ResultTable]) -> str:
        engine, into = self._session.engine, self._options.output.into
        script = engine.script(into)
        tables = [table for table in tables if not table.keeps_rows]  # playing the script is no new run
        reading = lineage(self._guards)
        mining = [made for made in lineage(table.query for table in tables) if made not in reading]
        ours = engine.result_tables(into)
        theirs = [name.lower() for name in engine.comments(into) if name not in ours]
        replaced = {
            name: list(column_comments(name, Extras())) for name in TABLES if name not in (*theirs, "runs")
        }

        def statements_for(work_tables: list[WorkTable]) -> list[str]:
            return [sql for table in work_tables for sql in script.table(table)]

        sections = {
            "Read the source": script.begin() + statements_for(reading),
            "Stop on other data": [sql for guard in self._guards for sql in script.guard(guard, _OTHER_DATA)],
            "Mine": statements_for(mining),
            "Publish": script.publish(tables, replaced),
            "Tidy up": script.end(reading + mining),
        }
        header = _HEADER.format(version=__version__, dialect=engine.dialect, options=self._options.to_json())
        return header + "".join(
            f"\n\n-- ===== {title} =====\n" + "".join(f"\n{_with_semicolon(sql)}\n" for sql in statements)
            for title, statements in sections.items()
        )

    def _guard(self, relation: Relation) -> Query:
        session = self._session
        columns = [name for name in session.columns(relation) if name != "value"]
        fingerprint = session.subquery("results/replay:fingerprint", relation=relation, columns=columns)
        (today,) = session.read(fingerprint)
        return session.query("results/replay:changed", fingerprint=fingerprint, **today)


def _with_semicolon(sql: str) -> str:
    """A comment in the last line would swallow it."""
    sql = sql.rstrip()
    return sql + ("\n;" if "--" in sql.rpartition("\n")[2] else ";")
