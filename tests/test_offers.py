"""The offers of a run without thresholds: cross_sell, carts and customers."""

import json
import random
from collections import Counter, defaultdict
from datetime import date, timedelta
from itertools import permutations
from math import sqrt

import duckdb
import pytest
from shops import independent_baskets, plant
from support import cli, mined, shop_file, store

import sqlminer


def pair_scores(baskets):
    """Each item's twenty best partners, as docs/offers.md defines them."""
    item_weights, weights, counts = Counter(), Counter(), Counter()
    for basket in map(set, baskets):
        item_weights.update(dict.fromkeys(basket, 1 / len(basket)))
        weights.update(dict.fromkeys(permutations(basket, 2), 1 / len(basket)))
        counts.update(permutations(basket, 2))
    scores = defaultdict(dict)
    for (item, partner), weight in weights.items():
        count = counts[item, partner]
        if (count >= 2 or weight >= 0.25) and weight >= item_weights[item] / 500:
            scores[item][partner] = weight / (item_weights[item] + 1.5) * (1 - 0.75 / count)
    assert max(map(len, scores.values())) <= 20, "no list is cut, so no tie needs breaking"
    return scores


def cart_scores(scores, cart, power, discount):
    totals, cart = Counter(), set(cart)
    for item in cart:
        totals.update(
            {partner: score**power for partner, score in scores[item].items() if partner not in cart}
        )
    reach = {item: sqrt(sum(own.get(item, 0) ** 2 for own in scores.values())) for item in totals}
    return {
        item: total ** (1 / power) * (0.1 + reach[item]) ** (discount * (1 / len(cart) - 1))
        for item, total in totals.items()
    }


def small_shop(seed):
    return plant(independent_baskets(seed, 150, 20, 2), [["i10", "i11"], ["i3", "i15", "i16"]], 12, seed)


@pytest.mark.parametrize("seed", range(4))
def test_every_item_gets_its_partners_and_then_the_best_sellers(seed):
    baskets = small_shop(seed)
    scores, sales = pair_scores(baskets), Counter(item for basket in baskets for item in set(basket))
    lists = defaultdict(list)
    rows = mined(baskets).table("cross_sell").order("item, rank")
    for item, *row in rows.select("item, rank, recommended, score, reason, confidence").fetchall():
        lists[item].append(row)
    assert lists.keys() == sales.keys()
    reasons = Counter()
    for item, rows in lists.items():
        ranks, offered, ours, _, _ = zip(*rows, strict=True)
        assert (ranks, len({item, *offered})) == (tuple(range(1, 11)), 11)
        assert list(ours) == sorted(ours, reverse=True)
        best = sorted(scores[item].values(), reverse=True)[:10]
        assert ours[: len(best)] == pytest.approx(best, rel=1e-4)
        others = sorted((sales[other] for other in sales.keys() - {item, *scores[item]}), reverse=True)
        assert [sales[other] for other in offered[len(best) :]] == others[: 10 - len(best)]
        for _, other, score, reason, confidence in rows:
            reasons[reason] += 1
            assert reason == ("together" if other in scores[item] else "best seller")
            if reason == "together":
                assert score == pytest.approx(scores[item][other], rel=1e-4)
                assert confidence == sum({item, other} <= set(basket) for basket in baskets) / sales[item]
    assert len(reasons) == 2


@pytest.mark.parametrize("seed", range(4))
def test_a_cart_joins_the_scores_of_its_items(seed):
    baskets, rng = small_shop(seed), random.Random(seed)
    db, scores = store(duckdb.connect(), baskets), pair_scores(baskets)
    setting = sqlminer.mine(db).table("run").select("offer_power, offer_discount").fetchall()[0]
    carts = [rng.sample(sorted(scores), rng.randint(1, 5)) for _ in range(30)]
    sqlminer.recommend_carts(store(db, carts, "carts"), "carts", limit=4)
    offers = db.sql(
        "SELECT basket, item, score, because FROM mining.recommendations ORDER BY basket, rank"
    ).fetchall()
    for number, cart in enumerate(carts):
        expected = cart_scores(scores, cart, *setting)
        ours = [row for row in offers if row[0] == number]
        assert len(ours) == 4
        best = sorted(expected.values(), reverse=True)[:4]
        assert [row[2] for row in ours[: len(best)]] == pytest.approx(best, rel=1e-4)
        for _, item, score, because in ours[: len(best)]:
            assert score == pytest.approx(expected[item], rel=1e-4)
            assert scores[because][item] == pytest.approx(max(scores[one].get(item, 0) for one in cart))
    alone = [(offer["item"], offer["rule_id"]) for offer in sqlminer.recommend(db, "i10")]
    assert (
        alone
        == db.sql(
            "SELECT recommended, rule_id FROM mining.cross_sell WHERE item = 'i10' ORDER BY rank"
        ).fetchall()
    )


@pytest.mark.parametrize("key_type", ["INTEGER", "BIGINT", "DOUBLE", "VARCHAR"])
def test_the_shelf_comes_between_partners_and_best_sellers(key_type):
    db = store(
        duckdb.connect(), [*[[1]] * 9, *[[2]] * 5, *[[3]] * 3, *[[4, 5]] * 2, [9]], item_type="INTEGER"
    )
    db.execute(f"""
        CREATE TABLE master AS SELECT item::{key_type} AS item, category, 'no. ' || item AS name
        FROM (VALUES (1, 'milk'), (2, 'tea'), (3, 'tea'), (4, 'tea'), (5, 'cups'), (6, 'tea'), (9, 'tea'))
            AS articles (item, category)""")
    result = sqlminer.mine(db, source="transactions", catalog="master", label="name", exclude=9)
    offers = result.table("cross_sell").order("rank").select("item, label, recommended, reason")
    assert offers.types[0] == "INTEGER"
    assert [row[2:] for row in offers.fetchall() if row[0] == 4] == [
        (5, "together"),
        (2, "group"),
        (3, "group"),
        (1, "best seller"),
    ]
    never_sold = [row[1:3] for row in offers.fetchall() if row[0] == 6]
    assert never_sold == [("no. 6", item) for item in (2, 3, 4, 1, 5)]
    assert {row[0] for row in offers.fetchall()} == {1, 2, 3, 4, 5, 6}
    assert [offer["item"] for offer in sqlminer.recommend(db, ["no. 6", 2])] == [3, 4, 1, 5]
    without = sqlminer.mine(db, source="transactions", catalog="master", shelf="none")
    assert without.table("cross_sell").filter("reason = 'group'").fetchall() == []


def test_an_unknown_article_and_an_empty_cart_get_the_best_sellers():
    db = store(duckdb.connect(), ["a", "a", "a", "b", "b", "c"])
    sqlminer.mine(db)
    for cart in (["new"], []):
        offers = sqlminer.recommend(db, cart)
        assert [(offer["item"], offer["reason"]) for offer in offers] == [
            (item, "best seller") for item in "abc"
        ]
        assert len(offers.warnings) == len(cart)


def test_neither_charges_nor_groups_are_offered(shop):
    result = sqlminer.mine(shop, label="name", catalog="catalog", group="category")
    offered = {label for (label,) in result.table("cross_sell").select("recommended_label").fetchall()}
    assert "Pesto" in offered
    assert not [label for label in offered if label == "Delivery" or "=" in label]
    assert sqlminer.recommend(shop, "Spaghetti")[0]["label"] == "Pesto"


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"min_count": 3}, ["ab", "ac", "ba", "ca"]),
        ({"min_count": 4}, ["ab", "ba"]),
        ({"min_confidence": 0.3}, ["ab", "ba", "ca", "de", "ed"]),
        ({"min_lift": 2}, ["de", "ed"]),
        ({"antecedent": "c"}, ["ca"]),
        ({"consequent": "c", "min_count": 1}, ["ac"]),
    ],
    ids=str,
)
def test_given_thresholds_bind_and_turn_the_fallback_off(given, expected):
    result = mined([*["ab"] * 8, *["ac"] * 3, *["de"] * 2, "a", "f"], **given)
    pairs = result.table("cross_sell").select("item || recommended").fetchall()
    assert sorted(pair for (pair,) in pairs) == expected
    assert (result.summary.items_with_partners, result.summary.items) == (
        len({pair[0] for pair in expected}),
        6,
    )


@pytest.mark.slow
def test_the_run_says_how_many_items_have_offers(tmp_path):
    db = shop_file(tmp_path / "shop.duckdb", ["ab", "ab", "c", "d"])
    assert "for 2 of 4 items (50%)" in cli("run", "--db", db, "--min-count", 2).stdout
    assert "for all 4 items, 2 of them from" in cli("run", "--db", db).stdout


def shop_with_customers(path):
    """Ann has switched from tea to coffee. Everybody else buys bread with butter."""
    orders = [("ann", day, ["tea"]) for day in range(6)] + [
        ("ann", 300 + day, ["coffee"]) for day in range(4)
    ]
    orders += [(f"c{number}", number, ["bread", "butter"]) for number in range(40)]
    with duckdb.connect(str(path)) as db:
        db.execute("CREATE TABLE transactions (order_id INT, item TEXT, customer_id TEXT, order_date DATE)")
        db.executemany(
            "INSERT INTO transactions VALUES (?, ?, ?, ?)",
            [
                (n, item, who, date(2026, 1, 1) + timedelta(day))
                for n, (who, day, items) in enumerate(orders)
                for item in items
            ],
        )
    return path


@pytest.mark.slow
def test_a_customer_gets_what_they_buy_of_late(tmp_path):
    db = shop_with_customers(tmp_path / "shop.duckdb")
    sqlminer.mine(db)
    alone = json.loads(cli("recommend", "--db", db, "--customer", "ann", "--json").stdout)
    assert [offer["item"] for offer in alone] == ["coffee", "tea", "bread", "butter"]
    assert [offer["reason"] for offer in alone] == ["bought before"] * 2 + ["best seller"] * 2
    with_cart = sqlminer.recommend(db, ["bread", "tea"], customer="ann")
    assert [(offer["item"], offer["because"]) for offer in with_cart] == [
        ("butter", "bread"),
        ("coffee", None),
    ]
    stranger = sqlminer.recommend(db, customer="bob")
    assert (stranger[0]["item"], stranger.warnings) == (
        "bread",
        ["No purchases of the customer bob are known."],
    )
    sqlminer.mine(db, time="none")
    assert sqlminer.recommend(db, customer="ann")[0]["item"] == "tea"
    sqlminer.mine(db, customer="none")
    assert "no purchases" in sqlminer.recommend(db, customer="ann").warnings[0]


@pytest.mark.parametrize(("column", "given"), [("customer_id", []), ("who", ["--customer", "who"])])
def test_carts_bring_their_customers_and_may_be_empty(tmp_path, column, given):
    db, carts = shop_with_customers(tmp_path / "shop.duckdb"), tmp_path / "carts.csv"
    carts.write_text(f"order_id,item,{column}\n1,,ann\n2,butter,\n3,coffee,ann\n")
    sqlminer.mine(db)
    first = json.loads(cli("recommend", "--db", db, "--carts", carts, "--limit", 1, "--json", *given).stdout)[
        "first"
    ]
    assert [offer["item"] for offer in first] == ["coffee", "bread", "tea"]


def test_a_customers_number_matches_however_it_is_written():
    db = store(duckdb.connect(), ["a", "a", "b"], "lines")
    db.execute("""
        CREATE TABLE transactions AS SELECT *, '00' || basket_id AS customer_id FROM lines;
        CREATE TABLE carts AS SELECT 1 AS cart, NULL::TEXT AS item, 2.0::DOUBLE AS customer_id""")
    sqlminer.mine(db)
    assert sqlminer.recommend(db, customer=2)[0]["item"] == "b"
    assert sqlminer.recommend_carts(db, "carts").first[0]["item"] == "b"
    db.execute("UPDATE carts SET customer_id = 8")
    assert "Only 0 of the carts' 1 customer" in sqlminer.recommend_carts(db, "carts").warnings[0]


def test_a_time_that_cannot_be_read_matters_only_if_it_is_given(tmp_path):
    (file := tmp_path / "lines.csv").write_text("order_id,item,customer_id,day\n1,a,7,Monday\n1,b,7,Monday\n")
    assert sqlminer.mine(source=file).baskets == 1
    with pytest.raises(sqlminer.InputError, match=r"--time needs dates.*values of day"):
        sqlminer.mine(source=file, time="day")


@pytest.mark.slow
def test_the_setting_is_chosen_from_the_data():
    """Where each item belongs to several patterns, only a plain sum tells which pattern a cart has."""
    rng, items = random.Random(0), [f"i{number}" for number in range(150)]
    patterns = [rng.sample(items, 5) for _ in range(200)]
    baskets = [[item for pattern in rng.sample(patterns, 2) for item in pattern] for _ in range(8000)]
    powers = [mined(each).table("run").select("offer_power").fetchall() for each in (baskets, small_shop(0))]
    assert powers == [[(1,)], [(2,)]]
