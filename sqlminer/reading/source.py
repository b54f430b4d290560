"""A source of any kind, and what the steps of reading it share."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sqlminer.errors import InputError, QueryError
from sqlminer.options import ReadingOptions
from sqlminer.reading.shapes import is_total
from sqlminer.session import Session
from sqlminer.steps.relations import Relation

Sample = dict[str, list[str | None]]
"""The first values of each column, as text."""
_SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Source:
    name: str
    relation: Relation
    columns: dict[str, str]
    is_stored: bool = False
    """A table, which is cheap to read twice and gives the same rows each time."""
    is_file: bool = False
    is_delimited: bool = False
    """A text file or a sheet."""
    untyped: Collection[str] = ()
    """The columns that are text only because the file has no types."""
    decimal: str | None = None
    """The decimal mark that the file's format suggests."""
    has_header: bool = True
    head: Sequence[Sequence[str | None]] | None = None
    """A text file's first rows."""
    rewritten: Callable[[], "Source"] | None = None
    """The same rows from a regular copy of a text file that DuckDB's strict reader refuses."""
    with_blanks: Callable[[], "Source"] | None = None
    """A text file's rows with those of empty cells, which are otherwise left out."""

    def kinds(self, names: Iterable[str]) -> list[tuple[str, str]]:
        return [(name, kind_of(self.columns[name])) for name in names]


@dataclass(frozen=True)
class Needed:
    """The columns that are wanted beside the basket and the item."""

    named: Sequence[str] = ()
    spare: Sequence[str] = ()
    """Wanted unless they hold the items."""
    apart: Sequence[str] = ()
    """Those of the named ones that hold no items."""


@dataclass(frozen=True)
class Transactions:
    """A source with one line per item."""

    source: Source
    basket: list[str]
    item: list[str]


@dataclass
class Reading:
    session: Session
    options: ReadingOptions
    into: str
    cleanup: ExitStack
    offered: list[str] = field(default_factory=list)
    """All columns of the source and the catalog, of which only those needed are kept."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    scratch_files: list[Path] = field(default_factory=list)
    totals: int = 0
    """How many totals rows were left out."""

    def recognise(self, **found: Any) -> None:
        self.options = replace(self.options, **found)

    def sample(self, source: Source, columns: Collection[str]) -> Sample:
        rows = source.head
        if rows is None:
            try:
                rows = self.session.tuples(
                    "reading/sample", source=source.relation, columns=list(columns), rows=_SAMPLE_ROWS
                )
            except QueryError as error:
                raise InputError(f"The database cannot read {source.name}. {error}") from error
        else:
            columns = source.columns
        if source.is_delimited:
            rows = [row for row in rows if not is_total(row[0])]
        return {name: [row[place] for row in rows] for place, name in enumerate(columns)}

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

    def described(self, name: str, relation: Relation, **traits: Any) -> Source:
        try:
            return Source(name, relation, self.session.columns(relation), **traits)
        except (QueryError, InputError) as error:
            raise InputError(f"The database cannot read {name}. {error}") from error

    def store(
        self, source: Source, columns: Iterable[str], number: str | None = None, raw: Collection[str] = ()
    ) -> Source:
        """Read these columns once, since a view, query or file may be costly or change.

        `number` names a new column of row numbers. A file's text is cleaned, but for the `raw` columns.
        """
        if source.is_stored and not number:
            return source
        kept = {name: source.columns[name] for name in columns}
        cleaned = {name for name, kind in kept.items() if source.is_file and kind == "VARCHAR"} - set(raw)
        try:
            table = self.session.table(
                "reading/stored",
                source=source.relation,
                columns=list(kept),
                cleaned=list(cleaned),
                number=number,
            )
        except (QueryError, InputError) as error:
            if source.rewritten:
                return self.store(source.rewritten(), kept, number, raw)
            raise InputError(f"The database cannot read {source.name}. {error}") from error
        numbered = {number: "BIGINT"} if number else {}
        return replace(
            source,
            relation=table,
            columns=numbered | kept,
            is_stored=True,
            head=None,
            with_blanks=None,
            rewritten=None,
        )


def kind_of(type_name: str) -> str:
    """The family of a DuckDB type."""
    if type_name.endswith("]"):
        return "list"
    for kind, pattern in (
        ("text", "VARCHAR|TEXT"),
        ("enum", "ENUM"),
        ("integer", r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?$"),
        ("decimal", "DECIMAL"),
        ("float", "DOUBLE|FLOAT|REAL"),
        ("boolean", "BOOLEAN"),
        ("nested", "STRUCT|MAP|UNION|TUPLE|VARIANT"),
    ):
        if re.match(pattern, type_name):
            return kind
    return "other"


def is_number(type_name: str) -> bool:
    return kind_of(type_name) in ("integer", "decimal", "float")
