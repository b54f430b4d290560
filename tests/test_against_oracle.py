"""Seeded random shops, each compared with plain enumeration."""

import random

import duckdb
import oracle
import pytest
from support import contents, itemsets_of, mined, random_baskets, rules_of, store

import sqlminer


def check(baskets, min_count=1, min_support=None, max_length=None, **rule_options):
    result = mined(
        baskets, min_count=min_count, min_support=min_support, max_length=max_length, **rule_options
    )
    frequent = oracle.itemsets(baskets, min_count, min_support or 0, max_length)
    expected = oracle.rules(frequent, len(baskets), **rule_options)
    assert result.baskets == len(baskets)
    assert itemsets_of(result) == frequent
    assert rules_of(result) == expected
    return result, frequent, expected


@pytest.mark.parametrize("seed", range(30))
def test_itemsets_rules_and_flags(seed):
    rng = random.Random(seed)
    baskets, max_length = random_baskets(seed), rng.choice([None, None, None, 1, 2, 3, 4])
    result, frequent, expected = check(
        baskets,
        min_count=rng.randint(1, 4),
        min_support=rng.choice([None, "0.1", "1/4", "0.3333333333333333333"]),
        max_length=max_length,
        min_confidence=rng.choice(["0", "1/2", "2/3", "0.66666666666666667", "0.9", "1"]),
        min_lift=rng.choice([0, 0, 1, "1.1"]),
        max_consequent=rng.choice([None, None, 1, 2]),
    )
    flags = result.itemsets.select("items, is_closed, is_maximal, is_generator").fetchall()
    assert {frozenset(row[0]): row[1:] for row in flags} == oracle.flags(frequent, len(baskets), max_length)
    measured = result.rules.join(result.table("rule_measures"), "rule_id")
    redundant = measured.filter("is_redundant").select("antecedent, consequent").fetchall()
    assert {tuple(map(frozenset, row)) for row in redundant} == oracle.redundant(expected)


@pytest.mark.parametrize("count", [62, 63, 64, 65, 127, 128, 129, 511, 513, 1024, 1025, 3073])
def test_basket_counts_around_the_word_and_row_sizes(count):
    baskets = [["x", "y", "z", *basket] for basket in random_baskets(count, count, "abcd")]
    check(baskets, min_count=count // 5, max_consequent=1)


@pytest.mark.parametrize("seed", range(16))
def test_top_equals_the_run_at_the_highest_count_that_gives_enough_rules(seed):
    rng = random.Random(seed)
    baskets, top, floor = random_baskets(seed, 80), rng.choice([1, 5, 30, 200, 10**5]), rng.choice([None, 6])
    options = {"min_confidence": rng.choice(["0.5", "0.9"]), "min_lift": rng.choice([0, "1.2"])}
    counts = sorted(
        (count for count, *_ in oracle.rules(oracle.itemsets(baskets, floor or 2), 80, **options).values()),
        reverse=True,
    )
    expected = counts[top - 1] if len(counts) >= top else floor or 2
    result = mined(baskets, top=top, min_count=floor, **options)
    assert result.min_count == expected
    assert contents(result) == contents(mined(baskets, min_count=expected, **options))


def test_row_order_threads_and_repeats_change_no_row_or_id():
    connection = store(duckdb.connect(), random_baskets(5, 300))
    first = contents(sqlminer.mine(connection, min_count=20, threads=1))
    shuffled = (
        "FROM (FROM transactions UNION ALL FROM transactions WHERE item = 'c') ORDER BY hash(item, basket_id)"
    )
    assert contents(sqlminer.mine(connection, query=shuffled, min_count=20, threads=4)) == first


@pytest.mark.parametrize("seed", range(8))
def test_a_job_that_just_fits_is_never_refused_as_hopeless(seed):
    baskets = random_baskets(seed, 40)
    fitting = len(oracle.itemsets(baskets, 8))
    assert mined(baskets, min_count=8, max_itemsets=fitting, max_consequent=1).summary.itemsets == fitting
    with pytest.raises(sqlminer.LimitError):
        mined(baskets, min_count=8, max_itemsets=fitting - 1)
