"""Writes a result set of the current format as plain SQL: python tests/freeze_results.py

Run it once for each new format version. A frozen file is never written again.
"""

from pathlib import Path

import duckdb

import sqlminer
from sqlminer.names import literal, quote
from sqlminer.results.schema import FORMAT_VERSION

FOLDER = Path(__file__).parent / "frozen"
LINES = """
CREATE TABLE transactions AS
SELECT n AS basket_id, 'store ' || n % 2 AS store, item, upper(item) AS name, 2.5 AS price
FROM range(120) AS baskets (n),
    unnest([['tea', 'milk'], ['tea', 'milk', 'jam'], ['egg']][n % 3 + 1]) AS items (item)"""


def dump(connection, schema):
    yield f"CREATE SCHEMA {schema}"
    for kind in ("table", "view"):
        catalog = f"""SELECT {kind}_name, sql, comment FROM duckdb_{kind}s()
                      WHERE schema_name = '{schema}' ORDER BY 1"""
        for name, creation, comment in connection.sql(catalog).fetchall():
            table = f"{schema}.{quote(name)}"
            yield creation.rstrip("; ")
            if kind == "table":
                rows = connection.sql(f"SELECT COLUMNS(*)::VARCHAR FROM {table}").fetchall()
                cells = (", ".join("NULL" if cell is None else literal(cell) for cell in row) for row in rows)
                yield f"INSERT INTO {table} VALUES\n" + ",\n".join(f"({row})" for row in cells)
            yield f"COMMENT ON {kind} {table} IS {literal(comment)}"


def main():
    connection = duckdb.connect()
    connection.execute(LINES)
    sqlminer.mine(connection, min_count=5)
    sqlminer.mine(connection, min_count=5, into="by_store", by="store", label="name", value="price")
    statements = [LINES, *dump(connection, "mining"), *dump(connection, "by_store")]
    with (FOLDER / f"format_{FORMAT_VERSION}.sql").open("x", encoding="utf-8") as frozen:
        frozen.write("-- Written by tests/freeze_results.py. Never edit it." + ";\n".join(statements) + ";\n")


if __name__ == "__main__":
    main()
