"""Substitutes, next purchases and changes: planted cases, shuffled shops and a plain enumeration."""

import random
import statistics
from collections import defaultdict

import duckdb
import pyarrow
import pytest
from shops import independent_baskets, plant

import sqlminer
from sqlminer.questions import next_purchases, substitutes

HALVES = ("day < 180", "day >= 180")


def in_season(day, rng):
    seasons = {"asparagus": 100, "cherries": 125, "pumpkin": 280}
    return [item for item, first in seasons.items() if first <= day < first + 30 and rng.random() < 0.5]


def visits(seed, customers=300, count=6000):
    """(customer, day, items) over 360 days. Customers differ in how often they come."""
    rng = random.Random(seed)
    activity = [rng.lognormvariate(0, 0.6) for _ in range(customers)]
    return [
        (rng.choices(range(customers), activity)[0], rng.randrange(360), items)
        for items in independent_baskets(seed, count, 80, 4)
    ]


def with_cases(seed):
    """Forty customers take cola or pepsi, ink follows a printer, and filters last three weeks."""
    rng, made = random.Random(seed), visits(seed)
    others = iter(independent_baskets(seed + 99, 1000, 80, 4))
    for customer, _, items in made:
        if customer < 40 and rng.random() < 0.8:
            items.append(rng.choice(["cola", "pepsi"]))
    for customer in range(100, 180):
        day = rng.randrange(360)
        made.append((customer, day, ["printer", *next(others)]))
        if rng.random() < 0.6 and day < 345:
            made.append((customer, day + rng.randint(8, 12), ["ink", *next(others)]))
    for customer in range(200, 230):
        made += [(customer, day, ["filters", *next(others)]) for day in range(rng.randrange(21), 360, 21)]
    return [(customer, day, items + in_season(day, rng)) for customer, day, items in made]


def shop_of(made, moment="DATE '2025-01-01' + day::INTEGER", **options):
    lines = pyarrow.Table.from_pylist(
        [
            {"basket": number, "item": item, "buyer": customer, "day": day}
            for number, (customer, day, items) in enumerate(made)
            for item in items
        ]
    )
    connection = duckdb.connect()
    connection.register("arriving", lines)
    connection.execute(f"CREATE TABLE transactions AS SELECT *, {moment} AS moment FROM arriving")
    sqlminer.mine(connection, **{"customer": "buyer", "time": "moment", "min_support": "5%"} | options)
    return connection


def pairs(rows, other):
    return [(row["item"], row[other]) for row in rows]


@pytest.mark.parametrize("seed", range(3))
def test_substitutes_are_found_and_seasons_are_none(seed):
    made = with_cases(seed)
    (found,) = sqlminer.substitutes(shop_of(made))
    assert {found["item"], found["substitute"]} == {"cola", "pepsi"}
    buyers = [{customer for customer, _, items in made if item in items} for item in ("cola", "pepsi")]
    assert (found["customers"], found["count"]) == (len(buyers[0] & buyers[1]), 0)


def test_the_expected_meetings_equal_an_enumeration():
    made = with_cases(0)
    made += [(customer, 5, ["cola", "pepsi", "i1"]) for customer in range(7)]
    strata = defaultdict(list)
    for customer, _, items in made:
        strata[customer, len(set(items)).bit_length()].append(set(items))
    expected = sum(
        sum("cola" in items for items in baskets)
        * sum("pepsi" in items for items in baskets)
        * (1 / len(baskets) - 1 / sum(map(len, baskets)))
        for baskets in strata.values()
    )
    (found,) = sqlminer.substitutes(shop_of(made, time="none"), item="pepsi")
    assert (found["count"], found["expected"]) == (7, pytest.approx(expected))


def enumerated(made, first, then, days):
    bought = defaultdict(set)
    for customer, day, items in made:
        for item in items:
            bought[customer, item].add(day)
    last_judged = max(day for _, day, _ in made) - days
    buyers, followers, waits = set(), set(), []
    for customer in {customer for customer, _, _ in made}:
        for day in bought[customer, first]:
            if day <= last_judged:
                buyers.add(customer)
                if later := [other - day for other in bought[customer, then] if 0 < other - day <= days]:
                    followers.add(customer)
                    waits.append(min(later))
    return len(followers), pytest.approx(len(followers) / len(buyers)), statistics.median(waits)


@pytest.mark.parametrize(("seed", "days"), [(0, 30), (1, 25), (2, 35)])
def test_next_purchases_are_found_and_equal_an_enumeration(seed, days):
    made = with_cases(seed)
    found = sqlminer.next_purchases(shop_of(made), within=f"{days}d")
    assert [pair for pair in pairs(found, "next_item") if pair[0] != pair[1]] == [("printer", "ink")]
    assert ("filters", "filters") in pairs(found, "next_item")
    for row in found:
        counts = (row["customers"], row["confidence"], row["median_days"])
        assert counts == enumerated(made, row["item"], row["next_item"], days)


def test_a_cycle_that_all_customers_keep():
    made = [
        (customer, 7 * week + customer % 7, ["bread", *["coffee"] * ((week + customer) % 4 == 0)])
        for customer in range(120)
        for week in range(40)
    ]
    (found,) = sqlminer.next_purchases(shop_of(made))
    assert (found["item"], found["next_item"], found["median_days"]) == ("coffee", "coffee", 28)


@pytest.mark.parametrize("seed", range(4))
def test_with_the_customers_shuffled_within_each_day_nothing_follows(seed):
    by_day, rng = defaultdict(list), random.Random(seed)
    for visit in with_cases(seed):
        by_day[visit[1]].append(visit)
    made = [
        (other[0], day, items)
        for same_day in by_day.values()
        for (_, day, items), other in zip(same_day, rng.sample(same_day, len(same_day)), strict=True)
    ]
    assert sqlminer.next_purchases(shop_of(made)) == []


def answers(connection):
    return [*sqlminer.substitutes(connection), *sqlminer.next_purchases(connection)]


@pytest.mark.parametrize("count", [800, 5000])
@pytest.mark.slow
def test_a_default_card_is_left_out(count):
    made = with_cases(0)
    card = [(999, number % 360, [("tea", "coffee")[number % 2], "i1"]) for number in range(count)]
    connection = shop_of(made + card)
    assert answers(connection) == [pytest.approx(row) for row in answers(shop_of(made))]
    assert f"999 ({count:,} baskets)" in sqlminer.substitutes(connection).warnings[-1]


@pytest.mark.parametrize(
    "moment",
    [
        "strftime(DATE '2025-01-01' + day::INTEGER, '%Y-%m-%d %H:%M:%S')",
        "to_timestamp(1735689600 + day * 86400)",
    ],
)
@pytest.mark.slow
def test_times_as_text_or_with_a_zone(moment):
    made = with_cases(0)
    assert answers(shop_of(made, moment)) == [pytest.approx(row) for row in answers(shop_of(made))]


def test_baskets_without_a_time_are_counted_in_a_note():
    made = with_cases(0)
    found = sqlminer.next_purchases(shop_of(made, "DATE '2025-01-01' + nullif(day, 7)::INTEGER"))
    assert f"{sum(day == 7 for _, day, _ in made)} of {len(made):,} baskets are left out" in found.notes[-2]


@pytest.mark.slow
def test_a_mistyped_year_does_not_move_the_end_of_the_data():
    made = with_cases(0)
    found, expected = (
        sqlminer.next_purchases(shop_of(each)) for each in ([*made, (1, 13_000, ["i1"])], made)
    )
    assert [row["confidence"] for row in found] == [row["confidence"] for row in expected]


def test_a_date_that_cannot_be_read_is_not_taken_for_text(tmp_path):
    (source := tmp_path / "lines.csv").write_text(
        "order_id,item,customer_id,day\n1,a,1,30.01.2026\n2,a,1,31.02.2026"
    )
    sqlminer.mine(connection := duckdb.connect(), source=source)
    with pytest.raises(sqlminer.InputError, match="Not all values of day"):
        sqlminer.compare(connection, "day < '2026-02-01'", "day >= '2026-02-01'")
    with pytest.raises(sqlminer.InputError, match="Not all values of day"):
        sqlminer.substitutes(connection)


@pytest.mark.slow
def test_groups_change_nothing_and_a_further_filter_narrows_the_runs(shop):
    def found(narrower=None, **options):
        sqlminer.mine(shop, catalog="catalog", min_support="5%", **options)
        return [
            (row["item"], row["customers"], row["count"])
            for row in sqlminer.substitutes(shop, where=narrower)
        ]

    assert found(group="category") == found() != []
    assert found("price > 0", where="order_id < 103000") == found(where="order_id < 103000") != found()


@pytest.mark.slow
def test_slices_give_the_same(monkeypatch):
    connection = shop_of(with_cases(1))
    whole = answers(connection)
    for module in (substitutes, next_purchases):
        monkeypatch.setattr(module, "slices_for", lambda *_: 3)
    assert answers(connection) == [pytest.approx(row) for row in whole]


def test_each_segment_has_its_own_answers():
    connection = shop_of(with_cases(0), by="CASE WHEN buyer < 90 THEN 'north' ELSE 'south' END")
    assert [row["segment"] for row in sqlminer.substitutes(connection)] == ["north"]
    assert [row["segment"] for row in sqlminer.next_purchases(connection, item="ink")] == ["south"]


def test_they_say_what_they_need():
    connection = shop_of(with_cases(0), customer="none", time="none")
    with pytest.raises(sqlminer.InputError, match="--customer"):
        sqlminer.substitutes(connection)
    with pytest.raises(sqlminer.InputError, match="--time"):
        sqlminer.next_purchases(connection, customer="buyer")
    with pytest.raises(sqlminer.InputError, match="shorter --within"):
        sqlminer.next_purchases(connection, customer="buyer", time="moment", within="2y")
    with pytest.raises(sqlminer.InputError, match="No basket meets --after"):
        sqlminer.compare(connection, "day < 9", "day > 999")
    assert len(sqlminer.substitutes(connection, customer="buyer")) == 1


def two_periods(before, after):
    return [(None, day, items) for day, baskets in ((0, before), (200, after)) for items in baskets]


@pytest.mark.parametrize("seed", range(3))
def test_changes_are_found_and_counted(seed):
    before, after = (independent_baskets(seed * 2 + side, 8000, 100, 4) for side in range(2))
    times = {
        "new": (0, 200),
        "gone": (200, 0),
        "stronger": (220, 600),
        "weaker": (600, 220),
        "same": (200, 200),
    }
    sets = {status: [f"i{40 + 2 * place}", f"i{41 + 2 * place}"] for place, status in enumerate(times)}
    for place, (status, counts) in enumerate(times.items()):
        for baskets, count in zip((before, after), counts, strict=True):
            plant(baskets, [sets[status]], count, seed * 10 + place)
            for item in sets[status]:
                plant(baskets, [[item]], 700 - count, f"{seed}{item}")
    connection = shop_of(two_periods(before, after), customer="none", value="2", min_support="1%")
    found = sqlminer.compare(connection, *HALVES)
    assert {row["status"]: row["items"] for row in found} | {"same": sets["same"]} == sets
    assert len(found) == 4
    for row in found:
        counts = [sum(set(row["items"]) <= set(items) for items in baskets) for baskets in (before, after)]
        assert [row["count_before"], row["count_after"]] == counts
        assert (row["value_change"] > 0) == (row["status"] in ("new", "stronger"))


@pytest.mark.parametrize("change", ["nothing", "popularity", "errand", "sizes"])
def test_popularity_and_basket_sizes_are_no_change(change):
    before = plant(independent_baskets(1, 8000, 100, 4), [["i50", "i51"]], 400, 1)
    after = independent_baskets(2, 8000, 100, 9 if change == "sizes" else 4)
    plant(after, [["i50", "i51"]], 400, 2)
    if change == "popularity":
        plant(after, [["i50"], ["i3"]], 1500, 3)
    if change == "errand":
        before, after = (
            plant(baskets, [["x", "y"]], count, 4) for baskets, count in ((before, 100), (after, 900))
        )
    found = sqlminer.compare(shop_of(two_periods(before, after), customer="none"), *HALVES)
    assert found == []
    assert "8,000 baskets before and 8,000 after" in found.notes[-1]


@pytest.mark.slow
def test_on_journey_substitutes_share_a_category_and_random_halves_do_not_differ(public_data):
    folder = public_data / "order-lines"
    connection = duckdb.connect()
    connection.read_parquet(str(folder / "journey.parquet")).create("transactions")
    sqlminer.mine(connection, item="product_id", customer="household_id", min_support="5%")
    products = connection.read_parquet(str(folder / "journey_catalog.parquet"))
    category = dict(products.select("product_id, product_category").fetchall())
    found = pairs(sqlminer.substitutes(connection, limit=50), "substitute")
    assert sum(category[item] == category[other] for item, other in found) >= 45
    assert sqlminer.compare(connection, "hash(basket_id) % 2 = 0", "hash(basket_id) % 2 = 1") == []
