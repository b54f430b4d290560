"""Constraints, segments, money and the measures, each against the oracle."""

import math
import random
from fractions import Fraction

import duckdb
import oracle
import pytest
from scipy import stats
from support import contents, itemsets_of, mined, random_baskets, rule, rules_of, store

import sqlminer
from sqlminer.mining import constraints
from sqlminer.steps.templates import render


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.slow
def test_constraints_keep_exactly_the_rules_asked_for(seed, monkeypatch, ran):
    rng = random.Random(seed)
    baskets = [*random_baskets(seed, 70), "abcdefghi"]
    left, right = rng.choice([(1, 0), (0, 1), (2, 0), (0, 3), (2, 2)])
    sides = {"antecedent": rng.sample("abcdefghi", left), "consequent": rng.sample("abcdefghi", right)}
    frequent = oracle.itemsets(baskets, 6)
    expected = {
        found: counts
        for found, counts in oracle.rules(frequent, len(baskets)).items()
        if all(side & set(wanted) for side, wanted in zip(found, sides.values(), strict=True) if wanted)
    }
    monkeypatch.setattr(constraints, "_WORTH_PUSHING", 100)
    pushed = mined(baskets, min_count=6, **sides)
    assert rules_of(pushed) == expected
    assert "mining/constraints:recounted" in ran.steps
    assert itemsets_of(pushed).items() <= frequent.items()
    flags = oracle.flags(frequent, len(baskets))
    for items, *found in pushed.itemsets.select("items, is_closed, is_maximal, is_generator").fetchall():
        assert all(ours in (None, right) for ours, right in zip(found, flags[frozenset(items)], strict=True))

    top = mined(baskets, top=10, **sides)
    assert contents(top) == contents(mined(baskets, min_count=top.min_count, **sides))
    assert len(top.rules.filter(f"count > {top.min_count}")) < 10
    monkeypatch.setattr(constraints, "_WORTH_PUSHING", 0)
    ran.clear()
    assert contents(mined(baskets, min_count=6, **sides)) == contents(pushed)
    assert "mining/constraints:recounted" not in ran.steps


def test_an_item_on_both_lists():
    found = rules_of(
        mined(
            ["ab", "ab", "ac"],
            antecedent=["a", "b"],
            consequent=["b", "c"],
            min_support=0.3,
            min_confidence=0.3,
        )
    )
    assert found == {rule("a>b"): (2, 3, 2), rule("a>c"): (1, 3, 1)}


def test_an_unknown_item_is_refused_with_a_suggestion():
    with pytest.raises(sqlminer.InputError, match="Did you mean whole milk"):
        mined([["whole milk", "tea"]], consequent="milk")


@pytest.mark.parametrize("seed", range(4))
def test_each_segment_is_mined_with_its_own_basket_count(seed):
    baskets = random_baskets(seed, 90, "abcdefg")
    result = mined(baskets, by="nullif(basket_id % 7 // 3, 2)", min_support="0.2")
    for segment, index in ((0, 0), (1, 1), (None, 2)):
        own = [basket for number, basket in enumerate(baskets) if number % 7 // 3 == index]
        chosen = f"segment IS NOT DISTINCT FROM {'NULL' if segment is None else segment}"
        assert result.table("segments").filter(chosen).fetchall() == [
            (segment, len(own), math.ceil(len(own) / 5), None)
        ]
        rows = result.rules.filter(chosen).select("antecedent, consequent, count, support").fetchall()
        expected = oracle.rules(oracle.itemsets(own, min_support="0.2"), len(own))
        assert {(frozenset(a), frozenset(c)): (n, s) for a, c, n, s in rows} == {
            found: (count, count / len(own)) for found, (count, *_) in expected.items()
        }


def test_top_chooses_one_support_for_all_segments():
    baskets, by = random_baskets(3, 120, "abcdef"), "basket_id % 4 = 0"
    result = mined(baskets, by=by, top=40)
    support = min(
        Fraction(count, round(count / share))
        for count, share in result.rules.select("count, support").fetchall()
    )
    assert contents(result) == contents(mined(baskets, by=by, min_support=support))
    assert len(result.rules.filter(f"support > {float(support)!r}::DOUBLE")) < 40 <= len(result.rules)


def test_a_tiny_segment_does_not_blow_the_run_up():
    baskets = [[str(item) for item in range(60)]] * 2 + ["ab"] * 1000
    result = mined(baskets, by="basket_id < 2", min_support="1%")
    assert result.table("segments").order("segment").fetchall() == [
        (False, 1000, 10, None),
        (True, 2, 5, None),
    ]
    assert result.summary.rules == 2
    assert "raised to 5" in result.summary.warnings[0]


@pytest.mark.parametrize("seed", range(3))
def test_money(seed):
    baskets = random_baskets(seed, 40, "abcdef")
    result = mined(baskets, value="ascii(item) * 0.25 + basket_id", min_count=5)

    def revenue(items):
        holding = [(number, basket) for number, basket in enumerate(baskets) if items <= set(basket)]
        return sum(ord(item) / 4 + number for number, basket in holding for item in basket if item in items)

    rows = result.rules.join(result.table("rule_measures"), "rule_id").select(
        "antecedent, consequent, antecedent_count - count, consequent_count, value, missed_value"
    )
    assert len(rows) == result.summary.rules > 0
    for antecedent, consequent, missed, holders, value, missed_value in rows.fetchall():
        assert value == pytest.approx(revenue({*antecedent, *consequent}))
        assert missed_value == pytest.approx(missed * revenue({*consequent}) / holders)


def measures_of(tables):
    """The measures of made-up rules, each given as count, antecedent count, consequent count and N."""
    rows = ", ".join(str((number, *table)) for number, table in enumerate(tables))
    stored = f"""(SELECT i AS rule_id, n::BIGINT AS count, a::BIGINT AS antecedent_count,
                         c::BIGINT AS consequent_count, t::BIGINT AS baskets, false AS is_redundant,
                         1 AS expected, 1 AS adjusted_p
                  FROM (VALUES {rows}) v(i, n, a, c, t))"""
    context = {"stored_rules": stored, "segmented": False, "has_money": False}
    return duckdb.sql(render("results/views:rule_measures", "duckdb", **context)).order("rule_id").df()


@pytest.mark.parametrize("baskets", [6, 50, 1000, 10**5, 10**7])
def test_significance_agrees_with_scipy(baskets):
    rng, tables = random.Random(baskets), []
    for _ in range(300):
        a, c = (max(1, round(baskets * rng.random() ** rng.choice([0.1, 1, 6]))) for _ in "ac")
        expected = a * c / baskets
        near = round(
            expected + rng.gauss(0, 3) * (expected * (1 - a / baskets) * (1 - c / baskets) + 0.2) ** 0.5
        )
        tables.append((min(max(near, 1, a + c - baskets), a, c), a, c, baskets))
    found = measures_of(tables)
    p = [stats.hypergeom.sf(n - 1, total, a, c) for n, a, c, total in tables]
    assert list(found.fisher_p) == pytest.approx(p, rel=1e-6, abs=0)
    for (n, a, *_), low, high in list(zip(tables, found.confidence_low, found.confidence_high, strict=True))[
        :30
    ]:
        assert (low, high) == pytest.approx(tuple(stats.binomtest(n, a).proportion_ci(method="wilson")))


def test_no_overflow_at_billions_of_baskets():
    (found,) = measures_of([(2_000_050_000, 4 * 10**9, 5 * 10**9, 10**10)]).to_dict("records")
    z = 50_000 / math.sqrt(10**10 * 0.4 * 0.6 * 0.25)
    assert found["chi_squared"] == pytest.approx(z * z, rel=1e-6)
    assert found["fisher_p"] == pytest.approx(stats.norm.sf(z), rel=1e-3)


def test_undefined_measures_are_null_and_conviction_is_infinite():
    result = sqlminer.mine(store(duckdb.connect(), ["ab", "ab"]), min_count=1)
    undefined = result.table("rule_measures").select(
        "zhang, certainty, odds_ratio, phi, chi_squared, fisher_p"
    )
    assert undefined.fetchall() == [(None,) * 5 + (1.0,)] * 2
    assert result.rules.select("conviction").fetchall() == [(math.inf,)] * 2


def test_a_segment_that_passes_the_limit_is_named():
    with pytest.raises(sqlminer.LimitError, match="segment 7, at a minimum count of 2"):
        mined(["ab"] * 70 + [list(map(str, range(40)))] * 2, by="basket_id // 10", min_count=2)
