"""Times every command on a small and a large generated shop, as a process and from Python, and some SQL.

python tests/benchmarks/commands.py
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb
from generator import generated
from run import header, row

import sqlminer
from sqlminer.commands import COMMANDS

# Baskets and articles. They give about 40,000 and 4 million lines.
SHOPS = {"small": (4000, 800), "large": (400_000, 30_000)}
READING = {"source": "orders", "catalog": "catalog", "label": "name"}
JOBS = {
    "profile": READING,
    "run --min-support": READING | {"min_support": "0.1%", "max_length": 4, "value": "price"},
    "run": READING | {"value": "price"},
    "findings": {},
    "findings --across": {"across": "category"},
    "rules": {},
    "bundles": {},
    "recommend --cart": {"cart": "17"},
    "recommend --carts": {"carts": "carts"},
    "substitutes": {},
    "next": {},
    "compare": {"before": "day < '2026-07-01'", "after": "day >= '2026-07-01'"},
    "evaluate": {},
    "export": {"table": "cross_sell", "out": "offers.csv"},
    "report": {"out": "report.html"},
}
QUERIES = {
    "the first findings": "FROM mining.findings ORDER BY rank LIMIT 20",
    "significant rules": "FROM mining.rules JOIN mining.rule_measures USING (rule_id) WHERE is_significant",
    "one article's offers": "FROM mining.cross_sell WHERE item = 17",
    "the first offer of all": "FROM mining.cross_sell WHERE rank = 1",
}


def build(path, baskets, articles):
    with duckdb.connect(path) as db:
        db.execute(
            f"""CREATE TABLE orders AS
                SELECT basket, item, hash(basket) % {baskets // 20} AS customer_id, item % 40 / 4 AS price,
                       DATE '2026-01-01' + (basket * 365 // {baskets})::INTEGER AS day
                FROM ({generated(baskets, articles, mean_length=10, habits=articles // 40, seed=7)});
                CREATE TABLE catalog AS
                SELECT DISTINCT item, 'Article number ' || item AS name, 'Shelf ' || item % 90 AS category
                FROM orders;
                CREATE TABLE carts AS SELECT basket, item FROM orders WHERE basket % 4 = 0"""
        )


def seconds(action, *arguments, **options):
    """The better of two tries, or one that takes long."""
    times = []
    while len(times) < 2 and sum(times) < 3:
        started = time.perf_counter()
        action(*arguments, **options)
        times.append(time.perf_counter() - started)
    return f"{min(times):.2f}"


def measure(path):
    """For each job, its seconds as a process and on an open connection."""
    times = {}
    for job, options in JOBS.items():
        name = job.split()[0]
        if "out" in options:
            options = options | {"out": str(Path(path).with_name(options["out"]))}
        words = [f"--{option.replace('_', '-')}={value}" for option, value in options.items()]
        command = [sys.executable, "-m", "sqlminer", name, "--db", path, *words]
        as_process = seconds(subprocess.run, command, check=True, capture_output=True)
        with duckdb.connect(path) as db:
            times[job] = (
                as_process,
                seconds(getattr(sqlminer, COMMANDS[name]["carts" in options]), db, **options),
            )
    with duckdb.connect(path, read_only=True) as db:
        for name, query in QUERIES.items():
            times[f"SQL: {name}"] = "", seconds(lambda sql: db.sql(sql).fetchall(), query)
    return times


if __name__ == "__main__":
    measured = []
    with tempfile.TemporaryDirectory() as folder:
        for shop, size in SHOPS.items():
            build(file := f"{folder}/{shop}.duckdb", *size)
            measured.append(measure(file))
    header("seconds", *(f"{shop}, {way}" for shop in SHOPS for way in ("command", "Python")))
    for job in measured[0]:
        row(job, *(cell for times in measured for cell in times[job]))
