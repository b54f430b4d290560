"""What is known of an opened source."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sqlminer.steps.relations import Relation

NUMBERS, NESTED = ("integer", "decimal", "float"), ("list", "nested")
_KINDS = {
    "list": r".*\]$",
    "text": "VARCHAR|TEXT",
    "enum": "ENUM",
    "integer": r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?$",
    "decimal": "DECIMAL",
    "float": "DOUBLE|FLOAT|REAL",
    "boolean": "BOOLEAN",
    "date": "DATE|TIMESTAMP",
    "nested": "STRUCT|MAP|UNION|TUPLE|VARIANT",
}


def kind_of(type_name: str) -> str:
    """The family of a DuckDB type."""
    return next((kind for kind, pattern in _KINDS.items() if re.match(pattern, type_name)), "other")


@dataclass(frozen=True)
class Preview:
    """All that detection sees of a source."""

    name: str
    columns: Mapping[str, str]
    first_rows: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By column, as text. NULL is the empty text."""
    is_delimited: bool = False
    """A text file or a sheet."""
    has_header: bool = True
    has_long_rows: bool = False
    """The rows may run on past the header."""
    has_spaced_items: bool = False
    """Each line is one cell, with spaces between its items."""

    def kind(self, name: str) -> str:
        return kind_of(self.columns[name])

    def kinds(self, names: Iterable[str]) -> list[tuple[str, str]]:
        return [(name, self.kind(name)) for name in names]

    def filled(self, name: str) -> list[str]:
        return list(filter(None, self.first_rows[name]))

    def rows(self, names: Iterable[str]) -> list[tuple[str, ...]]:
        return list(zip(*(self.first_rows[name] for name in names), strict=True))


@dataclass(frozen=True)
class TextFile:
    """A delimited file, and how it is written."""

    path: Path
    name: str
    encoding: str
    separator: str
    skip: int
    """The lines before the data."""
    header: Sequence[str]
    comment: re.Pattern[str] | None
    """Only a list has comments, and rows of any length."""


@dataclass(frozen=True, kw_only=True)
class Source(Preview):
    relation: Relation
    is_stored: bool = False
    """A table, which is cheap to read twice and gives the same rows each time."""
    is_file: bool = False
    is_frame: bool = False
    is_packed: bool = False
    """`relation` has each row as one list, `cells`, in place of the columns."""
    is_remote: bool = False
    """It is still in the database behind --from. Only `fetched` has a `relation` to read."""
    untyped: Collection[str] = ()
    """The columns that are text only because the file has no types."""
    suggests_decimal_point: bool = False
    text_files: Sequence[TextFile] = ()
    """The files that `relation` reads."""

    def fetched(self, columns: Sequence[str], limit: int | None = None) -> "Source":
        """The source in this engine, with at least these columns. A `limit` lets it leave out later rows."""
        return self

    def narrowed(self, basket: Sequence[str], time: Sequence[str]) -> "Source":
        """The source, perhaps less some lines that the filters would drop."""
        return self
