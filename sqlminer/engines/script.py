"""A run as text for a plain SQL client. Each method gives statements, without their semicolons."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from sqlminer.names import literal

if TYPE_CHECKING:
    from sqlminer.engines.base import ResultTable

_QUOTED_OR_PARAMETER = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|\$(\d+)""")


class Script(ABC):
    """Every `select` is in the dialect of `sql/`, and every statement in the engine's own."""

    @abstractmethod
    def begin(self) -> list[str]:
        """Open a transaction, where the engine has them."""

    @abstractmethod
    def table(self, name: str, select: str) -> list[str]:
        """Make a work table."""

    @abstractmethod
    def guard(self, select: str, message: str) -> list[str]:
        """Stop with the message if the query returns a row."""

    @abstractmethod
    def publish(self, tables: Sequence["ResultTable"], replaced: Sequence["ResultTable"]) -> list[str]:
        """As `Engine.publish`, which includes refusing to replace what is not ours.

        `replaced` are all that an earlier run may have left, with the columns that they always have.
        """

    @abstractmethod
    def end(self, work_tables: Sequence[str]) -> list[str]:
        """Drop the work tables and commit."""


def with_values(select: str, values: Sequence[Any]) -> str:
    """The query with constants in place of `$1`, `$2` and so on."""
    if not values:
        return select
    return _QUOTED_OR_PARAMETER.sub(lambda m: _constant(values[int(m[1]) - 1]) if m[1] else m[0], select)


def _constant(value: Any) -> str:
    match value:
        case None:
            return "NULL"
        case bool():
            return str(value).upper()
        case int() | Decimal():
            return f"({value})" if value < 0 else str(value)
        case float():
            return f"CAST('{value!r}' AS DOUBLE)"
        case list() | tuple():
            return f"[{', '.join(map(_constant, value))}]"
    return literal(str(value))
