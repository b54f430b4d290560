"""What the miner needs from a database. An engine owns DDL, transactions and cancellation.

Every `select` here is in the dialect of `sql/`, DuckDB's, and so are type names.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from duckdb import DuckDBPyConnection

from sqlminer.engines.script import Script
from sqlminer.errors import InputError
from sqlminer.names import listing

Row = tuple[Any, ...]

# A table is ours to replace only while its comment starts with this.
OWNER_MARK = "sqlminer: "
FOREIGN_TABLES = (
    "The schema {schema} holds {names}, which sqlminer did not create and will not replace. "
    "Choose another schema with --into."
)


def size_in_bytes(size: str) -> int:
    """A checked --memory-limit, such as 2GB or 500 MiB."""
    number = size.upper().rstrip("KMGTIB ")
    unit = size.upper().removeprefix(number).strip()
    return int(float(number) * (1024 if "I" in unit else 1000) ** (1 + "KMGT".index(unit[0])))


class Fetched(NamedTuple):
    columns: list[str]
    rows: list[Row]


@dataclass(frozen=True)
class ResultTable:
    """A table or view to publish. A view's `select` names its tables through `Engine.sibling`."""

    name: str
    select: str
    comment: str
    column_comments: Mapping[str, str]
    is_view: bool = False


class Engine(ABC):
    dialect: str
    """The sqlglot name of the engine's dialect."""

    @abstractmethod
    def fetch(self, select: str, values: Sequence[Any] = ()) -> Fetched: ...

    @abstractmethod
    def materialize(self, name: str, select: str, values: Sequence[Any] = ()) -> int:
        """Store the rows in a work table that ends with the connection, and count them."""

    @abstractmethod
    def drop(self, names: Sequence[str]) -> None:
        """Drop work tables, if they exist."""

    @abstractmethod
    def columns(self, relation: str) -> dict[str, str]:
        """The names and types of the columns of whatever can follow FROM."""

    @abstractmethod
    def tables(self) -> list[tuple[tuple[str, ...], bool]]:
        """The tables and views that could be a source: the parts of each name, and whether to copy it.

        A view is copied before it is read twice, and so is a table where `snapshot` cannot hold it still.
        Result tables are left out. One that needs no qualifier has a name of one part.
        """

    @abstractmethod
    def comments(self, schema: str) -> dict[str, str]:
        """The comment of every table and view in the schema, by name."""

    @abstractmethod
    def reference(self, schema: str, name: str) -> str:
        """How a query names a published table."""

    @abstractmethod
    def sibling(self, schema: str, name: str) -> str:
        """How a published view names a table that is published with it."""

    @abstractmethod
    def snapshot(self) -> AbstractContextManager[None]:
        """While this is open, every statement sees the same data."""

    @abstractmethod
    def publish(self, schema: str, tables: Sequence[ResultTable], obsolete: Sequence[str]) -> None:
        """Replace the tables and drop those of the obsolete ones that are ours: all or nothing."""

    @abstractmethod
    def script(self, schema: str) -> Script:
        """Writes a run that publishes into the schema as text for a plain SQL client."""

    @abstractmethod
    def resources(self, threads: int | None, memory_limit: str | None) -> AbstractContextManager[None]:
        """Apply the limits and the settings that suit mining, and restore the earlier ones afterwards."""

    @abstractmethod
    def memory_bytes(self) -> int | None:
        """The memory that one statement should stay within, or None where the engine sees to that."""

    @abstractmethod
    def copy_to(self, local: DuckDBPyConnection, name: str, select: str) -> None:
        """Copy rows into a new table of a DuckDB connection."""

    @abstractmethod
    def close(self, failed: bool) -> None:
        """Close what the engine opened. A connection of the caller's stays open."""

    def plans_as_written(self) -> AbstractContextManager[None]:
        """While this is open, joins may be run in the order written, hashing the right-hand side."""
        return nullcontext()

    def array_grouping(self, key_bits: int, rows: int) -> AbstractContextManager[None] | None:
        """A context in which GROUP BY counts into an array, if the engine can and these rows repay it."""
        return None

    def verbatim(self, sql: str) -> str:
        """Carry a user's query or expression, written in the engine's own dialect, into a step."""
        return sql

    def owned(self, schema: str, writing: Sequence[str] = ()) -> list[str]:
        """The schema's result tables. Refuses if a name in `writing` belongs to someone else."""
        comments = self.comments(schema)
        ours = [name for name, comment in comments.items() if comment.startswith(OWNER_MARK)]
        if foreign := [name for name in comments if name.lower() in writing and name not in ours]:
            raise InputError(FOREIGN_TABLES.format(schema=schema, names=listing(foreign)))
        return ours

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        self.close(failed=error_type is not None)
