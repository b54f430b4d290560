"""Times each layout against the same baskets as order lines, and `load` against DuckDB's own reader.

python tests/benchmarks/layouts.py
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb
from generator import generated
from run import header, row

ROWS = "FROM lines GROUP BY basket ORDER BY basket"


def seconds(*command):
    times = []
    for _ in range(2):
        started = time.perf_counter()
        subprocess.run([sys.executable, *map(str, command)], check=True, capture_output=True)
        times.append(time.perf_counter() - started)
    return min(times)


def read(path, *options):
    return seconds(
        "-m", "sqlminer", "run", "--source", path, "--min-count", 10**9, "--memory-limit", "1GB", *options
    )


def write(connection, path, query, names=""):
    rows = connection.sql(query).fetchall()
    path.write_text(names + "".join(f"{text}\n" for (text,) in rows))
    return path


def as_list(connection, folder, between=",", name="list.csv"):
    return [
        write(connection, folder / name, f"SELECT string_agg(item::TEXT, '{between}') {ROWS}"),
        "--layout",
        "list",
    ]


def as_marks(connection, folder, items):
    marks = f"array_to_string([list_contains(list(item), n)::INT for n in range({items})], ',')"
    names = ",".join(f"p{number}" for number in range(items)) + "\n"
    return [write(connection, folder / "marks.csv", f"SELECT {marks} {ROWS}", names)]


def as_attributes(connection, folder, columns):
    names = ",".join(f"a{number}" for number in range(columns)) + "\n"
    cells = f"SELECT string_agg(value, ',' ORDER BY place) {ROWS}"
    return [write(connection, folder / "cases.csv", cells, names), "--layout", "attributes"]


def cases(rows, columns):
    """Half of the columns hold words, and half numbers with up to a thousand values."""
    return f"""SELECT basket, place, CASE WHEN place % 2 = 0 THEN 'v' || hash(basket, place) % 5
                                          ELSE (hash(basket, place) % 1000 / 10)::TEXT END AS value,
                      'a' || place || '=' || value AS item
               FROM range({rows}) AS one (basket), range({columns}) AS other (place)"""


SHAPES = {
    "list: 200,000 baskets, one of 1,000 items": (
        f"{generated(200_000)}) UNION ALL (SELECT -1, range FROM range(1000)",
        as_list,
    ),
    "list with spaces: 1,000,000 baskets": (
        generated(1_000_000),
        lambda *place: as_list(*place, " ", "list.dat"),
    ),
    "one-hot: 100,000 rows, 200 columns": (generated(100_000, 200, 5), lambda *place: as_marks(*place, 200)),
    "one-hot: 1,000 rows, 10,000 columns": (generated(1000, 10_000), lambda *place: as_marks(*place, 10_000)),
    "attributes: 500,000 rows, 14 columns": (cases(500_000, 14), lambda *place: as_attributes(*place, 14)),
    "attributes: 2,000 rows, 2,000 columns": (cases(2000, 2000), lambda *place: as_attributes(*place, 2000)),
}


def main(folder):
    header("file", "seconds", "as order lines")
    for name, (query, layout) in SHAPES.items():
        connection = duckdb.connect()
        connection.execute(f"CREATE TABLE lines AS ({query})")
        connection.sql("SELECT basket, item FROM lines ORDER BY 1").write_csv(str(folder / "lines.csv"))
        row(name, f"{read(*layout(connection, folder)):.1f}", f"{read(folder / 'lines.csv'):.1f}")
    duckdb.sql(
        f"""SELECT basket AS order_id, item AS sku, 'article ' || item AS name, basket % 5000 AS customer,
                   basket % 9 AS store, 1 + item % 3 AS quantity, item % 900 / 100 AS price,
                   TIMESTAMP '2026-01-01' + to_minutes(basket // 2) AS day
            FROM ({generated(625_000)})"""
    ).write_csv(lines := str(folder / "lines.csv"))
    create = f"CREATE OR REPLACE TABLE lines AS FROM '{lines}'"
    own = f"import duckdb; duckdb.connect('{folder}/own.duckdb').execute({create!r}).close()"
    ours = seconds("-m", "sqlminer", "load", lines, "--db", folder / "ours.duckdb", "--replace")
    print(f"\nload, 5 million lines of 8 columns: {ours:.1f} s; DuckDB alone: {seconds('-c', own):.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
