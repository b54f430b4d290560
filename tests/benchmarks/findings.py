"""How often the findings are false, and how many true ones they miss. See docs/findings.md.

python tests/benchmarks/findings.py [--data FOLDER]
"""

import argparse
import sys
from pathlib import Path
from statistics import median

import duckdb
from run import header, row

import sqlminer

sys.path.append(str(Path(__file__).parent.parent))
from shops import shop_with_pairs_and_triples, shuffles
from support import store

RUNS = 20
# The usual check: Fisher's test of each stored rule, after Benjamini-Hochberg at 5%.
BY_LIFT_AND_FISHER = """
    SELECT coalesce(max(place) FILTER (fisher_p * rules <= 0.05 * place), 0)
    FROM (SELECT fisher_p, row_number() OVER (ORDER BY fisher_p) AS place, count(*) OVER () AS rules
          FROM mining.rule_measures)"""


def shuffled(public_data):
    header("shop", "runs with a finding", "runs with a rule by lift and Fisher", "such rules, median")
    for shop in [
        "sample shop",
        "generated",
        *(["groceries", "retail", "online_retail"] if public_data else []),
    ]:
        ours, theirs = [], []
        for connection in shuffles(shop, public_data, RUNS):
            ours.append(sqlminer.mine(connection).summary.findings)
            theirs.append(connection.sql(BY_LIFT_AND_FISHER).fetchall()[0][0])
        row(shop, *(f"{sum(map(bool, runs))} of {RUNS}" for runs in (ours, theirs)), f"{median(theirs):,.0f}")


def planted():
    header("added to", "pairs found", "triples found", "runs with a false finding")
    for times in (10, 15, 20, 30):
        found, false_alarms = {2: [], 3: []}, 0
        for seed in range(RUNS):
            baskets, sets = shop_with_pairs_and_triples(seed, times)
            rows = sqlminer.mine(store(duckdb.connect(), baskets)).findings.select("items").fetchall()
            findings = [frozenset(items) for (items,) in rows]
            false_alarms += any(not any(finding <= truth for truth in sets) for finding in findings)
            for truth in sets:
                found[len(truth)].append(truth in findings)
        shares = (f"{sum(hits) / len(hits):.1%}" for hits in found.values())
        row(f"{times} baskets", *shares, f"{false_alarms} of {RUNS}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder of public data; without it, two shops only")
    shuffled(parser.parse_args().data)
    planted()
