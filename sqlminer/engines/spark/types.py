"""Spark's types under DuckDB's names."""

from pyspark.sql.types import ArrayType, DataType, DecimalType

_NAMES = {
    "byte": "TINYINT",
    "short": "SMALLINT",
    "integer": "INTEGER",
    "long": "BIGINT",
    "float": "FLOAT",
    "double": "DOUBLE",
    "boolean": "BOOLEAN",
    "date": "DATE",
    "timestamp": "TIMESTAMP WITH TIME ZONE",
    "timestamp_ntz": "TIMESTAMP",
    "binary": "BLOB",
    "struct": "STRUCT",
    "map": "MAP",
    **dict.fromkeys(("string", "varchar", "char"), "VARCHAR"),
}


def duckdb_type(kind: DataType) -> str:
    """A type that DuckDB lacks is called USER."""
    if isinstance(kind, ArrayType):
        return duckdb_type(kind.elementType) + "[]"
    if isinstance(kind, DecimalType):
        return f"DECIMAL({kind.precision},{kind.scale})"
    return _NAMES.get(kind.typeName(), "USER")
