"""PostgreSQL's types under DuckDB's names."""

import re

_SAME = ("smallint", "integer", "bigint", "boolean", "date", "uuid", "interval", "timestamp with time zone")
_NAMES = {name: name.upper() for name in _SAME} | {
    "real": "FLOAT",
    "double precision": "DOUBLE",
    "numeric": "DECIMAL",
    "timestamp without time zone": "TIMESTAMP",
    "time without time zone": "TIME",
    "bytea": "BLOB",
    "json": "JSON",
    "jsonb": "JSON",
    **dict.fromkeys(("text", "character varying", "character", "bpchar", "name", "citext"), "VARCHAR"),
}
MOST_DIGITS = 38


def duckdb_type(name: str) -> str:
    """`name` is from format_type. A type that DuckDB lacks, such as an enum, is called USER."""
    if name.endswith("[]"):
        return duckdb_type(name[:-2]) + "[]"
    digits = re.fullmatch(r"numeric\((\d+),(\d+)\)", name)
    if digits and int(digits[2]) <= int(digits[1]) <= MOST_DIGITS:
        return f"DECIMAL({digits[1]},{digits[2]})"
    return _NAMES.get(re.sub(r"\([\d,-]+\)", "", name), "USER")
