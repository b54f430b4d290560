"""The same options give the same rows and ids on every engine."""

import duckdb
import pytest
from databases import assert_same, mine_both
from shops import independent_baskets, plant
from support import SAMPLES, data_of_report, random_baskets, store

import sqlminer
from sqlminer.mining import bitmaps, pairs

SHOP = {"source": "order_lines", "basket": "order_id", "item": "sku", "customer": "none"}
# A language would sort these otherwise, and each of them means something to some dialect.
AWKWARD = ["Zebra", "apple", "Äpfel", "a'b\\", "${env:HOME}", "x\ny", '{a,"b"}', "NULL", "😀 %s $1 :v"]


def put_baskets(sides, baskets, item_type="VARCHAR"):
    lines = store(duckdb.connect(), baskets, item_type=item_type).table("transactions")
    for side in sides:
        side.put("transactions", lines)


def test_awkward_text(database, reference):
    put_baskets([database, reference], random_baskets(3, 60, AWKWARD))
    found = mine_both(
        database, reference, min_count=9, min_confidence=0.3, antecedent=AWKWARD[3:], min_lift=0.9
    )
    assert found.summary.rules > 20


def test_nothing_frequent(database, reference):
    put_baskets([database, reference], [[1], [2], [3]], "BIGINT")
    assert mine_both(database, reference, min_count=2).rules.types[1] == "BIGINT[]"


def test_the_plain_forms(database, reference, ran):
    put_baskets([database, reference], ["abcd", "abc", "abd", "ab", "cd", "abcd"])
    assert mine_both(database, reference, min_count=2).summary.itemsets == 15
    assert all(ran.count(f"-- {step}. Reads") >= 2 for step in ("LEVEL 2", "JOIN", "PRUNE", "COUNT"))


def test_long_baskets_and_bitmaps_of_several_blocks(database, reference, monkeypatch, ran):
    monkeypatch.setattr(bitmaps, "_BLOCK_OVER_MEAN_LENGTH", 0.5)
    monkeypatch.setattr(pairs, "_LONG_BASKET", 5)
    baskets = [*random_baskets(5, 400, list(range(5))), *[list(range(9))] * 39, *[[5, 6, 7, 8]] * 5]
    put_baskets([database, reference], baskets, "INTEGER")
    assert mine_both(database, reference, min_count=40, max_length=3).summary.levels[2]["frequent"] > 5
    assert ran.steps.count("apriori/tuned/pair_bitmaps:bitmaps") == 2
    assert ran.count("long_lines AS") == 2


def test_order_line_options_together(database, reference):
    filters = {
        "where": "price > 1.5",
        "basket_where": "quantity >= 2",
        "quantity": "quantity",
        "exclude": "Brie",
    }
    articles = {"catalog": "catalog", "label": "name", "group": "category"}
    split = {"by": "NULLIF(store, 'Harbour')", "value": "quantity * price"}
    found = mine_both(
        database, reference, **SHOP, **filters, **articles, **split, min_support="4%", max_length=2
    )
    assert len(found.summary.audit) >= 5
    assert None in [segment for (segment,) in found.rules.select("segment").fetchall()]
    assert_same(*(sqlminer.bundles(side.db, limit=3) for side in (database, reference)))


def test_top_with_a_composite_key_and_a_roll_up(database, reference):
    options = {"basket": ["store", "day", "order_id"], "catalog": "catalog", "roll_up": "category"}
    assert mine_both(database, reference, **SHOP | options, top=10, max_length=2).summary.rules >= 10


def test_findings_of_a_run_without_a_threshold(database, reference):
    baskets = plant(independent_baskets(1, 1500, 30, 3), [["x", "y", "z"], ["i7", "i8", "i9", "i10"]], 90, 1)
    lines = store(duckdb.connect(), baskets).sql(
        "SELECT *, nullif(basket_id % 700, 3) AS customer_id, upper(item) AS name FROM transactions"
    )
    for side in (database, reference):
        side.put("transactions", lines)
    found = mine_both(database, reference, max_length=4, label="name", value="1.25", by="basket_id % 3")
    assert {len(items) for (items,) in found.findings.select("items").fetchall()} == {2, 3, 4}


def test_orders_that_were_loaded_again(database, reference):
    baskets = plant(independent_baskets(1, 1000), [["i400", "i401"]], 12, 1)
    lines = store(duckdb.connect(), baskets + baskets[:300]).table("transactions")
    for each in (database, reference):
        each.put("copied", lines)
    result = mine_both(database, reference, source="copied", min_count=6, max_length=2)
    assert result.summary.findings == 1
    assert "loaded again" in result.warnings[0]


def test_offers_of_a_run_without_a_threshold(database, reference):
    query = (
        "SELECT order_id, day, sku, name, order_id % 300 AS customer_id FROM order_lines WHERE order_id % "
        "9 = 0 AND name < 'S'"
    )
    found = mine_both(
        database, reference, query=query, catalog="catalog", label="name", max_length=2, cross_sell=30
    )
    assert len(found.table("cross_sell").select("reason").distinct()) == 3
    offers = [
        sqlminer.recommend(side.db, ["Gin", "Spaghetti"], customer=9, limit=40)
        for side in (database, reference)
    ]
    assert_same(*offers)
    assert_same(*(sqlminer.evaluate(side.db).recommendations.methods for side in (database, reference)))
    assert len({offer["reason"] for offer in offers[0]}) >= 3


def test_groups_that_cross(database, reference):
    lines = duckdb.sql(
        """SELECT range // 2 AS basket_id, range % 12 AS item, item % 3 AS shelf, item // 4 AS brand
           FROM range(120)"""
    )
    for side in (database, reference):
        side.put("transactions", lines)
    assert mine_both(database, reference, group=["shelf", "brand"], min_count=5, max_length=3).summary.rules


def test_a_constraint_on_a_rare_item(database, reference):
    found = mine_both(
        database,
        reference,
        **SHOP,
        label="name",
        consequent="Gin",
        min_confidence=0.1,
        min_count=30,
        max_length=2,
    )
    assert found.summary.rules


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("postgres", "spark")]
)
@pytest.mark.parametrize("options", [{"source": SAMPLES / "shop.csv"}, {**SHOP, "layout": "list"}])
def test_files_and_other_layouts_are_refused(request, name, options):
    with pytest.raises(sqlminer.InputError, match="on DuckDB only"):
        sqlminer.mine(request.getfixturevalue(name).db, **options)


@pytest.mark.parametrize(
    "choice",
    [{"strategy": "partition", "parts": 2}, {"strategy": "sample"}, {"strategy": "dynamic", "parts": 2}],
    ids=str,
)
def test_strategies(database, reference, choice):
    assert mine_both(database, reference, **SHOP, min_count=60, max_length=3, **choice).summary.rules > 10


def test_commands(database, reference, tmp_path):
    mine_both(database, reference, **SHOP, min_count=40, max_length=3, min_confidence=0.3)
    item = sqlminer.rules(reference.db, limit=1)[0]["antecedent"][0]

    def answers(db, folder):
        folder.mkdir()
        sqlminer.recommend_carts(db, "order_lines", basket="order_id", item="sku", limit=2)
        sqlminer.report(db, folder / "report.html")
        sqlminer.export(db, folder / "rules.pmml")
        sqlminer.export(db, folder / "offers.parquet", table="recommendations")
        sqlminer.evaluate(db, query="SELECT * FROM order_lines WHERE order_id % 2 = 0")
        sqlminer.export(db, folder / "evaluation.parquet", table="evaluation")
        return {
            "findings": sqlminer.findings(db, item=item, across="name"),
            "evaluate": duckdb.read_parquet(str(folder / "evaluation.parquet")).fetchall(),
            "profile": vars(sqlminer.profile(db, **SHOP)),
            "rules": sqlminer.rules(db, item=item, where="lift > 1.5", sort="rule", all=True),
            "baskets": vars(sqlminer.rule_baskets(db, 1)),
            "best": sqlminer.rules(db),
            "bundles": sqlminer.bundles(db),
            "recommend": sqlminer.recommend(db, item),
            "export": duckdb.read_parquet(str(folder / "offers.parquet")).fetchall(),
            "pmml": (folder / "rules.pmml").read_text().count("<AssociationRule "),
            "report": data_of_report(folder / "report.html"),
        }

    expected = answers(reference.db, tmp_path / "expected")
    assert all(expected.values())
    assert_same(answers(database.db, tmp_path / "found"), expected)


def test_substitutes_next_purchases_and_changes(database, reference):
    mine_both(
        database,
        reference,
        **SHOP | {"customer": "customer_id"},
        label="name",
        value="quantity * price",
        min_support="3%",
        max_length=2,
    )

    def answers(db):
        return [
            sqlminer.substitutes(db),
            sqlminer.next_purchases(db),
            sqlminer.compare(db, "day < DATE '2026-10-01'", "day >= DATE '2026-10-01'", item="Limes"),
        ]

    expected = answers(reference.db)
    assert all(expected)
    assert_same(answers(database.db), expected)
