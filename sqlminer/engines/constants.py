"""Writes a query's bound values into it, for scripts and for translation."""

import re
from decimal import Decimal
from typing import Any

from sqlminer.names import literal
from sqlminer.steps.relations import Query

_QUOTED_OR_PARAMETER = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|\$(\d+)""")


def with_constants(query: Query) -> str:
    """The query's SQL with constants in place of `$1`, `$2` and so on."""
    if not query.values:
        return query.sql
    return _QUOTED_OR_PARAMETER.sub(
        lambda found: _constant(query.values[int(found[1]) - 1]) if found[1] else found[0], query.sql
    )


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
