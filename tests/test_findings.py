"""The one test against chance, and the one list of what passes it."""

import json
import random
import re
from html import unescape

import duckdb
import oracle
import pytest
from shops import independent_baskets, plant, shop_with_pairs_and_triples, shuffles
from support import SAMPLES, cli, mined, store

import sqlminer


def findings_of(result):
    return [frozenset(items) for (items,) in result.findings.order("rank").select("items").fetchall()]


def shop_with_habits(seed):
    rng, names = random.Random(seed), [f"i{number}" for number in range(14)]
    habits = [rng.sample(names, size) for size in (2, 3, 4, 5)]
    return plant(independent_baskets(seed, 900, 14, 2), habits, 60, seed)


@pytest.mark.parametrize("seed", range(4))
def test_findings_are_those_of_the_definition(seed):
    baskets = shop_with_habits(seed)
    tested = oracle.tested_sets(baskets, 25)
    rows = (
        mined(baskets, min_count=25, max_length=5).findings.select("items, expected, adjusted_p").fetchall()
    )
    found = {frozenset(items): (expected, p) for items, expected, p in rows}
    # The closed form bounds the tail from above, and closely.
    assert (
        found.keys() >= {items for items, (_, p) in tested.items() if p <= 0.04 and len(items) <= 5} != set()
    )
    for items, (expected, p) in found.items():
        assert expected == pytest.approx(tested[items][0])
        assert 0.95 * tested[items][1] <= p <= min(0.05, 1.25 * tested[items][1])


@pytest.mark.parametrize("seed", range(3))
def test_a_rules_expected_count_is_that_of_its_splits(seed):
    baskets = shop_with_habits(seed)
    result, expected = mined(baskets, min_count=25), oracle.expected_counts(baskets)
    rows = result.rules.join(result.table("rule_measures"), "rule_id")
    rows = rows.select("antecedent, consequent, count, expected, adjusted_lift, is_significant").fetchall()
    assert max(len(row[1]) for row in rows) > 1
    findings = set(findings_of(result))
    for antecedent, consequent, count, ours, adjusted_lift, is_significant in rows:
        whole = frozenset(antecedent + consequent)
        parts = [frozenset(consequent), *(frozenset([item]) for item in antecedent)]
        assert ours == pytest.approx(max(expected(part, whole - part) for part in parts))
        assert adjusted_lift == pytest.approx(count / ours)
        if len(whole) <= 3:
            assert is_significant == (whole in findings)


@pytest.mark.slow
@pytest.mark.parametrize("shop", ["sample shop", "generated", "groceries"])
def test_shuffled_shops_give_nothing(shop, request):
    public_data = request.getfixturevalue("public_data") if shop == "groceries" else None
    false_alarms = 0
    for connection in shuffles(shop, public_data):
        result = sqlminer.mine(connection)
        false_alarms += bool(
            result.summary.findings or len(result.table("rule_measures").filter("is_significant"))
        )
    assert false_alarms <= 1


@pytest.mark.slow
def test_planted_pairs_and_triples_are_found():
    planted, found, false_alarms = [], [], 0
    for seed in range(4):
        baskets, sets = shop_with_pairs_and_triples(seed)
        findings = findings_of(mined(baskets))
        false_alarms += sum(not any(finding <= truth for truth in sets) for finding in findings)
        planted += sets
        found += [truth for truth in sets if truth in findings]
    assert false_alarms <= 1
    for size in (2, 3):
        assert sum(len(each) == size for each in found) >= 0.95 * sum(len(each) == size for each in planted)


@pytest.mark.slow
def test_big_baskets_alone_make_no_finding_and_the_run_says_so(tmp_path):
    db = tmp_path / "shop.duckdb"
    store(duckdb.connect(str(db)), independent_baskets(1, 3000, 60, 10)).close()
    shown = cli("run", "--db", db).stdout
    assert "No findings. Nothing stands out" in shown
    assert shown.count(" => ") == 10
    assert "may be chance" in shown
    assert sqlminer.rules(db, sort="fisher_p", limit=1)[0]["fisher_p"] < 1e-20
    assert "Nothing stands out" in cli("findings", "--db", db).stdout
    assert sqlminer.bundles(db) == []


def test_a_best_seller_and_an_unrelated_pair_do_not_ride_along():
    baskets = plant(independent_baskets(2, 4000, 50), [["a", "b"], ["c", "d"]], 1200, 2)
    plant(baskets, [["a"], ["b"], ["c"], ["d"]], 200, 3)
    plant(baskets, [["milk"]], 2800, 4)
    assert sorted(map(sorted, findings_of(mined(baskets, min_count=20)))) == [["a", "b"], ["c", "d"]]


def test_a_family_of_variants_takes_one_place():
    rng, flavours = random.Random(0), [f"yoghurt {number}" for number in range(10)]
    baskets = independent_baskets(3, 8000)
    for basket in rng.sample(baskets, 1500):
        basket += rng.sample(flavours, 3)
    pairs = [[f"i{number}", f"i{number + 1}"] for number in range(300, 316, 2)]
    findings = findings_of(mined(plant(baskets, pairs, 25, 3)))
    assert set(findings[:10]) >= set(map(frozenset, pairs))
    assert sum(finding <= set(flavours) for finding in findings) > 10


@pytest.mark.slow
def test_other_stores_vouch_for_a_pair_but_only_where_it_holds():
    stores = [independent_baskets(seed, 800, 200) for seed in range(8)]
    for number, baskets in enumerate(stores):
        plant(baskets, [["a"], ["b"]], 25, number)
        if number:
            plant(baskets, [["a", "b"]], 9, 100 + number)
    chain = mined([basket for baskets in stores for basket in baskets], by="basket_id // 800")
    found = chain.findings.select("segment, items").fetchall()
    assert {tuple(items) for _, items in found} == {("a", "b")}
    assert 0 not in dict(found)
    assert len(found) > sum(mined(baskets).summary.findings for baskets in stores) + 2


@pytest.mark.slow
def test_shuffled_stores_give_nothing():
    shops = shuffles("sample shop")
    assert sum(bool(sqlminer.mine(shop, by="hash(basket) % 12").summary.findings) for shop in shops) <= 1


@pytest.mark.parametrize(("copied", "times"), [(4000, 1), (400, 1), (4000, 5)])
@pytest.mark.parametrize("named", [0, 2000])
def test_orders_that_were_loaded_again_give_no_false_finding(copied, times, named):
    baskets = plant(independent_baskets(3, 4000), [["i400", "i401"]], 40, 3)
    customers = [number % 1500 if number < named and number % 2 else None for number in range(4000)]
    connection = with_customers(baskets + baskets[:copied] * times, customers + customers[:copied] * times)
    result = sqlminer.mine(connection, customer="customer_id" if named else "none")
    assert findings_of(result) == [{"i400", "i401"}]
    assert "loaded again" in result.summary.warnings[0]


def test_copies_cost_no_findings_in_another_store_or_of_known_customers():
    pairs = [[f"i{number}", f"i{number + 1}"] for number in range(100, 140, 2)]
    clean, copied = plant(independent_baskets(1, 3000), pairs, 12, 1), independent_baskets(2, 300) * 4
    expected = set(findings_of(mined(clean, by="basket_id < 0")))
    assert len(expected) > 15
    assert len(set(findings_of(mined(clean + copied, by="basket_id < 3000"))) & expected) > 15
    customers = [*range(3000), *[*range(3000, 3300)] * 4]
    assert len(set(findings_of(sqlminer.mine(with_customers(clean + copied, customers)))) & expected) > 15


def test_bundles_that_sell_often_are_no_copies():
    bundles = [[f"i{number}" for number in range(first, first + 3)] for first in range(200, 500, 3)]
    result = mined(independent_baskets(3, 1000, 200) + bundles * 8)
    assert (set(findings_of(result)), result.summary.warnings) == (set(map(frozenset, bundles)), [])


def with_customers(baskets, customers):
    connection = store(duckdb.connect(), baskets, "lines")
    connection.execute(
        "CREATE TABLE transactions AS SELECT *, $1[basket_id + 1] AS customer_id FROM lines", [customers]
    )
    return connection


@pytest.mark.slow
def test_one_households_habit_is_no_finding():
    baskets = independent_baskets(4, 5000)
    customers = [number % 1000 if number % 7 else None for number in range(5000)]
    for number in range(1, 41):
        baskets[number] += ["i400", "i401"]
        customers[number] = 7 if number <= 34 else number
    for number in range(101, 131):
        baskets[number] += ["i402", "i403"]
    result = sqlminer.mine(with_customers(baskets, customers), min_count=10, min_confidence=0)
    assert result.findings.select("items, customers").fetchall() == [(["i402", "i403"], 30)]
    significant = result.rules.join(result.table("rule_measures"), "rule_id").filter("is_significant")
    assert len(significant) == 2
    assert len(sqlminer.mine(with_customers(baskets, customers), customer="none").findings) == 2


@pytest.mark.slow
def test_the_tills_default_card_hides_no_finding():
    baskets = plant(independent_baskets(5, 10_000), [["i200", "i201"]], 300, 5)
    customers = [0 if number % 10 else number for number in range(10_000)]
    assert findings_of(sqlminer.mine(with_customers(baskets, customers))) == [{"i200", "i201"}]
    result = sqlminer.mine(with_customers(baskets, ["guest"] * 10_000))
    assert findings_of(result) == [{"i200", "i201"}]
    assert "The customer guest has over half" in result.warnings[0]


def test_money_beyond_chance_counts_every_part_of_a_kit():
    baskets = plant(independent_baskets(6, 3000), [["x", "y", "z"], ["i100", "i101"]], 90, 6)
    rows = (
        mined(baskets, value="2.5")
        .findings.select("items, count, expected, surplus_value, finding")
        .fetchall()
    )
    assert sorted(len(items) for items, *_ in rows) == [2, 3]
    for items, count, expected, surplus_value, sentence in rows:
        lines = sum(item in items for basket in baskets if set(items) <= set(basket) for item in basket)
        assert surplus_value == pytest.approx(2.5 * lines * (1 - expected / count))
        assert f"{surplus_value:,.0f} in sales beyond chance" in sentence
        assert ("always sell together" in sentence) == (items == ["x", "y", "z"])


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, ["ab", "cd", "klm"]),
        ({"min_count": 50}, ["ab", "klm"]),
        ({"min_confidence": 0.5}, ["cd", "klm"]),
        ({"min_lift": 30}, ["cd", "klm"]),
        ({"consequent": "b", "min_count": 5}, ["ab"]),
        ({"antecedent": "m"}, ["klm"]),
    ],
    ids=str,
)
def test_only_the_thresholds_that_the_user_gives_bind_the_findings(given, expected):
    baskets = plant(independent_baskets(7, 5000), ["ab", "klm"], 100, 7)
    plant(plant(baskets, ["a", "b"], 300, 8), ["cd"], 12, 9)
    plant(baskets, ["c", "d"], 3, 10)
    assert sorted("".join(sorted(items)) for items in findings_of(mined(baskets, **given))) == expected


def test_a_charge_comes_last_and_is_named():
    baskets = plant(independent_baskets(8, 4000), [["Postage", "i50"]], 400, 8)
    plant(plant(baskets, [["Postage"]], 100, 9), [["i300", "Carriage clock"]], 20, 10)
    result = mined(plant(baskets, [["Carriage clock"]], 5, 11))
    assert findings_of(result) == [{"i300", "Carriage clock"}, {"Postage", "i50"}]
    assert "charges and not purchases: Postage. " in result.summary.warnings[0]


@pytest.mark.slow
def test_the_terminal_the_notebook_and_the_report_show_one_list(shop, tmp_path):
    options = {"label": "name", "value": "quantity * price"}
    shown = cli("run", "--db", shop, "--label", "name", "--value", options["value"]).stdout
    result = sqlminer.mine(shop, **options)
    sentences = [text for (text,) in result.findings.order("rank").limit(10).select("finding").fetchall()]
    sqlminer.report(shop, tmp_path / "report.html")
    listed = json.loads(cli("findings", "--db", shop, "--json").stdout)
    assert [finding["finding"] for finding in listed[:10]] == sentences
    for text in (
        shown,
        result._repr_html_(),
        (tmp_path / "report.html").read_text().partition("<noscript>")[2],
    ):
        assert re.search(".*".join(map(re.escape, sentences)), unescape(text), re.DOTALL)


def test_the_list_is_filtered_and_sorted(shop):
    sqlminer.mine(shop, label="name", by="store")
    found = sqlminer.findings(shop, item=["Pesto", "Spaghetti"], segment="Online", sort="count", limit=None)
    assert {("Online", True)} == {
        (row["segment"], {"Pesto", "Spaghetti"} <= set(row["labels"])) for row in found
    }
    assert [row["count"] for row in found] == sorted((row["count"] for row in found), reverse=True)
    assert [row["rank"] for row in sqlminer.findings(shop, limit=4)] == [1, 1, 1, 2]
    for wrong, advice in (({"sort": "surplus_value"}, "--value"), ({"across": "aisle"}, "no column aisle")):
        with pytest.raises(sqlminer.InputError, match=advice):
            sqlminer.findings(shop, **wrong)


@pytest.mark.parametrize("options", [{}, {"roll_up": "name"}], ids=str)
def test_across_keeps_the_findings_that_cross_groups(shop, options):
    sqlminer.mine(shop, catalog="catalog", label="name", **options)
    category = dict(duckdb.sql(f"SELECT name, category FROM '{SAMPLES / 'shop_catalog.csv'}'").fetchall())
    every = sqlminer.findings(shop, limit=None)
    crossing = [row for row in every if len({category[label] for label in row["labels"]}) > 1]
    assert sqlminer.findings(shop, across="category", limit=None) == crossing
    assert 0 < len(crossing) < len(every)


@pytest.mark.slow
def test_a_key_stays_with_its_finding():
    baskets = plant(independent_baskets(9, 3000), [["i100", "i101"]], 40, 9)
    before = mined(baskets).findings.select("items, finding_key").fetchall()
    after = mined(plant(baskets, [["i7", "i8"]], 400, 10)).findings.order("rank").select("items, finding_key")
    assert after.fetchall()[1:] == before
