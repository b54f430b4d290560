"""Known answers on public data sets."""

import duckdb
import pytest
from support import itemsets_of

import sqlminer

pytestmark = pytest.mark.slow


def mine_file(path, columns="*", **options):
    connection = duckdb.connect()
    connection.execute(f"CREATE TABLE transactions AS SELECT {columns} FROM read_parquet($1)", [str(path)])
    return sqlminer.mine(connection, **options)


@pytest.mark.parametrize(
    ("name", "support", "baskets", "itemsets", "rules", "one_consequent"),
    [
        ("groceries", 0.001, 9_835, 13_492, 5_829, 5_668),
        ("retail", 0.001, 88_162, 7_589, 6_192, 5_731),
        ("T10I4D100K", 0.001, 100_000, 27_532, 333_757, 72_054),
        ("adult", 0.05, 48_842, 8_496, 111_519, 31_707),
        ("chess", 0.8, 3_196, 8_227, 552_564, 44_637),
        ("mushroom", 0.3, 8_124, 2_735, 79_437, 11_967),
    ],
)
def test_counts(public_data, name, support, baskets, itemsets, rules, one_consequent):
    result = mine_file(public_data / "baskets" / f"{name}.parquet", min_support=support)
    assert (result.baskets, len(result.itemsets), len(result.rules)) == (baskets, itemsets, rules)
    assert len(result.rules.filter("len(consequent) = 1")) == one_consequent


def test_journey(public_data):
    result = mine_file(public_data / "order-lines/journey.parquet", min_count=16, max_consequent=1)
    assert (result.summary.basket, result.summary.item) == (["basket_id"], ["product_id"])
    assert result.summary.rules == 243_066


def test_groceries_agrees_with_arules(public_data):
    result = mine_file(public_data / "baskets/groceries.parquet", min_support=0.001, max_consequent=1)

    def rows(relation, keys, columns):
        found = relation.select(", ".join([*keys, *columns])).fetchall()
        return {tuple(map(frozenset, row[: len(keys)])): row[len(keys) :] for row in found}

    flags = ["count", "is_closed", "is_maximal", "is_generator"]
    expected = duckdb.read_parquet(str(public_data / "expected/groceries_itemsets.parquet"))
    assert rows(result.itemsets, ["items"], flags) == rows(expected, ["items"], flags)

    alike = (
        "count support confidence lift leverage coverage jaccard cosine kulczynski imbalance certainty phi"
    )
    names = {name: name for name in alike.split()} | {
        "added_value": "addedValue",
        "chi_squared": "chiSquared",
        "fisher_p": "fishersExactTest",
        "is_redundant::INTEGER": "is_redundant::INTEGER",
        # arules leaves these two undefined at confidence 1.
        "conviction": "if(confidence = 1, 'infinity'::DOUBLE, conviction)",
        "odds_ratio": "if(confidence = 1, 'infinity'::DOUBLE, oddsRatio)",
    }
    sides = ["antecedent", "consequent"]
    ours = rows(result.rules.join(result.table("rule_measures"), "rule_id"), sides, names)
    theirs = rows(
        duckdb.read_parquet(str(public_data / "expected/groceries_rules.parquet")), sides, names.values()
    )
    assert ours.keys() == theirs.keys()
    for key, measures in ours.items():
        assert measures == pytest.approx(theirs[key], rel=1e-8, abs=0), key


def test_retail_closed_itemsets_agree_with_mahout(public_data):
    result = mine_file(public_data / "baskets/retail.parquet", min_count=100)
    expected = duckdb.read_parquet(str(public_data / "expected/retail_closed_100.parquet")).fetchall()
    closed = {frozenset(items) for (items,) in result.itemsets.filter("is_closed").select("items").fetchall()}
    found = {items: count for items, count in itemsets_of(result).items() if items in closed}
    assert found == {frozenset(items): count for items, count in expected}
