"""What the stages of one reading share."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from sqlminer.engines.base import UserTable
from sqlminer.errors import InputError, QueryError
from sqlminer.options import ReadingOptions
from sqlminer.reading.source import Source
from sqlminer.session import Session
from sqlminer.steps.relations import Relation


class Tables(Protocol):
    """Where a table or query is looked up: in the engine, or behind --from."""

    most_to_try: int
    """Among more tables than this, none is opened just to see whether it holds order lines."""

    def user_tables(self) -> list[UserTable]: ...

    def open_table(self, reading: "Reading", table: UserTable) -> Source: ...

    def open_query(self, reading: "Reading", text: str) -> Source: ...


@dataclass(frozen=True)
class Reading:
    session: Session
    options: ReadingOptions
    """As they were given. What detection adds is in the plan."""
    into: str
    cleanup: ExitStack
    tables: Tables
    is_catalog: bool = False
    inherited: Collection[str] = ()
    """The options that come from a stored run, and not from the user."""
    known_columns: Sequence[str] = ()
    """All columns of the source and the catalog, for suggestions."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    """The rows that never become lines, by their reason in the audit."""
    scratch_files: list[Path] = field(default_factory=list)

    def require_files(self, what: str) -> None:
        if not self.session.reaches_files:
            raise InputError(
                f"{what} can be read on DuckDB only. Use a DuckDB file as --db, or store the data in this "
                "database as a table with one line per item."
            )

    def scratch_file(self, name: str) -> Path:
        import tempfile

        folder = self.cleanup.enter_context(tempfile.TemporaryDirectory(prefix="sqlminer-"))
        self.scratch_files.append(Path(folder, name))
        return self.scratch_files[-1]

    def source(self, name: str, relation: Relation, **traits: Any) -> Source:
        try:
            return Source(name, self.session.columns(relation), relation=relation, **traits)
        except (QueryError, InputError) as error:
            raise unreadable(name, error) from error


def unreadable(name: str, error: Exception) -> InputError:
    return InputError(f"The database cannot read {name}. {error}")
