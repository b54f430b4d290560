"""The worked examples, and small inputs on which miners are known to go wrong."""

import subprocess
import sys
from fractions import Fraction

import duckdb
import pytest
from support import SAMPLES, itemsets_of, mined, rule, rules_of, store

import sqlminer
from sqlminer.mining.thresholds import simplified


def sample(name, **options):
    connection = duckdb.connect()
    connection.execute("CREATE TABLE einkauf AS FROM read_csv($1)", [str(SAMPLES / name)])
    return sqlminer.mine(connection, **options)


def test_windel():
    result = sample("windel.csv", min_support="3/5", min_confidence=0.75)
    pairs = ["Windel Milch", "Windel Bier", "Milch Bier", "Milch Brot"]
    expected = {"Windel": 4, "Milch": 4, "Bier": 4, "Brot": 3} | dict.fromkeys(pairs, 3)
    assert itemsets_of(result) == {frozenset(items.split()): count for items, count in expected.items()}
    assert len(result.rules) == 8
    levels = result.table("levels").select("size, candidates, frequent").order("size")
    assert levels.fetchall() == [(1, 6, 4), (2, 6, 4), (3, 1, 0)]
    assert (result.summary.source, result.summary.basket) == ("einkauf", ["Warenkorb"])


def test_schokolade():
    result = sample("schokolade.csv", min_support="50%", min_confidence="70%")
    assert [level["frequent"] for level in result.summary.levels] == [4, 4, 1]
    assert len(result.rules) == 12
    of_triple = result.rules.filter("len(antecedent) + len(consequent) = 3").select("rule, confidence")
    assert dict(of_triple.fetchall()) == {
        "{Milch, Schokolade} => {Nudeln}": 0.75,
        "{Milch, Nudeln} => {Schokolade}": 1,
        "{Nudeln, Schokolade} => {Milch}": 0.75,
        "{Milch} => {Nudeln, Schokolade}": 0.75,
        "{Nudeln} => {Milch, Schokolade}": 0.75,
    }


@pytest.mark.parametrize("support", [0.07, "0.07", "7%", "7/100", Fraction(7, 100), "7e-2"])
def test_support_on_the_boundary(support):
    assert itemsets_of(mined(["ab"] * 7 + ["c"] * 93, min_support=support))[frozenset("ab")] == 7


def test_simplified_thresholds_pass_the_same_ratios():
    for baskets in (1, 2, 7, 12):
        ratios = sorted({Fraction(n, of) for of in range(1, baskets + 1) for n in range(of + 1)})
        for threshold in (Fraction(n, 997) for n in range(998)):
            assert simplified(threshold, baskets) == next(ratio for ratio in ratios if ratio >= threshold)


@pytest.mark.parametrize(
    ("baskets", "support", "confidence", "itemsets", "rules", "among_them"),
    [
        ("ab ab ab a c", 0.2, 0.75, 4, 2, {"a>b": (3, 4, 3)}),
        ("ab ab cd cd", 0.5, 0.5, 6, 4, {"c>d": (2, 2, 2)}),
        ("aaab a c", "1/3", 0.5, 4, 2, {"a>b": (1, 2, 1)}),
        ("ab a a c", 0.25, 0.25, 4, 2, {"a>b": (1, 3, 1)}),
        ("abc abc ab ac bc", 0.4, 0.9, 7, 0, {}),
        ("abc abc a", 0.5, 1, 7, 9, {"b>ac": (2, 2, 2)}),
    ],
)
def test_small_cases(baskets, support, confidence, itemsets, rules, among_them):
    result = mined(baskets.split(), min_support=support, min_confidence=confidence)
    assert (len(result.itemsets), len(result.rules)) == (itemsets, rules)
    assert rules_of(result).items() >= {rule(text): counts for text, counts in among_them.items()}.items()


def test_nulls():
    connection = duckdb.connect()
    connection.execute(
        """CREATE TABLE transactions AS FROM
           (VALUES (1, 'a'), (1, 'b'), (1, NULL), (2, 'a'), (NULL, 'b'), (3, NULL)) lines (basket_id, item)"""
    )
    result = sqlminer.mine(connection, min_count=1)
    assert result.baskets == 3
    assert dict(result.table("items").select("item, count").fetchall()) == {"a": 2, "b": 1}
    assert result.summary.audit == {"used": 3, "no_item": 2, "no_basket": 1}


@pytest.mark.parametrize("baskets", [["a", "b", "c"], [], [""]])
@pytest.mark.parametrize("options", [{"min_support": 0.5}, {}])
def test_nothing_frequent_gives_empty_typed_tables_and_a_hint(baskets, options):
    result = mined(baskets, **options)
    assert result.rules.fetchall() == result.table("rule_measures").fetchall() == []
    assert str(result.rules.select("antecedent").types[0]) == "VARCHAR[]"
    assert result.summary.hint


def flagged(result, flag):
    return {
        "".join(items): count
        for items, count in result.itemsets.filter(flag).select("items, count").fetchall()
    }


def test_maximal_and_closed():
    assert flagged(mined(["ab", "ab", "ac", "c", "c"], min_support=0.2), "is_maximal") == {"ab": 2, "ac": 1}
    assert flagged(mined(["ab"] + ["a"] * 48, min_count=1), "is_closed") == {"a": 49, "ab": 1}


def test_redundancy_with_ties():
    connection = store(duckdb.connect(), ["abc", "abc", "ac", "b"])
    sqlminer.mine(connection, min_support=0.5, min_confidence=1)
    listed = {rule["rule"]: rule["is_redundant"] for rule in sqlminer.rules(connection, all=True)}
    assert listed == {"{a} => {c}": False, "{c} => {a}": False, "{a, b} => {c}": True, "{b, c} => {a}": True}
    assert len(sqlminer.rules(connection)) == 2


def test_integer_items_stay_integers():
    connection = store(duckdb.connect(), [[9, 10], [9, 10], [10, 4006381333931]], item_type="BIGINT")
    result = sqlminer.mine(connection, min_count=1)
    assert rules_of(result)[frozenset([10]), frozenset([9])] == (2, 3, 2)
    assert result.itemsets.filter("count = 2 AND size = 2").select("items").fetchall() == [([9, 10],)]
    assert str(result.table("rule_items").select("item").types[0]) == "BIGINT"


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("UUID", ["00000000-0000-0000-0000-000000000001", "ffffffff-0000-0000-0000-000000000002"]),
        ("DATE", ["2026-01-01", "1999-12-31"]),
        ("DECIMAL(20, 2)", ["1.10", "1.11"]),
        ("HUGEINT", ["1", "1" + "0" * 30]),
        ("DOUBLE", ["0.1", "1e300"]),
        ("BOOLEAN", ["true", "false"]),
        ("BLOB", ["a", "\\xff"]),
        ("ENUM('z', 'y')", ["y", "z"]),
    ],
)
def test_items_of_any_scalar_type_join_back(kind, values, tmp_path):
    with duckdb.connect(str(tmp_path / "shop.duckdb")) as connection:
        store(connection, [values, values], "given")
        connection.execute(f"CREATE TABLE transactions AS SELECT basket_id, item::{kind} AS item FROM given")
        expected = connection.sql("SELECT list(DISTINCT item ORDER BY item) FROM transactions")
        rows, types = expected.fetchall(), list(map(str, expected.types))
    found = sqlminer.mine(tmp_path / "shop.duckdb").itemsets.filter("size = 2").select("items")
    assert (found.fetchall(), list(map(str, found.types))) == (rows, types)


def test_separators_inside_names():
    result = mined([["a,b", "c"], ["a", "b,c"]], min_count=1)
    assert [level["frequent"] for level in result.summary.levels] == [4, 2]


def test_one_long_basket():
    basket = [str(item) for item in range(30)]
    assert mined([basket], min_count=1, max_length=3).summary.itemsets == 4525
    with pytest.raises(sqlminer.LimitError, match="--max-length"):
        mined([basket], min_count=1)


@pytest.mark.parametrize("options", [{"min_count": 2}, {"top": 1000}])
def test_three_equal_long_baskets_are_refused_before_the_work(options):
    stages = []
    with pytest.raises(sqlminer.LimitError, match="more than 10,000,000"):
        mined([[str(item) for item in range(45)]] * 3, progress=stages.append, **options)
    assert max(stage.size or 0 for stage in stages) == 2


@pytest.mark.parametrize("threshold", [{"min_count": 1}, {"top": 5}])
def test_limits_are_inclusive(threshold):
    assert mined(["abc"] * 2, max_itemsets=7, max_rules=12, **threshold).summary.rules == 12
    for limit in ({"max_itemsets": 6}, {"max_rules": 11}):
        with pytest.raises(sqlminer.LimitError, match=next(iter(limit)).replace("_", "-")):
            mined(["abc"] * 2, **threshold, **limit)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_support": 0}, "above 0"),
        ({"min_support": 5}, "5% or --min-count 5"),
        ({"min_support": -1}, "above 0"),
        ({"min_support": "1/0"}, "a number"),
        ({"min_support": float("nan")}, "a number"),
        ({"min_confidence": 1.5}, "at most 1"),
        ({"min_count": 2.5}, "whole number"),
        ({"min_count": True}, "whole number"),
        ({"min_suport": 0.1}, "Did you mean min_support"),
        ({"memory_limit": "lots"}, "2GB"),
        ({"strategy": "fp-growth"}, "one of apriori"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(sqlminer.InputError, match=message):
        mined(["ab"], **options)


def test_the_sample_shop_is_what_its_generator_writes(tmp_path):
    subprocess.run([sys.executable, SAMPLES / "generate_shop.py", tmp_path], check=True)
    for name in ("shop.csv", "shop_catalog.csv"):
        assert (tmp_path / name).read_bytes() == (SAMPLES / name).read_bytes()
