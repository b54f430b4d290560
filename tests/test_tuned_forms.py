"""Each tuned form of a step gives what the plain forms give, and these what plain enumeration gives."""

import random

import oracle
import pytest
from support import contents, itemsets_of, mined, random_baskets, rules_of

from sqlminer.engines.duckdb.engine import DuckDBEngine
from sqlminer.mining import baskets as gathering
from sqlminer.mining import bitmaps, counting, levels, pairs

ANY = 10**9


def outcome(baskets, **options):
    result = mined(baskets, max_consequent=1, **options)
    costs = [(level["candidates"], level["pruned"]) for level in result.summary.levels]
    return contents(result), costs


@pytest.fixture
def in_plain_forms(monkeypatch, ran):
    def call(function, *arguments, **options):
        with monkeypatch.context() as patch:
            patch.setattr(counting, "_FEW_BASKETS", ANY)
            patch.setattr(counting, "_FEW_ITEMS", ANY)
            patch.setattr(levels, "_FEW_CANDIDATES", ANY)
            ran.clear()
            found = function(*arguments, **options)
        assert ran.count("-- COUNT. Reads the candidates of 3 items")
        assert not [step for step in ran.steps if "tuned" in step]
        ran.clear()
        return found

    return call


def with_habits(seed):
    rng = random.Random(seed)
    habits = [[str(item) for item in rng.sample(range(220), 4)] for _ in range(90)]
    return [["all", *rng.choice(habits), *rng.choice(habits)[:2]] for _ in range(900)]


@pytest.mark.parametrize("seed", range(6))
def test_the_plain_forms_agree_with_enumeration(seed, in_plain_forms):
    baskets = random_baskets(seed, 50)
    result, frequent = in_plain_forms(mined, baskets, min_count=4), oracle.itemsets(baskets, 4)
    assert itemsets_of(result) == frequent
    assert rules_of(result) == oracle.rules(frequent, 50)


def test_a_textbook_example_runs_in_the_plain_forms(ran):
    assert mined(["abc", "abc", "ab", "c"], min_count=2).summary.itemsets == 7
    assert "apriori/prune" in ran.steps
    assert not [step for step in ran.steps if "tuned" in step]


# What makes each form run, and a piece of SQL that only it has.
FORMS = {
    "bitmaps": ([], "prefix_and_block"),
    "bitmaps in several blocks": ([(DuckDBEngine, "longest_block", 16)], "(place, 0, 15)"),
    "bitmaps built in slices": ([(bitmaps, "_BYTES_PER_BIT", 2**23)], "of the pairs, slice 1"),
    "items that collide in the sieve": ([(bitmaps, "_BITS_OF_ALL_SIEVES", 1000)], "code & 7)"),
    "join and prune": ([(levels, "_FEW_CANDIDATES", 0)], "-- PRUNE, after the tuned join"),
    "join in slices": ([(levels, "_CANDIDATES_PER_SLICE", 400)], "(a.count + a.last_item) %"),
    "baskets gathered in slices": ([(gathering, "_BYTES_PER_LINE", 2**23)], "HASH(basket) %"),
    "pairs in parallel slices": ([(pairs, "_PAIRS_PER_SLICE", 100)], "AS counted UNION ALL"),
    "pairs in several statements": ([(pairs, "_BYTES_PER_PAIR", 2**22)], "WHERE prefix %"),
    "pairs in an array": ([(DuckDBEngine, "can_group_in_array", lambda *_: True)], "USMALLINT"),
    "pairs in frequent buckets": (
        [
            (DuckDBEngine, "can_group_in_array", lambda _, key_bits, rows: key_bits < 16),
            (pairs, "_BUCKETS", 61),
            (pairs, "_OVER_MEAN_BUCKET", 0),
        ],
        "sibling % 61) = 1",
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_tuned_form_equals_the_plain_one(form, in_plain_forms, monkeypatch, ran):
    baskets, (patches, sign) = with_habits(len(form)), FORMS[form]
    options = {"min_count": 4, "max_length": 4, "memory_limit": "8GB"}
    expected = in_plain_forms(outcome, baskets, **options)
    for patch in patches:
        monkeypatch.setattr(*patch)
    assert outcome(baskets, **options) == expected
    assert ran.count(sign)


@pytest.mark.parametrize("min_count", [7, 10, 30])
def test_long_baskets_set_aside_are_still_counted(min_count, in_plain_forms, monkeypatch, ran):
    baskets = [*random_baskets(min_count, 60, "abcde"), *["abcdefghijkl"] * 9, *["abc"] * 30, *"fghijkl" * 30]
    expected = in_plain_forms(outcome, baskets, min_count=min_count, max_length=3)
    monkeypatch.setattr(pairs, "_LONG_BASKET", 5)
    assert outcome(baskets, min_count=min_count, max_length=3) == expected
    assert ran.count("long_lines AS")
    assert ("apriori/tuned/level_2:longest" in ran.steps) == (min_count <= 9)


@pytest.mark.slow
def test_thousands_of_items_that_collide_in_the_sieve(monkeypatch, ran):
    monkeypatch.setattr(bitmaps, "_BITS_OF_ALL_SIEVES", 2**23)
    rng = random.Random(0)
    items = list(range(9000))
    rng.shuffle(items)
    triples = [[str(item) for item in items[first : first + 3]] for first in range(0, 9000, 3)]
    baskets = [triple + [str(rng.randrange(9000)) for _ in range(9)] for triple in triples * 2]
    result = mined(baskets, min_count=2, max_length=3, max_consequent=1)
    assert result.summary.levels[0]["frequent"] > 2 * 4096
    assert ran.count("code & 4095)") or ran.count("code & 2047)")
    assert itemsets_of(result) == oracle.itemsets(baskets, 2, max_length=3)


@pytest.mark.slow
def test_a_large_table_is_read_on_all_threads(in_plain_forms, monkeypatch, ran):
    baskets = with_habits(0) * 6
    expected = in_plain_forms(outcome, baskets, min_count=24, max_length=3)
    assert outcome(baskets, min_count=24, max_length=3) == expected
    assert ran.count("rowid >> 10")
