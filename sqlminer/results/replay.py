"""Writes a run as a script that makes the same result tables in a plain SQL client."""

import re
from collections.abc import Sequence
from pathlib import Path

from sqlminer.engines.base import ResultTable
from sqlminer.engines.script import with_values
from sqlminer.errors import InputError
from sqlminer.options import Options
from sqlminer.results.schema import OPTIONAL_COLUMNS, TABLES, described
from sqlminer.session import Session, Statement
from sqlminer.sources import Lines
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
# Where a workbook or an irregular text file is rewritten for DuckDB, until it has been read.
_SCRATCH = re.compile(r"'([^'\n]*[/\\]sqlminer-\w+)[/\\]")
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
        self._guards = [self._guard(str(relation)) for relation in inputs]
        self._needed(self._guards)

    def script(self, tables: Sequence[ResultTable]) -> str:
        engine, into = self._session.engine, self._options.into
        script = engine.script(into)
        reading = self._needed(self._guards)
        mining = [step for step in self._needed([table.select for table in tables]) if step not in reading]
        ours = engine.owned(into)
        theirs = [name.lower() for name in engine.comments(into) if name not in ours]
        replaced = [described(name, "", absent=OPTIONAL_COLUMNS) for name in TABLES if name not in theirs]

        def made(steps: list[Statement]) -> list[str]:
            return [sql for s in steps for sql in script.table(s.table, with_values(s.select, s.values))]

        sections = {
            "Read the source": script.begin() + made(reading),
            "Stop on other data": [sql for guard in self._guards for sql in script.guard(guard, _OTHER_DATA)],
            "Mine": made(mining),
            "Publish": script.publish(tables, replaced),
            "Tidy up": script.end([step.table for step in reading + mining]),
        }
        header = _HEADER.format(version=__version__, dialect=engine.dialect, options=self._options.to_json())
        return header + "".join(
            f"\n\n-- ===== {title} =====\n" + "".join(f"\n{_ended(sql)}\n" for sql in statements)
            for title, statements in sections.items()
        )

    def _guard(self, relation: str) -> str:
        session = self._session
        columns = [name for name in session.engine.columns(relation) if name != "value"]
        n, checksum = session.row("replay/fingerprint", relation=relation, columns=columns)
        fingerprint = session.inline("replay/fingerprint", relation=relation, columns=columns)
        return session.select("replay/changed", fingerprint=fingerprint, n=n, checksum=checksum)

    def _needed(self, selects: Sequence[str]) -> list[Statement]:
        """The statements that these queries depend on, in the order they were run."""
        work_table = re.compile(rf"{self._session.prefix}_\w+")
        wanted = set(work_table.findall(" ".join(selects)))
        needed = []
        for statement in reversed(self._session.journal):
            if statement.table in wanted:
                needed.append(statement)
                wanted.update(work_table.findall(statement.select))
        copies = [folder for statement in needed for folder in _SCRATCH.findall(statement.select)]
        if wanted - {step.table for step in needed} or not all(Path(folder).exists() for folder in copies):
            raise InputError(
                "--sql-out needs data that a SQL client can read, and this file is read through Python. "
                "Store it with sqlminer load first."
            )
        return needed[::-1]


def _ended(sql: str) -> str:
    sql = sql.rstrip()
    return sql + ("\n;" if "--" in sql.rpartition("\n")[2] else ";")
