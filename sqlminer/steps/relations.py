"""What steps read and make. Each relation knows its SQL and its inputs, and a table its row count."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Relation:
    """A subquery, and the base of all relations. `sql` can follow FROM and take an alias."""

    sql: str
    inputs: tuple["Relation", ...] = ()

    def __str__(self) -> str:
        return self.sql


@dataclass(frozen=True, eq=False)
class External(Relation):
    """Data that this session did not make: a user's table, query or file, or a result table."""

    is_private: bool = False
    """Only this process can read it, as with a data frame or a scratch copy of a file."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Table(Relation):
    """Rows that are stored and counted: a work table, or a union of some."""

    rows: int
    is_work_table = False


@dataclass(frozen=True, eq=False, kw_only=True)
class WorkTable(Table):
    """The stored rows of one step. `sql` is its name."""

    made_by: "Query"
    is_work_table = True


@dataclass(frozen=True, eq=False)
class Query:
    """A rendered step. `values` fill `$1`, `$2` and so on."""

    step: str
    sql: str
    inputs: tuple[Relation, ...] = ()
    values: Sequence[Any] = ()

    @property
    def work_tables(self) -> list[WorkTable]:
        """The work tables that it reads, also through subqueries."""
        return [found for found in _with_subqueries(self.inputs) if isinstance(found, WorkTable)]

    @property
    def externals(self) -> list[External]:
        return [found for found in _with_subqueries(self.inputs) if isinstance(found, External)]


def select_all(relation: Relation) -> Query:
    return Query("rows", f"SELECT * FROM {relation} AS original", (relation,))


def union(tables: Sequence[Table]) -> Table:
    if len(tables) == 1:
        return tables[0]
    selects = " UNION ALL ".join(f"SELECT * FROM {table}" for table in tables)
    return Table(f"({selects})", tuple(tables), rows=sum(table.rows for table in tables))


def lineage(queries: Iterable[Query]) -> list[WorkTable]:
    """Every work table that the queries depend on, each after those that it is made from."""
    ordered: dict[WorkTable, None] = {}
    # Not recursive, since a run can chain more steps than Python allows calls.
    pending = [table for query in queries for table in query.work_tables][::-1]
    while pending:
        missing = [table for table in pending[-1].made_by.work_tables if table not in ordered]
        if missing:
            pending += reversed(missing)
        else:
            ordered[pending.pop()] = None
    return list(ordered)


def relations_in(value: object) -> Iterator[Relation]:
    """The relations among a step's arguments, which may be nested in lists and mappings."""
    if isinstance(value, Relation):
        yield value
    elif isinstance(value, dict | list | tuple):
        for member in value.values() if isinstance(value, dict) else value:
            yield from relations_in(member)


def _with_subqueries(relations: Iterable[Relation]) -> dict[Relation, None]:
    found: dict[Relation, None] = {}
    for relation in relations:
        if relation not in found:
            found |= {relation: None} | _with_subqueries(relation.inputs)
    return found
