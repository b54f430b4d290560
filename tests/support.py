"""Small tools that many tests share."""

import base64
import gzip
import json
import random
import re
import subprocess
import sys
from pathlib import Path

import duckdb

import sqlminer

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_data"


def store(connection, baskets, table="transactions", item_type="VARCHAR"):
    """Store baskets, numbered from 0. The string "ab" is the basket {a, b}; an empty one has a NULL item."""
    lines = [(number, item) for number, basket in enumerate(baskets) for item in basket or [None]]
    connection.execute(
        f"""CREATE OR REPLACE TABLE {table} AS
            SELECT unnest($1::INTEGER[]) AS basket_id, unnest($2::{item_type}[]) AS item""",
        [[number for number, _ in lines], [item for _, item in lines]],
    )
    return connection


def mined(baskets, **options):
    return sqlminer.mine(store(duckdb.connect(), baskets), **options)


def shop_file(path, baskets):
    store(duckdb.connect(str(path)), baskets).close()
    return path


def itemsets_of(result):
    return {frozenset(items): count for items, count in result.itemsets.select("items, count").fetchall()}


def rules_of(result):
    rows = result.rules.select("antecedent, consequent, count, antecedent_count, consequent_count").fetchall()
    found = {(frozenset(row[0]), frozenset(row[1])): row[2:] for row in rows}
    assert len(found) == len(rows), "a rule is stored twice"
    return found


def rule(text):
    """ "ab>c" as a key of `rules_of`."""
    return tuple(map(frozenset, text.split(">")))


def contents(result, tables=("rules", "itemsets", "items")):
    """The tables' rows, ids included, for comparing two runs."""
    return {table: result.table(table).order("ALL").fetchall() for table in tables}


def random_baskets(seed, count=None, items="abcdefghi"):
    """Baskets with skewed, correlated items, some repeats and some empty ones."""
    rng = random.Random(seed)
    chances = {item: rng.choice([0.05, 0.2, 0.5, 0.8, 1]) * rng.random() ** 0.3 for item in items}
    habits = [rng.sample(items, rng.randint(2, 4)) for _ in range(3)]
    return [
        [item for item in items if rng.random() < chances[item]] + rng.choice([*habits, [], [], []])
        for _ in range(count or rng.randint(1, 60))
    ]


def data_of_report(path):
    packed = re.search(r'<script id="data"[^>]*>([^<]*)', path.read_text("utf-8"))[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def command(*arguments):
    return [sys.executable, "-m", "sqlminer", *map(str, arguments)]


def cli(*arguments, code=0, **process):
    """Run the real program and check its exit code."""
    done = subprocess.run(command(*arguments), capture_output=True, text=True, timeout=300, **process)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == code, done.stderr
    return done
