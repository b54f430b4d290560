import json
import random

import duckdb
import pytest
from support import cli, random_baskets, shop_file, store

import sqlminer


def offered_by(rules, cart):
    return {item for left, right, _ in rules if set(left) <= set(cart) for item in right} - set(cart)


@pytest.mark.parametrize("seed", range(10))
def test_under_a_confidence_a_cart_gets_what_trying_every_rule_gives(seed):
    rng = random.Random(seed)
    db = store(duckdb.connect(), random_baskets(seed, 80))
    # With a minimum lift, some items are left only in consequents of several.
    result = sqlminer.mine(db, min_count=4, min_confidence=0.3, min_lift=[None, 1.3][seed % 2])
    rules = {
        row[0]: row[1:]
        for row in result.rules.select("rule_id, antecedent, consequent, confidence").fetchall()
    }
    carts = [rng.choices("abcdefghiz", k=rng.randint(0, 8)) for _ in range(40)]
    summary = sqlminer.recommend_carts(store(db, carts, "carts"), "carts", limit=None)
    offers = db.sql(
        "SELECT basket, rank, item, rule_id, confidence, because FROM mining.recommendations ORDER BY ALL"
    ).fetchall()
    assert (summary.carts, summary.recommendations) == (40, len(offers))
    assert offers
    for number, cart in enumerate(carts):
        ours = [row for row in offers if row[0] == number]
        assert sorted(row[2] for row in ours) == sorted(offered_by(rules.values(), cart))
        assert [row[1] for row in ours] == list(range(1, len(ours) + 1))
        for _, _, item, rule_id, confidence, because in ours:
            assert item in offered_by([rules[rule_id]], cart)
            assert (confidence, because in rules[rule_id][0]) == (rules[rule_id][2], True)
    alone = sqlminer.recommend(db, carts[offers[0][0]], limit=2)
    assert [(o["item"], o["rule_id"]) for o in alone] == [o[2:4] for o in offers if o[0] == offers[0][0]][:2]


@pytest.mark.slow
def test_an_item_is_offered_once_and_an_unknown_one_is_a_warning(tmp_path):
    db = shop_file(tmp_path / "shop.duckdb", ["ax", "bx", "abx"])
    sqlminer.mine(db, min_count=1, min_confidence=1)
    done = cli("recommend", "--db", db, "--cart", "a", "--cart", "b", "--cart", "it's", "--json")
    assert [(o["item"], o["confidence"], o["lift"]) for o in json.loads(done.stdout)] == [("x", 1, 1)]
    assert "it's" in done.stderr
    assert "Nothing to offer" in cli("recommend", "--db", db, "--cart", "nothing").stdout
    assert "--carts" in cli("recommend", "--db", db, code=2).stderr


def test_the_mined_orders_as_carts_are_the_missed_sales(tmp_path):
    db = shop_file(tmp_path / "shop.duckdb", ["ab", "ab", "ab", "a", "c"])
    sqlminer.mine(db, min_count=2)
    assert (
        "1 recommendation for 1 of 5 carts" in cli("recommend", "--db", db, "--carts", "transactions").stdout
    )
    with duckdb.connect(str(db)) as connection:
        offers = connection.sql(
            "SELECT basket, rank, item, confidence FROM mining.recommendations"
        ).fetchall()
        assert offers == [(3, 1, "b", 0.75)]
        sqlminer.mine(connection, min_count=3)
        assert ("recommendations",) not in connection.sql("SHOW TABLES FROM mining").fetchall()


def test_carts_may_name_and_type_their_columns_otherwise():
    db = store(duckdb.connect(), [[9, 10], [9, 10], [11]], item_type="BIGINT")
    sqlminer.mine(db, min_count=2)
    db.execute(
        "CREATE TABLE web AS FROM (VALUES ('x', '9'), ('x', 'gift card'), ('y', '11')) t(visit, thing)"
    )
    summary = sqlminer.recommend_carts(db, "web", basket="visit", item="thing")
    assert db.sql("SELECT basket, item FROM mining.recommendations").fetchall() == [("x", 10)]
    assert "1 of 3 cart items, such as gift card" in summary.warnings[0]
    assert [offer["item"] for offer in sqlminer.recommend(db, 10)] == [9]


def test_without_rules_the_table_is_empty_and_a_users_table_is_kept():
    db = store(duckdb.connect(), ["a", "b"])
    sqlminer.mine(db, min_count=2)
    assert sqlminer.recommend_carts(db, "transactions").recommendations == 0
    db.execute("DROP TABLE mining.recommendations; CREATE TABLE mining.recommendations AS SELECT 7")
    with pytest.raises(sqlminer.InputError, match="did not create"):
        sqlminer.recommend_carts(db, "transactions")
    assert db.sql("FROM mining.recommendations").fetchall() == [(7,)]


def two_stores():
    """In the north a goes with b, in the south with c, and in the store without a name with d."""
    db = duckdb.connect()
    db.execute("""
        CREATE TABLE transactions AS
        SELECT store, concat(store, range) AS basket_id, unnest(IF(range < 30, ['a', partner], ['z'])) AS item
        FROM (VALUES ('north', 'b'), ('south', 'c'), (NULL, 'd')) AS stores (store, partner), range(90)""")
    sqlminer.mine(db, by="store", min_count=5)
    return db


def test_each_segment_answers_from_its_own_rules():
    db = two_stores()
    assert [offer["item"] for offer in sqlminer.recommend(db, "a", segment="south")] == ["c"]
    for wrong in (None, "west"):
        with pytest.raises(sqlminer.InputError, match="--segment with one of: north, south"):
            sqlminer.recommend(db, "a", segment=wrong)
    db.execute("""CREATE TABLE carts AS FROM (
        VALUES (1, 'north', 'a'), (2, 'south', 'a'), (3, 'south', 'b'), (4, 'west', 'a')
    ) t(cart, store, item)""")
    offers = "SELECT segment, basket, item FROM mining.recommendations ORDER BY basket"
    assert "2 of 4 cart items" in sqlminer.recommend_carts(db, "carts").warnings[0]
    assert db.sql(offers).fetchall() == [("north", 1, "b"), ("south", 2, "c")]
    sqlminer.recommend_carts(db, "carts", segment="north")
    assert db.sql(offers).fetchall() == [("north", n, item) for n, item in enumerate("bbab", 1)]


def test_bundles_and_exports_keep_to_their_segment(tmp_path):
    db = two_stores()
    found = [
        (bundle["segment"], bundle["rank"], bundle["bundle"]) for bundle in sqlminer.bundles(db, limit=1)
    ]
    assert found[:2] == [("north", 1, "a + b"), ("south", 1, "a + c")]
    assert [bundle["items"] for bundle in sqlminer.bundles(db, segment="south")] == [["a", "c"]]
    with pytest.raises(sqlminer.InputError, match="--segment"):
        sqlminer.export(db, tmp_path / "model.pmml")
    assert sqlminer.export(db, tmp_path / "model.pmml", segment="north").rows == 2
    assert 'numberOfTransactions="90"' in (tmp_path / "model.pmml").read_text()


@pytest.mark.parametrize(
    ("options", "offered"), [({"roll_up": "kind"}, "wine"), ({"group": "kind"}, "kind=wine")]
)
def test_an_article_in_the_cart_brings_its_group(options, offered):
    db = store(duckdb.connect(), ["px", "qy", "px", "qy", "m"])
    db.execute("""CREATE TABLE master AS FROM (
        VALUES ('p', 'pasta'), ('q', 'pasta'), ('x', 'wine'), ('y', 'wine'), ('m', 'milk')) t(item, kind)""")
    sqlminer.mine(db, catalog="master", min_count=3, **options)
    assert [offer["item"] for offer in sqlminer.recommend(db, "p")] == [offered]
    assert sqlminer.recommend(db, ["p", "y"]) == []
    sqlminer.recommend_carts(store(db, ["q", "px"], "carts"), "carts")
    assert db.sql("SELECT basket, item FROM mining.recommendations").fetchall() == [(0, offered)]


def test_labels_name_items_and_other_carts_need_only_the_keys(shop, tmp_path):
    sqlminer.mine(shop, item="sku", label="name", value="quantity * price", where="price > 0", min_count=50)
    best = sqlminer.recommend(shop, ["Spaghetti", "Parmesan"])[0]
    assert (best["label"], best["rule"]) == ("Pesto", "{Parmesan} => {Pesto}")
    (carts := tmp_path / "carts.csv").write_text("cart,sku\nA,01001\n")
    first = sqlminer.recommend_carts(shop, carts).first[0]
    assert (first["basket"], first["label"]) == ("A", "Pesto")
    assert all(bundle["value"] > 0 for bundle in sqlminer.bundles(shop))


def test_groups_that_no_catalog_gives_are_named_in_the_cart(caplog):
    db = store(duckdb.connect(), ["px", "qy", "px", "qy", "m"])
    query = "SELECT *, IF(item > 'w', 'wine', IF(item > 'o', 'pasta', NULL)) AS kind FROM transactions"
    sqlminer.mine(db, query=query, group="kind", min_count=3)
    assert [offer["item"] for offer in sqlminer.recommend(db, ["p", "kind=pasta"])] == ["kind=wine"]
    assert "name them in the cart" in caplog.text
