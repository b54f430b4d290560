import json
import random
from math import comb

import duckdb
import oracle
import pytest
from scipy.stats import hypergeom
from support import cli, random_baskets, shop_file, store

import sqlminer


def bundles_of(baskets, **options):
    connection = store(duckdb.connect(), baskets)
    sqlminer.mine(connection, **options)
    return sqlminer.bundles(connection, limit=None)


def by_definition(baskets, min_count):
    """Each bundle with its expected count and p, by trying every split of every frequent set."""
    frequent, total = oracle.itemsets(baskets, min_count), len(baskets)
    items = sum(len(itemset) == 1 for itemset in frequent)
    qualified = {}
    for itemset, count in frequent.items():
        parts = [(frequent[one], frequent[itemset - one]) for one in oracle.subsets(itemset) if one < itemset]
        if parts:
            p = hypergeom.sf(count - 1, total, *zip(*parts, strict=True)).max()
            if p <= 0.05 / 2 ** (len(itemset) - 1) / comb(items, len(itemset)):
                qualified[itemset] = (max(one * other for one, other in parts) / total, p)
    return {itemset: found for itemset, found in qualified.items() if not any(itemset < s for s in qualified)}


def planted(kits, count=3000, seed=1):
    """Baskets that hold each kit with its chance, independently."""
    rng = random.Random(seed)
    return [[item for kit, p in kits.items() if rng.random() < p for item in kit] for _ in range(count)]


@pytest.mark.parametrize("seed", range(8))
def test_bundles_are_those_of_the_definition(seed):
    rng = random.Random(seed)
    kits = {"".join(rng.sample("abcdefghi", rng.randint(2, 6))): rng.uniform(0.02, 0.2) for _ in range(3)}
    noise = random_baskets(seed, 500) if seed % 2 else planted(dict.fromkeys("abcdefghi", 0.2), 500)
    baskets = [one + other for one, other in zip(planted(kits, 500, seed), noise, strict=True)]
    found, expected = bundles_of(baskets, min_count=8), by_definition(baskets, 8)
    assert expected
    assert {frozenset(b["items"]): (b["expected"], b["fisher_p"]) for b in found} == {
        itemset: pytest.approx(numbers, rel=1e-6, abs=0) for itemset, numbers in expected.items()
    }
    surplus = [bundle["count"] - bundle["expected"] for bundle in found]
    assert surplus == sorted(surplus, reverse=True)
    assert [bundle["rank"] for bundle in found] == list(range(1, len(found) + 1))


def test_a_best_seller_and_independent_kits_do_not_join_a_bundle():
    baskets = planted({"ab": 0.3, "cd": 0.25, "efghi": 0.1, "m": 0.7, "u": 1})
    assert [b["bundle"] for b in bundles_of(baskets, min_count=5)] == ["a + b", "c + d", "e + f + g + h + i"]


def test_many_tests_on_noise_give_no_bundle():
    assert bundles_of(planted({(str(item),): 0.03 for item in range(150)}), min_count=2) == []


def test_nothing_frequent_gives_no_bundle():
    assert bundles_of(["a", "b", "c"], min_count=2) == []


def test_the_command_filters_sorts_and_limits(tmp_path):
    db = shop_file(tmp_path / "shop.duckdb", planted({"ab": 0.3, "cd": 0.02, "m": 0.7}))
    sqlminer.mine(db, min_count=5)
    assert "1 bundle shown; 1 more" in cli("bundles", "--db", db, "--limit", 1).stdout
    by_lift = json.loads(cli("bundles", "--db", db, "--sort", "lift", "--json").stdout)
    assert [bundle["items"] for bundle in by_lift] == [["c", "d"], ["a", "b"]]
    assert [bundle["items"] for bundle in sqlminer.bundles(db, item="d")] == [["c", "d"]]
    for wrong, step in (({"sort": "value"}, "--value"), ({"segment": "x"}, "--by"), ({"item": "z"}, "key")):
        with pytest.raises(sqlminer.InputError, match=step):
            sqlminer.bundles(db, **wrong)
