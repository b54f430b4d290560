"""What sqlminer needs from a database. An engine owns DDL, transactions and cancelling.

Queries and type names are in DuckDB's dialect, as in `sql/`.
"""

import sys
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from duckdb import DuckDBPyRelation

from sqlminer.errors import InputError
from sqlminer.names import listing
from sqlminer.steps.relations import External, Query, WorkTable

# A table is ours to replace only while its comment starts with this.
OWNER_MARK = "sqlminer: "
DORMANT = OWNER_MARK + "empty since the last run, and kept for what depends on it"
FOREIGN_TABLES = (
    "The schema {schema} holds {names}, which sqlminer did not create and will not replace. "
    "Choose another schema with --into."
)
READ_ONLY = "The database is open read-only. Results need a connection that can write."
MAKE_IT_SMALLER = "make the job smaller with a higher --min-support or a --max-length."


class Fetched(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]


class UserTable(NamedTuple):
    """A table or view that could be a source."""

    name: tuple[str, ...]
    """Its parts. A name that needs no qualifier has one."""
    is_stable: bool
    """Within `Engine.snapshot`, it is cheap to read twice and gives the same rows. A view is not."""


@dataclass(frozen=True)
class ResultTable:
    """A table or view to publish. A view's query names its tables through `Engine.table_in_view`."""

    name: str
    query: Query
    comment: str
    column_comments: Mapping[str, str]
    is_view: bool = False
    keeps_rows: bool = False
    """The query's rows are added to those that the table has."""


class Script(ABC):
    """Writes a run for a plain SQL client. Each method returns statements, without their semicolons."""

    @abstractmethod
    def begin(self) -> list[str]:
        """Open a transaction, where the engine has them."""

    @abstractmethod
    def table(self, table: WorkTable) -> list[str]: ...

    @abstractmethod
    def guard(self, query: Query, message: str) -> list[str]:
        """Stop with the message if the query returns a row."""

    @abstractmethod
    def publish(self, tables: Sequence[ResultTable], replaced: Mapping[str, Sequence[str]]) -> list[str]:
        """As `Engine.publish`, which includes refusing to replace what is not ours.

        `replaced` names all that an earlier run may have left, each with the columns that it always has.
        """

    @abstractmethod
    def end(self, work_tables: Sequence[WorkTable]) -> list[str]:
        """Drop the work tables and commit."""


class Engine(ABC):
    dialect: str
    """The sqlglot name of the engine's dialect."""
    gains_from_parallel_slices = False
    """One large GROUP BY is faster as several smaller ones in a union."""
    longest_block: int
    """The most bits of a bitmap in one row. A power of two."""
    has_whole_bitmaps = True
    """A bitmap in one row is marked `is_whole`. Without any, filtering on it would count each block twice."""

    @abstractmethod
    def fetch(self, query: Query) -> Fetched: ...

    @abstractmethod
    def materialize(self, name: str, query: Query) -> int:
        """Keep the rows as a work table that ends with the connection, and count them."""

    @abstractmethod
    def drop(self, names: Sequence[str]) -> None:
        """Drop work tables, if they exist."""

    @abstractmethod
    def columns(self, query: Query) -> dict[str, str]:
        """The names and types of the query's columns."""

    @abstractmethod
    def user_tables(self) -> list[UserTable]:
        """All tables and views but the result tables."""

    @abstractmethod
    def comments(self, schema: str) -> dict[str, str]:
        """The comment of every table and view in the schema, by name. DORMANT ones are left out."""

    @abstractmethod
    def result_tables_read(self, query: Query, schema: str) -> set[str]:
        """The stored result tables in the schema that the query reads, also through views."""

    @abstractmethod
    def table(self, schema: str, name: str) -> External:
        """A published table, for a query to read."""

    @abstractmethod
    def table_in_view(self, schema: str, name: str) -> External:
        """A published table, for a view that is published with it to read."""

    @abstractmethod
    def snapshot(self) -> AbstractContextManager[None]:
        """While this is open, every statement sees the same data, as far as the engine can promise that."""

    @abstractmethod
    def has_snapshot(self) -> bool:
        """Whether it does so now."""

    @abstractmethod
    def publish(self, schema: str, tables: Sequence[ResultTable], obsolete: Sequence[str]) -> None:
        """Replace the tables and drop those of the obsolete ones that are ours: all or nothing."""

    @abstractmethod
    def script(self, schema: str) -> Script: ...

    @abstractmethod
    def resources(self, threads: int | None, memory_limit: str | None) -> AbstractContextManager[None]:
        """Apply the limits and the settings that suit mining, and restore the earlier ones afterwards."""

    @abstractmethod
    def copy_to(self, receiver: "InProcessEngine", name: str, query: Query) -> None:
        """Copy the query's rows into a new table of the receiver."""

    @abstractmethod
    def close(self, failed: bool) -> None:
        """Close what the engine opened. A connection of the caller's stays open."""

    def publishing(self) -> AbstractContextManager[object]:
        """While this is open, no other thread of this process publishes."""
        return nullcontext()

    def require_one_run(self, schema: str) -> None:  # noqa: B027
        """Where publishing is not atomic, raise BusyError while it is half done."""

    def require_unhidden(self, name: str) -> None:  # noqa: B027
        """Raise InputError if views would read a temporary table in place of this result table."""

    def memory_per_statement(self) -> int:
        """The bytes that a statement's lists and hash tables must fit. No limit where they spill to disk."""
        return sys.maxsize

    def can_group_in_array(self, key_bits: int, rows: int) -> bool:
        """Whether GROUP BY can count into an array of this size, and these rows repay setting it up."""
        return False

    def grouping_in_array(self, key_bits: int) -> AbstractContextManager[None]:
        return nullcontext()

    def verbatim(self, sql: str) -> str:
        """Carry a user's query or expression, written in the engine's own dialect, into a step."""
        return sql

    def files_in_use(self) -> tuple[list[str], list[str]]:
        """The database's own files on this machine, and the SQL of its views, which may name more."""
        return [], []

    def result_tables(self, schema: str) -> list[str]:
        return [name for name, comment in self.comments(schema).items() if comment.startswith(OWNER_MARK)]

    def prepare_to_publish(self, schema: str, columns: Mapping[str, Collection[str]]) -> list[str]:
        """Refuse now what publishing these tables and columns would refuse later. Returns `result_tables`."""
        return self._require_ours(schema, columns)

    def _require_ours(self, schema: str, names: Collection[str]) -> list[str]:
        comments = self.comments(schema)
        ours = [name for name, comment in comments.items() if comment.startswith(OWNER_MARK)]
        if foreign := [name for name in comments if name.lower() in names and name not in ours]:
            raise InputError(FOREIGN_TABLES.format(schema=schema, names=listing(foreign)))
        return ours

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        self.close(failed=error_type is not None)


class InProcessEngine(Engine):
    """An engine inside this process, which therefore reads and writes its files and data frames."""

    @abstractmethod
    def execute(self, sql: str, values: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        """Run any statement. This is for engines that copy rows into this one."""

    @abstractmethod
    def register(self, name: str, frame: Any) -> None:
        """Make a data frame readable under `name` until the engine closes."""

    @abstractmethod
    def create_table(self, schema: str, name: str, query: Query, replace: bool) -> int: ...

    @abstractmethod
    def write_file(self, query: Query, path: Path, copy_options: str) -> None: ...

    @abstractmethod
    def lazy_relation(self, query: Query) -> DuckDBPyRelation: ...

    @abstractmethod
    def in_transaction(self) -> bool: ...
