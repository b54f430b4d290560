"""evaluate, profile and the baskets behind a rule."""

import json
from collections import Counter

import duckdb
import oracle
import pytest
from support import cli, random_baskets, store

import sqlminer


def holding(baskets, items):
    return sum(set(items) <= set(basket) for basket in baskets)


@pytest.mark.parametrize("seed", range(5))
def test_every_rule_is_recounted_below_the_threshold_too(seed):
    connection = store(duckdb.connect(), random_baskets(seed, 60, "abcdefg"))
    later = random_baskets(seed + 50, 90, "bcdefgh")
    store(connection, later, "later")
    result = sqlminer.mine(connection, min_support=0.15, min_lift=1)
    found = sqlminer.evaluate(connection, "later")
    passing = oracle.rules(oracle.itemsets(later, min_support="0.15"), 90, min_lift=1)
    rows = connection.sql(
        """SELECT antecedent, consequent, e.baskets, e.count, e.antecedent_count, e.lift,
                  status, meets_thresholds
           FROM mining.evaluation e JOIN mining.rules USING (rule_id)"""
    ).fetchall()
    assert len(rows) == result.summary.rules == found.rules > 0
    for antecedent, consequent, baskets, count, left, lift, status, meets in rows:
        assert (baskets, count, left) == (
            90,
            holding(later, antecedent + consequent),
            holding(later, antecedent),
        )
        right = holding(later, consequent)
        assert lift == (pytest.approx(count * 90 / left / right) if left and right else None)
        assert (status == "gone") == (count == 0)
        assert meets == ((frozenset(antecedent), frozenset(consequent)) in passing)
    assert Counter(found.statuses) == Counter(row[6] for row in rows)


def test_rose_fell_held_and_gone():
    before = ["ab"] * 60 + ["a"] * 40 + ["cd"] * 60 + ["c"] * 40 + ["ef"] * 60 + ["e"] * 40 + ["gh"] * 60
    after = ["ab"] * 90 + ["a"] * 10 + ["cd"] * 30 + ["c"] * 70 + ["ef"] * 58 + ["e"] * 42 + ["g"] * 60
    connection = store(store(duckdb.connect(), before), after, "later")
    sqlminer.mine(connection, min_count=50)
    sqlminer.evaluate(connection, "later")
    statuses = connection.sql(
        "SELECT antecedent[1], status FROM mining.evaluation JOIN mining.rules USING (rule_id)"
    )
    assert dict(statuses.fetchall()).items() >= {"a": "rose", "c": "fell", "e": "held", "g": "gone"}.items()
    sqlminer.mine(connection, min_count=50)
    assert not connection.sql("FROM duckdb_tables() WHERE table_name = 'evaluation'").fetchall()


def test_hit_rates_beside_the_best_sellers_and_cosine():
    connection = store(duckdb.connect(), [*"abcdefghijkl" * 50, *["xy"] * 10])
    store(connection, ["xy"] * 6 + ["ab"] * 3 + ["pq", "a"], "later")
    sqlminer.mine(connection, source="transactions", min_count=5)
    rates = sqlminer.evaluate(connection, "later").recommendations
    assert (rates.trials, rates.served, rates.hit_rate, rates.best_seller_hit_rate) == (10, 6, 0.6, 0.3)
    assert [(row["method"], row["article"], row["slow_seller"]) for row in rates.methods] == [
        ("sqlminer", 0.6, 6 / 7),
        ("best sellers", 0.3, 0),
        ("cosine", 0.9, 6 / 7),
    ]
    assert rates.methods[0]["coverage"] in (1 / 14, 2 / 14)
    connection.execute("DELETE FROM transactions WHERE basket_id = 0")
    changed = sqlminer.evaluate(connection, "later")
    assert (len(changed.recommendations.methods), "cosine is left out" in changed.notes[0]) == (2, True)


@pytest.mark.slow
def test_the_latest_baskets_are_held_out_of_the_offers():
    """x and y sell together only in the last days, so offers that have not seen those cannot know it."""
    connection = store(duckdb.connect(), [*["ab"] * 85, *["ab"] * 5, *["xy"] * 10], "lines")
    connection.execute(
        "CREATE TABLE transactions AS SELECT *, DATE '2026-01-01' + basket_id::INT AS day FROM lines"
    )
    before = sqlminer.mine(connection).table("cross_sell").order("ALL").fetchall()
    found = sqlminer.evaluate(connection)
    assert (found.baskets, found.recommendations.hit_rate) == (15, 5 / 15)
    assert "after 2026-03-26, by day" in found.notes[0]
    assert connection.sql("FROM mining.cross_sell ORDER BY ALL").fetchall() == before
    assert sqlminer.evaluate(connection, where="basket_id >= 90").recommendations.hit_rate == 0
    assert "flatters" in sqlminer.evaluate(connection, where="true").notes[0]
    sqlminer.mine(connection, source="lines")
    with pytest.raises(sqlminer.InputError, match="--time"):
        sqlminer.evaluate(connection)


def test_segments_are_matched_and_missing_ones_are_untested():
    connection = store(duckdb.connect(), ["ab"] * 20)
    sqlminer.mine(connection, by="basket_id % 2", min_count=2)
    found = sqlminer.evaluate(connection, where="basket_id % 2 = 0")
    assert found.statuses == {"held": 2, "rose": 0, "fell": 0, "gone": 0, "untested": 2}


@pytest.mark.slow
def test_other_data_needs_only_the_keys(shop):
    sqlminer.mine(shop, label="name", quantity="quantity", value="price", min_count=50)
    assert sqlminer.evaluate(shop, query="SELECT order_id, sku FROM order_lines").statuses["held"] > 50


@pytest.mark.slow
def test_evaluate_from_the_command_line(shop):
    cli("run", "--db", shop, "--label", "name", "--where", "day < '2026-05-01'")
    assert "best sellers" in cli("evaluate", "--db", shop, "--where", "day >= '2026-05-01'").stdout
    assert "Held out: the baskets after 2026-04" in cli("evaluate", "--db", shop).stdout


@pytest.mark.slow
def test_the_baskets_behind_a_rule(shop):
    result = sqlminer.mine(shop, quantity="quantity", value="quantity * price", top=20)
    rules = result.rules.join(result.table("rule_measures"), "rule_id").select("rule_id, count, value")
    rule_id, count, value = rules.fetchall()[0]
    listed = json.loads(cli("rules", "--db", shop, "--baskets", rule_id, "--json").stdout)
    assert len({row["basket"] for row in listed}) == count
    assert sum(row["value"] for row in listed) == pytest.approx(value)
    with duckdb.connect(str(shop)) as connection:
        connection.execute("DELETE FROM order_lines WHERE order_id = $1", [listed[0]["basket"]])
    assert "has changed" in sqlminer.rule_baskets(shop, rule_id).warnings[0]
    with pytest.raises(sqlminer.InputError, match="no rule 9999"):
        sqlminer.rule_baskets(shop, 9999)


def test_profile_agrees_with_the_oracle():
    baskets = [[*basket, "bag"] for basket in random_baskets(2, 200)]
    found = sqlminer.profile(store(duckdb.connect(), baskets))
    lengths = sorted(len(set(basket)) for basket in baskets)
    assert (found.baskets, found.near_universal["bag"]) == (200, 1)
    assert (found.basket_lengths["median"], found.basket_lengths["longest"]) == (lengths[99], lengths[-1])
    assert [row["min_count"] for row in found.thresholds] == [100, 40, 20, 10, 4, 2]
    for row in found.thresholds:
        sizes = Counter(map(len, oracle.itemsets(baskets, row["min_count"], max_length=2)))
        assert (row["items"], row["pairs"]) == (sizes[1], sizes[2])


def test_profile_writes_nothing(shop):
    before = shop.read_bytes()
    assert "frequent pairs" in cli("profile", "--db", shop).stdout
    assert shop.read_bytes() == before


@pytest.mark.parametrize("kind", ["DOUBLE", "VARCHAR"])
def test_keys_of_another_type_are_matched(kind):
    connection = store(
        store(duckdb.connect(), [[1, 2]] * 9, item_type="INTEGER"), [[1, 2]] * 9, "later", kind
    )
    sqlminer.mine(connection)
    found = sqlminer.evaluate(connection, "later")
    assert (found.statuses["held"], found.recommendations.hit_rate, found.warnings) == (2, 1, [])


def test_the_support_that_top_found_holds_in_every_segment():
    connection = store(duckdb.connect(), ["ab", "c"] * 505)
    store(connection, ["ab"] * 10 + ["c"] * 500, "later")
    assert sqlminer.mine(connection, by="basket_id < 1000", top=4).summary.rules == 4
    assert sqlminer.evaluate(connection, "later").meet_thresholds == 0
