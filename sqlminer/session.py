"""The one place where statements are run, timed and logged, and where work tables are tracked."""

import copy
import logging
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyRelation

from sqlminer.engines.base import Engine, Fetched, InProcessEngine, ResultTable
from sqlminer.errors import SqlminerError
from sqlminer.steps.relations import External, Query, Relation, Table, WorkTable, relations_in, select_all
from sqlminer.steps.templates import render

log = logging.getLogger("sqlminer")
log.addHandler(logging.NullHandler())

Row = dict[str, Any]


@dataclass(frozen=True)
class Progress:
    """What a progress callback receives. `size` and the counts are set when a level is finished."""

    stage: str
    size: int | None = None
    candidates: int | None = None
    frequent: int | None = None


class Session:
    """Runs steps on an engine. Each method takes a step's name, and its template's variables by keyword."""

    def __init__(self, engine: Engine, progress: Callable[[Progress], object] | None = None) -> None:
        self.engine = engine
        self.report = progress or (lambda _: None)
        self._context: dict[str, object] = {}
        self._prefix = f"sqlminer_{os.urandom(3).hex()}"
        self._numbers = count(1)
        self._work_tables: set[str] = set()

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        # A lost connection or an aborted transaction takes the work tables with it.
        with suppress(SqlminerError):
            self.engine.drop(sorted(self._work_tables))

    def with_context(self, **context: object) -> "Session":
        """The same session, with these variables set for every step."""
        extended = copy.copy(self)
        extended._context = self._context | context
        return extended

    def query(self, step: str, values: Sequence[Any] = (), /, **context: object) -> Query:
        sql = render(step, self.engine.dialect, **self._context | context)
        return Query(step, sql, tuple(relations_in(context)), values)

    def subquery(self, step: str, /, **context: object) -> Relation:
        """The step, for another step to read. Nothing runs yet."""
        query = self.query(step, **context)
        return Relation(f"(\n{query.sql}\n)", query.inputs)

    def table(self, step: str, values: Sequence[Any] = (), /, **context: object) -> Table:
        """Run the step and keep its rows in a work table."""
        return self.materialize(self.query(step, values, **context))

    def rows(self, step: str, values: Sequence[Any] = (), /, **context: object) -> list[Row]:
        return _named(self.fetch(self.query(step, values, **context)))

    def row(self, step: str, values: Sequence[Any] = (), /, **context: object) -> Row:
        """The row of a step that returns exactly one."""
        (row,) = self.rows(step, values, **context)
        return row

    def materialize(self, query: Query) -> WorkTable:
        name = self._new_name(query.step.replace(":", "/").rpartition("/")[2])
        self._work_tables.add(name)
        with self._running(query.step, query.sql):
            return WorkTable(name, rows=self.engine.materialize(name, query), made_by=query)

    def store(self, relation: Relation) -> Table:
        return self.materialize(select_all(relation))

    def read(self, relation: Relation) -> list[Row]:
        return _named(self.fetch(select_all(relation)))

    def fetch(self, query: Query) -> Fetched:
        """The rows as tuples beside their column names, which suits very many or very wide rows."""
        with self._running(query.step, query.sql):
            return self.engine.fetch(query)

    def columns(self, relation: Relation) -> dict[str, str]:
        """The names of the columns, with their types as DuckDB calls them."""
        query = select_all(relation)
        with self._running("columns", query.sql):
            return self.engine.columns(query)

    def table_of(self, columns: Mapping[str, str], rows: Sequence[Sequence[Any]]) -> Table:
        """A small work table of one or more rows of bound values. `columns` maps names to types."""
        values = [value for row in rows for value in row]
        return self.table("values", values, names=list(columns), types=list(columns.values()), rows=len(rows))

    def drop(self, *tables: Table) -> None:
        """Free large work tables, or all those of a union, before the session ends."""
        stored = [stored for table in tables for stored in select_all(table).work_tables]
        names = [table.sql for table in stored if table.sql in self._work_tables]
        self.engine.drop(names)
        self._work_tables.difference_update(names)

    def publish(self, schema: str, tables: Sequence[ResultTable], obsolete: Sequence[str] = ()) -> None:
        with self._running("publish", "\n".join(table.query.sql for table in tables)):
            self.engine.publish(schema, tables, obsolete)

    def copy_to(self, receiver: "Session", relation: Relation) -> External:
        """Copy rows into a session whose engine runs in this process."""
        name, query = self._new_name("copy"), select_all(relation)
        with self._running("copy", query.sql):
            self.engine.copy_to(receiver._in_process, name, query)
        return External(name, is_private=True)

    @property
    def reaches_files(self) -> bool:
        """Whether the engine runs in this process, and so reads files and frames. All below needs that."""
        return isinstance(self.engine, InProcessEngine)

    def register(self, frame: Any) -> External:
        name = self._new_name("frame")
        self._in_process.register(name, frame)
        return External(name, is_private=True)

    def create_table(self, schema: str, name: str, relation: Relation, replace: bool) -> int:
        """Store rows as a table of the user's own, and count them."""
        query = select_all(relation)
        with self._running("create table", query.sql):
            return self._in_process.create_table(schema, name, query, replace)

    def write_file(self, query: Query, path: Path, copy_options: str) -> None:
        with self._running(query.step, query.sql):
            self._in_process.write_file(query, path, copy_options)

    def lazy_relation(self, relation: Relation) -> DuckDBPyRelation:
        return self._in_process.lazy_relation(select_all(relation))

    def in_transaction(self) -> bool:
        return self._in_process.in_transaction()

    @property
    def _in_process(self) -> InProcessEngine:
        assert isinstance(self.engine, InProcessEngine), "callers check reaches_files"
        return self.engine

    def _new_name(self, purpose: str) -> str:
        return f"{self._prefix}_{next(self._numbers)}_{purpose}"

    @contextmanager
    def _running(self, step: str, sql: str) -> Iterator[None]:
        log.debug("%s:\n%s", step, sql)
        started = time.perf_counter()
        try:
            yield
        except SqlminerError as error:
            error.add_note(f"in the step {step}")
            raise
        log.info("%s took %.4f s", step, time.perf_counter() - started)


def _named(fetched: Fetched) -> list[Row]:
    return [dict(zip(fetched.columns, row, strict=True)) for row in fetched.rows]
