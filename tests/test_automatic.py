"""A run without a threshold is bounded and useful on every shape of shop."""

import random

import duckdb
import pytest
from shops import independent_baskets, plant
from support import contents, mined, random_baskets, store

import sqlminer

PAIRS = [[f"i{number}", f"i{number + 1}"] for number in range(100, 140, 2)]


def findings_of(result):
    return {frozenset(items) for (items,) in result.findings.select("items").fetchall()}


@pytest.mark.parametrize("parts", [8, 14, 30, 200])
@pytest.mark.slow
def test_a_kit_is_one_finding_and_hides_no_pair(parts):
    kit = [f"part {number}" for number in range(parts)]
    result = mined(plant(plant(independent_baskets(parts), PAIRS, 100, 1), [kit], 1000, 2))
    assert findings_of(result) == {frozenset(items) for items in [kit, *PAIRS]}
    assert result.summary.rules < max(3000, parts**2)


@pytest.mark.slow
def test_a_kit_whose_parts_also_sell_alone():
    kit = [f"i{number}" for number in range(300, 330)]
    result = mined(plant(plant(independent_baskets(3), PAIRS, 100, 1), [kit], 1000, 2))
    first = {frozenset(items) for (items,) in result.findings.filter("rank <= 21").select("items").fetchall()}
    assert [items <= set(kit) for items in first - set(map(frozenset, PAIRS))] == [True]
    assert result.summary.rules < 3000


@pytest.mark.slow
def test_a_true_pair_is_found_however_rare_and_unsure():
    baskets = plant(independent_baskets(4), [["rare", "rarer"]], 6, 4)
    result = mined(plant(baskets, [["rare"], ["rarer"]], 14, 5))
    assert findings_of(result) == {frozenset(["rare", "rarer"])}
    assert not len(result.rules.filter("rule LIKE '%rarer%' AND rule LIKE '%{rare}%'"))


def test_an_article_and_its_own_group_are_no_kit():
    connection = store(duckdb.connect(), independent_baskets(2, 4000, 40), "lines")
    connection.execute("CREATE TABLE transactions AS SELECT *, item[:2] AS shelf FROM lines")
    result = sqlminer.mine(connection, source="transactions", group="shelf")
    assert result.findings.fetchall() == []


def test_a_group_of_one_article_repeats_no_finding():
    connection = store(duckdb.connect(), plant(independent_baskets(3, 2000), [["k", "l"]], 50, 3), "lines")
    connection.execute("CREATE TABLE transactions AS SELECT *, item AS shelf FROM lines")
    result = sqlminer.mine(connection, source="transactions", group="shelf")
    assert result.findings.select("items").fetchall() == [(["k", "l"],)]


def test_a_long_order_entered_twice_is_not_refused():
    assert mined([[f"i{number}" for number in range(70)]] * 2).summary.max_length == 2


def test_a_pair_that_fills_its_size_class_is_found():
    singles = [[f"i{number % 50}"] for number in range(3000)]
    result = mined([*singles, *[["phone", "case"]] * 200, *[["phone"]] * 100])
    assert result.findings.select("items").fetchall() == [(["case", "phone"],)]


def test_a_loose_kit_takes_one_place():
    parts = [f"part {number}" for number in range(4)]
    baskets = plant(
        plant(independent_baskets(4, 3000, mean_size=3), [parts], 100, 4), [[part] for part in parts], 20, 5
    )
    result = mined(plant(baskets, [["i200", "i201"]], 20, 6))
    findings = [items for (items,) in result.findings.order("rank").select("items").fetchall()]
    assert findings[1] == ["i200", "i201"]
    assert parts in findings


def test_a_repeated_order_gives_a_short_answer():
    result = mined([*independent_baskets(5, 28, 60), *[[f"line {number}" for number in range(14)]] * 2])
    assert (result.summary.findings, result.summary.max_length) == (0, 2)
    assert result.summary.rules < 400


@pytest.mark.slow
@pytest.mark.slow
def test_long_baskets_of_equally_common_items():
    rng = random.Random(6)
    result = mined([list(map(str, rng.sample(range(3000), 60))) for _ in range(20_000)])
    assert result.summary.findings == 0
    assert sum(level["candidates"] for level in result.summary.levels[2:]) < 1_000_000


@pytest.mark.parametrize("seed", range(6))
def test_the_recorded_thresholds_give_the_same_rules(seed):
    rng = random.Random(seed)
    baskets = plant(random_baskets(seed, 300, "abcdefghijkl"), ["stuvwxyz"[: rng.choice([1, 8])]], 40, seed)
    given = rng.choice(
        [{}, {"min_confidence": 0.9}, {"antecedent": "s"}, {"max_length": 3, "min_lift": 1.01}]
    )
    result = mined(baskets, **given)
    ((min_count, max_length),) = result.table("run").select("min_count, max_length").fetchall()
    assert result.summary.rules
    assert contents(result) == contents(
        mined(baskets, **given | {"min_count": min_count, "max_length": max_length})
    )


@pytest.mark.parametrize("strategy", [None, "partition", "sample", "dynamic"])
@pytest.mark.slow
def test_each_segment_gets_its_own_count_and_length(strategy):
    large = plant(independent_baskets(7, 3000, 40), [["i30", "i31"]], 150, 7)
    small = [*independent_baskets(8, 30, 40), *[[f"line {number}" for number in range(12)]] * 3]
    connection = store(duckdb.connect(), large + small)
    result = sqlminer.mine(connection, by="basket_id < 3000", strategy=strategy)
    segments = result.table("segments").order("segment").select("segment, min_count, max_length").fetchall()
    assert [max_length for *_, max_length in segments] == [2, 5]
    assert result.findings.filter("segment").select("items").fetchall() == [(["i30", "i31"],)]
    for segment, min_count, max_length in segments:
        alone = mined(large if segment else small, min_count=min_count, max_length=max_length)
        ours = result.rules.filter(f"segment = {segment}").select("rule, count").fetchall()
        assert sorted(ours) == sorted(alone.rules.select("rule, count").fetchall()) != []
    assert sqlminer.evaluate(connection, where="true").meet_thresholds == result.summary.rules


def test_too_many_rules_are_refused_before_any_is_made(ran):
    with pytest.raises(sqlminer.LimitError, match="20,000,000 rules"):
        mined([[str(item) for item in range(16)]] * 3, min_count=3)
    assert not ran.count("Rules with a consequent of")


@pytest.mark.slow
def test_real_shops(public_data):
    retail = public_data / "order-lines/online_retail.parquet"
    australia = sqlminer.mine(source=retail, where="Country = 'Australia'", quantity="Quantity")
    assert australia.baskets == 57
    assert 0 < australia.summary.rules < 10_000

    db, folder = duckdb.connect(), public_data / "order-lines"
    journey = {"source": folder / "journey.parquet", "catalog": folder / "journey_catalog.parquet"}
    assert sqlminer.mine(db, **journey).findings.min("customers").fetchall()[0][0] >= 5
    sqlminer.mine(db, **journey, roll_up="product_type")
    bundles = [bundle["items"] for bundle in sqlminer.bundles(db, item="FROSTING", limit=None)]
    assert bundles[0] == ["FROSTING", "LAYER CAKE MIX"]
    assert not [items for items in bundles if "FLUID MILK WHITE ONLY" in items]
    silent = "FROM mining.segments ANTI JOIN mining.findings USING (segment) WHERE baskets >= $1"
    sqlminer.mine(db, source=journey["source"], by="store_id", customer="none")
    assert db.execute(silent, [1000]).fetchall() == []
    # A store has about a hundred households, whose repeats count once.
    sqlminer.mine(db, **journey, by="store_id", roll_up="product_type")
    assert db.execute(silent, [2000]).fetchall() == []
