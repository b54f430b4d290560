"""What a command returns: its data, its notes and warnings, and how it reads on a terminal."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, is_dataclass
from typing import Any, NamedTuple

from sqlminer.session import Row

# A heading, the row's key, and a format such as ",.2f". A text column has the format "".
Column = tuple[str, str, str]


class Grid(NamedTuple):
    """A table. Columns that the rows lack are left out."""

    rows: Sequence[Mapping[str, Any]]
    columns: Sequence[Column]


class Facts(NamedTuple):
    """Headings with their texts, in two columns."""

    pairs: Sequence[tuple[str, str]]


# A text is one line.
Block = str | Grid | Facts


class Answer:
    notes: Sequence[str] = ()
    """What was recognised or chosen."""
    warnings: Sequence[str] = ()

    def display(self) -> Iterable[Block]:
        raise NotImplementedError

    def document(self) -> object:
        """What --json prints."""
        assert is_dataclass(self), "other answers say what to print"
        return asdict(self)


class Published(Answer):
    """An answer that knows where its results are, and so can stand for the database."""

    db: Any
    into: str


class Listing(list[Row], Answer):
    """An answer that is a list of dicts."""

    def __init__(self, rows: Iterable[Row], display: Iterable[Block], warnings: Sequence[str]) -> None:
        super().__init__(rows)
        self._display = list(display)
        self.warnings = warnings

    def display(self) -> Iterable[Block]:
        return self._display

    def document(self) -> object:
        return list(self)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def how_many_shown(shown: int, matching: int, noun: str) -> str:
    more = f"; {matching - shown:,} more with --limit 0" if matching > shown else ""
    return f"{counted(shown, noun)} shown{more}"


def audit_text(audit: Mapping[str, int]) -> str:
    return ", ".join(f"{lines:,} {reason.replace('_', ' ')}" for reason, lines in audit.items()) or "none"
