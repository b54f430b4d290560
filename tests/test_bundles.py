import json
import random

import duckdb
import pytest
from shops import independent_baskets, plant
from support import cli, shop_file, store

import sqlminer


def bundles_of(baskets, **options):
    connection = store(duckdb.connect(), baskets)
    sqlminer.mine(connection, **options)
    return sqlminer.bundles(connection, limit=None)


def planted(kits, count=3000, seed=1):
    """Baskets that hold each kit with its chance, independently."""
    rng = random.Random(seed)
    return [[item for kit, p in kits.items() if rng.random() < p for item in kit] for _ in range(count)]


@pytest.mark.parametrize("seed", range(4))
def test_bundles_are_the_findings_that_no_longer_one_stands_for(seed):
    rng, names = random.Random(seed), [f"i{number}" for number in range(20)]
    habits = [rng.sample(names, size) for size in (2, 3, 4, 7)]
    connection = store(duckdb.connect(), plant(independent_baskets(seed, 2000, 20, 3), habits, 150, seed))
    sqlminer.mine(connection, min_count=40)
    findings = {frozenset(row["items"]): row for row in sqlminer.findings(connection, limit=None)}
    found = sqlminer.bundles(connection, limit=None)
    assert {frozenset(bundle["items"]): (bundle["expected"], bundle["adjusted_p"]) for bundle in found} == {
        items: (row["expected"], row["adjusted_p"])
        for items, row in findings.items()
        if not any(
            items < longer and 4 * other["count"] >= row["count"] for longer, other in findings.items()
        )
    }
    surplus = [bundle["count"] - bundle["expected"] for bundle in found]
    assert surplus == sorted(surplus, reverse=True) != []
    assert [bundle["rank"] for bundle in found] == list(range(1, len(found) + 1))


def test_a_best_seller_and_independent_kits_do_not_join_a_bundle():
    baskets = planted({"ab": 0.3, "cd": 0.25, "efghi": 0.1, "m": 0.7, "u": 1})
    assert [b["bundle"] for b in bundles_of(baskets, min_count=5)] == ["a + b", "c + d", "e + f + g + h + i"]


def test_a_long_set_whose_items_also_sell_alone_is_one_bundle():
    habit = [f"i{number}" for number in range(10, 17)]
    found = bundles_of(plant(independent_baskets(0, 5000, 200), [habit], 100, 0), min_count=30)
    assert [bundle["items"] for bundle in found] == [habit]


def test_many_tests_on_noise_give_no_bundle():
    assert bundles_of(planted({(str(item),): 0.03 for item in range(150)}), min_count=2) == []


def test_nothing_frequent_gives_no_bundle():
    assert bundles_of(["a", "b", "c"], min_count=2) == []


@pytest.mark.slow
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
