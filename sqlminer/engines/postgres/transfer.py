"""Copies rows from PostgreSQL into DuckDB, as a stream of CSV that no Python object is made of."""

from collections.abc import Mapping
from pathlib import Path

from sqlminer.engines.base import InProcessEngine
from sqlminer.engines.postgres.types import MOST_DIGITS
from sqlminer.names import quote


def copy_statement(query: str, types: Mapping[str, str]) -> str:
    columns = ", ".join(
        f"TO_JSON(CAST({quote(name)} AS TEXT[]))" if kind.endswith("[]") else f"CAST({quote(name)} AS TEXT)"
        for name, kind in types.items()
    )
    return f"COPY (SELECT {columns} FROM (\n{query}\n) AS copied) TO STDOUT (FORMAT csv, HEADER)"


def load(receiver: InProcessEngine, name: str, file: Path, types: Mapping[str, str]) -> None:
    texts = ", ".join(f"c{place}: 'VARCHAR'" for place in range(len(types)))
    rows = (
        f"read_csv($1, columns = {{{texts}}}, auto_detect = false, header = true, delim = ',', "
        """quote = '"', escape = '"', new_line = '\\n', allow_quoted_nulls = false)"""
    )
    columns = []
    for place, (column, kind) in enumerate(types.items()):
        is_list, kind = kind.endswith("[]"), kind.removesuffix("[]")
        values = f"""from_json(c{place}, '["VARCHAR"]')""" if is_list else f"[c{place}]"
        if kind == "DECIMAL":
            kind = _fitting_decimal(receiver, f"SELECT unnest({values}) AS n FROM {rows}", file)
        value = "unhex(v[3:])" if kind == "BLOB" else f"CAST(v AS {'VARCHAR' if kind == 'USER' else kind})"
        columns.append(
            f"list_transform({values}, lambda v: {value}){'' if is_list else '[1]'} AS {quote(column)}"
        )
    receiver.execute(f"CREATE TABLE {name} AS SELECT {', '.join(columns)} FROM {rows}", [str(file)])


def _fitting_decimal(receiver: InProcessEngine, numbers: str, file: Path) -> str:
    """The type for a numeric that declares no digits."""
    ((whole, scale),) = receiver.execute(
        f"""SELECT coalesce(max(len(split_part(n, '.', 1))), 0), coalesce(max(len(split_part(n, '.', 2))), 0)
            FROM ({numbers})""",
        [str(file)],
    )
    return f"DECIMAL({MOST_DIGITS},{scale})" if whole + scale <= MOST_DIGITS else "DOUBLE"
