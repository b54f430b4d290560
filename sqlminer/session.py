"""The one place where steps are run, timed and logged, and where work tables are tracked."""

import logging
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

from sqlminer.engines.base import Engine, Fetched, ResultTable, Row
from sqlminer.errors import SqlminerError
from sqlminer.templates import render

log = logging.getLogger("sqlminer")
log.addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Table:
    """A work table, or a union of some. It renders as SQL that can follow FROM and take an alias."""

    sql: str
    rows: int

    @property
    def is_stored(self) -> bool:
        return not self.sql.startswith("(")

    def __str__(self) -> str:
        return self.sql


# What a step can read: a work table, or the SQL of a table name or parenthesised subquery.
Relation = Table | str


def union(tables: Sequence[Table]) -> Table:
    if len(tables) == 1:
        return tables[0]
    selects = " UNION ALL ".join(f"SELECT * FROM {table}" for table in tables)
    return Table(f"({selects})", sum(table.rows for table in tables))


@dataclass(frozen=True)
class Progress:
    """What a progress callback receives. `size` and the counts are set when a level is finished."""

    stage: str
    size: int | None = None
    candidates: int | None = None
    frequent: int | None = None


@dataclass(frozen=True)
class Statement:
    """How a work table was made."""

    table: str
    select: str
    values: Sequence[Any]


class Session:
    def __init__(self, engine: Engine, progress: Callable[[Progress], object] | None = None) -> None:
        self.engine = engine
        self.report = progress or (lambda _: None)
        self.journal: list[Statement] = []
        self.prefix = f"sqlminer_{os.urandom(3).hex()}"
        self._numbers = count(1)
        self._live: set[str] = set()

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        # A lost connection or an aborted transaction takes the work tables with it.
        with suppress(SqlminerError):
            self.engine.drop(sorted(self._live))

    def select(self, step: str, /, **context: object) -> str:
        return render(step, self.engine.dialect, **context)

    def inline(self, step: str, /, **context: object) -> str:
        """The step as a subquery, for another step to read."""
        return f"(\n{self.select(step, **context)}\n)"

    def table(self, step: str, bind: Sequence[Any] = (), /, **context: object) -> Table:
        """Store the step's rows in a work table. `bind` fills `$1`, `$2` and so on."""
        name = self.work_name(step.rpartition("/")[2])
        select = self.select(step, **context)
        self._live.add(name)
        with self._running(step, select):
            rows = self.engine.materialize(name, select, bind)
        self.journal.append(Statement(name, select, bind))
        return Table(name, rows)

    def rows(self, step: str, bind: Sequence[Any] = (), /, **context: object) -> list[Row]:
        return self._fetch(step, bind, context).rows

    def records(self, step: str, bind: Sequence[Any] = (), /, **context: object) -> list[dict[str, Any]]:
        columns, rows = self._fetch(step, bind, context)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def row(self, step: str, bind: Sequence[Any] = (), /, **context: object) -> Row:
        return self.rows(step, bind, **context)[0]

    def values(self, columns: Mapping[str, str], rows: Sequence[Sequence[Any]]) -> Table:
        """A small work table of one or more rows of bound values. `columns` maps names to types."""
        bind = [value for row in rows for value in row]
        return self.table("values", bind, names=list(columns), types=list(columns.values()), rows=len(rows))

    def publish(self, schema: str, tables: Sequence[ResultTable], obsolete: Sequence[str] = ()) -> None:
        with self._running("publish", "\n".join(table.select for table in tables)):
            self.engine.publish(schema, tables, obsolete)

    def drop(self, *tables: Table) -> None:
        """Free large work tables before the session ends."""
        names = [table.sql for table in tables if table.sql in self._live]
        self.engine.drop(names)
        self._live.difference_update(names)

    def work_name(self, purpose: str) -> str:
        return f"{self.prefix}_{next(self._numbers)}_{purpose}"

    def _fetch(self, step: str, bind: Sequence[Any], context: Mapping[str, object]) -> Fetched:
        select = self.select(step, **context)
        with self._running(step, select):
            return self.engine.fetch(select, bind)

    @contextmanager
    def _running(self, step: str, select: str) -> Iterator[None]:
        log.debug("%s:\n%s", step, select)
        started = time.perf_counter()
        try:
            yield
        except SqlminerError as error:
            error.add_note(f"in the step {step}")
            raise
        log.info("%s took %.4f s", step, time.perf_counter() - started)
